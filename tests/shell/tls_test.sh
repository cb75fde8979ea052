#!/bin/sh
# TLS as users meet it, and the rule that keys do not cross a network in clear. The stream itself
# is tested in net/tls_test.c.
. tests/support/lib.sh
. tests/support/tls.sh

make_players() {
    (umask 077 && gridfire keys --admin ann >"$scratch/players")
}

# Each socket's kind and address, but for IPv6, which a machine may lack.
listeners() {
    sed -n 's/^listening \([^[]*\):[0-9]*$/\1/p' "$scratch/log" | xargs
}

test_the_certificate_and_the_host_are_verified() {
    make_certificate server DNS:localhost
    make_certificate other
    start_tls_server
    expect_exit 0 gridfire send --host localhost --tls-ca "$ca" PING
    expect_exit 0 env SSL_CERT_FILE="$ca" gridfire send --host localhost --tls PING
    expect_exit 2 gridfire send --host localhost --tls PING
    assert_contains 'certificate cannot be trusted: self-signed certificate; get the' "$err"
    wait_until grep -Eq 'a TLS handshake failed: .*unknown ca \(from (127.0.0.1|::1)\)' "$scratch/log"
    expect_exit 2 env SSL_CERT_FILE="$ca" gridfire send --host localhost --tls-ca "$scratch/other.crt" PING
    assert_contains 'certificate cannot be trusted' "$err"
    expect_exit 2 gridfire send --host 127.0.0.1 --tls-ca "$ca" PING
    assert_contains 'IP address mismatch' "$err"
    stop_server
    make_certificate server IP:127.0.0.1
    start_tls_server
    expect_exit 2 gridfire send --host localhost --tls-ca "$ca" PING
    assert_contains 'hostname mismatch' "$err"
    expect_exit 2 gridfire send --tls-ca "$scratch/none" PING
    assert_contains "$scratch/none: No such file" "$err"
    expect_exit 2 gridfire send --tls-ca "$scratch/server.key" PING
    assert_contains 'no whole certificate in PEM form' "$err"
}

test_a_certificate_from_an_authority_may_come_with_its_chain() {
    for link in root:root middle:root server:middle; do
        set -- -CA "$scratch/${link#*:}.crt" -CAkey "$scratch/${link#*:}.key"
        [ "$link" != root:root ] || set --
        openssl req -x509 -newkey ed25519 -nodes -subj "/CN=${link%:*}" -addext subjectAltName=IP:127.0.0.1 \
            -keyout "$scratch/${link%:*}.key" -out "$scratch/${link%:*}.crt" "$@" 2>/dev/null
    done
    cp "$scratch/server.crt" "$scratch/own.crt"
    # As an editor on Windows saves it.
    { printf '\357\273\277'; cat "$scratch/own.crt" "$scratch/middle.crt"; } | sed 's/$/\r/' >"$scratch/server.crt"
    start_tls_server
    for trusted in root own server; do
        assert_equal 'OK pong' "$(gridfire send --tls-ca "$scratch/$trusted.crt" PING)"
    done
    expect_exit 0 env GRIDFIRE_TLS_CA="$scratch/own.crt" /usr/bin/python3 clients/examples/client.py
}

test_the_wrong_port_is_named_as_the_cause() {
    start_tls_server
    for command in 'send PING' stats 'export abc' "watch --html $scratch/page --once"; do
        # shellcheck disable=SC2086 # a list of words
        {
            expect_exit 2 gridfire $command
            assert_contains 'this port speaks only TLS' "$err"
            expect_exit 2 env GRIDFIRE_PORT="$plain_port" GRIDFIRE_TLS=1 gridfire $command
            assert_contains 'that port does not speak TLS' "$err"
        }
    done
    expect_exit 1 gridfire connect -- @hunter
    assert_contains 'this port speaks only TLS' "$err"
}

