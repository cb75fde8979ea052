/* The order of a league's table, its marks, and its winner. */
#include "tests/support/leagues.h"

static struct league *cup;

static void open_cup(uint32_t each)
{
    open_referee((struct referee_settings){0});
    cup = leagues_find_or_add(&referee.leagues, &(struct name){"cup"});
    cup->terms.each = each;
}

static int entrant(const char *text)
{
    struct name name;
    REQUIRE(text_to_name(text_of(text), &name));
    return league_enter(cup, &name);
}

static void add(const char *first, const char *second, struct score_line results)
{
    league_add_results(cup, entrant(first), entrant(second), results);
}

/* Players p0 and on, of whom each has won 6 of 10 against each later one. */
static void add_field(int count)
{
    for (int i = 0; i < count; i++) {
        for (int j = i + 1; j < count; j++)
            add(format("p%d", i), format("p%d", j), (struct score_line){6, 0, 4});
    }
}

/* The closed league's table in short, such as "1 ann, 2 bob unlinked, winner=ann". */
static const char *table(void)
{
    static char summary[1024];
    FILE *out = fmemopen(summary, sizeof summary, "w");
    char rank[8], name[40], mark[16];
    cup->state = LEAGUE_CLOSED;
    const char *line = ask(join(), "STANDINGS cup");
    for (; sscanf(line, "ROW rank=%7s name=%39s", rank, name) == 2; line = strchr(line, '\n') + 1) {
        REQUIRE(sscanf(strstr(line, "mark="), "mark=%15s", mark) == 1);
        fprintf(out, "%s %s%s%s, ", rank, name, *mark == '-' ? "" : " ", *mark == '-' ? "" : mark);
    }
    const char *winner = strstr(line, "winner=");
    fprintf(out, "%.*s", (int)strcspn(winner, "\n"), winner);
    fclose(out);
    return summary;
}

TEST(one_win_on_time_is_not_second_of_ten)
{
    open_cup(0);
    add_field(9);
    add("lucky", "p1", (struct score_line){1, 0, 0});
    assert_starts(table(), "1 p0, 2 p1, ");
    assert_contains(table(), "9 p8, 10 lucky few-matches, winner=p0");
}

TEST(a_leader_who_never_lost_is_not_marked)
{
    open_cup(0);
    add_field(3);
    for (int i = 0; i < 3; i++)
        add("ace", format("p%d", i), (struct score_line){50, 0, 0});
    assert_string_equal(table(), "1 ace, 2 p0, 3 p1, 4 p2, winner=ace");
    assert_lacks(ask(join_as_human(), "STANDINGS cup"), "Not ranked");
}

TEST(two_who_met_only_each_other_stand_below_however_often_they_met)
{
    open_cup(0);
    add("cheat", "puppet", (struct score_line){100000, 0, 0});
    add_field(3);
    assert_string_equal(table(),
                        "1 p0, 2 p1, 3 p2, 4 cheat unlinked, 5 puppet unlinked, winner=p0");
}

TEST(enough_is_half_the_median_from_five_to_twenty)
{
    static const uint32_t median_and_enough[][2] = {{6, 5}, {25, 12}, {1000, 20}};
    for (size_t i = 0; i < COUNT_OF(median_and_enough); i++) {
        uint32_t median = median_and_enough[i][0], enough = median_and_enough[i][1];
        open_cup(0);
        add("ann", "bob", (struct score_line){0, median, 0});
        add("late", "ann", (struct score_line){enough - 1, 0, 0});
        assert_contains(table(), "3 late few-matches, ");
        add("late", "ann", (struct score_line){1, 0, 0});
        assert_starts(table(), "1 late, ");
    }
}

TEST(a_league_in_which_all_are_marked_has_no_winner)
{
    open_cup(0);
    add("ann", "bob", (struct score_line){1, 0, 0});
    assert_string_equal(table(), "1 ann few-matches, 2 bob few-matches, winner=-");
}

TEST(equal_points_go_to_the_winner_of_their_own_matches)
{
    open_cup(1);
    add("zoe", "ann", (struct score_line){1, 0, 0});
    add("zoe", "cy", (struct score_line){1, 0, 0});
    add("dee", "zoe", (struct score_line){1, 0, 0});
    add("ann", "cy", (struct score_line){1, 0, 0});
    add("ann", "dee", (struct score_line){1, 0, 0});
    add("cy", "dee", (struct score_line){1, 0, 0});
    assert_string_equal(table(), "1 zoe, 2 ann, 3 cy, 4 dee, winner=zoe");
}

TEST(then_they_go_to_the_one_who_took_them_from_stronger_players)
{
    open_cup(1);
    add("zoe", "ann", (struct score_line){0, 1, 0});
    add("zoe", "cy", (struct score_line){1, 0, 0});
    add("zoe", "dee", (struct score_line){0, 1, 0});
    add("ann", "cy", (struct score_line){0, 1, 0});
    add("ann", "dee", (struct score_line){1, 0, 0});
    add("cy", "dee", (struct score_line){1, 0, 0});
    assert_string_equal(table(), "1 zoe, 2 ann, 3 cy, 4 dee, winner=zoe");
    assert_contains(ask(join(), "STANDINGS cup"), " wins=1 draws=1 losses=1 points=1.5 ");
}

TEST(a_true_tie_is_shared)
{
    open_cup(2);
    add("bob", "ann", (struct score_line){1, 0, 1});
    add("ann", "cy", (struct score_line){2, 0, 0});
    add("bob", "cy", (struct score_line){2, 0, 0});
    assert_string_equal(table(), "1 ann, 1 bob, 3 cy, winner=ann,bob");
}

TEST(people_are_told_why_a_row_stands_below)
{
    open_cup(0);
    add_field(3);
    add("lucky", "p0", (struct score_line){1, 0, 0});
    add("a_name_of_thirty_two_characters_", "puppet", (struct score_line){99, 0, 0});
    add("cheat", "p1", (struct score_line){99, 0, 0});
    cup->entrants[entrant("cheat")]->is_disqualified = true;
    cup->state = LEAGUE_CLOSED;
    struct session *person = join_as_human();
    ask(person, "PLAY");
    const char *seen = ask(person, "standings cup");
    assert_fits_80_columns(seen);
    const char *const in_order[] = {"p2",     "fewer than 10 matches", "lucky", "main group",
                                    "puppet", "Disqualified",          "cheat", "winner is p0."};
    for (size_t i = 0; i < COUNT_OF(in_order); i++) {
        assert_contains(seen, in_order[i]);
        seen = strstr(seen, in_order[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_win_on_time_is_not_second_of_ten),
        cmocka_unit_test(a_leader_who_never_lost_is_not_marked),
        cmocka_unit_test(two_who_met_only_each_other_stand_below_however_often_they_met),
        cmocka_unit_test(enough_is_half_the_median_from_five_to_twenty),
        cmocka_unit_test(a_league_in_which_all_are_marked_has_no_winner),
        cmocka_unit_test(equal_points_go_to_the_winner_of_their_own_matches),
        cmocka_unit_test(then_they_go_to_the_one_who_took_them_from_stronger_players),
        cmocka_unit_test(a_true_tie_is_shared),
        cmocka_unit_test(people_are_told_why_a_row_stands_below),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    close_referee();
    return failures;
}
