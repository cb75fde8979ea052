#!/bin/sh
# Real nc and telnet, and the README's examples.
. tests/support/lib.sh

# The lines of the code block that follows <!-- $1 --> in the README or the clients' manual.
readme_block() {
    awk -v mark="<!-- $1 -->" '$0 == mark { on = 1; next } on && /^```/ { if (++fences == 2) exit; next } on' \
        README.md clients/SCRIPTING.md
}

without_ids() {
    sed 's/ id=[a-z0-9]*/ id=ID/'
}

test_the_readmes_game_is_what_nc_shows() {
    start_server --opponents scripts/opponents
    readme_block game >"$scratch/shown"
    { grep -v -e '^#' -e '^OK' -e '^\.\.\.' "$scratch/shown"; echo QUIT; } |
        nc 127.0.0.1 "$GRIDFIRE_PORT" | without_ids >"$scratch/real"
    grep -e '^#' -e '^OK' "$scratch/shown" | without_ids >"$scratch/claimed"
    assert_contains "a hit" "$(cat "$scratch/claimed")"
    assert_equal '' "$(diff "$scratch/claimed" "$scratch/real" | grep '^<' || :)"
}

test_the_manuals_whole_bot_gets_over_faults_and_tells_of_a_refusal() {
    readme_block whole-bot >"$scratch/bot.sh"
    cp clients/gridfire.sh "$scratch"
    expect_exit 0 gridfire with --faults drop,busy --fault-seed 1 -- sh "$scratch/bot.sh" opponent=practice seed=1
    echo "$out" | grep -Eqx 'won after [0-9]+ shots' || fail "$out"
    expect_exit 1 gridfire with -- sh "$scratch/bot.sh" opponent=nobody
    assert_contains 'the server refused: ERR ' "$err"
}

test_the_manuals_one_shot_prints_what_it_says() {
    start_server
    command=$(readme_block one-shot | sed -n "s/7510/$GRIDFIRE_PORT/; s/^\$ //p")
    assert_equal "$(readme_block one-shot | sed 1d | without_ids)" "$(sh -c "$command" | tr -d '\r' | without_ids)"
}

test_the_readmes_script_needs_no_server() {
    command=$(readme_block with | sed "/^OK/d; s,build/,,g; s/^\$ //")
    assert_equal "$(readme_block with | grep '^OK')" "$(sh -c "$command")"
}

play_robots_on_screen() {
    see 'Welcome to Gridfire'
    type_line 'new robots seed=1'
    see 'E or 5  .  .  .  .  .'
    for cell in a4 b2 b3 d3 e2 e5 d1; do
        type_line "fire $cell"
    done
    see 'Your score: 7 shots'
}

test_a_game_at_nc() {
    start_server
    open_screen nc "nc 127.0.0.1 $GRIDFIRE_PORT"
    play_robots_on_screen
}

test_a_game_at_telnet() {
    start_server
    open_screen telnet "telnet 127.0.0.1 $GRIDFIRE_PORT"
    play_robots_on_screen
    type_line 'new battleship'
    type_line 'place random'
    type_line 'fire b2'
    see 'You fired at B2: a hit!'
    see 'Enemy waters'
    type_line quit
    see 'Connection closed'
}

test_two_people_at_telnet_always_know_what_they_wait_for() {
    start_server
    for player in ann bob; do
        open_screen "$player" "telnet 127.0.0.1 $GRIDFIRE_PORT"
        see 'Welcome to Gridfire'
        type_line "new battleship room=den name=$player"
        [ "$player" = bob ] || see 'Waiting up to 300 seconds for another player'
    done
    see 'Battleship against ann'
    type_line 'place random'
    type_line 'fire a1'
    see "Waiting for ann's shot"
    screen=ann
    see 'seconds to place your fleet'
    type_line 'place random'
    type_line 'fire b2'
    see 'Bob fired at A1'
    type_line resign
    screen=bob
    see 'Ann fired at B2'
    screen=ann
    see 'You resigned'
    screen=bob
    type_line 'fire a2'
    see 'Ann resigned. You won!'
}

test_play_mode_at_nc_and_telnet() {
    start_server
    for client in nc telnet; do
        open_screen "$client" "$client 127.0.0.1 $GRIDFIRE_PORT"
        see 'Type PLAY'
        type_line play
        see 'Choose a game, 1 to 7>'
        type_line 3
        see 'Your carrier, 5 long'
        type_line 'a1 down'
        see 'Your battleship, 4 long'
        type_line random
        see 'Your shot (such as E5'
        type_line e5
        see 'You fired at E5'
        assert_contains "$(printf '\033')[44m" "$(terminal capture-pane -e -p -t "$client")"
        assert_lacks OK "$(screen_text)"
        press Up Enter
        see 'arrow'
        type_line q
        see 'Goodbye'
    done
}

test_ctrl_c_and_ctrl_d_leave_telnet() {
    start_server
    for key in C-c C-d; do
        open_screen "$key" "trap : INT; telnet 127.0.0.1 $GRIDFIRE_PORT"
        see 'Welcome to Gridfire'
        press "$key"
        see 'Connection closed by foreign host'
    done
}

run_tests
