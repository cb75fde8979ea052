#!/bin/sh
# What a person is sent: prompts, the key, the menu, and screens of 24 lines by 80 columns.
. tests/support/lib.sh

# send_bytes FORMAT: leaves what comes back in $out, as cat -v shows it, with names for telnet's bytes.
send_bytes() {
    # shellcheck disable=SC2059 # the argument is the format
    out=$(printf "$1" | nc.openbsd -N 127.0.0.1 "$GRIDFIRE_PORT" | LC_ALL=C cat -v | sed '
        s/M-^?M-y/<GA>/g; s/M-^?M-o/<EOR>/g; s/M-^?M-{^Y/<WILL EOR>/g
        s/M-^?M-{^A/<WILL ECHO>/g; s/M-^?M-|^A/<WONT ECHO>/g')
}

# in_play LINE...: leaves the reply to the last line in $out, and its prompt, without colours.
in_play() {
    out=$(printf '%s\n' 'colour off' play "$@" | nc.openbsd -N 127.0.0.1 "$GRIDFIRE_PORT" |
        awk '{ if (ended) reply = ""; reply = reply $0 "\n"; ended = /> $/ } END { printf "%s", reply }')
}

# The line that was typed and the one that the cursor is on need room too.
assert_fits() {
    assert_equal '' "$(printf '%s\n' "$1" | awk 'NR > 23 || length > 80')"
}

test_the_greeting_ends_in_cr_lf_and_plain_nc_gets_no_telnet() {
    start_server --players tests/opponents/players.txt
    send_bytes 'ping\nplay\nlogin ann\nann-key\n'
    assert_equal 1 "$(printf '%s\n' "$out" | grep -c '\^M')"
    assert_contains 'HELP.^M' "$out"
    assert_contains 'Hello, ann' "$out"
    assert_equal '' "$(printf '%s\n' "$out" | grep -e M- -e '<[A-Z]' || :)"
}

test_a_prompt_ends_in_ga_or_in_eor_once_that_is_asked_for() {
    start_server
    send_bytes 'play\r\n'
    assert_contains '1 to 7> <GA>' "$out"
    send_bytes '\377\375\031play\r\n'
    assert_contains '<WILL EOR>' "$out"
    assert_contains '1 to 7> <EOR>' "$out"
    assert_lacks '<GA>' "$out"
}

test_the_echo_comes_back_whatever_follows_the_question_for_a_key() {
    start_server --players tests/opponents/players.txt --verbose
    long=$(printf '%01100d' 0)
    for answer in 'ann-key\r\n' 'quit\r\n' 'new robots\r\n' '\r\n' '\003' "$long\\r\\n" ''; do
        send_bytes "play\\r\\nlogin ann\\r\\n\\377\\375\\001$answer"
        assert_contains '<WILL ECHO>' "$out"
        assert_equal 1 "$(printf '%s\n' "$out" | grep -c '<WONT ECHO>')"
        assert_contains 'Your key> <GA><WONT ECHO>' "$out"
        assert_equal '' "$(printf '%s\n' "$out" | grep -e ann-key -e Goodbye -e 'still active' || :)"
    done
    assert_lacks ann-key "$(cat "$scratch/log")"
}

test_colour_goes_off_and_on() {
    start_server
    send_bytes 'color off\nplay\n1\n'
    assert_contains 'OK display' "$out"
    assert_lacks '^[' "$out"
    send_bytes 'play\ncolour off\ncolour on\n1\n'
    assert_contains '^[[0;96;44m' "$out"
}

test_the_way_back_is_just_above_the_prompt_and_works_at_the_menu() {
    start_server
    in_play 'new battleship random size=26'
    way_back=$(printf '%s\n' "$out" | tail -n 2 | sed -n 's/^To come back .* type //p')
    in_play "$way_back"
    assert_contains "$way_back" "$out"
    assert_contains 'Your carrier' "$out"
    send_bytes "play\\n$way_back\\n\\003"
    assert_contains "$way_back" "$(printf '%s\n' "$out" | tail -n 1)"
}

test_the_usual_wrong_ways_back_still_lead_there() {
    start_server
    send_bytes 'new robots\n'
    id=$(printf '%s\n' "$out" | sed -n 's/^# To come back .* RESUME //p')
    send_bytes "resume id=$id\n"
    assert_contains "OK resumed game=robots id=$id" "$out"
    in_play 'new battleship room=den' "resume $id"
    assert_contains "connect and type RESUME $id" "$out"
    send_bytes 'new battleship opponent=classic.conf\n'
    assert_contains 'leave the .conf off' "$out"
}

test_the_menu_offers_each_opponent_by_name() {
    mkdir "$scratch/foes"
    printf 'about Lies low\nfleet random\nthen hunter\n' >"$scratch/foes/lurker.conf"
    cp "$scratch/foes/lurker.conf" "$scratch/foes/help.conf"
    printf 'about One alone\nrobot B3\n' >"$scratch/foes/tin.conf"
    echo 'carrier A1 sideways' >"$scratch/foes/wreck.conf"
    start_server --opponents "$scratch/foes"
    in_play menu
    for line in 'adaptive  .*habits' 'lurker  *Lies low' 'tin  *Robot World: One alone' 'wreck  *BROKEN'; do
        printf '%s\n' "$out" | grep -q "$line" || fail "the menu lacks: $line" "$out"
    done
    for name in lurker adaptive random; do
        in_play "$name"
        assert_contains "Battleship against $name" "$out"
    done
    in_play tin b3
    assert_contains 'Your shot' "$out"
    in_play wreck
    assert_contains 'is not a direction' "$out"
    in_play help
    assert_contains 'fire at row B' "$out"
}

test_a_crowded_menu_comes_a_page_at_a_time() {
    mkdir "$scratch/foes"
    awk -v folder="$scratch/foes" 'BEGIN {
        for (i = 1000; i < 1300; i++) { file = folder "/foe" i ".conf"; print "fleet random" >file; close(file) } }'
    start_server --opponents "$scratch/foes" --players tests/opponents/players.txt
    in_play 7 menu
    assert_fits "$out"
    assert_contains adaptive "$out"
    assert_contains 'foe1005
  And 294 more' "$out"
    in_play 7 menu more
    assert_fits "$out"
    assert_contains foe1006 "$out"
    in_play 'find foe129'
    assert_equal 10 "$(printf '%s\n' "$out" | grep -c foe129)"
    in_play foe1299
    assert_contains 'Battleship against foe1299' "$out"
}

test_help_fits_the_screen() {
    start_server
    for line in help 'help all'; do
        send_bytes "$line\\n"
        assert_fits "$(printf '%s\n' "$out" | sed 1d)"
        in_play "$line"
        assert_fits "$out"
    done
}

test_a_tall_board_can_be_seen_a_part_at_a_time() {
    start_server
    for size in 26 8x26; do
        in_play "new battleship random size=$size" random z1
        assert_contains ' 5 ' "$(printf '%s\n' "$out" | sed '1,/^  Z /d')"
        for last in z1 hint; do
            in_play "new battleship random size=$size" random 'board n' "$last"
            part=$(printf '%s\n' "$out" | sed -n '/Enemy waters/,$p')
            [ "$size$last" = 26z1 ] || part=$out
            assert_fits "$part"
            assert_equal NOPQRSTUVWXYZ "$(printf '%s\n' "$part" | sed -n 's/^  \([A-Z]\)[ [].*/\1/p' | tr -d '\n')"
        done
    done
    in_play 'new battleship random size=26' random 'board mine'
    assert_contains 'Your fleet' "$(printf '%s\n' "$out" | tail -n 36)"
}

test_a_direction_may_follow_its_cell_on_the_next_line() {
    start_server
    in_play 1 a1
    assert_contains 'Which way' "$out"
    in_play 1 a1 down
    assert_contains '  E  A  .' "$out"
}

test_a_review_has_one_prompt() {
    start_server
    open_screen nc "nc 127.0.0.1 $GRIDFIRE_PORT | tee $scratch/seen"
    for line in play 'new battleship practice size=6' a1 a2 a3 resign review; do
        type_line "$line"
    done
    wait_until grep -q 'You made' "$scratch/seen"
    assert_lacks Waiting "$(cat "$scratch/seen")"
}

test_hints_explain_themselves() {
    start_server
    in_play 'new battleship practice seed=1' 'hint random'
    assert_contains 'is likelier, but random does not go by the odds' "$out"
    in_play 'new battleship practice rules=salvo size=15' hint
    assert_equal 6 "$(printf '%s' "$out" | tr -cd '*' | wc -c | tr -d ' ')"
    assert_contains '* the cells of the hinted salvo' "$out"
    in_play 'scores robots'
    assert_contains 'type name WHO, and then NEW robots.' "$out"
}

test_common_mistakes_fit_a_line_and_name_the_bad_cell() {
    start_server
    send_bytes 'fire a1\nrules\nnew robots foo\nnew battleship rules=salvo\na1\ndown\nplace boat a1 down
a9 right\na1 a3\na1 b2\na1 down\na1 right\nrandom\na1 a2 k3 a4 a5\na1 a2 xx a4 a5\nnew robots\nz9\n'
    assert_fits "$(printf '%s\n' "$out" | grep '^ERR')"
    assert_contains 'ERR off-board K3 is off the board' "$out"
    assert_contains 'ERR syntax what follows A2 is not a cell' "$out"
}

run_tests
