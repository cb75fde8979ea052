#!/bin/sh
# Builds and lints the package, and runs each test of deb/cases.sh in a container of its own.
. tests/support/lib.sh

said=$(make -s deb BUILD="$BUILD" 2>&1) || {
    echo "$said"
    exit 1
}
package=$(realpath -e "$BUILD"/deb/gridfire_*.deb) || exit

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo --non-interactive "$@"; fi
}

need_containers() {
    as_root true || skip 'it needs root, or a sudo that asks for no password now'
    as_root unshare --mount --pid --net --cgroup --fork true || machine_lacks 'namespaces'
    grep -qw overlay /proc/filesystems || as_root /sbin/modprobe overlay || machine_lacks overlayfs
    findmnt --types cgroup2 --options rw >/dev/null || machine_lacks 'a cgroup2 that can be written to'
}

test_lintian_misses_only_the_licence() {
    lintian --tag-display-limit 0 "$package" >"$scratch/tags" 2>"$scratch/err" || :
    assert_equal 'E: gridfire: no-copyright-file' "$(grep '^E:' "$scratch/tags" || cat "$scratch/err")"
}

in_a_container() {
    need_containers
    cp "$package" "$scratch/gridfire.deb"
    cp tests/deb/cases.sh tests/support/lib.sh "$scratch"
    as_root timeout 180 sh tests/deb/container.sh "$scratch" sh cases.sh "$1"
}

for name in $(tests_in tests/deb/cases.sh); do
    report in_a_container "$name"
done
run_tests
