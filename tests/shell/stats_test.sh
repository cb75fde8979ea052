#!/bin/sh
# PING, STATS and gridfire stats, against a real server.
. tests/support/lib.sh

# counts KEY: the rows of that kind that are not 0, on one line.
counts() {
    gridfire send STATS | sed -n "/ count=0\$/d; s/^ROW $1=//p" | sed 's/ [a-z]*=/:/g' | xargs
}

total() {
    gridfire send STATS | sed -n "s/^OK stats.* $1=\([^ ]*\).*/\1/p"
}

talk() {
    nc.openbsd -N 127.0.0.1 "$GRIDFIRE_PORT"
}

test_games_are_counted_by_kind_and_state_also_after_a_restart() {
    start_server --data "$scratch/db"
    gridfire send 'NEW battleship' 'PLACE carrier A1 down' >/dev/null
    gridfire send 'NEW battleship' 'PLACE random' 'FIRE A1' >/dev/null
    gridfire send 'NEW battleship' 'NEW battleship' RESIGN >/dev/null
    gridfire send 'NEW robots' >/dev/null
    sh scripts/play-robots.sh >/dev/null
    expected='battleship:placing:1 battleship:playing:1 battleship:lost:1 robots:playing:1 robots:won:1'
    assert_equal "$expected" "$(counts game)"
    kill_server
    start_server --data "$scratch/db"
    assert_equal "$expected" "$(counts game)"
    assert_equal 5 "$(total games)"
}

test_commands_errors_and_bytes_are_counted() {
    start_server
    printf 'MODE script\nping\nPING now\nFIRE A1\nnonsense\n\n# nothing\n' >"$scratch/sent"
    talk <"$scratch/sent" >"$scratch/got"
    echo STATS | talk >"$scratch/stats"
    assert_equal 'ROW command=FIRE count=1
ROW command=MODE count=1
ROW command=PING count=2
ROW command=STATS count=1
ROW command=unknown count=1
ROW error=unknown-command count=1
ROW error=syntax count=1
ROW error=no-game count=1' "$(grep ^ROW "$scratch/stats")"
    bytes_in=$(($(wc -c <"$scratch/sent") + 6))
    bytes_out=$(($(wc -c <"$scratch/got") + $(head -n 1 "$scratch/stats" | wc -c)))
    assert_contains " connections=1 connections_total=2 games=0 commands=6 errors=3 refusals=0 \
bytes_in=$bytes_in bytes_out=$bytes_out commits=0 " "$(cat "$scratch/stats")"
}

test_refusals_are_counted_by_limit() {
    start_server --max-games 1 --idle-timeout 1
    gridfire send 'NEW robots' >/dev/null
    expect_exit 1 gridfire send 'NEW robots'
    printf '%02000d\n' 0 | talk >/dev/null
    nc.openbsd -d 127.0.0.1 "$GRIDFIRE_PORT" >/dev/null
    assert_equal 'max-games:1 idle-timeout:1 line-length:1' "$(counts limit)"
    assert_equal 'too-long:1 busy:1 idle:1' "$(counts error)"
}

test_connections_that_are_turned_away_are_counted() {
    for limit in max-connections max-connections-per-address; do
        start_server "--$limit" 1
        # shellcheck disable=SC2016 # for the inner shell
        expect_exit 0 sh -c '. clients/gridfire.sh
            gf_connect; gridfire send PING; gf_send STATS; echo "$GF_ROWS"'
        assert_contains "ROW limit=$limit count=1" "$out"
        assert_contains 'ROW error=full count=1' "$out"
        stop_server
    done
}

test_commits_turns_and_memory_are_measured() {
    start_server --data "$scratch/db"
    before=$(total commits)
    gridfire send 'NEW robots' >/dev/null
    [ "$(total commits)" -gt "$before" ] || fail 'the commit was not counted'
    [ "$(total longest_commit_us)" -gt 0 ] || fail 'the commit took no time'
    [ "$(total longest_commit_us)" -le "$(total commit_us)" ] || fail 'one took longer than all'
    [ "$(total longest_commit_us)" -le "$(total longest_turn_us)" ] || fail 'it was in no turn'
    memory=$(($(total memory) / 1024)) resident=$(ps -o rss= -p "$server")
    if [ "$memory" -lt $((resident / 2)) ] || [ "$memory" -gt $((resident * 2)) ]; then
        fail "$memory KiB, where ps says $resident"
    fi
}

