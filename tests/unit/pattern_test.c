#include "clients/check/internal.h"
#include "tests/support/testing.h"

static struct captures captures;

static bool matches(const char *pattern, const char *line)
{
    return pattern_match(text_of(pattern), text_of(line), true, &captures);
}

TEST(words_must_match_whole)
{
    assert_true(matches(" OK  hit\ta=1", "OK hit a=1"));
    assert_false(matches("OK hit a=1", "OK hit a=10"));
    assert_false(matches("OK hit", "OK hit a=1"));
    assert_false(matches("OK hit *", "OK hit"));
    assert_false(matches("OK HIT", "OK hit"));
}

TEST(a_star_stays_within_a_word_and_dots_take_the_rest)
{
    assert_true(matches("OK * a=*,B", "OK hit a=A,B,B"));
    assert_false(matches("OK *", "OK hit a=1"));
    assert_true(matches("ERR gap ...", "ERR gap a sentence"));
    assert_true(matches("OK bye ...", "OK bye"));
}

TEST(a_capture_is_made_once_and_then_compared)
{
    captures.count = 0;
    assert_false(matches("id={id} x", "id=wrong y"));
    assert_true(matches("id={id} cells={first},*", "id=abc cells=A1,B1,C1"));
    assert_true(matches("id={id} {first}", "id=abc A1"));
    assert_false(matches("id={id}", "id=abcd"));
    struct buffer out = {0};
    assert_true(pattern_expand(text_of("RESUME {ID} {"), &captures, &out));
    assert_false(pattern_expand(text_of("{other}"), &captures, &out));
    assert_string_equal(format("%.*s", (int)out.length, out.bytes), "RESUME abc {{other}");
    buffer_free(&out);
}

TEST(further_keys_may_follow_unless_it_is_exact)
{
    static const struct {
        const char *pattern, *line;
        bool matches;
    } cases[] = {
        {"OK hit a=1", "OK hit a=1 b=2 c_d=-", true},
        {"ROW a=1", "ROW a=1 b=2", true},
        {"OK bye", "OK bye b=2", true},
        {"OK hit a=1", "OK hit b=2 a=1", false},
        {"OK hit a=1", "OK hit a=1 b=2 word", false},
        {"ERR gap", "ERR gap a=1", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(
            pattern_match(text_of(cases[i].pattern), text_of(cases[i].line), false, &captures),
            cases[i].matches);
        assert_false(matches(cases[i].pattern, cases[i].line));
    }
}

TEST(a_capture_takes_the_least_that_it_can)
{
    captures.count = 0;
    assert_true(matches("{a},{b},{a} *-{c}", "x,y,z,x 1-2-3"));
    assert_true(matches("{a} {b} {c}", "x y,z 2-3"));
    assert_false(matches("{d},{d}", "x,y"));
    assert_false(matches("a={e}", "a="));
    assert_false(matches("ab*ba", "aba"));
    assert_true(matches("**a**", "a"));
}

/* A matcher that took its choices back would never end. */
TEST(many_wildcards_are_no_slower_than_one)
{
    static char word[100001];
    memset(word, 'a', sizeof word - 1);
    captures.count = 0;
    assert_false(matches("*a*a*a*a*a*a*a*a*a*a*a*a*b", word));
    assert_false(matches("{a}*{b}*{c}*{d}*{e}*{f}*{g}*{a}*b", word));
    assert_true(matches("*a*a*a*a*a*a*a*a*a*a*a*a*", word));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words_must_match_whole),
        cmocka_unit_test(a_star_stays_within_a_word_and_dots_take_the_rest),
        cmocka_unit_test(a_capture_is_made_once_and_then_compared),
        cmocka_unit_test(further_keys_may_follow_unless_it_is_exact),
        cmocka_unit_test(a_capture_takes_the_least_that_it_can),
        cmocka_unit_test(many_wildcards_are_no_slower_than_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
