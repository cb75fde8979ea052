/* How long `gridfire send` waits for each reply of a pipeline. */
#include "clients/common/reply_limit.h"
#include "tests/support/testing.h"

enum { USUAL = 30000, NONE = GRIDFIRE_FOREVER };

static const struct {
    const char *command, *reply;
    int milliseconds;
} pipeline[] = {
    {"NEW robots", "OK new game=robots id=a", USUAL},
    {"FIRE A1", "OK miss", USUAL},
    {"new battleship ROOM=den", "OK new id=b opponent=player", NONE},
    {"PLACE random", "OK placed", USUAL},
    {"fire A1", "OK miss", NONE},
    {"NEW chess", "ERR syntax no", USUAL},
    {"ADMIN resume cup", "OK resumed league=cup", USUAL},
    {"FIRE A2", "OK miss", NONE},
    {"CONFIG about FIRE room=den", "OK config", USUAL},
    {"NEW battleship", "OK new id=c opponent=classic", USUAL},
    {"FIRE A1", "OK miss", USUAL},
    {"RESUME b", "OK resumed id=b opponent=player", USUAL},
    {"FIRE A3", "OK miss", NONE},
    {"NEW battleship league=cup", "ERR closed no", NONE},
    {"WATCH 1", "OK watch", NONE},
    {"MODE human", "OK mode mode=human", USUAL},
    {"again", "ERR no-show no", NONE},
    {"PING", "OK pong", USUAL},
    {"board", "OK status id=b opponent=player", USUAL},
    {"STANDINGS league=cup", "OK standings", USUAL},
    {"b4", "OK miss", NONE},
    {"B 5", "OK miss", NONE},
    {"(B,6)", "OK miss", NONE},
    {"shoot b7", "OK miss", NONE},
    {"play battleship", "OK new id=d opponent=classic", NONE},
    {"b4", "OK miss", USUAL},
    {"again", "OK new id=e opponent=classic", USUAL},
    {"battleship room=den", "OK new id=f opponent=player", NONE},
    {"MODE script", "OK mode mode=script", USUAL},
    {"b4", "ERR unknown-command no", USUAL},
    {"NEW robots", "OK new game=robots id=g", USUAL},
    {"LOGIN ann key", "OK login name=ann", USUAL},
    {"FIRE A1", "OK miss", NONE},
    {"STATUS", "OK status game=robots id=g", USUAL},
    {"FIRE A1", "OK miss", USUAL},
};

/* All the commands are queued before the first is answered. */
static void run_pipeline(int chosen_seconds)
{
    struct reply_limit limit = {.chosen_seconds = chosen_seconds};
    struct gridfire_reader *reader = gridfire_reader_new(GRIDFIRE_SCRIPT);
    for (size_t i = 0; i < COUNT_OF(pipeline); i++)
        reply_limit_add(&limit, text_of(pipeline[i].command));
    for (size_t i = 0; i < COUNT_OF(pipeline); i++) {
        assert_int_equal(reply_limit_milliseconds(&limit),
                         chosen_seconds ? chosen_seconds * 1000 : pipeline[i].milliseconds);
        gridfire_reader_feed(reader, pipeline[i].reply, strlen(pipeline[i].reply));
        gridfire_reader_feed(reader, "\n", 1);
        reply_limit_answer(&limit, gridfire_reader_next(reader));
    }
    gridfire_reader_free(reader);
    reply_limit_free(&limit);
}

static void only_a_command_that_waits_for_a_player_has_no_limit(void **state)
{
    (void)state;
    run_pipeline(0);
}

static void a_chosen_limit_holds_for_every_command(void **state)
{
    (void)state;
    run_pipeline(5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_command_that_waits_for_a_player_has_no_limit),
        cmocka_unit_test(a_chosen_limit_holds_for_every_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
