#!/bin/sh
# gridfired's command line, start and log.
. tests/support/lib.sh

one_line() {
    assert_equal 1 "$(printf '%s\n' "$1" | grep -c .)"
}

test_help_and_version() {
    expect_exit 0 gridfired --version
    assert_contains 'gridfired 2.' "$out"
    expect_exit 0 gridfired --help
    for option in $(echo "$out" | grep -o -e '--[a-z-]*'); do
        grep -q -e "\`$option" server/README.md || fail "the manual lacks $option"
    done
}

test_a_wrong_option_gets_one_line() {
    for options in --nonsense --port '--port 65536' '--port 1x' '--game-ttl -1' stray --check; do
        # shellcheck disable=SC2086 # a list of options
        expect_exit 2 gridfired $options
        one_line "$err"
    done
}

test_a_port_in_use_gets_one_line() {
    start_server
    expect_exit 1 gridfired --port "$GRIDFIRE_PORT" --max-connections 10
    one_line "$err"
    assert_contains "port $GRIDFIRE_PORT: Address " "$err"
    assert_contains ' in use; stop what uses it' "$err"
}

test_it_listens_on_the_loopback() {
    start_server
    assert_contains "listening on 127.0.0.1:$GRIDFIRE_PORT" "$(cat "$scratch/log")"
    assert_contains "nc 127.0.0.1 $GRIDFIRE_PORT" "$(cat "$scratch/log")"
}

test_it_listens_on_the_loopback_of_ipv6_with_the_same_port() {
    need_ipv6
    start_server
    assert_contains "listening on [::1]:$GRIDFIRE_PORT" "$(cat "$scratch/log")"
    expect_exit 0 gridfire send --host ::1 INFO
}

test_bind_listens_only_there() {
    start_server --bind 127.0.0.2
    expect_exit 0 gridfire send --host 127.0.0.2 INFO
    assert_equal "listening on 127.0.0.2:$GRIDFIRE_PORT" "$(grep listening "$scratch/log")"
}

test_check_passes_the_shipped_opponents_with_no_warning() {
    expect_exit 0 gridfired --check scripts/opponents/*.conf
    assert_equal '' "$err"
}

test_draw_shows_the_fleet_the_shots_and_what_follows() {
    printf '%s\n' 'about Tiny' 'size=5 fleet=3' 'A B2 down' 'A5-C3' 'on hit hunter' 'then expert' >"$scratch/tiny"
    expect_exit 0 gridfired --check --draw "$scratch/tiny" scripts/opponents/pileup.conf
    assert_contains 'Tiny' "$out"
    assert_contains 'B  .  A  .  .  .    B  .  .  .  2  .' "$out"
    assert_contains 'finishes the ship as hunter does' "$out"
    assert_contains 'runs out, it fires as expert does' "$out"
    assert_contains 'C  .  R  R  R  .    C  .  .  1  .  .' "$out"
    expect_exit 0 gridfired --check --draw scripts/opponents/*.conf
    assert_equal '' "$(echo "$out" | awk 'length > 80')"
    expect_exit 2 gridfired --draw "$scratch/tiny"
}

test_check_goes_through_every_file() {
    mkfifo "$scratch/pipe"
    expect_exit 1 gridfired --check tests/opponents/broken.conf "$scratch/pipe" "$scratch/none" \
        tests/opponents/sample.conf
    assert_contains 'tests/opponents/broken.conf:2:3: the frigate has a gap' "$err"
    assert_contains 'minesweeper (M) is missing' "$err"
    assert_contains 'pipe: not a regular file' "$err"
    assert_contains 'none: No such file' "$err"
    assert_contains 'sample.conf:7:14: warning: A1 is a repeated shot' "$err"
    assert_equal 'tests/opponents/sample.conf: ok' "$out"
}

test_wrong_files_stop_the_start() {
    expect_exit 1 gridfired --port 0 --config tests/opponents/broken.conf
    assert_contains 'broken.conf:2:3: ' "$err"
    expect_exit 1 gridfired --port 0 --opponents "$scratch/none"
    one_line "$err"
}

test_the_log_has_no_id_and_none_of_a_clients_text() {
    start_server --verbose
    id=$(gridfire send 'NEW robots' | sed 's/.* id=\([a-z0-9]*\).*/\1/')
    expect_exit 1 gridfire send "RESUME $id" "RESUM $id" "$id" "FIRE $id"
    stop_server
    assert_contains 'RESUME: OK' "$(cat "$scratch/log")"
    assert_lacks "$id" "$(cat "$scratch/log")"
}

# shellcheck disable=SC3045 # dash, bash and busybox all have these options of ulimit
test_the_descriptor_limit_is_raised_or_the_connections_are_lowered() {
    ulimit -S -n 100
    ulimit -H -n 300
    start_server --max-connections 222 # of which one address can have 200
    assert_lacks lowered "$(cat "$scratch/log")"
    expect_exit 0 gridfire bench --connections 200 --seconds 1
    stop_server
    start_server
    assert_contains 'lowered --max-connections to 236' "$(cat "$scratch/log")"
}

test_a_game_expires_by_itself() {
    start_server --game-ttl 1
    assert_contains 'games=1 ' "$(gridfire send 'NEW robots' INFO)"
    wait_until sh -c 'gridfire send INFO | grep -q " games=0 "'
}

run_tests
