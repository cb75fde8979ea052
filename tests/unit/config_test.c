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

static void read_well(const char *file)
{
    assert_string_equal(notes_on(text_of(file), false), "");
    assert_true(sound);
}

static const char *names(const uint16_t *squares, int count)
{
    const char *list = "";
    for (int i = 0; i < count; i++)
        list = format("%s%s%s", list, i > 0 ? " " : "", square_name(squares[i]).text);
    return list;
}

/* Each case has a file, the place of its first fault, and a part of the message. */
static void assert_faults(const char *const cases[][3], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *notes = notes_on(text_of(cases[i][0]), false);
        assert_starts(notes, cases[i][1]);
        assert_contains(notes, cases[i][2]);
        assert_false(sound);
    }
}

TEST(runs_are_spelled_out_in_order)
{
    static const char *const cases[][2] = {
        {"A1-A3 c3 - c1,(E,5)-(C,3)", "A1 A2 A3 C3 C2 C1 E5 D4 C3"},
        {"E1-C3 A5-B4 B2-B2", "E1 D2 C3 A5 B4 B2"},
        {"A1-A3-C3-C1", "A1 A2 A3 B3 C3 C2 C1"},
        {"row C, Column 2 A1", "C1 C2 C3 C4 C5 C6 A2 B2 C2 D2 E2 A1"},
        {"row C column 2\nthen random", "C1 C2 C3 C4 C5 C6 A2 B2 D2 E2"},
        {"A1 A1 A2\non hit hunter", "A1 A2"},
        {"F1-D1 (2,1) row 5\nletters columns", "A6 A5 A4 A2 E1 E2 E3 E4 E5 E6"},
        {"letters columns\ncolumn F", "A6 B6 C6 D6 E6"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        read_well(format("size=6x5\nfleet random\n%s", cases[i][0]));
        assert_string_equal(names(config.shots.squares, config.shots.count), cases[i][1]);
    }
}

TEST(words_may_stand_anywhere)
{
    read_well("about  Says \"hi\"; voil\xC3\xA0 # not this\nthen,Expert,,\nFleet edges\n"
              "fleet = 4,3\nA1\n\"on hit hunter\"");
    assert_string_equal(config.about, "Says \"hi\"; voil\xC3\xA0");
    assert_string_equal(config.style->name, "edges");
    assert_string_equal(config.on_hit->name, "hunter");
    assert_string_equal(config.then->name, "expert");
    assert_int_equal(config.rules.rules.ship_count, 2);
    read_well("fleet random\nabout \"Ahab\" hunts \"Moby\"");
    assert_string_equal(config.about, "\"Ahab\" hunts \"Moby\"");
    read_well("fleet: random\nabout: Me: too\nthen: expert");
    assert_string_equal(config.about, "Me: too");
    read_well("fleet random\nabout,\"One, two\",,");
    assert_string_equal(config.about, "One, two");
    read_well("fleet random\n\"about One, two\",,");
    assert_string_equal(config.about, "One, two");
}

TEST(warnings_are_only_for_what_the_file_leaves_open)
{
    assert_string_equal(notes_on(text_of("fleet random\nA1 A1\nthen hunter"), true), "");
    const char *notes = notes_on(text_of("fleet random\nA1 A1\non hit hunter"), true);
    assert_starts(notes, "3:1: warning: the list has only 1 of 100");
    assert_starts(notes_on(text_of("abuot me\n" SAMPLE_FLEET), true),
                  "1:1: warning: 'abuot me' is skipped as a heading");
    assert_contains(notes_on(text_of("robot A1\njump B1 B2"), true), "only 1 of the 2 jumps");
}

TEST(a_wrong_line_is_told_what_to_write)
{
    static const char *const cases[][3] = {
        {"fleet random\nfire E5, F6", "2:1:", "write the cells alone"},
        {"FIRE E5\n" SAMPLE_FLEET, "1:1:", "write the cells alone"},
        {"fleet random\nA1-", "2:1:", "no end"},
        {"fleet random\nA1-K1", "2:4:", "off the board"},
        {"fleet random\nA1 column 11", "2:4:", "has 10 columns"},
        {"fleet switching", "1:7:", "not a style of fleet; use random, edges"},
        {"fleet random\n" SAMPLE_FLEET, "1:1:", "line 2 places one"},
        {"size=5 touch=no\nfleet random", "2:1:", "fit"},
        {"on hit random\n" SAMPLE_FLEET, "1:1:", "'on hit hunter' or"},
        {"then adaptive\n" SAMPLE_FLEET, "1:1:", "'then expert'"},
        {"them expert\n" SAMPLE_FLEET, "1:1:", "'them expert' is neither"},
        {"leters columns\n" SAMPLE_FLEET, "1:1:", "'leters columns' is neither"},
        {"letters rows\n" SAMPLE_FLEET, "1:1:", "leave the line out"},
        {"fleet random\nthen hunter\nthen expert", "3:1:", "line 2 is another"},
        {"about", "1:1:", "1 to 120 bytes"},
        {"about a\x1B[2J", "1:8:", "control character"},
        {"about a\xC2\x9Bz", "1:8:", "control character"},
        {"about a\xE2\x80\xAEz\xE2\x80\xAC", "1:8:", "control character"},
        {"about caf\xE9", "1:10:", "not UTF-8"},
        {"A2,A3\nC1,C2,C3\n", "1:1:", "ships need their letters"},
        {"\xD0\x90"
         "1\n" SAMPLE_FLEET,
         "1:1:", "Cyrillic, not Latin"},
        {"M \xCE\x92"
         "1 down",
         "1:3:", "Greek, not Latin"},
        {"robot B3\nrobot b3", "2:7:", "B3 has a robot already"},
        {"robot B3\njump F1", "2:6:", "off the board"},
        {"jump B3", "1:1:", "no robot"},
        {"robots=2\nrobot B3", "2:1:", "places 1 robot, but has robots=2"},
        {"robot B3\nsize=8", "2:1:", "move this line up"},
        {SAMPLE_FLEET "robot B3", "1:1:", "as line 6 is; a file is for one game"},
    };
    assert_faults(cases, COUNT_OF(cases));
    read_well(format("fleet random\nabout %0*d", ABOUT_LIMIT, 0));
    assert_contains(notes_on(text_of(format("about %0*d", ABOUT_LIMIT + 1, 0)), false), "has 121");
}

TEST(robots_give_the_game_and_their_number)
{
    read_well("about Two\nsize=8\njump H8\nrobot B3\nrobot,(G,7)\njump A1");
    assert_ptr_equal(config.rules.rules.kind, &robots_kind);
    assert_string_equal(rules_text(&config.rules.rules, config.rules.spelling).text,
                        " size=8 robots=2");
    assert_string_equal(names(config.robots.squares, config.robots.count), "B3 G7");
    assert_string_equal(names(config.jumps.squares, config.jumps.count), "H8 A1");
}

#define TURNED "Carrier,B3,H\nBattleship,J5,V\nCruiser,A10,HR\nSub,B6,VU\nDestroyer,J1,HL\n"

TEST(letters_are_columns_only_if_the_file_says_so)
{
    assert_contains(notes_on(text_of(TURNED), false), "add the line 'letters columns'");
    assert_false(sound);
    assert_is_sample_fleet("Ship,Column,Row,Way\n" TURNED "letters columns");
}

TEST(any_heading_is_skipped)
{
    static const char *const headings[] = {"Schiff;Feld;Richtung",
                                           "Fleet,Where,Colour,Rows",
                                           "Battleship",
                                           "Battleship;Start;Way",
                                           "Fleet\tStart\tWay",
                                           "Fleet:",
                                           "Ship Position",
                                           "Row,Col,Ship",
                                           "Row,Ship",
                                           "Ship,Start,Way (H=across)",
                                           "My ships, 2nd try\n,,\nKind,At,Way",
                                           "\xD0\xA1\xD1\x83\xD0\xB4\xD0\xBD\xD0\xBE,?"};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        assert_is_sample_fleet(format("%s\n" SAMPLE_FLEET, headings[i]));
}

TEST(a_mistyped_line_is_no_heading)
{
    static const char *const lines[] = {
        "sise=8",     "size 8",     "size,8",        "touch no",    "salvo",
        "rows C",     "col 5",      "letter column", "them,expert", "onhit hunter",
        "flet edges", "fleet edgs", "fleet,random"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        assert_starts(notes_on(text_of(format("%s\n" SAMPLE_FLEET, lines[i])), false), "1:");
        assert_false(sound);
    }
}

TEST(headings_are_few)
{
    const char *file = SAMPLE_FLEET;
    for (int i = 0; i < 20; i++)
        file = format("Ship,Start\n%s", file);
    assert_is_sample_fleet(file);
    assert_starts(notes_on(text_of(format("Ship,Start\n%s", file)), false), "21:1:");
}

static const char *const sample_rows[] = {"........MM", "..........", ".AAAAA....", ".S........",
                                          ".S.......B", ".S.......B", ".........B", ".........B",
                                          "..........", "FFF......."};

struct way_to_draw {
    const char *top, *start, *between, *end, *water;
    char label;          /* that of the first row, or NUL */
    const char *letters; /* in place of ABFSM */
};

static const char *drawn(const struct way_to_draw *way)
{
    const char *file = way->top;
    for (int row = 0; row < 10; row++) {
        file = format("%s%s", file, way->start);
        if (way->label == 'A')
            file = format("%s%c%s", file, 'A' + row, way->between);
        else if (way->label != '\0')
            file = format("%s%d%s", file, way->label - '0' + row, way->between);
        for (const char *c = sample_rows[row]; *c != '\0'; c++) {
            const char *mark = *c == '.'
                                   ? way->water
                                   : format("%c", way->letters[strcspn("ABFSM", format("%c", *c))]);
            file = format("%s%s%s", file, mark, c[1] != '\0' ? way->between : way->end);
        }
    }
    return file;
}

TEST(a_fleet_may_be_drawn_in_the_usual_ways)
{
    static const struct way_to_draw ways[] = {
        {"", "", "", "\n", ".", 0, "ABFSM"},
        {"My own ship\n\n", "", "", "\r\n", "-", 0, "abfsm"},
        {"  1 2 3 4 5 6 7 8 9 10\n", "", " ", " # row\n", "~", 'A', "CBCSD"},
        {",A,B,C,D,E,F,G,H,I,J\n", "", ",", "\n", "", '1', "ABFSM"},
        {"", "", ";", "\n", "", 0, "ABFSM"},
        {"", "", "\t", "\n", "", 0, "ABFSM"},
        {"", "", ",", "\n", "0", 0, "CBRSD"},
        {"  0 1 2 3 4 5 6 7 8 9\n", "", " ", "\n\n", "O", '0', "ABFSM"},
        {"", "['", "', '", "'],\n", "w", 0, "ABFSM"},
        {"", "", " ", "\n", "\xC2\xB7", 0, "ABFSM"},
        {"", "|", "|", "|\n", "_", 0, "ABFSM"},
        {"Battleship\n", "", "", "\n", ".", 0, "ABFSM"},
        {"My own ships\n", "\t", "", "\n", "O", 0, "ABFSM"},
        {"\xD0\x9C\xD0\xBE\xD0\xB9 \xD1\x84\xD0\xBB\xD0\xBE\xD1\x82\n", "", "", "\n", "0", '1',
         "ABFSM"},
        {"My fleet,,,,,,,,,\n,,,,,,,,,\n", "", ",", ",\n", ".", 0, "ABFSM"},
    };
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        assert_is_sample_fleet(drawn(&ways[i]));
        read_well(format("%sthen expert\nA1 B2", drawn(&ways[i])));
        assert_string_equal(names(config.shots.squares, config.shots.count), "A1 B2");
    }
}

