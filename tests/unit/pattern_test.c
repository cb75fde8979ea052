#include "clients/check/internal.h"
#include "tests/support/testing.h"

static struct captures captures;

static bool matches(const char *pattern, const char *line)
{
    return pattern_match(text_of(pattern), text_of(line), &captures);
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words_must_match_whole),
        cmocka_unit_test(a_star_stays_within_a_word_and_dots_take_the_rest),
        cmocka_unit_test(a_capture_is_made_once_and_then_compared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
