#!/bin/sh
# For `make deb`. Debian's tools want debian/ at the top of the source, so they get a copy of it.
# Usage: build.sh TARBALL VERSION FOLDER
set -eu
tarball=$1 version=$2 folder=$3
source=$folder/gridfire-$version

rm -rf "$folder"
mkdir -p "$folder"
tar -xzf "$tarball" -C "$folder"
cp -R "$source/scripts/debian" "$source/debian"

# Written here, so that the version stands in one place.
seconds=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct 2>/dev/null || date +%s)}
cat >"$source/debian/changelog" <<END
gridfire ($version) unstable; urgency=medium

  * Gridfire $version. For what it adds, see server/CHANGELOG.md.

 -- $(sed -n 's/^Maintainer: //p' "$source/debian/control")  $(date -Ru -d "@$seconds")
END

# What the calling make was told is not meant for the make in there.
unset MAKEFLAGS MAKELEVEL MFLAGS BUILD PREFIX DESTDIR CFLAGS
(cd "$source" && dpkg-buildpackage --build=binary --no-sign)
echo "Built $(ls "$folder"/gridfire_*.deb)."
