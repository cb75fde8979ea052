#!/bin/sh
# For `make portable`: builds with warnings as errors, and tests, on one kind of system.
# Usage: try.sh macos|musl|32-bit|clang|poll [WORD...], where the words pick test files.
set -eu
port=$1
shift
words=$*
mkdir -p "$BUILD/portable"
top=$(cd "$BUILD/portable" && pwd)
folder=$top/$port
mkdir -p "$folder"
libraries=/usr/lib/$(cc -print-multiarch)

fail() {
    echo "$1" >&2
    exit 1
}

# build [VARIABLE=VALUE...] TARGET...: lint has compiled with -O2, and -O1 is quicker.
build() {
    $MAKE BUILD="$folder" CFLAGS='-O1 -Werror' "$@"
}

run_tests() {
    # shellcheck disable=SC2086 # a list of words
    BUILD=$folder sh tests/run.sh $words
}

# The headers of the libraries that Gridfire uses, without glibc's, which lie among them.
copy_headers() {
    mkdir -p "$folder/include"
    for name in ev sqlite3 curses ncurses_dll unctrl jansson jansson_config csv utf8proc cmocka; do
        cp -p "/usr/include/$name.h" "$folder/include"
    done
    cp -Rp /usr/include/openssl "/usr/include/$(cc -print-multiarch)/openssl" "$folder/include"
}

# Zig carries macOS's headers, but not its libraries or Homebrew's, so nothing is linked.
try_macos() {
    if [ ! -x "$top/zig/bin/zig" ]; then
        command -v micromamba >/dev/null || fail 'This needs micromamba, which is not on the PATH.'
        micromamba create -y -q -p "$top/zig" --override-channels -c conda-forge zig
    fi
    copy_headers
    export ZIG_GLOBAL_CACHE_DIR="$folder/cache" ZIG_LOCAL_CACHE_DIR="$folder/cache"
    build CC="$top/zig/bin/zig cc -target aarch64-macos" CFLAGS='-O0 -Werror' \
        CPPFLAGS="-isystem $folder/include" objects
}

try_musl() {
    copy_headers
    mkdir -p "$folder/lib"
    for name in ev.a sqlite3.a ncursesw.a tinfo.a jansson.a csv.a utf8proc.a ssl.a crypto.a cmocka.so cmocka.so.0; do
        ln -sf "$libraries/lib$name" "$folder/lib"
    done
    # cmocka, which Debian has only as a shared library, asks for glibc's loader by name.
    loader=$(ldd "$libraries/libcmocka.so" | sed -n 's|.*/\(ld-linux[^ ]*\) .*|\1|p')
    ln -sf /lib/ld-musl-*.so.1 "$folder/lib/$loader"
    musl-gcc -O2 -c -o "$folder/glibc_names.o" tests/portable/glibc_names.c
    build CC=musl-gcc CPPFLAGS="-isystem $folder/include" \
        LDFLAGS="-L$folder/lib -Wl,-rpath,$folder/lib,--export-dynamic,--allow-shlib-undefined" \
        LDLIBS="-ltinfo $folder/glibc_names.o" test-programs
    run_tests
}

# apt gets lists of its own, so that the machine need not take on a second architecture.
apt_for_i386() {
    apt-get -qq -o APT::Architecture=i386 -o APT::Architectures=i386 -o Dir::Cache="$PWD" \
        -o Dir::State::Lists="$PWD/lists" -o Dir::State::Status=/dev/null \
        -o APT::Sandbox::User="$(id -un)" "$@"
}

unpack_i386_libraries() (
    mkdir -p "$folder/packages/lists/partial"
    cd "$folder/packages"
    apt_for_i386 update || : # one unreachable source fails it
    apt_for_i386 download libev-dev libsqlite3-dev libncurses-dev libjansson-dev libcsv-dev \
        libutf8proc-dev libssl-dev libcmocka-dev libcmocka0
    for package in *.deb; do
        dpkg-deb -x "$package" .
    done
    mkdir -p "$folder/lib" "$folder/include"
    # Some of OpenSSL's headers differ between processors.
    cp -R usr/include/i386-linux-gnu/openssl "$folder/include"
    cp -P usr/lib/i386-linux-gnu/*.a usr/lib/i386-linux-gnu/libcmocka.so* "$folder/lib"
)

try_32_bit() {
    if [ "$(uname -m)" != x86_64 ]; then
        echo 'skip  32 bits: this machine lacks an x86-64 processor'
        return
    fi
    [ -f "$folder/lib/libcrypto.a" ] || unpack_i386_libraries
    build CC='gcc -m32' CPPFLAGS="-isystem $folder/include" \
        LDFLAGS="-L$folder/lib -Wl,-rpath,$folder/lib" LDLIBS=-ltinfo test-programs
    export PRELOAD_CC='gcc -m32' # for what the tests load into the programs
    run_tests
}

try_clang() {
    build CC=clang test-programs
    run_tests
}

# The calls that a server waits in.
waiting_calls() {
    strace -f -Y -o "$top/poll/calls" -e trace=/poll,/select \
        "$folder/gridfire" with -- "$folder/gridfire" send HELP >/dev/null
    sed -n 's/^[0-9]*<gridfired> *\([a-z_0-9]*\)(.*/\1/p' "$top/poll/calls" | sort -u | xargs
}

# The back end is chosen as the server starts, so the usual build serves.
try_poll() {
    folder=$(cd "$BUILD" && pwd)
    $MAKE test-programs
    case $(waiting_calls) in *epoll*) ;; *) fail 'The usual back end is not epoll.' ;; esac
    export LIBEV_FLAGS=2 # EVBACKEND_POLL
    calls=$(waiting_calls)
    case $calls in poll | ppoll) ;; *) fail "The server waits in '$calls', not in poll alone." ;; esac
    run_tests
}

echo "== $port"
case $port in
macos) try_macos ;;
musl) try_musl ;;
32-bit) try_32_bit ;;
clang) try_clang ;;
poll) try_poll ;;
*) fail "'$port' is no port; $0 lists them." ;;
esac
