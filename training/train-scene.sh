#!/usr/bin/env bash
# Makes the corpus, trains the three networks of the scene, and writes them to weights/.
# Started again, it keeps the screens that it has taken, and goes on from its checkpoints.
set -euo pipefail
cd "$(dirname "$0")/.."

work=${1:-${XDG_CACHE_HOME:-$HOME/.cache}/deskhand-training/scene}
python=${PYTHON:-python}

npm run corpus
npx tsx training/scene/pages/draw.ts styled 3000
npx tsx training/scene/pages/draw.ts plain 2500
npx tsx training/scene/prepare.ts "$work"
npx tsx training/scene/draw-icons.ts "$work"

cd training
"$python" -m scene.train "$work" patches 11000
"$python" -m scene.train "$work" graph 10000
"$python" -m scene.train_icons "$work" 5000
"$python" -m scene.export "$work" ../weights
