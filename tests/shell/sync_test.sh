#!/bin/sh
# --sync and --no-sync, judged by the server's calls of fsync and fdatasync.
. tests/support/lib.sh

moves=20

# start_server runs this in the background. ASan would insist on being loaded first.
gridfired() {
    exec env LD_PRELOAD="$scratch/spy.so" \
        ASAN_OPTIONS="${ASAN_OPTIONS:-}:verify_asan_link_order=0" "$BUILD/gridfired" "$@"
}

serve_with_spy() {
    ${PRELOAD_CC:-cc} -D_GNU_SOURCE -shared -fPIC -o "$scratch/spy.so" tests/shell/sync_spy.c
    start_server --data "$scratch/games.db" "$@"
}

syncs() {
    grep -c '^synced$' "$scratch/log" || :
}

# Leaves in $synced how many of the moves had a sync between the command and its reply.
play_moves() {
    . clients/gridfire.sh
    gf_connect
    gf_send 'NEW robots seed=2' >/dev/null
    synced=0
    for _ in $(seq "$moves"); do
        before=$(syncs)
        gf_send 'FIRE A1' >/dev/null
        [ "$(syncs)" = "$before" ] || synced=$((synced + 1))
    done
    gf_close
}

test_every_move_reaches_the_disk() {
    serve_with_spy
    play_moves
    assert_equal "$moves" "$synced"
}

# A checkpoint may sync now and then.
test_without_sync_moves_do_not_wait_for_the_disk() {
    serve_with_spy --no-sync
    play_moves
    [ "$synced" -lt "$moves" ] || fail 'every move was synced'
}

run_tests
