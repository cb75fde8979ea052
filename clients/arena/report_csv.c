#include "clients/arena/report_csv.h"

#include "clients/arena/ranking_table.h"
#include "clients/common/utf8.h"

#include <math.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* Quotes do not keep a spreadsheet from running a formula; an apostrophe before it does. The label
 * starts its line, so that its quotes hold whichever separator the spreadsheet expects. */
static void add_label(struct buffer *out, const char *label)
{
    struct buffer printable = {0};
    utf8_add_printable(&printable, label);
    struct text rest = buffer_text(&printable);
    char first = text_peek(text_trim(rest));
    buffer_add(out, first != '\0' && strchr("=+-@", first) ? "\"'" : "\"");
    for (size_t i = 0; i < rest.length; i++)
        buffer_append(out, rest.start[i] == '"' ? "\"\"" : rest.start + i,
                      1U + (rest.start[i] == '"'));
    buffer_add(out, "\"");
    out->failed |= printable.failed;
    buffer_free(&printable);
}

static void add_figures(struct buffer *out, const double *figures, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (isnan(figures[i]))
            buffer_add(out, ",");
        else
            buffer_printf(out, ",%.9g", round(figures[i] * 1000) / 1000);
    }
}

/* As words, since a spreadsheet would take "2-4" for a date. */
static void add_same_as(struct buffer *out, const struct verdict *verdict, int bot)
{
    struct buffer ranks = {0};
    ranking_add_same_as(&ranks, verdict, bot);
    if (ranks.length > 0)
        buffer_printf(out, "\"rank %.*s\"", (int)ranks.length, ranks.bytes);
    buffer_free(&ranks);
}

static void add_row(struct buffer *out, const struct verdict *verdict, int index)
{
    const struct bot_standing *bot = &verdict->bots[index];
    double score = sample_mean(bot->score);
    double margin = sample_margin(bot->score);
    const double solo[] = {score,       score - margin, score + margin, sample_mean(bot->shots),
                           bot->median, bot->best,      bot->worst};
    const double duel[] = {bot->rating.elo, bot->rating.margin, bot->duels.wins, bot->duels.draws,
                           bot->duels.losses};
    add_label(out, verdict->tournament->bots[index].name);
    buffer_printf(out, ",%d", bot->rank);
    if (verdict->tournament->duel)
        add_figures(out, duel, COUNT_OF(duel));
    else
        add_figures(out, solo, COUNT_OF(solo));
    buffer_printf(out, ",%d,%d,%d,", bot->finished, bot->failed, bot->forfeited);
    add_same_as(out, verdict, index);
    buffer_printf(out, ",%s\r\n", ranking_remark(verdict, index));
}

static bool has_only_ascii(const struct tournament *tournament)
{
    for (int i = 0; i < tournament->bot_count; i++) {
        for (const char *c = tournament->bots[i].name; *c != '\0'; c++) {
            if (!ascii_is_printable(*c))
                return false;
        }
    }
    return true;
}

/* Excel takes a file for UTF-8 only by its mark, which some other readers stumble on. */
void report_csv(struct buffer *out, const struct verdict *verdict)
{
    const struct tournament *tournament = verdict->tournament;
    buffer_printf(out, "%sname,rank,%s,finished,failed,forfeited,same_as,remark\r\n",
                  has_only_ascii(tournament) ? "" : BYTE_ORDER_MARK,
                  tournament->duel ? "rating,error,wins,draws,losses"
                                   : "score,score_low,score_high,mean,median,best,worst");
    for (int place = 0; place < tournament->bot_count; place++)
        add_row(out, verdict, verdict->best_first[place]);
}
