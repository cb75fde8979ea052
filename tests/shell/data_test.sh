#!/bin/sh
# The --data file, as an operator meets it.
. tests/support/lib.sh

version_1_file() {
    sqlite3 "$1" <tests/formats/version-1.sql
}

# is_refused FILE WORDS
is_refused() {
    before=$(cksum "$1"*)
    expect_exit 1 timeout 20 gridfired --port 0 --data "$1"
    assert_contains "cannot use $1: " "$err"
    assert_contains "$2" "$err"
    assert_equal "$(echo "$before" | grep -v -e -shm)" "$(cksum "$1"* | grep -v -e -shm)"
}

test_a_version_1_file_opens_whole() {
    version_1_file "$scratch/games.db"
    start_server --data "$scratch/games.db"
    gridfire check --exact tests/formats/version-1.txt
}

test_only_the_owner_may_read_it() {
    version_1_file "$scratch/old.db"
    chmod 644 "$scratch/old.db"
    ln -s old.db "$scratch/link-to-old.db"
    ln -s new.db "$scratch/link-to-new.db"
    for file in new.db old.db; do
        start_server --data "$scratch/link-to-$file"
        gridfire send 'NEW robots'
        assert_equal '600 600 600' "$(stat -c %a "$scratch/$file"* | paste -sd ' ')"
        stop_server
    done
}

test_it_can_be_queried_and_backed_up_while_the_server_runs() {
    start_server --data "$scratch/games.db"
    shots=$(scripts/play-robots.sh name=ann | sed -n 's/^Won in \([0-9]*\).*/\1/p')
    assert_equal "ann|$shots" "$(sqlite3 "$scratch/games.db" 'SELECT name, shots FROM scores')"
    sqlite3 "$scratch/games.db" "VACUUM INTO '$scratch/backup.db'"
    stop_server
    sqlite3 "$scratch/backup.db" "UPDATE scores SET name = 'a b' || char(10) || 'OK'"
    start_server --data "$scratch/backup.db"
    assert_contains "ROW rank=1 name=a_b_OK shots=$shots date=" "$(gridfire send 'SCORES robots')"
    assert_contains ' games=1 ' "$(gridfire send INFO)"
}

test_a_game_keeps_its_script_though_the_file_has_changed() {
    cp tests/opponents/sniper.conf "$scratch/enemy.conf"
    start_server --data "$scratch/games.db" --config "$scratch/enemy.conf"
    id=$(gridfire send 'NEW battleship' 'PLACE random' 'FIRE A1' | sed -n 's/.* id=\([a-z0-9]*\).*/\1/p')
    kill_server
    cp scripts/opponents/huddle.conf "$scratch/enemy.conf"
    start_server --data "$scratch/games.db" --config "$scratch/enemy.conf"
    expect_exit 0 gridfire send --resume "$id" 'FIRE A9'
    assert_contains 'OK hit cell=A9' "$out"
    assert_contains 'enemy_cell=A2' "$out"
}

test_a_file_that_another_server_holds_is_refused() {
    start_server --data "$scratch/games.db"
    is_refused "$scratch/games.db" 'in use by another server'
    expect_exit 0 gridfire send 'NEW robots'
}

test_a_file_that_is_not_ours_is_refused() {
    echo 'Dear diary' >"$scratch/notes"
    is_refused "$scratch/notes" 'not a Gridfire data file'
    sqlite3 "$scratch/other.db" 'CREATE TABLE games (x)'
    is_refused "$scratch/other.db" 'not a Gridfire data file'
    mkfifo "$scratch/pipe"
    expect_exit 1 gridfired --port 0 --data "$scratch/pipe"
    expect_exit 1 gridfired --port 0 --data "$scratch/no/such/folder"
}

test_a_newer_file_is_refused_even_after_a_crash() {
    start_server --data "$scratch/games.db"
    gridfire send 'NEW robots'
    sqlite3 "$scratch/games.db" 'PRAGMA user_version = 99'
    kill_server
    is_refused "$scratch/games.db" 'version 99, from a newer Gridfire'
}

