#!/usr/bin/env bash
# Gets a fresh clone ready: npm packages, the build, and a desktop. It skips whatever is already there.
# With --tests it adds what only the tests need, and with --bench what only the benchmarks need.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ ! -f node_modules/.package-lock.json ] || [ package-lock.json -nt node_modules/.package-lock.json ]; then
  npm ci --ignore-scripts --no-audit --no-fund
fi
node scripts/build.mjs

case "$(uname -s) ${1:-}" in
  'Darwin ') node dist/cli/main.js vm setup --if-missing ;;
  Darwin*) echo 'On a Mac, the tests that need a Linux desktop are left out.' ;;
  *--tests) bash vm/setup-linux.sh mousepad gnumeric x11vnc xvfb xterm openssh-server iproute2 socat qemu-system-x86 fonts-noto-cjk locales-all python3-pip python3-pyqt5 "$(grep -qx ID=ubuntu /etc/os-release && echo firefox || echo firefox-esr)" ;;
  *--bench) bash vm/setup-linux.sh mousepad gtk-3-examples galculator python3-pyatspi at-spi2-core dbus fonts-inter fonts-roboto-unhinted fonts-open-sans fonts-cantarell fonts-noto-cjk locales-all geany keepassxc homebank sqlitebrowser gnumeric gramps mediawiki php-cli php-sqlite3 php-intl libreoffice-calc libreoffice-gtk3 ;;
  *) bash vm/setup-linux.sh mousepad ;;
esac
