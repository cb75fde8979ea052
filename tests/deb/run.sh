#!/bin/sh
# For `make test-deb`: lints the package, and runs each test of cases.sh in a container of its own.
# Usage: run.sh [WORD]
. tests/support/lib.sh
package=$(realpath "$BUILD"/deb/gridfire_*.deb) || exit

lintian_misses_only_the_licence() {
    lintian --tag-display-limit 0 "$package" >"$scratch/tags" 2>"$scratch/err" || :
    assert_equal 'E: gridfire: no-copyright-file' "$(grep '^E:' "$scratch/tags" || cat "$scratch/err")"
}

in_a_container() {
    cp "$package" "$scratch/gridfire.deb"
    cp tests/deb/cases.sh tests/support/lib.sh "$scratch"
    if [ "$(id -u)" = 0 ]; then as_root=; else as_root=sudo; fi
    $as_root timeout 180 sh tests/deb/container.sh "$scratch" sh cases.sh "$1"
}

results=$(mktemp)
trap 'rm -f "$results"' EXIT
{
    report lintian_misses_only_the_licence
    # shellcheck disable=SC2013 # names have no blanks
    for name in $(sed -n 's/^\(test_[a-z0-9_]*\)() {$/\1/p' tests/deb/cases.sh | grep -e "${1:-}"); do
        report in_a_container "$name"
    done
} | tee "$results"
! grep -q '^not ok' "$results"
