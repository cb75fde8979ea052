#!/bin/sh
# Files of each format version, and the conversion from one to the next.
. tests/support/data.sh

crashed=tests/formats/version-1-crashed

empty_folder() {
    data=$scratch/folder/games.db
    rm -rf "$scratch/folder"
    mkdir "$scratch/folder"
}

# version_1_file HOW [COUNT]: puts the released server's file at $data: `crashed` as it is, or with
# its log folded in, the journal mode `wal` or `delete`, and COUNT more games.
version_1_file() {
    empty_folder
    tar -xzf "$crashed.tar.gz" --no-same-owner -C "$scratch/folder"
    [ "$1" = crashed ] || sqlite3 "$data" 'PRAGMA synchronous = OFF' "PRAGMA journal_mode = $1" \
        "INSERT INTO games (id, game, seed, draws, name, ranked, robots, robot_shots)
         SELECT printf('%08d%012d', value, 0), 'robots', value, 5, printf('%032d', value), 0,
         'A1+,A2+,A3+,A4+,A5+', 0 FROM generate_series(1, ${2:-0})" >/dev/null
}

# file_of_version N
file_of_version() {
    empty_folder
    sqlite3 "$data" 'PRAGMA synchronous = OFF' ".read tests/formats/version-$1.sql"
}

passes() {
    expect_exit 0 gridfire check --exact "$1"
}

# The crashed file's games against random, hunter and expert. The transcripts leave open which new
# shots these choose, but each shot must be the same after a restart.
strategy_histories() {
    gridfire send 'HISTORY 8ajr5x5hc6ybfngmxvj9' 'HISTORY 0pavk1ef3wfvb1hzwmha' \
        'HISTORY abf99mffhh4qe31yzx8k' 'HISTORY 0g1xxvv03qet3xrk6zy5'
}

# What adaptive has stored about kim: its memory, and the copy that her game has.
memory_of_kim() {
    sqlite3 "$data" "SELECT hex(packed) FROM habits WHERE name = 'kim' AND account = 0" \
        "SELECT hex(snapshot) FROM games WHERE first_id = 'sy603t9bevrs26zbwv2q'"
}

# opens_with_memory_whole VERSION: a shot makes the server read kim's game and write it back.
opens_with_memory_whole() {
    file_of_version "$1"
    before=$(memory_of_kim)
    serve
    expect_exit 0 gridfire send 'RESUME sy603t9bevrs26zbwv2q' 'FIRE A1'
    assert_equal "$before" "$(memory_of_kim)"
    stop_server
}

test_what_adaptive_remembers_comes_back_whole() {
    opens_with_memory_whole 4
    opens_with_memory_whole 5
    opens_with_memory_whole 6
}

test_a_crashed_version_1_file_goes_on_as_under_its_release() {
    version_1_file crashed
    serve
    logs 'converted .* to format version 8'
    passes "$crashed-before.txt"
    passes "$crashed.txt"
    passes "$crashed-after.txt"
    histories=$(strategy_histories)
    for stop in kill_server stop_server; do
        "$stop"
        serve
        passes "$crashed-after.txt"
        assert_equal "$histories" "$(strategy_histories)"
    done
}

test_a_converted_file_goes_on_alike_after_a_restart() {
    version_1_file crashed
    serve
    kill_server
    serve
    assert_lacks converted "$(cat "$scratch/log")"
    passes "$crashed-before.txt"
    passes "$crashed.txt"
}

test_a_backup_converts_neither_the_file_nor_the_copy() {
    version_1_file crashed
    before=$(contents)
    expect_exit 0 gridfired --data "$data" --backup "$scratch/copy.db"
    assert_contains '(games: 35, scores: 1, results: 7)' "$out"
    assert_equal "$before" "$(contents)"
    assert_equal 1 "$(sqlite3 "$scratch/copy.db" 'PRAGMA user_version')"
    serve
    has_games 35
    expect_exit 0 gridfired --data "$data" --backup "$scratch/copy.db"
    assert_contains '(games: 35, scores: 1, results: 7)' "$out"
}

