/* The players file, LOGIN, and which names a session may use. */
#include "server/accounts/accounts.h"
#include "tests/support/leagues.h"

static const char *path;

static void open_with_players(bool require_login)
{
    path = write_players_file();
    open_referee((struct referee_settings){.players_path = path, .require_login = require_login});
}

TEST(a_players_file_is_read_however_it_was_saved)
{
    struct players_file file = players_file_parse(
        text_of("\xEF\xBB\xBF# class \r\n\r\n  Bob\tKeY-2   ADMIN # teacher\rann k1"));
    REQUIRE(!file.problem && file.count == 2);
    struct accounts accounts = {.sorted = file.sorted, .count = file.count};
    REQUIRE(accounts_check(&accounts, &(struct name){"bob"}, text_of("KeY-2"))->is_admin);
    REQUIRE(!accounts_check(&accounts, &(struct name){"ann"}, text_of("k1"))->is_admin);
    const char *const wrong[] = {"key-2", "KeY-", "KeY-22", "k1", ""};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_null(accounts_check(&accounts, &(struct name){"bob"}, text_of(wrong[i])));
    assert_null(accounts_check(&accounts, &(struct name){"nobody"}, text_of("")));
    accounts_free(&accounts);
}

TEST(a_wrong_line_is_named_and_not_quoted)
{
    const char *const lines[] = {
        "bob",        "bob admin",  "bob s3cret more",   "bob s3cret admin more",  "bob s3#cret",
        "b/b s3cret", "ANN s3cret", "bob s3cr\xC3\xA9t", format("bob s3%0127d", 0)};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        char content[256];
        snprintf(content, sizeof content, "ann key\n\n%s\ncy key\n", lines[i]);
        struct players_file file = players_file_parse(text_of(content));
        REQUIRE(file.problem && file.line == 3);
        assert_lacks(file.problem, "s3");
        free(file.sorted);
    }
}

TEST(no_reply_tells_a_wrong_name_from_a_wrong_key_or_repeats_one)
{
    open_with_players(false);
    char first[512];
    snprintf(first, sizeof first, "%s", ask(join(), "LOGIN ann s3cret"));
    assert_starts(first, "ERR denied");
    assert_string_equal(ask(join(), "LOGIN nobody s3cret"), first);
    assert_string_equal(ask(join(), "LOGIN !? s3cret"), first);
    const char *const slips[] = {"LOGIN s3cret", "LOGIN ann x s3cret", "LOGN ann s3cret",
                                 "LOGIN s3cret ann", "LOGIN name=ann key=s3cret"};
    for (size_t i = 0; i < COUNT_OF(slips); i++) {
        assert_lacks(ask(join(), slips[i]), "s3cret");
        assert_lacks(ask(join_as_human(), slips[i]), "s3cret");
    }
}

TEST(repeated_failures_wait_and_the_owner_does_not)
{
    open_with_players(false);
    assert_starts(ask(join(), "LOGIN ann 1"), "ERR denied");
    assert_starts(ask(join(), "LOGIN ann 2"), "ERR denied");
    struct session *guesser = join();
    const micros delays[] = {SECOND / 4, SECOND / 2, SECOND, 2 * SECOND, 4 * SECOND, 4 * SECOND};
    for (size_t i = 0; i < COUNT_OF(delays); i++) {
        assert_string_equal(ask(guesser, "LOGIN ann 3"), "");
        log_in("ann");
        pass_time(delays[i] - 1);
        assert_string_equal(heard(guesser), "");
        pass_time(1);
        assert_starts(heard(guesser), "ERR denied");
    }
    assert_string_equal(ask(guesser, "LOGIN bob 1"), "");
    session_end(guesser);
    pass_time(61 * SECOND);
    assert_starts(ask(join(), "LOGIN ann 1"), "ERR denied");
}

TEST(a_listed_name_is_its_owners_alone)
{
    open_with_players(false);
    struct session *ann = log_in("ann");
    char resume[64];
    snprintf(resume, sizeof resume, "RESUME %s", value_in(ask(ann, "NEW robots"), "id"));
    assert_string_equal(ann->player.seat->name.text, "ann");
    const char *const lines[] = {"NEW robots name=Ann", "NEW battleship room=den name=ANN",
                                 "NEW battleship league=cup name=ann", resume};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        assert_starts(ask(join(), lines[i]), "ERR denied");
        assert_starts(ask(log_in("bob"), lines[i]), "ERR denied");
    }
    struct session *guest = join_as_human();
    ask(guest, "PLAY");
    ask(guest, "name ann");
    assert_contains(ask(guest, "7"), "has an owner");
    assert_starts(ask(join(), "NEW robots name=eve"), "OK new");
    assert_starts(ask(log_in("ann"), resume), "OK resumed");
}

TEST(another_login_does_not_keep_the_first_ones_game)
{
    open_with_players(false);
    struct session *session = log_in("ann");
    ask(session, "NEW robots");
    ask(session, "LOGIN bob bob-key");
    assert_starts(ask(session, "FIRE A1"), "ERR no-game");
}

