#!/bin/sh
# Runs each transcript against a server of its own, with the options on its "# server:" line.
. tests/support/lib.sh

play_transcript() {
    gridfire check --local "$1"
}

# This one needs the server's pid and log.
play_until_signal() {
    # shellcheck disable=SC2046 # a list of options
    start_server $(sed -n 's/^# server: //p' "$1")
    gridfire check "$1" &
    checker=$!
    wait_until grep -q "$(sed -n 's/^# The test sends SIGTERM .*: //p' "$1")" "$scratch/log"
    stop_server
    wait "$checker"
}

test_every_command_and_error_code_has_a_transcript() {
    start_server
    verbs=$(gridfire send HELP | sed -n 's/^ROW command=//p')
    codes=$(sed -n 's/.*\[ERR_[A-Z_]*\] = "\(.*\)",/\1/p' protocol/wire/reply.c)
    assert_contains too-long "$codes"
    for verb in $verbs; do
        grep -q "^> $verb" tests/transcripts/*.txt || fail "no transcript sends $verb"
        grep -q "^| \`$verb" protocol/README.md || fail "the manual lacks $verb"
    done
    for code in $codes; do
        grep -q "^< ERR $code " tests/transcripts/*.txt || fail "no transcript expects $code"
        grep -q "\`$code\`" protocol/README.md || fail "the manual lacks $code"
    done
}

for transcript in tests/transcripts/*.txt; do
    if grep -q "^# The test sends SIGTERM" "$transcript"; then
        report play_until_signal "$transcript"
    elif ! grep -q "^# data_test.sh runs this" "$transcript"; then
        report play_transcript "$transcript"
    fi
done
run_tests
