/* What a restart keeps, as the protocol shows it. */
#include "tests/support/sessions.h"

struct id {
    char text[64];
};

static char path[256];
static char config[256];

static void open_file(void)
{
    open_referee((struct referee_settings){.data_path = path, .config_path = config});
}

static void start_on_new_file(const char *name)
{
    snprintf(path, sizeof path, "%s", scratch_path(name));
    snprintf(config, sizeof config, "%s", scratch_path("enemy.conf"));
    write_file(config, SAMPLE_FLEET "A1 A2\n");
    open_file();
}

static void restart(void)
{
    assert_true(referee_commit(&referee));
    open_file();
}

static struct id id_in(const char *reply)
{
    struct id id;
    snprintf(id.text, sizeof id.text, "%s", value_in(reply, "id"));
    return id;
}

static struct session *resume(struct id id)
{
    struct session *session = join();
    assert_starts(ask(session, format("RESUME %s", id.text)), "OK resumed");
    return session;
}

/* Ann comes first and Bob second, and both place their fleets. */
static void start_match(struct session *sides[2], struct id ids[2])
{
    sides[0] = join();
    sides[1] = join();
    ask(sides[0], "NEW battleship room=den name=ann");
    ids[1] = id_in(ask(sides[1], "NEW battleship room=den name=bob"));
    ids[0] = id_in(heard(sides[0]));
    for (int side = 0; side < 2; side++)
        assert_starts(ask(sides[side], "PLACE random"), "OK placed");
}

/* One sweep sinks any fleet, and two terminate all robots. */
static void sweep_to_a_win(struct session *session, int side)
{
    const char *reply = "";
    for (int shot = 0; !strstr(reply, "state=won"); shot++) {
        REQUIRE(shot < 2 * side * side);
        reply = ask(session, format("FIRE %d,%d", 1 + shot / side % side, 1 + shot % side));
    }
}

static const char *score_count(const char *game)
{
    return value_in(ask(join(), format("SCORES %s", game)), "count");
}

static void check_pending_shot(const char *cell)
{
    struct session *sides[2];
    struct id ids[2];
    start_on_new_file(format("pending-%s.db", cell));
    start_match(sides, ids);
    assert_string_equal(ask(sides[0], format("FIRE %s", cell)), "");
    restart();
    assert_string_equal(value_in(ask(resume(ids[0]), "STATUS"), "pending"), cell);
    assert_string_equal(value_in(ask(resume(ids[1]), "FIRE C3"), "enemy_cell"), cell);
}

TEST(a_pending_shot_at_the_first_or_the_last_cell_is_kept)
{
    check_pending_shot("A1");
    check_pending_shot("J10");
}

TEST(a_match_lost_on_time_keeps_its_verdicts_and_its_reason)
{
    struct session *sides[2];
    struct id ids[2];
    start_on_new_file("timeout.db");
    start_match(sides, ids);
    ask(sides[0], "FIRE B2");
    pass_time(600 * SECOND);
    restart();
    for (int side = 0; side < 2; side++) {
        const char *status = ask(resume(ids[side]), "STATUS");
        assert_string_equal(value_in(status, "state"), side == 0 ? "won" : "lost");
        assert_string_equal(value_in(status, "reason"), "timeout");
    }
}

TEST(a_win_after_a_restart_counts)
{
    start_on_new_file("ranked.db");
    struct id id = id_in(ask(join(), "NEW robots name=ann"));
    restart();
    sweep_to_a_win(resume(id), 5);
    assert_starts(ask(join(), "SCORES robots"), "ROW rank=1 name=ann ");
}

TEST(a_restart_does_not_wipe_out_a_hint)
{
    start_on_new_file("hint.db");
    struct session *session = join();
    struct id id = id_in(ask(session, "NEW battleship opponent=practice name=ann"));
    assert_true(referee_commit(&referee));
    assert_starts(ask(session, "HINT random"), "OK hint");
    restart();
    sweep_to_a_win(resume(id), 10);
    assert_string_equal(score_count("battleship"), "0");
}

TEST(a_name_keeps_a_score_in_each_game)
{
    start_on_new_file("scores.db");
    struct session *session = join();
    ask(session, "NEW robots name=ann");
    sweep_to_a_win(session, 5);
    ask(session, "NEW battleship opponent=practice name=ann");
    sweep_to_a_win(session, 10);
    restart();
    assert_string_equal(score_count("robots"), "1");
    assert_string_equal(score_count("battleship"), "1");
}

static const char *first_enemy_cell(struct id id)
{
    struct session *session = resume(id);
    ask(session, "PLACE random");
    return value_in(ask(session, "FIRE A1"), "enemy_cell");
}

TEST(each_game_keeps_the_script_that_it_began_with)
{
    start_on_new_file("scripts.db");
    struct id before = id_in(ask(join(), "NEW battleship"));
    write_file(config, SAMPLE_FLEET "J10 J9\n");
    restart();
    struct id after = id_in(ask(join(), "NEW battleship"));
    write_file(config, SAMPLE_FLEET "E5\n");
    restart();
    assert_string_equal(first_enemy_cell(before), "A1");
    assert_string_equal(first_enemy_cell(after), "J10");
}

TEST(a_game_begun_after_a_restart_replaces_no_stored_one)
{
    start_on_new_file("gaps.db");
    struct session *session = join();
    ask(session, "NEW robots");
    struct id before = id_in(ask(session, "NEW robots"));
    restart();
    struct id after = id_in(ask(join(), "NEW robots"));
    restart();
    resume(before);
    resume(after);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pending_shot_at_the_first_or_the_last_cell_is_kept),
        cmocka_unit_test(a_match_lost_on_time_keeps_its_verdicts_and_its_reason),
        cmocka_unit_test(a_win_after_a_restart_counts),
        cmocka_unit_test(a_restart_does_not_wipe_out_a_hint),
        cmocka_unit_test(a_name_keeps_a_score_in_each_game),
        cmocka_unit_test(each_game_keeps_the_script_that_it_began_with),
        cmocka_unit_test(a_game_begun_after_a_restart_replaces_no_stored_one),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    close_referee();
    return failed;
}