test_a_damaged_file_is_refused() {
    for damage in 'DROP TABLE results' "UPDATE games SET fleet = 'A1:E5' WHERE fleet NOT NULL" \
        "UPDATE games SET shots = x'ff'" "UPDATE games SET robots = 'Z9+,-,-,-,-'" \
        "UPDATE games SET id = 'x'" 'DELETE FROM games WHERE is_first' \
        "UPDATE games SET opponent = 'gone', script = NULL" 'UPDATE games SET is_first = 1'; do
        rm -f "$scratch/games.db"
        version_1_file "$scratch/games.db"
        sqlite3 "$scratch/games.db" "$damage"
        is_refused "$scratch/games.db" damaged
    done
    version_1_file "$scratch/torn.db"
    cp "$scratch/torn.db" "$scratch/cut.db"
    yes | dd of="$scratch/torn.db" bs=4096 seek=4 count=1 conv=notrunc iflag=fullblock 2>/dev/null
    is_refused "$scratch/torn.db" damaged
    truncate -s 9000 "$scratch/cut.db"
    is_refused "$scratch/cut.db" damaged
}

test_changes_are_refused_while_commits_fail() {
    start_server --data "$scratch/games.db"
    mkfifo "$scratch/sql"
    sqlite3 "$scratch/games.db" <"$scratch/sql" >"$scratch/locked" &
    exec 3>"$scratch/sql"
    echo "BEGIN IMMEDIATE; SELECT 'locked';" >&3
    wait_until grep -q locked "$scratch/locked"
    gridfire send 'NEW robots' 3>&- &
    unlucky=$!
    wait_until grep -q 'cannot write' "$scratch/log"
    gridfire check --exact tests/harness/storage.txt
    exec 3>&-
    wait "$unlucky"
}

test_closed_standard_streams_do_not_become_the_file() {
    start_server --data "$scratch/games.db"
    keep_port
    stop_server
    gridfired --port "$GRIDFIRE_PORT" --data "$scratch/games.db" --verbose <&- >&- 2>&- &
    server=$!
    wait_until gridfire send 'NEW robots'
    for stream in 0 1 2; do
        assert_equal /dev/null "$(readlink "/proc/$server/fd/$stream")"
    done
    stop_server
    start_server --data "$scratch/games.db"
    assert_contains ' games=1 ' "$(gridfire send INFO)"
}

test_a_log_that_begins_with_a_change_of_schema_is_the_files_own() {
    for change in VACUUM 'BEGIN; CREATE TABLE a (x); CREATE TABLE b (x); COMMIT'; do
        rm -f "$scratch/games.db"*
        version_1_file "$scratch/games.db"
        sqlite3 "$scratch/games.db" 'PRAGMA journal_mode = WAL'
        sqlite3 "$scratch/games.db" '.dbconfig no_ckpt_on_close on' "$change"
        [ -s "$scratch/games.db-wal" ] || fail 'no log was left'
        start_server --data "$scratch/games.db"
        gridfire check --exact tests/formats/version-1.txt
        stop_server
    done
}

test_a_slow_start_counts_against_no_game() {
    version_1_file "$scratch/games.db"
    sqlite3 "$scratch/games.db" 'BEGIN EXCLUSIVE' ".system touch $scratch/locked; sleep 1.6" &
    wait_until test -e "$scratch/locked"
    start_server --data "$scratch/games.db" --game-ttl 1
    assert_contains ' games=9 ' "$(gridfire send INFO)"
}

test_without_data_no_file_is_touched() {
    mkdir "$scratch/empty"
    cd "$scratch/empty"
    start_server >/dev/null
    "$OLDPWD/scripts/play-robots.sh" name=ann >/dev/null
    assert_contains 'name=ann' "$(gridfire send 'SCORES robots')"
    assert_equal '' "$(find . "/proc/$server/fd" -type f -o -lname '/*' ! -lname /dev/null ! -lname "$scratch/log")"
}

test_a_win_after_a_restart_is_a_score_only_if_it_took_no_hint() {
    start_server --data "$scratch/games.db"
    ann=$(gridfire send 'NEW battleship opponent=practice name=ann' | sed 's/.* id=\([a-z0-9]*\).*/\1/')
    bob=$(gridfire send 'NEW battleship opponent=practice name=bob' | sed 's/.* id=\([a-z0-9]*\).*/\1/')
    # The hint comes by itself, or it could be stored along with the start of its game.
    expect_exit 0 gridfire send --resume "$ann" HINT
    kill_server
    start_server --data "$scratch/games.db"
    for square in $(seq 0 99); do echo "FIRE $((square / 10 + 1)),$((square % 10 + 1))"; done >"$scratch/sweep"
    for id in "$ann" "$bob"; do
        assert_contains ' state=won ' "$(gridfire send --resume "$id" <"$scratch/sweep")"
    done
    assert_equal bob "$(gridfire send 'SCORES battleship' | sed -n 's/.* name=\([^ ]*\).*/\1/p')"
}

run_tests
