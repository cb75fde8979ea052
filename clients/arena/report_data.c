/* The results as data for other programs: JSON, the page that draws that JSON, and the sheet. */
#include "clients/arena/internal.h"

#include "clients/common/logged_game.h"
#include "clients/common/page.h"
#include "clients/common/utf8.h"

#include <math.h>

/* ---- JSON ---- */

static void set_figure(json_t *object, const char *key, double value)
{
    json_object_set_new(object, key, json_of_figure(value));
}

static void set_flag(json_t *object, const char *key, bool value)
{
    json_object_set_new(object, key, json_boolean(value));
}

/* `keys` name the figure and the two ends of its interval. */
static void set_interval(json_t *object, const char *const keys[3], double figure, double margin)
{
    set_figure(object, keys[0], figure);
    set_figure(object, keys[1], figure - margin);
    set_figure(object, keys[2], figure + margin);
}

static void set_duels(json_t *object, struct tally_of_duels duels)
{
    json_object_update_new(object, json_pack("{s:i, s:i, s:i}", "wins", duels.wins, "draws",
                                             duels.draws, "losses", duels.losses));
}

static json_t *failures_json(const struct results *results, int bot)
{
    json_t *failures = json_array();
    for (const struct fixture *game = NULL; (game = results_next_failure(results, bot, game));) {
        json_t *failure =
            json_pack("{s:i, s:o}", "number", game->number, "seed", json_of_seed(game->seed));
        if (results->tournament->duel)
            set_figure(failure, "against", opponent_of(game, bot));
        json_object_set_new(failure, "reason", json_of_text(text_of(side_of(game, bot)->failure)));
        json_array_append_new(failures, failure);
    }
    return failures;
}

static json_t *same_as_json(const struct results *results, int bot)
{
    json_t *others = json_array();
    for (int other = 0; other < results->tournament->bot_count; other++) {
        if (results->alike[bot][other])
            json_array_append_new(others, json_integer(other));
    }
    return others;
}

static void set_solo_figures(json_t *object, const struct bot_standing *bot)
{
    set_interval(object, (const char *[]){"mean", "low", "high"}, sample_mean(bot->shots),
                 sample_margin(bot->shots));
    set_figure(object, "median", bot->median);
    set_figure(object, "best", bot->best);
    set_figure(object, "worst", bot->worst);
    set_figure(object, "ms_per_move", bot->move_milliseconds);
}

static void set_duel_figures(json_t *object, const struct bot_standing *bot)
{
    set_figure(object, "rating", bot->rating.elo);
    set_figure(object, "error", bot->rating.margin);
    set_duels(object, bot->duels);
}

static void set_learning(json_t *object, const struct learning *learning, int length)
{
    json_t *by_game = json_array();
    json_t *stages = json_array();
    for (int i = 0; i < length; i++)
        json_array_append_new(by_game, json_of_figure(learning->by_game[i]));
    for (const struct stage *stage = learning->stages;
         stage < learning->stages + learning->stage_count; stage++) {
        json_t *figures = json_pack("{s:i, s:i}", "first", stage->first, "last", stage->last);
        set_interval(figures, (const char *[]){"mean", "low", "high"}, sample_mean(stage->means),
                     sample_margin(stage->means));
        json_array_append_new(stages, figures);
    }
    json_object_update_new(object, json_pack("{s:o, s:o}", "curve", by_game, "stages", stages));
}

static json_t *bot_json(const struct results *results, int index)
{
    const struct bot *entry = &results->tournament->bots[index];
    const struct bot_standing *bot = &results->bots[index];
    json_t *object =
        json_pack("{s:o, s:i, s:i, s:o}", "name", json_of_text(text_of(entry->name)), "finished",
                  bot->finished, "failed", bot->failed, "failures", failures_json(results, index));
    (results->tournament->duel ? set_duel_figures : set_solo_figures)(object, bot);
    set_flag(object, "dropped", entry->dropped);
    if (!results->tournament->duel)
        set_interval(object, (const char *[]){"score", "score_low", "score_high"},
                     sample_mean(bot->score), sample_margin(bot->score));
    set_figure(object, "rank", bot->rank);
    json_object_set_new(object, "same_as", same_as_json(results, index));
    set_figure(object, "forfeited", bot->forfeited);
    set_flag(object, "started", entry->started);
    set_flag(object, "suspect", bot->suspect);
    if (results->tournament->series > 0)
        set_learning(object, &bot->learning, results->tournament->series);
    return object;
}

static json_t *pair_json(const struct tournament *tournament, const struct comparison *pair)
{
    json_t *object =
        json_pack("{s:i, s:i}", "first", pair->bots.first, "second", pair->bots.second);
    if (tournament->duel)
        set_duels(object, pair->duels);
    else
        set_figure(object, "games", tournament_played(tournament));
    set_interval(object, (const char *[]){tournament->duel ? "difference" : "mean", "low", "high"},
                 pair->difference, pair->margin);
    set_flag(object, "significant", pair->better != NOBODY);
    set_figure(object, "p", pair->p);
    set_figure(object, "better", pair->better != NOBODY ? (double)pair->better : NAN);
    return object;
}

