#include "clients/arena/ranking_table.h"

#include "clients/common/utf8.h"

#include <math.h>

#define SAME_AS "same as"

const char *ranking_remark(const struct verdict *verdict, int bot)
{
    const struct bot *entry = &verdict->tournament->bots[bot];
    if (verdict->bots[bot].suspect)
        return "suspect";
    if (!entry->started && verdict->bots[bot].failed > 0)
        return "did not start";
    return entry->dropped ? "dropped" : "";
}

/* A run of ranks may pass over the bot's own. */
void ranking_add_same_as(struct buffer *out, const struct verdict *verdict, int bot)
{
    int count = verdict->tournament->bot_count;
    const int *order = verdict->best_first;
    const char *separator = "";
    for (int place = 0; place < count; place++) {
        if (!verdict->alike[bot][order[place]])
            continue;
        int from = verdict->bots[order[place]].rank;
        int to = from;
        while (place + 1 < count &&
               (verdict->alike[bot][order[place + 1]] || order[place + 1] == bot)) {
            if (order[++place] != bot)
                to = verdict->bots[order[place]].rank;
        }
        buffer_printf(out, "%s%d", separator, from);
        if (to > from)
            buffer_printf(out, "-%d", to);
        separator = ",";
    }
}

/* Returns its width. */
static int add_same_as(struct buffer *out, const struct verdict *verdict, int bot)
{
    uint32_t start = out->length;
    ranking_add_same_as(out, verdict, bot);
    if (out->length == start)
        buffer_add(out, "-");
    return (int)(out->length - start);
}

static int width_of_same_as(const struct verdict *verdict)
{
    struct buffer scratch = {0};
    int widest = (int)strlen(SAME_AS);
    for (int bot = 0; bot < verdict->tournament->bot_count; bot++) {
        int width = add_same_as(&scratch, verdict, bot);
        widest = width > widest ? width : widest;
    }
    buffer_free(&scratch);
    return widest;
}

static void add_figure(struct buffer *out, int width, int decimals, double figure)
{
    if (isnan(figure))
        buffer_printf(out, "%*s", width, "-");
    else
        buffer_printf(out, "%*.*f", width, decimals, figure);
}

static void add_figures(struct buffer *out, const struct bot_standing *bot, bool duel)
{
    if (duel) {
        add_figure(out, 8, 0, bot->rating.elo);
        add_figure(out, 6, 0, bot->rating.margin);
        buffer_printf(out, "%7d%7d%8d", bot->duels.wins, bot->duels.draws, bot->duels.losses);
    } else {
        add_figure(out, 9, 2, sample_mean(bot->score));
        add_figure(out, 8, 2, sample_margin(bot->score));
        add_figure(out, 8, 2, sample_mean(bot->shots));
    }
    buffer_printf(out, "%8d  ", bot->failed);
}

static void add_row(struct buffer *out, const struct verdict *verdict, int bot, int width)
{
    buffer_printf(out, "%4d", verdict->bots[bot].rank);
    add_figures(out, &verdict->bots[bot], verdict->tournament->duel);
    int padding = width - add_same_as(out, verdict, bot);
    buffer_printf(out, "%*s  ", padding, "");
    utf8_add_printable(out, verdict->tournament->bots[bot].name);
    const char *remark = ranking_remark(verdict, bot);
    buffer_add(out, *remark ? "  " : "");
    for (; *remark; remark++)
        buffer_append(out, &(char){ascii_upper(*remark)}, 1);
    if (verdict->bots[bot].finished > 0 && verdict->bots[bot].forfeited > 0)
        buffer_printf(out, " (its figures and margin count %d forfeits as games; see --drop-after)",
                      verdict->bots[bot].forfeited);
    buffer_add(out, "\n");
}

void ranking_table_add(struct buffer *out, const struct verdict *verdict)
{
    int width = width_of_same_as(verdict);
    buffer_printf(out, "\nrank%s  failed  %-*s  bot\n",
                  verdict->tournament->duel ? "  rating   +/-   wins  draws  losses"
                                            : "    score     +/-    mean",
                  width, SAME_AS);
    for (int place = 0; place < verdict->tournament->bot_count; place++)
        add_row(out, verdict, verdict->best_first[place], width);
}
