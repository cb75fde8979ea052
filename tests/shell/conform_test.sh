#!/bin/sh
# gridfire conform: against Gridfire, its reports, and servers that misbehave.
# shellcheck disable=SC2016 # the variables are for the server's shell
. tests/support/lib.sh

ours='exec gridfired --no-data --port "$GRIDFIRE_PORT" --config "$GRIDFIRE_CONFIG"'

# A server with one fault: the named one of tests/second_server.
faulty='exec python3 tests/second_server/faulty.py "$0"'

# This one sends its argument to each client for ever, and reads nothing.
babbler='
import os, socketserver, sys, time
class Babbler(socketserver.BaseRequestHandler):
    def handle(self):
        while True:
            self.request.sendall(sys.argv[1].encode() * int(sys.argv[2]))
            time.sleep(0.001)
socketserver.ThreadingTCPServer(("127.0.0.1", int(os.environ["GRIDFIRE_PORT"])), Babbler).serve_forever()'

# This one is right, but takes 5 ms a command, and plays all that it has read before it replies.
dawdler='
import sys, time
sys.path.insert(0, "tests/second_server")
import server
def serve(client):
    session, pending = server.Session(), b""
    while not session.has_quit and (data := client.recv(65536)):
        *lines, pending = (pending + data).split(b"\n")
        time.sleep(0.005 * len(lines))
        client.sendall(b"".join(session.encode(session.answer(line)) for line in lines))
server.serve = serve
server.main()'

needs_python() {
    command -v python3 >/dev/null || machine_lacks python3
}

test_gridfire_passes_every_check() {
    expect_exit 0 gridfire conform --only all -- sh -c "$ours"
    count=$(gridfire conform --only all --list | grep -c .)
    assert_contains "total     $count of $count  100%" "$out"
    assert_lacks skipped "$out"
}

test_the_manual_counts_the_checks() {
    gridfire conform --list >"$scratch/list"
    assert_contains "runs $(grep -c . "$scratch/list") checks" "$(cat protocol/TESTING.md)"
    assert_equal '' "$(cut -d ' ' -f 1 "$scratch/list" | sort | uniq -d)"
    for part in lines robots placing firing scripted resume; do
        assert_contains "| \`$part\` | $(grep -c "^$part/" "$scratch/list") |" "$(cat protocol/TESTING.md)"
    done
}

test_a_running_server_gets_its_files_by_config_and_keeps_no_running_game() {
    start_server
    expect_exit 0 gridfire conform --only scripted,resume
    assert_contains 'SKIP scripted/missing-file' "$out"
    assert_contains 'scripted   40 of  40  100%  (1 skipped)' "$out"
    expect_exit 0 gridfire send STATS
    assert_contains 'game=robots state=playing count=0' "$out"
    assert_contains 'game=battleship state=playing count=0' "$out"
    stop_server
}

test_it_logs_in_where_it_must() {
    gridfire keys ann >"$scratch/key"
    chmod 600 "$scratch/key"
    start_server --players "$scratch/key" --require-login
    expect_exit 2 gridfire conform
    assert_contains --key-file "$err"
    expect_exit 0 gridfire conform --key-file "$scratch/key" --only lines,resume
    stop_server
}

test_a_server_that_it_starts_is_not_sent_the_users_key() {
    key=$(gridfire keys ann | cut -d ' ' -f 2)
    expect_exit 0 env GRIDFIRE_NAME=ann GRIDFIRE_KEY="$key" \
        gridfire conform --only robots/new -- sh -c "$ours"
}

test_a_full_server_is_no_finding() {
    start_server --max-games 2
    expect_exit 1 gridfire conform --only resume/many-games,robots/new
    assert_contains 'ERROR resume/many-games: the server keeps answering ERR busy' "$out"
    assert_lacks FAIL "$out"
    stop_server
}

test_a_server_that_is_often_busy_passes() {
    expect_exit 0 gridfire with --faults busy --fault-seed 1 -- \
        gridfire conform --only lines/merged,lines/half-close,robots/miss,resume/after-drop
    assert_contains 'total       4 of   4' "$out"
}

test_a_slow_server_gets_time_for_each_command_of_a_batch() {
    needs_python
    expect_exit 0 gridfire conform --timeout 2 --only lines/pipeline -- python3 -B -c "$dawdler"
}

