#!/bin/sh
# scripts/check-layers.sh with the project's table, on a tree of a few tiny files.
. tests/support/lib.sh

top=$PWD

# plant FILE LINE...: adds the lines to a file of the scratch tree.
plant() {
    file=$scratch/tree/$1
    shift
    mkdir -p "${file%/*}"
    printf '%s\n' "$@" >>"$file"
}

plant_clean_tree() {
    plant protocol/games/board.h 'void *board_new(unsigned long size);'
    plant protocol/games/board.c '#include "protocol/games/board.h"' '#include <stdlib.h>' \
        '#include <string.h>' 'void *board_new(unsigned long n) { return memset(malloc(n), 1, n); }'
    plant server/games/game.h 'void game_new(void);'
    plant server/games/game.c '#include "server/games/game.h"' '#include "protocol/games/board.h"' \
        'void game_new(void) { board_new(1); }'
    plant server/games/room.h 'void room_new(void);'
    plant server/games/room.c '#include "server/games/game.h"' 'void room_new(void) { game_new(); }'
    plant server/store/store.c 'void sqlite3_close(void); void store(void) { sqlite3_close(); }'
    plant server/commands/commands.h 'void referee(void);'
    plant server/commands/commands.c 'void referee(void) {}'
    plant server/net/server.c 'void ev_run(void); void serve(void) { ev_run(); }'
    plant server/main.c 'void serve(void); int main(void) { serve(); }'
    plant clients/arena/referee.c '#include "server/commands/commands.h"' 'void arena(void) { referee(); }'
    plant tests/unit/game_test.c '#include "server/games/game.h"'
}

# check CODE [TABLE]: compiles the scratch tree, and expects this exit code of the check.
check() {
    code=$1
    shift
    cd "$scratch/tree" || exit
    find . -name '*.c' | while read -r source; do
        mkdir -p "build/${source%/*}"
        cc -I. -c -o "build/${source%.c}.o" "$source"
    done
    expect_exit "$code" sh "$top/scripts/check-layers.sh" build "$@"
}

test_a_clean_tree_passes() {
    plant_clean_tree
    check 0
    assert_equal 'cycles: 0' "$out$err"
}

test_only_the_list_of_games_may_name_a_game() {
    plant_clean_tree
    plant protocol/games/battleship/battleship.h '#include "protocol/games/board.h"'
    plant protocol/games/kinds.c '#include "protocol/games/battleship/battleship.h"' 'int kinds;'
    check 0
    plant protocol/games/record.c '#include "protocol/games/battleship/battleship.h"' 'int record;'
    plant server/games/room.c '#include "protocol/games/battleship/battleship.h"'
    check 1
    assert_contains 'protocol/games may not use protocol/games/battleship: protocol/games/record.c' "$out"
    assert_contains 'server/games may not use protocol/games/battleship: server/games/room.c' "$out"
}

test_a_cycle_by_includes_fails() {
    plant_clean_tree
    plant server/games/game.c '#include "server/games/room.h"'
    check 1
    assert_equal 'cycle: server/games/game server/games/room
    server/games/game -> server/games/room: server/games/game.c includes server/games/room.h
    server/games/room -> server/games/game: server/games/room.c includes server/games/game.h
cycles: 1' "$out"
}

test_cycles_by_calls_alone_fail_and_are_counted() {
    plant_clean_tree
    plant server/net/a.c 'void b(void); void a(void) { b(); }'
    plant server/net/b.c 'void c(void); void b(void) { c(); }'
    plant server/net/c.c 'void a(void); void c(void) { a(); }'
    plant protocol/games/board.c 'void game_new(void); void again(void) { game_new(); }'
    check 1
    assert_contains 'cycle: server/net/a server/net/b server/net/c' "$out"
    assert_contains 'server/net/c -> server/net/a: server/net/c.c needs a' "$out"
    assert_contains 'cycle: protocol/games/board server/games/game' "$out"
    assert_contains 'cycles: 2' "$out"
}

test_a_forbidden_use_fails() {
    plant_clean_tree
    plant server/commands/help.h 'void help(void);'
    plant clients/arena/arena.c '#include <server/commands/help.h>'
    plant clients/bench/load.c 'void referee(void); void send_all(void) { referee(); }'
    check 1
    assert_equal 'clients/arena may not use server/commands: clients/arena/arena.c includes server/commands/help.h
clients/bench may not use server/commands: clients/bench/load.c needs referee
cycles: 0' "$out"
}

test_a_game_or_an_engine_that_prints_or_opens_a_file_fails() {
    plant_clean_tree
    plant protocol/games/board.c '#include <stdio.h>' 'void show(int n) { printf("%d", n); }'
    plant protocol/strategy/odds.c 'void memfd_create(void); void odds(void) { memfd_create(); }'
    check 1
    assert_contains 'protocol/games may not use libc: protocol/games/board.c needs printf' "$out"
    assert_contains 'protocol/strategy/odds.c needs memfd_create' "$out"
}

test_libev_and_sqlite_stay_in_their_folders() {
    plant_clean_tree
    plant server/settings.c 'void ev_now(void); void settings(void) { ev_now(); }'
    plant server/games/game.h '#include <sqlite3.h>'
    check 1
    assert_contains 'server may not use libev: server/settings.c needs ev_now' "$out"
    assert_contains 'server/games may not use sqlite: server/games/game.h includes sqlite3.h' "$out"
}

test_a_folder_with_no_row_fails() {
    plant_clean_tree
    plant server/extras/extra.h 'void extra(void);'
    check 1
    assert_contains 'the table has no row for server/extras' "$out"
}

test_a_relative_include_fails() {
    plant_clean_tree
    plant server/games/game.c '#include "room.h"'
    check 1
    assert_contains 'server/games/game.c includes room.h, which is no path from the top' "$out"
}

test_a_table_with_a_loop_fails() {
    plant_clean_tree
    { cat scripts/layers.txt; echo 'server/os server/games'; } >"$scratch/table"
    check 1 "$scratch/table"
    assert_contains 'allows a cycle among folders' "$out"
}

test_a_missing_object_is_no_pass() {
    plant_clean_tree
    cd "$scratch/tree" || exit
    expect_exit 2 sh "$top/scripts/check-layers.sh" build
    assert_contains 'has no object' "$err"
}

run_tests
