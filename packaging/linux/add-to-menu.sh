#!/bin/sh
# Adds phototagger to your menu and to ~/.local/bin. Run it again if you move this folder.
# Usage: add-to-menu.sh [--remove]
set -eu
here=$(cd "$(dirname "$0")" && pwd -P)
data=${XDG_DATA_HOME:-$HOME/.local/share}
link=$HOME/.local/bin/phototagger
entry=applications/phototagger.desktop
others="icons/hicolor/scalable/apps/phototagger.svg
metainfo/local.phototagger.Phototagger.metainfo.xml"

case ${1:-} in
"") ;;
--remove)
    for file in $entry $others; do rm -f "$data/$file"; done
    [ "$(readlink "$link")" != "$here/phototagger" ] || rm "$link"
    echo "phototagger is out of your menu. Your library and your sidecars are kept."
    exit 0
    ;;
*)
    echo "Usage: $0 [--remove]" >&2
    exit 2
    ;;
esac

for file in $entry $others; do
    mkdir -p "$(dirname "$data/$file")"
    cp "$here/share/$file" "$data/$file"
done
# A desktop entry escapes these characters once for the command line, and again for the file.
quoted=$(printf %s "$here/phototagger" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
{
    grep -v '^Exec=' "$here/share/$entry"
    printf 'Exec="%s" %%F\n' "$quoted"
} >"$data/$entry"

# A file there is a phototagger that pip installed.
if [ -L "$link" ] || [ ! -e "$link" ]; then
    mkdir -p "$(dirname "$link")"
    ln -sf "$here/phototagger" "$link"
fi
echo "phototagger is in your menu."
