#!/bin/sh
# A config file sent by gridfire send, gridfire play and gf_config.
. tests/support/lib.sh
. clients/gridfire.sh

sniper=tests/opponents/sniper.conf

# Each of these sends FILE, and then sinks the minesweeper of $sniper.
by_send() {
    gridfire send --config "$1" 'NEW battleship' 'PLACE random' 'FIRE A9' 'FIRE A10'
}

by_library() {
    gf_connect && gf_config "$1" || return
    for command in 'NEW battleship config=sent' 'PLACE random' 'FIRE A9' 'FIRE A10'; do
        gf_send "$command" || { echo "$GF_REPLY"; return 1; }
        echo "$GF_REPLY"
    done
}

is_played() {
    for client in by_send by_library; do
        expect_exit 0 "$client" "$scratch/file"
        assert_contains ' opponent=sent' "$out"
        assert_contains 'OK sunk' "$out"
        assert_lacks 'OK config' "$out"
        assert_equal '' "$err"
    done
}

# is_refused STATUS MESSAGE: both clients have the same words.
is_refused() {
    expect_exit "$1" by_send "$scratch/file"
    assert_contains "$scratch/file:$2" "$err"
    assert_equal '' "$out"
    words=${err#gridfire: }
    expect_exit "$1" by_library "$scratch/file"
    assert_equal "$words" "${err#gridfire.sh: }$out"
}

# shellcheck disable=SC2059 # the arguments are formats
sniper_and() {
    { cat "$sniper"; printf "$@"; } >"$scratch/file"
}

# A server that refuses the commands which match the pattern, and says OK to the rest.
start_refusing_server() {
    cat >"$scratch/mock" <<END
while read -r line; do
    case \$line in $1) echo 'ERR syntax not here' ;; *) echo 'OK fine' ;; esac
done
END
    : >"$scratch/log"
    socat -d -d TCP-LISTEN:0,bind=127.0.0.1,fork "EXEC:sh $scratch/mock" 2>"$scratch/log" &
    server=$!
    wait_until grep -q 'listening on' "$scratch/log"
    GRIDFIRE_PORT=$(sed -n 's/.*listening on.*://p' "$scratch/log" | head -n 1)
    export GRIDFIRE_PORT
}

test_a_grid_keeps_the_tabs_of_its_empty_cells() {
    start_server
    printf '%s\n' ........MM .......... AAAAA..... .......... BBBB...... .......... FFF....... .......... SSS....... \
        .......... | sed 's/./&,/g; s/,$//; s/\.//g' | tr , '\t' >"$scratch/file"
    is_played
}

test_files_as_people_save_them() {
    start_server
    sniper_and ''
    is_played
    sed 's/$/\r/' "$sniper" >"$scratch/file"
    is_played
    tr '\n' '\r' <"$sniper" >"$scratch/file"
    is_played
    printf '\357\273\277%s' "$(sed '1d;$d' "$sniper")" >"$scratch/file"
    is_played
    sniper_and '\n\tJ1 # \003 \377 %2000s\n# clear\n' x
    is_played
    sniper_and '%1017s   \n' J1
    is_played
    sniper_and "#%$((65535 - $(wc -c <"$sniper")))s" ''
    is_played
}

test_files_that_cannot_be_sent() {
    start_server
    for code in UTF-16 UTF-16LE UTF-16BE; do
        iconv -t "$code" "$sniper" >"$scratch/file"
        is_refused 2 '1: the text is not UTF-8'
    done
    for byte in '\003' '\010' '\033' '\177' '\377'; do
        sniper_and "J1$byte\n"
        is_refused 2 '8: the line has a control character or byte 255'
    done
    sniper_and '%1018s\n' J1
    is_refused 2 '8: the line is too long'
    sniper_and '\r\n\r Clear # all\n'
    is_refused 2 "10: 'clear' is neither"
    sniper_and "#%$((65536 - $(wc -c <"$sniper")))s" ''
    is_refused 2 '8: the file passes'
    sniper_and '#%70000s\nJ1\n' ''
    is_refused 2 '8: the file passes its limit of 64 KiB'
    for client in by_send by_library; do
        for path in "$scratch/none" "$scratch"; do
            expect_exit 2 "$client" "$path"
            assert_contains "$path" "$err"
        done
    done
}

