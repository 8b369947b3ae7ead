#!/bin/sh
# Installs what the system lacks on Debian and Ubuntu, and names it elsewhere.
# Usage: system-packages.sh run|test [PYTHON]
set -eu
purpose=$1
python=${2:-python3}
missing=""

need() { missing="$missing $1"; }
program() { command -v "$1" >/dev/null || need "$2"; }
library() { echo "$libraries" | grep -qF "$1 " || need "$2"; }
python_has() { "$python" -c "$1" 2>/dev/null || need "$2"; }

if command -v "$python" >/dev/null; then
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' || {
        echo "phototagger needs Python 3.11 or later. Name one: make PYTHON=python3.12" >&2
        exit 1
    }
fi
python_has 'import ensurepip' python3-venv
python_has 'import os, sysconfig; os.stat(sysconfig.get_path("include") + "/Python.h")' python3-dev
program cc gcc

if [ "$(uname)" = Linux ]; then
    [ -e /usr/include/stdlib.h ] || need libc6-dev
    # Qt blames the cursor library whichever of these is missing.
    libraries=$(PATH="$PATH:/sbin:/usr/sbin" ldconfig -p 2>/dev/null || true)
    library libxcb-cursor.so.0 libxcb-cursor0
    library libxcb-icccm.so.4 libxcb-icccm4
    library libxcb-keysyms.so.1 libxcb-keysyms1
    library libxcb-shape.so.0 libxcb-shape0
    library libxcb-xkb.so.1 libxcb-xkb1
    library libxkbcommon-x11.so.0 libxkbcommon-x11-0
    library libEGL.so.1 libegl1
    library libGL.so.1 libgl1
    library libfontconfig.so.1 libfontconfig1
    library libdbus-1.so.3 libdbus-1-3
    library libglib-2.0.so.0 libglib2.0-0
fi

if [ "$purpose" = test ]; then
    program git git
    program exiftool libimage-exiftool-perl
    program darktable-cli darktable
    if [ "$(uname -sm)" = "Linux x86_64" ]; then
        program aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu
        [ -e /usr/aarch64-linux-gnu/include/stdlib.h ] || need libc6-dev-arm64-cross
        program qemu-aarch64 qemu-user
    fi
fi

[ -n "$missing" ] || exit 0
if ! command -v apt-get >/dev/null; then
    echo "These are missing (by their names in Debian). Please install them:$missing" >&2
    exit 0
fi
echo "Installing:$missing" >&2
as_root=""
[ "$(id -u)" = 0 ] || as_root=sudo
$as_root apt-get update -qq || true
# shellcheck disable=SC2086
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing ||
    echo "Could not install:$missing. What needs them will not work." >&2
