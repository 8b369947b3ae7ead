#!/bin/sh
# Brings the checkout's virtual environment and C core up to date, from whatever state.
# Usage: environment.sh run|dev PYTHON VENV
set -eu
purpose=$1 python=$2 venv=$3

wanted=$({ pwd -P; cat pyproject.toml setup.py phototagger/kernels/c/*; } | cksum)
if [ "$(cat "$venv/ready-$purpose" 2>/dev/null)" = "$wanted" ] &&
    [ -e phototagger/kernels/_core.abi3.so ] && "$venv/bin/python" -c "" 2>/dev/null; then
    exit 0
fi

# pip would take a half-unpacked package for a whole one. A moved environment has no working pip.
if [ -e "$venv/unfinished" ] || ! "$venv/bin/pip" --version >/dev/null 2>&1; then
    [ ! -e "$venv/pyvenv.cfg" ] || rm -rf "$venv"
    mkdir -p "$venv"
    touch "$venv/unfinished"
    "$python" -m venv "$venv" >&2
fi

echo "Installing phototagger in $venv. The first time takes a few minutes." >&2
project=.
[ "$purpose" = run ] || project=".[$purpose]"
"$venv/bin/python" -m pip install --quiet --editable "$project" >&2
rm -f "$venv/unfinished"
echo "$wanted" | tee "$venv/ready-run" >"$venv/ready-$purpose"
