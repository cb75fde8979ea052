#!/bin/sh
# The arena's verdicts, and what it is fair to.
# shellcheck disable=SC2016 # the bots' own shells expand these
. tests/support/lib.sh

hunter=$BUILD/bots/hunter
moody=tests/bots/moody.sh

field() {
    jq -rc "$1" "$scratch/out"
}

test_a_bot_gains_nothing_by_quitting_long_games() {
    expect_exit 0 gridfire arena --json --games 60 --seed 3 "$moody 99 'ask RESIGN'" "$moody - -"
    assert_equal '[true,true,2]' \
        "$(field '.bots | [.[0].mean < .[1].mean, .[0].score >= .[1].score, (.[1].rank + (.[0].failed | if . > 0 then 1 else 0 end))]')"
    assert_equal true "$(field '.bots[0] | (.score * 60 | round) == (.mean * .finished + 100 * .failed | round)')"
    assert_equal true "$(field '.pairs[0] | .better != 0 and .mean >= 0')"
}

test_a_dropped_bot_is_charged_all_its_games() {
    expect_exit 1 gridfire arena --json --games 27 --game robots 'echo NEW robots' @random
    assert_equal '[5000,20,7,2,1]' "$(field '[(.bots[0] | .score, .failed, .forfeited, .rank), .pairs[0].better]')"
}

test_thirty_copies_cannot_be_told_apart() {
    for copy in $(seq 30); do
        echo "copy $copy,GRIDFIRE_BOT_SEED=$copy python3 -S clients/bots/hunter.py"
    done >"$scratch/roster"
    PATH=$BUILD:/usr/bin:$PATH expect_exit 0 gridfire arena --json --games 30 --seed 1 --roster "$scratch/roster"
    assert_equal '[435,0,[29]]' "$(field '[(.pairs | length, map(select(.significant)) | if type == "array" then length else . end), ([.bots[].same_as | length] | unique)]')"
    assert_equal true "$(field 'any(.pairs[]; .low > 0 or .high < 0)')"
}

test_the_table_leads_and_shows_who_is_alike() {
    expect_exit 0 gridfire arena --games 60 --seed 1 @random "$hunter" @expert "$hunter" "$hunter"
    assert_equal "1 - @expert|2 2 $hunter|2 2 $hunter|2 2 $hunter|5 - @random|" \
        "$(echo "$out" | awk 'NR > 4 && NR < 10 { printf "%s %s %s|", $1, $6, $7 }')"
}

test_sprt_stops_as_soon_as_it_knows() {
    for mode in '--sprt 2' '--duel --sprt 100'; do
        for jobs in 1 3; do
            # shellcheck disable=SC2086 # several words
            expect_exit 0 gridfire arena --json --seed 1 --jobs "$jobs" $mode @expert @hunter
            assert_equal '["better",true]' "$(field '[.sprt.verdict, .played < 200 and .played == .bots[1].finished]')"
            field .sprt >"$scratch/$jobs"
        done
        cmp "$scratch/1" "$scratch/3"
    done
    expect_exit 0 gridfire arena --seed 1 --sprt 2 @hunter @expert
    assert_contains '@hunter is not better by 2 shots than @expert' "$out"
    assert_lacks significant "$out"
    expect_exit 0 gridfire arena --json --seed 1 --sprt 0.1 --games 5 @hunter @expert
    assert_equal '["undecided",5]' "$(field '[.sprt.verdict, .played]')"
}

test_a_slow_start_has_its_own_allowance() {
    expect_exit 0 gridfire arena --games 2 --timeout 0.2 --start-time 20 "sleep 0.5; exec $hunter"
    expect_exit 1 gridfire arena --games 1 --timeout 0.1 --start-time 0.1 "sleep 100; exec $hunter"
    assert_contains 'no command in 0.2 s: it must speak first, with NEW, and flush stdout after each line, or it needs a longer --start-time' "$out"
}

test_a_game_has_a_time_and_a_bot_a_size() {
    expect_exit 1 gridfire arena --games 1 --timeout 50 --game-time 0.3 \
        'echo NEW battleship; while read -r _; do sleep 0.05; echo STATUS; done'
    assert_contains 'all 0.3 s of its --game-time' "$out"
    expect_exit 1 gridfire arena --games 1 --timeout 50 --memory 30 "$moody 2 'head -c 200000000 /dev/zero | tail | sleep 100'"
    assert_contains 'used over 30 MB' "$out"
}

test_every_bot_has_time_to_save() {
    expect_exit 0 gridfire arena --games 2 "$hunter; sleep 0.8; echo >$scratch/a" "$hunter; sleep 0.8; echo >$scratch/b"
    ls "$scratch/a" "$scratch/b" >/dev/null
}

# The bot stops the arena, and answers only once that runs again, long after its time.
test_a_pause_of_the_arena_is_charged_to_nobody() {
    pause='kill -s STOP $(cat "$0.pid"); sleep 1.5; kill -s CONT $(cat "$0.pid"); sleep 0.1'
    cp "$moody" "$scratch/bot"
    expect_exit 0 sh -c 'echo $$ >"$0.pid"; exec gridfire arena --games 1 --timeout 1 --game-time 1.4 "$0 2 '\''$1'\''"' \
        "$scratch/bot" "$pause"
}

