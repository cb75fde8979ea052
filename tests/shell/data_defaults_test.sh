#!/bin/sh
# What a server keeps, and where, when it is given no option for that.
. tests/support/data.sh

restart() {
    keep_port
    kill_server
    start_server --port "$GRIDFIRE_PORT" "$@"
}

on_a_fixed_port() {
    start_server
    restart "$@"
}

kept_in() {
    sed -n 's/^games are kept in //p' "$scratch/log"
}

id_of_a_game() {
    gridfire send 'NEW robots seed=2' 'FIRE A1' | sed -n 's/^OK new.* id=\([a-z0-9]*\).*/\1/p'
}

test_games_and_scores_on_a_fixed_port_outlive_the_server() {
    on_a_fixed_port
    assert_equal "$XDG_STATE_HOME/gridfire/port-$GRIDFIRE_PORT.db" "$(kept_in)"
    assert_equal 700 "$(stat -c %a "$XDG_STATE_HOME/gridfire")"
    id=$(id_of_a_game)
    scripts/play-robots.sh name=ann >/dev/null
    restart
    assert_contains ' shots=1 ' "$(gridfire send "RESUME $id")"
    assert_contains ' name=ann ' "$(gridfire send 'SCORES robots')"
    expect_exit 0 gridfired --port "$GRIDFIRE_PORT" --backup "$scratch/copy.db"
    assert_contains '(games: 2, scores: 1,' "$out"
}

test_the_folder_is_under_the_home_unless_an_absolute_one_is_named() {
    export HOME="$scratch/home" XDG_STATE_HOME=relative
    on_a_fixed_port
    assert_equal "$HOME/.local/state/gridfire/port-$GRIDFIRE_PORT.db" "$(kept_in)"
    for home in '' /dev/null; do
        expect_exit 1 env HOME="$home" gridfired --port "$GRIDFIRE_PORT"
        assert_contains 'give --data FILE, or --no-data' "$err"
    done
}

test_each_address_has_a_file_of_its_own() {
    on_a_fixed_port
    started=$server
    start_server --port "$GRIDFIRE_PORT" --bind 127.0.0.2
    for folder in a b; do
        started="$started $server"
        mkdir "$scratch/$folder"
        socket=$scratch/$folder/socket
        start_on_socket
    done
    file=$(kept_in)
    assert_equal 4 "$(find "$XDG_STATE_HOME" -name '*.db' | wc -l)"
    stop_server
    cd "$scratch/b"
    socket=socket
    start_on_socket
    assert_equal "$file" "$(kept_in)"
}

test_throwaway_servers_keep_nothing() {
    on_a_fixed_port --no-data
    add_game
    assert_contains ' game_ttl=3600 ' "$(gridfire send INFO)"
    gridfire with --unix "$scratch/socket" -- gridfire send 'NEW robots'
    gridfire check --local tests/transcripts/robots.txt
    [ ! -e "$XDG_STATE_HOME" ] || fail "they left $(ls -R "$XDG_STATE_HOME")"
}

test_each_offer_of_resume_says_for_how_long() {
    on_a_fixed_port --idle-timeout 1
    assert_contains ' game_ttl=2592000 ' "$(gridfire send INFO)"
    for commands in 'NEW robots\nQUIT' 'HELP resume\nQUIT' 'NEW robots\nPLAY\nRESIGN\nQUIT' 'NEW robots'; do
        printf '%b\n' "$commands" | nc.openbsd 127.0.0.1 "$GRIDFIRE_PORT" >"$scratch/said"
        expect_exit 0 grep -i 'resume.* 30 days\| 30 days.*resume' "$scratch/said"
        assert_equal '' "$(awk 'length > 80' "$scratch/out")"
    done
}

test_play_mode_gives_the_ids_that_a_player_will_need() {
    start_server
    said=$(printf 'PLAY\nname hal\nnew battleship adaptive\nrandom\nresign\nquit\n' |
        nc.openbsd 127.0.0.1 "$GRIDFIRE_PORT")
    id=$(echo "$said" | sed -n 's/.*within 1 hour, connect and type RESUME \([a-z0-9]*\).*/\1/p')
    assert_contains "first type: habits $id" "$said"
    assert_contains ' games=1' "$(gridfire send "HABITS $id")"
}

test_a_start_that_leaves_a_bound_out_keeps_it() {
    data=$scratch/games.db
    start_server --data "$data" --archive 200000 --keep-games 3
    stop_server
    sqlite3 "$data" "INSERT INTO archive (game) SELECT 'robots' FROM generate_series(1, 100100)"
    start_server --data "$data"
    expect_exit 0 gridfire send 'NEW robots' 'NEW robots'
    assert_equal 100101 "$(sqlite3 "$data" 'SELECT count(*) FROM archive')"
    for _ in 1 2 3 4; do add_game; done
    wait_until sh -c 'gridfire send INFO | grep " games=3 "'
}

test_a_name_keeps_its_owner_until_a_players_file_says_otherwise() {
    gridfire keys ann bob >"$scratch/players"
    on_a_fixed_port --players "$scratch/players"
    gridfire send PING
    restart
    assert_contains '2 names in the data file have owners' "$(cat "$scratch/log")"
    for command in 'NEW robots name=ann' 'NEW battleship league=cup name=bob' "LOGIN $(head -n 1 "$scratch/players")"; do
        expect_exit 1 gridfire send "$command"
        assert_contains 'ERR denied' "$out"
    done
    sed -i /^bob/d "$scratch/players"
    restart --players "$scratch/players"
    gridfire send PING
    restart
    expect_exit 0 gridfire send 'NEW robots name=bob'
    expect_exit 1 gridfire send 'NEW robots name=ann'
}

test_a_hard_limit_still_counts_a_game_that_was_left() {
    for limit in --max-games --max-games-per-address; do
        start_server --data "$scratch/games$limit.db" "$limit" 1
        add_game
        before=$(gridfire send INFO | sed 's/.* uptime=\([0-9]*\) .*/\1/')
        wait_until sh -c "[ \$(gridfire send INFO | sed 's/.* uptime=\([0-9]*\) .*/\1/') -gt $((before + 1)) ]"
        expect_exit 1 gridfire send 'NEW robots'
        assert_contains 'ERR busy' "$out"
        stop_server
    done
}

# ASan would insist on being loaded first.
test_the_lock_works_where_flock_shares_its_table() {
    ${PRELOAD_CC:-cc} -D_GNU_SOURCE -shared -fPIC -o "$scratch/locks.so" tests/shell/shared_locks.c
    mkdir "$scratch/bin"
    printf '#!/bin/sh\nexec env LD_PRELOAD="%s" ASAN_OPTIONS="%s" "%s" "$@"\n' "$scratch/locks.so" \
        "${ASAN_OPTIONS:-}:verify_asan_link_order=0" "$BUILD/gridfired" >"$scratch/bin/gridfired"
    chmod +x "$scratch/bin/gridfired"
    PATH=$scratch/bin:$PATH
    serve
    add_game
    assert_equal 1 "$(sqlite3 "$data" 'SELECT count(*) FROM games')"
    expect_exit 1 timeout 20 gridfired --port 0 --data "$data"
    assert_contains 'in use by another server' "$err"
}

test_a_file_that_the_last_release_serves_is_left_alone() {
    sqlite3 "$scratch/games.db" <tests/formats/version-4.sql
    expect_exit 1 flock "$scratch/games.db" timeout 20 gridfired --port 0 --data "$scratch/games.db"
    assert_contains 'in use by another server' "$err"
}

run_tests
