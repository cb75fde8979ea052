/* What page_add puts around a report. tests/extra/page_test.sh looks at the page in a browser. */
#include "clients/view/view.h"
#include "tests/support/testing.h"

static struct buffer page_of(const char *report)
{
    struct buffer page = {0};
    page_add(&page, json_loads(report, 0, NULL));
    buffer_append(&page, "", 1);
    REQUIRE(!page.failed);
    return page;
}

TEST(only_a_live_page_may_load_anything)
{
    struct buffer page = page_of("{\"kind\":\"league\",\"live\":true}");
    assert_contains(page.bytes, "connect-src 'self';");
    buffer_free(&page);
    page = page_of("{\"kind\":\"league\",\"live\":false}");
    assert_lacks(page.bytes, "connect-src");
    assert_lacks(page.bytes, "frame-src");
    buffer_free(&page);
}

TEST(no_text_opens_a_tag)
{
    struct buffer page = page_of("{\"b\":\"<!--</script>\"}");
    assert_contains(page.bytes, ">{\"b\":\"\\u003c!--\\u003c/script>\"}\n</script>");
    assert_lacks(page.bytes, "<!--");
    buffer_free(&page);
}

TEST(a_damaged_game_gives_the_page_its_problem)
{
    json_t *line = json_pack("{s:s, s:s, s:i}", "kind", "solo", "game", "robots", "number", 1);
    json_t *game = logged_game_json(line);
    assert_string_equal(json_string_value(json_object_get(game, "problem")), "it has no seed");
    json_decref(game);
    json_decref(line);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_live_page_may_load_anything),
        cmocka_unit_test(no_text_opens_a_tag),
        cmocka_unit_test(a_damaged_game_gives_the_page_its_problem),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
