#!/bin/sh
# Long runs of the arena: turns, interruptions, and going on from a log.
. tests/support/lib.sh

field() {
    jq -rc "$1" "$scratch/out"
}

# make_bot NAME: a sweeper, NAME/bot, that adds a line to NAME.games for each game that it plays.
make_bot() {
    mkdir "$scratch/$1"
    sed "s,^    shot=0,&; echo >>$scratch/$1.games," tests/bots/moody.sh >"$scratch/$1/bot"
    chmod +x "$scratch/$1/bot"
}

played() {
    for name; do wc -l <"$scratch/$name.games"; done | xargs
}

run() {
    expect_exit 0 gridfire arena --json --games 4 --log "$scratch/games" "$@"
}

seeds() {
    jq -sc 'map([.number, .seed]) | unique' "$scratch/games"
}

test_bots_take_turns() {
    run @hunter @random
    assert_equal '[1,1,2,2,3,3,4,4]' "$(jq -sc 'map(.number)' "$scratch/games")"
}

test_an_interrupted_run_reports_so_far_and_goes_on() {
    make_bot a
    bot="$scratch/a/bot 1 '[ \$(wc -l <$scratch/a.games) != 3 ] || { echo >$scratch/stuck; read -r _; exit; }'"
    gridfire arena --json --games 4 --timeout 100 --log "$scratch/games" --csv "$scratch/sheet" @hunter "$bot" >"$scratch/out" &
    wait_until test -e "$scratch/stuck"
    kill "$!"
    wait "$!" || assert_equal 143 $?
    assert_equal '[true,2,2,2] 3' "$(field '[.interrupted, .played, .bots[].finished]') $(wc -l <"$scratch/sheet")"
    first=$(field .seed)
    run @hunter "$bot"
    assert_equal "5 8 4 $first" "$(played a) $(wc -l <"$scratch/games") $(seeds | jq length) $(field .seed)"
}

test_a_resumed_seeded_run_is_the_whole_run() {
    run --seed 5 @hunter @random
    cp "$scratch/games" "$scratch/whole"
    head -c 2500 "$scratch/whole" >"$scratch/games"
    run --seed 5 @hunter @random
    cmp "$scratch/whole" "$scratch/games"
}

test_a_late_bot_plays_only_its_own_games_on_the_same_seeds() {
    for bot in a b c; do make_bot "$bot"; done
    run "$scratch/a/bot" "$scratch/c/bot"
    before=$(seeds)
    run "$scratch/a/bot" "$scratch/b/bot" "$scratch/c/bot"
    assert_equal "4 4 4 $before" "$(played a b c) $(seeds)"
    assert_equal '[0,1,2]' "$(jq -sc 'sort_by(.bot) | map(.index) | [.[0], .[4], .[8]]' "$scratch/games")"
    assert_equal '[0,0,0]' "$(field '[.pairs[].mean]')"
}

test_a_late_bot_joins_a_duel() {
    for bot in a b c; do make_bot "$bot"; done
    run --duel "$scratch/a/bot" "$scratch/c/bot"
    before="$(seeds) $(field .seed)"
    run --duel "$scratch/a/bot" "$scratch/b/bot" "$scratch/c/bot"
    assert_equal "8 8 8 $before" "$(played a b c) $(seeds) $(field .seed)"
}

test_a_changed_program_plays_again_and_its_old_games_are_kept() {
    for mode in --jobs=1 --duel; do
        rm -rf "${scratch:?}"/*
        for bot in a b; do make_bot "$bot"; done
        run "$mode" "$scratch/a/bot" "sh $scratch/b/bot"
        before=$(seeds)
        echo '# better' >>"$scratch/b/bot"
        run "$mode" "$scratch/a/bot" "sh $scratch/b/bot"
        assert_contains 'played again by' "$err"
        assert_equal "8 4 $before" "$(played b) $(wc -l <"$scratch/games.old") $(seeds)"
        [ "$mode" = --duel ] || assert_equal '4 8' "$(played a) $(wc -l <"$scratch/games")"
    done
}

test_a_longer_timeout_replays_only_the_failed_games() {
    make_bot a
    bot="$scratch/a/bot 1 '[ \$(wc -l <$scratch/a.games) != 2 ] || exit 1'"
    run "$bot"
    run "$bot"
    assert_equal '4 1' "$(played a) $(field '.bots[0].failed')"
    run --timeout 3 "$bot"
    assert_equal '5 0' "$(played a) $(field '.bots[0].failed')"
}

test_the_games_of_another_solo_run_are_moved_and_can_come_back() {
    make_bot a
    run --seed 1 "$scratch/a/bot"
    cp "$scratch/games" "$scratch/first"
    run --seed 2 "$scratch/a/bot"
    cmp "$scratch/first" "$scratch/games.old"
    run --seed 2 @hunter
    assert_equal '["@hunter"] 8' "$(jq -sc 'map(.bot) | unique' "$scratch/games") $(wc -l <"$scratch/games.old")"
    cat "$scratch/games.old" >>"$scratch/games"
    run --seed 2 @hunter "$scratch/a/bot"
    assert_equal 8 "$(played a)"
}

test_a_bot_that_did_not_start_is_not_logged_and_plays_once_mended() {
    make_bot a
    chmod -x "$scratch/a/bot"
    expect_exit 1 gridfire arena --games 4 --log "$scratch/games" "$scratch/a/bot" @hunter
    assert_contains 'DID NOT START' "$out"
    assert_equal 4 "$(wc -l <"$scratch/games")"
    chmod +x "$scratch/a/bot"
    run "$scratch/a/bot" @hunter
    assert_equal '[4,4]' "$(field '[.bots[].finished]')"
}

test_the_games_of_a_removed_copy_do_not_double_the_others() {
    run @hunter @hunter
    run @hunter
    assert_equal '[1,2,3,4] 4' "$(jq -sc 'map(.number)' "$scratch/games") $(wc -l <"$scratch/games.old")"
}

test_a_bot_that_no_longer_starts_is_not_dropped_for_good() {
    make_bot a
    bot="eval '[ ! -d $scratch/broken ]' && $scratch/a/bot"
    for mode in --jobs=1 --duel; do
        rm -f "$scratch/games"
        run "$mode" "$bot" @hunter
        mkdir "$scratch/broken"
        expect_exit 1 gridfire arena --games 9 --log "$scratch/games" "$mode" "$bot" @hunter
        rmdir "$scratch/broken"
        run --games 9 "$mode" "$bot" @hunter
        assert_equal '[9,9]' "$(field '[.bots[].finished]')"
    done
}

# It has more lines than are read in one batch.
test_a_long_log_is_renumbered_and_keeps_its_games() {
    cd "$scratch"
    expect_exit 0 gridfire arena --games 1 --log first.jsonl @hunter @random
    jq -c '. as $game | range(1; 2101) | . as $n | $game | .number = $n' first.jsonl >games.jsonl
    expect_exit 0 gridfire arena --games 2100 --log games.jsonl --html page.html @random @hunter
    assert_contains "going on from the log's 4200 games" "$err"
    assert_equal "$(jq -c '[.bot, 1 - .index, .moves]' first.jsonl)" "$(jq -c '[.bot, .index, .moves]' games.jsonl | uniq)"
    assert_equal 4200 "$(wc -l <games.jsonl)"
}

run_tests
