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
# The system's sqlite3 shell runs only with its own library.
printf '#!/bin/sh\nunset LD_LIBRARY_PATH\nexec "%s" "$@"\n' "$(command -v sqlite3)" \
    >"$prefix/alone/sqlite3"
chmod +x "$prefix/alone/sqlite3"
export LD_LIBRARY_PATH="$prefix/alone" PATH="$prefix/alone:$PATH"

for program in gridfired tests/unit/store_test; do
    ldd "$BUILD/$program" | grep -qF "$prefix/alone/libsqlite3" ||
        fail "$program does not load the SQLite in $prefix."
done
library=$(readlink -f "$prefix/alone/libsqlite3.so.0")
version=${library##*.so.}
printf '3.46\n%s\n' "$version" | sort -CV || fail "$library is not SQLite 3.46 or later."
echo "With SQLite $version:"
sh tests/run.sh store_test scores_test crash_test shell/data_
