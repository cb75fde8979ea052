#!/bin/sh
# gridfire play remembers an unfinished game, and offers to go on with it.
. tests/support/lib.sh

setting=TERM=xterm

# fire_at CELL SHOTS
fire_at() {
    see 'Your shot'
    type_line "$1"
    see "Shots $2"
}

quit() {
    press q
    see '[exit 0]'
}

# offers_nothing SCREEN [OPTION...]
offers_nothing() {
    play "$@"
    see '> Battleship'
    assert_lacks 'Go on' "$(screen_text)"
    assert_lacks 'gone' "$(screen_text)"
}

test_a_killed_program_loses_nothing_and_an_ended_game_is_forgotten() {
    open_screen first "TERM=xterm sh -c 'echo \$\$ >$scratch/pid; exec gridfire play --local --opponent practice'"
    fire_at e5 1
    kill -s KILL "$(cat "$scratch/pid")"
    see '[exit 137]'
    assert_equal 600 "$(stat -c %a "$XDG_STATE_HOME"/gridfire/last-game-*)"
    play second --local
    see '> Go on           Battleship against practice, 1 shot'
    press Enter
    fire_at e6 2
    press x y
    see 'You resigned'
    press n
    see '> Battleship'
    assert_equal '' "$(cat "$XDG_STATE_HOME"/gridfire/last-game-*)"
}

test_programs_at_once_keep_their_own_games() {
    start_server
    play first --opponent practice
    fire_at a1 1
    offers_nothing second
    press Down Enter
    fire_at a1 1
    quit
    screen=first
    fire_at a2 2
    quit
    play third
    see 'Go on'
    offers=$(screen_text)
    play fourth
    see 'Go on'
    offers=$offers$(screen_text)
    assert_contains 'Robot World, 1 shot' "$offers"
    assert_contains 'practice, 2 shots' "$offers"
}

test_a_new_game_leaves_the_last_one_to_be_resumed() {
    start_server
    play first --opponent practice
    fire_at a1 1
    quit
    play second
    see '> Go on'
    press Down Enter
    see 'To go back to your last game'
    id=$(screen_text | sed -n 's/.*--resume \([a-z0-9]*\).*/\1/p')
    expect_exit 0 gridfire send "RESUME $id"
    assert_contains ' shots=1 ' "$out"
}

test_the_offer_leaves_the_game_with_whoever_holds_it() {
    start_server
    play first --opponent practice --rules salvo
    see 'Your salvo'
    quit
    id=$(screen_text | tr -d '\n' | sed -n 's/.*--resume \([a-z0-9]\{20\}\).*/\1/p')
    . clients/gridfire.sh
    gf_connect
    gf_send RESUME "$id"
    gf_send FIRE A1 A2 A3 A4 A5
    play second
    see '> Go on'
    gf_send STATUS || fail "the game was taken: $GF_REPLY"
    see 'Battleship against practice, 5 shots'
    gf_close
}

test_it_is_for_one_server_and_login_and_is_forgotten_when_it_expires() {
    echo 'ann ann-key-0123456789' >"$scratch/ann"
    chmod 600 "$scratch/ann"
    start_server --players "$scratch/ann"
    play first --key-file "$scratch/ann" --opponent practice
    see 'Your shot'
    quit
    offers_nothing guest
    offers_nothing local --local
    play again --key-file "$scratch/ann"
    see '> Go on'
    quit
    keep_port
    stop_server
    start_server --players "$scratch/ann" --port "$GRIDFIRE_PORT"
    offers_nothing expired --key-file "$scratch/ann"
    assert_equal '' "$(cat "$XDG_STATE_HOME"/gridfire/last-game-*)"
}

test_a_state_folder_that_cannot_be_made_does_not_stop_a_game() {
    : >"$XDG_STATE_HOME"
    start_server
    play shared --opponent practice
    fire_at a1 1
    play private --local
    see 'games and scores are not kept'
    press Down Enter
    fire_at a1 1
}

run_tests
