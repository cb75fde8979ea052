#!/bin/sh
# Typing a cell or an opponent's name in gridfire play, and the list of opponents.
. tests/support/lib.sh

setting=TERM=xterm

test_a_typed_cell_is_fired_at_and_nothing_else_is() {
    play game --local --opponent practice
    see 'Your shot: A1'
    press e 5
    see 'Your shot: E5'
    see 'Typed: E5_'
    press Enter
    see 'You fired at E5'
    type_line J10
    see 'You fired at J10'
    for text in k5 e11 e0 5 e; do
        type_line "$text"
        see "You typed '$text'"
        press Enter Escape
        see 'Your shot: J10'
    done
    for text in 5h ok el; do # A slip that ends in a letter that moves is still a slip.
        type_line "$text"
        see "You typed '${text#?}'"
        press Escape
        see 'Your shot: J10'
    done
    press c 1 0 BSpace Enter
    see 'You fired at C1:'
    see 'Shots 3'
}

test_every_row_can_be_typed_with_no_command_run() {
    play game --local --opponent hunter --rules "'size=26 fleet=3,2 turn=salvo'"
    see 'Place your'
    type_line a5
    see 'Place your battleship'
    type_line z26
    see 'The ship does not fit there'
    type_line r26
    see 'Your fleet is ready'
    type_line b1
    type_line b2
    see 'Your salvo of 2 is ready'
    for row in A B C D E F G H I J K L M N O P Q R S T U V W X Y Z; do
        press "$row" 7
        see "Typed: ${row}7_"
    done
    press v
    see 'Press v to go on playing'
    screen_text | grep -q '^ R .* B *$' || fail 'the ship has moved:' "$(screen_text)"
    press v f
    see 'You fired at B1'
    see 'Shots 2'
    press q Enter
    see '[exit 0]'
}

own_board() {
    screen_text | sed -n '4,13s/ \{9\}.*//p'
}

test_a_cell_in_row_a_keeps_the_fleet() {
    play game --local --opponent classic --seed 1
    see 'Place your'
    press a
    see 'Your fleet is ready'
    before=$(own_board)
    assert_contains ' M ' "$before "
    press a 5
    see 'Your shot: A5'
    assert_equal "$before" "$(own_board)"
}

# Makes $scratch/many, with a long list of opponents.
write_opponents() {
    mkdir "$scratch/many"
    for name in $(seq -f 'm%g' 10 30) quiet; do
        printf 'about Café %s\nfleet random\n' "$name" >"$scratch/many/$name.conf"
    done
    printf 'fleet random\nZ99\n' >"$scratch/many/cracked.conf"
    printf 'about All in a row\n' >"$scratch/many/parade.conf"
    printf 'robot A%s\n' 1 2 3 4 5 >>"$scratch/many/parade.conf"
    echo 'jump A2' >>"$scratch/many/parade.conf"
}

test_the_list_describes_every_opponent_and_a_typed_name_plays() {
    write_opponents
    start_server --opponents "$scratch/many"
    play game
    see 'against < classic >'
    press '?'
    see '1 to 9 of 30'
    see 'Broken: cracked:2:'
    press NPage NPage NPage
    see 'Café quiet'
    see 'Robot World: All in a row'
    press Escape
    for name in hunter random adaptive quiet parade; do
        see 'Choose a game'
        type_line "$name"
        see "against $name"
        assert_lacks 'rules=' "$(screen_text)"
        press x y
        see 'resigned'
        press n
    done
    see 'Robot World     against < parade >'
    press Right
    see 'Five hidden robots'
    type_line cracked
    see 'against < cracked > broken'
    see 'Broken: cracked:2:'
    press q Enter
    see '[exit 0]'
}

test_options_name_a_script_for_robots() {
    write_opponents
    play named --local --opponents "$scratch/many" --opponent parade
    see 'Robot World against parade'
    play sent --local --config "$scratch/many/parade.conf"
    see '> Robot World     against < sent >'
    press Enter
    see 'Robots active: 5'
    type_line a1
    see 'both are terminated.'
    see 'Robots active: 3'
}

run_tests
