#!/bin/sh
# Unix sockets, what systemd is told, and the port file.
. tests/support/lib.sh

mode_of() {
    stat -c %a "$1"
}

test_a_unix_socket_is_private_opens_no_port_and_goes_with_the_server() {
    start_on_socket
    assert_equal "listening on $socket" "$(grep listening "$scratch/log")"
    assert_equal 600 "$(mode_of "$socket")"
    assert_contains 'OK pong' "$(printf 'PING\nQUIT\n' | nc.openbsd -U "$socket")"
    stop_server
    [ ! -e "$socket" ] || fail 'the socket is still there'
}

test_the_mode_holds_whatever_the_umask_and_tcp_can_be_added() {
    umask 077
    start_on_socket --unix-mode 0666 --port 0 --port-file "$scratch/port"
    assert_equal 666 "$(mode_of "$socket")"
    id=$(gridfire send --unix "$socket" 'NEW robots' | sed 's/.* id=\([^ ]*\).*/\1/')
    expect_exit 0 gridfire send --port "$(cat "$scratch/port")" --resume "$id" 'FIRE A1'
}

test_wrong_socket_options_are_refused() {
    for mode in '' 9 1777 -1 rw 6x; do
        expect_exit 2 gridfired --unix "$scratch/socket" --unix-mode "$mode"
        assert_contains 'in octal' "$err"
    done
    expect_exit 2 gridfired --unix-mode 600
    expect_exit 2 gridfired --unix ''
    expect_exit 2 gridfired --unix "$(printf '%0200d' 0)"
    assert_contains '--unix takes a path of 1 to' "$err"
    expect_exit 1 gridfired --unix "$scratch/none/socket"
    assert_contains 'No such file or directory' "$err"
}

test_a_stale_socket_is_replaced() {
    start_on_socket
    kill_server
    [ -S "$socket" ] || fail 'no stale socket is left'
    start_on_socket
    assert_equal 'OK pong' "$(gridfire send --unix "$socket" PING)"
}

test_a_live_socket_or_another_file_is_not_replaced() {
    start_on_socket
    expect_exit 1 gridfired --unix "$socket"
    assert_contains 'in use by another server' "$err"
    expect_exit 1 gridfired --unix "$socket" --no-data
    assert_contains 'the socket is in use' "$err"
    assert_equal 'OK pong' "$(gridfire send --unix "$socket" PING)"
    echo precious >"$scratch/file"
    mkdir "$scratch/folder"
    ln -s nowhere "$scratch/link"
    for name in file folder link; do
        expect_exit 1 gridfired --unix "$scratch/$name"
        assert_contains 'no socket has that name' "$err"
    done
    assert_equal 'precious nowhere' "$(cat "$scratch/file") $(readlink "$scratch/link")"
}

test_a_server_leaves_the_socket_and_port_file_of_its_successor() {
    start_on_socket --port 0 --port-file "$scratch/port"
    first=$server
    rm "$socket"
    start_on_socket --port 0 --port-file "$scratch/port"
    kill "$first"
    wait "$first"
    assert_equal 'OK pong' "$(gridfire send --unix "$socket" PING)"
    assert_equal 'OK pong' "$(gridfire send --port "$(cat "$scratch/port")" PING)"
}

test_all_clients_of_a_socket_count_as_one_address() {
    start_on_socket --max-games-per-address 1 --port 0 --port-file "$scratch/port"
    expect_exit 0 gridfire send --unix "$socket" 'NEW robots'
    expect_exit 1 gridfire send --unix "$socket" 'NEW robots'
    assert_contains 'ERR busy your address' "$out"
    expect_exit 0 gridfire send --port "$(cat "$scratch/port")" 'NEW robots'
}

test_every_client_takes_a_socket() {
    start_on_socket
    id=$(gridfire send --unix "$socket" 'NEW battleship' 'PLACE random' RESIGN |
        sed -n '1s/.* id=\([^ ]*\).*/\1/p')
    expect_exit 0 gridfire export --unix "$socket" "$id"
    expect_exit 0 gridfire stats --unix "$socket"
    expect_exit 0 gridfire watch --unix "$socket" --html "$scratch/page" --once
    expect_exit 0 gridfire bench --unix "$socket" --connections 2 --seconds 1
    expect_exit 0 gridfire arena --unix "$socket" --games 2 -- "$BUILD/bots/hunter"
    expect_exit 0 gridfire connect --unix "$socket" --games 1 -- "$BUILD/bots/hunter"
    printf '> PING\n< OK pong\n' >"$scratch/ping.txt"
    expect_exit 0 gridfire check --unix "$socket" "$scratch/ping.txt"
}

