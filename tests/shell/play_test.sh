#!/bin/sh
# gridfire play in a real terminal: games, keys, the mouse, and odd terminals.
. tests/support/lib.sh

setting=TERM=xterm

# click COLUMN ROW [BUTTON], counted from 1 as xterm reports them
click() {
    press -l "$(printf '\033[<%s;%s;%sM\033[<%s;%s;%sm' "${3:-0}" "$1" "$2" "${3:-0}" "$1" "$2")"
}

row_of() {
    echo $(($(printf %d "'$1") - 64))
}

# shoot_at CELL...: by mouse, counting in $shots
shoot_at() {
    for cell; do
        click $((44 + 3 * ${cell#?})) $((3 + $(row_of "$cell")))
        shots=$((${shots:-0} + 1))
        see "Shots $shots"
    done
}

has_colour() {
    terminal capture-pane -e -p -t "$screen" | grep -q "$(printf '\033')\[[34][0-7]m"
}

test_a_whole_battleship_game_by_mouse() {
    play game --local --name ann
    see 'against < classic >'
    click 20 9
    see 'Place your aircraft carrier'
    click 10 6 2
    see 'A1 down'
    click 10 6
    see 'C2 down'
    click 10 6
    see 'Place your battleship'
    press a
    see 'Your shot: A1'
    has_colour
    shoot_at F5 G5
    see 'You fired at G5 and sank the minesweeper!'
    see 'minesweeper sunk'
    shoot_at B2 B3 B4 B5 B6 D9 E9 F9 G9 I3 I4 I5 E1 F1 G1
    see 'You won in 17 shots!'
    see 'does not count as a high score: the opponent was a script'
    see 'a  a  a  a  a'
    press q
    see '[exit 0]'
}

test_placing_by_keys_leaves_the_ruling_to_the_server() {
    start_server
    play game --opponent classic
    see '[A][A][A][A][A]'
    press Enter
    see 'Place your battleship (4 cells): B1 across'
    press Up r
    see '[!] A  A  A  A'
    press Enter
    ruling=$(gridfire send 'NEW battleship' 'PLACE A A1 across' 'PLACE B A1 down' | sed -n 's/^ERR overlap //p')
    see "$(printf %.40s "${ruling:?}")"
    press Down Enter
    see 'Place your frigate'
    press a
    see 'Your shot'
    press Tab
    see 'Place your aircraft carrier (5 cells): A1 across'
    press x
    see 'Resign this game?'
    press y
    see 'You resigned.'
    see 'A  A  A  A  A'
    press n
    see 'Choose a game'
}

test_a_whole_robot_game_by_keys() {
    play game --local --seed 1
    see 'Robot World'
    press Down Enter
    see 'Robots active: 5'
    shots=0
    for way in lll hhj l jj hj lll hhhhk; do
        press -l "$way "
        shots=$((shots + 1))
        see "Shots $shots"
    done
    see 'You won in 7 shots!'
    see 'the game had a seed'
}

test_a_named_win_enters_the_high_scores() {
    start_server
    play game
    see 'Your name'
    press Down Down Down Enter
    type_line 'Quinn'
    press Up Up Enter
    see 'Robots active: 5'
    shots=0
    until screen_shows 'You won'; do
        click $((48 + 6 * (shots % 5))) $((4 + 2 * (shots / 5 % 5)))
        shots=$((shots + 1))
        see "Shots $shots"
    done
    see 'You have entered the high-score table, at rank 1!'
    see " 1 quinn"
    press n Down Down Down Enter
    see 'High scores: Battleship'
    see " 1 quinn"
}

test_a_hint_aims_and_says_what_it_costs() {
    play game --local --name ann --opponent practice
    see 'Your shot'
    press '?'
    see 'no longer counts as a high score'
    cell=$(screen_text | sed -n 's/.*Hint: try \([A-J0-9]*\).*/\1/p')
    see "Your shot: $cell"
    press Enter
    see "You fired at $cell"
    press q
    see '[exit 0]'
}

test_the_menu_offers_the_servers_opponents() {
    play game --local --opponents scripts/opponents --opponent nobody
    see nobody
    see 'Choose a game'
    for _ in $(seq 16); do
        shown=$(screen_text | grep 'against <')
        case $shown in *whirlpool*) break ;; esac
        press Right
        wait_until eval "! screen_shows '$shown'"
    done
    press Enter
    see 'Battleship against whirlpool'
}

test_plain_terminals_show_everything() {
    number=0
    for setting in 'TERM=xterm NO_COLOR=1 LC_ALL=C' TERM=vt100; do
        play "game$((number += 1))" --local --opponent classic
        see '[A][A][A][A][A]'
        press Enter a
        see 'Your shot'
        press Down Right Enter
        see '[X]'
        ! has_colour || fail "colour with $setting"
        assert_equal '' "$(screen_text | LC_ALL=C tr -d ' -~\n')"
    done
}

test_a_small_window_gets_a_message_and_recovers() {
    play game --local --opponent practice
    see 'Your shot'
    terminal resize-window -t game -x 50 -y 10
    see 'It is 50x10'
    terminal resize-window -t game -x 100 -y 30
    see 'Enemy waters'
    click 60 8
    see 'You fired at B2'
}

test_the_terminal_is_restored_after_ctrl_c() {
    open_screen game "trap : INT; stty -g >$scratch/before; gridfire play --local; stty -g >$scratch/after"
    see 'Choose a game'
    press C-c
    see '[exit 0]'
    cmp "$scratch/before" "$scratch/after"
    assert_equal 00 "$(terminal display -p -t game '#{alternate_on}#{mouse_any_flag}')"
}

test_what_cannot_work_is_refused() {
    expect_exit 2 gridfire play --local
    assert_contains 'needs a terminal' "$err"
    expect_exit 2 gridfire play --name 'a b'
    assert_contains --name "$err"
    expect_exit 2 gridfire play --room den --seed 1
    assert_contains neither "$err"
    setting=TERM=dumb
    play game --local
    see 'can move its cursor'
    see '[exit 2]'
}

run_tests
