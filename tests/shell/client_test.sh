#!/bin/sh
# gridfire send and gridfire check.
. tests/support/lib.sh

test_send_prints_only_the_replies_to_its_commands() {
    start_server
    expect_exit 0 gridfire send 'HELP fire' '' '# nothing' 'MODE human' 'HELP fire'
    assert_equal "$(printf 'ROW command=FIRE\nOK help\nOK mode mode=human\nOK help')" "$out"
}

test_send_goes_on_after_an_error_and_exits_1() {
    start_server
    expect_exit 1 gridfire send STATUS "$(printf '%02000d' 0)" 'NEW robots'
    assert_equal 'ERR no-game,ERR too-long,OK new' "$(echo "$out" | cut -d ' ' -f 1,2 | paste -sd ,)"
}

test_send_resumes_and_runs_nothing_without_the_game() {
    start_server
    id=$(gridfire send 'NEW robots seed=2' | sed 's/.* id=\([a-z0-9]*\).*/\1/')
    expect_exit 0 gridfire send --resume "$(echo "$id" | tr '[:lower:]' '[:upper:]')" 'FIRE A4'
    assert_equal 'OK jumped cell=A4 state=playing shots=1 active=5' "$out"
    expect_exit 1 gridfire send --resume nonsense 'NEW robots'
    assert_contains 'ERR unknown-id' "$out"
    assert_lacks OK "$out"
}

test_send_reads_a_file_as_windows_saves_it() {
    start_server
    printf '\357\273\277new robots seed=2\r\n\r\n# fire\r\nfire a4' >"$scratch/commands"
    expect_exit 0 gridfire send <"$scratch/commands"
    assert_contains 'OK jumped cell=A4' "$out"
}

test_send_does_not_deadlock_on_a_long_input() {
    start_server
    { echo NEW battleship; yes STATUS | head -n 200000; } >"$scratch/commands"
    assert_equal 200001 "$(gridfire send <"$scratch/commands" | grep -c '^OK')"
}

test_send_stops_at_quit() {
    start_server
    expect_exit 0 gridfire send QUIT INFO
    assert_equal 'OK bye' "$out"
}

test_send_takes_one_command_an_argument() {
    start_server
    expect_exit 2 gridfire send "$(printf 'INFO\nRESIGN')"
    assert_equal '' "$out"
}

test_send_exits_2_when_the_server_goes_or_is_gone() {
    start_server
    mkfifo "$scratch/in" "$scratch/replies"
    gridfire send <"$scratch/in" >"$scratch/replies" 2>"$scratch/complaint" &
    sender=$!
    exec 3>"$scratch/in" 4<"$scratch/replies"
    echo INFO >&3
    read -r _ <&4
    keep_port
    stop_server
    code=0
    wait "$sender" || code=$?
    assert_equal 2 "$code"
    assert_contains 'ERR shutdown' "$(cat "$scratch/complaint")"
    expect_exit 2 gridfire send INFO
    assert_contains 'cannot connect' "$err"
}

test_check_shows_a_mismatch_with_its_file_and_line() {
    start_server
    printf '> NEW robots\n< OK new * id={id} ...\n\n> STATUS\n< OK status * id={id}x ...\n' \
        >"$scratch/wrong.txt"
    expect_exit 1 gridfire check "$scratch/wrong.txt" tests/transcripts/robots.txt
    assert_contains 'wrong.txt:5: mismatch' "$out"
    assert_contains 'got:      OK status game=robots' "$out"
    assert_contains '1 passed, 1 failed' "$out"
}

test_check_notices_extra_and_missing_replies() {
    start_server
    printf '> INFO\n> INFO\n< OK info ...\n' >"$scratch/extra.txt"
    expect_exit 1 gridfire check "$scratch/extra.txt"
    printf '< OK info ...\n' >"$scratch/missing.txt"
    expect_exit 1 gridfire check --timeout 1 "$scratch/missing.txt"
    assert_contains 'does not answer' "$out"
}

test_check_reads_a_file_as_windows_saves_it() {
    start_server
    { printf '\357\273\277'; sed 's/$/\r/' tests/transcripts/robots.txt; } >"$scratch/dos.txt"
    expect_exit 0 gridfire check "$scratch/dos.txt"
}

test_check_refuses_what_is_no_transcript() {
    start_server
    for text in '' 'INFO' '> RESUME {id}' '! dance'; do
        echo "$text" >"$scratch/bad.txt"
        expect_exit 2 gridfire check "$scratch/bad.txt"
        assert_contains 'bad.txt:1: ' "$out"
    done
}

