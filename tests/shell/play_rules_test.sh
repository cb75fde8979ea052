#!/bin/sh
# gridfire play in a real terminal, by other rules than the classic ones.
. tests/support/lib.sh

setting=TERM=xterm

# click COLUMN ROW [BUTTON], counted from 1 as xterm reports them
click() {
    press -l "$(printf '\033[<%s;%s;%sM\033[<%s;%s;%sm' "${3:-0}" "$1" "$2" "${3:-0}" "$1" "$2")"
}

# in_room SCREEN RULES
in_room() {
    play "$1" --room den --name "$1" --rules "'$2'"
}

# place_two SCREEN: from A1 and C1, across
place_two() {
    screen=$1
    see 'Place your aircraft carrier'
    press Enter
    see 'Place your battleship (2 cells): C1'
    press Enter
    see 'Your fleet is ready'
}

test_adaptive_tells_what_it_knows_and_a_game_is_reviewed() {
    play game --local --opponent adaptive --seed 1
    see 'Place your aircraft carrier'
    press a
    see 'Your fleet is ready'
    press Enter
    see 'You fired at'
    press x y
    see 'Adaptive has no habit of yours'
    press w
    see 'Your aim was worth'
}

test_the_preview_shows_a_forbidden_touch() {
    play game --local --rules russian
    see 'against < hunter >'
    press Enter
    see '[A][A][A][A] '
    press Enter
    see 'Place your battleship (3 cells): C1 across'
    press Up Right Right Right Right
    see '[!][B][B]'
    see 'Too near the carrier.'
    press i
    see 'Ships may not touch, even at a corner.'
    see 'J junk (1)'
}

test_a_ship_of_one_cell_and_no_room_for_the_rest() {
    play game --local --opponent hunter --rules "'size=5 fleet=5,5,1 touch=no'"
    see 'Place your aircraft carrier'
    press Tab Tab Down Down Right Right
    see 'Place your cruiser (1 cell): C3'
    press Up Left Enter
    see 'cruiser    #  '
    see 'Place your aircraft carrier'
    press a
    see 'No room'
}

test_a_salvo_is_marked_and_fired() {
    play game --local --opponent classic --rules salvo
    see 'Place your'
    press a
    see 'Your salvo: 0 of 5 marked'
    press Enter f
    see 'Mark 4 more'
    press Enter
    see 'Your salvo: 0 of 5 marked'
    for cell in '59 9' '59 10' '50 5' '47 4' '74 13'; do
        # shellcheck disable=SC2086 # a column and a row
        click $cell
        see '[+]'
    done
    see 'Your salvo of 5 is ready'
    click 10 23
    see 'You fired at F5 (hit), G5 (hit), B2 (hit), A1, J10 and sank the minesweeper!'
    see '(a)'
    press '?'
    see 'Your salvo of'
    press f
    see 'Shots 10'
}

test_runs_of_hits_between_two_players() {
    start_server
    in_room ann 'fleet=2,2 touch=no turn=again'
    see "--rules 'fleet=2,2 touch=no turn=again'"
    in_room bob 'fleet=2,2 touch=no turn=again'
    place_two ann
    press Down Enter
    see 'Your shot at B1 is in'
    place_two bob
    press Enter
    see 'Fire again: A1'
    press Right Enter
    see 'You fired at A2 and sank the aircraft carrier!'
    press Right Enter
    see 'The enemy fired at B1: a miss.'
    screen=ann
    see 'The enemy fired at A1 (hit), A2 (hit), A3 and sank your aircraft carrier!'
}

test_a_waiting_salvo_is_resumed_with_its_rules() {
    start_server
    in_room ann 'fleet=2,2 touch=no turn=salvo tell=hit'
    in_room bob 'fleet=2,2 touch=no turn=salvo tell=hit'
    place_two ann
    press Enter Right Enter f
    see 'Your salvo is in'
    press q
    see '[exit 0]'
    play again --resume "$(screen_text | sed -n 's/.*--resume \([^ ]*\).*/\1/p')"
    see 'Your salvo is in'
    place_two bob
    press Down Enter Right Enter f
    screen=again
    see 'You fired at A1 (hit), A2 (hit)!'
    see 'The enemy fired at B1, B2: no hit.'
}

test_the_next_match_of_a_league_has_the_same_rules() {
    start_server
    play ann --league cup --name ann --rules german
    for match in 1 2; do
        see 'Waiting for an opponent'
        gridfire send 'NEW battleship league=cup name=bob rules=german' RESIGN >"$scratch/bob"
        see "Match $match against bob"
        see 'VICTORY'
        see 'rules=german'
        press m
    done
    play cy --league cup --name cy
    see 'Your rules differ'
}

test_the_largest_board_by_mouse() {
    play game --local --opponent hunter --rules size=26
    see 'Your fleet'
    press a
    see 'Enemy waters'
    click 25 2
    see 'Your shot: E1'
    click 10 10 65
    see 'Your shot: I1'
    press NPage
    see 'Your shot: L1'
    click 55 18
    see 'You fired at Z26'
    click 35 2
    see 'Press v to go on playing.'
    press Enter v
    see 'Your shot: Z26'
    assert_lacks 'already' "$(screen_text)"
    terminal resize-window -t game -x 170 -y 45
    see ' 24 25 26'
    screen_text | grep -q 'Your fleet .* Enemy waters' || fail 'one board:' "$(screen_text)"
}

test_a_long_ship_lies_only_the_way_that_it_fits() {
    play game --local --opponent hunter --rules "'size=26x5 fleet=9'"
    see '(9 cells): A1 across'
    press r Down
    see '(9 cells): B1 across'
}

test_robots_on_a_larger_field() {
    play game --local --rules "'size=12 robots=12'"
    see 'size=12 robots=12'
    press Down Enter
    see 'Robots active: 12'
    click 79 15
    see 'Shot 1 at L12'
}

test_a_config_file_brings_its_rules_and_their_high_scores() {
    printf 'size=5 fleet=2\nA A1 A2\nE5\n' >"$scratch/small.conf"
    play game --local --config "$scratch/small.conf" --opponent sent
    see 'Place your aircraft carrier (2 cells)'
    press Enter
    see 'Your shot: A1'
    press Enter
    see 'Shots 1'
    press Right Enter
    see 'With size=5 fleet=2'
}

test_the_menu_picks_a_preset() {
    play game --local
    see 'against < classic >'
    press r r
    see 'Battleship with rules=salvo'
    press Up Up Enter
    see 'With rules=salvo'
}

test_refused_rules_are_explained() {
    start_server
    in_room ann russian
    see 'Waiting for another player'
    in_room bob german
    see 'Your rules differ'
    see 'rules=russian'
    play cy --opponent hunter --rules "'size=5 fleet=6'"
    see 'These rules cannot be played: a ship of length 6 does not fit'
    play di --rules size=99
    see "'99' will not do for size="
    see '[exit 2]'
    play ed --rules robots=3 --room den
    see 'those rules are for Robot World'
}

run_tests
