#include "clients/arena/report.h"

#include "clients/arena/quoting.h"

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
            quote_plain(out, tournament->bots[rival_of(match, bot)].name);
        } else {
            buffer_printf(out, "(seed %" PRIu64 ")", match->seed);
        }
        buffer_add(out, ": ");
        quote_plain(out, side->failure);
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
        quote_plain(out, bot->name);
        buffer_printf(out, " FAILED %d of %d games%s:\n", bot->failed, bot->failed + bot->finished,
                      bot->dropped ? ", and was dropped after three in a row" : "");
        list_failures(out, tournament, i);
    }
}

void report_tournament_json(struct buffer *out, const struct tournament *tournament)
{
    buffer_printf(out, "{\"kind\":\"%s\",\"game\":\"%s\",\"games\":%d,\"seed\":%" PRIu64,
                  tournament->duel ? "duel" : "solo", tournament_game(tournament),
                  tournament->games, tournament->seed);
}

void report_bot_json(struct buffer *out, const struct tournament *tournament, int bot)
{
    buffer_add(out, bot == 0 ? "{\"name\":" : ",{\"name\":");
    quote_json(out, text_of(tournament->bots[bot].name));
    buffer_printf(out, ",\"finished\":%d,\"failed\":%d,\"failures\":[",
                  tournament->bots[bot].finished, tournament->bots[bot].failed);
    for (int i = 0, listed = 0;
         i < tournament->match_count && listed < tournament->bots[bot].failed; i++) {
        const struct match *match = &tournament->matches[i];
        const struct player *side = match_failure_of(match, bot);
        if (!side)
            continue;
        buffer_printf(out, "%s{\"number\":%d,\"seed\":%" PRIu64, listed++ > 0 ? "," : "",
                      match->number, match->seed);
        if (tournament->duel)
            quote_json_field(out, "against", rival_of(match, bot));
        buffer_add(out, ",\"reason\":");
        quote_json(out, text_of(side->failure));
        buffer_add(out, "}");
    }
    buffer_add(out, "]");
}