test_bench_plays_real_games_and_counts_errors() {
    start_server --max-games 114 # of which one address can have 103
    expect_exit 0 gridfire bench --leave-games 100
    assert_contains ' games=100 ' "$(gridfire send INFO)"
    expect_exit 0 gridfire bench --seconds 1 --connections 2 --pipeline 32 --flood 1
    assert_contains ' errors=0 ' "$out"
    # The table of games is full now, so every command is refused.
    expect_exit 0 gridfire bench --seconds 1 --connections 1
    commands=${out%% *}
    assert_contains " errors=${commands#*=} " "$out"
}

test_bench_leaves_out_what_runs_beside_it_and_gives_the_tail_on_request() {
    start_server
    expect_exit 0 gridfire bench --seconds 1 --connections 1 --beside ' nonsense ;; # no reply; PING'
    assert_contains ' errors=0 flood_per_second=0 ' "$out"
    assert_lacks p999 "$out"
    counts=$(gridfire send STATS)
    assert_lacks 'command=PING count=0' "$counts"
    assert_contains 'command=PING count=' "$counts"
    expect_exit 0 gridfire bench --seconds 1 --connections 1 --tail
    p99=${out#* p99_us=} worst=${out#* max_us=} tail=${out#* p999_us=}
    assert_equal 1 $((${p99%% *} <= tail && tail <= ${worst%% *}))
    for commands in '' ' ; ' "$(seq 43)" "$(printf %095d 0)"; do
        expect_exit 2 gridfire bench --beside "$commands"
        assert_contains '1 to 42 commands of up to 94 bytes' "$err"
    done
}

test_bench_finds_no_crossed_reply_among_many_matches() {
    start_server
    expect_exit 0 gridfire bench --rooms --connections 400 --pipeline 7 --seconds 1
    assert_contains ' errors=0 ' "$out"
    assert_lacks 'rounds_per_second=0' "$out"
}

# Each way to close some of the three. A socket or file in a stream's place would get its text.
each_closing() {
    for closing in '<&-' '>&-' '2>&-' '<&- >&-' '<&- 2>&-' '>&- 2>&-' '<&- >&- 2>&-'; do
        expect_exit "$1" timeout 30 sh -c "exec $2 $closing"
    done
}

test_no_subcommand_takes_a_socket_for_a_closed_stream() {
    start_server
    each_closing 0 'gridfire send INFO INFO'
    each_closing 1 'gridfire send STATUS'
    each_closing 0 'gridfire send </dev/null'
    # MODE from each run, this one's too, and the commands above: no reply came back as a command.
    assert_contains " commands=$((7 * 6 + 2)) " "$(gridfire send INFO)"
    each_closing 0 'gridfire check tests/transcripts/robots.txt'
    each_closing 0 'gridfire bench --leave-games 2'
    each_closing 2 'gridfire play --local'
}

test_the_arena_and_its_children_run_with_closed_streams() {
    noisy="'echo noise >&2 && exec clients/bots/hunter.sh'"
    each_closing 0 "gridfire arena --games 1 --log $scratch/games @hunter $BUILD/bots/hunter $noisy"
    assert_equal '["won","won","won"]' "$(jq -sc 'map(.result)' "$scratch/games")"
}

test_a_sample_bot_ends_when_a_stream_is_closed() {
    mkfifo "$scratch/silence"
    for bot in "$BUILD/bots/hunter" clients/bots/hunter.sh; do
        expect_exit 0 timeout 30 sh -c "exec $bot <&- 2>&-"
        assert_equal 'NEW battleship' "$out"
        expect_exit 1 timeout 30 sh -c "exec $bot <>$scratch/silence >&-"
    done
}

test_send_refuses_text_that_is_not_utf8() {
    start_server
    printf '\377\376I\000N\000F\000O\000\n\000' >"$scratch/commands"
    expect_exit 2 gridfire send <"$scratch/commands"
    assert_contains 'the text is not UTF-8; save it as UTF-8' "$err"
}

test_a_wrong_timeout_is_refused_before_anything_starts() {
    for seconds in 0 86401 1.5 soon; do
        expect_exit 2 env GRIDFIRE_TIMEOUT="$seconds" gridfire with -- touch "$scratch/ran"
        assert_contains GRIDFIRE_TIMEOUT "$err"
    done
    [ ! -e "$scratch/ran" ] || fail 'the command ran'
}

run_tests
