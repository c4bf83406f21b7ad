#!/bin/sh
# Installs montbench into .venv with whichever of uv, venv or pip this machine has. Arguments name extras, such as dev.
set -eu
cd "$(dirname "$0")/.."

has() { command -v "$1" >/dev/null 2>&1; }
fail() { echo "setup: $*" >&2; exit 1; }
recent() { "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; }

python=
for candidate in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11 python}; do
  if recent "$candidate"; then python=$candidate; break; fi
done
[ -n "$python" ] || fail "Python 3.11 or later is needed. Install the package python3, or name one: make PYTHON=/path/to/python"

# Simulation needs a C++ compiler. Where there is none, one comes as a wheel.
has c++ || has g++ || has clang++ || set -- "$@" compiler
extras=$(echo "$*" | tr ' ' ',')

stamp=.venv/installed-$( (pwd; echo "$extras"; cat pyproject.toml uv.lock) | cksum | tr ' ' -)
if [ -e "$stamp" ] && recent .venv/bin/python; then exit 0; fi

if ! recent .venv/bin/python; then
  if has uv; then
    uv venv --quiet --allow-existing --python "$("$python" -c 'import sys; print(sys.executable)')" .venv
  else
    # Debian and Ubuntu ship venv without the part that puts pip into it.
    "$python" -m venv --clear --without-pip .venv || fail "Python's venv module is needed. Install the package python3-venv."
  fi
fi

echo "Installing montbench into .venv" >&2
"$python" scripts/constraints.py > .venv/constraints.txt
set -- --quiet --constraint .venv/constraints.txt --editable ".${extras:+[$extras]}"
export PIP_DISABLE_PIP_VERSION_CHECK=1
if has uv; then
  uv pip install --python .venv/bin/python "$@"
elif .venv/bin/python -m pip --version >/dev/null 2>&1 || .venv/bin/python -m ensurepip >/dev/null 2>&1; then
  .venv/bin/python -m pip install "$@"
elif "$python" -m pip --python .venv/bin/python --version >/dev/null 2>&1; then
  "$python" -m pip --python .venv/bin/python install "$@"
else
  fail "Neither uv nor pip was found. Install the package python3-venv or python3-pip, or uv, and run make again."
fi
# An editable install has no bytecode. Where Python may not write any, each command would start 0.4 s later.
.venv/bin/python -m compileall -q cli client dashboards hdl jobs service workers
touch "$stamp"
