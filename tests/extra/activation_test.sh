#!/bin/sh
# The sockets that systemd opens for the server.
. tests/support/lib.sh
. tests/support/tls.sh

# activate [OPTION...] COMMAND...: it starts at the first connection.
activate() {
    systemd-socket-activate -E ASAN_OPTIONS -E UBSAN_OPTIONS -E LIBEV_FLAGS -E XDG_STATE_HOME "$@" 2>"$scratch/log" &
    server=$!
    wait_until grep -q '^Listening on' "$scratch/log"
}

# systemd-socket-activate takes no port 0.
find_free_port() {
    start_server
    keep_port
    stop_server
}

test_sockets_from_systemd_take_the_place_of_the_default_ones() {
    find_free_port
    activate -l "127.0.0.1:$GRIDFIRE_PORT" -l "$scratch/socket" gridfired --port-file "$scratch/port"
    assert_equal 'OK pong' "$(gridfire send PING)"
    assert_equal 'OK pong' "$(gridfire send --unix "$scratch/socket" PING)"
    assert_equal "listening on 127.0.0.1:$GRIDFIRE_PORT
listening on $scratch/socket" "$(grep '^listening' "$scratch/log")"
    assert_equal "$GRIDFIRE_PORT" "$(cat "$scratch/port")"
    assert_contains "kept in $XDG_STATE_HOME/gridfire/port-$GRIDFIRE_PORT.db" "$(cat "$scratch/log")"
    stop_server
    [ -S "$scratch/socket" ] || fail "the server removed systemd's socket"
}

test_options_add_to_the_sockets_from_systemd() {
    activate -l "$scratch/socket" gridfired --port 0 --port-file "$scratch/port"
    assert_equal 'OK pong' "$(gridfire send --unix "$scratch/socket" PING)"
    assert_equal 'OK pong' "$(gridfire send --port "$(cat "$scratch/port")" PING)"
}

test_ipv4_clients_of_an_ipv6_socket_are_told_apart() {
    need_ipv6
    find_free_port
    activate -l "[::ffff:127.0.0.1]:$GRIDFIRE_PORT" gridfired --max-games-per-address 1
    for answer in '2 OK new' '3 OK new' '2 ERR busy'; do
        assert_contains "${answer#* }" "$(printf 'NEW robots\nQUIT\n' |
            nc.openbsd -s "127.0.0.${answer%% *}" 127.0.0.1 "$GRIDFIRE_PORT")"
    done
}

test_a_socket_from_systemd_with_the_tls_port_speaks_tls() {
    find_free_port
    make_certificate server
    (umask 077 && gridfire keys ann >"$scratch/players")
    activate -l "0.0.0.0:$GRIDFIRE_PORT" gridfired --players "$scratch/players" \
        --tls-port "$GRIDFIRE_PORT" --tls-cert "$scratch/server.crt" --tls-key "$scratch/server.key"
    assert_equal 'OK pong' "$(gridfire send --tls-ca "$scratch/server.crt" PING)"
    assert_equal "listening for TLS on 0.0.0.0:$GRIDFIRE_PORT" "$(grep '^listening' "$scratch/log")"
}

test_a_plain_socket_from_systemd_takes_no_keys_from_other_machines() {
    find_free_port
    (umask 077 && gridfire keys ann >"$scratch/players")
    activate -l "0.0.0.0:$GRIDFIRE_PORT" gridfired --players "$scratch/players"
    expect_exit 2 gridfire send PING
    status=0
    wait "$server" || status=$?
    server=''
    assert_equal 2 "$status"
    assert_contains "make that socket's port the --tls-port, or add --plain-login" "$(cat "$scratch/log")"
}

test_a_socket_from_systemd_of_the_wrong_kind_is_refused() {
    activate --datagram -l "$scratch/socket" gridfired
    echo PING | socat - "UNIX-SENDTO:$scratch/socket"
    status=0
    wait "$server" || status=$?
    server=''
    assert_equal 1 "$status"
    assert_contains 'descriptor 3 of LISTEN_FDS is no listening stream socket' "$(cat "$scratch/log")"
}

run_tests
