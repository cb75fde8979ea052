#!/bin/sh
# For `make install` and `make uninstall`, which share one list of files. It keeps to what the
# tools of GNU, BSD and busybox have in common.
# Usage: install.sh install|uninstall DESTDIR PREFIX
set -eu
action=$1 root=$2$3 prefix=$3 build=${BUILD:-build} libdir=${LIBDIR:-lib}
umask 022

# file MODE SOURCE TARGET
file() {
    target=$root/$3
    # Also before a copy, since a program that runs cannot be written to.
    rm -f "$target"
    if [ "$action" = install ]; then
        mkdir -p "${target%/*}"
        cp "$2" "$target"
        chmod "$1" "$target"
    fi
}

abi=$(sed -n 's/^ABI := //p' Makefile)
case $(uname) in
Darwin) shared=libgridfire.$abi.dylib link=$libdir/libgridfire.dylib ;;
*) shared=libgridfire.so.$abi link=$libdir/libgridfire.so ;;
esac
package_config=$libdir/pkgconfig/gridfire.pc
service=lib/systemd/system/gridfired.service
file 755 "$build/gridfired" bin/gridfired
file 755 "$build/gridfire" bin/gridfire
file 644 clients/lib/gridfire.h include/gridfire.h
file 644 "$build/libgridfire.a" "$libdir/libgridfire.a"
file 644 "$build/$shared" "$libdir/$shared"
file 644 clients/lib/gridfire.pc "$package_config"
rm -f "$root/$link"
file 644 clients/examples/client.c share/gridfire/examples/client.c
file 755 clients/examples/client.py share/gridfire/examples/client.py
file 644 clients/gridfire.sh share/gridfire/gridfire.sh
file 644 clients/gridfire.1 share/man/man1/gridfire.1
file 644 server/gridfired.8 share/man/man8/gridfired.8
if [ "$action" = uninstall ] || [ -f "$build/gridfire-protocol.7" ]; then
    file 644 "$build/gridfire-protocol.7" share/man/man7/gridfire-protocol.7
else
    echo 'Leaving out the man page gridfire-protocol(7), which takes lowdown to make.'
fi
file 644 server/gridfired.service "$service"
file 644 server/gridfired.socket lib/systemd/system/gridfired.socket
file 644 scripts/completions/gridfire.bash share/bash-completion/completions/gridfire
file 644 scripts/completions/gridfire.bash share/bash-completion/completions/gridfired
file 644 scripts/completions/gridfire.zsh share/zsh/site-functions/_gridfire
file 755 clients/bots/hunter.sh share/gridfire/bots/hunter.sh
file 755 clients/bots/hunter.py share/gridfire/bots/hunter.py
file 644 clients/bots/hunter.c share/gridfire/bots/hunter.c
for opponent in scripts/opponents/*.conf; do
    file 644 "$opponent" "share/gridfire/opponents/${opponent##*/}"
done
find README.md protocol server clients scripts tests -name '*.md' | while read -r manual; do
    file 644 "$manual" "share/doc/gridfire/$manual"
done

if [ "$action" = install ]; then
    # Escaped first for systemd, and then for sed.
    escaped=$(printf '%s\n' "$prefix" | sed 's/[\\"]/\\&/g; s/%/%%/g; s/[\\&|]/\\&/g')
    sed "s|@PREFIX@|$escaped|g" server/gridfired.service >"$root/$service"
    ln -s "$shared" "$root/$link"
    # Escaped first for pkg-config, and then for sed.
    escaped=$(printf '%s\n' "$prefix" | sed 's/[\\ "#'\'']/\\&/g; s/[\\&|]/\\&/g')
    version=$(sed -n 's/.*GRIDFIRE_VERSION "\(.*\)"/\1/p' protocol/wire/wire.h)
    sed "s|@PREFIX@|$escaped|; s|@LIBDIR@|$libdir|; s|@VERSION@|$version|" clients/lib/gridfire.pc \
        >"$root/$package_config"
    echo "Installed under $root."
else
    # A folder that holds files of the user's own stays.
    for folder in "$root/share/gridfire" "$root/share/doc/gridfire"; do
        [ ! -d "$folder" ] || find "$folder" -depth -type d -exec rmdir {} \; 2>/dev/null
    done
fi