test_a_failure_is_shortened_and_told_in_every_form() {
    needs_python
    set -- --only placing/crossing,placing/down -- sh -c "$faulty" overlap-ends-only
    expect_exit 1 gridfire conform --junit "$scratch/report.xml" "$@"
    assert_contains 'section 5: Ships may not cross.' "$out"
    assert_contains 'expected: ERR overlap' "$out"
    assert_contains 'total       1 of   2   50%' "$out"
    assert_contains 'ERR overlap' "$(xmllint --xpath 'string(//failure)' "$scratch/report.xml")"
    expect_exit 1 gridfire conform --tap "$@"
    assert_contains 'not ok 2 - placing/crossing' "$out"
    expect_exit 1 gridfire conform --json "$@"
    assert_equal '50 failed' "$(printf '%s' "$out" | python3 -c '
import json, sys
run = json.load(sys.stdin)
print(run["parts"]["placing"]["percent"], run["checks"][1]["result"])')"
}

test_a_repeated_id_fails_only_where_ids_matter() {
    needs_python
    expect_exit 1 gridfire conform --only robots/miss,resume/own-ids -- sh -c "$faulty" id-from-seed
    assert_contains 'FAIL resume/own-ids' "$out"
    assert_contains 'robots      1 of   1' "$out"
}

test_a_saved_failure_fails_there_and_passes_on_a_right_server() {
    needs_python
    expect_exit 1 gridfire conform --save "$scratch/saved" --only scripted/shots-run-out \
        -- sh -c "$faulty" script-wraps
    expect_exit 0 gridfire check --local "$scratch/saved"
    printf 'J1\n' >>"$scratch/saved/scripted-shots-run-out.conf"
    expect_exit 1 gridfire check --local "$scratch/saved"
    assert_contains enemy=none "$out"
}

test_a_saved_failure_brings_the_usual_opponent_along() {
    needs_python
    expect_exit 1 gridfire conform --save "$scratch/saved" --only firing \
        -- sh -c "$faulty" cells-sorted-as-text
    assert_contains 'ROW ship=A cells=J6,J7,J8,J9,J10' "$(cat "$scratch"/saved/*.txt)"
    expect_exit 0 gridfire check --local "$scratch/saved"
}

test_a_server_that_dies_is_started_again() {
    needs_python
    expect_exit 1 gridfire conform --only lines/missing-argument,robots/new \
        -- sh -c "echo last words; $faulty" dies-on-bare-fire
    assert_contains 'the server exited with code 1' "$out"
    assert_contains 'last words' "$out"
    assert_contains 'robots      1 of   1' "$out"
}

test_a_flood_or_a_trickle_is_a_finding() {
    needs_python
    expect_exit 1 gridfire conform --timeout 60 --only robots -- python3 -c "$babbler" x 100000
    assert_contains 'over 1 MiB came' "$out"
    assert_contains 'not tried, as the server answers nothing' "$out"
    expect_exit 1 gridfire conform --timeout 1 --only robots/new -- python3 -c "$babbler" '#' 1
    assert_contains 'in time' "$out"
}

test_a_signal_stops_the_server_and_removes_its_file() {
    gridfire conform -- sh -c 'echo "$$ $GRIDFIRE_CONFIG" >"$0"; exec sleep 60' "$scratch/started" &
    tester=$!
    wait_until test -s "$scratch/started"
    read -r pid config <"$scratch/started"
    test -s "$config" || fail 'there is no config file'
    kill "$tester"
    expect_exit 143 wait "$tester"
    expect_exit 1 kill -0 "$pid"
    test ! -e "${config%/*}" || fail 'the folder is left'
}

test_wrong_usage_and_a_server_that_does_not_start() {
    expect_exit 2 gridfire conform --only robot
    assert_contains "'robot' is no part or check" "$err"
    expect_exit 2 gridfire conform --port 1 -- true
    expect_exit 2 gridfire conform --unix "$scratch/nothing"
    assert_contains 'cannot connect' "$err"
    expect_exit 2 gridfire conform -- sh -c 'echo no such module >&2; exit 3'
    assert_contains 'exited with code 3' "$err"
    assert_contains 'no such module' "$err"
}

run_tests
