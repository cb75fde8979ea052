#!/bin/sh
# gridfire replay, on logs that the arena writes and on one that a release wrote.
. tests/support/lib.sh

released_log=tests/formats/arena-duel.jsonl

solo_log() {
    gridfire arena --games 2 --seed 5 --log "$scratch/games" "$@" >/dev/null
}

# The shots that a replay shows, as "CELL result".
shown_shots() {
    gridfire replay "$@" | sed -n 's/^\([A-J][0-9]*\): \([a-z]*\).*/\1 \2/p'
}

# agrees_with_the_server OPTIONS: of NEW, for the first game of the log.
agrees_with_the_server() {
    start_server
    head -n 1 "$scratch/games" | jq -r --arg new "$1" '"NEW \($new) seed=\(.seed)", .moves[]' |
        gridfire send | sed -n 's/^OK \([a-z]*\) cell=\([A-J0-9]*\).*/\2 \1/p' >"$scratch/told"
    assert_equal "$(cat "$scratch/told")" "$(shown_shots "$scratch/games" 1)"
    expect_exit 0 gridfire replay "$scratch/games" 1
    assert_contains "@hunter won in $(wc -l <"$scratch/told") shots." "$out"
}

# refuses FILTER MESSAGE: the first line of $scratch/games, as jq damages it.
refuses() {
    head -n 1 "$scratch/games" | jq -c "$1" >"$scratch/damaged"
    expect_exit 2 gridfire replay "$scratch/damaged" 1
    assert_contains "$2" "$err"
    assert_equal '' "$out"
}

test_battleship_has_the_results_that_the_server_gives() {
    solo_log @hunter
    agrees_with_the_server 'battleship opponent=practice'
    assert_contains 'Battleship, game 1, seed 5' "$out"
    assert_equal 17 "$(echo "$out" | tail -n 12 | tr -cd '#' | wc -c)"
}

test_robots_have_the_results_that_the_server_gives() {
    solo_log --game robots @hunter
    agrees_with_the_server robots
    assert_equal 5 "$(echo "$out" | grep -A 6 '^Start' | tr -cd R | wc -c)"
    assert_equal 0 "$(echo "$out" | tail -n 7 | grep '^[A-E] ' | tr -cd Rr | wc -c)"
}

test_a_released_duel_is_side_by_side_in_80_columns() {
    expect_exit 0 gridfire replay "$released_log" 1
    assert_contains 'game 1, seed 18446744073709551615' "$out"
    assert_contains 'A4: miss                                C5: sunk the submarine' "$out"
    assert_contains 'J  o  .  #  o  .  .  o  M  M  .         J  .  .  o  .  .  o  #  #  #  #' "$out"
    assert_contains '@expert won in round 43.' "$out"
    assert_equal '' "$(echo "$out" | awk 'length > 80')"
}

test_a_failure_is_told_in_printable_text() {
    expect_exit 0 gridfire replay "$released_log" 3
    assert_contains 'I4: result unknown                      no shot' "$out"
    assert_contains "é/😀???� failed: printed '\"seed\":-1', which is no command" "$out"
    assert_lacks "$(printf '\033')" "$out"
    solo_log @hunter
    jq -c '.result = "failed" | .failure = "a\u001b[2Jb" | .moves |= .[:1]' "$scratch/games" >"$scratch/failed"
    expect_exit 0 gridfire replay "$scratch/failed" 1
    assert_contains '@hunter failed after 1 shot: a?[2Jb' "$out"
}

test_a_later_place_moves_the_ship() {
    sed '1s/"moves":\[/&"PLACE A A1 A2 A3 A4 A5",/' "$released_log" >"$scratch/moved"
    assert_equal "$(gridfire replay "$released_log" 1)" "$(gridfire replay "$scratch/moved" 1)"
}

test_a_game_is_found_by_its_bots_and_number() {
    expect_exit 0 gridfire replay --bot @expert --against @hunter "$released_log" 2
    assert_equal "$(gridfire replay "$released_log" 2)" "$out"
    expect_exit 2 gridfire replay --bot @expert "$released_log" 2
    assert_contains 'name one with --against' "$err"
    solo_log @hunter @expert
    expect_exit 0 gridfire replay --bot @expert "$scratch/games" 2
    assert_contains 'Bot: @expert' "$out"
    assert_contains 'game 2,' "$out"
    expect_exit 2 gridfire replay --bot @random "$scratch/games" 2
    assert_contains "no bot named '@random'; bots that did not start are not logged" "$err"
    expect_exit 2 gridfire replay --bot @expert "$scratch/games" 3
    assert_contains "no game 3 of '@expert'" "$err"
}

