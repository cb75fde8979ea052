#!/bin/sh
# gridfire check --record.
. tests/support/lib.sh

# record CODE LINE...: against a private server. What it prints must pass.
record() {
    code=$1
    shift
    printf '%s\n' "$@" >"$scratch/commands"
    expect_exit "$code" gridfire check --local --record "$scratch/commands"
    cp "$scratch/out" "$scratch/made.txt"
    gridfire check --local "$scratch/made.txt" >&2
}

test_a_recording_passes_on_any_server() {
    record 0 '# Two games.' 'new robots name=ann # mine' 'FIRE A1' 'FIRE Z9' STATUS RESIGN REVEAL \
        'NEW battleship opponent=expert' 'PLACE random' 'FIRE B2' HINT HISTORY 'HISTORY {id}' NEW \
        INFO OPPONENTS 'SCORES robots' RESULTS 'MODE script' HELP QUIT 'RESUME {id2}' \
        'GET / HTTP/1.1' STATUS
    for line in '# Two games.' '> new robots name=ann seed=1' 'id={id2} state=placing' \
        '< ERR off-board ...' 'protocol=1 version=* uptime=*' '< ROW round=1 cell=B2' '! closed'; do
        assert_contains "$line" "$out"
    done
    start_server --opponents tests/opponents
    # A win, so that this server has a score to list.
    for cell in $(seq 50 | awk '{ n = ($1 - 1) % 25; print int(n / 5) + 1 "," n % 5 + 1 }'); do
        printf 'FIRE %s\nFIRE %s\n' "$cell" "$cell"
    done >"$scratch/shots"
    { echo 'NEW robots name=bob'; cat "$scratch/shots"; } | gridfire send >"$scratch/won" || :
    assert_contains name=bob "$(gridfire send 'SCORES robots')"
    gridfire check "$scratch/made.txt" "$scratch/made.txt" >&2
    gridfire check --record <"$scratch/commands" | cmp - "$scratch/made.txt"
}

test_salvos_are_recorded_with_their_rows() {
    record 0 'battleship size=26 salvo=3' 'PLACE random' 'FIRE Z26 Y1 X2' 'a1 b2 c3' 'd4 e5' RULES \
        STATUS HISTORY RESIGN again
    for line in '> a1 b2 c3' '< ROW cell=Z26 result=' '< ROW cell=C3 result=' '< OK salvo hits=' \
        '< ERR syntax ...' '< ROW ship=A name=' '> NEW battleship size=26 salvo=3 seed=2'; do
        assert_contains "$line" "$out"
    done
}

test_a_given_seed_and_the_server_line_are_kept() {
    record 0 '# server: --debug' 'NEW robots SEED=9' REVEAL
    assert_contains '< OK revealed seed=9' "$out"
    record 2 INFO '# server: --debug'
    assert_contains 'before the first command' "$err"
}

test_a_rematch_is_the_new_of_the_current_game() {
    record 0 'NEW battleship seed=7 opponent=hunter' QUIT 'NEW robots' 'RESUME {id}' again \
        'MODE script' again
    assert_contains '> NEW battleship opponent=hunter seed=2' "$out"
    assert_contains "$(printf '> again\n< ERR unknown-command')" "$out"
}

test_more_games_than_captures_still_pass() {
    record 0 "$(seq 66 | sed 's/.*/NEW robots/')" STATUS
    assert_contains 'id={id64}' "$out"
    assert_contains 'OK status game=robots id=* ' "$out"
}

test_line_endings_and_a_byte_order_mark_change_nothing() {
    record 0 'NEW robots' '' 'FIRE A1' STATUS
    printf '\357\273\277NEW robots\r\n\r\n FIRE A1 \rSTATUS' | gridfire check --local --record - |
        cmp - "$scratch/made.txt"
}

refuses() {
    record 2 INFO "$1" STATUS
    assert_contains 'commands:2: cannot record this: ' "$err"
    assert_contains "$2" "$err"
    assert_lacks STATUS "$out"
}

test_what_cannot_be_recorded_is_refused_at_once() {
    refuses 'NEW battleship Room=den' 'command:  NEW battleship Room=den'
    refuses play 'no OK lines'
    refuses 'mode PLAY' 'no OK lines'
    refuses 'RESUME {other}' '{name}'
    refuses "$(printf '\377\376N')" UTF-8
    refuses "$(printf '%01100000d' 0)" '1 MiB'
}

test_a_transcript_is_not_recorded_again() {
    expect_exit 2 gridfire check --local --record tests/transcripts/robots.txt
    assert_equal '' "$out"
    assert_contains 'use --update' "$err"
}

test_a_game_from_elsewhere_is_refused() {
    start_server
    gridfire send 'NEW robots' | sed 's/.* id=\([^ ]*\).*/RESUME \1/' >"$scratch/commands"
    expect_exit 2 gridfire check --record "$scratch/commands"
    assert_contains 'that this recording started' "$err"
}

test_a_silent_server_ends_the_recording() {
    start_server
    echo INFO >"$scratch/commands"
    kill -s STOP "$server"
    expect_exit 2 gridfire check --record --timeout 1 "$scratch/commands"
    kill -s CONT "$server"
    assert_contains 'does not answer' "$err"
}

test_wrong_uses_are_refused() {
    expect_exit 2 gridfire check --local --record /dev/null
    assert_contains 'no command to record' "$err"
    expect_exit 2 gridfire check --local --record "$scratch"
    assert_contains 'Is a directory' "$err"
    expect_exit 2 gridfire check --local --record --tap
    assert_contains 'neither --tap nor --junit' "$err"
    expect_exit 2 gridfire check --local --record a b
    assert_contains 'one file' "$err"
    expect_exit 2 sh -c 'echo INFO | gridfire check --local --record >/dev/full'
    assert_contains 'No space' "$err"
}

test_a_typed_game_shows_its_replies_and_names_its_id() {
    open_screen typist "'$BUILD/gridfire' check --local --record >'$scratch/made.txt'"
    see Recording
    type_line 'new robots'
    see 'OK new'
    id=$(screen_text | sed -n 's/^OK new.* id=\([^ ]*\).*/\1/p' | tr '[:lower:]' '[:upper:]')
    type_line PLAY
    see 'left out'
    type_line "resume $id"
    see 'OK resumed'
    type_line quit
    see '[exit 0]'
    assert_contains '> resume {id}' "$(cat "$scratch/made.txt")"
    expect_exit 0 gridfire check --local "$scratch/made.txt"
}

test_a_game_that_is_started_without_new_gets_a_seed_too() {
    record 0 robots b1 'play again' 'give up' 'play battleship expert' 'battleship b1 h' again
    assert_contains '> robots seed=1' "$out"
    assert_contains '> NEW robots seed=2' "$out"
    assert_contains '> NEW battleship expert seed=4' "$out"
}

test_the_counters_of_a_server_are_left_open() {
    printf 'NEW robots\nSTATS\n' | gridfire check --local --record >"$scratch/stats.txt"
    assert_contains 'memory=*' "$(cat "$scratch/stats.txt")"
    expect_exit 0 gridfire check --local "$scratch/stats.txt"
}

run_tests
