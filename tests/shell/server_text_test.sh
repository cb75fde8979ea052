#!/bin/sh
# What a server says never reaches a terminal raw, whichever subcommand shows it.
. tests/support/lib.sh

# Clears the screen, sets the title, has an 8-bit CSI, and turns the direction of writing.
hostile=$(printf '\033[2J\033]0;x\007\302\233\342\200\256')

# start_mock LINE...: a server on $socket that says those lines on each connection.
start_mock() {
    mocks=$((${mocks:-0} + 1))
    socket=$scratch/socket$mocks
    printf '%s\n' "$@" >"$socket.lines"
    socat -d -d "UNIX-LISTEN:$socket,fork" "SYSTEM:cat $socket.lines; cat >/dev/null" 2>"$socket.log" &
    started="${started:-} $!"
    wait_until grep -q 'listening on' "$socket.log"
}

# is_harmless CODE SUBCOMMAND [ARGUMENT...]
is_harmless() {
    code=$1
    shift
    expect_exit "$code" gridfire "$@" --unix "$socket"
    assert_contains '?[2J?]0;x?' "$out$err"
    assert_equal '' "$(printf %s "$out$err" | LC_ALL=C tr -d ' -~\n')"
}

test_a_farewell() {
    echo PING >"$scratch/commands"
    printf '> PING\n< OK pong\n' >"$scratch/transcript"
    start_mock "ERR full $hostile"
    is_harmless 2 send PING
    is_harmless 2 stats
    is_harmless 2 export abc
    is_harmless 2 check --record "$scratch/commands"
    is_harmless 1 check "$scratch/transcript"
    is_harmless 2 bench
    is_harmless 2 bench --leave-games 1
}

test_a_refusal() {
    echo 'A1' >"$scratch/config"
    echo 'ann key' >"$scratch/key"
    start_mock 'OK mode mode=script' "ERR denied $hostile"
    is_harmless 1 send PING
    is_harmless 1 send --resume abc PING
    is_harmless 1 send --config "$scratch/config" PING
    is_harmless 1 send --key-file "$scratch/key" PING
    is_harmless 1 stats
    is_harmless 1 export abc
}

test_rows_and_keys() {
    start_mock 'OK mode mode=script' "ROW a=$hostile" "OK pong b=$hostile"
    is_harmless 0 send PING
}

test_a_recording_stops_at_a_reply_that_it_could_not_print() {
    echo PING >"$scratch/commands"
    for reply in "OK pong a=$hostile" "ERR $hostile x"; do
        start_mock "$reply"
        expect_exit 2 gridfire check --unix "$socket" --record "$scratch/commands"
        assert_equal '' "$out"
        assert_contains 'the reply has a control character' "$err"
    done
}

test_other_scripts_than_latin_stay_as_they_are() {
    start_mock 'OK mode mode=script' 'ERR syntax Zoë 名前'
    expect_exit 1 gridfire send --unix "$socket" PING
    assert_equal 'ERR syntax Zoë 名前' "$out"
}

run_tests
