#!/bin/sh
# gridfire connect, against a server and through a proxy that fails on purpose.
. tests/support/lib.sh

sweeper=tests/bots/sweeper.sh
any_rules=tests/bots/any_rules.sh
# For the sweeper: it stands still, once, until go_on.
# shellcheck disable=SC2016 # the bot expands it
stand_still='if mkdir "$log.still" 2>/dev/null; then read -r _ <"$log.go"; fi'

start_event() {
    for who in ann bob; do gridfire keys "$who" >"$scratch/$who.key"; done
    gridfire keys --admin boss >"$scratch/boss.key"
    cat "$scratch"/*.key >"$scratch/players"
    start_server --players "$scratch/players" "$@"
}

admin() {
    gridfire send --key-file "$scratch/boss.key" "ADMIN $*"
}

# enter WHO ARGUMENT...: in the background, as $job; its output goes to $scratch/WHO.out and .err.
enter() {
    who=$1
    shift
    gridfire connect --league cup --key-file "$scratch/$who.key" "$@" \
        >"$scratch/$who.out" 2>"$scratch/$who.err" &
    job=$! started="${started:-} $!"
}

# ends_with CODE JOB
ends_with() {
    code=0
    wait "$2" 2>/dev/null || code=$?
    [ "$code" = "$1" ] || fail "it exited with $code, not $1" "$(cat "$scratch"/*.err)"
}

is_waiting() {
    gridfire send LEAGUES | grep -q ' waiting=1'
}

stands_still() {
    mkfifo "$scratch/replies.go"
    wait_until test -d "$scratch/replies.still"
}

go_on() {
    echo >"$scratch/replies.go"
}

start_proxy() {
    socat -d -d TCP-LISTEN:0,bind=127.0.0.1,fork,nodelay \
        "EXEC:bash tests/support/cutting_proxy.sh $GRIDFIRE_PORT $scratch/cut" 2>"$scratch/proxy" &
    started="${started:-} $!"
    wait_until grep -q 'listening on' "$scratch/proxy"
    proxy=$(sed -n 's/.*listening on.*://p' "$scratch/proxy" | head -n 1)
}

# replies_with CUT: what the sweeper is told in a game of $GRIDFIRE_GAME.
replies_with() {
    rm -f "$scratch/replies"
    echo "$1" >"$scratch/cut"
    expect_exit 0 gridfire connect --port "$proxy" --games 1 -- $sweeper "$scratch/replies"
    [ "$1" = 'never NOTHING' ] || assert_contains 'connected again' "$err"
    sed 's/ id=[0-9]* / /' "$scratch/replies"
}

# one_match_was_played_out: to a sinking, with no ERR for the sweeper.
one_match_was_played_out() {
    matches=$(gridfire send 'MATCHES cup')
    assert_contains ' reason=sunk ' "$matches"
    assert_contains 'OK matches count=1 ' "$matches"
    assert_contains 'total games=1 ' "$(cat "$scratch/ann.out")"
    assert_lacks ERR "$(cat "$scratch/replies")"
}

test_two_bots_play_their_games_and_no_more() {
    start_event
    enter bob --games 3 -- @hunter
    expect_exit 0 gridfire connect --league cup --key-file "$scratch/ann.key" --games 3 -- \
        clients/bots/hunter.sh
    ends_with 0 "$job"
    assert_contains ' opponent=player match=3 against=bob' "$out"
    assert_contains " wins=$(grep -c result=lost "$scratch/bob.out" || :) " "$out"
    assert_contains ' matches=3 playing=0 waiting=0' "$(gridfire send LEAGUES)"
}

test_a_name_will_do_where_there_are_no_keys() {
    start_server
    gridfire connect --league cup --name bob --games 1 -- @random >/dev/null &
    started=$!
    expect_exit 0 gridfire connect --league cup --name Ann --games 1 -- @expert
    assert_contains 'against=bob' "$out"
    expect_exit 2 gridfire connect --league cup -- @expert
    assert_contains 'needs your name' "$err"
}

test_a_lost_command_gets_the_reply_that_it_was_owed() {
    start_server
    start_proxy
    export GRIDFIRE_GAME='battleship opponent=hunter seed=7'
    whole=$(replies_with 'never NOTHING')
    last=$(($(echo "$whole" | wc -l) - 4))
    for words in NEW 'PLACE A' 'PLACE random' 'FIRE 1,1' 'FIRE 2,5' \
        "FIRE $((last / 10 + 1)),$((last % 10 + 1))"; do
        assert_equal "$whole" "$(replies_with "before $words")"
        assert_equal "$whole" "$(replies_with "after $words")"
    done
    assert_equal "$whole" "$(replies_with 'silent FIRE 2,5')"
}

test_a_lost_shot_at_the_robots_is_fired_once() {
    start_server
    start_proxy
    export GRIDFIRE_GAME='robots seed=2'
    whole=$(replies_with 'never NOTHING')
    assert_equal "$whole" "$(replies_with 'before FIRE 2,3')"
    assert_equal "$whole" "$(replies_with 'after FIRE 2,3')"
}

test_a_match_outlives_lost_commands() {
    start_event
    start_proxy
    enter bob -- @random
    for cut in 'after NEW' 'after PLACE random' 'before FIRE 2,2' 'after FIRE 2,2'; do
        echo "$cut" >"$scratch/cut"
        expect_exit 0 gridfire connect --port "$proxy" --league cup --key-file "$scratch/ann.key" \
            --games 1 -- $sweeper "$scratch/replies"
        assert_contains 'connected again' "$err"
        assert_lacks 'the bot' "$err"
    done
    assert_equal 4 "$(gridfire send 'MATCHES cup' | grep -c ' reason=sunk ')"
    assert_lacks resumed "$(cat "$scratch/replies")"
}

# restart_during_a_match [SERVER-OPTION...]
restart_during_a_match() {
    start_event "$@"
    enter bob --games 1 -- @random
    enter ann --games 1 -- $sweeper "$scratch/replies" 9 "$stand_still"
    stands_still
    keep_port
    kill_server
    start_server --players "$scratch/players" --port "$GRIDFIRE_PORT" "$@"
    go_on
    ends_with 0 "$job"
    one_match_was_played_out
}

test_a_match_outlives_the_server_with_data() {
    restart_during_a_match --data "$scratch/event.db"
    assert_equal 1 "$(grep -c '^OK new' "$scratch/replies")"
}

test_a_game_that_is_gone_ends_and_the_next_begins() {
    restart_during_a_match
    assert_contains 'OK forfeit cell=- ship=- enemy=none enemy_cell=- enemy_ship=- state=draw shots=8' \
        "$(cat "$scratch/replies")"
    assert_contains 'does not count' "$(cat "$scratch/ann.err")"
}

test_a_game_of_robots_that_is_gone_still_has_no_place() {
    start_server
    # shellcheck disable=SC2016 # the bot expands it
    GRIDFIRE_GAME=robots gridfire connect --games 1 -- $sweeper "$scratch/replies" 1 \
        "$stand_still"'; echo PLACE random; read -r refusal; echo "$refusal" >>"$log"' \
        >/dev/null 2>"$scratch/ann.err" &
    job=$! started=$!
    stands_still
    keep_port
    kill_server
    start_server --port "$GRIDFIRE_PORT"
    go_on
    ends_with 0 "$job"
    assert_equal 'ERR wrong-game Robot World has no PLACE' "$(sed -n 2p "$scratch/replies")"
}

test_a_signal_leaves_the_match_and_a_new_connect_resigns_it() {
    start_event
    enter bob --games 2 -- $sweeper "$scratch/other" 9 "log=$scratch/replies; $stand_still"
    enter ann -- $sweeper "$scratch/first"
    stands_still
    kill -s TERM "$job"
    ends_with 143 "$job"
    assert_equal 'total games=0 wins=0 draws=0 losses=0' "$(cat "$scratch/ann.out")"
    assert_equal saved "$(cat "$scratch/first.saved")"
    assert_contains ' playing=1 ' "$(gridfire send LEAGUES)"
    enter ann --games 1 -- @hunter
    wait_until grep -q 'is resigned; the league counts it as a loss' "$scratch/ann.err"
    go_on
    ends_with 0 "$job"
    assert_contains ' name=ann against=bob games=2 ' "$(gridfire send 'STANDINGS cup name=ann')"
    assert_equal 'resigned sunk' "$(gridfire send 'MATCHES cup' | sed -n 's/.* reason=\([a-z]*\) .*/\1/p' | sort | xargs)"
    assert_contains 'total games=1 ' "$(cat "$scratch/ann.out")"
}

