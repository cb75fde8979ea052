#!/bin/sh
# --backup, --restore, and the ways in which people do without them.
. tests/support/data.sh

test_a_restore_keeps_the_archive() {
    serve
    id=$(gridfire send 'NEW robots' RESIGN | sed -n 's/.* id=\([a-z0-9]*\).*/\1/p')
    gridfire send --resume "$id" 'NEW robots' >/dev/null
    gridfire bench --leave-games 40 >/dev/null
    kill_server
    expect_exit 0 gridfired --data "$data" --backup "$scratch/copy.db"
    assert_contains 'games: 41,' "$out"
    gridfired --data "$data" --restore "$scratch/copy.db"
    serve
    has_games 41
    expect_exit 0 gridfire send "HISTORY $id"
    stop_server
    start_server --data "$data" --archive 0
    logs 'dropping the oldest 1 games'
}

test_a_backup_of_a_served_file_is_whole_and_private() {
    serve
    add_game
    mkdir "$scratch/copies"
    : >"$scratch/copies/a.db"
    expect_exit 0 gridfired --data "$data" --backup "$scratch/copies/a.db"
    assert_equal "backed up $data to $scratch/copies/a.db (games: 1, scores: 0, results: 0)" "$out"
    assert_equal "600 $scratch/copies/a.db" "$(stat -c '%a %n' "$scratch/copies/"*)"
    add_game
    expect_exit 1 gridfired --data "$data" --restore "$scratch/copies/a.db"
    assert_contains 'in use by a server' "$err"
    kill_server
    gridfired --data "$data" --restore "$scratch/copies/a.db"
    rm "$data".replaced-*
    assert_equal "600 $data" "$(stat -c '%a %n' "$scratch/folder/"*)"
    serve
    has_games 1
}

test_backups_work_under_load() {
    serve
    churn 8000 &
    load=$!
    for _ in $(seq 20); do
        gridfired --data "$data" --backup "$scratch/copy.db"
    done
    wait "$load"
    gridfired --data "$scratch/new.db" --restore "$scratch/copy.db"
}

test_a_backup_never_replaces_the_file_or_invents_one() {
    serve
    add_game
    stop_server
    ln -s "$data" "$scratch/soft"
    ln -s "$data-wal" "$scratch/soft-log"
    ln "$data" "$scratch/hard"
    for copy in "$data" "$data-wal" "$data-shm" "$scratch/soft" "$scratch/soft-log" "$scratch/hard"; do
        expect_exit 1 gridfired --data "$data" --backup "$copy"
        assert_contains 'the data file itself' "$err"
    done
    expect_exit 1 gridfired --data "$data" --backup "$scratch/folder"
    expect_exit 1 gridfired --data "$scratch/folder/none.db" --backup "$scratch/folder/copy.db"
    assert_equal games.db "$(ls "$scratch/folder")"
    expect_exit 2 gridfired --no-data --backup "$scratch/copy.db"
    expect_exit 2 gridfired --data "$data" --backup "$scratch/a" --restore "$scratch/b"
}

test_a_backup_replaces_nothing_but_a_backup() {
    serve
    gridfired --data "$data" --backup "$scratch/copy.db"
    add_game
    kill_server
    echo 'Dear diary' >"$scratch/folder/notes.txt"
    cp "$data" "$scratch/folder/stopped.db"
    cp "$data-wal" "$scratch/folder/renamed.db-wal"
    before=$(cksum "$scratch/folder/"*)
    expect_exit 1 gridfired --data "$scratch/copy.db" --backup "$scratch/folder/notes.txt"
    assert_contains 'not a Gridfire data file' "$err"
    for name in games.db stopped.db renamed.db; do
        expect_exit 1 gridfired --data "$scratch/copy.db" --backup "$scratch/folder/$name"
        assert_contains swapped "$err"
    done
    assert_equal "$before" "$(cksum "$scratch/folder/"*)"
}

