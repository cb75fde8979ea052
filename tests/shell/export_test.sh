#!/bin/sh
# gridfire export, against the server and against canned replies.
. tests/support/lib.sh

fleet_rows='ROW ship=A cells=A1,B1,C1,D1,E1
ROW ship=B cells=J7,J8,J9,J10
ROW ship=F cells=C3,C4,C5
ROW ship=S cells=E10,F10,G10
ROW ship=M cells=H2,H3'

fleet_lines='A (A,1) (B,1) (C,1) (D,1) (E,1)
B (J,7) (J,8) (J,9) (J,10)
F (C,3) (C,4) (C,5)
S (E,10) (F,10) (G,10)
M (H,2) (H,3)'

# values KEY: those in the lines on stdin, joined by commas.
values() {
    sed -n "s/.* $1=\([^ ]*\).*/\1/p" | paste -sd , -
}

placing_commands() {
    echo "$fleet_lines" | sed 's/^/PLACE /'
}

# play_game NEW COMMAND...: places the fleet after NEW, and leaves the game's id in $id.
play_game() {
    { echo "$1"; shift; placing_commands; printf '%s\n' "$@"; } >"$scratch/commands"
    expect_exit 0 gridfire send <"$scratch/commands"
    id=$(echo "$out" | head -n 1 | values id)
}

without_comments() {
    echo "$1" | grep -v -e '^#' -e '^$'
}

# expect_failure CODE WORDS ARGUMENT...
expect_failure() {
    code=$1 words=$2
    shift 2
    expect_exit "$code" gridfire export "$@"
    assert_contains "$words" "$err"
    assert_equal '' "$out"
}

# start_mock LINE...: answers one connection with these lines, whatever it is asked.
start_mock() {
    printf '%s\n' 'OK mode mode=script' "$@" >"$scratch/canned"
    : >"$scratch/mock"
    timeout 20 nc.openbsd -lnvN 127.0.0.1 0 <"$scratch/canned" >/dev/null 2>"$scratch/mock" &
    wait_until grep -q '^Listening on .* [0-9][0-9]*$' "$scratch/mock"
    GRIDFIRE_PORT=$(sed -n 's/^Listening on .* //p' "$scratch/mock")
    export GRIDFIRE_PORT
}

test_an_exported_game_plays_as_its_player_did() {
    start_server
    play_game 'NEW battleship seed=1' 'FIRE J10' 'FIRE B3' 'FIRE A1' RESIGN 'NEW robots'
    expect_exit 0 gridfire export "$id"
    assert_equal "$(printf '%s\n' "$fleet_lines" '(J,10)' '(B,3)' '(A,1)')" "$(without_comments "$out")"
    assert_equal '' "$err"
    assert_lacks "$id" "$out"
    echo "$out" >"$scratch/ann.conf"
    expect_exit 0 gridfired --check "$scratch/ann.conf"
    stop_server
    start_server --config "$scratch/ann.conf"
    play_game 'NEW battleship' 'FIRE A2' 'FIRE A3' 'FIRE A4' 'FIRE A5' RESIGN REVEAL
    assert_equal 'J10,B3,A1,-' "$(echo "$out" | values enemy_cell)"
    assert_equal "$fleet_rows" "$(echo "$out" | grep '^ROW')"
}

test_a_player_who_never_fired_exports_just_a_fleet() {
    start_server
    play_game 'NEW battleship' RESIGN
    expect_exit 0 gridfire export "$(echo "$id" | tr '[:lower:]' '[:upper:]')"
    assert_equal "$fleet_lines" "$(without_comments "$out")"
    echo "$out" >"$scratch/ann.conf"
    expect_exit 0 gridfired --check "$scratch/ann.conf"
}

test_a_running_game_is_refused_and_its_player_is_not_disturbed() {
    start_server
    . clients/gridfire.sh
    gf_connect
    gf_send NEW battleship
    id=$(gf_get id)
    gf_send PLACE random
    gf_send FIRE A1
    expect_failure 1 'ERR hidden' "$id"
    gf_send FIRE A2
    assert_equal 2 "$(gf_get shots)"
    gf_close
}

