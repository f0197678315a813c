#!/usr/bin/env bash
# Makes the corpus, trains the three networks of the scene, and writes them to weights/.
# Started again, it keeps the screens that it has taken, and goes on from its checkpoints.
set -euo pipefail
cd "$(dirname "$0")/.."

work=${1:-${XDG_CACHE_HOME:-$HOME/.cache}/deskhand-training/scene}
python=${PYTHON:-python}

npm run corpus
npx tsx training/scene/pages/draw.ts styled 2400
npx tsx training/scene/pages/draw.ts plain 3100
npx tsx training/scene/pages/draw.ts kits 870
npx tsx training/scene/pages/draw.ts libraries 400
npx tsx training/scene/pages/templates.ts
npx tsx training/scene/dialogs/draw.ts
npx tsx training/scene/prepare.ts "$work"
npx tsx training/scene/draw-icons.ts "$work"

cd training
"$python" -m scene.train "$work" patches 20000
"$python" -m scene.train "$work" graph 20000
"$python" -m scene.train_icons "$work" 7000
"$python" -m scene.export "$work" ../weights
