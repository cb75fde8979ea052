/* Other rules: their options, config files, scores, leagues, rematches, Robot World and play mode.
 */
#include "protocol/games/robots.h"
#include "tests/support/leagues.h"
#include "tests/support/naive.h"

#define SMALL "size=6x5 fleet=3,2,1 touch=no"
#define SMALL_FLEET "A A1 A3\nB C1 down\nC E6\nA1 E6\n"

static char path[256];

static void open_file(void)
{
    open_referee(
        (struct referee_settings){.data_path = path, .players_path = write_players_file()});
}

static void start_on_new_file(const char *name)
{
    snprintf(path, sizeof path, "%s", scratch_path(name));
    open_file();
}

static void restart(void)
{
    assert_true(referee_commit(&referee));
    open_file();
}

TEST(wrong_options_are_refused_and_change_nothing)
{
    static const char *const cases[][2] = {
        {"battleship size=4", "syntax that will not do for size="},
        {"battleship size=27", "syntax"},
        {"battleship size=264", "syntax"},
        {"battleship size=8x", "syntax"},
        {"battleship size=x8", "syntax"},
        {"battleship size=8x8x8", "syntax"},
        {"battleship size=8 size=8", "syntax size= is given twice"},
        {"battleship fleet=", "syntax"},
        {"battleship fleet=3,0", "syntax"},
        {"battleship fleet=3,", "syntax"},
        {"battleship fleet=3,,2", "syntax"},
        {"battleship fleet=27", "syntax"},
        {"battleship fleet=1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1", "syntax"},
        {"battleship touch=maybe", "syntax"},
        {"battleship turn=two", "syntax"},
        {"battleship tell=all", "syntax"},
        {"battleship rules=french", "syntax"},
        {"battleship salvo=0", "syntax"},
        {"battleship salvo=51", "syntax"},
        {"battleship salvo=3 turn=again", "syntax salvo= goes only with turn=salvo"},
        {"battleship robots=3", "syntax"},
        {"robots fleet=3", "syntax"},
        {"robots rules=salvo", "syntax"},
        {"robots robots=0", "syntax"},
        {"robots robots=51", "syntax"},
        {"robots robots=26", "bad-rules 26 robots do not fit on 25 squares"},
        {"battleship fleet=11", "bad-rules a ship of length 11"},
        {"battleship size=5 fleet=5,5,5,5 touch=no", "bad-rules"},
        {"battleship size=5 fleet=5,5,5,5,5,1 room=den", "bad-rules"},
        {"battleship fleet=11 opponent=nobody", "bad-rules"},
        {"battleship size=8 opponent=classic", "bad-config"},
    };
    open_referee((struct referee_settings){0});
    struct session *session = join();
    ask(session, "NEW robots");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_starts(ask(session, format("NEW %s", cases[i][0])), format("ERR %s", cases[i][1]));
        assert_contains(ask(session, "STATUS"), " state=playing shots=0 active=5 last=-\n");
    }
}

TEST(several_cells_are_a_syntax_error_without_salvos)
{
    open_referee((struct referee_settings){0});
    struct session *session = join();
    assert_starts(ask(session, "FIRE B3 C4"), "ERR syntax");
    ask(session, "NEW battleship opponent=practice turn=again");
    assert_starts(ask(session, "FIRE B3 C4"), "ERR syntax");
}

static const char *play_file(const char *file, const char *options)
{
    static char config[256];
    snprintf(config, sizeof config, "%s", scratch_path("enemy.conf"));
    write_file(config, file);
    open_referee((struct referee_settings){.config_path = config});
    return ask(join(), format("NEW battleship %s", options));
}

TEST(rules_as_people_and_spreadsheets_save_them_are_the_same)
{
    static const char *const heads[] = {
        "size=6x5 fleet=3,2,1 touch=no\n",
        "\xEF\xBB\xBF# mine\r\n\r\nSize = 6 X 5\r\nFLEET = 1, 2, 3  # few\r\ntouch=No\r\n",
        "size=6x5,\"fleet=3,2,1\",touch=no,,\n,,,\n",
        "sep=;\r\nsize=6x5;fleet=3,2,1;touch=no;\r\nShip;Start;Direction\r\n",
        "size=6x5\tfleet=3,2,1\t\rtouch\xC2\xA0=\xC2\xA0no\r",
    };
    for (size_t i = 0; i < COUNT_OF(heads); i++)
        assert_contains(play_file(format("%s" SMALL_FLEET, heads[i]), ""),
                        " unplaced=A,B,C " SMALL "\n");
}

