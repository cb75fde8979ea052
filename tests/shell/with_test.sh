#!/bin/sh
# gridfire with: the server, the command's streams and status, and signals.
# shellcheck disable=SC2016 # the commands expand their own variables
. tests/support/lib.sh

has_ended() {
    ! grep -qs '^State:.[^Z]' "/proc/$1/status"
}

# in_background SCRIPT [OPTION...]: sets $with, $command and $private to the three processes.
in_background() {
    script=$1
    shift
    env --default-signal gridfire with "$@" -- sh -c "$script"'
        echo $$ >"$0/pid"; for i in $(seq 600); do sleep 0.05; done' "$scratch" \
        >"$scratch/out" 2>"$scratch/err" &
    with=$!
    wait_until test -s "$scratch/pid"
    command=$(cat "$scratch/pid")
    private=$(pgrep -P "$with" -x gridfired)
    rm "$scratch/pid"
}

ends_with() {
    got=0
    wait "$with" 2>/dev/null || got=$?
    assert_equal "$1" "$got"
    has_ended "$private" || fail 'the server is still there'
}

test_the_command_gets_the_address_and_the_streams() {
    echo 'NEW robots' >"$scratch/in"
    expect_exit 0 env GRIDFIRE_HOST=stale GRIDFIRE_PORT=stale gridfire with -- \
        sh -c 'gridfire send && echo "$GRIDFIRE_HOST $*" >&2' sh -- --help '$x *' <"$scratch/in"
    assert_equal 'OK new' "$(echo "$out" | cut -c 1-6)"
    assert_equal '127.0.0.1 -- --help $x *' "$err"
}

test_the_command_inherits_no_other_descriptor_and_no_signal_setting() {
    look='ls /proc/$$/fd; exec grep -E "^Sig(Blk|Ign)" /proc/self/status'
    expect_exit 0 sh -c "$look"
    usual=$out
    expect_exit 0 gridfire with -- sh -c "$look"
    assert_equal "$usual" "$out"
}

test_the_status_is_the_commands() {
    expect_exit 7 gridfire with -- sh -c 'exit 7'
    expect_exit 7 env --ignore-signal=CHLD gridfire with -- sh -c 'exit 7'
    expect_exit 137 gridfire with -- sh -c 'kill -s KILL $$'
    expect_exit 127 gridfire with -- "$scratch/none"
    assert_contains "cannot run $scratch/none" "$err"
    expect_exit 126 gridfire with -- tests/opponents/sample.conf
    assert_contains 'Permission denied' "$err"
}

test_it_dies_of_the_commands_signal() {
    # xargs tells a signal from an exit code.
    expect_exit 125 xargs gridfire with -- sh -c 'kill -s TERM $$' </dev/null
}

test_a_wrong_call_runs_nothing() {
    for call in '' '--' 'true' '--debug --'; do
        # shellcheck disable=SC2086 # several words
        expect_exit 2 gridfire with $call
        assert_contains "needs '--' and then a command" "$err"
    done
    expect_exit 2 gridfire with --colour -- echo ran
    assert_contains 'gridfired: unrecognized option' "$err"
    assert_contains colour "$err"
    assert_equal '' "$out"
    expect_exit 2 gridfire with --version -- echo ran
    assert_equal '' "$out"
    expect_exit 0 gridfire with --help
    assert_contains 'Usage: gridfire with' "$out"
}

test_any_number_of_server_options() {
    # shellcheck disable=SC2046 # many words
    expect_exit 0 gridfire with $(seq -f '--move-time %g' 300) -- gridfire send INFO
    assert_contains ' move_time=300' "$out"
}

test_warnings_and_verbose_lines_go_to_stderr() {
    expect_exit 0 gridfire with --verbose --config tests/opponents/sample.conf -- gridfire send INFO
    assert_contains 'warning: the list has only 4' "$err"
    assert_contains 'client 1: connected' "$err"
    assert_contains 'client 1: closed' "$err"
    for routine in listening 'to play' shutting; do assert_lacks "$routine" "$err"; done
    assert_lacks 'client 1' "$out"
}

