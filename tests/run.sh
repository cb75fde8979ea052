#!/bin/sh
# Runs the test files side by side, and counts the results. Both cmocka and support/lib.sh report
# in TAP. README.md in this folder says how to use it.
# Usage: run.sh [--all] [WORD...]
set -u
cd "$(dirname "$0")/.." || exit
BUILD=$(cd "${BUILD:-build}" && pwd) || exit
export BUILD CMOCKA_MESSAGE_OUTPUT=TAP
unset GRIDFIRE_HOST GRIDFIRE_PORT GRIDFIRE_UNIX GRIDFIRE_NAME GRIDFIRE_KEY GRIDFIRE_GAME \
    GRIDFIRE_TLS GRIDFIRE_TLS_CA GRIDFIRE_TIMEOUT NOTIFY_SOCKET JOURNAL_STREAM MAKEFLAGS MAKELEVEL

# A file that takes this long is taken to hang.
seconds_for_a_file=600

# list_files [--all] [WORD...]: the slow kinds come first, so that quick ones fill the end.
list_files() {
    extra=''
    if [ "${1:-}" = --all ]; then
        extra='tests/extra/*_test.sh'
        shift
    fi
    for file in $extra tests/shell/*_test.sh tests/net/*_test.c tests/fuzz/*_test.c tests/unit/*_test.c; do
        echo "$file"
    done | grep -F "$(printf '%s\n' "$@")"
}

# run_file FILE: its output goes to $log, and its exit code to $status.
run_file() {
    case $1 in
    *.c) set -- "$BUILD/${1%.c}" ;;
    *) set -- sh "$1" ;;
    esac
    # No test may touch the games of whoever runs it.
    export XDG_STATE_HOME="$log.state"
    # A sanitizer's report goes to a file, where it is found even if the test expected that program
    # to fail, or did not look at how it ended.
    export ASAN_OPTIONS="${ASAN_OPTIONS:-}:exitcode=99:log_path=$log.sanitizer"
    export UBSAN_OPTIONS="${UBSAN_OPTIONS:-}:exitcode=99:log_path=$log.sanitizer"
    timeout "$seconds_for_a_file" "$@" >"$log" 2>&1 </dev/null &
    group=$!
    # timeout makes a process group, which ends here with whatever the tests left running.
    trap 'kill -s TERM -- "-$group" 2>/dev/null' EXIT
    trap 'exit 1' HUP INT TERM
    wait "$group"
    status=$?
}

count() {
    grep -a -c -E "$1" "$log"
}

# Adds a failure to the log for each fault of the file as a whole.
check_the_whole() {
    results=$(count '^(not )?ok ')
    planned=$(awk '/^1\.\.[0-9]+$/ { sum += substr($0, 4) } END { print sum + 0 }' "$log")
    if [ "$status" = 124 ]; then
        echo "not ok - it did not end in $seconds_for_a_file s"
    elif [ "$status" != 0 ] && [ "$(count '^not ok ')" = "$(count '^not ok .*# SKIP')" ]; then
        echo "not ok - it exited with $status"
    elif [ "$results" -lt "$planned" ]; then
        echo "not ok - only $results of its $planned tests ran"
    elif [ "$results" = 0 ] && [ -z "${CASE:-}" ]; then
        echo 'not ok - it ran no test'
    fi
    for found in "$log".sanitizer.*; do
        [ -e "$found" ] || continue
        cat "$found"
        echo 'not ok - a sanitizer found the fault above'
    done
    if [ -n "${CI:-}" ] && [ "$(count '# SKIP')" != "$(count '# SKIP this machine lacks ')" ]; then
        echo 'not ok - in CI a test may be skipped only for what the machine itself lacks'
    fi
}

# report_file FOLDER FILE: prints the file's line, and adds its counts to those in FOLDER.
report_file() {
    log=$1/$(echo "$2" | tr / -) began=$(date +%s%N)
    run_file "$2"
    tenths=$((($(date +%s%N) - began) / 100000000))
    faults=$(check_the_whole)
    [ -z "$faults" ] || printf '\n%s\n' "$faults" >>"$log"
    # cmocka reports a skip as "not ok".
    passed=$(($(count '^ok ') - $(count '^ok .*# SKIP')))
    failed=$(($(count '^not ok ') - $(count '^not ok .*# SKIP')))
    skipped=$(count '^(not )?ok .*# SKIP')
    echo "$passed $failed $skipped" >>"$1/counts"
    if [ "$failed" != 0 ]; then
        verdict=FAIL details=$(grep -a . "$log")
    elif [ "$skipped" != 0 ]; then
        verdict=skip details=$(sed -n 's/^.*ok [- ]*\(.*\) # SKIP */      skipped \1: /p' "$log")
    elif [ "$passed" != 0 ]; then
        verdict=ok details=''
    else
        return 0
    fi
    printf '%-4s %4d.%d s  %s (%d passed)%s\n' "$verdict" $((tenths / 10)) $((tenths % 10)) "$2" "$passed" \
        "${details:+
$details}"
}

if [ "${1:-}" = --file ]; then
    report_file "$2" "$3"
    exit
fi

files=$(list_files "$@") || {
    echo "No test file is picked by: $*. tests/README.md says how to pick a transcript, or extra/." >&2
    exit 1
}
folder=$(mktemp -d) || exit
trap 'rm -rf "$folder"' EXIT
trap 'exit 1' HUP INT TERM
began=$(date +%s)
# The tests spend about half of their time waiting, so there are two files for each core.
echo "$files" | xargs -n 1 -P "${TEST_JOBS:-$((2 * $(getconf _NPROCESSORS_ONLN)))}" \
    sh tests/run.sh --file "$folder" || exit
awk -v seconds=$(($(date +%s) - began)) '{ passed += $1; failed += $2; skipped += $3 }
    END {
        if (passed + failed + skipped == 0)
            print "No test in those files has the text of CASE in its name."
        printf "%d passed, %d failed, %d skipped, in %d s\n", passed, failed, skipped, seconds
        exit failed > 0 || passed + skipped == 0
    }' "$folder/counts"
