#!/bin/sh
# What happens to the --data file while it is served.
. tests/support/data.sh

refuses_changes() {
    logs "$1.*no change is accepted"
    expect_exit 1 gridfire send 'NEW robots'
    assert_contains 'ERR storage' "$out$err"
}

rescue_copy() {
    sed -n 's/.* warning saved the games .* as //p' "$scratch/log"
}

test_what_is_moved_back_works_again() {
    for name in folder folder/games.db folder/games.db-wal folder/games.db-shm; do
        serve
        mv "$scratch/$name" "$scratch/away"
        refuses_changes moved
        mv "$scratch/away" "$scratch/$name"
        logs 'works again'
        add_game
        kill_server
    done
    serve
    has_games 4
}

test_a_renamed_file_is_whole_without_its_log() {
    serve
    add_game
    mv "$data" "$scratch/new.db"
    ln -s ../new.db "$data"
    refuses_changes moved
    kill_server
    serve
    has_games 1
}

test_a_link_that_is_pointed_elsewhere_is_noticed() {
    mkdir "$scratch/a" "$scratch/b"
    ln -s a "$scratch/link"
    start_server --data "$scratch/link/games.db"
    ln -sfn b "$scratch/link"
    refuses_changes 'a link'
}

test_a_deleted_log_loses_nothing() {
    for suffix in -wal -shm; do
        serve
        add_game
        rm "$data$suffix"
        refuses_changes "$suffix file"
        kill_server
    done
    serve
    has_games 2
}

test_a_deleted_file_or_folder_leaves_a_rescue_copy() {
    for name in folder/games.db folder; do
        serve
        add_game
        rm -r "${scratch:?}/$name"
        refuses_changes deleted
        stop_server
        mkdir -p "$scratch/folder"
        gridfired --data "$data" --restore "$(rescue_copy)"
    done
    serve
    has_games 2
}

test_a_start_with_no_games_mentions_a_rescue_copy() {
    serve
    add_game
    rm "$data"
    stop_server
    copy=$(rescue_copy)
    for _ in new_file empty_file; do
        serve
        assert_contains "rescue copy ${copy##*/} " "$(cat "$scratch/log")"
        stop_server
    done
    gridfired --data "$data" --restore "$copy"
    serve
    assert_lacks rescue "$(cat "$scratch/log")"
}

test_a_file_that_takes_its_place_is_left_alone() {
    for how in mv cp; do
        start_server --data "$scratch/other-$how.db"
        stop_server
        serve
        add_game
        "$how" "$scratch/other-$how.db" "$data"
        before=$(cksum "$data" "$data-wal")
        refuses_changes '\(replaced\|overwritten\)'
        stop_server
        assert_equal "$before" "$(cksum "$data" "$data-wal")"
        rm -r "$scratch/folder"
    done
}

test_the_log_of_a_file_that_takes_its_place_is_left_alone() {
    start_server --data "$scratch/other.db"
    add_game
    kill_server
    serve
    mv "$scratch/other.db" "$data"
    mv "$scratch/other.db-wal" "$data-wal"
    stop_server
    serve
    has_games 1
}

test_outside_checkpoints_and_vacuums_are_no_trouble() {
    serve
    for sql in 'PRAGMA wal_checkpoint(TRUNCATE)' VACUUM 'CREATE TABLE notes (x)'; do
        sqlite3 -cmd '.timeout 5000' "$data" "$sql; PRAGMA wal_checkpoint(TRUNCATE)"
        add_game
    done
    assert_lacks 'no change' "$(cat "$scratch/log")"
    kill_server
    serve
    has_games 3
}

test_many_outside_changes_of_the_schema_are_no_trouble() {
    serve
    changes=$(seq -f 'CREATE TABLE notes (x%g); DROP TABLE notes;' 300)
    sqlite3 -cmd '.timeout 20000' "$data" "BEGIN IMMEDIATE; $changes COMMIT; PRAGMA wal_checkpoint(TRUNCATE)"
    add_game
    assert_lacks 'no change' "$(cat "$scratch/log")"
    kill_server
    serve
    has_games 1
}

test_a_log_that_a_reader_makes_grow_is_reported() {
    serve
    mkfifo "$scratch/sql"
    sqlite3 "$data" <"$scratch/sql" >"$scratch/reading" &
    exec 3>"$scratch/sql"
    echo "BEGIN; SELECT 'reading', count(*) FROM games;" >&3
    wait_until grep -q reading "$scratch/reading"
    churn 6500
    logs 'has grown to .* MiB: an outside reader'
    exec 3>&-
    logs 'has shrunk'
    [ "$(stat -c %s "$data-wal")" -lt 65536 ] || fail 'the log is still large'
}

run_tests