TEST(a_file_is_played_only_under_rules_that_it_fits)
{
    static const char *const cases[][3] = {
        {SMALL "\n" SMALL_FLEET, "size=9 fleet=1,2,3 salvo=2",
         " due=2 size=9 fleet=3,2,1 salvo=2\n"},
        {SMALL "\n" SMALL_FLEET, "rules=classic", "another fleet"},
        {SMALL "\n" SMALL_FLEET, "size=5 fleet=3,2,1", "off the board"},
        {SMALL "\nA A1 A3\nB B4 down\nC E6", "", ":3:"},
        {"size=six\n" SMALL_FLEET, "", ":1:1: "},
        {SAMPLE_FLEET "rules=salvo", "", ":6:1: the rules must come before"},
        {SAMPLE_FLEET, "rules=salvo", " due=5 rules=salvo\n"},
        {SAMPLE_FLEET, "touch=no", "touch"},
        {"size=12\n" SAMPLE_FLEET "L12", "size=11", "its shot at L12 is off the board"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *reply = play_file(cases[i][0], cases[i][1]);
        assert_starts(reply, strstr(cases[i][2], "due=") ? "OK new" : "ERR bad-config");
        assert_contains(reply, cases[i][2]);
    }
}

static void win(const char *name, const char *game)
{
    struct session *session = log_in(name);
    assert_starts(ask(session, format("NEW %s", game)), "OK new");
    for (int shot = 0; !strstr(fire_at(session, shot % CLASSIC_CELLS), "state=won"); shot++)
        REQUIRE(shot < 3 * CLASSIC_CELLS);
}

static void expect_only_score(const char *game, const char *name)
{
    const char *reply = ask(join(), format("SCORES %s", game));
    assert_starts(reply, format("ROW rank=1 name=%s ", name));
    assert_contains(reply, "OK scores count=1");
}

TEST(scores_are_kept_apart_by_rules_however_they_are_spelled)
{
    start_on_new_file("scores.db");
    win("ann", "battleship opponent=practice size=10");
    win("bob", "battleship opponent=practice rules=hasbro");
    win("cy", "robots size=6");
    win("dee", "robots");
    for (int i = 0; i < 2; i++, restart()) {
        expect_only_score("battleship", "ann");
        expect_only_score("battleship tell=ship", "bob");
        expect_only_score("robots size=6x6 robots=5", "cy");
        expect_only_score("robots", "dee");
        assert_starts(ask(join(), "SCORES battleship rules=salvo"), "OK scores count=0");
    }
}

static void pair(struct session *sides[2], const char *options, const char *other_spelling)
{
    sides[0] = log_in("ann");
    sides[1] = log_in("bob");
    assert_string_equal(ask(sides[0], format("NEW battleship %s", options)), "");
    ask(sides[1], format("NEW battleship %s", other_spelling));
    pass_time(SECOND);
    assert_starts(heard(sides[0]), "OK new");
    heard(sides[1]);
}

TEST(a_league_keeps_the_rules_of_its_first_match)
{
    struct session *sides[2];
    start_on_new_file("league.db");
    pair(sides, "league=cup rules=hasbro", "league=cup tell=ship");
    for (int i = 0; i < 3; i++, restart()) {
        assert_starts(ask(log_in("cy"), "NEW battleship league=cup"),
                      "ERR wrong-rules league cup plays rules=hasbro");
        assert_contains(ask(join(), "LEAGUES"), " rules=hasbro ");
        assert_contains(ask(join(), "STANDINGS cup"), " rules=hasbro ");
        if (i == 1)
            assert_starts(ask(log_in("bob"), "RESIGN"), "OK resigned");
    }
    assert_contains(ask(join(), "WATCH 1"), " rules=hasbro\n");
}

TEST(a_classic_league_stays_classic)
{
    start_on_new_file("classic.db");
    struct session *ann = log_in("ann");
    beat_in_cup(ann, log_in("bob"));
    restart();
    assert_starts(ask(log_in("cy"), "NEW battleship league=cup size=8"), "ERR wrong-rules");
    assert_starts(ask(log_in("boss"), "ADMIN pause cup size=8"), "ERR wrong-rules");
}

TEST(an_organiser_can_choose_a_leagues_rules_beforehand)
{
    start_on_new_file("paused.db");
    struct session *boss = log_in("boss");
    assert_starts(ask(boss, "ADMIN pause cup fleet=11"), "ERR bad-rules");
    assert_starts(ask(boss, "ADMIN pause cup rules=russian"), "OK paused");
    assert_starts(ask(boss, "ADMIN resume cup"), "OK resumed");
    for (int i = 0; i < 2; i++, restart())
        assert_starts(ask(log_in("cy"), "NEW battleship league=cup"),
                      "ERR wrong-rules league cup plays rules=russian");
}

TEST(each_player_keeps_their_own_spelling)
{
    static const char *const spellings[][2] = {
        {"rules=hasbro", "tell=ship"}, {"", "size=10"}, {"size=10", ""}};
    start_on_new_file("spelling.db");
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        struct session *sides[2];
        pair(sides, format("room=den %s", spellings[i][0]), format("room=den %s", spellings[i][1]));
        struct game_id ids[] = {sides[0]->player.seat->id, sides[1]->player.seat->id};
        restart();
        for (int side = 0; side < 2; side++) {
            const char *reply =
                ask(log_in(side ? "bob" : "ann"), format("RESUME %s", ids[side].text));
            assert_contains(reply, format(" reason=-%s%s\n", *spellings[i][side] ? " " : "",
                                          spellings[i][side]));
        }
    }
}