test_robots_practice_and_a_wrong_id_are_refused() {
    start_server
    expect_failure 1 'ERR wrong-game' "$(gridfire send 'NEW robots' RESIGN | values id)"
    expect_failure 1 'ERR not-ready' \
        "$(gridfire send 'NEW battleship opponent=practice' 'FIRE A1' RESIGN | values id)"
    expect_failure 1 'ERR unknown-id' nonsense
}

test_it_takes_one_plain_word_and_needs_a_server() {
    start_server
    for word in '' 'a b' 'a#b' "$(printf 'a\nINFO')" "$(printf '%065d' 0)"; do
        expect_failure 2 "is not a game's id" "$word"
    done
    expect_failure 2 'the id of one game'
    expect_failure 2 'the id of one game' abc def
    keep_port
    stop_server
    expect_failure 2 'cannot connect' abc
}

# plays_back RULES FIRE: as the rules are spelled in replies.
plays_back() {
    expect_exit 0 gridfire send "NEW battleship $1 opponent=random seed=1" 'PLACE random' "$2" RESIGN
    id=$(echo "$out" | head -n 1 | values id)
    fleet=$(echo "$out" | grep '^OK placed' | values cells)
    gridfire export "$id" >"$scratch/file"
    assert_equal "$1" "$(head -n 1 "$scratch/file")"
    expect_exit 0 gridfired --check "$scratch/file"
    for new in 'NEW battleship' "NEW battleship $1"; do
        expect_exit 0 gridfire send --config "$scratch/file" "$new seed=2" 'PLACE random' "$2" RESIGN REVEAL
        assert_contains " opponent=sent " "$out"
        assert_contains " $1" "$(echo "$out" | head -n 1)"
        assert_equal "${2#FIRE }" "$(echo "$out" | values enemy_cell)"
        assert_equal "$fleet" "$(echo "$out" | grep '^ROW ship' | values cells)"
    done
}

test_a_game_under_other_rules_starts_with_them_and_plays_back() {
    start_server
    plays_back rules=classic 'FIRE J10'
    plays_back 'rules=russian turn=one' 'FIRE B3'
    plays_back 'size=5x7 fleet=2,1,1 salvo=3 tell=hit' 'FIRE G5,A1,C2'
    plays_back 'size=26 fleet=26,9,8,7,6,5,4,3,3,2,2,1,1,1,1' 'FIRE Z26'
}

test_shots_whose_order_was_lost_are_warned_of() {
    start_mock "$fleet_rows" 'OK export shots=b3,J10 complete=no'
    expect_exit 0 gridfire export abc
    assert_contains 'did not keep the order' "$err"
    assert_contains '# The server did not keep the order' "$out"
    assert_equal "$(printf '%s\n' "$fleet_lines" '(B,3)' '(J,10)')" "$(without_comments "$out")"
}

test_a_refusal_is_explained_in_printable_text() {
    start_mock "$(printf 'ERR hidden \033[2J%%s')"
    expect_failure 1 'ERR hidden ?[2J%s' abc
}

test_a_faulty_reply_prints_nothing() {
    for keys in 'shots=K1 complete=yes' 'shots=A1, complete=yes' 'shots=A1' 'complete=yes' \
        'shots=- complete=yes size=8' 'shots=- complete=yes tell=all' \
        "shots=$(yes A1 | head -n 101 | paste -sd , -) complete=yes"; do
        start_mock "$fleet_rows" "OK export $keys"
        expect_failure 2 'no valid fleet and shots' abc
    done
    for edit in 1d 1p s/H2,H3/A1,A2/ s/H2,H3/H2,H4/ s/H2,H3/H2/ s/ship=M/ship=Z/; do
        start_mock "$(echo "$fleet_rows" | sed "$edit")" 'OK export shots=- complete=yes'
        expect_failure 2 'no valid fleet and shots' abc
    done
    start_mock "$fleet_rows"
    expect_failure 2 'closed the connection' abc
}

test_a_full_disk_is_reported() {
    start_mock "$fleet_rows" 'OK export shots=- complete=yes'
    expect_exit 2 sh -c 'gridfire export abc >/dev/full'
    assert_contains 'cannot write' "$err"
}

run_tests
