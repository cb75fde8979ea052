/* What the users of arena.h, and the log, are told of a bot's failures. */
#include "clients/arena/arena.h"
#include "clients/common/whole_file.h"
#include "tests/support/bots.h"

#include <unistd.h>

/* It sweeps the board, and copies every reply to standard error. Before its third shot in each game
 * it runs $1, in which $game counts the games of this process. */
static const char sweeper[] =
    "ask() { echo \"$*\"; read -r reply || exit 0; echo \"$reply\" >&2; }\n"
    "for game in $(seq 99); do\n"
    "    ask NEW battleship; echo \"playing game $game\" >&2\n"
    "    for shot in $(seq 0 99); do\n"
    "        [ $shot != 2 ] || eval \"$1\"\n"
    "        ask FIRE $((shot / 10 + 1)),$((shot % 10 + 1))\n"
    "        case $reply in *state=won*) break ;; esac\n"
    "    done\n"
    "done\n";

static struct arena *play(const struct arena_entry *entries, int count, int games)
{
    if (access("ann/bot", F_OK) != 0)
        write_program("ann/bot", sweeper);
    struct arena_settings settings = arena_usual_settings();
    settings.games = games;
    settings.log = "log";
    settings.limits.timeout = BOT_PATIENCE;
    settings.limits.sandbox = true;
    return arena_play(&settings, entries, count);
}

static int count_in_log(const char *part)
{
    struct buffer log = {0};
    REQUIRE(whole_file_read("log", INT32_MAX, &log));
    buffer_append(&log, "", 1);
    int count = 0;
    for (const char *at = log.bytes; (at = strstr(at, part)); at++)
        count++;
    buffer_free(&log);
    return count;
}

static void assert_evidence_of_second_game(const struct arena_failure *failure)
{
    assert_string_equal(failure->kind, "exit");
    assert_int_equal(failure->number, 2);
    assert_string_equal(failure->reason, "exited with 3 during the game");
    assert_starts(failure->lines, "> NEW battleship\n< OK new ");
    assert_contains(failure->lines, "\n> FIRE 1,2\n< OK ");
    assert_contains(failure->errors, "playing game 2\n");
    assert_contains(failure->errors, "\n?[1moops\n");
    assert_lacks(failure->errors, "playing game 1");
    const char *seed =
        format("%" JSON_INTEGER_FORMAT, json_integer_value(json_object_get(failure->game, "seed")));
    assert_lacks(format("%s%s", failure->lines, failure->errors), seed);
}

/* The second run plays nothing, and the third finds the bot at another place in the list. */
TEST(evidence_is_of_its_own_game_and_survives_in_the_log)
{
    const struct arena_entry entries[] = {
        {"mark", .command = "@hunter"},
        {"ann", "./bot '[ $game != 2 ] || { printf \"\\033[1moops\\r\\n\" >&2; exit 3; }'",
         .folder = "ann"}};
    for (int run = 0; run < 3; run++) {
        int count = run < 2 ? 1 : 2;
        struct arena *arena = play(entries + 2 - count, count, 3);
        struct arena_result result = arena_result(arena, count - 1);
        assert_int_equal(result.finished, 2);
        assert_int_equal(result.failure_count, 1);
        assert_evidence_of_second_game(&result.failures[0]);
        arena_free(arena);
        assert_int_equal(count_in_log("\"ann\""), 3);
    }
}

TEST(only_the_first_failures_of_a_kind_have_evidence_in_the_log)
{
    const struct arena_entry entry = {"ann", "./bot 'echo thinking'", .folder = "ann"};
    for (int games = 2; games <= 6; games += 4) {
        struct arena *arena = play(&entry, 1, games);
        struct arena_failure failure = arena_result(arena, 0).failures[0];
        assert_string_equal(failure.kind, "junk line");
        assert_int_equal(failure.count, games);
        assert_int_equal(failure.number, 1);
        assert_string_equal(strstr(failure.lines, "> thinking"), "> thinking\n");
        arena_free(arena);
    }
    assert_int_equal(count_in_log("\"failure_kind\":\"junk line\""), 6);
    assert_int_equal(count_in_log("\"evidence\""), 3);
}

TEST(a_bot_that_does_not_start_has_evidence_too)
{
    const struct arena_entry entries[] = {{"ann", "./bot", .folder = "ann"},
                                          {"bob", "printf NEW; echo broken >&2", .folder = "bob"},
                                          {"cy", .fault = "it was not built"}};
    write_program("bob/empty", "");
    struct arena *arena = play(entries, 3, 4);
    assert_int_equal(arena_result(arena, 0).finished, 4);
    struct arena_result result = arena_result(arena, 1);
    assert_string_equal(result.remark, "did not start");
    assert_string_equal(result.failures[0].kind, "did not start");
    assert_string_equal(result.failures[0].lines, "> NEW\n");
    assert_string_equal(result.failures[0].errors, "broken\n");
    assert_string_equal(arena_result(arena, 2).failures[0].reason, "cannot play: it was not built");
    arena_free(arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(evidence_is_of_its_own_game_and_survives_in_the_log,
                               enter_new_folder),
        cmocka_unit_test_setup(only_the_first_failures_of_a_kind_have_evidence_in_the_log,
                               enter_new_folder),
        cmocka_unit_test_setup(a_bot_that_does_not_start_has_evidence_too, enter_new_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