# A turn of the loop, and so a commit, has time for many of these.
test_a_client_that_mixes_its_commands_shares_commits_between_moves() {
    start_server --data "$scratch/db" --no-sync
    { printf 'MODE script\nNEW robots seed=2\n'; yes 'FIRE A1
STATUS' | head -n 4000; } | talk >/dev/null
    commits=$(total commits)
    [ "$commits" -lt 1000 ] || fail "2000 moves took $commits commits"
}

test_the_client_shows_them() {
    start_server
    expect_exit 1 gridfire send 'NEW robots' 'FIRE Z1'
    expect_exit 0 gridfire stats
    shown=$(echo "$out" | tr -s ' ')
    for line in 'Open connections 1' ' robots playing 1' ' NEW 1' ' off-board 1' 'Errors 1'; do
        echo "$shown" | grep -qx "$line" || fail "no line '$line' in: $out"
    done
    assert_lacks syntax "$out"
}

test_the_client_prints_them_for_prometheus() {
    start_server
    expect_exit 1 gridfire send 'NEW robots' 'FIRE Z1'
    expect_exit 0 gridfire stats --prometheus
    for line in 'gridfire_games{game="robots",state="playing"} 1' '# TYPE gridfire_games gauge' \
        'gridfire_errors_total{error="off-board"} 1' 'gridfire_errors_total{error="syntax"} 0' \
        '# TYPE gridfire_errors_total counter' 'gridfire_commit_seconds_total 0.000000'; do
        echo "$out" | grep -qxF "$line" || fail "no line '$line' in: $out"
    done
}

# stand_in LINES: a server that answers with those.
stand_in() {
    printf 'OK mode mode=script\n%s\n' "$1" >"$scratch/lines"
    rm -f "$scratch/socket"
    timeout 60 socat -d -d "UNIX-LISTEN:$scratch/socket" \
        "SYSTEM:cat $scratch/lines; cat >/dev/null" 2>"$scratch/socat" &
    wait_until grep -q 'listening on' "$scratch/socat"
}

test_the_client_shows_a_refusal_and_passes_on_no_odd_names() {
    stand_in "ERR unknown-command 'STATS' is not a command"
    expect_exit 1 gridfire stats --unix "$scratch/socket"
    assert_contains 'the server refused: ERR unknown-command' "$err"
    : >"$scratch/socat"
    stand_in 'ROW error=a"b count=1
ROW error=fine count=2
OK stats version=1"} uptime=x'
    expect_exit 0 gridfire stats --unix "$scratch/socket" --prometheus
    assert_equal 'gridfire_build_info{version=""} 1
gridfire_errors_total{error="fine"} 2' "$(echo "$out" | grep -v '^#')"
}

test_prometheus_gets_each_total_under_its_name_and_times_in_seconds() {
    stand_in "OK stats version=1.2.3 uptime=11 connections=12 connections_total=13 games=0 commands=0 errors=0 \
refusals=0 bytes_in=14 bytes_out=15 commits=16 commit_us=2000017 longest_commit_us=18 storage_failing=1 turns=19 \
turn_us=3020000 longest_turn_us=2100 memory=22"
    expect_exit 0 gridfire stats --unix "$scratch/socket" --prometheus
    for line in 'uptime_seconds 11' 'open_connections 12' 'connections_total 13' 'received_bytes_total 14' \
        'sent_bytes_total 15' 'commits_total 16' 'commit_seconds_total 2.000017' 'longest_commit_seconds 0.000018' \
        'storage_failing 1' 'loop_turns_total 19' 'loop_busy_seconds_total 3.020000' \
        'longest_loop_turn_seconds 0.002100' 'resident_memory_bytes 22'; do
        echo "$out" | grep -qxF "gridfire_$line" || fail "no line 'gridfire_$line' in: $out"
    done
}

run_tests