test_a_stderr_that_nobody_reads_holds_up_neither_server_nor_signal() {
    mkfifo "$scratch/err"
    exec 7<>"$scratch/err"
    in_background 'exec 2>&-; yes INFO | head -n 20000 | gridfire send' --verbose 7<&-
    assert_equal 20000 "$(grep -c '^OK info' "$scratch/out")"
    kill -s TERM "$with"
    wait_until has_ended "$private"
    exec 7<&-
    ends_with 143
}

test_a_signal_reaches_the_command_while_the_server_still_serves() {
    for signal in HUP INT QUIT TERM USR1 USR2 ALRM; do
        in_background "trap 'gridfire send INFO; exit 9' $signal"
        kill -s "$signal" "$with"
        ends_with 9
        assert_contains 'OK info' "$(cat "$scratch/out")"
    done
}

test_the_data_file_is_closed_after_a_signal() {
    in_background 'gridfire send "NEW robots"' --data "$scratch/data"
    [ -e "$scratch/data-wal" ] || fail 'no log while it is open'
    kill -s TERM "$with"
    ends_with 143
    [ ! -e "$scratch/data-wal" ] || fail 'the file was not closed'
    id=$(sed 's/.* id=\([a-z0-9]*\).*/\1/' "$scratch/out")
    expect_exit 0 gridfire with --data "$scratch/data" -- gridfire send "RESUME $id"
}

test_the_server_dies_when_with_is_killed() {
    in_background :
    kill -s KILL "$with"
    wait_until has_ended "$private"
    kill -s TERM "$command"
}

test_a_server_that_died_is_reported() {
    in_background "trap 'exit 0' TERM"
    kill -s KILL "$private"
    kill -s TERM "$with"
    ends_with 0
    assert_contains 'the private server died: Killed' "$(cat "$scratch/err")"
}

test_the_command_has_the_terminal_and_its_ctrl_c() {
    cat >"$scratch/ask" <<'END'
trap 'gridfire send INFO; exit 5' INT
read -r word </dev/tty && echo "got $word"
read -r word
END
    open_screen game "trap : INT; gridfire with -- sh $scratch/ask"
    type_line hello
    see 'got hello'
    press C-c
    see 'OK info'
    see '[exit 5]'
}

test_twenty_at_once_each_have_their_own_server() {
    all=''
    for n in $(seq 20); do
        gridfire with -- sh -c 'gridfire send "NEW robots" INFO && echo "$GRIDFIRE_PORT" >>"$0" &&
            timeout 30 sh -c "until [ \$(wc -l <$0) = 20 ]; do sleep 0.05; done"' \
            "$scratch/ports" >"$scratch/out.$n" &
        all="$all $!"
    done
    for pid in $all; do wait "$pid"; done
    assert_equal 20 "$(sort -u "$scratch/ports" | wc -l)"
    assert_equal 20 "$(cat "$scratch"/out.* | grep -c '^OK info.* games=1 ')"
}

test_each_example_script_runs_as_its_comment_shows() {
    for script in play-robots.sh play-battleship.sh dev-tcp.bash resume-each-move.sh; do
        line=$(sed -n 's,^# *build/\(gridfire with .*\),\1,p' "scripts/$script")
        assert_contains "scripts/$script" "$line"
        expect_exit 0 sh -c "$line"
        assert_contains ' shots' "$out"
        assert_equal '' "$err"
    done
}

test_installed_it_offers_the_samples_unless_given_others() {
    mkdir -p "$scratch/bin" "$scratch/share/gridfire"
    cp "$BUILD/gridfire" "$BUILD/gridfired" "$scratch/bin"
    cp -R scripts/opponents "$scratch/share/gridfire"
    expect_exit 0 "$scratch/bin/gridfire" with -- gridfire send OPPONENTS
    assert_contains huddle "$out"
    expect_exit 0 "$scratch/bin/gridfire" with --opponents tests/opponents -- gridfire send OPPONENTS
    assert_contains sniper "$out"
    assert_lacks huddle "$out"
}

run_tests
