#!/bin/sh
# A game that is one file and one row, in tests/games/, works with all that the server does.
. tests/support/data.sh

PATH=$(dirname "$(command -v gridfired)")/tests/games:$PATH

# Sends each argument as a line, as a person at nc would.
type_lines() {
    out=$(printf '%s\n' "$@" QUIT | nc 127.0.0.1 "$GRIDFIRE_PORT")
}

value_of() {
    echo "$out" | sed -n "s/.* $1=\([^ ]*\).*/\1/p" | head -n 1
}

test_it_is_played_through_a_crash_to_a_high_score() {
    serve
    expect_exit 0 gridfire send 'NEW treasure name=ann size=5 near=9'
    assert_contains 'OK new game=treasure ' "$out"
    assert_contains ' state=playing shots=0 size=5 near=9' "$out"
    id=$(value_of id)
    seed=$(sqlite3 "$data" "SELECT printf('%llu', first_seed) FROM games")
    expect_exit 0 gridfire send "NEW treasure seed=$seed size=5" RESIGN REVEAL
    treasure=$(value_of cell)
    [ "$treasure" = A1 ] && other=A2 || other=A1

    expect_exit 0 gridfire send "RESUME $id" "FIRE $other"
    assert_contains "OK near cell=$other state=playing shots=1" "$out"
    kill_server
    serve
    expect_exit 0 gridfire send "RESUME $id" "FIRE $other shot=1"
    assert_contains "OK near cell=$other state=playing shots=1" "$out"
    expect_exit 1 gridfire send "RESUME $id" "FIRE $other"
    assert_contains 'ERR already-fired ' "$out"
    expect_exit 0 gridfire send "RESUME $id" STATUS "FIRE $treasure" HISTORY RULES
    assert_contains "OK status game=treasure id=$id state=playing shots=1 size=5 near=9" "$out"
    assert_contains "OK found cell=$treasure state=won shots=2" "$out"
    assert_contains "ROW round=1 cell=$other result=near
ROW round=2 cell=$treasure result=found
OK history game=treasure state=won shots=2 count=2 complete=yes" "$out"
    assert_contains 'OK rules game=treasure rows=5 columns=5 size=5 near=9' "$out"

    kill_server
    serve
    expect_exit 0 gridfire send 'SCORES treasure near=9 size=5' 'SCORES treasure' STATS
    assert_contains 'ROW rank=1 name=ann shots=2 ' "$out"
    assert_contains 'OK scores count=0' "$out"
    assert_contains 'ROW game=treasure state=won count=1' "$out"
}

test_it_refuses_what_it_does_not_have() {
    start_server
    for refusal in 'wrong-game:PLACE random' 'wrong-game:HINT' 'off-board:FIRE G1' 'syntax:FIRE A1 A2' \
        'syntax:NEW treasure room=den' 'syntax:NEW treasure near=10' 'syntax:NEW robots near=1'; do
        expect_exit 1 gridfire send 'NEW treasure' "${refusal#*:}"
        assert_contains "ERR ${refusal%%:*} " "$out"
    done
}

test_it_is_in_the_greeting_and_in_help() {
    start_server
    type_lines HELP 'HELP treasure' 'HELP new' 'HELP rules' 'NEW chess'
    assert_contains 'NEW robots, NEW treasure' "$(echo "$out" | head -n 1)"
    assert_equal '' "$(echo "$out" | grep '^#.\{80\}')"
    assert_contains '# Treasure Island: dig up a treasure in twelve tries.' "$out"
    assert_contains 'NEW battleship|robots|treasure' "$out"
    assert_contains '# Treasure Island: FIRE at a cell to dig there' "$out"
    assert_contains '  NEW treasure [seed=N] [name=WHO]' "$out"
    assert_contains 'how many steps count as near' "$out"
    assert_contains 'type NEW battleship, NEW robots or NEW treasure' "$out"
}

test_it_is_in_the_menu_of_play_mode() {
    start_server
    type_lines PLAY 8 help c3 resign again
    assert_contains '8  Treasure Island' "$out"
    assert_contains 'Choose a game, 1 to 8' "$out"
    assert_contains 'o far   n near   x the treasure' "$out"
    assert_lacks 'frigate' "$out"
    assert_contains 'Type again, menu, history or quit' "$out"
    assert_equal 2 "$(echo "$out" | grep -c 'To come back')"
}

run_tests