#define SMALL "size=5 fleet=3,2\n"

TEST(a_wrong_drawing_is_never_read_as_another_fleet)
{
    static const char *const cases[][3] = {
        {SMALL "AAA..\n.....\nBB...\n.....", "5:1:", "a grid of 4 rows, but the board has 5"},
        {SMALL "AAA..\n.....\nBB...\n.....\n.....\n.....", "7:1:", "6 rows"},
        {SMALL ",,,,\nA,A,A,,\n,,,,\nB,B,,,\n,,,,\n,,,,", "7:1:", "6 rows"},
        {SMALL "AAA..\n.....\nBB...\n.....\n......", "6:1:", "row 5 of the grid has 6 marks"},
        {SMALL "AAAA..\n.....\nBB...\n.....\n.....", "3:1:", "or else a mark too many"},
        {SMALL "1 AAA..\n3 .....\n2 BB...\n4 .....\n5 .....", "3:1:", "or has the wrong one"},
        {SMALL "00000\n01110\n00000\n22000\n00000", "3:1:", "mark 2 of this row is not a letter"},
        {SMALL "+-----+\n|AAA..|\n|.....|\n|BB...|\n|.....|\n|.....|", "2:1:", "a frame"},
        {"AAA..\n.....\nBB...\n.....\n.....", "1:1:", "give the board's size="},
        {SMALL "AAA..\n..A..\nBB...\n.....\n.....", "3:1:", "the A at B3 has length 1"},
        {SMALL "AAA..\n.....\n.....\n.....\n.....", "6:1:", "no battleship"},
        {"touch=no " SMALL "AAA..\nBB...\n.....\n.....\n.....", "3:1:", "would touch"},
    };
    assert_faults(cases, COUNT_OF(cases));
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
        cmocka_unit_test(runs_are_spelled_out_in_order),
        cmocka_unit_test(words_may_stand_anywhere),
        cmocka_unit_test(warnings_are_only_for_what_the_file_leaves_open),
        cmocka_unit_test(a_wrong_line_is_told_what_to_write),
        cmocka_unit_test(robots_give_the_game_and_their_number),
        cmocka_unit_test(letters_are_columns_only_if_the_file_says_so),
        cmocka_unit_test(any_heading_is_skipped),
        cmocka_unit_test(a_mistyped_line_is_no_heading),
        cmocka_unit_test(headings_are_few),
        cmocka_unit_test(a_fleet_may_be_drawn_in_the_usual_ways),
        cmocka_unit_test(a_wrong_drawing_is_never_read_as_another_fleet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
