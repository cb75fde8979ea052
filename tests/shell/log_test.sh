#!/bin/sh
# The log's times and levels, and --log.
. tests/support/lib.sh

STAMP='[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}\.[0-9]{3}Z'

without_times() {
    grep -v '^listening on \|^to play' "$1" | sed -E "s/^$STAMP /TIME /; s/127\.0\.0\.1:[0-9]+/HERE/"
}

test_lines_carry_a_utc_time_and_a_level() {
    export TZ=XXX-14
    before=$(date +%s)
    start_server --verbose
    printf 'GET / HTTP/1.0\n' | nc.openbsd -N 127.0.0.1 "$GRIDFIRE_PORT" >/dev/null
    wait_until grep -q closed "$scratch/log"
    stop_server
    assert_equal 'TIME debug client 1: connected from HERE
TIME debug client 1: ?: ERR http
TIME warning turned a client away: it sent an HTTP request
TIME debug client 1: closed
TIME info shutting down' "$(without_times "$scratch/log")"
    logged=$(date -d "$(tail -n 1 "$scratch/log" | cut -d ' ' -f 1)" +%s)
    if [ "$logged" -lt "$before" ] || [ "$logged" -gt "$(date +%s)" ]; then
        fail "$logged is not the time"
    fi
}

test_under_journald_lines_carry_only_a_priority() {
    : >"$scratch/log"
    JOURNAL_STREAM=$(stat -c %d:%i "$scratch/log")
    export JOURNAL_STREAM
    start_server
    stop_server
    assert_equal '<6>shutting down' "$(without_times "$scratch/log")"
    start_server --log "$scratch/file"
    stop_server
    assert_equal 'TIME info shutting down' "$(without_times "$scratch/file" | tail -n 1)"
}

test_a_log_file_dates_a_restart() {
    start_server --log "$scratch/file" --data "$scratch/db"
    gridfire send 'NEW robots' >/dev/null
    first=$server
    kill_server
    start_server --log "$scratch/file" --data "$scratch/db"
    gridfire send PING >/dev/null
    version=$(gridfired --version | cut -d ' ' -f 2)
    assert_equal "TIME info started version $version as process $first, games: 0
TIME info started version $version as process $server, games: 1" "$(without_times "$scratch/file")"
}

test_a_journal_that_is_not_on_stderr_changes_nothing() {
    JOURNAL_STREAM=$(stat -c %d:%i "$scratch")
    export JOURNAL_STREAM
    start_server
    stop_server
    assert_equal 'TIME info shutting down' "$(without_times "$scratch/log")"
}

test_a_log_file_is_added_to_and_reopened() {
    echo earlier >"$scratch/file"
    start_server --log "$scratch/file" --bind 127.0.0.1
    mv "$scratch/file" "$scratch/file.1"
    kill -s HUP "$server"
    wait_until grep -q reopened "$scratch/file"
    stop_server
    assert_equal "earlier
listening on 127.0.0.1:$GRIDFIRE_PORT" "$(head -n 2 "$scratch/file.1")"
    assert_equal 'TIME info reopened the log
TIME info shutting down' "$(without_times "$scratch/file")"
    assert_equal '' "$(without_times "$scratch/log")"
}

test_a_log_that_cannot_be_reopened_goes_on_where_it_was() {
    mkdir "$scratch/logs"
    start_server --log "$scratch/logs/file"
    mv "$scratch/logs" "$scratch/moved"
    kill -s HUP "$server"
    wait_until grep -q ' error cannot reopen' "$scratch/moved/file"
    stop_server
    assert_contains 'shutting down' "$(cat "$scratch/moved/file")"
}

test_why_it_does_not_start_is_on_stderr_too() {
    expect_exit 1 gridfired --port 0 --log "$scratch/file" --players "$scratch/none"
    assert_contains "$scratch/none: " "$err"
    assert_contains " error $scratch/none: " "$(cat "$scratch/file")"
    expect_exit 1 gridfired --port 0 --log "$scratch/none/file"
    assert_contains "--log $scratch/none/file: No such file" "$err"
    mkfifo "$scratch/fifo"
    expect_exit 1 gridfired --port 0 --log "$scratch/fifo"
}

test_the_log_cannot_be_a_file_that_the_server_reads() {
    start_server --data "$scratch/db"
    stop_server
    cp "$scratch/db" "$scratch/before"
    expect_exit 1 gridfired --port 0 --data "$scratch/db" --log "$scratch/./db"
    assert_contains 'needs a file of its own' "$err"
    cmp "$scratch/db" "$scratch/before"
}

test_nor_one_beside_the_data_file_nor_the_players_or_the_config() {
    ln -s db "$scratch/link"
    gridfire keys ann >"$scratch/players"
    cp tests/opponents/sample.conf "$scratch/config"
    for name in db-wal db-shm db-journal players config; do
        expect_exit 1 timeout 10 gridfired --port 0 --data "$scratch/link" --players "$scratch/players" \
            --config "$scratch/config" --log "$scratch/./$name"
        assert_contains 'needs a file of its own' "$err"
    done
}

# refuses OPTION...: and leaves the current folder as it was.
refuses() {
    before=$(ls -lR)
    expect_exit 1 timeout 10 gridfired "$@"
    assert_contains 'needs a file of its own' "$err"
    assert_equal "$before" "$(ls -lR)"
}

test_no_written_file_has_a_second_use_even_before_it_exists() {
    mkdir "$scratch/files"
    cd "$scratch/files"
    ln -s x.conf link
    for written in --log --port-file --unix --data; do
        for other in --log --port-file --unix --data --players --config; do
            [ "$written" = "$other" ] || refuses --port 0 "$written" x.conf "$other" "$PWD/link"
        done
        refuses --port 0 "$written" link --opponents .
    done
    for option in --log --port-file --unix --players --config; do
        refuses --port 0 --data link "$option" x.conf-wal
    done
    echo 1 >first
    ln first second
    refuses --port 0 --log first --port-file second
}

test_nor_has_the_usual_data_file() {
    start_on_socket
    data=$(sed -n 's/^games are kept in //p' "$scratch/log")
    stop_server
    cd "${data%/*}"
    refuses --unix "$socket" --log "$data"
    refuses --unix "$socket" --log "$data-shm"
}

test_other_files_can_lie_among_the_opponents() {
    cp tests/opponents/sample.conf "$scratch"
    start_server --opponents "$scratch" --config "$scratch/sample.conf" --log "$scratch/file" \
        --data "$scratch/db" --port-file "$scratch/db.port"
}

test_a_file_name_cannot_start_a_line() {
    expect_exit 1 gridfired --port 0 --players "$scratch/a
b"
    assert_contains " error $scratch/a?b: " "$err"
}

run_tests