# The soundness, version and rows of $data. It reads a copy, to leave the recovery to the server.
# The ids that a conversion makes up are random, and are the only ones that are all hexadecimal.
contents() {
    rm -rf "$scratch/look"
    cp -r "$scratch/folder" "$scratch/look"
    sqlite3 "$scratch/look/games.db" 'PRAGMA synchronous = OFF' 'PRAGMA integrity_check' \
        'PRAGMA user_version' .dump | sed -E "s/'[0-9a-f]{20}'/made-up/g" >"$scratch/dump"
    echo "$(head -n 2 "$scratch/dump" | paste -sd ' ') $(cksum <"$scratch/dump")"
}

# start_only [VARIABLE=VALUE]: runs the server until it listens. ASan would insist on coming first.
# shellcheck disable=SC2120 # the variable is optional
start_only() {
    env LD_PRELOAD="$scratch/killer.so" ASAN_OPTIONS="${ASAN_OPTIONS:-}:verify_asan_link_order=0" \
        "$@" gridfired --port 0 --data "$data"
}

# prepare HOW [COUNT]: leaves that file in $scratch/original, its contents in $old, and in $new what
# they become.
prepare() {
    [ -e "$scratch/killer.so" ] ||
        ${PRELOAD_CC:-cc} -D_GNU_SOURCE -shared -fPIC -o "$scratch/killer.so" tests/shell/write_killer.c
    version_1_file "$@"
    rm -rf "$scratch/original"
    cp -r "$scratch/folder" "$scratch/original"
    old=$(contents)
    expect_exit 0 start_only
    new=$(contents)
    assert_contains 'ok 1 ' "$old"
    assert_contains 'ok 8 ' "$new"
    left_old=0 left_new=0
}

# attempt EXIT COMMAND...: a start on the original, which may end with that code. The file must be
# whole after it, and the next start must convert it. Leaves the start's own code in $status.
attempt() {
    allowed=$1 status=0
    shift
    rm -r "$scratch/folder"
    cp -r "$scratch/original" "$scratch/folder"
    said=$("$@" 2>&1) || status=$?
    [ "$status" = 0 ] || [ "$status" = "$allowed" ] || fail "$* exited with $status" "$said"
    case $(contents) in
    "$old") left_old=$((left_old + 1)); assert_lacks 'converted ' "$said" ;;
    "$new") left_new=$((left_new + 1)); assert_lacks unchanged "$said" ;;
    *) fail "$* left neither version whole: $(contents)" "$said" ;;
    esac
    expect_exit 0 start_only
    assert_equal "$new" "$(contents)"
}

test_the_conversion_survives_a_kill_at_every_write() {
    for how in crashed delete; do
        prepare "$how"
        call=0 status=1
        while [ "$status" != 0 ]; do
            call=$((call + 1))
            attempt 137 start_only KILL_AT="$call"
        done
        [ "$left_old" -gt 5 ] || fail "$how: only $left_old kills came before the commit"
        [ "$left_new" -gt 1 ] || fail "$how: no kill came after the commit"
        serve
        passes "$crashed.txt"
        stop_server
    done
}

test_the_conversion_survives_a_kill_after_the_cache_has_spilled() {
    for mode in wal delete; do
        prepare "$mode" 20000
        attempt 137 start_only KILL_AT=400
        assert_equal '137 1' "$status $left_old"
    done
}

# start_within BLOCKS, of 512 bytes
start_within() (
    ulimit -f "$1"
    start_only
)

test_the_conversion_survives_a_full_disk() {
    for how in crashed wal delete; do
        prepare "$how" 400
        blocks=0 status=1 refusals=''
        [ "$how" != crashed ] || blocks=$(($(stat -c %s "$scratch/original/games.db-wal") / 512))
        while [ "$status" != 0 ]; do
            blocks=$((blocks + 20))
            attempt 1 start_within "$blocks"
            refusals=$refusals$said
        done
        assert_contains 'it is unchanged, as converting it to format version 8 failed' "$refusals"
    done
}

