/* Whose habits the opponent `adaptive` learns, keeps, tells of and forgets. */
#include "server/store/internal.h"
#include "tests/support/leagues.h"

enum { LESSONS = 6 };

static struct referee_settings settings;

/* `file` may be NULL. */
static void open_server(const char *file)
{
    static char path[256];
    snprintf(path, sizeof path, "%s", scratch_path(file ? file : "none"));
    settings = (struct referee_settings){.players_path = write_players_file(),
                                         .data_path = file ? path : NULL,
                                         .archive_limit = 100};
    open_referee(settings);
}

static void restart(void)
{
    assert_true(referee_commit(&referee));
    open_referee(settings);
}

static void begin(struct session *session, const char *options)
{
    static const char *const fleet[] = {"A A1 right", "B J1 right", "F C10 down", "S C1 down",
                                        "M J9 right"};
    assert_contains(ask(session, format("NEW battleship opponent=adaptive %s", options)),
                    "opponent=adaptive");
    for (size_t i = 0; i < COUNT_OF(fleet); i++)
        ask(session, format("PLACE %s", fleet[i]));
}

static void teach(struct session *session, const char *options)
{
    for (int game = 0; game < LESSONS; game++) {
        begin(session, options);
        ask(session, "RESIGN");
    }
}

/* How many of its next ten shots hit. */
static int hits_in_ten(struct session *session, int row)
{
    int hits = 0;
    for (int column = 1; column <= 10; column++)
        hits +=
            strcmp(value_in(ask(session, format("FIRE %d,%d", row, column)), "enemy"), "miss") != 0;
    return hits;
}

static bool knows(struct session *session, const char *options)
{
    begin(session, format("seed=1 %s", options));
    return hits_in_ten(session, 1) == 10;
}

static struct game_id id_of(const struct session *session)
{
    return session->player.seat->id;
}

/* A new connection that has shown an id with that verb. */
static struct session *come_back(const char *verb, struct game_id id)
{
    struct session *session = join();
    assert_contains(ask(session, format("%s %s", verb, id.text)), "OK ");
    return session;
}

TEST(it_remembers_a_guest_by_a_games_id_or_else_by_the_connection)
{
    open_server(NULL);
    struct session *nameless = join();
    teach(nameless, "");
    assert_true(knows(nameless, ""));
    assert_false(knows(join(), ""));
    struct session *eve = join();
    teach(eve, "name=eve");
    struct game_id id = id_of(eve);
    assert_true(knows(come_back("HABITS", id), "name=EVE"));
    assert_false(knows(come_back("HABITS", id), "name=fay"));
    assert_false(knows(come_back("HABITS", id), "name=eve tell=ship"));
    assert_true(knows(come_back("RESUME", id), "name=eve"));
}

TEST(it_learns_nothing_from_a_running_game)
{
    open_server(NULL);
    for (int game = 0; game < LESSONS; game++)
        begin(log_in("ann"), "");
    assert_false(knows(log_in("ann"), ""));
}

TEST(a_stranger_neither_reads_teaches_nor_wipes_a_guests_memory)
{
    open_server("guest.db");
    struct session *eve = join();
    teach(eve, "name=eve");
    struct game_id archived = id_of(eve);
    begin(eve, "name=eve");
    ask(eve, "RESIGN");
    struct game_id resting = id_of(eve);
    struct session *stranger = join();
    assert_starts(ask(stranger, "FORGET name=eve"), "ERR denied");
    ask(stranger, "NEW robots name=eve");
    assert_starts(ask(stranger, format("HABITS %s", id_of(stranger).text)), "ERR wrong-game");
    assert_false(knows(stranger, "name=eve"));
    ask(stranger, "RESIGN");
    struct game_id strangers = id_of(stranger);
    restart();
    assert_false(knows(come_back("RESUME", strangers), "name=eve"));
    assert_starts(ask(come_back("HABITS", strangers), "FORGET name=eve"), "OK forgotten");
    assert_contains(ask(come_back("RESUME", resting), "HABITS"), " games=7\n");
    assert_true(knows(come_back("HABITS", archived), "name=eve"));
    assert_string_equal(ask(come_back("HABITS", archived), "FORGET"), "OK forgotten name=eve\n");
    assert_false(knows(come_back("HABITS", resting), "name=eve"));
}

TEST(a_stranger_neither_reads_nor_changes_an_account)
{
    open_server(NULL);
    struct session *ann = log_in("ann");
    teach(ann, "");
    teach(join(), "name=eve");
    struct session *stranger = join_as_human();
    assert_starts(ask(stranger, format("HABITS %s", id_of(ann).text)), "ERR denied");
    assert_starts(ask(stranger, "NEW battleship opponent=adaptive name=ann"), "ERR denied");
    assert_starts(ask(stranger, "FORGET name=ann"), "ERR denied");
    begin(stranger, "name=eve");
    assert_lacks(ask(stranger, "RESIGN"), "Adaptive noticed");
    assert_contains(ask(stranger, "HABITS"), "OK habits count=0 games=1\n");
    assert_contains(ask(log_in("ann"), "HABITS"), " games=6\n");
    assert_true(knows(log_in("ann"), ""));
}

