#!/bin/sh
# FIRE with shot=N: through a crash, for people, from bots, and as connect uses it on a bad link.
. tests/support/data.sh

stutterer=tests/bots/stutterer.sh
small='size=5 fleet=3,2,1'
fault_seeds=${FAULT_SEEDS:-1 2}

# Robot World keeps only its latest moves, and this game is longer than that.
test_the_latest_shot_of_a_long_game_is_repeated_after_a_crash() {
    serve
    { printf 'MODE script\nNEW robots seed=1\n'; yes 'FIRE A1' | head -n 2000
        printf 'FIRE A4 shot=2001\nQUIT\n'; } | nc 127.0.0.1 "$GRIDFIRE_PORT" >"$scratch/replies"
    reply='OK collided cell=A4 state=playing shots=2001 active=3'
    assert_contains "$reply" "$(tail -n 2 "$scratch/replies")"
    id=$(sed -n 's/.* id=\([^ ]*\).*/\1/p' "$scratch/replies")
    kill_server
    serve
    expect_exit 1 gridfire send "RESUME $id" 'FIRE A4 shot=2001' HISTORY 'FIRE A4 shot=7'
    assert_contains "$reply" "$out"
    assert_contains ' shots=2001 count=' "$out"
    assert_contains ' complete=no' "$out"
    assert_contains 'ERR wrong-shot your next is shot=2002; to repeat your latest, FIRE A4 shot=2001' "$out"
    assert_contains 'ROW error=wrong-shot count=1' "$(gridfire send STATS)"
}

test_a_person_is_told_that_it_is_the_earlier_answer() {
    start_server
    for mode in human play; do
        out=$(printf '%s\n' "MODE $mode" 'NEW robots seed=1' 'FIRE A4 shot=1' 'FIRE A4 shot=1' \
            RESIGN 'FIRE A4 shot=1' QUIT | nc 127.0.0.1 "$GRIDFIRE_PORT")
        assert_equal 2 "$(echo "$out" | grep -c 'Shot 1 was played before. This is its earlier answer.')"
        assert_equal 3 "$(echo "$out" | grep -c 'Shot 1 at A4: a hit!')"
        assert_equal 1 "$(echo "$out" | grep -c 'Since then the game has ended.')"
    done
}

# logged_moves TIMES OPTION...: the arena's log of the games of a bot that sends each shot so often.
logged_moves() {
    times=$1
    shift
    rm -f "$scratch/games"
    gridfire arena --games 2 --seed 1 --log "$scratch/games" "$@" "$stutterer $times" >&2
    jq -c '[.result, .shots, .moves]' "$scratch/games"
}

test_the_arena_counts_a_repeated_shot_once() {
    for options in '--game robots' '--rules size=5,fleet=3,salvo=2'; do
        # shellcheck disable=SC2086 # a list of options
        once=$(logged_moves 1 $options 2>"$scratch/table") twice=$(logged_moves 2 $options 2>"$scratch/table")
        assert_contains '["won",' "$once"
        assert_equal "$once" "$twice"
    done
}

test_a_bot_may_number_its_own_shots_under_connect() {
    export GRIDFIRE_GAME="battleship opponent=hunter seed=7 $small salvo=2"
    expect_exit 0 gridfire with -- gridfire connect --games 2 -- $stutterer 1
    once=$out
    for seed in $fault_seeds; do
        expect_exit 0 gridfire with --faults drop --fault-seed "$seed" -- gridfire connect --games 2 -- $stutterer 2
        assert_equal "$once" "$out"
        assert_lacks 'the bot' "$err"
    done
}

# told WITH-OPTION...: the results of a game, and all that its bot was told but for ids and further keys.
told() {
    rm -f "$scratch/replies"
    expect_exit 0 gridfire with "$@" -- gridfire connect --games 1 -- "$bot" "$scratch/replies"
    assert_lacks 'the bot' "$err"
    echo "$out"
    sed -E 's/ id=[0-9]+//; s/ (load|zone|tags|spare_note|via)=[^ ]*//g' "$scratch/replies"
}

test_connect_hides_every_fault_from_its_bot() {
    export GRIDFIRE_GAME
    for GRIDFIRE_GAME in 'robots seed=2 robots=2' "battleship opponent=hunter seed=7 $small turn=again" \
        "battleship opponent=hunter seed=7 $small turn=salvo tell=cells"; do
        case $GRIDFIRE_GAME in robots*) bot=tests/bots/sweeper.sh ;; *) bot=tests/bots/any_rules.sh ;; esac
        whole=$(told)
        for seed in $fault_seeds; do
            assert_equal "$whole" "$(told --faults all --fault-seed "$seed")"
            assert_contains 'connected again' "$(cat "$scratch/err")"
        done
    done
}

# league_results WITH-OPTION...: both bots fire row by row, and Bob's ship comes first.
league_results() {
    # shellcheck disable=SC2016 # the inner shell expands it
    expect_exit 0 gridfire with "$@" -- sh -c '
        enter() {
            gridfire connect --league cup --name "$1" --games 2 --rules "size=5 fleet=2" -- \
                tests/bots/stutterer.sh 1 "A $2 right" >"$0/$1"
        }
        enter ann C1 &
        enter bob B3 && wait $!' "$scratch"
    assert_lacks 'the bot' "$err"
    cat "$scratch/ann" "$scratch/bob"
}

test_connect_plays_a_league_under_every_fault() {
    whole=$(league_results)
    assert_contains 'game=2 result=won shots=9 opponent=player match=2 against=bob' "$whole"
    for seed in $fault_seeds; do
        assert_equal "$whole" "$(league_results --faults all --fault-seed "$seed")"
        assert_contains 'connected again' "$(cat "$scratch/err")"
    done
}

run_tests
