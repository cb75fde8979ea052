#!/bin/sh
# The arena's series, styles of fleets, and @adaptive.
. tests/support/lib.sh

field() {
    jq -rc "$1" "$scratch/out"
}

run() {
    expect_exit 0 gridfire arena --json "$@"
}

student() {
    echo "tests/bots/student.sh $scratch/notes"
}

test_a_series_has_one_process_and_one_label() {
    run --series 3 --games 7 --jobs 2 "$(student)" @hunter
    assert_equal '[9,9,3]' "$(field '[.games, .played, .series]')"
    assert_equal '3 3 3' "$(sort "$scratch/notes" | uniq -c | awk '/against=rival-/ { print $1 }' | xargs)"
    assert_equal 3 "$(cut -d' ' -f2 "$scratch/notes" | sort -u | wc -l)"
}

test_bots_on_the_same_fleets_get_other_labels() {
    run --series 2 --games 2 --seed 1 "$(student)" "$(student)"
    assert_equal 2 "$(cut -d' ' -f2 "$scratch/notes" | sort -u | wc -l)"
}

# No process leaves before a third has started.
test_a_bot_that_is_slow_to_leave_holds_up_no_other_job() {
    mkdir "$scratch/started"
    linger="until [ \$(ls $scratch/started | wc -l) = 3 ]; do sleep 0.02; done; echo >>$scratch/saved"
    run --series 1 --games 3 --jobs 2 "mktemp -p $scratch/started >&2; $(student); $linger"
    assert_equal 3 "$(wc -l <"$scratch/saved")"
}

test_a_finished_fleet_is_revealed_without_its_seed() {
    run --series 4 --games 12 --fleets same --seed 1 "$(student)"
    assert_equal '[17,17,17] false' "$(field '.bots[0].curve[1:]') $(field '.bots[0].suspect')"
    assert_equal true "$(field '.bots[0].curve[0] > 50')"
    assert_equal 9 "$(grep -c '^OK revealed seed=-$' "$scratch/notes.revealed")"
}

test_nothing_is_revealed_without_a_series_or_in_mid_game() {
    run --games 3 --fleets same "$(student)"
    assert_equal 'ERR hidden' "$(cut -d' ' -f1,2 "$scratch/notes.revealed" | sort -u)"
    bot="echo NEW battleship; read -r _; echo REVEAL; read -r reply; echo \$reply >$scratch/reply"
    expect_exit 1 gridfire arena --series 2 --games 2 "$bot"
    grep -q '^ERR hidden' "$scratch/reply"
}

test_margins_count_series() {
    run --series 5 --games 20 --fleets same --seed 2 --log "$scratch/games" @hunter
    margin=$(jq -s 'group_by((.number - 1) / 5 | floor) | map(map(.shots) | add / 5) | (add / 4) as $mean |
        map(pow(. - $mean; 2)) | (add + pow((100 - $mean) / 5; 2)) / 3 / 4 | sqrt * 3182 | round' "$scratch/games")
    assert_equal "$margin" "$(field '.bots[0] | (.score_high - .score) * 1000 | round')"
    run --series 5 --games 5 @random @expert
    assert_equal '[null,false]' "$(field '[.bots[0].low, .pairs[0].significant]')"
    expect_exit 0 gridfire arena --series 5 --games 25 --seed 1 @random @expert
    assert_contains 'not significant: too few series' "$out"
}

test_the_report_shows_the_learning_curve() {
    expect_exit 0 gridfire arena --series 25 --games 50 --fleets same --seed 3 "$(student)"
    grep -q '^ *1 *2 *3-5 *6-10 *11-20 *21-25 *11-25 *+/- *bot$' "$scratch/out"
    grep -q ' 17.00  *17.00  *[0-9.]*  tests/bots/student' "$scratch/out"
}

test_any_number_of_jobs_gives_the_same_series() {
    for jobs in 1 3; do
        run --series 4 --games 12 --fleets tweaked --seed 4 --jobs $jobs --log "$scratch/$jobs" @adaptive @hunter
    done
    cmp "$scratch/1" "$scratch/3"
}

test_a_broken_series_is_played_again_from_its_start() {
    set -- --series 4 --games 12 --fleets favourites --seed 5 --log "$scratch/games" @adaptive
    run "$@"
    cp "$scratch/games" "$scratch/whole"
    head -n 6 "$scratch/whole" >"$scratch/games"
    run "$@"
    cmp "$scratch/whole" "$scratch/games"
    assert_equal '[5,6]' "$(jq -sc 'map(.number)' "$scratch/games.old")"
}

test_games_of_another_style_or_length_do_not_count() {
    set -- --games 4 --log "$scratch/games" @hunter
    run --series 2 --fleets edges "$@"
    run --series 2 "$@"
    run --series 4 "$@"
    run "$@"
    assert_equal '4 12' "$(wc -l <"$scratch/games") $(wc -l <"$scratch/games.old")"
}

test_a_game_against_a_style_is_replayed() {
    run --games 1 --fleets packed --log "$scratch/games" @expert
    expect_exit 0 gridfire replay "$scratch/games" 1
    assert_equal 5 "$(grep -c 'sunk the' "$scratch/out")"
}

test_adaptive_learns_alone_and_in_a_duel() {
    run --series 12 --games 36 --fleets same --seed 6 @adaptive
    assert_equal true "$(field '.bots[0].stages[-1].mean < 18')"
    run --duel --series 30 --games 120 --seed 6 @adaptive @expert
    assert_equal '[true,30]' "$(field '[.bots[0].stages[-1].mean > 0.6, (.bots[1].curve | length)]')"
}

test_styles_and_series_follow_the_rules_and_reach_a_server() {
    start_server
    for rules in russian salvo 'size=12x8 tell=hit'; do
        run --port "$GRIDFIRE_PORT" --rules "$rules" --series 4 --games 8 --fleets same --seed 7 @adaptive
        assert_equal true "$(field '.bots[0] | .curve[3] < .curve[0] and .failed == 0')"
    done
}

test_a_dead_bot_is_dropped_within_a_series() {
    expect_exit 1 gridfire arena --json --series 15 --games 30 'echo NEW battleship; read -r _' @hunter
    assert_equal '[20,10,30]' "$(field '[.bots[0].failed, .bots[0].forfeited, .bots[1].finished]')"
}

test_what_makes_no_sense_is_refused() {
    for options in '--series 0' '--series 1001' '--fleets tidy' '--duel --fleets same' '--game robots --series 2'; do
        # shellcheck disable=SC2086
        expect_exit 2 gridfire arena $options @hunter @random
    done
}

run_tests
