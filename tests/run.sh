#!/bin/sh
# Runs every test program, or those whose path has one of the given words, and counts the
# results. Both cmocka and support/lib.sh report in TAP.
set -u
cd "$(dirname "$0")/.." || exit
BUILD=$(cd "${BUILD:-build}" && pwd) || exit
export BUILD CMOCKA_MESSAGE_OUTPUT=TAP
unset GRIDFIRE_HOST GRIDFIRE_PORT GRIDFIRE_UNIX NOTIFY_SOCKET JOURNAL_STREAM MAKEFLAGS MAKELEVEL
passed=0 failed=0

is_wanted() {
    path=$1
    shift
    [ $# -gt 0 ] || return 0
    for word; do
        case $path in *"$word"*) return 0 ;; esac
    done
    return 1
}

for source in tests/*/*_test.c tests/*/*_test.sh; do
    is_wanted "$source" "$@" || continue
    case $source in
    *.c) output=$(timeout 120 "$BUILD/${source%.c}" 2>&1 </dev/null) ;;
    *) output=$(timeout 120 sh "$source" 2>&1 </dev/null) ;;
    esac
    status=$?
    good=$(printf '%s\n' "$output" | grep -c '^ok ')
    bad=$(printf '%s\n' "$output" | grep -c '^not ok ')
    if [ "$bad" = 0 ] && { [ "$status" != 0 ] || [ "$good" = 0 ]; }; then
        bad=1
    fi
    if [ "$bad" = 0 ]; then
        printf 'ok    %s (%s)\n' "$source" "$good"
    else
        printf 'FAIL  %s (exit %s)\n%s\n' "$source" "$status" "$output"
    fi
    passed=$((passed + good)) failed=$((failed + bad))
done
echo "$passed passed, $failed failed"
[ "$failed" = 0 ] && [ "$passed" -gt 0 ]
