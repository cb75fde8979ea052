#!/bin/sh
# Scripts give up on a server that does not answer. library_cases.sh has a case for every shell.
# shellcheck disable=SC2016 # the inner shells expand their own
. tests/support/lib.sh

test_every_kind_of_script_gives_up_on_a_stopped_server() {
    start_server
    kill -s STOP "$server"
    export GRIDFIRE_TIMEOUT=1
    for script in 'gridfire send PING' 'env GRIDFIRE_TIMEOUT=999 gridfire send --timeout 1 PING' \
        scripts/play-robots.sh scripts/dev-tcp.bash scripts/resume-each-move.sh; do
        (
            # shellcheck disable=SC2086 # several words
            said=$(timeout 60 $script 2>&1) || status=$?
            assert_equal "$script 2" "$script ${status:-0}"
            assert_contains 'timed out' "$said"
        ) &
        started="${started:-} $!"
    done
    # shellcheck disable=SC2086 # several words
    wait $started
    started=''
    kill -s CONT "$server"
}

test_a_limit_holds_for_a_command_that_waits_for_a_player() {
    start_server
    expect_exit 2 gridfire send --timeout 2 PING 'NEW battleship room=den' PING
    assert_equal 'OK pong' "$out"
    assert_contains 'within 2 s' "$err"
}

test_send_keeps_no_time_while_it_waits_for_its_input() {
    start_server
    # The second command comes when another one has waited for longer than the limit.
    { echo PING && gridfire send 'NEW battleship room=den wait=3' >/dev/null || echo PING; } |
        gridfire send --timeout 2 >"$scratch/replies"
    assert_equal 2 "$(grep -c '^OK pong' "$scratch/replies")"
}

test_a_wrong_limit_is_refused() {
    start_server
    for seconds in 0 soon 1.5 86401 99999999999999999999; do
        expect_exit 2 gridfire send --timeout "$seconds" PING
        expect_exit 2 env GRIDFIRE_TIMEOUT="$seconds" sh -c '. clients/gridfire.sh; gf_connect'
        assert_contains "from 1 to 86400, not '$seconds'" "$err"
    done
}

# in_fast_time SCRIPT: runs it with the library and a connection. Once $scratch/fast is there, the
# library's seconds pass at once, and each leaves a line in that file.
in_fast_time() {
    cat >"$scratch/script" <<'END'
. clients/gridfire.sh
sleep() {
    if [ -e "$scratch/fast" ]; then echo >>"$scratch/fast"; fi
    command sleep 0.01
}
END
    # The link is made with a long limit, as fast time would leave a busy machine too little.
    printf 'GRIDFIRE_TIMEOUT=86400; gf_connect || exit 9\n%s\n' "$1" >>"$scratch/script"
    export scratch server
    timeout 60 sh "$scratch/script"
}

test_the_library_gives_up_after_30_seconds_and_insists_only_once() {
    start_server
    expect_exit 2 in_fast_time 'gf_send NEW robots; unset GRIDFIRE_TIMEOUT
        kill -s STOP "$server"; : >"$scratch/fast"; gf_insist FIRE A1 shot=1'
    kill -s CONT "$server"
    assert_contains 'gridfire.sh: timed out: the server does not answer within 30 s' "$err"
    [ "$(wc -l <"$scratch/fast")" -ge 30 ] || fail 'it gave up early'
}

# outlasts SCRIPT: its last command is still waiting after 40 of the library's seconds.
outlasts() {
    rm -f "$scratch/fast"
    expect_exit 0 in_fast_time "$1"' &
        : >"$scratch/fast"
        while [ "$(wc -l <"$scratch/fast")" -lt 40 ] && [ -d "$gf_folder" ]; do command sleep 0.05; done
        [ -d "$gf_folder" ] && gf_close; status=$?; wait; exit $status'
}

test_the_library_goes_on_waiting_for_a_player() {
    start_server
    outlasts 'unset GRIDFIRE_TIMEOUT; gf_send new battleship ROOM=den'
    gridfire send 'NEW battleship room=hall' >/dev/null &
    outlasts '(gf_send NEW battleship room=hall); gf_send PLACE random
        unset GRIDFIRE_TIMEOUT; gf_send " fire A1"'
    wait $!
}

test_the_library_knows_which_commands_may_wait() {
    echo 'ann ann-key-0123456789' >"$scratch/players"
    chmod 600 "$scratch/players"
    start_server --players "$scratch/players"
    expect_exit 0 env GRIDFIRE_NAME=ann GRIDFIRE_KEY=ann-key-0123456789 sh -c '. clients/gridfire.sh
        limits() { for line; do GRIDFIRE_TIMEOUT= gf_find_limit "$line"; printf "%s " "$gf_limit"; done; echo; }
        gf_connect; gf_send MODE human; limits PING b4 again "Battleship room=den" "RESULTS room=den"
        gf_login; limits STATUS "FIRE B4" b4 "B 4" "(B,4)" Again
        gf_send MODE script; limits "FIRE B4" b4
        gf_send NEW robots; limits "FIRE B4"'
    assert_equal '30 30 30 none 30,30 none none none none none,none 30,30,' \
        "$(echo "$out" | sed 's/ $//' | tr '\n' ,)"
}

test_only_a_first_word_of_fire_keeps_gf_insist_from_trying_again() {
    start_server
    expect_exit 0 sh -c '. clients/gridfire.sh
        drop() { (gf_send QUIT); }
        gf_connect; gf_send NEW robots
        drop; gf_insist CONFIG about I fire first; echo "$GF_WORD"
        drop; gf_insist " fire" A1 || echo $?'
    assert_equal 'config 2' "$(echo "$out" | xargs)"
}

run_tests
