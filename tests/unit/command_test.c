#include "protocol/games/battleship/battleship.h"
#include "server/commands/commands.h"
#include "tests/support/testing.h"

static struct command parsed(const char *line)
{
    struct command command;
    struct refusal why;
    if (!command_parse(text_of(line), &command, &why))
        FAIL("'%s' was refused: %s", line, why.sentence);
    return command;
}

static const char *refusal_of(const char *line)
{
    struct command command;
    struct refusal why;
    if (command_parse(text_of(line), &command, &why))
        FAIL("'%s' was accepted", line);
    return format("%s %s", error_name(why.code), why.sentence);
}

TEST(every_spelling_of_a_cell)
{
    static const char *const spellings[] = {"B3",  "b3", "B,3", "(B,3)", "(B, 3)",     "2,3", "B 3",
                                            "2 3", "3B", "3b",  "(2,3)", "( b ,\t3 )", "2, 3"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        assert_string_equal(
            cell_name(parsed(format("fire %s", spellings[i])).targets.cells[0]).text, "B3");
    assert_string_equal(cell_name(parsed("FIRE 10,10").targets.cells[0]).text, "J10");
}

TEST(what_is_no_cell)
{
    static const char *const wrong[] = {"B",    "3",    "23",   "BB3",  "B3x",   "B-3", "(B,3",
                                        "B,3)", "B,,3", "B3.5", "+2,3", "B 3 4", "()"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_starts(refusal_of(format("FIRE %s", wrong[i])), "syntax");
}

TEST(a_huge_number_stays_off_the_board)
{
    assert_true(parsed("FIRE A4294967297").targets.cells[0].column > 10);
    assert_true(parsed("FIRE 18446744073709551617,1").targets.cells[0].row > 10);
}

TEST(numbers_are_strict)
{
    assert_true(parsed("NEW robots SEED=18446744073709551615").options.seed == UINT64_MAX);
    assert_true(parsed("NEW robots seed=0").options.given & OPTION_SEED);
    static const char *const wrong[] = {"1x", "-1", "+1", "", "0x10", "18446744073709551616",
                                        "1.0"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_starts(refusal_of(format("NEW robots seed=%s", wrong[i])), "syntax");
}

TEST(names)
{
    assert_string_equal(parsed("NEW robots name=Ann_2.b-c").options.player.text, "ann_2.b-c");
    assert_int_equal(strlen(parsed(format("NEW robots name=%032d", 1)).options.player.text), 32);
    assert_starts(refusal_of(format("NEW robots name=%033d", 1)), "syntax");
    static const char *const wrong[] = {"", ".a", "-a", "a/b", "../a", "a;b", "Zo\xC3\xAB"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_starts(refusal_of(format("NEW battleship opponent=%s", wrong[i])), "syntax");
}

TEST(options_are_known_and_given_once)
{
    assert_contains(refusal_of("NEW robots seed=1 seed=1"), "twice");
    assert_contains(refusal_of("NEW robots room=den"), "[seed=N] [name=WHO]");
    assert_contains(refusal_of("NEW battleship seed 1"), "[seed=N]");
    assert_contains(refusal_of("NEW seed=1"), "name the game first");
    assert_starts(refusal_of("NEW chess wait=3"), "syntax");
    assert_starts(refusal_of("NEW chess seed=3"), "unknown-game");
}

TEST(the_forms_of_place)
{
    assert_int_equal(parsed("PLACE Aircraft Carrier A1 DOWN").placement.heading.row, 1);
    assert_int_equal(parsed("PLACE m 2,3 left").placement.heading.column, -1);
    assert_int_equal(parsed("PLACE B A1 - A4").placement.cell_count, 2);
    assert_int_equal(parsed("PLACE S(F,2)(D,2) (E,2)").placement.cell_count, 3);
    assert_int_equal(parsed("PLACE F A1,A2,A3").placement.cell_count, 3);
    assert_int_equal(ship_find(&classic_rules, parsed("PLACE yacht A1 v").placement.ship_word),
                     NO_SHIP);
    assert_true(parsed("place RANDOM").at_random);
    static const char *const wrong[] = {
        "A",          "A1 down",  "A A1 sideways", "A A1 down now", "A A1-",
        "A A1-A3-A5", "F A1,2,3", "random A",      "A A1 E1 down"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_starts(refusal_of(format("PLACE %s", wrong[i])), "syntax");
}

TEST(a_near_verb_is_suggested_but_never_run)
{
    assert_contains(refusal_of("FIER B3"), "did you mean FIRE?");
    assert_contains(refusal_of("stat"), "did you mean STATUS?");
    assert_contains(refusal_of("exit"), "did you mean QUIT?");
    assert_contains(refusal_of("b3"), "put FIRE before it");
    assert_contains(refusal_of("xyzzy"), "HELP lists them");
}

TEST(a_clients_text_is_quoted_short_and_printable)
{
    assert_contains(refusal_of("\x1b[2J\x07\xff"), "'?[2J?"
                                                   "?'");
    assert_true(strlen(refusal_of(format("x%0900d", 0))) < 100);
}

TEST(http_is_recognised)
{
    assert_starts(refusal_of("POST /fire HTTP/1.1"), "http");
    assert_starts(refusal_of("host:localhost"), "http");
    assert_starts(refusal_of("GET me out"), "unknown-command");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_of_a_cell),
        cmocka_unit_test(what_is_no_cell),
        cmocka_unit_test(a_huge_number_stays_off_the_board),
        cmocka_unit_test(numbers_are_strict),
        cmocka_unit_test(names),
        cmocka_unit_test(options_are_known_and_given_once),
        cmocka_unit_test(the_forms_of_place),
        cmocka_unit_test(a_near_verb_is_suggested_but_never_run),
        cmocka_unit_test(a_clients_text_is_quoted_short_and_printable),
        cmocka_unit_test(http_is_recognised),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
