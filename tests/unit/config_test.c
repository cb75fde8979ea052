#include "protocol/base/buffer.h"
#include "protocol/wire/config.h"
#include "tests/support/testing.h"

static struct config config;
static bool sound;

static void collect(void *notes, const struct config_note *note)
{
    buffer_printf(notes, "%d:%d: %s%s\n", note->line, note->column,
                  note->is_warning ? "warning: " : "", note->sentence);
}

static const char *notes_on(struct text text, bool thorough)
{
    struct buffer notes = {0};
    sound = config_parse(text, &config, &(struct config_listener){collect, &notes, thorough});
    const char *all = format("%.*s", (int)notes.length, buffer_text(&notes).start);
    buffer_free(&notes);
    return all;
}

TEST(files_as_people_save_them_are_the_same_opponent)
{
    static const char *const files[] = {
        SAMPLE_FLEET "(J,10)\n(J,9)\n(A,1)\n",
        "\xEF\xBB\xBF# Zo\xC3\xAB\r\nA C2 C6\r\nB E10 down\r\nF J3-J1\r\nS D2 F2\r\nM A9 A10\r\n"
        "J10\r\nJ9\r\nA1",
        "M (A,10)(A,9)\rS(F,2) (D,2)(E,2) \r(J,10)\rF (J,2) (J,3) (J,1)\r#x\r"
        "B (H,10)(E,10)(G,10)(F,10)\rA (C,4) (C,6) (C,2) (C,5) (C,3)\r(J,9)(A,1)\r",
        "\n  carrier (c, 2)\t(c, 3)\t(c, 4)\t(c, 5)\t(c, 6)  # here\n b e10,f10,g10,h10\n"
        "f 10,1 10,3\ns d,2 v\nm a10 left\n\n\n10,10 j,9, (1,1)\n\n",
    };
    const struct config expected = {
        {{{21, ACROSS}, {49, DOWN}, {90, ACROSS}, {31, DOWN}, {8, ACROSS}}}, {3, {99, 98, 0}}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_string_equal(notes_on(text_of(files[i]), false), "");
        assert_true(sound);
        assert_memory_equal(&config, &expected, sizeof config);
    }
}

TEST(each_fault_is_named_with_its_place)
{
    static const char *const cases[][3] = {
        {"F (J,1) (J,2) (J,2)", "1:3:", "twice"},
        {"F (H,1) (I,2) (J,3)", "1:3:", "diagonal"},
        {"F (J,1) (J,2) (J,4)", "1:3:", "gap"},
        {"A (C,2) (C,3) (C,4) (C,5)", "1:3:", "length 5"},
        {"F (J,9) (J,10) (J,11)", "1:16:", "off the board"},
        {"\n  D (A,9) (A,10)", "2:3:", "unknown ship 'D'"},
        {"A C2 C6\r\nS C2 E2", "2:3:", "overlap the aircraft carrier"},
        {"M (A,9) (A,10", "1:9:", "unclosed"},
        {"M", "1:2:", "where the ship lies"},
        {"My fleet:", "1:1:", "start a comment with '#'"},
        {SAMPLE_FLEET "F A1 A3", "6:1:", "given twice; it is already on line 3"},
        {SAMPLE_FLEET "(J,1) (J,0)", "6:7:", "off the board"},
        {SAMPLE_FLEET "(K,1)", "6:1:", "off the board"},
        {SAMPLE_FLEET "(J,10\n", "6:1:", "unclosed"},
        {SAMPLE_FLEET "...", "6:1:", "'...' is not a cell"},
        {SAMPLE_FLEET "A1-A5", "6:3:", "not a cell"},
        {SAMPLE_FLEET "A1\xC2\xA0"
                      "A2",
         "6:3:", "no-break space"},
        {"A C2 C6\nB E10 H10\nF J1 J3\nS D2 F2\nA1", "5:1:", "minesweeper (M) is missing"},
        {"", "1:1:", "empty"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *notes = notes_on(text_of(cases[i][0]), false);
        assert_false(sound);
        assert_starts(notes, cases[i][1]);
        assert_contains(notes, cases[i][2]);
        assert_string_equal(strchr(notes, '\n'), "\n");
    }
}

TEST(utf_16_is_named)
{
    assert_contains(notes_on((struct text){"\xFF\xFE#\0\n\0", 6}, true), "UTF-16");
    assert_false(sound);
}

TEST(a_thorough_check_lists_every_fault)
{
    const char *notes = notes_on(text_of("A C2 C7\nB A1 D4\nF J1 J3\nS D2 F2\nK1 ? L1\n"), true);
    static const char *const places[] = {"1:3:", "2:3:", "5:1: that", "5:4:", "5:6:", "5:1: the m"};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        assert_starts(notes, places[i]);
        notes = strchr(notes, '\n') + 1;
    }
    assert_string_equal(notes, "");
}

TEST(repeats_and_a_short_list_are_only_warnings)
{
    const char *notes = notes_on(text_of(SAMPLE_FLEET "A1 A1\n"), true);
    assert_true(sound);
    assert_contains(notes, "6:4: warning: A1 is a repeated shot");
    assert_contains(notes, "only 2 of 100 shots");
}

TEST(shots_past_the_last_round_are_checked_but_not_kept)
{
    struct buffer text = {0};
    buffer_add(&text, SAMPLE_FLEET);
    for (int i = 0; i < 300; i++)
        buffer_add(&text, "A1\n");
    assert_string_equal(notes_on(buffer_text(&text), false), "");
    assert_int_equal(config.shots.count, 100);
    buffer_add(&text, "Z1\n");
    assert_starts(notes_on(buffer_text(&text), false), "306:1:");
    buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_as_people_save_them_are_the_same_opponent),
        cmocka_unit_test(each_fault_is_named_with_its_place),
        cmocka_unit_test(utf_16_is_named),
        cmocka_unit_test(a_thorough_check_lists_every_fault),
        cmocka_unit_test(repeats_and_a_short_list_are_only_warnings),
        cmocka_unit_test(shots_past_the_last_round_are_checked_but_not_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
