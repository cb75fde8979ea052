#include "clients/arena/curve_table.h"

#include "clients/common/utf8.h"

#include <math.h>
#include <stdio.h>

static void add_heading(struct buffer *out, const struct curve *curve)
{
    for (const struct stage *stage = curve->stages; stage < curve->stages + curve->stage_count;
         stage++) {
        char games[24];
        snprintf(games, sizeof games, "%d-%d", stage->first, stage->last);
        buffer_printf(out, " %7s", stage->first < stage->last ? games : strchr(games, '-') + 1);
    }
    buffer_add(out, "     +/-  bot\n");
}

static void add_figure(struct buffer *out, double figure, bool duel)
{
    if (isnan(figure))
        buffer_printf(out, " %7s", "-");
    else
        buffer_printf(out, " %7.*f", duel ? 1 : 2, duel ? 100 * figure : figure);
}

void curve_table_add(struct buffer *out, const struct verdict *verdict)
{
    const struct tournament *tournament = verdict->tournament;
    buffer_printf(out, "\nLearning curve: the %s in these games of a series.\n\n",
                  tournament->duel ? "percentage of points" : "score");
    add_heading(out, &verdict->bots[0].curve);
    for (int place = 0; place < tournament->bot_count; place++) {
        int bot = verdict->best_first[place];
        const struct curve *curve = &verdict->bots[bot].curve;
        for (int i = 0; i < curve->stage_count; i++)
            add_figure(out, sample_mean(curve->stages[i].means), tournament->duel);
        add_figure(out, sample_margin(curve->stages[curve->stage_count - 1].means),
                   tournament->duel);
        buffer_add(out, "  ");
        utf8_add_printable(out, tournament->bots[bot].name);
        buffer_add(out, "\n");
    }
}
