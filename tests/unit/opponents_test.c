/* How NEW and OPPONENTS find and read the files of --config and --opponents. */
#include "tests/support/sessions.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static char config_path[256];
static char folder[256];

static struct session *serve_files(const char *name)
{
    snprintf(config_path, sizeof config_path, "%s.conf", scratch_path(name));
    snprintf(folder, sizeof folder, "%s", scratch_path(name));
    REQUIRE(mkdir(folder, 0700) == 0);
    open_referee((struct referee_settings){.config_path = config_path, .opponents_folder = folder});
    return join();
}

static const char *first_enemy_cell(struct session *session, const char *options)
{
    assert_starts(ask(session, format("NEW battleship %s", options)), "OK new");
    ask(session, "PLACE random");
    return value_in(ask(session, "FIRE A1"), "enemy_cell");
}

TEST(an_edit_holds_for_the_next_game_and_not_for_a_running_one)
{
    struct session *early = serve_files("edit");
    write_file(config_path, SAMPLE_FLEET "A1 B1");
    assert_string_equal(first_enemy_cell(early, ""), "A1");
    struct session *late = join();
    for (int column = 2; column <= 9; column++) {
        write_file(config_path, format(SAMPLE_FLEET "A%d C1", column));
        assert_string_equal(first_enemy_cell(late, ""), format("A%d", column));
    }
    assert_contains(ask(early, "FIRE A2"), "enemy_cell=B1");
}

TEST(a_file_that_is_replaced_or_linked_anew_is_followed)
{
    struct session *session = serve_files("swap");
    write_file(config_path, SAMPLE_FLEET "A1");
    assert_string_equal(first_enemy_cell(session, ""), "A1");
    REQUIRE(rename(config_path, scratch_path("old")) == 0);
    write_file(config_path, SAMPLE_FLEET "A2");
    assert_string_equal(first_enemy_cell(session, ""), "A2");
    REQUIRE(symlink("old", scratch_path("link")) == 0);
    REQUIRE(rename(scratch_path("link"), config_path) == 0);
    assert_string_equal(first_enemy_cell(session, ""), "A1");
}

static void expect_bad_config(struct session *session, const char *cause)
{
    for (int i = 0; i < 2; i++) {
        const char *reply = ask(session, "NEW battleship");
        assert_starts(reply, "ERR bad-config config");
        assert_contains(reply, cause);
        assert_lacks(reply, "/tmp");
    }
    assert_contains(ask(session, "STATUS"), "shots=1");
}

TEST(a_wrong_file_fails_that_new_only)
{
    struct session *session = serve_files("wrong");
    write_file(config_path, SAMPLE_FLEET "A1");
    first_enemy_cell(session, "");
    write_file(config_path, "A (C,2) (C,3) (C,4) (C,5) (C,6)\nB (E,1");
    expect_bad_config(session, ":2:3: '(E,1' is unclosed");
    write_file(config_path, "");
    expect_bad_config(session, "empty");
    REQUIRE(truncate(config_path, (off_t)1 << 30U) == 0);
    expect_bad_config(session, "64 KiB");
    unlink(config_path);
    expect_bad_config(session, "No such file");
    REQUIRE(mkfifo(config_path, 0600) == 0);
    expect_bad_config(session, "not a regular file");
    unlink(config_path);
    write_file(config_path, SAMPLE_FLEET "A1");
    assert_string_equal(first_enemy_cell(session, ""), "A1");
}

TEST(the_size_limit_is_exactly_64_kib)
{
    struct session *session = serve_files("size");
    static char text[CONFIG_SIZE_LIMIT + 2];
    snprintf(text, sizeof text, "%*s", CONFIG_SIZE_LIMIT, SAMPLE_FLEET "J1");
    write_file(config_path, text);
    assert_string_equal(first_enemy_cell(session, ""), "J1");
    text[CONFIG_SIZE_LIMIT] = '\n';
    write_file(config_path, text);
    expect_bad_config(session, "64 KiB");
}

TEST(the_folder_is_offered_in_any_letter_case)
{
    struct session *session = serve_files("case");
    write_file(format("%s/Zed.CONF", folder), SAMPLE_FLEET "B1");
    write_file(format("%s/abe.conf", folder), SAMPLE_FLEET "B2");
    write_file(format("%s/ABE.conf", folder), SAMPLE_FLEET "B3");
    write_file(format("%s/no name.conf", folder), "");
    write_file(format("%s/notes.txt", folder), "");
    assert_contains(ask(session, "OPPONENTS"),
                    "ROW name=abe kind=script game=battleship state=ok about=-\n"
                    "ROW name=zed kind=script game=battleship state=ok about=-\n"
                    "ROW name=adaptive kind=strategy");
    assert_string_equal(first_enemy_cell(session, "opponent=zEd"), "B1");
    assert_string_equal(first_enemy_cell(session, "opponent=ABE"), "B2");
    assert_starts(ask(session, "NEW battleship opponent=notes"), "ERR unknown-opponent");
}

