#!/usr/bin/env bash
# Installs Django into .venv, and serves a small shop with a new database at http://127.0.0.1:8000/admin/.
set -euo pipefail
cd "$(dirname "$0")"

venv=${VENV:-.venv}
[ -x "$venv/bin/django-admin" ] || { python3 -m venv "$venv" && "$venv/bin/pip" install -q 'django==5.2.*'; }
export PYTHONPATH=$PWD DJANGO_SETTINGS_MODULE=shop.settings PYTHONDONTWRITEBYTECODE=1
rm -f db.sqlite3
"$venv/bin/django-admin" migrate --run-syncdb -v 0
"$venv/bin/django-admin" shell -v 0 -c 'import shop.seed'
exec "$venv/bin/django-admin" runserver --noreload "127.0.0.1:${PORT:-8000}"
