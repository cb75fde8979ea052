/* What a built-in bot gives its strategy, from the replies that it reads. */
#include "clients/host/host.h"
#include "protocol/strategy/strategy.h"
#include "tests/support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static struct knowledge latest;

static void sweep(const struct knowledge *knowledge, struct rng stream, int count, int *squares)
{
    (void)stream;
    latest = *knowledge;
    for (int i = 0; i < count; i++)
        squares[i] = rules_square_numbered(&knowledge->rules, knowledge->shot_count + i);
}

/* Returns the commands that it sent. */
static const char *play(const char *replies)
{
    static char commands[256];
    int saved[] = {dup(STDIN_FILENO), dup(STDOUT_FILENO)};
    FILE *files[] = {tmpfile(), tmpfile()};
    REQUIRE(files[0] && files[1] && pwrite(fileno(files[0]), replies, strlen(replies), 0) > 0);
    fflush(stdout);
    for (int fd = 0; fd < 2; fd++)
        dup2(fileno(files[fd]), fd);
    setenv(GAME_VARIABLE, "battleship", true);
    built_in_play(&(struct strategy){.name = "sweep", .aim = sweep}, NULL);
    memset(commands, 0, sizeof commands);
    ssize_t length = pread(STDOUT_FILENO, commands, sizeof commands - 1, 0);
    for (int fd = 0; fd < 2; fd++) {
        dup2(saved[fd], fd);
        close(saved[fd]);
        fclose(files[fd]);
    }
    REQUIRE(length > 0);
    return commands;
}

TEST(it_learns_the_rules_and_each_row_of_a_salvo)
{
    assert_string_equal(play("OK new id=1 game=battleship state=playing due=3 size=7x6 fleet=3,2 "
                             "salvo=3 tell=cells\n"
                             "ROW cell=A1 result=miss ship=- cells=-\n"
                             "ROW cell=A2 result=hit ship=- cells=-\n"
                             "ROW cell=A3 result=sunk ship=B cells=A2,A3\n"
                             "OK salvo hits=2 state=playing shots=3 due=2\n"),
                        "NEW battleship\nFIRE A1 A2 A3\nFIRE A4 A5\n");
    REQUIRE(latest.rules.columns == 7 && latest.rules.rows == 6 && latest.rules.ship_count == 2);
    REQUIRE(latest.shot_count == 3 && latest.hit_count == 2);
    REQUIRE(latest.hits[0].result == SHOT_HIT && latest.hits[0].ship == NO_SHIP);
    REQUIRE(latest.hits[1].result == SHOT_SUNK && latest.hits[1].ship == 1);
    REQUIRE(latest.sunk.positions[1].bits == position_at(1, ACROSS).bits);
}

TEST(a_hit_that_names_its_ship_has_not_sunk_it)
{
    play("OK new id=1 game=battleship state=playing rules=hasbro\n"
         "OK hit cell=A1 ship=F state=playing shots=1\n");
    REQUIRE(latest.hit_count == 1);
    REQUIRE(latest.hits[0].result == SHOT_HIT && latest.hits[0].ship == FRIGATE);
}

TEST(it_fires_no_salvo_that_the_board_has_no_room_for)
{
    assert_string_equal(play("OK new id=1 game=battleship state=playing due=26 size=5 salvo=26\n"),
                        "NEW battleship\nNEW battleship\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_learns_the_rules_and_each_row_of_a_salvo),
        cmocka_unit_test(a_hit_that_names_its_ship_has_not_sunk_it),
        cmocka_unit_test(it_fires_no_salvo_that_the_board_has_no_room_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