test_a_fault_has_the_place_and_words_that_check_gives() {
    start_server
    for text in '# one\r\n\r\n  \tJ1 Z99 # two\r\n' "\$(touch $scratch/oops) \\\\ %%s *\n" 'J1 caf\303\251\n'; do
        sniper_and "$text"
        expect_exit 1 gridfired --check "$scratch/file"
        fault=$(echo "$err" | grep -v warning: | head -n 1 | cut -d : -f 2-3)
        for client in by_send by_library; do
            expect_exit 1 "$client" "$scratch/file"
            assert_contains "ERR bad-config sent:$fault: " "$out"
        done
    done
    [ ! -e "$scratch/oops" ] || fail 'it ran a command'
}

test_send_adds_the_option_only_where_no_opponent_is_named() {
    start_server
    printf '%s\n' ' new  BATTLESHIP seed=1 # mine' 'NEW battleship config=sent' \
        'NEW battleship Opponent=hunter' 'NEW robots' 'NEW battleship room=den wait=0' >"$scratch/in"
    expect_exit 1 gridfire send --config "$sniper" <"$scratch/in"
    assert_equal 'sent sent hunter' "$(echo "$out" | sed -n 's/.* opponent=\([a-z]*\).*/\1/p' | xargs)"
    assert_contains 'OK new game=robots' "$out"
    assert_lacks 'ERR syntax' "$out"
}

test_every_client_stops_at_a_refusal() {
    sniper_and ''
    start_refusing_server 'CONFIG*'
    is_refused 1 ' the server takes no config files: ERR syntax not here'
    kill_server
    start_refusing_server 'CONFIG?B*'
    is_refused 1 '3: the server refused this line: ERR syntax not here'
    play game --config "$scratch/file"
    see 'file:3: the server refused this line'
    see '[exit 1]'
    kill_server
}

test_play_preselects_the_file_and_sends_it_again() {
    start_server
    yes '' | head -n 5000 | cat "$sniper" - >"$scratch/long"
    play game --config "$scratch/long"
    see 'against < sent >'
    see 'Your own config file'
    keep_port
    stop_server
    see 'Connection lost'
    start_server --port "$GRIDFIRE_PORT"
    see 'Connected again'
    press Enter
    see 'Battleship against sent'
}

test_play_offers_the_file_beside_the_servers_opponents() {
    play game --local --config "$sniper" --opponent sent
    see 'Battleship against sent'
    play other --local --config "$sniper" --opponent practice
    see 'Battleship against practice'
    press x y
    see 'resigned'
    press n
    see 'against < practice >'
    wait_until turn_to_sent
}

turn_to_sent() {
    screen_shows 'against < sent >' || { press Right; false; }
}

test_play_shows_what_is_wrong_with_a_file() {
    play game --local --config tests/opponents/broken.conf --opponent sent
    see 'sent:2:'
    sniper_and 'clear\n'
    play other --local --config "$scratch/file"
    see "file:8: 'clear'"
    see '[exit 2]'
}

test_a_file_is_played_only_by_a_new_of_its_own_game() {
    start_server
    printf 'robot A1\nrobot C4\njump C4\n' >"$scratch/file"
    expect_exit 0 gridfire send --config "$scratch/file" 'NEW battleship' 'NEW robots' 'FIRE A1'
    assert_contains ' opponent=classic' "$out"
    assert_contains 'OK collided cell=A1 state=won' "$out"
    expect_exit 0 gridfire send --config "$sniper" 'NEW robots'
    assert_contains ' active=5' "$out"
    gf_connect
    gf_config "$scratch/file"
    gf_send NEW robots config=sent
    assert_equal 2 "$(gf_get active)"
    gf_close
}

run_tests
