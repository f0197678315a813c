#!/usr/bin/env bash
# Fetches Node-RED, and serves its editor with no flows at http://127.0.0.1:1880. What is deployed goes to data/flows.json.
set -euo pipefail
cd "$(dirname "$0")"

modules=${MODULES:-.modules}
[ -d "$modules/node_modules/node-red" ] || npm install --prefix "$modules" --no-audit --no-fund --ignore-scripts node-red@4
mkdir -p data
rm -f data/flows.json
echo "module.exports = { uiHost: '127.0.0.1', flowFile: 'flows.json', telemetry: { enabled: false },
  editorTheme: { tours: false, palette: { catalogues: [] } } };" >data/settings.js
exec "$modules/node_modules/.bin/node-red" --userDir data --port "${PORT:-1880}"