test_a_version_2_file_opens_whole() {
    file_of_version 2
    serve
    passes tests/formats/version-2.txt
}

# refuses_each VERSION: each line of the input damages a file of that version.
refuses_each() {
    while read -r damage; do
        file_of_version "$1"
        sqlite3 "$data" 'PRAGMA synchronous = OFF' "$damage"
        before=$(cksum "$data"*)
        expect_exit 1 timeout 5 gridfired --port 0 --data "$data"
        assert_contains damaged "$damage: $err"
        assert_equal "$before" "$(cksum "$data"*)"
    done
}

test_a_damaged_version_2_file_is_refused() {
    refuses_each 2 <<EOF
DROP TABLE journal
DROP TABLE archive
ALTER TABLE games DROP COLUMN snapshot
ALTER TABLE archive DROP COLUMN snapshot
ALTER TABLE journal RENAME COLUMN moves TO shots
UPDATE games SET game = 'chess' WHERE number = 3
UPDATE games SET rules = 'chess' WHERE number = 9
UPDATE games SET opponent = 'gone' WHERE number = 9
UPDATE games SET script = x'ff' WHERE number = 7
UPDATE games SET room = 'a b' WHERE number = 1
UPDATE games SET room = 'den' WHERE number = 3
UPDATE games SET called_off = 'rain' WHERE number = 1
UPDATE games SET at_fault = 4 WHERE number = 1
UPDATE games SET forgotten = 1 WHERE number = 17
UPDATE games SET forgotten = 3 WHERE number = 1
UPDATE games SET moves = x'00' WHERE number = 1
UPDATE games SET moves = x'1f0c' WHERE number = 1
UPDATE games SET moves = x'000c010c' WHERE number = 1
UPDATE games SET moves = x'000c2001000c2101' WHERE number = 1
UPDATE games SET moves = x'0008' WHERE number = 6
UPDATE games SET moves = zeroblob(100000) WHERE number = 6
UPDATE games SET rounds_lost = 99 WHERE number = 1
UPDATE games SET snapshot = 'Z9+,-,-,-,- miss' WHERE number = 6
UPDATE games SET first_id = 'x' WHERE number = 3
UPDATE games SET second_id = first_id WHERE number = 1
UPDATE games SET second_id = NULL WHERE number = 17
UPDATE games SET first_id = (SELECT first_id FROM games WHERE number = 1) WHERE number = 3
UPDATE games SET first_fleet = 'A1:E5' WHERE number = 9
UPDATE games SET second_fleet = '-,-,-,-,-' WHERE number = 9
UPDATE journal SET moves = x'00' WHERE number = 33
UPDATE journal SET moves = x'09000000000063000000010008' WHERE number = 33
UPDATE journal SET moves = x'09000000000000000000011f08' WHERE number = 33
DELETE FROM journal WHERE number = 33
UPDATE journal SET rows = substr(rows, 1, 99) WHERE number = 2115
UPDATE journal SET rows = x'58' WHERE number = 2115
EOF
}

test_a_damaged_row_of_the_archive_costs_only_that_game() {
    file_of_version 2
    id=$(sqlite3 "$data" "UPDATE archive SET moves = x'00'; SELECT first_id FROM archive LIMIT 1")
    serve
    expect_exit 1 gridfire send "HISTORY $id"
    assert_contains 'ERR storage' "$out$err"
    add_game
}

test_a_version_3_file_opens_whole() {
    file_of_version 3
    echo >"$scratch/players"
    printf '%s %s-key\n' ann ann bob bob cy cy dee dee eve eve >"$scratch/players"
    echo 'boss boss-key admin' >>"$scratch/players"
    start_server --data "$data" --players "$scratch/players"
    passes tests/formats/version-3.txt
}

