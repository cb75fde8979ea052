#!/bin/sh
# The systemd units, as far as they can be judged without running them; package_test.sh runs them.
. tests/support/lib.sh
. tests/support/tls.sh

service=server/gridfired.service

install_units() {
    BUILD=$BUILD sh scripts/install.sh install '' "$scratch/a prefix" >/dev/null
    units="$scratch/a prefix/lib/systemd/system"
}

test_systemd_finds_no_fault() {
    install_units
    expect_exit 0 systemd-analyze verify --man=no "$units/gridfired.service" "$units/gridfired.socket"
    assert_equal '' "$out$err"
}

test_the_exposure_is_2_or_lower() {
    install_units
    expect_exit 0 systemd-analyze security --offline=true --threshold=20 "$units/gridfired.service"
    assert_contains 'Overall exposure level' "$out"
}

# calls_in NAME...: the system calls, with each @group spelt out.
calls_in() {
    for member; do
        # shellcheck disable=SC2046 # a list of words
        case $member in
        @*) calls_in $(systemd-analyze syscall-filter "$member" | sed -n 's/^  *\([@a-z_][^ ]*\)$/\1/p') ;;
        *) echo "$member" ;;
        esac
    done
}

# shellcheck disable=SC2046 # lists of words
allowed_calls() {
    calls_in $(sed -n 's/^SystemCallFilter=~//p' "$service") | sort -u >"$scratch/denied"
    calls_in $(sed -n 's/^SystemCallFilter=\([^~]\)/\1/p' "$service") | sort -u | comm -23 - "$scratch/denied"
}

# Not as root, for whom SQLite makes other calls. LeakSanitizer cannot work under strace.
traced() {
    [ "$(id -u)" != 0 ] || set -- setpriv --reuid nobody --regid nogroup --clear-groups "$@"
    set -- "$@" --data "$home/games.db"
    ASAN_OPTIONS=detect_leaks=0 exec strace -f -qq -A -o "$scratch/trace" "$@"
}

play_everything() {
    gridfire send 'NEW robots' 'FIRE A1' 'NEW battleship opponent=huddle' 'PLACE random' HINT 'FIRE A1' RESIGN \
        'NEW battleship opponent=adaptive' HISTORY 'SCORES robots' INFO STATS >/dev/null
    gridfire send --unix "$home/socket" PING >/dev/null
    gridfire connect --league cup --key-file "$scratch/bob" --games 2 -- @hunter >/dev/null 2>&1 &
    gridfire connect --league cup --key-file "$scratch/ann" --games 2 -- @expert >/dev/null 2>&1
    wait $!
    gridfire send --key-file "$scratch/ann" 'STANDINGS league=cup' 'ADMIN connections' 'ADMIN close cup' >/dev/null
}

test_the_server_does_nothing_that_the_service_forbids() {
    home=$scratch/home
    mkdir "$home"
    cp -R "$BUILD/gridfired" scripts/opponents "$home"
    (
        umask 077
        gridfire keys --admin ann >"$scratch/ann"
        gridfire keys bob >"$scratch/bob"
        cat "$scratch/ann" "$scratch/bob" >"$home/players"
    )
    make_certificate server
    cp "$scratch/server.crt" "$scratch/server.key" "$home"
    [ "$(id -u)" != 0 ] || { chmod 711 "$scratch"; chown -R nobody "$home"; }
    NOTIFY_SOCKET=$home/notify traced "$home/gridfired" --sync --verbose --bind 127.0.0.1 --port 0 \
        --unix "$home/socket" --port-file "$home/port" --log "$home/log" \
        --tls-port 0 --tls-cert "$home/server.crt" --tls-key "$home/server.key" \
        --players "$home/players" --opponents "$home/opponents" 2>"$scratch/log" &
    tracer=$!
    wait_until test -s "$home/port"
    server=$(sed -n '1s/ .*//p' "$scratch/trace")
    GRIDFIRE_PORT=$(cat "$home/port")
    export GRIDFIRE_PORT
    play_everything
    tls_port=$(sed -n 's/^listening for TLS on .*://p' "$scratch/log")
    assert_equal 'OK pong' "$(gridfire send --port "$tls_port" --tls-ca "$home/server.crt" PING)"
    mv "$home/log" "$home/log.1"
    kill -s HUP "$server"
    wait_until test -e "$home/log"
    (traced "$home/gridfired" --backup "$home/copy.db") >/dev/null
    # With its file gone, it writes a rescue copy as it stops.
    rm "$home/games.db"
    kill -s TERM "$server"
    wait "$tracer" || :
    server=''
    ls "$home"/games.db.rescue-* >/dev/null
    (traced "$home/gridfired" --restore "$home/copy.db") >/dev/null

    # Each process counts from where it becomes the server.
    awk '/execve\("[^"]*gridfired"/ { is_server[$1] = 1 } is_server[$1]' "$scratch/trace" >"$scratch/calls"
    sed -n 's/^[0-9]* *\([a-z0-9_]*\)(.*/\1/p' "$scratch/calls" | sort -u >"$scratch/made"
    assert_contains fsync "$(cat "$scratch/made")"
    allowed_calls >"$scratch/allowed"
    assert_lacks fchown "$(cat "$scratch/allowed")"
    assert_equal '' "$(comm -23 "$scratch/made" "$scratch/allowed")"
    expect_exit 1 grep 'PROT_WRITE|PROT_EXEC\|mprotect(.*PROT_EXEC' "$scratch/calls"
    families=$(sed -n 's/^RestrictAddressFamilies=//p' "$service")
    assert_contains ' socket(AF_INET,' "$(cat "$scratch/calls")"
    sed -n 's/^[0-9]* *socket[a-z]*(\([A-Z0-9_]*\),.*/\1/p' "$scratch/calls" | while read -r family; do
        assert_contains " $family " " $families "
    done
}

run_tests
