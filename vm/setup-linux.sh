#!/usr/bin/env bash
# Installs the local desktop on Debian or Ubuntu, and any further packages that are named.
set -euo pipefail

packages=(tigervnc-standalone-server openbox xdotool wmctrl x11-utils x11-xserver-utils xsel procps
  fonts-dejavu-core fonts-liberation adwaita-icon-theme "$@")

if ! command -v apt-get >/dev/null; then
  echo "There is no apt-get here. Install Chromium and the equivalents of: ${packages[*]}" >&2
  exit 0
fi

missing=()
for package in "${packages[@]}"; do
  [ "$(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
done
if ! command -v chromium chromium-browser google-chrome >/dev/null; then
  # Ubuntu has Chromium only as a snap, which this package installs.
  if grep -qx 'ID=ubuntu' /etc/os-release; then missing+=(chromium-browser); else missing+=(chromium); fi
fi
[ ${#missing[@]} -gt 0 ] || exit 0

echo "Installing ${missing[*]}"
as_root=(env DEBIAN_FRONTEND=noninteractive)
[ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}" >/dev/null
