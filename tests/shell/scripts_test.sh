#!/bin/sh
# The shell library, and every script that the project ships.
. tests/support/lib.sh
. clients/gridfire.sh

test_each_robots_script_plays_to_the_end() {
    start_server
    for script in play-robots.sh dev-tcp.bash resume-each-move.sh; do
        expect_exit 0 "scripts/$script" seed=1
        assert_contains 'Won in 41 shots.' "$out"
        expect_exit 1 "scripts/$script" seed=x
        assert_contains 'ERR syntax' "$err"
    done
}

test_the_battleship_script_plays_every_shipped_opponent() {
    start_server --opponents scripts/opponents
    for file in scripts/opponents/*.conf; do
        if grep -q '^robot ' "$file"; then continue; fi
        expect_exit 0 scripts/play-battleship.sh "opponent=$(basename "$file" .conf)" seed=1
        echo "$out" | grep -Eq '^Game over after [0-9]+ shots: (won|lost)' || fail "$out"
    done
}

test_the_battleship_script_plays_in_a_room_with_only_its_new_line_changed() {
    start_server
    scripts/play-battleship.sh room=den >"$scratch/first" &
    expect_exit 0 scripts/play-battleship.sh room=den
    wait $!
    results=$(tail -qn 1 "$scratch/first" "$scratch/out" | sed 's/.*: //' | sort | paste -sd ' ')
    [ "$results" = 'draw. draw.' ] || assert_equal 'lost. won.' "$results"
}

test_the_library_gives_words_values_and_rows() {
    start_server
    gf_connect
    gf_send NEW robots seed=2
    gf_send FIRE '(A, 4)'
    assert_equal 'jumped 5 1' "$GF_WORD $(gf_get active) $(gf_get shots)"
    expect_exit 1 gf_get hots
    expect_exit 1 gf_send FIRE Z9
    assert_equal off-board "$GF_WORD"
    gf_send RESIGN
    gf_send REVEAL
    assert_equal 5 "$(printf %s "$GF_ROWS" | grep -c '^ROW robot=')"
    assert_equal B2 "$(gf_get cell "$GF_ROWS")"
    gf_send QUIT
    expect_exit 2 gf_send INFO
}

test_the_library_keeps_text_as_text() {
    start_server
    gf_connect
    expect_exit 1 gf_send "\$(touch $scratch/oops)" '*' '%s\n'
    [ ! -e "$scratch/oops" ] || fail 'it ran a command'
    for nothing in '' ' # comment' "$(printf 'INFO\nINFO')"; do
        expect_exit 2 gf_send "$nothing"
    done
    gf_send HELP fire
    assert_equal 'OK help' "$GF_REPLY"
    gf_close
}

test_the_library_survives_the_servers_end() {
    start_server
    gf_connect
    keep_port
    stop_server
    expect_exit 2 gf_send INFO
    assert_contains 'ERR shutdown' "$err"
    expect_exit 2 gf_connect
    assert_contains 'cannot talk to a server' "$err"
}

test_the_library_leaves_the_idle_timeout_in_force() {
    start_server --idle-timeout 2
    gf_connect
    wait_until sh -c 'gridfire send INFO | grep " connections=1 "'
    expect_exit 2 gf_send INFO
    assert_contains 'ERR idle' "$err"
}

test_the_library_uses_a_function_named_nc() {
    start_server
    # shellcheck disable=SC2317 # the library calls it
    nc() { touch "$scratch/called"; exec env nc "$@"; }
    gf_connect
    gf_close
    [ -e "$scratch/called" ] || fail 'it went round the function'
}

test_each_script_plays_or_fails_with_closed_streams() {
    start_server
    for script in play-robots.sh play-battleship.sh dev-tcp.bash resume-each-move.sh; do
        expect_exit 0 timeout 30 sh -c "exec scripts/$script seed=1 <&- 2>&-"
        assert_contains ' shots' "$out"
        expect_exit 1 timeout 30 sh -c "exec scripts/$script seed=1 <&- >&- 2>&-"
    done
}

# A machine with just these commands, on which apt-get and sudo only say how they were called.
bare_machine() {
    mkdir "$scratch/bin"
    for command in sh cut env cc as nc; do
        ln -s "$(command -v "$command")" "$scratch/bin/"
    done
    printf '#!/bin/sh\necho 1000\n' >"$scratch/bin/id"
    for command; do
        printf '#!/bin/sh\necho %s "$@"\n' "$command" >"$scratch/bin/$command"
    done
    chmod +x "$scratch/bin/id"
    for command; do chmod +x "$scratch/bin/$command"; done
}

test_setup_installs_what_is_missing_through_sudo() {
    bare_machine apt-get sudo
    expect_exit 0 env PATH="$scratch/bin" sh scripts/setup.sh test
    assert_contains 'Missing packages:' "$err"
    echo "$out" | grep -q '^sudo .*apt-get install .* telnet ' || fail "$out"
    assert_lacks gcc "$out"
}

test_make_run_needs_neither_telnet_nor_nc() {
    bare_machine
    rm "$scratch/bin/nc"
    target=$(sed -n '/^run:/ { n; s/.*(SETUP) //p; }' Makefile)
    expect_exit 0 env PATH="$scratch/bin" CC=true sh scripts/setup.sh "$target"
}

test_setup_names_the_packages_elsewhere() {
    bare_machine
    expect_exit 1 env PATH="$scratch/bin" sh scripts/setup.sh test
    assert_contains telnet "$err"
    assert_contains tmux "$err"
    for package in chromium systemd zsh ncat; do
        assert_lacks "$package" "$err"
    done
    expect_exit 1 env PATH="$scratch/bin" sh scripts/setup.sh test-all
    assert_contains chromium "$err"
}

test_the_library_does_not_wait_for_an_ok_in_play_mode() {
    start_server
    expect_exit 2 timeout 20 sh -c '. clients/gridfire.sh; gf_connect; gf_send MODE play'
    assert_contains 'not for programs' "$err"
}

run_tests
