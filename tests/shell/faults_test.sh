#!/bin/sh
# gridfire with --faults: it catches careless clients, and does nothing that a server may not.
# shellcheck disable=SC2016 # inner shells expand their own variables
. tests/support/lib.sh

# under FAULTS SEED COMMAND...
under() {
    list=$1 seed=$2
    shift 2
    timeout 60 gridfire with --faults "$list" --fault-seed "$seed" -- "$@"
}

careless=tests/support/careless_client.py
half_close='exec nc.openbsd -N "$GRIDFIRE_HOST" "$GRIDFIRE_PORT"'

test_each_mistake_is_caught_by_its_fault() {
    for pair in one-recv:split prefix:split counts:extra gives-up:busy resends:drop; do
        expect_exit 0 gridfire with -- python3 "$careless" "${pair%:*}"
        for number in 1 2; do
            expect_exit 1 under "${pair#*:}" "$number" python3 "$careless" "${pair%:*}"
            assert_contains "the last fault was ${pair#*:}" "$err"
        done
    done
}

test_four_shots_meet_every_fault_and_the_report_repeats_them() {
    expect_exit 3 gridfire with --faults=all -- python3 "$careless" none-but-fails
    assert_lacks ' 0 ' "$(echo "$err" | grep 'faults in all')"
    assert_contains 'the last drop or busy was ' "$err"
    first=$err
    # shellcheck disable=SC2086 # the options are several words
    expect_exit 3 gridfire with ${err##*to repeat them: } -- python3 "$careless" none-but-fails
    assert_equal "$first" "$err"
}

# finishes_alike COMMAND...: it prints the same under all faults, but for ids and further keys.
finishes_alike() {
    plain='s/ id=[a-z0-9]*//; s/ (load|zone|tags|spare_note|via)=.*//'
    expect_exit 0 gridfire with -- "$@" seed=1
    wanted_out=$(echo "$out" | sed -E "$plain")
    expect_exit 0 under all 1 "$@" seed=1
    assert_equal "$wanted_out" "$(echo "$out" | sed -E "$plain")"
    assert_equal '' "$err"
}

test_the_sample_scripts_finish_their_games() {
    for script in play-robots.sh play-battleship.sh dev-tcp.bash resume-each-move.sh; do
        finishes_alike "scripts/$script"
    done
}

test_the_sample_clients_finish_their_games() {
    finishes_alike python3 clients/examples/client.py
    cc -I. -D_GNU_SOURCE -Iclients/lib -o "$scratch/client" clients/examples/client.c clients/lib/*.c \
        protocol/base/buffer.c protocol/base/text.c -lssl -lcrypto
    finishes_alike "$scratch/client"
}

test_two_players_finish_a_match() {
    expect_exit 0 under all 2 sh -c 'scripts/play-battleship.sh room=den name=a >"$1" &
        scripts/play-battleship.sh room=den name=b && wait $!' sh "$scratch/first"
    results=$(tail -qn 1 "$scratch/first" "$scratch/out" | sed 's/.*: //' | sort | paste -sd ' ')
    [ "$results" = 'draw. draw.' ] || assert_equal 'lost. won.' "$results"
}

test_the_shell_library_does_not_repeat_a_shot_that_has_no_number() {
    expect_exit 2 under drop 1 sh -c '. clients/gridfire.sh; gf_connect; gf_insist NEW robots; gf_insist fire A1'
    assert_contains 'the connection is closed' "$err"
}

# passes_unchanged: the faults of timing leave the replies to $scratch/in as they are.
passes_unchanged() {
    gridfire with -- sh -c "$half_close" <"$scratch/in" | sed -E 's/[a-z0-9]{20}/ID/' >"$scratch/plain"
    under split,merge,delay 1 sh -c "$half_close" <"$scratch/in" | sed -E 's/[a-z0-9]{20}/ID/' >"$scratch/faulty"
    [ -s "$scratch/plain" ] || fail 'there were no replies'
    diff "$scratch/plain" "$scratch/faulty"
}

test_odd_lines_get_the_replies_that_they_always_do() {
    printf 'PING\n\n  # no reply\nPING\r\nPING\rPING\r\000#%1100s\nPINX\bG\nPI\377\377NG\n' x >"$scratch/in"
    printf 'PING\377\372?\nNEW robots seed=1\nMODE script\nFIRE A1\nRULES\nMODE human\nSTATUS' >>"$scratch/in"
    passes_unchanged
    for input in 'QUIT\nPING\n' 'PING\n\004PING\n' '\377\376P\000\n\000' 'PLAY\n\nMODE script\nPING\n' \
        'MODE script\nNEW robots seed=1\nMODE play\nA1\nq\n' 'NEW battleship room=den\nPING\n'; do
        # shellcheck disable=SC2059 # the input has escapes
        printf "$input" >"$scratch/in"
        passes_unchanged
    done
}

test_a_pipeline_longer_than_the_backlog_is_answered_in_full() {
    yes RULES | head -n 3000 | sed '1s/.*/NEW robots/' >"$scratch/in"
    expect_exit 0 under split,merge,delay,extra 1 gridfire send <"$scratch/in"
    assert_equal 2999 "$(grep -c '^OK rules' "$scratch/out")"
}

test_a_refusal_keeps_its_place_and_changes_nothing() {
    expect_exit 1 under busy 2 gridfire send 'FIRE A1' 'NEW robots seed=1' STATUS 'NEW robots seed=1' \
        'FIRE A1' STATUS 'FIRE A1'
    assert_equal 'no-game busy no-game new storage status miss' "$(echo "$out" | cut -d ' ' -f 2 | xargs)"
    assert_contains ' shots=0 ' "$(echo "$out" | grep '^OK status')"
}

test_remarks_come_only_in_human_mode() {
    printf 'PING\nMODE script\nPING\nMODE human\n' >"$scratch/in"
    expect_exit 0 under extra 1 sh -c "$half_close" <"$scratch/in"
    assert_equal '# # OK OK OK # OK' "$(echo "$out" | cut -d ' ' -f 1 | paste -sd ' ')"
    assert_equal 4 "$(echo "$out" | grep -Ec '^OK (pong|mode mode=[a-z]+)( [a-z_]+=[A-Za-z0-9_.,/:-]+)+$')"
}

test_are_you_there_is_answered_while_a_command_waits() {
    expect_exit 0 under split,merge,delay 1 bash -c 'exec 3<>"/dev/tcp/$GRIDFIRE_HOST/$GRIDFIRE_PORT"
        printf "NEW battleship room=den\nPING\n\377\366" >&3; grep -m 1 "Gridfire is here" <&3'
}

test_the_port_and_the_socket_that_are_asked_for_have_the_faults() {
    expect_exit 1 gridfire with --faults busy --port 0 --unix "$scratch/socket" -- \
        gridfire send --unix "$scratch/socket" 'NEW robots'
    assert_contains 'ERR busy' "$out"
    [ ! -e "$scratch/socket" ] || fail 'the socket was left behind'
    start_server
    expect_exit 2 gridfire with --faults busy --port "$GRIDFIRE_PORT" -- true
    assert_contains "cannot listen on port $GRIDFIRE_PORT" "$err"
}

test_a_client_that_gives_up_with_0_is_pointed_out() {
    expect_exit 0 gridfire with --faults busy -- sh -c 'gridfire send "NEW robots" || :'
    assert_contains 'exited with 0, but no command got through' "$err"
    expect_exit 0 gridfire with --faults busy -- sh -c 'gridfire send "NEW robots" "NEW robots" || :'
    assert_equal '' "$err"
}

test_the_only_place_of_a_game_is_dropped() {
    expect_exit 2 gridfire with --faults drop -- sh -c '. clients/gridfire.sh
        gf_connect && gf_insist NEW battleship && gf_send PLACE random'
    assert_contains 'drop (before the command was played), on: PLACE random' "$err"
}

test_the_report_shows_no_key() {
    for line in 'LOGIN ann hunter2' 'LOGN ann hunter2' hunter2; do
        expect_exit 1 under split 1 sh -c 'gridfire send "$1"; exit 1' sh "$line"
        assert_contains 'the last fault was split' "$err"
        assert_lacks hunter2 "$err"
    done
}

test_wrong_options_are_explained() {
    expect_exit 2 gridfire with --faults split,slow -- true
    assert_contains "no fault 'slow'; --faults takes split, merge, delay, drop, busy, extra or all" "$err"
    expect_exit 2 gridfire with --debug --faults split, merge -- true
    assert_contains "gridfire: --faults takes one value with no blank in it, so 'merge' is left over" "$err"
    for options in --faults --faults= '--fault-seed 1' '--faults all --fault-seed x' '--faults all --port-file f'; do
        # shellcheck disable=SC2086 # the options are several words
        expect_exit 2 gridfire with $options -- true
        assert_contains --fault "$err"
    done
}

run_tests
