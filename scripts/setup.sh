#!/bin/sh
# Makes sure that this machine has what a make target needs. On Debian and Ubuntu it installs
# what is missing, through sudo when not root; elsewhere it names the packages and fails.
# Usage: setup.sh build|test|test-all|lint|bench|fuzz|deb|portable...
set -eu

missing=''

# need PACKAGE COMMAND...: the package counts as there if the command succeeds.
need() {
    package=$1
    shift
    "$@" >/dev/null 2>&1 && return
    case "$missing " in *" $package "*) ;; *) missing="$missing $package" ;; esac
}

has_header() {
    # shellcheck disable=SC2086 # as in make, these may hold several words
    echo "#include <$1>" | ${CC:-cc} ${CPPFLAGS:-} ${CFLAGS:-} -E -
}

can_link_fuzzer() {
    echo 'int LLVMFuzzerTestOneInput(void) { return 0; }' |
        clang -fsanitize=fuzzer,address -x c -o /dev/null -
}

can_link_32_bits() {
    echo 'int main(void) { return 0; }' | gcc -m32 -include errno.h -x c -o /dev/null -
}

need_for() {
    case $1 in
    build)
        need gcc command -v "$(echo "${CC:-cc}" | cut -d ' ' -f 1)"
        need libc6-dev has_header stdio.h
        need libev-dev has_header ev.h
        need libsqlite3-dev has_header sqlite3.h
        need libncurses-dev has_header curses.h
        need libjansson-dev has_header jansson.h
        need libcsv-dev has_header csv.h
        need libutf8proc-dev has_header utf8proc.h
        need libssl-dev has_header openssl/ssl.h
        ;;
    test)
        need_for build
        need libcmocka-dev has_header cmocka.h
        need netcat-openbsd command -v nc.openbsd
        for program in bash jq openssl socat sqlite3 telnet tmux; do
            need "$program" command -v "$program"
        done
        need bubblewrap command -v bwrap
        need libxml2-utils command -v xmllint
        need perl command -v prove
        need procps command -v pgrep
        need python3 test -x /usr/bin/python3
        ;;
    test-all)
        need_for test
        need_for deb
        for program in busybox chromium expect git mksh ncat strace yash zsh; do
            need "$program" command -v "$program"
        done
        need bash-completion test -r /usr/share/bash-completion/bash_completion
        need default-jdk-headless command -v javac
        need nodejs command -v node
        need tf5 command -v tf5
        need groff-base command -v groff
        need kmod test -x /sbin/modprobe
        need ksh command -v ksh93
        need libarchive-tools command -v bsdtar
        need pkgconf command -v pkg-config
        need man-db command -v man
        need netcat-traditional command -v nc.traditional
        need systemd command -v systemd-analyze
        ;;
    portable)
        need_for test
        need strace command -v strace
        need clang command -v clang
        need musl-tools command -v musl-gcc
        [ "$(uname -m)" != x86_64 ] || need gcc-multilib can_link_32_bits
        ;;
    deb)
        need_for build
        need build-essential test -d /usr/share/build-essential
        need debhelper command -v dh
        need dpkg-dev command -v dpkg-buildpackage
        for program in fakeroot lintian lowdown; do
            need "$program" command -v "$program"
        done
        ;;
    bench)
        need_for build
        need redis-server command -v redis-server
        need memcached command -v memcached
        need util-linux command -v taskset
        need strace command -v strace
        ;;
    fuzz)
        need_for build
        need clang command -v clang
        need libclang-rt-dev can_link_fuzzer
        ;;
    lint)
        need_for build
        need libcmocka-dev has_header cmocka.h
        need clang-format command -v clang-format
        need clang-tidy command -v clang-tidy
        need shellcheck command -v shellcheck
        need shfmt command -v shfmt
        need jq command -v jq
        need mypy command -v mypy
        need eslint command -v eslint
        need node-typescript command -v tsc
        ;;
    *)
        echo "setup.sh: '$1' is no target" >&2
        exit 2
        ;;
    esac
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

for target; do
    need_for "$target"
done
[ -n "$missing" ] || exit 0

echo "Missing packages:$missing" >&2
if ! command -v apt-get >/dev/null; then
    echo 'Those are their names on Debian. Install what your system calls them, and try again.' >&2
    echo 'To build on Alpine: apk add build-base libev-dev sqlite-dev ncurses-dev jansson-dev libcsv-dev utf8proc-dev openssl-dev' >&2
    echo 'To build on macOS: brew install libev sqlite ncurses jansson libcsv utf8proc openssl' >&2
    exit 1
fi
echo 'Installing them with apt-get.' >&2
# One unreachable source fails the update, and need not stop the install.
as_root apt-get update -qq || :
# shellcheck disable=SC2086 # a list of words
if ! as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing; then
    echo "That failed. As root, run: apt-get install$missing" >&2
    exit 1
fi
