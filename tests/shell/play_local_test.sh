#!/bin/sh
# What gridfire play --local keeps, alone and beside others, and what it says on quitting.
. tests/support/lib.sh

setting=TERM=xterm

# fire_once SCREEN [OPTION...]
fire_once() {
    play "$@" --opponent practice
    see 'Your shot'
    fire 1
}

# click COLUMN ROW
click() {
    press -l "$(printf '\033[<0;%s;%sM\033[<0;%s;%sm' "$1" "$2" "$1" "$2")"
}

# fire N: the game's Nth shot, at the Nth cell of row A.
fire() {
    click $((44 + 3 * $1)) 4
    see "Shots $1"
}

# Leaves the command that it prints in $resume.
quit() {
    press q
    see '[exit 0]'
    resume=$(screen_text | grep -e ' --resume ') || resume=''
}

# run_again SCREEN COMMAND: from another folder.
run_again() {
    open_screen "$1" "cd / && env TERM=xterm $2"
    see 'Your shot'
}

test_a_game_is_kept_and_the_screen_says_where_and_for_how_long() {
    # It is too long a path for a socket.
    XDG_STATE_HOME=$scratch/$(printf '%0120d' 0)
    fire_once first --local
    quit
    see "kept in $XDG_STATE_HOME/gridfire/local.db"
    see 'To go on within 30 days:'
    assert_equal 600 "$(stat -c %a "$XDG_STATE_HOME/gridfire/local.db")"
    run_again second "$resume"
    see 'Shots 1'
    fire 2
}

test_a_score_from_the_second_of_two_is_there_for_the_next() {
    play first --local
    see 'Games and high scores are kept in'
    play second --local --name quinn
    see 'you share its opponents'
    press Down Enter
    see 'Robots active: 5'
    shots=0
    until screen_shows 'You won'; do
        click $((48 + 6 * (shots % 5))) $((4 + 2 * (shots / 5 % 5)))
        see "Shots $((shots += 1))"
    done
    see 'at rank 1!'
    for screen in first second; do quit; done
    play third --local
    see 'Choose a game'
    press Up Up Enter
    see ' 1 quinn'
}

test_each_plays_on_when_another_quits_and_resumes_while_another_runs() {
    fire_once first --local
    fire_once second --local
    fire_once third --local
    screen=first
    quit
    first=$resume
    for screen in second third; do
        fire 2
        assert_lacks onnect "$(screen_text | grep -v Reconnecting)"
    done
    quit
    run_again fourth "$resume"
    see 'Shots 2'
    run_again fifth "$first"
    fire 2
}

test_several_can_start_at_the_same_moment() {
    for screen in first second third fourth; do play "$screen" --local --opponent practice; done
    for screen in first second third fourth; do
        see 'Your shot'
        fire 1
    done
}

test_another_takes_over_from_one_that_is_killed() {
    open_screen first "TERM=xterm sh -c 'echo \$\$ >$scratch/pid; exec gridfire play --local'"
    see 'Choose a game'
    fire_once second --local
    kill -s KILL "$(cat "$scratch/pid")"
    fire 2
}

test_it_waits_for_a_server_that_still_holds_the_file() {
    mkdir -p "$XDG_STATE_HOME/gridfire"
    start_server --data "$XDG_STATE_HOME/gridfire/local.db"
    setting='TERM=xterm GRIDFIRE_TIMEOUT=1'
    play first --local
    see 'another program holds'
    setting=TERM=xterm
    play second --local
    stop_server
    see 'Choose a game'
}

test_a_finished_game_is_reviewed_after_another_quits() {
    play first --local
    see 'Choose a game'
    fire_once second --local
    press x y
    see 'You resigned'
    screen=first
    quit
    screen=second
    wait_until env -C "$XDG_STATE_HOME/gridfire" gridfire send --unix local.socket PING
    wait_until eval 'press w; screen_shows "Your aim"'
}

test_the_command_works_from_elsewhere_when_gridfire_is_not_on_the_path() {
    open_screen first "TERM=xterm PATH=/nowhere $BUILD/gridfire play --local --opponents scripts/opponents --opponent practice"
    see 'Your shot'
    quit
    run_again second "PATH=/nowhere $resume"
    assert_contains "--opponents '$(pwd -P)/scripts/opponents'" "$resume"
}

test_no_data_keeps_nothing_and_asks_before_a_game_is_lost() {
    fire_once game --local --no-data
    press q
    see 'This game cannot be resumed'
    press y
    see '[exit 0]'
    assert_equal '[exit 0]' "$(screen_text | grep .)"
    [ ! -e "$XDG_STATE_HOME" ] || fail "it left $(ls -R "$XDG_STATE_HOME")"
    expect_exit 2 gridfire play --no-data
    assert_contains 'needs --local' "$err"
    expect_exit 2 gridfire play --local --no-data --resume abc
    assert_contains 'does not go with --resume' "$err"
}

test_a_file_that_cannot_be_used_is_named_and_left_alone() {
    mkdir -p "$XDG_STATE_HOME/gridfire"
    echo 'my notes' >"$XDG_STATE_HOME/gridfire/local.db"
    play game --local
    see '[exit 2]'
    see 'local.db: it is not a Gridfire data file'
    see 'add --no-data'
    assert_equal 'my notes' "$(cat "$XDG_STATE_HOME/gridfire/local.db")"
}

test_the_time_to_resume_is_the_servers_own() {
    start_server --game-ttl 7200
    fire_once first
    quit
    see 'To go on within 2 hours:'
    stop_server
    start_server --game-ttl 0
    fire_once second --port "$GRIDFIRE_PORT"
    quit
    assert_equal '' "$resume"
}

test_in_a_room_the_time_to_resume_ends_with_the_clock() {
    # Placing gets five times the time for a shot.
    start_server --data "$scratch/db" --move-time 9000
    play ann --room den
    play bob --room den
    see 'Place your'
    quit
    see 'To go on within 12 hours:'
}

test_a_guest_is_told_how_to_go_on_with_adaptive() {
    play first --local --name hal --opponent adaptive
    see 'Battleship against adaptive'
    press x y
    see resigned
    quit
    see 'what adaptive has learned of you, within 30 days'
    assert_contains ' --name hal' "$resume"
}

run_tests