test_a_damaged_version_3_file_is_refused() {
    refuses_each 3 <<EOF
DROP TABLE matches
DROP TABLE replays
DROP TABLE meetings
DROP TABLE leagues
DROP TABLE barred
ALTER TABLE matches DROP COLUMN winner
ALTER TABLE replays DROP COLUMN moves
ALTER TABLE meetings DROP COLUMN draws
UPDATE meetings SET league = 'a b' WHERE league = 'past'
UPDATE meetings SET first = '' WHERE league = 'past'
UPDATE meetings SET second = first WHERE league = 'past'
UPDATE meetings SET wins = -1
UPDATE meetings SET wins = 4294967296
UPDATE meetings SET draws = 'many'
INSERT INTO meetings SELECT 'cup', 'ann', value, 1, 0, 0 FROM generate_series(1, 256)
UPDATE leagues SET state = 'over' WHERE name = 'past'
UPDATE leagues SET name = 'a b' WHERE name = 'next'
UPDATE barred SET name = 'a b'
UPDATE matches SET number = -number
UPDATE games SET room = 'cup/six' WHERE number = 6
UPDATE games SET room = 'cup/7' WHERE number = 6
UPDATE games SET first_name = NULL WHERE number = 6
UPDATE games SET first_name = second_name WHERE number = 6
UPDATE games SET first_name = 'ann' WHERE number = 6
EOF
}

test_a_version_4_file_opens_whole() {
    file_of_version 4
    serve
    passes tests/formats/version-4.txt
}

test_a_damaged_version_4_file_is_refused() {
    refuses_each 4 <<EOF
DROP TABLE league_rules
UPDATE league_rules SET rules = 'size=99'
UPDATE league_rules SET name = 'a b'
UPDATE games SET rules = 'size=99' WHERE game = 'robots'
UPDATE games SET rules = 'size=5' WHERE game = 'robots'
UPDATE games SET rules = 'robots=50' WHERE game = 'robots'
UPDATE games SET rules = 'rules=salvo' WHERE game = 'robots'
UPDATE games SET rules = 'size=25 fleet=2,1 turn=again' WHERE opponent = 'sent'
UPDATE games SET rules = 'size=26 fleet=3,1 turn=again' WHERE opponent = 'sent'
UPDATE games SET rules = NULL WHERE opponent = 'sent'
UPDATE games SET script = x'00' WHERE opponent = 'sent'
UPDATE games SET script = x'1f00' WHERE opponent = 'sent'
UPDATE games SET rules = 'size=5 fleet=2,1 turn=again;rules=salvo' WHERE room = 'den'
UPDATE games SET rules = 'size=5 fleet=2,1 salvo=1' WHERE room = 'cup/2'
EOF
}

test_files_of_versions_5_and_6_open_whole() {
    for version in 5 6; do
        file_of_version "$version"
        serve
        passes tests/formats/version-4.txt
        expect_exit 1 gridfire send 'NEW robots name=owner'
        assert_contains 'ERR denied' "$out"
        stop_server
    done
}

test_a_version_7_file_opens_whole() {
    file_of_version 7
    serve
    passes tests/formats/version-7.txt
}

test_a_version_8_file_opens_whole() {
    file_of_version 8
    serve
    passes tests/formats/version-8.txt
}

test_the_leagues_of_an_older_file_take_rulings() {
    file_of_version 3
    gridfire keys --admin boss >"$scratch/boss"
    start_server --data "$data" --players "$scratch/boss"
    league=$(sqlite3 "$data" 'SELECT league FROM matches WHERE number = 1')
    before=$(gridfire send "STANDINGS $league" | sed -n 's/.* matches=\([0-9]*\) .*/\1/p')
    expect_exit 0 gridfire send --key-file "$scratch/boss" 'ADMIN abort match=1'
    kill_server
    serve
    assert_contains " matches=$((before - 1)) " "$(gridfire send "STANDINGS $league")"
}

