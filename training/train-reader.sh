#!/usr/bin/env bash
# Makes the data, trains the text reader, and writes it to weights/. Started again, it goes on where it stopped.
set -euo pipefail
cd "$(dirname "$0")"

work=${1:-${XDG_CACHE_HOME:-$HOME/.cache}/deskhand-training}
python=${PYTHON:-python}
drawn_shards=${SHARDS:-150}
pages=${PAGES:-300}
steps=${STEPS:-90000}

bash ../scripts/setup.sh --tests
npm install --ignore-scripts --legacy-peer-deps --no-package-lock --no-audit --no-fund
# The bitmap fonts of terminals are only unpacked, so that no desktop of this machine changes.
(mkdir -p node_modules/.x11 && cd node_modules/.x11 && apt-get download xfonts-base && dpkg -x xfonts-base*.deb .)

"$python" -m reader.draw_lines "$work/shards" 1 "$drawn_shards"
"$python" -m reader.draw_lines "$work/calibration" 1000 1
"$python" -m reader.write_pages "$work/pages" 1 "$pages"
../node_modules/.bin/tsx reader/browser/pages.ts "$work/pages"
"$python" -m reader.cut_lines "$work/pages" "$work/shards/chromium.shard"
../node_modules/.bin/tsx reader/browser/apps.ts "$work/apps"
"$python" -m reader.cut_lines "$work/apps" "$work/shards/apps.shard"

"$python" -m reader.train "$work/shards" "$work/reader.pt" "$steps"
"$python" -m reader.export "$work/reader.pt" "$work/calibration" ../weights