TEST(a_names_new_owner_starts_afresh)
{
    open_server(NULL);
    teach(join(), "name=eve");
    write_file(settings.players_path, "eve eve-key\n");
    assert_true(commands_read_players(&referee));
    assert_false(knows(log_in("eve"), ""));
}

TEST(people_are_told_what_it_has_noticed)
{
    open_server(NULL);
    struct session *person = join_as_human();
    teach(person, "");
    begin(person, "");
    const char *reply = "";
    for (int shot = 0; !strstr(reply, "state=lost"); shot++)
        reply = ask(person, format("FIRE %d,%d", shot / 10 + 1, shot % 10 + 1));
    assert_contains(reply, "# Adaptive noticed that ");
    assert_contains(ask(person, "HABITS"), " games=7\n");
}

TEST(its_memory_survives_a_restart_until_it_is_wiped)
{
    open_server("kept.db");
    teach(log_in("ann"), "");
    teach(log_in("bob"), "");
    restart();
    struct session *ann = log_in("ann");
    assert_true(knows(ann, ""));
    assert_starts(ask(ann, "FORGET"), "ERR not-ready");
    ask(ann, "RESIGN");
    assert_string_equal(ask(ann, "FORGET"), "OK forgotten name=ann\n");
    restart();
    assert_false(knows(log_in("ann"), ""));
    assert_true(knows(log_in("bob"), ""));
}

TEST(a_game_goes_on_the_same_whatever_is_learned_or_wiped_meanwhile)
{
    static char histories[2][4096];
    for (int run = 0; run < 2; run++) {
        open_server(format("same%d.db", run));
        struct session *session = join();
        for (int seed = 0; seed < LESSONS; seed++) {
            ask(session, format("NEW battleship opponent=adaptive name=eve seed=%d", seed % 2));
            ask(session, "PLACE random");
            ask(session, "RESIGN");
        }
        begin(session, "name=eve seed=7");
        hits_in_ten(session, 1);
        if (run == 1) {
            char resume[64];
            snprintf(resume, sizeof resume, "RESUME %s", session->player.seat->id.text);
            struct session *other = come_back("HABITS", id_of(session));
            assert_starts(ask(other, "FORGET name=eve"), "OK forgotten");
            teach(other, "name=eve");
            restart();
            ask(session = join(), resume);
        }
        hits_in_ten(session, 2);
        snprintf(histories[run], sizeof histories[run], "%s", ask(session, "HISTORY"));
    }
    assert_contains(histories[0], "count=20");
    assert_string_equal(histories[0], histories[1]);
}

static int rows_of_habits(void)
{
    int count = 0;
    assert_true(sql_ask_number(referee.saver.store, "SELECT count(*) FROM habits", &count));
    return count;
}

TEST(its_memory_is_bounded_for_a_player_and_in_all)
{
    open_server(NULL);
    teach(log_in("ann"), "");
    struct session *session = join();
    for (int size = 11; size < 20; size++) {
        begin(session, format("name=eve size=%d", size));
        ask(session, "RESIGN");
    }
    assert_int_equal(rows_of_habits(), 1 + RULES_A_PLAYER);
    assert_true(sql_execute(
        referee.saver.store,
        format("WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < %d) "
               "INSERT INTO habits SELECT i, 2, 'rules=classic', 100 + i, x'' FROM n",
               HABITS_OF_GUESTS)));
    teach(session, "name=fay");
    assert_int_equal(rows_of_habits(), 1 + HABITS_OF_GUESTS);
    assert_true(knows(log_in("ann"), "") && knows(session, "name=fay"));
}

TEST(a_new_game_knows_the_one_that_it_resigns)
{
    const char *const names[] = {"", "name=eve", "name=ann"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char histories[2][2048];
        for (int resigns = 0; resigns < 2; resigns++) {
            open_server(resigns ? NULL : format("late%zu.db", i));
            struct session *session = i == 2 ? log_in("ann") : join();
            for (int game = 0; game < 3; game++) {
                if (resigns)
                    ask(session, "RESIGN");
                begin(session, format("seed=%d %s", game, names[i]));
                hits_in_ten(session, 1);
            }
            snprintf(histories[resigns], sizeof histories[0], "%s", ask(session, "HISTORY"));
            assert_contains(ask(session, "HABITS"), " games=2\n");
        }
        assert_string_equal(histories[0], histories[1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_remembers_a_guest_by_a_games_id_or_else_by_the_connection),
        cmocka_unit_test(a_stranger_neither_reads_teaches_nor_wipes_a_guests_memory),
        cmocka_unit_test(it_learns_nothing_from_a_running_game),
        cmocka_unit_test(a_stranger_neither_reads_nor_changes_an_account),
        cmocka_unit_test(a_names_new_owner_starts_afresh),
        cmocka_unit_test(people_are_told_what_it_has_noticed),
        cmocka_unit_test(its_memory_survives_a_restart_until_it_is_wiped),
        cmocka_unit_test(a_game_goes_on_the_same_whatever_is_learned_or_wiped_meanwhile),
        cmocka_unit_test(its_memory_is_bounded_for_a_player_and_in_all),
        cmocka_unit_test(a_new_game_knows_the_one_that_it_resigns),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    close_referee();
    return failures;
}
