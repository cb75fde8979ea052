#include "clients/arena/report_json.h"

#include "clients/arena/log_line.h"
#include "clients/common/logged_game.h"
#include "clients/common/page.h"

#include <math.h>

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

static json_t *failures_json(const struct verdict *verdict, int bot)
{
    json_t *failures = json_array();
    for (const struct fixture *game = NULL; (game = verdict_next_failure(verdict, bot, game));) {
        json_t *failure =
            json_pack("{s:i, s:o}", "number", game->number, "seed", json_of_seed(game->seed));
        if (verdict->tournament->duel)
            set_figure(failure, "against", rival_of(game, bot));
        json_object_set_new(failure, "reason", json_of_text(text_of(side_of(game, bot)->failure)));
        json_array_append_new(failures, failure);
    }
    return failures;
}

static json_t *same_as_json(const struct verdict *verdict, int bot)
{
    json_t *others = json_array();
    for (int other = 0; other < verdict->tournament->bot_count; other++) {
        if (verdict->alike[bot][other])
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

static void set_curve(json_t *object, const struct curve *curve, int length)
{
    json_t *by_game = json_array();
    json_t *stages = json_array();
    for (int i = 0; i < length; i++)
        json_array_append_new(by_game, json_of_figure(curve->by_game[i]));
    for (const struct stage *stage = curve->stages; stage < curve->stages + curve->stage_count;
         stage++) {
        json_t *figures = json_pack("{s:i, s:i}", "first", stage->first, "last", stage->last);
        set_interval(figures, (const char *[]){"mean", "low", "high"}, sample_mean(stage->means),
                     sample_margin(stage->means));
        json_array_append_new(stages, figures);
    }
    json_object_update_new(object, json_pack("{s:o, s:o}", "curve", by_game, "stages", stages));
}

static json_t *bot_json(const struct verdict *verdict, int index)
{
    const struct bot *entry = &verdict->tournament->bots[index];
    const struct bot_standing *bot = &verdict->bots[index];
    json_t *object =
        json_pack("{s:o, s:i, s:i, s:o}", "name", json_of_text(text_of(entry->name)), "finished",
                  bot->finished, "failed", bot->failed, "failures", failures_json(verdict, index));
    (verdict->tournament->duel ? set_duel_figures : set_solo_figures)(object, bot);
    set_flag(object, "dropped", entry->dropped);
    if (!verdict->tournament->duel)
        set_interval(object, (const char *[]){"score", "score_low", "score_high"},
                     sample_mean(bot->score), sample_margin(bot->score));
    set_figure(object, "rank", bot->rank);
    json_object_set_new(object, "same_as", same_as_json(verdict, index));
    set_figure(object, "forfeited", bot->forfeited);
    set_flag(object, "started", entry->started);
    set_flag(object, "suspect", bot->suspect);
    if (verdict->tournament->series > 0)
        set_curve(object, &bot->curve, verdict->tournament->series);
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

static json_t *verdict_json(const struct verdict *verdict)
{
    const struct tournament *tournament = verdict->tournament;
    json_t *bots = json_array();
    json_t *pairs = json_array();
    for (int i = 0; i < tournament->bot_count; i++)
        json_array_append_new(bots, bot_json(verdict, i));
    for (int i = 0; i < verdict->comparison_count; i++)
        json_array_append_new(pairs, pair_json(tournament, &verdict->comparisons[i]));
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

void report_json(struct buffer *out, const struct verdict *verdict)
{
    json_add_line(out, verdict_json(verdict));
}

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

void report_html(struct buffer *out, const struct verdict *verdict,
                 const struct game_recorder *recorder)
{
    json_t *report = verdict_json(verdict);
    for (int i = 0; i < verdict->tournament->bot_count; i++) {
        json_t *bot = json_array_get(json_object_get(report, "bots"), (size_t)i);
        json_object_set_new(bot, "histogram", histogram_json(&verdict->bots[i]));
        json_object_set_new(bot, "best_game", highlight_json(&recorder->best[i]));
        json_object_set_new(bot, "worst_game", highlight_json(&recorder->worst[i]));
    }
    page_add(out, report);
}