test_a_bot_that_crashes_resigns_that_game() {
    start_server
    export GRIDFIRE_GAME='battleship opponent=practice seed=3'
    expect_exit 0 gridfire connect --games 2 -- $any_rules "$scratch/replies" 6 23
    assert_contains 'the bot exited with 3 during the game; its game is resigned' "$err"
    assert_contains 'game=1 result=lost shots=6 ' "$out"
    assert_contains 'game=2 result=won ' "$out"
    expect_exit 1 gridfire connect --games 1 -- $any_rules "$scratch/other" 6 23
}

test_a_stray_print_is_explained() {
    start_server
    expect_exit 1 gridfire connect -- "echo NEW robots; read -r _; echo thinking hard; cat"
    assert_contains "the bot printed 'thinking hard', which is no command" "$err"
}

test_a_bot_that_does_not_flush_is_explained() {
    start_server
    gridfire connect -- "python3 -I -c 'import sys; print(\"NEW robots\"); sys.stdin.read()'" >/dev/null 2>"$scratch/err" &
    started=$!
    wait_until grep -q 'flush stdout after each line' "$scratch/err"
}

test_a_bot_hears_from_its_shot_that_the_other_resigned() {
    start_event
    mkfifo "$scratch/go"
    enter bob --games 1 -- "echo NEW battleship; read -r _; read -r _ <$scratch/go
        printf 'PLACE random\nFIRE A1\n'; head -n 2 >$scratch/replies"
    expect_exit 0 gridfire send --key-file "$scratch/ann.key" 'NEW battleship league=cup' RESIGN
    echo >"$scratch/go"
    ends_with 0 "$job"
    assert_lacks ERR "$(cat "$scratch/replies")"
    assert_contains 'OK forfeit cell=- ship=- enemy=none enemy_cell=- enemy_ship=- state=won' "$(cat "$scratch/replies")"
}

