#!/usr/bin/env bash
# Installs Lume if it is missing, and pulls the base VM that macos.yaml clones.
set -euo pipefail
export LUME_TELEMETRY_ENABLED=false LUME_UPDATE_CHECK=false PATH="$PATH:$HOME/.local/bin"

if ! command -v lume >/dev/null; then
  echo 'Installing Lume into ~/.local/bin. Add that folder to PATH.'
  installer=$(curl -fsSL https://cua.ai/lume/install.sh)
  /bin/bash -c "$installer" -- --no-background-service
fi
if ! lume get deskhand-base >/dev/null 2>&1; then
  echo 'Pulling the base VM. This is a download of tens of gigabytes.'
  lume pull macos-tahoe-cua:26.5.2 deskhand-base
fi