# Version 5 gave a script one byte a shot if its game had named no rules, and else two.
test_a_script_of_version_5_goes_on_in_either_form() {
    for form in "NULL, x'0b63'" "'rules=classic', x'21002901'"; do
        file_of_version 5
        sqlite3 "$data" "INSERT INTO games (game, rules, script, opponent, moves, first_id, first_seed,
            first_fleet, second_fleet) VALUES ('battleship', $form, 'old', x'', 'aaaaaaaaaaaaaaaaaaaa', 1,
            'A1:A5,B1:B4,C1:C3,D1:D3,E1:E2', 'A1:A5,B1:B4,C1:C3,D1:D3,E1:E2')"
        serve
        expect_exit 0 gridfire send 'RESUME aaaaaaaaaaaaaaaaaaaa' 'FIRE J1' 'FIRE J2' 'HISTORY'
        assert_contains 'enemy=hit enemy_cell=B2 ' "$out"
        assert_contains 'enemy=miss enemy_cell=J10 ' "$out"
        stop_server
    done
}

test_how_the_rules_are_spelled_does_not_change_how_a_game_is_stored() {
    serve
    expect_exit 0 gridfire send 'NEW battleship'
    expect_exit 0 gridfire send 'NEW battleship size=10 touch=yes'
    assert_equal '2|1' "$(sqlite3 "$data" 'SELECT count(*), count(DISTINCT script) FROM games')"
}

test_each_seat_of_a_converted_match_has_an_id() {
    version_1_file crashed
    serve
    assert_equal 0 "$(sqlite3 "$data" 'SELECT count(*) FROM games
        WHERE first_id IS NULL OR (room NOT NULL AND second_id IS NULL)')"
    [ "$(sqlite3 "$data" 'SELECT count(*) FROM games WHERE forgotten')" -gt 0 ] || fail 'none needed one'
}

test_a_damaged_unloaded_game_costs_only_that_game() {
    file_of_version 7
    id=$(sqlite3 "$data" "UPDATE games SET moves = x'00' WHERE worth NOT NULL" \
        'SELECT first_id FROM games WHERE worth NOT NULL LIMIT 1')
    serve
    expect_exit 1 gridfire send "RESUME $id"
    assert_contains 'ERR storage' "$out"
    add_game
}

test_a_large_archive_from_an_older_version_is_kept_whole() {
    file_of_version 4
    sqlite3 "$data" "INSERT INTO archive (game) SELECT 'robots' FROM generate_series(1, 100100)"
    serve
    expect_exit 0 gridfire send 'NEW robots' 'NEW robots'
    [ "$(sqlite3 "$data" 'SELECT count(*) FROM archive')" -gt 100100 ] || fail 'it has lost games'
}

test_a_converted_file_drops_the_games_of_accounts_last() {
    file_of_version 4
    sqlite3 "$data" "UPDATE games SET first_name = 'ann' WHERE number = 1"
    gridfire keys ann >"$scratch/players"
    start_server --data "$data" --players "$scratch/players" --keep-games 1
    wait_until sh -c 'gridfire send INFO | grep " games=5 "'
    assert_equal ann "$(sqlite3 "$data" 'SELECT first_name FROM games WHERE worth NOT NULL')"
}

test_older_files_take_games_with_rules() {
    for version in 1 2 3 4 5 6 7; do
        file_of_version "$version"
        serve
        logs 'converted .* to format version 8'
        expect_exit 0 gridfire send 'NEW battleship opponent=practice size=26 salvo=2' 'FIRE Z26 A1'
        id=$(echo "$out" | sed -n 's/.* id=\([a-z0-9]*\).*/\1/p')
        kill_server
        serve
        assert_contains ' last_cell=Z26,A1 ' "$(gridfire send "RESUME $id")"
        stop_server
    done
}

test_a_damaged_replay_costs_only_that_replay() {
    file_of_version 3
    sqlite3 "$data" "UPDATE replays SET moves = x'00' WHERE number = 1" \
        "UPDATE replays SET moves = x'' WHERE number = 2"
    serve
    for match in 1 2; do
        expect_exit 1 gridfire send "WATCH $match"
        assert_contains 'ERR storage' "$out$err"
    done
    expect_exit 0 gridfire send 'WATCH 4' 'MATCHES cup'
    assert_contains 'OK matches count=6 ' "$out"
}

run_tests
