#!/bin/sh
# Other people's TLS clients, run as the manual says.
. tests/support/lib.sh
. tests/support/tls.sh

test_ncat_and_s_client_play() {
    start_tls_server
    printf '%s\n' 'NEW robots seed=22' 'FIRE B1' 'FIRE B4' 'FIRE D1' 'FIRE C2' QUIT >"$scratch/game"
    for client in "ncat --ssl 127.0.0.1 $GRIDFIRE_PORT" \
        "ncat --ssl-verify --ssl-trustfile $ca localhost $GRIDFIRE_PORT" \
        "openssl s_client -quiet -tls1_2 -CAfile $ca -connect 127.0.0.1:$GRIDFIRE_PORT" \
        "openssl s_client -quiet -verify_return_error -CAfile $ca -verify_hostname localhost -connect localhost:$GRIDFIRE_PORT"; do
        # shellcheck disable=SC2086 # a list of words
        expect_exit 0 $client <"$scratch/game"
        assert_contains 'Welcome to Gridfire' "$out"
        assert_contains state=won "$out"
        assert_lacks error "$err"
    done
}

run_tests
