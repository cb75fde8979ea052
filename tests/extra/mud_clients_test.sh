#!/bin/sh
# PLAY in real TinyFugue, and under expect.
. tests/support/lib.sh

# TinyFugue shows a prompt below its status line, where the player types.
input_shows() {
    screen_text | sed '1,/^___/d' | grep -qF -- "$1"
}

test_tinyfugue_shows_each_prompt_and_hides_the_key() {
    start_server --players tests/opponents/players.txt
    open_screen tf "env HOME=$scratch tf5 127.0.0.1 $GRIDFIRE_PORT"
    see 'Type PLAY'
    type_line play
    wait_until input_shows 'Choose a game, 1 to 7>'
    type_line 'login ann'
    wait_until input_shows 'Your key>'
    type_line ann-key
    see 'Hello, ann'
    assert_lacks ann-key "$(screen_text)"
    press -l adaptive
    wait_until input_shows '> adaptive'
    press Enter
    wait_until input_shows 'Your carrier, 5 long'
}

test_expect_matches_the_prompts_at_nc_and_telnet() {
    start_server
    cat >"$scratch/play.exp" <<'END'
set timeout 60
spawn {*}$argv
expect_after timeout { exit 1 } eof { exit 2 }
expect "Type PLAY"
send "play\r"
expect -re {1 to 7> $}
send "7\r"
expect -re {RESUME [a-z0-9]+\r+\n[^\n]*> $}
END
    for client in nc telnet; do
        expect_exit 0 expect "$scratch/play.exp" "$client" 127.0.0.1 "$GRIDFIRE_PORT"
    done
}

run_tests
