/* What holds for every reply, and what people see. */
#include "protocol/wire/wire.h"
#include "tests/support/sessions.h"

#include <regex.h>

static const char *random_command(struct rng *rng)
{
    static const char *const commands[] = {
        "NEW robots seed=%d",
        "NEW battleship seed=%d",
        "PLACE A A%d down",
        "PLACE M %d,1 right",
        "PLACE random",
        "PLACE random",
        "STATUS",
        "REVEAL",
        "HISTORY",
        "OPPONENTS",
        "RESUME %d",
        "FIRE %d",
        "RESIGN",
        "HINT",
        "NEW battleship opponent=hunter seed=%d",
        "NEW battleship opponent=practice seed=%d",
        "\x01\xFE%d",
    };
    if (rng_below(rng, 30) > 0)
        return format("FIRE %d,%d", 1 + rng_below(rng, 10), 1 + rng_below(rng, 11));
    const char *command = commands[rng_below(rng, (int)COUNT_OF(commands))];
    const char *gap = strstr(command, "%d");
    return gap ? format("%.*s%d%s", (int)(gap - command), command, rng_below(rng, 12), gap + 2)
               : command;
}

/* Checks the width of the '#' lines, and returns the others with any id blanked out. */
static const char *for_programs(const char *reply)
{
    static char kept[2][16384];
    static int turn;
    char *end = kept[turn ^= 1];
    for (struct text rest = text_of(reply); rest.length > 0;) {
        struct text line = text_take_line(&rest);
        if (answer_kind(line) == ANSWER_REMARK && line.length >= 80)
            FAIL("too wide: %s", line.start);
        if (answer_kind(line) != ANSWER_REMARK)
            end += sprintf(end, "%.*s\n", (int)line.length, line.start);
    }
    char *id = strstr(kept[turn], " id=");
    if (id)
        memset(id + 4, 'x', ID_LENGTH);
    return kept[turn];
}

TEST(random_commands_keep_the_one_rule_in_both_modes)
{
    regex_t rule;
    REQUIRE(regcomp(&rule,
                    "^(ROW( [a-z_]+=[A-Za-z0-9_.,/:-]+)+\n)*"
                    "(OK [a-z]+( [a-z_]+=[A-Za-z0-9_.,/:-]+)*|ERR [a-z-]+ [ -~]+)\n$",
                    REG_EXTENDED | REG_NOSUB) == 0);
    open_referee((struct referee_settings){0});
    struct session *script = join();
    struct session *human = join_as_human();
    struct rng rng = rng_start(1, STREAM_HINTS);
    for (int i = 0; i < 30000; i++) {
        const char *command = random_command(&rng);
        struct game before;
        const struct seat *seat = script->player.seat;
        if (seat)
            memcpy(&before, game_of(seat), sizeof before);
        const char *reply = ask(script, command);
        if (regexec(&rule, reply, 0, NULL, 0) != 0)
            FAIL("%s: %s", command, reply);
        if (reply[0] == 'E' && seat)
            assert_memory_equal(&before, game_of(seat), sizeof before);
        reply = for_programs(reply);
        assert_string_equal(for_programs(ask(human, command)), reply);
    }
    regfree(&rule);
}

TEST(help_fits_the_screen_and_covers_every_verb)
{
    open_referee((struct referee_settings){0});
    struct session *human = join_as_human();
    for (const struct verb *verb = referee.verbs; verb->name; verb++) {
        const char *topic = verb->group <= FOR_ANYONE    ? "all"
                            : verb->group == FOR_EXPERTS ? verb->name
                                                         : "leagues";
        assert_contains(ask(human, format("HELP %s", topic)), verb_usage(verb).text);
        assert_string_equal(for_programs(ask(human, format("HELP %s", verb->name))), "OK help\n");
    }
    static const char *const topics[] = {"HELP", "HELP robots", "HELP battleship"};
    for (size_t i = 0; i < COUNT_OF(topics); i++)
        assert_string_equal(for_programs(ask(human, topics[i])), "OK help\n");
}

TEST(copying_each_suggestion_finishes_a_game)
{
    open_referee((struct referee_settings){0});
    struct session *human = join_as_human();
    const char *reply = ask(human, "NEW battleship");
    for (const char *example; (example = strstr(reply, "such as "));) {
        example += strlen("such as ");
        reply = ask(human, format("%.*s", (int)strcspn(example, ".\n"), example));
        assert_lacks(reply, "ERR");
    }
    assert_true(strstr(reply, "# You won") || strstr(reply, "# The computer won"));
}

TEST(the_boards_are_drawn_side_by_side)
{
    open_referee((struct referee_settings){0});
    struct session *human = join_as_human();
    ask(human, "NEW battleship seed=1");
    ask(human, "PLACE F C3 right");
    ask(human, "PLACE random");
    ask(human, "FIRE C3");
    const char *reply = ask(human, "FIRE B2");
    assert_contains(reply, "#      1  2  3  4  5  6  7  8  9 10          1  2  3  4  5");
    assert_contains(reply, "B  . [x] .  .  .  .  .  .  .  .\n");
    assert_contains(reply, "  f  F  F ");
    assert_contains(reply, "C  .  .  o  .  .  .  .  .  .  .\n");
    assert_contains(reply, "# You fired at B2: a hit!\n# The computer fired at F6 and ");
}

TEST(crlf_is_for_human_mode_only)
{
    open_referee((struct referee_settings){0});
    struct session *session = join_as_human();
    session->reply.wants_crlf = true;
    assert_string_equal(ask(session, "MODE script"), "OK mode mode=script\n");
    assert_string_equal(ask(session, "MODE human"), "OK mode mode=human\r\n");
    assert_contains(ask(session, "HELP fire"), "shot.\r\nOK help\r\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_commands_keep_the_one_rule_in_both_modes),
        cmocka_unit_test(help_fits_the_screen_and_covers_every_verb),
        cmocka_unit_test(copying_each_suggestion_finishes_a_game),
        cmocka_unit_test(the_boards_are_drawn_side_by_side),
        cmocka_unit_test(crlf_is_for_human_mode_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
