#!/bin/sh
# gridfire arena, with each bot playing alone.
# shellcheck disable=SC2016 # the bots' own shells expand these
. tests/support/lib.sh

hunter=$BUILD/bots/hunter
moody=tests/bots/moody.sh

field() {
    jq -rc "$1" "$scratch/out"
}

test_the_report_agrees_with_the_log() {
    expect_exit 0 gridfire arena --json --games 21 --seed 5 --log "$scratch/games" @random "$hunter" "$hunter"
    assert_equal "[\"@random\",21,0]" "$(field '.bots[0] | [.name, .finished, .failed]')"
    assert_equal "$(jq -sc 'map(select(.index == 1).moves | length) | sort | [min, .[10], max, add]' "$scratch/games")" \
        "$(field '.bots[1] | [.best, .median, .worst, (.mean * 21 | round)]')"
    assert_equal '[true,true,false] [0,0]' "$(field '[.pairs[].significant]') $(field '.pairs[2] | [.mean, .low + .high]')"
}

test_the_median_of_two_games_lies_halfway_between_them() {
    expect_exit 0 gridfire arena --json --games 2 --seed 1 @hunter
    assert_equal true "$(field '.bots[0] | .best < .worst and .median == (.best + .worst) / 2')"
}

test_robot_world_has_par_and_a_histogram() {
    expect_exit 0 gridfire arena --game robots --games 20 --seed 1 @random clients/bots/hunter.sh "$hunter"
    for part in 'par is 35.893' '|####' 'significant: clients/bots/hunter.sh needs' '2 minus 3: 0.00'; do
        assert_contains "$part" "$out"
    done
}

test_jobs_change_nothing_even_when_games_fail() {
    for jobs in 1 5; do
        gridfire arena --games 30 --seed 2 --drop-after 3 --jobs "$jobs" --log "$scratch/$jobs" \
            @hunter clients/bots/hunter.sh "$moody 90 'exit 3'" >"$scratch/out" || :
    done
    assert_contains 'dropped' "$(cat "$scratch/out")"
    assert_equal "$(jq -c 'del(.bot_seed)' "$scratch/1")" "$(jq -c 'del(.bot_seed)' "$scratch/5")"
}

test_a_logged_game_replays_alone() {
    gridfire arena --games 7 --log "$scratch/games" @expert >/dev/null
    game=$(tail -n 1 "$scratch/games")
    gridfire arena --games 1 --seed "$(echo "$game" | jq .seed)" --log "$scratch/games" @expert >/dev/null
    assert_equal "$(echo "$game" | jq -c .moves)" "$(jq -c .moves "$scratch/games")"
    start_server
    echo "$game" | jq -r '"NEW battleship opponent=practice seed=\(.seed)", .moves[]' >"$scratch/moves"
    expect_exit 0 gridfire send <"$scratch/moves"
    assert_contains state=won "$out"
}

fails_with() {
    expect_exit 1 gridfire arena --json --games 5 --drop-after 3 --timeout "${3:-10}" --start-time 1 "$2"
    assert_equal '[0,3,true,null]' "$(field '.bots[0] | [.finished, .failed, .dropped, .mean]')"
    assert_contains "$1" "$(field '.bots[0].failures[2].reason')"
}

test_each_failure_has_its_reason() {
    fails_with 'exited with 3 during' "$moody 2 'exit 3'"
    fails_with 'crashed during the game: Killed' "exec $moody 2 'kill -9 \$\$'"
    fails_with 'not found' ./no-such-bot
    fails_with 'chmod +x' README.md
    fails_with "printed 'thinking \"?'" "$moody 2 'printf \"thinking \\42\\200\\n\"'"
    fails_with 'over 1024 bytes' 'printf %02000d 0'
    fails_with 'NEW before its game was over' "$moody 2 'ask NEW battleship'"
    fails_with resigned "$moody 2 'ask RESIGN'"
    fails_with QUIT "$moody 2 'ask QUIT'"
    fails_with 'the game is battleship' 'echo NEW robots'
    fails_with 'never ended the game (its last refusal: ERR already-fired' "$moody 2 'while :; do ask FIRE A1; done'"
}

test_a_bot_that_stalls_times_out() {
    fails_with flush "$moody 2 'sleep 100'" 0.3
    fails_with 'no newline' "$moody 2 'printf FIRE; sleep 100'" 0.3
    fails_with 'timed out' "$moody 2 'yes \\#'" 0.3
    fails_with 'timed out' "$moody 2 'while sleep 0.05; do echo; echo \#; done'" 0.3
    fails_with 'no newline' "$moody 2 'while printf F; do sleep 0.05; done'" 0.3
    fails_with 'does not read' "$moody 2 'yes STATUS'" 0.3
}

test_a_failed_bot_is_restarted_and_its_failure_shown() {
    expect_exit 0 gridfire arena --games 4 "$moody 2 'mkdir $scratch/once 2>/dev/null && exit 1'"
    for part in 'finished 3 of 4, failed 1' 'WITHOUT the failed' 'game 1 (seed'; do
        assert_contains "$part" "$out"
    done
}