test_a_restore_keeps_each_file_that_it_replaces_with_its_log() {
    serve
    gridfired --data "$data" --backup "$scratch/copy.db"
    add_game
    kill_server
    expect_exit 0 gridfired --data "$data" --restore "$scratch/copy.db"
    assert_contains "restored $scratch/copy.db to $data (games: 0, scores: 0, results: 0); " "$out"
    kept=${out##* }
    gridfired --data "$data" --restore "$scratch/copy.db"
    start_server --data "$kept"
    has_games 1
}

test_a_restore_keeps_the_log_of_a_renamed_file() {
    serve
    gridfired --data "$data" --backup "$scratch/copy.db"
    add_game
    kill_server
    mv "$data" "$scratch/moved.db"
    expect_exit 0 gridfired --data "$data" --restore "$scratch/copy.db"
    mv "${out##* }" "$scratch/moved.db-wal"
    start_server --data "$scratch/moved.db"
    has_games 1
}

test_a_bad_copy_is_not_restored() {
    serve
    add_game
    kill_server
    before=$(cksum "$scratch/folder/"*)
    : >"$scratch/empty"
    echo 'Dear diary' >"$scratch/notes"
    for name in cut row newer; do
        sqlite3 "$scratch/$name" <tests/formats/version-1.sql
    done
    truncate -s 9000 "$scratch/cut"
    sqlite3 "$scratch/row" "UPDATE games SET id = 'x'"
    sqlite3 "$scratch/newer" 'PRAGMA user_version = 99'
    for name in missing empty notes cut row newer; do
        expect_exit 1 gridfired --data "$data" --restore "$scratch/$name"
        assert_contains 'cannot use' "$err"
        assert_equal "$before" "$(cksum "$scratch/folder/"*)"
    done
}

test_a_missing_or_ruined_file_can_be_restored() {
    sqlite3 "$scratch/copy.db" <tests/formats/version-1.sql
    echo ruined >"$scratch/ruined.db"
    ln -s target.db "$scratch/link.db"
    for name in missing.db ruined.db link.db; do
        gridfired --data "$scratch/$name" --restore "$scratch/copy.db"
        start_server --data "$scratch/$name"
        gridfire check --exact tests/formats/version-1.txt
        stop_server
    done
    assert_equal ruined "$(cat "$scratch/ruined.db.replaced-"*)"
    assert_equal target.db "$(readlink "$scratch/link.db")"
}

# Leaves a copy with one game, and the server running.
copy_by() {
    case $1 in
    backup) gridfired --data "$data" --backup "$2" ;;
    vacuum) sqlite3 "$data" "VACUUM INTO '$2'" ;;
    shell) sqlite3 "$data" ".backup '$2'" ;;
    stopped) stop_server; cp "$data" "$2"; serve ;;
    running) stop_server; serve; cp "$data" "$2"; churn 4200 ;;
    esac
}

test_a_copy_is_never_mixed_with_a_stale_log() {
    for way in backup vacuum shell stopped running; do
        for how in cp mv; do
            rm -rf "$scratch/folder" "$scratch/copy.db"
            serve
            add_game
            copy_by "$way" "$scratch/copy.db"
            add_game
            kill_server
            "$how" "$scratch/copy.db" "$data"
            expect_exit 1 timeout 5 gridfired --port 0 --data "$data"
            assert_contains 'games.db-wal is stale' "$err"
            expect_exit 1 gridfired --data "$data" --backup "$scratch/mixed.db"
            rm "$data-wal"
            if [ "$way" = running ]; then # that copy lacks a log of its own
                mv "$data" "$scratch/copy.db"
                gridfired --data "$data" --restore "$scratch/copy.db"
            fi
            serve
            has_games 1
            stop_server
        done
    done
}

test_a_crashed_file_can_be_copied_or_restored_with_its_log() {
    serve
    churn 4200
    add_game
    kill_server
    cp -r "$scratch/folder" "$scratch/elsewhere"
    gridfired --data "$scratch/restored.db" --restore "$data"
    for file in elsewhere/games.db restored.db; do
        start_server --data "$scratch/$file"
        has_games 2
        stop_server
    done
}

