#include "clients/arena/report.h"

#include "clients/common/utf8.h"

#include <inttypes.h>

enum { FAILURES_SHOWN = 5 };

static int rival_of(const struct match *match, int bot)
{
    return match->sides[match->sides[0].bot == bot].bot;
}

static void list_failures(struct buffer *out, const struct tournament *tournament, int bot)
{
    int shown = 0;
    for (int i = 0; i < tournament->match_count && shown < FAILURES_SHOWN; i++) {
        const struct match *match = &tournament->matches[i];
        const struct player *side = match_failure_of(match, bot);
        if (!side)
            continue;
        shown++;
        buffer_printf(out, "  game %d ", match->number);
        if (tournament->duel) {
            buffer_add(out, "against ");
            utf8_add_printable(out, tournament->bots[rival_of(match, bot)].name);
        } else {
            buffer_printf(out, "(seed %" PRIu64 ")", match->seed);
        }
        buffer_add(out, ": ");
        utf8_add_printable(out, side->failure);
        buffer_add(out, "\n");
    }
    if (tournament->bots[bot].failed > shown)
        buffer_printf(out, "  and %d more; --json and --log give them all\n",
                      tournament->bots[bot].failed - shown);
}

void report_failures(struct buffer *out, const struct tournament *tournament)
{
    for (int i = 0; i < tournament->bot_count; i++) {
        const struct bot *bot = &tournament->bots[i];
        if (bot->failed == 0)
            continue;
        buffer_add(out, "\n");
        utf8_add_printable(out, bot->name);
        buffer_printf(out, " FAILED %d of %d games%s:\n", bot->failed, bot->failed + bot->finished,
                      bot->dropped ? ", and was dropped after three in a row" : "");
        list_failures(out, tournament, i);
    }
}

json_t *report_tournament_json(const struct tournament *tournament)
{
    return json_pack("{s:s, s:s, s:i, s:o}", "kind", tournament->duel ? "duel" : "solo", "game",
                     tournament_game(tournament), "games", tournament->games, "seed",
                     json_of_seed(tournament->seed));
}

static json_t *failure_json(const struct tournament *tournament, const struct match *match,
                            const struct player *player)
{
    json_t *failure =
        json_pack("{s:i, s:o}", "number", match->number, "seed", json_of_seed(match->seed));
    if (tournament->duel)
        json_object_set_new(failure, "against", json_integer(rival_of(match, player->bot)));
    json_object_set_new(failure, "reason", json_of_text(text_of(player->failure)));
    return failure;
}

json_t *report_bot_json(const struct tournament *tournament, int bot)
{
    const struct bot *own = &tournament->bots[bot];
    json_t *failures = json_array();
    for (int i = 0; i < tournament->match_count && (int)json_array_size(failures) < own->failed;
         i++) {
        const struct player *player = match_failure_of(&tournament->matches[i], bot);
        if (player)
            json_array_append_new(failures,
                                  failure_json(tournament, &tournament->matches[i], player));
    }
    return json_pack("{s:o, s:i, s:i, s:o}", "name", json_of_text(text_of(own->name)), "finished",
                     own->finished, "failed", own->failed, "failures", failures);
}

json_t *report_pairs_json(const struct tournament *tournament,
                          json_t *(*describe)(const struct tournament *, int first, int second))
{
    json_t *pairs = json_array();
    for (int first = 0; first < tournament->bot_count; first++) {
        for (int second = first + 1; second < tournament->bot_count; second++) {
            json_t *pair = json_pack("{s:i, s:i}", "first", first, "second", second);
            json_object_update_new(pair, describe(tournament, first, second));
            json_array_append_new(pairs, pair);
        }
    }
    return pairs;
}