test_a_config_is_sent_again_on_a_new_link() {
    start_server
    start_proxy
    echo 'after CONFIG F' >"$scratch/cut"
    printf '%s\n' 'A (A,1) (A,2) (A,3) (A,4) (A,5)' 'B (J,1) (J,2) (J,3) (J,4)' 'F (J,8) (J,9) (J,10)' \
        'S (C,1) (C,2) (C,3)' 'M (H,1) (H,2)' | sed 's/^/CONFIG /' >"$scratch/config"
    export GRIDFIRE_GAME='battleship config=sent'
    expect_exit 0 gridfire connect --port "$proxy" --games 1 -- \
        "while read -r line <&3; do echo \"\$line\" && read -r _; done 3<$scratch/config; exec $sweeper $scratch/replies"
    assert_contains 'game=1 result=won shots=100 ' "$out"
    assert_contains 'OK sunk cell=A5 ship=A ' "$(cat "$scratch/replies")"
}

# told_under RULES [ARGUMENT...]: what a bot is told in a whole game, through the proxy.
told_under() {
    rules=$1
    shift
    rm -rf "$scratch"/replies*
    expect_exit 0 gridfire connect --port "$proxy" --games 1 --rules "$rules" -- \
        $any_rules "$scratch/replies" "$@"
    assert_lacks ERR "$(cat "$scratch"/replies)"
    sed 's/ id=[0-9]* / /' "$scratch/replies"
}

