/* The results as data for other programs: JSON, the page that draws that JSON, and the sheet. */
#include "clients/arena/internal.h"

#include "clients/common/printable.h"
#include "clients/common/sheet.h"
#include "clients/view/view.h"

#include <math.h>

/* ---- JSON ---- */

typedef json_t *seed_writer(uint64_t seed);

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

static json_t *failures_json(const struct results *results, int bot, seed_writer *write_seed)
{
    json_t *failures = json_array();
    for (const struct fixture *game = NULL; (game = results_next_failure(results, bot, game));) {
        json_t *failure =
            json_pack("{s:i, s:o}", "number", game->number, "seed", write_seed(game->seed));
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

static json_t *bot_json(const struct results *results, int index, seed_writer *write_seed)
{
    const struct bot *entry = &results->tournament->bots[index];
    const struct bot_standing *bot = &results->bots[index];
    json_t *object = json_pack("{s:o, s:i, s:i, s:o}", "name", json_of_text(text_of(entry->name)),
                               "finished", bot->finished, "failed", bot->failed, "failures",
                               failures_json(results, index, write_seed));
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

static json_t *report_object(const struct results *results, seed_writer *write_seed,
                             bool with_pairs)
{
    const struct tournament *tournament = results->tournament;
    json_t *bots = json_array();
    json_t *pairs = json_array();
    for (int i = 0; i < tournament->bot_count; i++)
        json_array_append_new(bots, bot_json(results, i, write_seed));
    for (int i = 0; with_pairs && i < results->comparison_count; i++)
        json_array_append_new(pairs, pair_json(tournament, &results->comparisons[i]));
    json_t *report = json_pack("{s:s, s:s, s:i, s:o}", "kind", tournament->duel ? "duel" : "solo",
                               "game", tournament_game(tournament), "games", tournament->games,
                               "seed", write_seed(tournament->seed));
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
    json_add_line(out, report_object(results, json_of_seed, true));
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

/* Takes the keys out of the game's shots, which are most of it. */
static void pack_shots(json_t *game)
{
    static const char *const keys[] = {"cell", "square", "result", "changes", "round"};
    const json_t *sides = json_object_get(game, "sides");
    for (size_t side = 0; side < json_array_size(sides); side++) {
        json_t *shots = json_object_get(json_array_get(sides, side), "shots");
        for (size_t i = 0; i < json_array_size(shots); i++) {
            json_t *values = json_array();
            for (size_t key = 0; key < COUNT_OF(keys); key++)
                json_array_append(values, json_object_get(json_array_get(shots, i), keys[key]));
            json_array_set_new(shots, i, values);
        }
    }
}

/* A large field has thousands of replays. As one string of JSON, a game takes little memory here,
 * and the browser reads only those that it shows. */
static json_t *replay_json(const json_t *line)
{
    if (!line)
        return json_null();
    json_t *game = logged_game_json(line);
    struct buffer packed = {0};
    pack_shots(game);
    json_add_line(&packed, game);
    json_t *replay = json_pack("{s:O?, s:o}", "number", json_object_get(line, "number"), "packed",
                               json_of_text(buffer_text(&packed)));
    buffer_free(&packed);
    const json_t *sides = json_object_get(line, "sides");
    if (sides)
        json_object_set_new(replay, "bots",
                            json_pack("[O?, O?]",
                                      json_object_get(json_array_get(sides, 0), "index"),
                                      json_object_get(json_array_get(sides, 1), "index")));
    return replay;
}

static json_t *replays_json(const struct tournament *tournament, const struct game_log *log)
{
    json_t *replays = json_array();
    size_t size = 0;
    for (enum replay_need need = REPLAY_FIRST; need != REPLAY_NEVER; need--) {
        size_t room = need == REPLAY_FIRST ? ROOM_FOR_FIRST_REPLAYS : ROOM_FOR_ALL_REPLAYS;
        for (const struct fixture *game = tournament->fixtures;
             game < tournament->fixtures + log->recorded && size < room; game++) {
            if (game->replay != need)
                continue;
            json_t *line = game_log_line(log, tournament, game);
            json_t *replay = replay_json(line);
            json_decref(line);
            if (!tournament->duel)
                json_object_set_new(replay, "bots", json_pack("[i]", game->sides[0].bot));
            size += json_dumpb(replay, NULL, 0, JSON_COMPACT);
            json_array_append_new(replays, replay);
        }
    }
    return replays;
}

/* A letter for each game: the first bot won, drew or lost it, or it counts for nobody. */
static json_t *outcomes_json(const struct tournament *tournament, struct pairing bots)
{
    struct buffer letters = {0};
    ptrdiff_t length = tournament_series_length(tournament);
    const struct fixture *first = tournament_find(tournament, bots, 1);
    for (int i = 0; i < tournament_played(tournament); i++) {
        const struct fixture *game =
            first + i / length * length * tournament->pairing_count + i % length;
        double points = fixture_points(game, 0);
        if (fixture_is_void(game) || !tournament_all_started(tournament, game))
            buffer_add(&letters, "-");
        else
            buffer_add(&letters, points > 0.5 ? "W" : points < 0.5 ? "L" : "D");
    }
    json_t *outcomes = json_of_text(buffer_text(&letters));
    buffer_free(&letters);
    return outcomes;
}

/* JavaScript would round a number past 2^53, so the page gets its seeds as strings. A table of a
 * large field's pairs could not be read, and would be most of the file. */
void report_html(struct buffer *out, const struct results *results, const struct game_log *log)
{
    const struct tournament *tournament = results->tournament;
    json_t *report = report_object(results, json_of_digits, !tournament->one_by_one);
    for (int i = 0; i < tournament->bot_count; i++) {
        json_t *bot = json_array_get(json_object_get(report, "bots"), (size_t)i);
        json_object_set_new(bot, "histogram", histogram_json(&results->bots[i]));
        json_object_set_new(bot, "best_game", replay_json(log->best[i].line));
        json_object_set_new(bot, "worst_game", replay_json(log->worst[i].line));
    }
    for (int i = 0; tournament->duel && i < results->comparison_count; i++)
        json_object_set_new(json_array_get(json_object_get(report, "pairs"), (size_t)i), "outcomes",
                            outcomes_json(tournament, results->comparisons[i].bots));
    json_object_set_new(report, "replays", replays_json(tournament, log));
    page_add(out, report);
}

/* ---- The sheet ---- */

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* Quotes do not keep a spreadsheet from running a formula; an apostrophe before it does. The label
 * starts its line, so that its quotes hold whichever separator the spreadsheet expects. */
static void add_label(struct buffer *out, const char *label)
{
    struct buffer cell = {0};
    char first = text_peek(text_trim(text_of(label)));
    buffer_add(&cell, first != '\0' && strchr("=+-@", first) ? "'" : "");
    printable_add(&cell, text_of(label));
    sheet_add_cell(out, buffer_text(&cell));
    out->failed |= cell.failed;
    buffer_free(&cell);
}

/* Where the comma is the decimal sign, a spreadsheet reads 43.791 as 43791. Two decimals cannot be
 * a group of thousands. A whole figure has them too, so that all of a column is read alike. */
enum { FIGURE_DECIMALS = 2, COUNT_DECIMALS = 0 };

static void add_number(struct buffer *out, int decimals, double number)
{
    if (isnan(number))
        buffer_add(out, ",");
    else
        buffer_printf(out, ",%.*f", decimals, number);
}

static void add_solo_figures(struct buffer *out, const struct bot_standing *bot)
{
    double score = sample_mean(bot->score);
    double margin = sample_margin(bot->score);
    add_number(out, FIGURE_DECIMALS, score);
    add_number(out, FIGURE_DECIMALS, score - margin);
    add_number(out, FIGURE_DECIMALS, score + margin);
    add_number(out, FIGURE_DECIMALS, sample_mean(bot->shots));
    add_number(out, FIGURE_DECIMALS, bot->median);
    add_number(out, COUNT_DECIMALS, bot->best);
    add_number(out, COUNT_DECIMALS, bot->worst);
}

static void add_duel_figures(struct buffer *out, const struct bot_standing *bot)
{
    add_number(out, FIGURE_DECIMALS, bot->rating.elo);
    add_number(out, FIGURE_DECIMALS, bot->rating.margin);
    buffer_printf(out, ",%d,%d,%d", bot->duels.wins, bot->duels.draws, bot->duels.losses);
}

/* The cell starts with a word, since a spreadsheet would take "2-4" for a date. */
static void add_same_as(struct buffer *out, const struct results *results, int bot)
{
    struct buffer cell = {0};
    buffer_add(&cell, "rank ");
    results_add_same_as(&cell, results, bot);
    if (cell.length > strlen("rank "))
        sheet_add_cell(out, buffer_text(&cell));
    out->failed |= cell.failed;
    buffer_free(&cell);
}

void report_csv_cells(struct buffer *out, const struct results *results, int index)
{
    const struct bot_standing *bot = &results->bots[index];
    add_label(out, results->tournament->bots[index].name);
    buffer_printf(out, ",%d", bot->rank);
    (results->tournament->duel ? add_duel_figures : add_solo_figures)(out, bot);
    buffer_printf(out, ",%d,%d,%d,", bot->finished, bot->failed, bot->forfeited);
    add_same_as(out, results, index);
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
void report_csv_heading(struct buffer *out, const struct tournament *tournament)
{
    buffer_printf(out, "%sname,rank,%s,finished,failed,forfeited,same_as",
                  has_only_ascii(tournament) ? "" : BYTE_ORDER_MARK,
                  tournament->duel ? "rating,error,wins,draws,losses"
                                   : "score,score_low,score_high,mean,median,best,worst");
}

void report_csv(struct buffer *out, const struct results *results)
{
    report_csv_heading(out, results->tournament);
    buffer_add(out, ",remark\r\n");
    for (int place = 0; place < results->tournament->bot_count; place++) {
        report_csv_cells(out, results, results->best_first[place]);
        buffer_printf(out, ",%s\r\n", results_remark(results, results->best_first[place]));
    }
}