test_a_log_without_its_file_is_kept() {
    serve
    add_game
    kill_server
    mv "$data" "$scratch/moved.db"
    serve
    has_games 0
    logs 'stop this server, put the file back, and rename the kept log to .*/games.db-wal$'
    stop_server
    mv "$scratch/moved.db" "$data"
    mv "$data".orphan-* "$data-wal"
    serve
    has_games 1
}

# is_refused_for_its_log FILE
is_refused_for_its_log() {
    before=$(cksum "$1"*)
    for action in --port=0 --backup="$scratch/copy.db"; do
        expect_exit 1 timeout 20 gridfired --data "$1" "$action"
        assert_contains "its log $1-wal, which has the latest games, is missing" "$err"
    done
    assert_equal "$before" "$(cksum "$1"*)"
}

test_a_file_that_was_moved_without_its_log_is_refused_until_that_is_back() {
    for commits in 1 4200; do
        rm -rf "$scratch/folder" "$scratch/moved.db"*
        serve
        churn "$commits"
        add_game
        kill_server
        mv "$data" "$scratch/moved.db"
        is_refused_for_its_log "$scratch/moved.db"
        gridfired --data "$scratch/anyway-$commits.db" --restore "$scratch/moved.db"
        start_server --data "$scratch/anyway-$commits.db"
        stop_server
        mv "$data-wal" "$scratch/moved.db-wal"
        start_server --data "$scratch/moved.db"
        has_games 2
        stop_server
    done
}

test_a_cp_of_a_served_file_is_refused_also_after_an_outside_checkpoint() {
    serve
    for sql in 'SELECT 1' 'PRAGMA wal_checkpoint(TRUNCATE)'; do
        sqlite3 -cmd '.timeout 20000' "$data" "$sql"
        add_game
        cp "$data" "$scratch/served.db"
        is_refused_for_its_log "$scratch/served.db"
    done
}

test_a_file_asks_for_its_log_even_if_a_reader_is_in_the_way() {
    serve
    stop_server
    mkfifo "$scratch/sql"
    sqlite3 "$data" <"$scratch/sql" >"$scratch/reading" &
    reader=$!
    exec 3>"$scratch/sql"
    echo "BEGIN; SELECT 'reading', count(*) FROM games;" >&3
    wait_until grep -q reading "$scratch/reading"
    serve
    add_game
    cp "$data" "$scratch/served.db"
    is_refused_for_its_log "$scratch/served.db"
    kill_server
    exec 3>&-
    wait "$reader"
    serve
    has_games 1
}

test_a_log_that_sqlite3_has_folded_in_is_not_missed() {
    serve
    add_game
    kill_server
    sqlite3 "$data" 'SELECT count(*) FROM games'
    assert_equal games.db "$(ls "$scratch/folder")"
    serve
    has_games 1
}

# Root may write to any file, so it lends the folder to another user.
as_a_user() {
    if [ "$(id -u)" = 0 ]; then
        cp "$BUILD/gridfired" "$scratch"
        chown -R nobody "$scratch"
        shift
        set -- setpriv --reuid nobody --regid nogroup --clear-groups "$scratch/gridfired" "$@"
    fi
    "$@"
}

test_a_backup_of_a_read_only_file_leaves_nothing_beside_it() {
    serve
    add_game
    stop_server
    chmod 400 "$data"
    expect_exit 0 as_a_user gridfired --data "$data" --backup "$scratch/copy.db"
    assert_contains '(games: 1,' "$out"
    assert_equal games.db "$(ls "$scratch/folder")"
}

test_root_restores_a_missing_file_for_the_owner_of_its_folder() {
    [ "$(id -u)" = 0 ] || machine_lacks 'a root user to run this test'
    sqlite3 "$scratch/copy.db" <tests/formats/version-1.sql
    mkdir "$scratch/folder"
    chown nobody:nogroup "$scratch/folder"
    gridfired --data "$scratch/folder/games.db" --restore "$scratch/copy.db"
    assert_equal 'nobody nogroup 600' "$(stat -c '%U %G %a' "$scratch/folder/games.db")"
}

run_tests
