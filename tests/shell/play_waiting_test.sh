#!/bin/sh
# gridfire play when it has to wait: for a server that is gone, or for another player.
. tests/support/lib.sh

meet_in_a_room() {
    play ann --room den --name ann
    see 'Waiting for another player in room den'
    play bob --room den --name bob
    see 'Battleship against ann'
    see 'Clock'
    screen=ann
    see 'Battleship against bob'
}

fire_first_shot() {
    press a
    see 'Your shot: A1'
    press Enter
}

test_a_shot_at_a_dead_server_is_fired_when_it_is_back() {
    start_server --data "$scratch/data"
    play game --opponent practice
    see 'Your shot: A1'
    keep_port
    kill -s STOP "$server"
    press Enter Right
    see 'Waiting for the server'
    kill_server
    see 'Reconnecting'
    start_server --data "$scratch/data" --port "$GRIDFIRE_PORT"
    see 'You fired at A1'
    see 'Your shot: A2'
    see 'Shots 1'
}

test_it_says_when_the_game_is_gone() {
    start_server
    play game --opponent practice
    see 'Your shot'
    keep_port
    stop_server
    see 'Reconnecting'
    start_server --port "$GRIDFIRE_PORT"
    see 'The game is gone'
    press Enter
    see 'Your shot'
    stop_server
    see 'Reconnecting'
    press q
    see '[exit 0]'
}

test_a_pending_shot_survives_quitting_and_a_crash() {
    start_server --data "$scratch/data"
    meet_in_a_room
    fire_first_shot
    see 'Waiting for bob to fire'
    press q
    see 'its clock is running'
    play again "$(screen_text | sed -n 's/^  gridfire play //p')"
    see 'Your shot at A1 is in'
    keep_port
    kill_server
    see 'Reconnecting'
    start_server --data "$scratch/data" --port "$GRIDFIRE_PORT"
    screen=bob
    see 'Connected again'
    fire_first_shot
    see 'The enemy fired at A1'
    screen=again
    see 'You fired at A1'
    see 'Shots 1'
}

test_resigning_while_a_shot_waits_reaches_the_other_player() {
    start_server
    meet_in_a_room
    fire_first_shot
    see 'Waiting for bob to fire'
    press x y
    see 'You resigned.'
    screen=bob
    see 'You won: ann resigned.'
}

test_the_clock_ends_games() {
    start_server --move-time 1
    play idle --room hall
    see 'Waiting for another player'
    play idler --room hall
    meet_in_a_room
    fire_first_shot
    see 'You won: bob ran out of time.'
    screen=bob
    see 'You lost: you ran out of time.'
    screen=idle
    see 'A draw: you both ran out of time.'
}

test_leaving_a_room_frees_it() {
    start_server
    play early --room den --name early
    see 'Waiting for another player'
    press Escape
    see 'Choose a game'
    press Down Enter
    see 'Robots active'
    meet_in_a_room
}

run_tests
