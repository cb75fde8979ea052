#!/bin/sh
# gridfire arena --rules, and the replays of its logs.
. tests/support/lib.sh

python=clients/bots/hunter.py
quitter='cd tests/bots; echo NEW battleship; read -r reply'

field() {
    jq -rc "$1" "$scratch/out"
}

logged() {
    jq -src "$1" "$scratch/games"
}

test_the_bots_play_any_rules_and_their_games_replay() {
    for rules in salvo russian 'size=12x6 fleet=3,1 salvo=4 tell=cells' 'size=5 fleet=2 tell=hit'; do
        rm -f "$scratch/games"
        expect_exit 0 gridfire arena --json --games 2 --rules "$rules" --log "$scratch/games" "$python" @expert
        assert_equal '[2,2]' "$(field '[.bots[].finished]')"
        assert_equal true "$(logged 'all(.shots == ([.moves[] | split(" ")[1:][]] | length))')"
        expect_exit 0 gridfire replay "$scratch/games" 2
        assert_contains "@expert won in $(logged '.[1].shots') shots." "$out"
        expect_exit 0 gridfire arena --duel --json --games 2 --rules "$rules" "$python" @hunter
        assert_equal '[2,2]' "$(field '[.bots[].finished]')"
    done
}

test_a_salvo_is_one_move_and_one_round() {
    gridfire arena --games 1 --rules 'size=5 fleet=2 salvo=25' --log "$scratch/games" @random >/dev/null
    assert_equal '[25,1]' "$(logged '.[0] | [.shots, (.moves | length)]')"
    expect_exit 0 gridfire replay "$scratch/games" 1
    assert_contains 'Round 1 of 1' "$out"
    assert_equal 25 "$(grep -o '\[[#o]\]' "$scratch/out" | wc -l)"
}

test_a_run_of_hits_is_one_round() {
    gridfire arena --games 1 --rules turn=again --log "$scratch/games" @hunter >/dev/null
    expect_exit 0 gridfire replay "$scratch/games" 1
    assert_contains "Round 1 of $(logged '.[0].shots - 17 + 1')" "$out"
}

test_the_rows_of_history_are_no_shots() {
    printf '%s\n' 'NEW battleship' 'PLACE random' 'FIRE A1 A2' HISTORY RULES 'FIRE B1 B2' RESIGN >"$scratch/moves"
    expect_exit 1 gridfire arena --games 1 --rules salvo=2 --log "$scratch/games" "cat $scratch/moves; cat >$scratch/heard"
    assert_equal '[4,["FIRE A1 A2","FIRE B1 B2"]]' "$(logged '.[0] | [.shots, .moves]')"
}

test_a_later_option_refines_the_earlier_ones() {
    expect_exit 0 gridfire arena --json --games 1 --rules 'Russian, size = 11' --rules size=12x13 @random
    assert_equal '["rules=russian size=12x13",156]' "$(field '[.rules, .worst_finish]')"
}

test_rules_are_named_only_when_given() {
    expect_exit 0 gridfire arena --json --games 1 --log "$scratch/games" @random
    assert_equal 'false false' "$(field 'has("rules")') $(logged '.[0] | has("rules")')"
    expect_exit 0 gridfire arena --games 1 @random
    assert_lacks Rules "$out"
    expect_exit 0 gridfire arena --games 1 --rules hasbro @random
    assert_contains 'Rules: rules=hasbro' "$out"
}

test_bad_rules_are_refused_before_the_run() {
    for rules in size=4 chess 'size=5 fleet=6' robots=3; do
        expect_exit 2 gridfire arena --rules "$rules" "echo >$scratch/ran"
        assert_contains '--rules: ' "$err"
    done
    expect_exit 2 gridfire arena --rules robots=26 --game robots "echo >$scratch/ran"
    assert_contains 'do not fit' "$err"
    [ ! -e "$scratch/ran" ]
}

test_other_fields_of_robots_have_no_par() {
    expect_exit 0 gridfire arena --json --games 2 --rules 'size=8x6 robots=9' --game robots \
        --log "$scratch/games" "$python" @hunter @random
    assert_equal '[null,2,2,2]' "$(field '[.par, .bots[].finished]')"
    expect_exit 0 gridfire replay "$scratch/games" 3
    assert_contains "@random won in $(logged '.[2].shots') shots." "$out"
}

# With the last rules, the salvo that the arena fires for the quitter sinks the other fleet.
test_a_bot_that_fails_at_once_loses_under_any_turn() {
    for rules in salvo 'size=5 fleet=5,5,5,5 turn=again' 'size=5 fleet=1 salvo=50'; do
        rm -f "$scratch/games"
        expect_exit 1 gridfire arena --duel --games 3 --rules "$rules" --log "$scratch/games" "$python" "$quitter" @hunter
        assert_equal '[["failed","won"]]' "$(logged 'map([.sides[].result] | sort | select(.[0] == "failed")) | unique')"
        expect_exit 0 gridfire replay "$scratch/games" 1
        assert_contains 'hunter.py won, as' "$out"
    done
}

test_a_log_is_resumed_only_under_its_own_rules() {
    for kind in --jobs=1 --duel; do
        rm -f "$scratch/games"
        set -- gridfire arena "$kind" --games 2 --log "$scratch/games" @random @hunter
        expect_exit 0 "$@"
        expect_exit 0 "$@" --rules classic
        assert_contains 'going on' "$err"
        expect_exit 0 "$@" --rules hasbro
        assert_lacks 'going on' "$err"
        assert_contains 'not of this run' "$err"
        expect_exit 0 "$@" --rules tell=ship
        assert_lacks 'not of this run' "$err"
        expect_exit 0 "$@"
        assert_lacks 'going on' "$err"
    done
}

test_the_largest_boards_fit_80_columns() {
    gridfire arena --duel --games 1 --rules 'size=26 salvo=50' --log "$scratch/games" @random @hunter >/dev/null
    expect_exit 0 gridfire replay "$scratch/games" 1
    assert_contains 'Below, the shots of: @hunter' "$out"
    assert_equal '' "$(awk 'length > 80' "$scratch/out")"
}

test_a_line_with_impossible_rules_is_not_replayed() {
    gridfire arena --games 1 --log "$scratch/games" @random >/dev/null
    for rules in '"size=99"' '"size=5 fleet=9"' 7; do
        logged ".[0] | .rules = $rules" >"$scratch/changed"
        expect_exit 2 gridfire replay "$scratch/changed" 1
        assert_contains 'its rules are none that can be played' "$err"
    done
}

test_only_a_bot_that_hardly_misses_is_suspect() {
    expect_exit 0 gridfire arena --json --games 30 --rules 'size=5 fleet=2' @hunter
    assert_equal false "$(field '.bots[0].suspect')"
    for case in 'fleet=5 true' 'fleet=5,5 false'; do
        rm -f "$scratch/games"
        set -- gridfire arena --json --games 30 --rules "size=5 ${case% *}" --log "$scratch/games" @hunter
        expect_exit 0 "$@"
        logged '.[] | .shots = 5' >"$scratch/changed"
        mv "$scratch/changed" "$scratch/games"
        expect_exit 0 "$@"
        assert_equal "${case#* }" "$(field '.bots[0].suspect')"
    done
}

test_a_rule_outside_the_quotes_is_no_bot() {
    expect_exit 2 gridfire arena --rules size=9x7 fleet=4,3 @hunter
    assert_contains 'is a rule, not a bot' "$err"
}

run_tests
