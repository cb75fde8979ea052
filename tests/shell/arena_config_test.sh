#!/bin/sh
# A config file as a bot of the arena, and of connect.
. tests/support/lib.sh

# write NAME LINE...
write() {
    file=$scratch/$1.conf
    shift
    printf '%s\n' "$@" >"$file"
}

sweep='row A  row B  row C  row D  row E  row F  row G  row H  row I  row J'

arena() {
    gridfire arena --seed 1 --games 4 "$@"
}

test_a_file_is_measured_logged_and_played_again_once_changed() {
    write mine 'fleet random' "J10 J10 $sweep"
    expect_exit 0 arena --log "$scratch/log.jsonl" "$file" @hunter
    assert_contains 'mine.conf lists J10 more than once' "$err"
    assert_equal 4 "$(grep -c '"FIRE J10", *"FIRE A1", *"FIRE A2"' "$scratch/log.jsonl")"
    expect_exit 0 arena --log "$scratch/log.jsonl" --again 2 "$file" @hunter
    expect_exit 0 arena --log "$scratch/log.jsonl" "$file" @hunter
    assert_equal 8 "$(grep -c FIRE "$scratch/log.jsonl")"
    write mine 'fleet random' 'E5 E6 E7' 'then hunter'
    expect_exit 0 arena --log "$scratch/log.jsonl" "$file" @hunter
    assert_equal 4 "$(grep -c '"FIRE E5", *"FIRE E6", *"FIRE E7"' "$scratch/log.jsonl")"
}

test_a_duel_has_its_fleet_and_its_rules() {
    write small 'size=5 fleet=2' 'A D3 D4' 'then expert'
    expect_exit 0 arena --duel --log "$scratch/log.jsonl" "$file" @random
    assert_contains 'playing by the rules in' "$err"
    assert_equal 4 "$(grep -c 'PLACE A D3 D4' "$scratch/log.jsonl")"
    expect_exit 0 arena --rules classic "$file"
    expect_exit 2 arena --rules classic --duel "$file" @random
    assert_contains 'does not fit these rules: it has another fleet' "$err"
    write other 'size=8' 'fleet random' 'then hunter'
    expect_exit 2 arena "$file" "$scratch/small.conf"
    assert_contains 'name different rules' "$err"
}

test_a_list_that_runs_out_fails_and_is_told_how_to_go_on() {
    write short 'fleet edges' 'A1-A10'
    expect_exit 1 arena "$file"
    assert_contains 'lists 10 of the 100 cells' "$err"
    assert_contains "ran out of shots; add the line 'then hunter'" "$out"
}

test_a_file_that_cannot_play_is_refused_with_the_reason() {
    write robots 'robot A1' 'robot B2'
    expect_exit 2 arena "$file"
    assert_contains 'is for Robot World' "$err"
    expect_exit 2 arena "$scratch/none.conf"
    assert_contains 'cannot read' "$err"
    expect_exit 2 arena --game robots tests/opponents/sniper.conf
    assert_contains 'plays only Battleship' "$err"
    write broken 'fleet random' 'A1 Z99'
    expect_exit 2 arena "$file"
    assert_contains 'broken.conf:2:4: ' "$err"
    expect_exit 2 gridfire connect -- "$file"
    assert_contains 'broken.conf:2:4: ' "$err"
}

test_in_a_roster_a_broken_file_stops_nobody_else() {
    write broken 'fleet random' 'A1 Z99'
    write good 'fleet random' 'then hunter'
    printf 'label,command,folder\nann,good.conf,%s\nbob,%s/broken.conf\n' "$scratch" "$scratch" >"$scratch/class.csv"
    expect_exit 1 arena --json --roster "$scratch/class.csv"
    assert_contains 'broken.conf:2:4: ' "$out"
    assert_equal 4 "$(echo "$out" | jq '.bots[] | select(.name == "ann") | .finished')"
}

test_connect_plays_a_file_by_its_rules_and_resigns_when_it_runs_out() {
    start_server
    export GRIDFIRE_GAME='battleship opponent=practice'
    write small 'size=5 fleet=2' 'fleet random' 'row A  row B  row C  row D  row E'
    expect_exit 0 gridfire connect --games 2 -- "$file"
    assert_contains 'total games=2 wins=2' "$out"
    write short 'fleet random' A1
    expect_exit 0 gridfire connect --games 2 -- "$file"
    assert_contains 'game=2 result=lost shots=1' "$out"
}

test_a_built_in_bot_without_its_at_sign_is_pointed_out() {
    expect_exit 1 gridfire arena --games 1 scripts/opponents/classic.conf hunter
    assert_contains 'for the built-in bot, write @hunter' "$out"
}

run_tests