test_a_rewritten_or_torn_log_gives_the_same_game() {
    solo_log @hunter
    {
        printf '\357\273\277\r\n'
        jq -S '.later = [1]' "$scratch/games" | sed 's/$/\r/'
        printf '\r\n{"kind":"so'
    } >"$scratch/saved"
    expect_exit 0 gridfire replay "$scratch/saved" 2
    assert_equal "$(gridfire replay "$scratch/games" 2)" "$out"
    assert_equal "$out" "$(gridfire replay --bot @hunter "$scratch/saved" 2)"
    expect_exit 2 gridfire replay "$scratch/saved" 3
    assert_contains 'the log has 2, and its last line is torn' "$err"
    sed '1a oops' "$scratch/games" >"$scratch/saved"
    expect_exit 2 gridfire replay "$scratch/saved" 2
    assert_contains 'line 2 is damaged' "$err"
}

test_a_line_with_no_end_is_refused() {
    expect_exit 2 gridfire replay /dev/zero 1
    assert_contains 'line 1 is longer than 64 MiB' "$err"
}

test_a_line_of_64_MiB_is_read_and_a_longer_one_is_not() {
    solo_log @hunter
    head -n 1 "$scratch/games" | tr -d '\n' >"$scratch/long"
    padding=$((64 * 1024 * 1024 - $(wc -c <"$scratch/long")))
    head -c "$padding" /dev/zero | tr '\0' ' ' >>"$scratch/long"
    expect_exit 0 gridfire replay "$scratch/long" 1
    assert_equal "$(gridfire replay "$scratch/games" 1)" "$out"
    echo ' ' >>"$scratch/long"
    expect_exit 2 gridfire replay "$scratch/long" 1
    assert_contains 'line 1 is longer than 64 MiB' "$err"
}

test_a_damaged_game_is_refused_with_its_cause() {
    solo_log @hunter
    refuses '[.]' 'neither solo nor duel'
    refuses '.game = "chess"' 'none that the arena plays'
    refuses 'del(.seed)' 'no seed'
    refuses '.seed = 6 | .moves |= .[:17]' 'do not win the game of its seed'
    refuses '.moves = 3' 'lacks'
    refuses '.result = "placing"' 'is no result'
    refuses '.moves[1] = null' 'is no shot'
    refuses '.moves[1] = "FIRE K1"' 'off the board'
    refuses '.moves[1] = .moves[0]' 'repeats an earlier shot'
    refuses '.moves += ["FIRE A1"]' 'after the end'
    cp "$released_log" "$scratch/games"
    refuses '.sides |= .[:1]' 'without two sides'
    refuses '.sides[0].moves[0] = "PLACE Z A1 A2"' 'no place for a ship'
    refuses '.sides[1].moves |= .[1:]' 'before all its ships are placed'
}

test_a_wrong_call_exits_with_2() {
    expect_exit 2 gridfire replay "$released_log"
    expect_exit 2 gridfire replay "$released_log" 0
    expect_exit 2 gridfire replay --against @hunter "$released_log" 1
    expect_exit 2 gridfire replay "$scratch/none" 1
    assert_contains 'No such file' "$err"
    expect_exit 2 gridfire replay "$released_log" 7
    assert_contains 'there is no game 7: the log has 6' "$err"
    expect_exit 0 gridfire replay --help
    assert_contains 'Usage: gridfire replay' "$out"
}

test_a_terminal_steps_through_the_rounds() {
    open_screen stepping "gridfire replay $released_log 1"
    see 'Enter for the next round'
    press Enter
    see 'Round 1 of 43'
    type_line q
    see '[exit 0]'
    assert_lacks 'Round 2' "$(screen_text)"
    open_screen all "gridfire replay --all $released_log 1"
    see '@expert won in round 43.'
}

test_of_a_game_that_is_logged_twice_the_later_is_shown() {
    solo_log @hunter
    gridfire arena --games 2 --seed 6 --log "$scratch/later" @hunter >/dev/null
    cat "$scratch/later" >>"$scratch/games"
    expect_exit 0 gridfire replay --bot @hunter "$scratch/games" 1
    assert_contains 'game 1, seed 6' "$out"
    assert_equal "$(gridfire replay "$scratch/later" 1)" "$out"
}

run_tests
