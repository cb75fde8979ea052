#!/bin/sh
# gridfire arena --duel.
. tests/support/lib.sh

moody=tests/bots/moody.sh

records() {
    jq -c '[.bots[] | [.wins, .draws, .losses, .failed]]' "$scratch/out"
}

test_a_round_robin_ranks_the_bots() {
    expect_exit 0 gridfire arena --duel --json --games 6 --jobs 3 --log "$scratch/games" \
        @random @expert clients/bots/hunter.sh "$BUILD/bots/hunter"
    assert_equal '[[18,0]]' "$(records | jq -c 'map([.[0] + .[1] + .[2], .[3]]) | unique')"
    assert_equal true "$(jq '.bots | .[1].rating > .[0].rating and all(.error > 0)' "$scratch/out")"
    assert_equal '36 [5]' "$(jq -sr '"\(length) \([.[].sides[].moves | map(select(startswith("PLACE"))) | length] | unique)"' "$scratch/games")"
}

test_a_failure_loses_that_game_only() {
    expect_exit 0 gridfire arena --duel --json --games 5 --seed 1 @random \
        "mkdir $scratch/once 2>/dev/null && exit 1; exec $BUILD/bots/hunter"
    assert_equal '[0,1,4]' "$(jq -c '[.bots[0].failed, .bots[1].failed, .bots[1].finished]' "$scratch/out")"
}

test_nobody_is_blamed_for_waiting_and_two_failures_draw() {
    expect_exit 1 gridfire arena --duel --json --games 1 --timeout 0.5 clients/bots/hunter.sh \
        "$moody 3 'sleep 100'" "$moody 3 'exit 1'"
    assert_equal '[[2,0,0,0],[0,1,1,2],[0,1,1,2]]' "$(records)"
}

# With the extra draw that is 2 points to 1, and 400 log10(2) is 120.
test_a_draw_is_half_a_win_in_the_ratings() {
    expect_exit 1 gridfire arena --duel --json --games 2 --jobs 1 \
        "mkdir $scratch/once 2>/dev/null && exit 1; exec $BUILD/bots/hunter" "$moody 0 'exit 1'"
    assert_equal '[[1,1,0,1],[0,1,1,2]]' "$(records)"
    assert_equal '[1560,1440]' "$(jq -c '[.bots[].rating | round]' "$scratch/out")"
}

test_a_dead_bot_is_dropped_and_forfeits_the_rest() {
    expect_exit 1 gridfire arena --duel --json --games 37 --jobs 2 --log "$scratch/games" @hunter "$moody 0 'exit 1'"
    assert_equal '[[37,0,0,0],[0,0,37,20]] 20' "$(records) $(wc -l <"$scratch/games")"
    assert_equal '[true,17]' "$(jq -c '.bots[1] | [.dropped, .forfeited]' "$scratch/out")"
}

test_a_bot_that_does_not_start_gives_nobody_a_win() {
    expect_exit 1 gridfire arena --duel --json --games 5 --seed 1 --log "$scratch/games" @random ./no-such-bot @expert
    assert_equal '[[0,0,5,0],[0,0,0,3],[5,0,0,0]] 5' "$(records) $(wc -l <"$scratch/games")"
    assert_equal '[null,false,3]' "$(jq -c '.bots[1] | [.rating, .started, .rank]' "$scratch/out")"
    assert_contains './no-such-bot does not start' "$err"
}

test_a_hopeless_bot_does_not_blur_the_others() {
    gridfire arena --duel --json --games 100 --seed 1 @expert @hunter >"$scratch/two"
    expect_exit 0 gridfire arena --duel --json --games 100 --seed 1 @expert @hunter @random
    assert_equal '[true,[0,0,1]]' "$(jq -sc '[.[1].bots[0].error < 1.1 * .[0].bots[0].error, [.[1].pairs[].better]]' \
        "$scratch/two" "$scratch/out")"
}

test_a_gauntlet_plays_only_the_first_bot() {
    expect_exit 0 gridfire arena --gauntlet --json --games 3 @expert @hunter @random @hunter
    assert_equal '[[9,3,3,3],[0,0,0]]' "$(jq -c '[[.bots[].finished], [.pairs[].first]]' "$scratch/out")"
}

tournament() {
    expect_exit "$1" gridfire arena --duel --games 4 --seed 3 --log "$scratch/games" @hunter @expert "$2"
}

test_a_tournament_goes_on_from_a_torn_log() {
    bot="cd tests/bots; echo NEW battleship; echo '\"noise'"
    tournament 1 "$bot"
    whole=$out
    cp "$scratch/games" "$scratch/whole"
    for torn in 5 300; do
        { head -n 3 "$scratch/whole"; sed -n 4p "$scratch/whole" | head -c "$torn"; } >"$scratch/games"
        tournament 1 "$bot"
        assert_equal "$whole" "$out"
        cmp "$scratch/whole" "$scratch/games"
    done
}

test_an_interrupted_tournament_plays_no_game_twice() {
    bot="$moody 0 'echo >>$scratch/played; [ \$(wc -l <$scratch/played) != 3 ] || sleep 100'"
    gridfire arena --duel --games 4 --timeout 100 --log "$scratch/games" @hunter @expert "$bot" &
    wait_until awk 'END { exit NR != 3 }' "$scratch/played"
    tournament 2 "$bot"
    assert_contains 'another arena' "$err"
    kill "$!"
    wait "$!" || :
    tournament 0 "$bot"
    assert_equal '9 12' "$(wc -l <"$scratch/played") $(wc -l <"$scratch/games")"
}

test_another_log_is_refused_untouched() {
    tournament 0 @random
    cp "$scratch/games" "$scratch/before"
    tournament 2 @hunter
    expect_exit 2 gridfire arena --log "$scratch/games" @hunter
    cmp "$scratch/before" "$scratch/games"
    sed '2s/.....$//' "$scratch/before" >"$scratch/games"
    tournament 2 @random
    assert_contains 'line 2 is damaged' "$err"
    rm "$scratch/games"
    gridfire arena --games 1 --log "$scratch/games" @hunter >/dev/null
    tournament 2 @random
}

test_the_lines_on_failures_add_up_beside_a_bot_that_does_not_start() {
    expect_exit 1 gridfire arena --duel --games 9 --drop-after 3 --csv "$scratch/sheet" @hunter 'echo NEW battleship' false
    assert_contains 'FAILED 2 of 2 games (and 1, not counted, against a bot that did not start), was dropped after 3' "$out"
    assert_contains 'false FAILED 3 of 3 games, and did not start, so its games count for nobody:' "$out"
    assert_contains ',0,3,0,,did not start' "$(cat "$scratch/sheet")"
}

run_tests