test_rules_stand_in_for_those_of_the_bot() {
    start_server
    export GRIDFIRE_GAME='battleship size=20 opponent=hunter'
    expect_exit 0 gridfire connect --games 1 --rules 'Salvo, size = 7x6' -- $any_rules "$scratch/replies"
    assert_contains ' due=5 rules=salvo size=7x6' "$(head -n 1 "$scratch/replies")"
    expect_exit 0 gridfire connect --games 1 --rules russian --rules size=12 -- $any_rules "$scratch/merged"
    assert_contains ' rules=russian size=12' "$(head -n 1 "$scratch/merged")"
    GRIDFIRE_GAME=robots
    expect_exit 0 gridfire connect --games 1 --rules 'size=6 robots=2' -- \
        "printf 'NEW battleship\nNEW robots\nRESIGN\n'; head -n 3 >$scratch/replies"
    assert_contains 'ERR wrong-game' "$(cat "$scratch/replies")"
    assert_contains ' size=6 robots=2' "$(cat "$scratch/replies")"
}

test_rules_that_cannot_be_played_end_it() {
    start_server
    expect_exit 2 gridfire connect --rules 'size=4' -- $any_rules "$scratch/replies"
    assert_contains '--rules: ' "$err"
    expect_exit 1 gridfire connect --rules 'size=5 fleet=6' -- $any_rules "$scratch/replies"
    assert_contains 'under these rules: ERR bad-rules' "$err"
}

test_a_league_gives_its_rules_to_one_who_names_none() {
    start_event
    enter bob --games 2 --rules 'size=6 fleet=3,1 salvo=4' -- $any_rules "$scratch/other"
    expect_exit 0 gridfire connect --league cup --key-file "$scratch/ann.key" --games 1 \
        --rules 'salvo=4 fleet=1,3 size=6x6' -- $any_rules "$scratch/replies"
    expect_exit 1 gridfire connect --league cup --key-file "$scratch/ann.key" --rules classic -- \
        $any_rules "$scratch/replies"
    assert_contains 'ERR wrong-rules league cup plays size=6 fleet=3,1 ' "$err"
    expect_exit 0 gridfire connect --league cup --key-file "$scratch/ann.key" --games 1 -- \
        $any_rules "$scratch/replies"
    assert_contains 'league cup plays size=6 fleet=3,1 ' "$err"
    ends_with 0 "$job"
}

test_a_lost_command_gets_its_reply_under_other_rules() {
    start_server
    start_proxy
    export GRIDFIRE_GAME='battleship opponent=hunter seed=7'
    for rules in 'turn=salvo tell=cells' 'turn=again tell=ship' tell=cells; do
        rules="size=6x5 fleet=4,3,2,1 $rules"
        whole=$(told_under "$rules")
        last=$(echo "$whole" | sed -n 's/^OK.* shots=\([0-9]*\).*/\1/p' | tail -n 2 | head -n 1)
        for cut in 'after PLACE' 'before FIRE' 'after FIRE' \
            "after FIRE ($((last / 6 + 1)),$((last % 6 + 1)))"; do
            echo "$cut" >"$scratch/cut"
            assert_equal "$whole" "$(told_under "$rules")"
            assert_contains 'connected again' "$(cat "$scratch/err")"
        done
    done
}

test_a_bot_that_keeps_failing_resigns_and_stops() {
    start_event
    enter bob -- @random
    expect_exit 1 gridfire connect --league cup --key-file "$scratch/ann.key" -- \
        $sweeper "$scratch/replies" 5 'exit 3'
    assert_contains 'failed 3 times' "$err"
    assert_equal 3 "$(gridfire send 'MATCHES cup' | grep -c ' reason=resigned ')"
    expect_exit 1 gridfire connect -- true
    assert_contains 'exited with 0 before it sent NEW' "$err"
}