TEST(a_server_may_be_for_its_players_only)
{
    open_with_players(true);
    const char *const lines[] = {"NEW robots", "NEW battleship room=den", "RESUME nothing"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_starts(ask(join(), lines[i]), "ERR denied");
    assert_starts(ask(join(), "STANDINGS cup"), "OK standings count=0");
    assert_starts(ask(log_in("cy"), "NEW robots"), "OK new");
}

TEST(a_new_file_ends_what_it_no_longer_allows)
{
    open_with_players(false);
    struct session *kept = log_in("ann");
    struct session *ended[] = {log_in("bob"), log_in("cy"), join()};
    ask(ended[2], "NEW robots name=eve");
    const char *const wrong[] = {"ann ann-key\nbob\n", ""};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        write_file(path, wrong[i]);
        assert_false(commands_read_players(&referee));
        session_end(log_in("bob"));
    }
    write_file(path, "ann ann-key admin\nbob other\neve eve-key\n");
    assert_true(commands_read_players(&referee));
    for (size_t i = 0; i < COUNT_OF(ended); i++) {
        assert_starts(heard(ended[i]), "ERR kicked");
        assert_true(ended[i]->ended);
    }
    assert_contains(ask(kept, "ADMIN connections"), "OK connections count=1");
    log_in("eve");
}

TEST(a_key_in_a_mistyped_line_does_not_come_back)
{
    open_with_players(false);
    const char *const keys[] = {"zqzq", "zqzq8m1c7xk2hd94rtw5bzg60n", "x'zqzq", "(zqzq", "b3zqzq"};
    const char *const starts[] = {"",
                                  "ann ",
                                  "b3 ",
                                  "carrier a1 ",
                                  "login:",
                                  "LOGN ann ",
                                  "NEW battleship ",
                                  "PLACE A A1 ",
                                  "NEW robots seed=",
                                  "NEW robots size=",
                                  "NEW battleship config=",
                                  "ADMIN close "};
    size_t verb_count = 0;
    while (referee.verbs[verb_count].name)
        verb_count++;
    for (size_t i = 0; i < COUNT_OF(starts) + verb_count; i++) {
        for (size_t k = 0; k < 2 * COUNT_OF(keys); k++) {
            struct session *session = k % 2 ? join_as_human() : join();
            ask(session, "LOGIN boss boss-key");
            ask(session, "NEW battleship");
            const char *start =
                i < verb_count ? format("%s ", referee.verbs[i].name) : starts[i - verb_count];
            const char *reply = strstr(ask(session, format("%s%s", start, keys[k / 2])), "ERR ");
            assert_lacks(reply ? reply : "", "zqzq");
            session_end(session);
        }
    }
    struct session *person = join_as_human();
    ask(person, "PLAY");
    assert_contains(ask(person, "zqzq"), "That is not a command");
}

#define PLAYERS "ann aaaabbbbcccc1111\nbob abcdefghjkmnpqrstvwxyzabcd admin\n"

TEST(a_usual_heading_is_skipped)
{
    const char *const files[] = {"Name\tKey\tAdmin\n" PLAYERS, PLAYERS "USERNAME password role\n",
                                 "key name admin\n" PLAYERS};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        struct players_file file = players_file_parse(text_of(files[i]));
        REQUIRE(!file.problem && file.count == 2);
        assert_false(file.sorted[0].is_admin);
        free(file.sorted);
    }
}

TEST(no_other_heading_becomes_an_account)
{
    const char *const headings[] = {"Nombre Clave Admin",
                                    "NAAM SLEUTEL",
                                    "Name Admin Key",
                                    "Admin Name Key",

                                    "Spieler Authentifizierungsschluessel",
                                    "Player name Secret key"};
    for (size_t i = 0; i < 2 * COUNT_OF(headings); i++) {
        struct players_file file = players_file_parse(
            text_of(format(i % 2 ? PLAYERS "%s\n" : "%s\n" PLAYERS, headings[i / 2])));
        REQUIRE(file.problem && file.line == (i % 2 ? 3 : 1));
        assert_contains(file.problem, "heading");
        free(file.sorted);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_players_file_is_read_however_it_was_saved),
        cmocka_unit_test(a_wrong_line_is_named_and_not_quoted),
        cmocka_unit_test(no_reply_tells_a_wrong_name_from_a_wrong_key_or_repeats_one),
        cmocka_unit_test(repeated_failures_wait_and_the_owner_does_not),
        cmocka_unit_test(a_listed_name_is_its_owners_alone),
        cmocka_unit_test(another_login_does_not_keep_the_first_ones_game),
        cmocka_unit_test(a_server_may_be_for_its_players_only),
        cmocka_unit_test(a_new_file_ends_what_it_no_longer_allows),
        cmocka_unit_test(a_key_in_a_mistyped_line_does_not_come_back),
        cmocka_unit_test(a_usual_heading_is_skipped),
        cmocka_unit_test(no_other_heading_becomes_an_account),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    close_referee();
    return failures;
}
