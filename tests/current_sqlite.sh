#!/bin/sh
# For `make test-sqlite`: runs the storage tests with conda-forge's SQLite in place of the system's.
set -eu
BUILD=$(cd "${BUILD:-build}" && pwd)
prefix=$BUILD/sqlite

fail() {
    echo "$1" >&2
    exit 1
}

if [ ! -e "$prefix/lib/libsqlite3.so.0" ]; then
    command -v micromamba >/dev/null || fail 'This needs micromamba, which is not on the PATH.'
    micromamba create -y -q -p "$prefix" --override-channels -c conda-forge 'libsqlite>=3.46'
fi

# A folder with this library alone, so that the others in the prefix replace none of the system's.
mkdir -p "$prefix/alone"
ln -sf ../lib/libsqlite3.so.0 "$prefix/alone/"
ln -sf ../lib/libsqlite3.so.0 "$prefix/alone/libsqlite3.so"
export LD_LIBRARY_PATH="$prefix/alone"
for program in gridfired tests/unit/store_test; do
    ldd "$BUILD/$program" | grep -qF "$prefix/alone/libsqlite3" ||
        fail "$program does not load the SQLite in $prefix."
done
echo "With $(basename "$(readlink -f "$prefix/lib/libsqlite3.so.0")"):"
sh tests/run.sh store_test scores_test crash_test shell/data_