test_a_bot_may_quit_after_each_game() {
    start_server
    expect_exit 0 gridfire connect --games 4 -- \
        "printf 'MODE play\nLOGIN a b\nNEW robots\nRESIGN\nQUIT\n'; cat >>$scratch/replies"
    assert_contains 'total games=4 wins=0 draws=0 losses=4' "$out"
    assert_equal '' "$err"
    assert_equal 4 "$(grep -c '^OK mode mode=script$' "$scratch/replies")"
    assert_equal 4 "$(grep -c '^ERR denied' "$scratch/replies")"
}

# The wait is longer than a silent link is given, so the probes must be answered meanwhile.
test_it_asks_again_when_nobody_comes() {
    start_server
    GRIDFIRE_GAME='battleship league=cup wait=5' gridfire connect --name ann --games 1 -- \
        $sweeper "$scratch/replies" >"$scratch/ann.out" 2>"$scratch/ann.err" &
    started=$!
    wait_until is_waiting
    expect_exit 1 gridfire send 'NEW battleship room=empty wait=6'
    # Waiting takes no processor time. ps gives that in whole seconds.
    assert_equal 00:00:00 "$(ps -o time= -p "$started" | tr -d ' ')"
    expect_exit 0 gridfire connect --league cup --name bob --games 1 -- @random
    ends_with 0 "$started"
    assert_equal '' "$(cat "$scratch/ann.err")"
    one_match_was_played_out
}

test_the_older_of_two_under_one_name_stops() {
    start_event
    enter ann -- @random
    first=$job
    wait_until is_waiting
    cp "$scratch/ann.key" "$scratch/twin.key"
    enter twin -- @random
    ends_with 1 "$first"
    assert_contains 'another connection' "$(cat "$scratch/ann.err")"
    admin close cup >/dev/null
    ends_with 0 "$job"
    assert_contains 'closed' "$(cat "$scratch/twin.err")"
}

test_a_round_robin_ends_by_itself_and_an_aborted_match_is_no_draw() {
    start_event
    admin create cup each=1 >/dev/null
    admin resume cup >/dev/null
    enter ann -- @hunter
    gridfire send --key-file "$scratch/bob.key" 'NEW battleship league=cup' >/dev/null
    admin abort match=1 >/dev/null
    expect_exit 0 gridfire connect --league cup --key-file "$scratch/bob.key" -- @random
    ends_with 0 "$job"
    assert_equal 'game=- result=aborted shots=0 opponent=player match=1 against=bob' \
        "$(head -n 1 "$scratch/ann.out")"
    assert_contains 'total games=1 ' "$(cat "$scratch/ann.out")"
    assert_contains 'STANDINGS league=cup has' "$(cat "$scratch/ann.err")"
}

# ruling_ends_a_match ACTION CODE MESSAGE
ruling_ends_a_match() {
    enter ann -- @random
    gridfire send --key-file "$scratch/bob.key" 'NEW battleship league=cup' >/dev/null
    admin "$1" >/dev/null
    ends_with "$2" "$job"
    assert_contains "$3" "$(cat "$scratch/ann.err")"
    assert_contains 'result=aborted' "$(cat "$scratch/ann.out")"
    assert_contains 'total games=0 wins=0 draws=0 ' "$(cat "$scratch/ann.out")"
}

test_a_deleted_league_or_a_disqualification_ends_it() {
    start_event
    ruling_ends_a_match 'delete cup' 0 'the organiser has deleted league cup'
    assert_contains 'count=0' "$(gridfire send LEAGUES)"
    ruling_ends_a_match 'disqualify cup ann' 1 'the organiser has disqualified you'
}

test_a_kick_or_a_denial_is_final() {
    start_event
    enter ann -- @random
    wait_until is_waiting
    admin kick ann >/dev/null
    ends_with 1 "$job"
    assert_contains 'ERR kicked' "$(cat "$scratch/ann.err")"
    expect_exit 1 env GRIDFIRE_NAME=ann GRIDFIRE_KEY=wrong gridfire connect --league cup -- @random
    assert_contains 'ERR denied' "$err"
    expect_exit 1 gridfire connect --league cup --name ann -- @random
    assert_contains 'ERR denied' "$err"
}