static json_t *sprt_json(const struct tournament *tournament)
{
    static const char *const words[] = {
        [SPRT_UNDECIDED] = "undecided", [SPRT_BETTER] = "better", [SPRT_NOT_BETTER] = "not-better"};
    const struct early_stop *sprt = &tournament->sprt;
    return json_pack("{s:o, s:s, s:i, s:o, s:o}", "delta", json_of_figure(sprt->delta), "verdict",
                     words[sprt->test.verdict], "games", tournament_played(tournament), "llr",
                     json_of_figure(sprt->test.llr), "bound", json_of_figure(sprt->test.bound));
}

static void describe_run(json_t *report, const struct tournament *tournament)
{
    set_figure(report, "played", tournament_played(tournament));
    set_flag(report, "interrupted", tournament->interrupted);
    set_flag(report, "seeded", tournament->seeded);
    if (tournament->duel)
        set_flag(report, "gauntlet", tournament->gauntlet);
    else
        set_figure(report, "worst_finish", tournament_worst_finish(tournament));
    if (tournament->sprt.delta > 0)
        json_object_set_new(report, "sprt", sprt_json(tournament));
}

static json_t *report_object(const struct results *results)
{
    const struct tournament *tournament = results->tournament;
    json_t *bots = json_array();
    json_t *pairs = json_array();
    for (int i = 0; i < tournament->bot_count; i++)
        json_array_append_new(bots, bot_json(results, i));
    for (int i = 0; i < results->comparison_count; i++)
        json_array_append_new(pairs, pair_json(tournament, &results->comparisons[i]));
    json_t *report = json_pack("{s:s, s:s, s:i, s:o}", "kind", tournament->duel ? "duel" : "solo",
                               "game", tournament_game(tournament), "games", tournament->games,
                               "seed", json_of_seed(tournament->seed));
    log_line_name_options(report, tournament);
    if (!tournament->duel)
        set_figure(report, "par", tournament_has_par(tournament) ? ROBOTS_PAR : NAN);
    json_object_set_new(report, "bots", bots);
    json_object_set_new(report, "pairs", pairs);
    describe_run(report, tournament);
    return report;
}

void report_json(struct buffer *out, const struct results *results)
{
    json_add_line(out, report_object(results));
}

/* ---- The page ---- */

static json_t *histogram_json(const struct bot_standing *bot)
{
    json_t *bars = json_array();
    for (int shots = 0; shots <= COMMANDS_PER_GAME; shots++) {
        if (bot->games_by_shots[shots] > 0)
            json_array_append_new(bars, json_pack("[i, i]", shots, bot->games_by_shots[shots]));
    }
    return bars;
}

static json_t *highlight_json(const struct highlight *highlight)
{
    json_t *game = highlight->line ? logged_game_json(highlight->line) : NULL;
    return game ? game : json_null();
}

void report_html(struct buffer *out, const struct results *results, const struct game_log *log)
{
    json_t *report = report_object(results);
    for (int i = 0; i < results->tournament->bot_count; i++) {
        json_t *bot = json_array_get(json_object_get(report, "bots"), (size_t)i);
        json_object_set_new(bot, "histogram", histogram_json(&results->bots[i]));
        json_object_set_new(bot, "best_game", highlight_json(&log->best[i]));
        json_object_set_new(bot, "worst_game", highlight_json(&log->worst[i]));
    }
    page_add(out, report);
}

/* ---- The sheet ---- */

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
static void add_same_as(struct buffer *out, const struct results *results, int bot)
{
    struct buffer ranks = {0};
    results_add_same_as(&ranks, results, bot);
    if (ranks.length > 0)
        buffer_printf(out, "\"rank %.*s\"", (int)ranks.length, ranks.bytes);
    buffer_free(&ranks);
}

static void add_sheet_row(struct buffer *out, const struct results *results, int index)
{
    const struct bot_standing *bot = &results->bots[index];
    double score = sample_mean(bot->score);
    double margin = sample_margin(bot->score);
    const double solo[] = {score,       score - margin, score + margin, sample_mean(bot->shots),
                           bot->median, bot->best,      bot->worst};
    const double duel[] = {bot->rating.elo, bot->rating.margin, bot->duels.wins, bot->duels.draws,
                           bot->duels.losses};
    add_label(out, results->tournament->bots[index].name);
    buffer_printf(out, ",%d", bot->rank);
    if (results->tournament->duel)
        add_figures(out, duel, COUNT_OF(duel));
    else
        add_figures(out, solo, COUNT_OF(solo));
    buffer_printf(out, ",%d,%d,%d,", bot->finished, bot->failed, bot->forfeited);
    add_same_as(out, results, index);
    buffer_printf(out, ",%s\r\n", results_remark(results, index));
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
void report_csv(struct buffer *out, const struct results *results)
{
    const struct tournament *tournament = results->tournament;
    buffer_printf(out, "%sname,rank,%s,finished,failed,forfeited,same_as,remark\r\n",
                  has_only_ascii(tournament) ? "" : BYTE_ORDER_MARK,
                  tournament->duel ? "rating,error,wins,draws,losses"
                                   : "score,score_low,score_high,mean,median,best,worst");
    for (int place = 0; place < tournament->bot_count; place++)
        add_sheet_row(out, results, results->best_first[place]);
}
