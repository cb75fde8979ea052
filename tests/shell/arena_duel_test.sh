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
    expect_exit 1 gridfire arena --duel --json --games 2 --timeout 0.5 clients/bots/hunter.sh \
        "$moody 3 'sleep 100'" 'sleep 100' false
    assert_equal '[[6,0,0,0],[4,0,2,2],[0,2,4,6],[0,2,4,6]]' "$(records)"
}

# With the extra draw that is 2 points to 1, and 400 log10(2) is 120.
test_a_draw_is_half_a_win_in_the_ratings() {
    expect_exit 1 gridfire arena --duel --json --games 2 --jobs 1 \
        "mkdir $scratch/once 2>/dev/null && exit 1; exec $BUILD/bots/hunter" false
    assert_equal '[[1,1,0,1],[0,1,1,2]]' "$(records)"
    assert_equal '[1560,1440]' "$(jq -c '[.bots[].rating | round]' "$scratch/out")"
}

tournament() {
    expect_exit "$1" gridfire arena --duel --games 4 --seed 3 --log "$scratch/games" @hunter @expert "$2"
}

test_a_tournament_goes_on_from_a_torn_log() {
    bot="echo '\"noise'"
    tournament 1 "$bot"
    whole=$out
    cp "$scratch/games" "$scratch/whole"
    for torn in 5 300; do
        { head -n 6 "$scratch/whole" && sed -n 7p "$scratch/whole" | head -c "$torn"; } >"$scratch/games"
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

run_tests