test_no_server_at_the_start_is_an_error() {
    start_server
    keep_port
    stop_server
    expect_exit 2 gridfire connect -- @random
    assert_contains 'cannot connect' "$err"
}

test_the_bot_sees_neither_key_nor_id() {
    start_event
    read -r GRIDFIRE_NAME GRIDFIRE_KEY <"$scratch/ann.key"
    export GRIDFIRE_NAME GRIDFIRE_KEY
    # shellcheck disable=SC2016 # the bot expands it
    expect_exit 0 gridfire connect --games 1 -- $sweeper "$scratch/replies" 2 \
        '{ env; ps -eo args; cat "/proc/$PPID/environ"; } >"$log.seen"; ask STATUS'
    seen=$(tr '\0' '\n' <"$scratch/replies.seen")
    assert_contains GRIDFIRE_BOT_SEED= "$seen"
    assert_contains 'gridfire connect --games 1' "$seen"
    assert_lacks "$GRIDFIRE_KEY" "$seen"
    assert_equal 2 "$(grep -c ' id=[0-9]\{1,10\} ' "$scratch/replies")"
}

was_refused_twice() {
    [ "$(gridfire send STATS | sed -n "s/^ROW error=$1 count=//p")" -ge 2 ]
}

the_bot_noticed_nothing() {
    assert_lacks ERR "$(cat "$scratch/replies")"
    assert_equal 1 "$(grep -c '^OK new' "$scratch/replies")"
    assert_contains 'game=1 result=won ' "$(cat "$scratch/ann.out")"
}

test_a_shot_is_sent_again_until_the_server_can_store_it() {
    start_server --data "$scratch/games.db"
    GRIDFIRE_GAME='robots seed=2' gridfire connect --games 1 -- $sweeper "$scratch/replies" 3 "$stand_still" \
        >"$scratch/ann.out" 2>"$scratch/ann.err" &
    job=$! started=$!
    stands_still
    mkfifo "$scratch/sql"
    sqlite3 -cmd '.timeout 20000' "$scratch/games.db" <"$scratch/sql" >"$scratch/locked" &
    exec 3>"$scratch/sql"
    echo "BEGIN IMMEDIATE; SELECT 'locked';" >&3
    wait_until grep -q locked "$scratch/locked"
    # The first change to meet the lock only waits. It is the later ones that are refused.
    gridfire send 'NEW robots' >/dev/null 3>&- &
    unlucky=$! started="$started $!"
    wait_until grep -q 'cannot write' "$scratch/log"
    go_on
    wait_until was_refused_twice storage
    exec 3>&-
    ends_with 0 "$unlucky"
    ends_with 0 "$job"
    the_bot_noticed_nothing
    assert_contains ' cell=A3 state=playing shots=3 ' "$(sed -n 4p "$scratch/replies")"
}

test_a_game_is_asked_for_again_until_the_server_has_room() {
    start_server --max-games 1
    id=$(gridfire send 'NEW robots' | sed 's/.* id=\([^ ]*\) .*/\1/')
    GRIDFIRE_GAME='robots seed=2' gridfire connect --games 1 -- $sweeper "$scratch/replies" \
        >"$scratch/ann.out" 2>"$scratch/ann.err" &
    job=$! started=$!
    wait_until was_refused_twice busy
    expect_exit 0 gridfire send --resume "$id" RESIGN
    ends_with 0 "$job"
    the_bot_noticed_nothing
}

test_failures_with_a_finished_game_between_them_are_not_in_a_row() {
    start_server
    export GRIDFIRE_GAME='robots seed=2'
    # shellcheck disable=SC2016 # the bot expands it
    expect_exit 0 gridfire connect --games 8 -- $sweeper "$scratch/replies" 3 \
        'if mkdir "$log.failed" 2>/dev/null; then exit 3; else rmdir "$log.failed"; fi'
    assert_equal 4 "$(echo "$err" | grep -c 'exited with 3 during the game')"
    assert_contains 'total games=8 wins=4 draws=0 losses=4' "$out"
}

run_tests