TEST(again_keeps_the_rules)
{
    static const char *const games[][2] = {{"robots", "size=7x6 robots=9"},
                                           {"battleship opponent=hunter", SMALL " salvo=2"},
                                           {"battleship", "rules=salvo"},
                                           {"battleship", "rules=russian"}};
    open_referee((struct referee_settings){0});
    struct session *session = join_as_human();
    for (size_t i = 0; i < COUNT_OF(games); i++) {
        ask(session, format("NEW %s %s", games[i][0], games[i][1]));
        ask(session, "RESIGN");
        const char *reply = ask(session, "again");
        assert_contains(reply, "OK new");
        assert_contains(reply, format(" %s\n", games[i][1]));
    }
}

enum robot_mark { EMPTY, BARE, PROTECTED };

/* Fills in the field from REVEAL, and returns how many robots it has. */
static int reveal_field(struct session *session, const struct naive *board, char *field)
{
    int count = 0;
    memset(field, EMPTY, NAIVE_CELLS);
    for (const char *at = ask(session, "REVEAL"); (at = strstr(at, " cell="));) {
        at += strlen(" cell=");
        if (*at == '-')
            continue;
        int cell = naive_take_cell(board, &at);
        assert_int_equal(field[cell], EMPTY);
        field[cell] = strncmp(at, " protected=yes", 14) == 0 ? PROTECTED : BARE;
        count++;
    }
    return count;
}

/* Returns how many robots are left. */
static int check_robot_shot(struct session *session, const struct naive *board, int cell)
{
    char before[NAIVE_CELLS];
    char after[NAIVE_CELLS];
    int had = reveal_field(session, board, before);
    char reply[200];
    snprintf(reply, sizeof reply, "%s", ask(session, format("FIRE %s", naive_name(board, cell))));
    int left = reveal_field(session, board, after);
    int changes = 0;
    for (int i = 0; i < NAIVE_CELLS; i++)
        changes += before[i] != after[i];
    const char *word = before[cell] == EMPTY  ? "miss"
                       : before[cell] == BARE ? "terminated"
                       : left == had          ? "jumped"
                                              : "collided";
    assert_starts(reply, format("OK %s cell=%s state=%s ", word, naive_name(board, cell),
                                left ? "playing" : "won"));
    assert_contains(reply, format(" active=%d\n", left));
    assert_int_equal(after[cell], EMPTY);
    assert_int_equal(changes, before[cell]);
    assert_int_equal(had - left, naive_is(word, "jumped") ? 0 : before[cell]);
    return left;
}

static struct session *restart_robots(struct session *session,
                                      const struct referee_settings *settings)
{
    struct game_id id = session->player.seat->id;
    char *field = strdup(ask(session, "REVEAL"));
    assert_true(referee_commit(&referee));
    open_referee(*settings);
    session = join();
    ask(session, format("RESUME %s", id.text));
    assert_string_equal(ask(session, "REVEAL"), field);
    free(field);
    return session;
}