TEST(no_name_reaches_outside_the_folder_or_replaces_a_built_in)
{
    struct session *session = serve_files("jail");
    write_file(config_path, SAMPLE_FLEET "B1");
    REQUIRE(symlink(config_path, format("%s/link.conf", folder)) == 0);
    assert_contains(ask(session, "NEW battleship opponent=link"), "symbolic link");
    assert_starts(ask(session, "NEW battleship opponent=../jail"), "ERR syntax");
    write_file(format("%s/classic.conf", folder), "broken");
    write_file(format("%s/player.conf", folder), SAMPLE_FLEET);
    assert_starts(ask(session, "NEW battleship opponent=classic"), "OK new");
    assert_starts(ask(session, "NEW battleship opponent=player"), "ERR unknown-opponent");
    assert_lacks(ask(session, "OPPONENTS"), "player");
}

TEST(a_file_named_adaptive_is_ignored)
{
    struct session *session = serve_files("shadow");
    write_file(format("%s/adaptive.conf", folder), "broken");
    assert_contains(ask(session, "OPPONENTS"), "name=adaptive kind=strategy");
    assert_lacks(ask(session, "OPPONENTS"), "name=adaptive kind=script");
    assert_starts(ask(session, "NEW battleship opponent=adaptive"), "OK new");
}

TEST(a_pipe_in_the_folder_is_refused_without_waiting)
{
    struct session *session = serve_files("pipe");
    REQUIRE(mkfifo(format("%s/Pipe.conf", folder), 0600) == 0);
    assert_contains(ask(session, "NEW battleship opponent=pipe"), "not a regular file");
}

TEST(a_change_to_the_folder_shows_at_once)
{
    struct session *session = serve_files("typos");
    assert_starts(ask(session, "NEW battleship opponent=late"), "ERR unknown-opponent");
    assert_lacks(ask(session, "OPPONENTS"), "late");
    write_file(format("%s/Late.conf", folder), SAMPLE_FLEET "B1");
    assert_string_equal(first_enemy_cell(session, "opponent=late"), "B1");
    unlink(format("%s/Late.conf", folder));
    assert_lacks(ask(session, "OPPONENTS"), "late");
    assert_starts(ask(session, "NEW battleship opponent=late"), "ERR unknown-opponent");
}

static void mark_as_listed(void *listed, const struct opponent_entry *entry)
{
    const char *name = entry->name;
    if (ascii_is_digit(name[0]))
        ((bool *)listed)[strtol(name, NULL, 10)] = true;
}

TEST(a_huge_folder_is_searched_in_part_and_lower_case_names_still_play)
{
    enum { EXTRA = 10, FILES = FOLDER_LIMIT + EXTRA };
    struct session *session = serve_files("huge");
    write_file(config_path, SAMPLE_FLEET "B1");
    for (int i = 0; i < FILES; i++) {
        char path[sizeof folder + sizeof "/-2147483648.conf"];
        snprintf(path, sizeof path, "%s/%d.conf", folder, i);
        REQUIRE(link(config_path, path) == 0);
    }
    static bool listed[FILES];
    opponents_list(&referee.opponents, &battleship_kind, mark_as_listed, listed);
    int unlisted = 0;
    for (int i = 0; i < FILES; i++) {
        if (listed[i])
            continue;
        unlisted++;
        assert_string_equal(first_enemy_cell(session, format("opponent=%d", i)), "B1");
    }
    /* The entries "." and ".." may count towards the limit. */
    assert_in_range(unlisted, EXTRA, EXTRA + 2);
}

TEST(any_description_comes_back_from_its_row)
{
    static const char *const phrases[] = {"", "-", "a_b c:41", "\x1b[2J#=\xff", "1,2.3/4-5"};
    for (size_t i = 0; i < COUNT_OF(phrases); i++) {
        struct reply reply = {0};
        char read[32];
        reply_row(&reply);
        reply_phrase(&reply, "about", phrases[i]);
        answer_phrase(buffer_text(&reply.out), "about", read, sizeof read);
        assert_string_equal(read, phrases[i]);
        buffer_free(&reply.out);
    }
    char short_read[6];
    answer_phrase(text_of("ROW about=:zz:4_more"), "about", short_read, sizeof short_read);
    assert_string_equal(short_read, ":zz:4");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_holds_for_the_next_game_and_not_for_a_running_one),
        cmocka_unit_test(a_file_that_is_replaced_or_linked_anew_is_followed),
        cmocka_unit_test(a_wrong_file_fails_that_new_only),
        cmocka_unit_test(the_size_limit_is_exactly_64_kib),
        cmocka_unit_test(the_folder_is_offered_in_any_letter_case),
        cmocka_unit_test(no_name_reaches_outside_the_folder_or_replaces_a_built_in),
        cmocka_unit_test(a_file_named_adaptive_is_ignored),
        cmocka_unit_test(a_pipe_in_the_folder_is_refused_without_waiting),
        cmocka_unit_test(a_change_to_the_folder_shows_at_once),
        cmocka_unit_test(a_huge_folder_is_searched_in_part_and_lower_case_names_still_play),
        cmocka_unit_test(any_description_comes_back_from_its_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