bot_seeds() {
    rm -f "$scratch/seeds"
    note="echo \$GRIDFIRE_BOT_SEED >>$scratch/seeds; exec $hunter"
    gridfire arena --games 1 "$@" "$note" "$note" >/dev/null
    sort -u "$scratch/seeds" | xargs
}

test_a_bots_own_seed_repeats_with_the_run() {
    assert_equal "$(bot_seeds --seed 5)" "$(bot_seeds --seed 5)"
    [ "$(bot_seeds --seed 5)" != "$(bot_seeds --seed 6)" ] || fail 'two seeds give the bots the same one'
    [ "$(bot_seeds --seed 5)" != 5 ] || fail "a bot is told the arena's seed"
    assert_equal 2 "$(bot_seeds --duel | wc -w)"
}

test_the_arena_referees_as_a_server_does() {
    start_server
    for mode in '--game battleship' '--game robots' --duel; do
        rm -f "$scratch/own" "$scratch/served"
        # shellcheck disable=SC2086 # several words
        set -- --games 5 --seed 9 $mode @hunter @random
        gridfire arena --log "$scratch/own" "$@" >/dev/null
        gridfire arena --log "$scratch/served" --port "$GRIDFIRE_PORT" "$@" >/dev/null
        cmp "$scratch/own" "$scratch/served"
    done
}

test_sprt_learns_nothing_from_duels_that_neither_bot_played() {
    expect_exit 1 gridfire arena --json --duel --sprt 20 'echo NEW battleship' 'echo new battleship'
    assert_equal undecided "$(field .sprt.verdict)"
}

# Fails its games 2 to 5.
unsteady() {
    rm -f "$scratch/tally"
    echo "$moody 0 'echo >>$scratch/tally; case \$(wc -l <$scratch/tally) in [2-5]) exit 1 ;; esac'"
}

# The sweeper needs about 95 shots, so this one crashes in most games, and often in its first three.
test_a_bot_that_crashes_in_long_games_pays_for_just_those() {
    for seed in $(seq 8); do
        expect_exit 0 gridfire arena --json --games 12 --seed "$seed" --log "$scratch/log$seed" "$moody 92 'exit 1'"
        assert_equal "$(jq -s 'map(if .failure then 100 else .shots end) | add' "$scratch/log$seed") 12 0" \
            "$(field '.bots[0] | "\(.score * 12 | round) \(.finished + .failed) \(.forfeited)"')"
        jq -rs '.[:3] | map(.result) | join(",")' "$scratch/log$seed" >>"$scratch/openings"
    done
    assert_contains failed,failed,failed "$(cat "$scratch/openings")"
}

# One run in nine of a bot that fails a fifth of its games has no failure in ten.
test_a_short_runs_interval_allows_for_failures_that_it_did_not_see() {
    expect_exit 0 gridfire arena --json --games 10 --seed 1 @expert
    assert_equal true "$(field '.bots[0] | .failed == 0 and .score_high > 0.8 * .mean + 20 and .high < .score_high')"
    expect_exit 0 gridfire arena --games 10 --game robots @hunter
    assert_contains 'the margin assumes that it never fails' "$out"
}

test_drop_after_0_drops_nobody() {
    expect_exit 1 gridfire arena --json --games 22 --drop-after 0 'echo NEW battleship' false
    assert_equal '[[22,false],[22,false]]' "$(field '[.bots[] | [.failed, .dropped]]')"
}

test_drop_after_sets_the_failures_in_a_row() {
    expect_exit 1 gridfire arena --games 9 --drop-after 3 "$(unsteady)"
    assert_contains 'DROPPED (its figures and margin count 5 forfeits as games' "$out"
    expect_exit 1 gridfire arena --games 9 --drop-after 4 "$(unsteady)"
    assert_contains 'dropped after 4 in a row, and forfeits 4' "$out"
    expect_exit 1 gridfire arena --json --games 9 --drop-after 0 "$(unsteady)" 'echo NEW battleship' false
    assert_equal '[[5,4,false],[0,9,false],[0,9,false]]' "$(field '[.bots[] | [.finished, .failed, .dropped]]')"
    expect_exit 1 gridfire arena --json --games 9 --drop-after 5 'echo NEW battleship' false
    assert_equal '[5,3]' "$(field '[.bots[].failed]')"
}

test_a_resumed_run_honours_a_changed_drop_after() {
    for mode in --jobs=1 --duel; do
        rm -f "$scratch/games"
        set -- gridfire arena --json --games 9 --log "$scratch/games" "$mode" "$(unsteady)" @hunter
        for step in '1 3 [1,3,5]' '0 0 [5,4,0]' '1 2 [1,2,6]' '0 5 [5,4,0]'; do
            expect_exit "${step%% *}" "$@" --drop-after "$(echo "$step" | cut -d ' ' -f 2)"
            assert_equal "${step##* }" "$(field '.bots[0] | [.finished, .failed, .forfeited]')"
        done
    done
}

test_sprt_stops_when_a_bot_does_not_start() {
    for mode in --jobs=2 --duel; do
        expect_exit 1 gridfire arena --sprt 1 --games 50 "$mode" @hunter false
        assert_contains 'SPRT after 3 games: stopped with no verdict, as false did not start' "$out"
    done
}

run_tests
