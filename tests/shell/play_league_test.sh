#!/bin/sh
# gridfire play with a log-in, and in a league.
. tests/support/league.sh

start_event() {
    for who in ann bob cy; do
        echo "$who secret-of-$who-0123456789" >"$scratch/$who.key"
    done
    echo 'boss secret-of-boss-0123456789 admin' | cat - "$scratch"/*.key >"$scratch/players"
    chmod 600 "$scratch/players"
    start_server --players "$scratch/players" --require-login "$@"
}

admin() {
    printf 'LOGIN boss secret-of-boss-0123456789\nADMIN %s\n' "$*" | gridfire send
}

someone_waits() {
    gridfire send LEAGUES | grep -q 'waiting=1'
}

# join WHO [SCREEN]
join() {
    play "${2:-$1}" --league cup --key-file "$scratch/$1.key"
}

meet() {
    join ann
    see 'Waiting for an opponent in league cup'
    join bob
    see 'Match 1 against ann in league cup'
    screen=ann
    see 'Match 1 against bob in league cup'
}

fire_first_shot() {
    screen=$1
    press a
    see 'Your shot: A1'
    press Enter
}

play_a_round() {
    fire_first_shot bob
    fire_first_shot ann
    see 'Shots 1'
}

boards() {
    screen_text | sed -n '2,16p' | tr '[]()' '    '
}

test_a_match_leads_to_the_standings_and_the_next_opponent() {
    start_event
    meet
    press x y
    see 'm next match'
    press s
    wait_until screen_has_table 'Rank Name Rating +/- Games Wins Draws Losses' '- bob few-matches 1 1 0 0
- ann few-matches 1 0 0 1'
    see '>   - ann'
    press Escape
    see 'DEFEAT'
    press m
    see 'Waiting for an opponent'
    join cy
    screen=ann
    see 'Match 2 against cy'
}

test_a_match_survives_a_killed_server() {
    start_event --data "$scratch/data"
    meet
    play_a_round
    press Right Enter
    see 'Your shot at A2 is in'
    keep_port
    kill_server
    see 'Reconnecting'
    start_event --data "$scratch/data" --port "$GRIDFIRE_PORT"
    screen=bob
    see 'Connected again'
    press Down Enter
    see 'The enemy fired at A2'
    screen=ann
    see 'The enemy fired at B1'
    see 'Shots 2'
}

test_a_second_client_goes_on_with_the_match() {
    start_event
    meet
    play_a_round
    before=$(boards)
    join ann again
    see 'The game goes on, at shot 2'
    assert_equal "$before" "$(boards)"
    screen=ann
    see 'another connection has taken it'
}

ann_has_left() {
    admin games | grep -q 'connected=1'
}

test_logging_in_takes_up_the_match_and_does_not_resign_it() {
    start_event
    meet
    play_a_round
    press q
    see 'Log in as you did'
    resume=$(screen_text | sed -n 's/^  gridfire play //p')
    wait_until ann_has_left
    play keyless "$resume"
    see "needs its player's key"
    see '[exit 1]'
    play again --opponent expert --key-file "$scratch/ann.key"
    see 'Match 1 against bob'
    see 'The game goes on, at shot 2'
}

test_a_pending_shot_waits_again_after_rejoining() {
    start_event
    meet
    fire_first_shot ann
    see 'Waiting for bob to fire'
    press q
    see '[exit 0]'
    join ann again
    see 'Your shot at A1 is in'
    fire_first_shot bob
    screen=again
    see 'You fired at A1'
}

test_the_menu_has_leagues_for_a_player_who_logs_in() {
    start_event
    setting='GRIDFIRE_NAME=ann GRIDFIRE_KEY=secret-of-ann-0123456789'
    play ann
    see 'logged in'
    press Down Down Down Enter
    type_line cup
    wait_until someone_waits
    press Escape
    see 'Standings     '
    play private --local
    see 'Your name       ann'
    assert_lacks League "$(screen_text)"
}

test_a_denial_ends_the_program_and_shows_no_key() {
    start_event
    echo 'secret-of-ann-0123456789 ann' >"$scratch/swapped.key"
    join swapped
    see '[exit 1]'
    see 'cannot log in: that is not'
    assert_lacks secret "$(screen_text)"
    play guest --league cup --name dee
    see 'You must log in'
}

test_a_kicked_player_does_not_come_back() {
    start_event
    meet
    admin kick ann >/dev/null
    see 'the organiser has closed this'
    see '[exit 1]'
}

test_a_wait_ends_when_it_is_taken_over_or_the_league_closes() {
    start_event
    join ann
    wait_until someone_waits
    join ann again
    screen=ann
    see 'No match: another connection now waits'
    admin close cup >/dev/null
    screen=again
    see 'No more matches: league cup is closed.'
    see '[exit 0]'
}

test_a_player_who_has_finished_is_left_with_the_standings() {
    start_event
    admin create cup each=1 >/dev/null
    admin resume cup >/dev/null
    meet
    press x y
    see 'm next match'
    admin close cup >/dev/null
    press m
    see '[exit 0]'
    see 'The winner is bob.'
    screen_has_table 'Rank Name Points Left Games Wins Draws Losses' '1 bob 1.0 0 1 1 0 0
2 ann 0.0 0 1 0 0 1'
}

test_after_a_match_of_a_round_robin_it_says_how_many_are_left() {
    start_event
    admin create cup each=2 >/dev/null
    admin resume cup >/dev/null
    meet
    press x y
    see 'You have 1 match left. Press m, or you may forfeit it.'
    admin abort 1 >/dev/null
    see 'You have 2 matches left.'
}

test_a_person_at_nc_who_waits_in_a_round_robin_is_not_idle() {
    start_event --idle-timeout 1
    admin create cup each=1 >/dev/null
    printf '%s\n' PLAY "login $(cat "$scratch/ann.key")" 'new battleship league=cup' >"$scratch/typed"
    open_screen ann "cat $scratch/typed - | nc.openbsd 127.0.0.1 $GRIDFIRE_PORT"
    see 'Stay until you are told'
    assert_contains 'ERR idle' "$(nc.openbsd -d 127.0.0.1 "$GRIDFIRE_PORT")"
    admin close cup >/dev/null
    see 'League cup is closed'
}

test_a_ruling_aborts_the_match_and_ends_the_program() {
    start_event
    meet
    admin disqualify cup ann >/dev/null
    see 'ABORTED'
    see 'The organiser has aborted this match'
    press m
    see 'the organiser has disqualified you from league cup'
    see '[exit 1]'
    screen=bob
    see 'ABORTED'
    admin delete cup >/dev/null
    press m
    see 'No more matches: the organiser has deleted league cup.'
    see '[exit 0]'
}

asked_twice() {
    [ "$(grep -c '^NEW' "$scratch/sent")" -ge 2 ]
}

# A relay cuts the client's five minutes to a second.
test_it_asks_again_when_nobody_came() {
    start_event
    cat >"$scratch/relay" <<END
tee "$scratch/sent" | sed -u 's/wait=300/wait=1/' | socat - TCP:127.0.0.1:$GRIDFIRE_PORT
END
    open_screen relay "socat -d -d TCP-LISTEN:0,bind=127.0.0.1 'EXEC:sh $scratch/relay'"
    see 'listening on'
    port=$(screen_text | sed -n 's/.*listening on.*:\([0-9]*\).*/\1/p')
    play ann --port "$port" --league cup --key-file "$scratch/ann.key"
    wait_until asked_twice
    join bob
    see 'against ann'
}

test_without_a_players_file_a_name_will_do() {
    start_server
    expect_exit 2 gridfire play --league cup
    assert_contains 'a league needs a name' "$err"
    play ann --league cup --name ann
    setting=GRIDFIRE_NAME=bob
    play bob --league cup
    see 'Match 1 against ann'
    play again --league cup
    see 'No match: bob is in a match'
}

test_each_figure_of_the_standings_is_under_its_heading() {
    start_server
    play_an_uneven_league
    play cy --league cup --name cy --rules fleet=1
    wait_until screen_has_table 'Rank Name Rating +/- Games Wins Draws Losses' "$table"
}

run_tests