TEST(robot_world_of_any_size_follows_the_manual)
{
    static struct naive board;
    struct rng rng = rng_start(1, STREAM_HINTS);
    snprintf(path, sizeof path, "%s", scratch_path("robots.db"));
    const struct referee_settings settings = {.data_path = path, .debug = true};
    open_referee(settings);
    struct session *session = join();
    for (int seed = 0; seed < 25; seed++) {
        board.rules.columns = seed == 0 ? 26 : 5 + rng_below(&rng, 22);
        board.rules.rows = seed == 0 ? 26 : 5 + rng_below(&rng, 22);
        int cells = naive_cells(&board);
        int robots = seed == 0 ? 50 : 1 + rng_below(&rng, cells < 50 ? cells : 50);
        ask(session, format("NEW robots size=%dx%d robots=%d seed=%d", board.rules.columns,
                            board.rules.rows, robots, seed));
        for (int shot = 0; check_robot_shot(session, &board, shot % cells) > 0; shot++) {
            REQUIRE(shot < 2 * cells);
            if (rng_below(&rng, 300) == 0 || shot == 1100)
                session = restart_robots(session, &settings);
        }
    }
}

/* The prompt has no line ending, so each reply is measured alone. */
static void type(struct session *session, const char *line)
{
    assert_fits_80_columns(ask(session, line));
}

static void play_by_sweeping(struct session *session, const struct naive *board)
{
    for (int cell = 0; session_has_running_game(session);) {
        const struct record *record = record_of(session->player.seat);
        const char *line = "";
        for (int due =
                 record->rules.kind == &robots_kind ? 1 : battleship_shots_due(record, FIRST_SIDE);
             due > 0; due--)
            line = format("%s %s", line, naive_name(board, cell++ % naive_cells(board)));
        REQUIRE(cell <= 2 * naive_cells(board));
        type(session, line);
    }
    type(session, "history");
    type(session, "reveal");
    type(session, "rules");
}

TEST(play_mode_fits_80_columns_under_any_rules)
{
    static struct naive board;
    struct rng rng = rng_start(2, STREAM_HINTS);
    open_referee((struct referee_settings){0});
    struct session *session = join_as_human();
    ask(session, "PLAY");
    for (int seed = 0; seed < 60; seed++) {
        board.rules = naive_draw_rules(&rng);
        type(session,
             format("NEW battleship opponent=random seed=%d%s", seed, board.rules.options));
        if (!session_has_running_game(session))
            continue;
        type(session, "random");
        type(session, "hint");
        play_by_sweeping(session, &board);
        type(session, format("NEW robots size=%dx%d robots=%d seed=1", board.rules.columns,
                             board.rules.rows, 1 + seed % 25));
        play_by_sweeping(session, &board);
    }
}

TEST(a_newcomer_is_pointed_to_the_rules)
{
    open_referee((struct referee_settings){0});
    struct session *human = join_as_human();
    assert_contains(ask(human, "new battleship russian"), "add rules=russian");
    ask(human, "NEW battleship rules=classic");
    assert_lacks(ask(human, "HELP battleship"), "RULES says how");
    ask(human, "NEW battleship size=8");
    assert_contains(ask(human, "HELP battleship"), "RULES says how");
    const char *config[] = {"CONFIG rules=russian size=6", "CONFIG A A1 down"};
    for (size_t i = 0; i < COUNT_OF(config); i++)
        ask(human, config[i]);
    assert_lacks(ask(human, "NEW battleship config=sent"), "is missing");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_options_are_refused_and_change_nothing),
        cmocka_unit_test(several_cells_are_a_syntax_error_without_salvos),
        cmocka_unit_test(rules_as_people_and_spreadsheets_save_them_are_the_same),
        cmocka_unit_test(a_file_is_played_only_under_rules_that_it_fits),
        cmocka_unit_test(scores_are_kept_apart_by_rules_however_they_are_spelled),
        cmocka_unit_test(a_league_keeps_the_rules_of_its_first_match),
        cmocka_unit_test(a_classic_league_stays_classic),
        cmocka_unit_test(an_organiser_can_choose_a_leagues_rules_beforehand),
        cmocka_unit_test(each_player_keeps_their_own_spelling),
        cmocka_unit_test(again_keeps_the_rules),
        cmocka_unit_test(robot_world_of_any_size_follows_the_manual),
        cmocka_unit_test(play_mode_fits_80_columns_under_any_rules),
        cmocka_unit_test(a_newcomer_is_pointed_to_the_rules),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    close_referee();
    return failed;
}
