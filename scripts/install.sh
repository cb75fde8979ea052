#!/bin/sh
# For `make install` and `make uninstall`, which share one list of files.
# Usage: install.sh install|uninstall DESTDIR PREFIX
set -eu
action=$1 root=$2$3 prefix=$3 build=${BUILD:-build}

# file MODE SOURCE TARGET
file() {
    if [ "$action" = install ]; then
        install -D -m "$1" "$2" "$root/$3"
    else
        rm -f "$root/$3"
    fi
}

unit=lib/systemd/system/gridfired.service
file 755 "$build/gridfired" bin/gridfired
file 755 "$build/gridfire" bin/gridfire
file 644 clients/gridfire.sh share/gridfire/gridfire.sh
file 644 clients/gridfire.1 share/man/man1/gridfire.1
file 644 server/gridfired.8 share/man/man8/gridfired.8
file 644 server/gridfired.service "$unit"
file 755 clients/bots/hunter.sh share/gridfire/bots/hunter.sh
file 755 clients/bots/hunter.py share/gridfire/bots/hunter.py
file 644 clients/bots/hunter.c share/gridfire/bots/hunter.c
for opponent in scripts/opponents/*.conf; do
    file 644 "$opponent" "share/gridfire/opponents/${opponent##*/}"
done
find README.md protocol server clients scripts -name '*.md' | while read -r manual; do
    file 644 "$manual" "share/doc/gridfire/$manual"
done

if [ "$action" = install ]; then
    # Escaped first for systemd, and then for sed.
    escaped=$(printf '%s\n' "$prefix" | sed 's/[\\"]/\\&/g; s/%/%%/g; s/[\\&|]/\\&/g')
    sed -i "s|@PREFIX@|$escaped|g" "$root/$unit"
    echo "Installed under $root."
else
    # A folder that holds files of the user's own stays.
    for folder in "$root/share/gridfire" "$root/share/doc/gridfire"; do
        [ ! -d "$folder" ] || find "$folder" -type d -empty -delete
    done
fi