test_the_full_screen_client_says_how_to_resume_on_a_socket() {
    socket="$scratch/it's a socket"
    start_on_socket
    id=$(gridfire send --unix "$socket" 'NEW robots' | sed 's/.* id=\([^ ]*\).*/\1/')
    play ann --unix "\"$socket\"" --resume "$id"
    see Robot
    press q
    see "--unix '$scratch/it'\\''s a socket' --resume $id"
}

test_options_come_before_the_environment_and_a_socket_before_a_port() {
    start_on_socket --port 0 --port-file "$scratch/port"
    expect_exit 0 env GRIDFIRE_UNIX="$socket" GRIDFIRE_PORT=none gridfire send PING
    expect_exit 0 env GRIDFIRE_UNIX="$scratch/none" gridfire send --port "$(cat "$scratch/port")" PING
    expect_exit 0 env GRIDFIRE_UNIX="$scratch/none" gridfire with -- gridfire send PING
    expect_exit 2 gridfire send --unix "$socket" --port 1 PING
    assert_contains 'leave out --host and --port' "$err"
    expect_exit 2 gridfire send --unix "$scratch/none" PING
    assert_contains "cannot connect to $scratch/none" "$err"
}

test_the_port_file_comes_when_the_server_is_ready_and_goes_with_it() {
    mkdir "$scratch/run"
    gridfired --port 0 --port-file "$scratch/run/port" --data "$scratch/db" 2>"$scratch/log" &
    server=$!
    wait_until test -e "$scratch/run/port"
    assert_equal 'OK pong' "$(gridfire send --port "$(cat "$scratch/run/port")" PING)"
    assert_equal port "$(ls "$scratch/run")"
    stop_server
    assert_equal '' "$(ls "$scratch/run")"
}

test_the_port_file_replaces_only_a_port_file() {
    echo 1 >"$scratch/port"
    start_server --port-file "$scratch/port"
    assert_equal "$GRIDFIRE_PORT" "$(cat "$scratch/port")"
    expect_exit 1 gridfired --port "$GRIDFIRE_PORT" --port-file "$scratch/port"
    assert_equal "$GRIDFIRE_PORT" "$(cat "$scratch/port")"
    echo note >"$scratch/file"
    for name in file db .; do
        # The first round makes the data file, and the second names it as another server's.
        if [ "$name" = file ]; then data=db; else data=other.db; fi
        expect_exit 1 gridfired --port 0 --data "$scratch/$data" --port-file "$scratch/$name"
        assert_contains 'something other than a port file' "$err"
    done
    assert_equal 'note ok' "$(cat "$scratch/file") $(sqlite3 "$scratch/db" 'PRAGMA integrity_check')"
    expect_exit 1 gridfired --port 0 --unix "$scratch/socket" --port-file "$scratch/none/port"
    assert_lacks listening "$err"
    [ ! -e "$scratch/socket" ] || fail 'a server that did not start left its socket'
    expect_exit 2 gridfired --unix "$scratch/socket" --port-file "$scratch/other"
    assert_contains 'add --port' "$err"
}

test_sockets_meant_for_another_process_are_ignored() {
    export LISTEN_PID=1 LISTEN_FDS=1
    start_server
    assert_equal 'OK pong' "$(gridfire send PING)"
}

# hear_notifications ADDRESS: as socat names it. They go to $scratch/heard.
hear_notifications() {
    timeout 60 socat -d -d -u "$1" - >"$scratch/heard" 2>"$scratch/socat" &
    hearer=$!
    wait_until grep -q 'starting data transfer' "$scratch/socat"
}

check_notifications() {
    start_server
    wait_until grep -qx 'READY=1' "$scratch/heard"
    gridfire with -- true
    stop_server
    wait_until grep -q STOPPING "$scratch/heard"
    kill "$hearer"
    assert_equal 'READY=1STOPPING=1' "$(cat "$scratch/heard")"
}

test_systemd_hears_when_it_is_ready_and_when_it_stops() {
    export NOTIFY_SOCKET="$scratch/notify"
    hear_notifications "UNIX-RECV:$NOTIFY_SOCKET"
    check_notifications
}

test_systemd_can_listen_in_the_abstract_namespace() {
    export NOTIFY_SOCKET="@$scratch"
    hear_notifications "ABSTRACT-RECV:$scratch"
    check_notifications
}

test_a_notification_that_fails_is_logged() {
    export NOTIFY_SOCKET="$scratch/none"
    start_server
    wait_until grep -q 'warning cannot send READY=1 to NOTIFY_SOCKET' "$scratch/log"
}

run_tests
