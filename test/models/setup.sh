#!/usr/bin/env bash
# Gets Ollama, llama.cpp and two small models, about 3 GB in all. It skips whatever is already there.
set -euo pipefail
cd "$(dirname "$0")"
cache="${XDG_CACHE_HOME:-$HOME/.cache}/deskhand-test-models"
mkdir -p "$cache"

provide() {
  if command -v "$1" >/dev/null || [ -x "$cache/$1/bin/$1" ]; then return; fi
  command -v micromamba >/dev/null || { echo "Install $1, or micromamba to get it from conda-forge." >&2; exit 1; }
  micromamba create --yes --quiet --prefix "$cache/$1" --channel conda-forge "$2=*=cpu*"
}
provide ollama ollama
provide llama-server llama.cpp

if [ ! -f "$cache/converted" ] || [ to-gguf.py -nt "$cache/converted" ]; then
  python3 -m venv "$cache/python"
  "$cache/python/bin/pip" install --quiet gguf huggingface_hub ml_dtypes safetensors
  "$cache/python/bin/python" to-gguf.py "$cache"
  touch "$cache/converted"
fi
