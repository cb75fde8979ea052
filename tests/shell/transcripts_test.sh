#!/bin/sh
# Runs each transcript against a server of its own, with the options on its "# server:" line.
. tests/support/lib.sh

play_transcript() {
    gridfire check --local --exact "$1"
}

# This one needs the server's pid and log.
play_until_signal() {
    # shellcheck disable=SC2046 # a list of options
    start_server $(sed -n 's/^# server: //p' "$1")
    gridfire check --exact "$1" &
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
        grep -q "^| \`$verb" protocol/*.md || fail "the manual lacks $verb"
    done
    for code in $codes; do
        grep -q "^< ERR $code " tests/transcripts/*.txt tests/harness/*.txt ||
            fail "no transcript expects $code"
        grep -q "\`$code\`" protocol/*.md || fail "the manual lacks $code"
    done
}

test_they_pass_or_are_skipped_on_a_server_that_is_in_use() {
    start_server --opponents scripts/opponents --data "$scratch/games.db" --no-sync
    transcripts=$PWD/tests/transcripts
    cd "$scratch"
    gridfire check --exact "$transcripts" >other &
    other=$!
    expect_exit 0 gridfire check --exact "$transcripts"
    wait "$other" || fail "$(cat other)"
    assert_contains 'robots.txt: ok' "$out"
    assert_contains 'limits.txt: skipped: needs --local for low limits' "$out"
    expect_exit 0 gridfire check --exact "$transcripts"
}

test_they_find_their_files_from_another_folder() {
    with_files=$(grep -l '^# server:.*/' tests/transcripts/*.txt)
    ln -s "$PWD/tests" "$scratch/link"
    cd "$scratch"
    for transcript in $with_files; do
        expect_exit 0 gridfire check --local "link/${transcript#tests/}"
    done
    assert_contains '1 passed' "$out"
}

test_they_pin_no_sentence() {
    assert_equal '' "$(grep '^< #\|^< ERR' tests/transcripts/*.txt |
        grep -v ':< \(#\|ERR [a-z-]*\|ERR bad-config [a-z0-9:]*\) \.\.\.$')"
}

for transcript in tests/transcripts/*.txt tests/harness/wording.txt; do
    report play_transcript "$transcript"
done
report play_until_signal tests/harness/shutdown.txt
run_tests