test_every_subcommand_speaks_tls() {
    start_tls_server
    id=$(gridfire send --tls-ca "$ca" 'NEW battleship' 'PLACE random' 'FIRE B3' RESIGN |
        sed -n '1s/.* id=\([a-z0-9]*\).*/\1/p')
    expect_exit 0 gridfire export --tls-ca "$ca" "$id"
    assert_contains '(B,3)' "$out"
    expect_exit 0 gridfire stats --tls-ca "$ca"
    expect_exit 0 gridfire check --tls-ca "$ca" tests/transcripts/core.txt tests/transcripts/rooms.txt
    expect_exit 0 gridfire arena --tls-ca "$ca" --games 2 @hunter
    expect_exit 0 gridfire bench --tls-ca "$ca" --leave-games 2
    gridfire connect --tls-ca "$ca" --league cup --name ann --games 1 -- @hunter >/dev/null &
    started=$!
    expect_exit 0 gridfire connect --tls-ca "$ca" --league cup --name bob --games 1 -- @random
    expect_exit 0 gridfire watch --tls-ca "$ca" --html "$scratch/page" --once --league cup
    assert_contains '"bob"' "$(cat "$scratch/page")"
    play ann --tls-ca "$ca"
    see Battleship
    assert_lacks handshake "$(cat "$scratch/log")"
}

test_the_environment_asks_for_tls_but_not_of_a_private_server() {
    start_tls_server --unix "$scratch/socket"
    export GRIDFIRE_TLS_CA="$ca"
    assert_equal 'OK pong' "$(gridfire send PING)"
    assert_equal 'OK pong' "$(gridfire send --unix "$scratch/socket" PING)"
    assert_equal 'OK pong' "$(gridfire with -- gridfire send PING)"
    expect_exit 0 gridfire check --local tests/transcripts/core.txt
    expect_exit 2 env GRIDFIRE_TLS=yes gridfire send PING
    assert_contains GRIDFIRE_TLS "$err"
    play ann --local --no-data
    see Battleship
}

test_the_python_sample_speaks_tls_and_gives_up_on_a_certificate_that_it_cannot_trust() {
    start_tls_server --verbose
    expect_exit 1 env GRIDFIRE_TLS=1 /usr/bin/python3 clients/examples/client.py
    assert_contains 'certificate verify failed' "$err"
    expect_exit 0 env GRIDFIRE_TLS_CA="$ca" /usr/bin/python3 clients/examples/client.py
    assert_contains ' shots' "$out"
    assert_equal 2 "$(grep -c 'connected from' "$scratch/log")"
}

test_what_cannot_speak_tls_says_so() {
    start_tls_server --unix "$scratch/socket"
    GRIDFIRE_PORT=$plain_port
    for command in 'gridfire conform --tls' 'env GRIDFIRE_TLS=1 gridfire conform' \
        'gridfire with --tls-port 0 -- true' "gridfire send --tls --unix $scratch/socket PING" \
        'env GRIDFIRE_TLS=1 scripts/dev-tcp.bash' "env GRIDFIRE_TLS_CA=$ca scripts/resume-each-move.sh"; do
        # shellcheck disable=SC2086 # a list of words
        expect_exit 2 $command
        assert_contains TLS "$err"
    done
    expect_exit 2 gridfire check --local --tls tests/transcripts/core.txt
    assert_contains --tls "$err"
}

test_the_shell_library_speaks_tls_and_verifies() {
    make_certificate server IP:127.0.0.1
    start_tls_server
    # shellcheck source=clients/gridfire.sh
    . clients/gridfire.sh
    gf_connect --tls-ca "$ca"
    gf_send NEW robots
    gf_send RESUME "$(gf_get id)"
    gf_redial
    assert_equal resumed "$GF_WORD"
    gf_close
    for arguments in --tls "--tls-ca $ca localhost" "--tls-ca $ca 127.0.0.1 $plain_port" \
        "127.0.0.1 $plain_port --tls" --tls-ca ''; do
        # shellcheck disable=SC2086 # a list of words
        expect_exit 2 gf_connect $arguments
        case $err in *TLS* | *--tls*) ;; *) fail "gf_connect $arguments said: $err" ;; esac
    done
    expect_exit 0 env GRIDFIRE_TLS_CA="$ca" scripts/play-robots.sh seed=1
}

