#!/usr/bin/env bash
# Installs Lume into ~/.local/bin, without its background service: Deskhand uses only the command.
set -euo pipefail

installer=$(curl -fsSL https://cua.ai/lume/install.sh)
LUME_TELEMETRY_ENABLED=false /bin/bash -c "$installer" -- --no-background-service
