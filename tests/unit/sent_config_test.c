/* CONFIG, and games against what it has collected. */
#include "tests/support/sessions.h"

#include <sys/stat.h>

static void send_file(struct session *session, const char *file)
{
    for (struct text rest = text_of(file); rest.length > 0;) {
        struct text line = text_take_line(&rest);
        assert_starts(ask(session, format("CONFIG %.*s", (int)line.length, line.start)),
                      "OK config");
    }
}

TEST(a_fault_has_the_line_and_column_that_the_file_would_give)
{
    static const char file[] = "# mine\n\n  A (C,2) (C,3) (C,4) (C,5) (C,6)\n\tB  (E,1   # oops\n";
    char path[256];
    snprintf(path, sizeof path, "%s", scratch_path("same.conf"));
    write_file(path, file);
    open_referee((struct referee_settings){.config_path = path});
    struct session *session = join();
    assert_starts(ask(session, "NEW battleship config=sent"),
                  "ERR bad-config sent: this connection");
    send_file(session, file);
    const char *from_file = format("%s", strchr(ask(session, "NEW battleship"), ':'));
    assert_starts(from_file, ":4:5: ");
    assert_string_equal(ask(session, "NEW battleship config=sent"),
                        format("ERR bad-config sent%s", from_file));
    assert_string_equal(ask(session, "config CLEAR"), "OK config lines=0 bytes=0\n");
    send_file(session, SAMPLE_FLEET);
    assert_contains(ask(session, "NEW battleship config=sent"), " opponent=sent ");
    assert_starts(ask(join(), "NEW battleship config=sent"), "ERR bad-config");
}

TEST(it_survives_a_restart_for_a_rematch_too_and_makes_no_score)
{
    char path[256];
    snprintf(path, sizeof path, "%s", scratch_path("sent.db"));
    open_referee((struct referee_settings){.data_path = path});
    struct session *session = join();
    send_file(session, SAMPLE_FLEET "B7 B8");
    ask(session, "NEW battleship config=sent name=ann");
    for (int games = 0; games < 2; games++) {
        ask(session, "PLACE random");
        int cell = next_ship_cell(session, SECOND_SIDE, -1);
        assert_contains(fire_at(session, cell), "OK hit cell=A9 ship=- enemy=");
        for (int shots = 1; (cell = next_ship_cell(session, SECOND_SIDE, cell)) >= 0; shots++) {
            struct game_id id = session->player.seat->id;
            assert_contains(fire_at(session, cell), shots == 1 ? " enemy_cell=B8 " : "enemy=none");
            assert_true(referee_commit(&referee));
            open_referee((struct referee_settings){.data_path = path});
            session = join_as_human();
            assert_contains(ask(session, format("RESUME %s", id.text)), " opponent=sent ");
        }
        assert_contains(ask(session, "SCORES battleship"), "OK scores count=0");
        assert_contains(ask(session, "again"), " opponent=sent ");
    }
    close_referee();
}

TEST(the_limit_is_that_of_a_file_and_no_part_of_a_larger_one_is_played)
{
    open_referee((struct referee_settings){0});
    struct session *session = join();
    send_file(session, SAMPLE_FLEET);
    size_t left = CONFIG_SIZE_LIMIT - strlen(SAMPLE_FLEET);
    for (; left > 1000; left -= 1000)
        ask(session, format("CONFIG %999s", "#"));
    assert_starts(ask(session, format("CONFIG %*s", (int)left, "J1")), "OK config");
    assert_starts(ask(session, "NEW battleship config=sent"), "OK new");
    assert_contains(ask(session, "CONFIG J2"), "ERR bad-config sent: too large");
    assert_contains(ask(session, "NEW battleship config=sent"), "64 KiB");
    close_referee();
}

static const char *enemys_first_shot(struct session *session)
{
    ask(session, "PLACE random");
    return value_in(ask(session, "FIRE A1"), "enemy_cell");
}

TEST(a_rematch_tells_a_file_named_sent_from_a_sent_one)
{
    char folder[256];
    char path[256];
    snprintf(folder, sizeof folder, "%s", scratch_path("named"));
    snprintf(path, sizeof path, "%s", scratch_path("named.db"));
    REQUIRE(mkdir(folder, 0700) == 0);
    struct referee_settings settings = {.data_path = path, .opponents_folder = folder};
    for (int is_sent = 0; is_sent < 2; is_sent++) {
        write_file(format("%s/sent.conf", folder), SAMPLE_FLEET "C1\n");
        open_referee(settings);
        struct session *session = join_as_human();
        send_file(session, SAMPLE_FLEET "B7");
        ask(session, is_sent ? "NEW battleship config=sent" : "NEW battleship opponent=sent");
        write_file(format("%s/sent.conf", folder), SAMPLE_FLEET "C2\n");
        ask(session, "RESIGN");
        ask(session, "again");
        assert_string_equal(enemys_first_shot(session), is_sent ? "B7" : "C2");
        struct game_id id = session->player.seat->id;
        assert_true(referee_commit(&referee));
        write_file(format("%s/sent.conf", folder), SAMPLE_FLEET "C3\n");
        open_referee(settings);
        ask(session = join_as_human(), format("RESUME %s", id.text));
        ask(session, "RESIGN");
        ask(session, "again");
        assert_string_equal(enemys_first_shot(session), is_sent ? "B7" : "C3");
    }
    close_referee();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fault_has_the_line_and_column_that_the_file_would_give),
        cmocka_unit_test(it_survives_a_restart_for_a_rematch_too_and_makes_no_score),
        cmocka_unit_test(the_limit_is_that_of_a_file_and_no_part_of_a_larger_one_is_played),
        cmocka_unit_test(a_rematch_tells_a_file_named_sent_from_a_sent_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
