#!/bin/sh
# --max-games-per-address, as players behind one address meet it.
. tests/support/lib.sh

test_resigning_frees_the_place_for_another_connection() {
    start_server --max-games-per-address 1
    . clients/gridfire.sh
    gf_connect
    for game in robots battleship; do
        gf_send "NEW $game" >/dev/null
        expect_exit 1 gridfire send 'NEW robots'
        assert_contains 'ERR busy' "$out$err"
        gf_send RESIGN >/dev/null
        expect_exit 0 gridfire send 'NEW robots' RESIGN
    done
    gf_close
}

run_tests