test_a_bot_gets_no_help_and_no_choice() {
    printf '%s\r\n' 'MODE human' 'new battleship opponent=classic seed=1' REVEAL HINT 'RESUME a' 'HELP me' STATUS >"$scratch/commands"
    expect_exit 1 gridfire arena --games 1 "cat $scratch/commands; head -n 7 >$scratch/heard"
    for part in 'id=arena state=playing opponent=practice' 'refuses REVEAL' 'refuses HINT' \
        'refuses RESUME' 'status game=battleship id=arena' mode=script; do
        assert_contains "$part" "$(cat "$scratch/heard")"
    done
}

test_a_bot_may_leave_between_games() {
    sed 's/^    done$/&; eval "$3"/' "$moody" >"$scratch/once"
    expect_exit 0 gridfire arena --json --games 4 "sh $scratch/once - - 'ask QUIT'" "sh $scratch/once - - 'exit 0'"
    assert_equal '[4,4]' "$(field '[.bots[].finished]')"
}

test_any_path_is_a_bot_and_stays_text() {
    path=$scratch/$(printf 'my $(bot); "é\033\377')
    cp "$hunter" "$path"
    expect_exit 0 gridfire arena --json --games 2 "$path"
    assert_contains '\"\u00E9\u001B\uFFFD","finished":2' "$out"
    expect_exit 0 gridfire arena --games 2 "$path"
    assert_contains '"é??' "$out"
}

is_gone() {
    ! kill -0 "$1" 2>/dev/null
}

# The bot leaves one child in its process group, and one outside it.
start_clinging_bot() {
    echo "sleep 100 & a=\$!; setsid sleep 100 & echo \$\$ \$a \$! >$scratch/pids; wait" >"$scratch/clinging"
    rm -f "$scratch/pids"
    "$@" "gridfire arena --timeout 100 'sh $scratch/clinging'"
    wait_until test -s "$scratch/pids"
}

in_background() {
    sh -c "exec $1" &
}

see_all_gone() {
    read -r bot child stray <"$scratch/pids"
    for pid in "$bot" "$child" "$stray"; do wait_until is_gone "$pid"; done
}

test_no_process_outlives_a_signal() {
    for signal in TERM HUP KILL; do
        start_clinging_bot in_background
        kill -s "$signal" "$!"
        see_all_gone
    done
}

test_a_terminal_shows_progress_and_ctrl_c_cleans_up() {
    start_clinging_bot open_screen arena
    see '] 0/1000 games'
    terminal set-option -g remain-on-exit on
    press C-c
    see_all_gone
}

test_the_sample_bots_play_on_a_live_server() {
    start_server
    mkfifo "$scratch/replies"
    for bot in "$hunter" clients/bots/hunter.sh clients/bots/hunter.py; do
        # shellcheck disable=SC2094 # a FIFO
        "$bot" <"$scratch/replies" | gridfire send | tee "$scratch/replies" | grep -m 1 -E 'state=(won|lost)' >/dev/null
    done
    expect_exit 0 gridfire arena --port "$GRIDFIRE_PORT" --games 2 @hunter
    keep_port
    stop_server
    expect_exit 2 gridfire arena --port "$GRIDFIRE_PORT" @hunter
    assert_contains 'cannot connect' "$err"
}

test_a_full_server_is_not_blamed_on_the_bot() {
    start_server --max-games 1
    gridfire send 'NEW robots' >/dev/null
    expect_exit 2 gridfire arena --port "$GRIDFIRE_PORT" @hunter
    assert_contains 'ERR busy' "$err"
}

test_wrong_arguments_are_refused() {
    echo 'my notes' >"$scratch/notes"
    for arguments in '' @nobody '--timeout 1x @hunter' '--game chess @hunter' '--duel @hunter' \
        '--duel --game robots @hunter @random' "--log $scratch/notes @hunter" '--log /dev/full @hunter' \
        '--sprt 1 @hunter' '--sprt 0 @hunter @expert' '--memory 0 @hunter' "--csv $scratch/no/such @hunter" \
        "--log $scratch/same --html $scratch/same @hunter" "--stderr $scratch/notes @hunter"; do
        # shellcheck disable=SC2086 # several words
        expect_exit 2 gridfire arena $arguments
    done
    assert_equal 'my notes' "$(cat "$scratch/notes")"
}

test_a_bot_may_wait_for_its_turn_longer_than_the_server_would() {
    start_server --idle-timeout 1 --verbose
    # It keeps its own connection busy until the server has closed that of @hunter.
    echo "until [ \$(grep -c clos $scratch/log) -ge 2 ]; do ask STATUS; sleep 0.1; done" >"$scratch/wait"
    expect_exit 0 gridfire arena --port "$GRIDFIRE_PORT" --games 2 @hunter "tests/bots/moody.sh 1 '. $scratch/wait'"
}

test_waiting_bots_do_not_use_up_the_open_files() {
    expect_exit 0 prlimit --nofile=16: gridfire arena --games 1 @random @random @random @random @random @random @random @random
}

run_tests
