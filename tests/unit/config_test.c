/* The config format: the forms in which people write a file, and the messages for its faults. */
#include "protocol/base/base.h"
#include "protocol/config/config.h"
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

#define AT(row, column) (((row) - 'A') * ROW_STRIDE + (column)-1)

static struct config sample_config(void)
{
    return (struct config){
        .rules.rules = classic_rules,
        .fleet = {{position_at(AT('C', 2), ACROSS), position_at(AT('E', 10), DOWN),
                   position_at(AT('J', 1), ACROSS), position_at(AT('D', 2), DOWN),
                   position_at(AT('A', 9), ACROSS)}}};
}

static void assert_config_is(const struct config *expected)
{
    assert_memory_equal(&config.rules, &expected->rules, sizeof config.rules);
    assert_memory_equal(&config.fleet, &expected->fleet, sizeof config.fleet);
    assert_memory_equal(&config.shots, &expected->shots, sizeof config.shots);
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
    struct config expected = sample_config();
    expected.shots = (struct shot_list){3, {AT('J', 10), AT('J', 9), AT('A', 1)}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_string_equal(notes_on(text_of(files[i]), false), "");
        assert_true(sound);
        assert_config_is(&expected);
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
        {"\n  D (A,9) (A,10)", "2:3:", "'D' is not a ship"},
        {"A C2 C6\r\nS C2 E2", "2:3:", "overlap the aircraft carrier"},
        {"M (A,9) (A,10", "1:9:", "unclosed"},
        {"M", "1:2:", "where the ship lies"},
        {"My fleet:", "1:1:", "start a comment with '#'"},
        {SAMPLE_FLEET "F A1 A3", "6:1:", "given twice; it is already on line 3"},
        {SAMPLE_FLEET "(J,1) (J,0)", "6:7:", "off the board"},
        {SAMPLE_FLEET "(K,1)", "6:1:", "off the board"},
        {SAMPLE_FLEET "(J,10\n", "6:1:", "unclosed"},
        {SAMPLE_FLEET "...\nA1", "6:1:", "'...' is not a cell"},
        {SAMPLE_FLEET "A1-B5", "6:1:", "A1-B5 is crooked"},
        {SAMPLE_FLEET "A1\xE2\x80\x8B"
                      "A2",
         "6:3:", "not ASCII"},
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

#define BIG_SHIPS "Carrier,C2,H\nBattleship,E10,V\n"
#define TABLE BIG_SHIPS "Cruiser,J1,H\nSubmarine,D2,V\nDestroyer,A9,H\n"
#define NBSP "\xC2\xA0"

static void assert_is_sample_fleet(const char *file)
{
    const struct config expected = sample_config();
    assert_string_equal(notes_on(text_of(file), false), "");
    assert_true(sound);
    assert_config_is(&expected);
}

TEST(a_last_line_of_dots_is_only_a_warning)
{
    static const char *const endings[] = {"...", "\xE2\x80\xA6\r\n", "... # on\n\n# end\n,,\n",
                                          "...,,\n\xC2\xA0"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        const char *file = format(SAMPLE_FLEET "%s", endings[i]);
        assert_is_sample_fleet(file);
        assert_starts(notes_on(text_of(file), true), "6:1: warning: the closing '...'");
    }
}

TEST(tables_are_read_with_any_separator_and_header)
{
    static const char *const headers[] = {
        "",
        "Ship,Start,Direction\n",
        "\xEF\xBB\xBF\"ship_name\";\"StartCell\";\"Dir (H/V)\";\r\n",
        ",,\nName\tPosition\tOrientation\n",
        "type row col direction\n",
        "sep=;\r\nShip;Start;Direction\r\n",
        "\"# mine, v2\",,\n"};
    static const char *const tables[] = {
        TABLE,
        "Carrier;C2;H;;\r\n;;;;\r\nBattleship; E10; V\r\nCruiser;J1;J3\r\nSub;D2;v\r\nM;A9;h\r\n",
        "Carrier\tC2\tH\t\n\t\t\nB\tE\t10\tV\nCruiser\tJ1\tH\nSub\tD2\tV\nPatrol Boat\tA9\tH",
        "Aircraft Carrier C2 H\nBattleship E10 V\nDestroyer J1 H\nSub D2 V\nPatrol Boat A9 H\n",
        "\"Carrier\",\"C2\",\"H\"\n\"\",\"\"\n\"B\",\"(E,10)\",\"down\"\n,F,J,1,H\nS,D2,,V\nM,A9-"
        "A10",
        "A" NBSP "C2" NBSP "H" NBSP "\nB\xA0(E,10) V\nF\xE2\x80\xAFJ1 H\n" NBSP
        "S D2 V\nPatrol" NBSP "Boat A9\xE2\x80\x87H",
    };
    for (size_t h = 0; h < COUNT_OF(headers); h++) {
        for (size_t t = 0; t < COUNT_OF(tables); t++)
            assert_is_sample_fleet(format("%s%s", headers[h], tables[t]));
    }
    assert_contains(notes_on(text_of(TABLE), true), "warning: the list has only 0 of 100 shots");
}

TEST(shots_may_follow_a_table)
{
    assert_string_equal(notes_on(text_of(TABLE "J10,,\n\"(J,9)\";\nA,1\nB;2" NBSP "C3"), false),
                        "");
    const struct shot_list expected = {
        5, {AT('J', 10), AT('J', 9), AT('A', 1), AT('B', 2), AT('C', 3)}};
    assert_memory_equal(&config.shots, &expected, sizeof expected);
}

TEST(names_have_their_usual_spellings)
{
    static const char *const boats[] = {"patrol boat", "PatrolBoat",  "Patrol-Boat",
                                        "patrol_boat", "Patrol",      "patrol ship",
                                        "PT boat",     "Mine Sweeper"};
    static const char *const carriers[] = {"AircraftCarrier", "aircraft_carrier",
                                           "Aircraft-Carrier"};
    for (size_t i = 0; i < COUNT_OF(boats); i++)
        assert_is_sample_fleet(format("%s,C2,H\nBattle Ship,E10,V\nF,J1,H\nS,D2,V\n%s,A9,H",
                                      carriers[i % COUNT_OF(carriers)], boats[i]));
}

/* Returns a file of five ships, with its lines in one of their 120 orders. */
static const char *in_order(const char *const three[3], int order)
{
    const char *lines[] = {"Carrier,C2,H", "Battleship,E10,V", three[0], three[1], three[2]};
    const char *file = "";
    for (int left = 5; left > 0; order /= left--) {
        file = format("%s%s\n", file, lines[order % left]);
        lines[order % left] = lines[left - 1];
    }
    return file;
}

TEST(a_destroyer_means_the_same_in_any_order)
{
    static const char *const fleets[][3] = {
        {"Cruiser,J1,H", "Submarine,D2,V", "Destroyer,A9,H"},
        {"Destroyer,J1,H", "Submarine,D2,V", "Patrol Boat,A9,H"},
        {"Cruiser,J1,H", "Destroyer,D2,V", "Patrol Boat,A9,H"},
        {"Cruiser,J1,H", "Destroyer,D2,F2", "Destroyer,A9,H"},
        {"Destroyer J1 J2 J3", "Sub,D2,V", "Destroyer,A9,H"},
        {"Destroyer,J1,H", "Sub,D2,V", "Destroyer A10-A9"},
        {"Destroyer,J3,J1", "Sub,D2,V", "Destroyer,A9,A10"},
    };
    for (size_t i = 0; i < COUNT_OF(fleets); i++) {
        for (int order = 0; order < 120; order++)
            assert_is_sample_fleet(in_order(fleets[i], order));
    }
}

TEST(a_fault_in_a_table_is_named_once_with_its_place)
{
    static const char *const cases[][3] = {
        {BIG_SHIPS "Sub,D2,V\nDestroyer,A9,H", "4:1:", "'patrol boat' for 2 or 'cruiser' for 3"},
        {BIG_SHIPS "Sub,D2,V\nDestroyer,A1,A4", "4:1:", "length 2 or 3, not 4"},
        {BIG_SHIPS "Sub,D2,V\nDestroyer,A1,X", "4:14:", "'X' is not a direction"},
        {BIG_SHIPS "Cruiser,J1,H\nDestroyer,A9,H", "5:1:", "submarine (S) is missing"},
        {SAMPLE_FLEET "Destroyer,A1,H", "6:1:", "already has all three"},
        {SAMPLE_FLEET "Destroyer,A1,A2", "6:1:", "line 5 ('Destroyer' is the minesweeper here)"},
        {BIG_SHIPS "S D2 V\nM A9 H\n\"Cruiser\";" NBSP "\"J9\";\"H\"", "5:14:", "off the board"},
        {"Carier,A1,H\n" TABLE, "1:1:", "'Carier' is not a ship"},
        {"Ship,A1,H\n" TABLE, "1:1:", "'Ship' is not a ship"},
        {"Carier,AI,H\nB E10 V\nF J1 H\nS D2 V\nM A9 H", "6:1:", "line 1 has no cell"},
        {"Carrier,AI,H\nB E10 V\nF J1 H\nS D2 V\nM A9 H", "1:9:", "not a cell"},
        {"H,C2,Carrier\n" TABLE, "1:1:", "Ship,Start,Direction, in that order"},
        {"Ship,StartCol,StartRow,Dir\n" TABLE, "1:1:", "add the line 'letters columns'"},
        {"Ship,X,Y,Direction\n" TABLE, "1:1:", "column before the row"},
        {TABLE "Ship,Start,Direction", "6:1:", "neither a ship nor a shot"},
        {"\xE2\x80\xA6\n" TABLE, "1:1:", "may only be the last line"},
        {TABLE "...\n...", "6:1:", "may only be the last line"},
        {TABLE "A1 ...", "6:4:", "not a cell"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *notes = notes_on(text_of(cases[i][0]), true);
        assert_false(sound);
        assert_starts(notes, cases[i][1]);
        assert_contains(notes, cases[i][2]);
        const char *next = strchr(notes, '\n') + 1;
        assert_true(*next == '\0' || strstr(next, "warning: "));
    }
}

TEST(place_takes_none_of_these_forms)
{
    static const char *const lines[] = {"carrier,A1,H", "cruiser A1 H", "destroyer A1 A2",
                                        "patrol boat A1 H", "carrier A 1 H"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        struct text rest = text_of(lines[i]);
        struct placement placement;
        struct refusal why;
        assert_true(!placement_parse(&rest, &placement, &why) ||
                    ship_find(&classic_rules, placement.ship_word) == NO_SHIP);
    }
}

TEST(a_file_may_fill_the_limit_but_not_pass_it)
{
    static char file[64 * 1024 + 1];
    memset(file, ',', sizeof file);
    memcpy(file, SAMPLE_FLEET, sizeof SAMPLE_FLEET - 1);
    assert_string_equal(notes_on((struct text){file, sizeof file - 1}, false), "");
    assert_contains(notes_on((struct text){file, sizeof file}, false), "larger than 64 KiB");
}

TEST(a_file_in_another_encoding_is_refused_plainly)
{
    assert_contains(notes_on((struct text){"\xFF\xFE#\0\n\0", 6}, true), "not UTF-8 text");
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
        cmocka_unit_test(a_last_line_of_dots_is_only_a_warning),
        cmocka_unit_test(tables_are_read_with_any_separator_and_header),
        cmocka_unit_test(shots_may_follow_a_table),
        cmocka_unit_test(names_have_their_usual_spellings),
        cmocka_unit_test(a_destroyer_means_the_same_in_any_order),
        cmocka_unit_test(a_fault_in_a_table_is_named_once_with_its_place),
        cmocka_unit_test(place_takes_none_of_these_forms),
        cmocka_unit_test(a_file_may_fill_the_limit_but_not_pass_it),
        cmocka_unit_test(a_file_in_another_encoding_is_refused_plainly),
        cmocka_unit_test(a_thorough_check_lists_every_fault),
        cmocka_unit_test(repeats_and_a_short_list_are_only_warnings),
        cmocka_unit_test(shots_past_the_last_round_are_checked_but_not_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
