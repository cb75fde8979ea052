#include "clients/arena/report.h"

#include "clients/arena/quoting.h"

#include <inttypes.h>

enum { FAILURES_SHOWN = 5 };

static int rival_of(const struct fixture *fixture, int entrant)
{
    return fixture->sides[fixture->sides[0].entrant == entrant].entrant;
}

static void list_failures(struct buffer *out, const struct contest *contest, int entrant)
{
    int shown = 0;
    for (int i = 0; i < contest->fixture_count && shown < FAILURES_SHOWN; i++) {
        const struct fixture *fixture = &contest->fixtures[i];
        const struct performance *side = fixture_failure_of(fixture, entrant);
        if (!side)
            continue;
        shown++;
        buffer_printf(out, "  game %d ", fixture->number);
        if (contest->duel) {
            buffer_add(out, "against ");
            quote_plain(out, contest->entrants[rival_of(fixture, entrant)].name);
        } else {
            buffer_printf(out, "(seed %" PRIu64 ")", fixture->seed);
        }
        buffer_add(out, ": ");
        quote_plain(out, side->failure);
        buffer_add(out, "\n");
    }
    if (contest->entrants[entrant].failed > shown)
        buffer_printf(out, "  and %d more; --json and --log give them all\n",
                      contest->entrants[entrant].failed - shown);
}

void report_failures(struct buffer *out, const struct contest *contest)
{
    for (int i = 0; i < contest->entrant_count; i++) {
        const struct entrant *entrant = &contest->entrants[i];
        if (entrant->failed == 0)
            continue;
        buffer_add(out, "\n");
        quote_plain(out, entrant->name);
        buffer_printf(out, " FAILED %d of %d games%s:\n", entrant->failed,
                      entrant->failed + entrant->finished,
                      entrant->dropped ? ", and was dropped after three in a row" : "");
        list_failures(out, contest, i);
    }
}

void report_contest_json(struct buffer *out, const struct contest *contest)
{
    buffer_printf(out, "{\"kind\":\"%s\",\"game\":\"%s\",\"games\":%d,\"seed\":%" PRIu64,
                  contest->duel ? "duel" : "solo", contest_game(contest), contest->games,
                  contest->seed);
}

void report_entrant_json(struct buffer *out, const struct contest *contest, int entrant)
{
    buffer_add(out, entrant == 0 ? "{\"name\":" : ",{\"name\":");
    quote_json(out, text_of(contest->entrants[entrant].name));
    buffer_printf(out, ",\"finished\":%d,\"failed\":%d,\"failures\":[",
                  contest->entrants[entrant].finished, contest->entrants[entrant].failed);
    for (int i = 0, listed = 0;
         i < contest->fixture_count && listed < contest->entrants[entrant].failed; i++) {
        const struct fixture *fixture = &contest->fixtures[i];
        const struct performance *side = fixture_failure_of(fixture, entrant);
        if (!side)
            continue;
        buffer_printf(out, "%s{\"number\":%d,\"seed\":%" PRIu64, listed++ > 0 ? "," : "",
                      fixture->number, fixture->seed);
        if (contest->duel)
            quote_json_field(out, "against", rival_of(fixture, entrant));
        buffer_add(out, ",\"reason\":");
        quote_json(out, text_of(side->failure));
        buffer_add(out, "}");
    }
    buffer_add(out, "]");
}