test_a_reload_takes_a_good_pair_and_keeps_the_old_one_after_a_bad_one() {
    make_players
    make_certificate new
    start_tls_server --players "$scratch/players"
    cp "$ca" "$scratch/old.crt"
    cp "$scratch/new.crt" "$ca"
    expect_exit 1 gridfire send --tls-ca "$scratch/old.crt" --key-file "$scratch/players" 'ADMIN reload'
    assert_contains 'ERR bad-config the file of --tls-key: it is not the key of the certificate; the' "$out"
    expect_exit 0 gridfire send --tls-ca "$scratch/old.crt" PING
    cp "$scratch/new.key" "$scratch/server.key"
    expect_exit 0 gridfire send --tls-ca "$scratch/old.crt" --key-file "$scratch/players" 'ADMIN reload' PING
    expect_exit 0 gridfire send --tls-ca "$scratch/new.crt" PING
    rm "$ca"
    kill -s HUP "$server"
    wait_until grep -q "error --tls-cert $ca: No such file" "$scratch/log"
    expect_exit 0 gridfire send --tls-ca "$scratch/new.crt" PING
}

# refuses_pair CERTIFICATE KEY WORDS
refuses_pair() {
    expect_exit 1 gridfired --port 0 --tls-port 0 --tls-cert "$scratch/$1" --tls-key "$scratch/$2"
    assert_contains "$3" "$err"
}

test_a_bad_pair_keeps_the_server_from_starting() {
    make_certificate server
    openssl pkey -in "$scratch/server.key" -aes128 -passout pass:secret -out "$scratch/locked.key"
    openssl genpkey -algorithm ed25519 -out "$scratch/other.key"
    openssl x509 -in "$scratch/server.crt" -key "$scratch/server.key" -days -1 -out "$scratch/expired.crt"
    mkfifo "$scratch/fifo"
    refuses_pair server.key server.key 'no whole certificate'
    refuses_pair server.crt server.crt 'no private key'
    refuses_pair server.crt locked.key 'needs a passphrase'
    refuses_pair server.crt other.key 'not the key of the certificate'
    refuses_pair expired.crt server.key 'has expired'
    refuses_pair fifo server.key 'not a regular file'
    expect_exit 2 gridfired --port 0 --tls-port 0 --tls-cert "$scratch/server.crt"
    assert_contains 'TLS needs all of' "$err"
}

test_a_tls_port_that_is_also_the_plain_port_is_named_as_the_cause() {
    start_tls_server
    stop_server
    expect_exit 1 gridfired --port "$plain_port" --tls-port "$plain_port" --tls-cert "$ca" --tls-key "$scratch/server.key"
    assert_contains 'give the plain one another number with --port' "$err"
}

test_keys_are_not_taken_in_clear_from_other_machines() {
    make_players
    expect_exit 2 gridfired --port 0 --bind 0.0.0.0 --players "$scratch/players"
    assert_contains 'unencrypted, to 0.0.0.0:' "$err"
    assert_contains --plain-login "$err"
    start_server --bind 0.0.0.0 --players "$scratch/players" --plain-login
    assert_equal 'on 0.0.0.0' "$(listeners)"
    stop_server
    start_server --bind 127.0.0.2 --unix "$scratch/socket" --players "$scratch/players"
    stop_server
    start_tls_server --bind 0.0.0.0 --players "$scratch/players"
    assert_equal 'on 127.0.0.1 for TLS on 0.0.0.0' "$(listeners)"
    stop_server
    start_tls_server --bind 0.0.0.0 --players "$scratch/players" --plain-login
    assert_equal 'on 0.0.0.0 for TLS on 0.0.0.0' "$(listeners)"
}

run_tests
