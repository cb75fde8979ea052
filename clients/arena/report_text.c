/* What people read in a terminal: the report of a run, and the progress bar before it. */
#include "clients/arena/internal.h"

#include "clients/common/printable.h"

#include <inttypes.h>
#include <math.h>
#include <unistd.h>

enum { HISTOGRAM_ROWS = 12, HISTOGRAM_WIDTH = 40, FAILURES_SHOWN = 5 };

/* With more, each bot's details would push the table off the screen. */
enum { BOTS_IN_DETAIL = 4 };

static void add_name(struct buffer *out, const struct results *results, int bot)
{
    printable_add(out, text_of(results->tournament->bots[bot].name));
}

/* ---- Tables ---- */

enum { MOST_COLUMNS = MOST_STAGES + 2, TEXT_COLUMN = 0 };

/* A column of figures has its least width here, and is aligned to the right. A column of text has
 * TEXT_COLUMN, and is aligned to the left. Either grows to fit its cells. */
struct table {
    int widths[MOST_COLUMNS];
    struct buffer cells; /* A tab ends each cell, and a newline ends each row. */
};

static void add_figure(struct table *table, int decimals, double figure)
{
    if (isnan(figure))
        buffer_add(&table->cells, "-\t");
    else
        buffer_printf(&table->cells, "%.*f\t", decimals, figure);
}

/* A figure needs a blank before it, unless it starts the line. */
static void measure_columns(const struct table *table, int widths[MOST_COLUMNS])
{
    memcpy(widths, table->widths, sizeof table->widths);
    for (struct text rows = buffer_text(&table->cells); rows.length > 0;) {
        struct text row = text_take_until(&rows, '\n');
        for (int i = 0; row.length > 0 && i < MOST_COLUMNS; i++) {
            bool needs_blank = i > 0 && table->widths[i] != TEXT_COLUMN;
            int width = (int)text_take_until(&row, '\t').length + needs_blank;
            widths[i] = width > widths[i] ? width : widths[i];
        }
    }
}

/* Lays the table out, and frees it. A row's last cell is not padded, so it may hold any name. */
static void add_table(struct buffer *out, struct table *table)
{
    int widths[MOST_COLUMNS];
    measure_columns(table, widths);
    for (struct text rows = buffer_text(&table->cells); rows.length > 0;) {
        struct text row = text_take_until(&rows, '\n');
        for (int i = 0; row.length > 0 && i < MOST_COLUMNS; i++) {
            struct text cell = text_take_until(&row, '\t');
            if (table->widths[i] == TEXT_COLUMN)
                buffer_printf(out, "  %-*.*s", row.length > 0 ? widths[i] : 0, (int)cell.length,
                              cell.start);
            else
                buffer_printf(out, "%*.*s", widths[i], (int)cell.length, cell.start);
        }
        buffer_add(out, "\n");
    }
    out->failed |= table->cells.failed;
    buffer_free(&table->cells);
}

static void add_ranking_figures(struct table *table, const struct bot_standing *bot, bool duel)
{
    add_figure(table, 0, bot->rank);
    if (duel) {
        add_figure(table, 0, bot->rating.elo);
        add_figure(table, 0, bot->rating.margin);
        add_figure(table, 0, bot->duels.wins);
        add_figure(table, 0, bot->duels.draws);
        add_figure(table, 0, bot->duels.losses);
    } else {
        add_figure(table, 2, sample_mean(bot->score));
        add_figure(table, 2, sample_margin(bot->score));
        add_figure(table, 2, sample_mean(bot->shots));
    }
    add_figure(table, 0, bot->failed);
}

static void add_remark(struct buffer *out, const struct results *results, int bot)
{
    const char *remark = results_remark(results, bot);
    buffer_add(out, *remark ? "  " : "");
    for (; *remark; remark++)
        buffer_append(out, &(char){ascii_upper(*remark)}, 1);
    if (results->bots[bot].finished > 0 && results->bots[bot].forfeited > 0)
        buffer_printf(out, " (its figures and margin count %d forfeits as games; see --drop-after)",
                      results->bots[bot].forfeited);
}

static void add_ranking(struct buffer *out, const struct results *results)
{
    bool duel = results->tournament->duel;
    struct table table = duel ? (struct table){.widths = {4, 8, 6, 7, 7, 8, 8}}
                              : (struct table){.widths = {4, 9, 8, 8, 8}};
    buffer_printf(&table.cells, "rank\t%s\tfailed\tsame as\tbot\n",
                  duel ? "rating\t+/-\twins\tdraws\tlosses" : "score\t+/-\tmean");
    for (int place = 0; place < results->tournament->bot_count; place++) {
        int bot = results->best_first[place];
        add_ranking_figures(&table, &results->bots[bot], duel);
        uint32_t start = table.cells.length;
        results_add_same_as(&table.cells, results, bot);
        buffer_add(&table.cells, table.cells.length > start ? "\t" : "-\t");
        add_name(&table.cells, results, bot);
        add_remark(&table.cells, results, bot);
        buffer_add(&table.cells, "\n");
    }
    buffer_add(out, "\n");
    add_table(out, &table);
}

static void add_stages(struct buffer *out, const struct results *results)
{
    bool duel = results->tournament->duel;
    int decimals = duel ? 1 : 2;
    double scale = duel ? 100 : 1;
    int count = results->bots[0].learning.stage_count;
    struct table table = {0};
    for (int i = 0; i < count; i++) {
        const struct stage *stage = &results->bots[0].learning.stages[i];
        if (stage->first < stage->last)
            buffer_printf(&table.cells, "%d-", stage->first);
        buffer_printf(&table.cells, "%d\t", stage->last);
    }
    buffer_add(&table.cells, "+/-\tbot\n");
    for (int i = 0; i <= count; i++)
        table.widths[i] = 8;
    for (int place = 0; place < results->tournament->bot_count; place++) {
        int bot = results->best_first[place];
        const struct stage *stages = results->bots[bot].learning.stages;
        for (int i = 0; i < count; i++)
            add_figure(&table, decimals, scale * sample_mean(stages[i].means));
        add_figure(&table, decimals, scale * sample_margin(stages[count - 1].means));
        add_name(&table.cells, results, bot);
        buffer_add(&table.cells, "\n");
    }
    buffer_printf(out, "\nLearning curve: the %s in these games of a series.\n\n",
                  duel ? "percentage of points" : "score");
    add_table(out, &table);
}

/* ---- The run as a whole ---- */

static void add_heading(struct buffer *out, const struct tournament *tournament)
{
    int played = tournament_played(tournament);
    if (tournament->interrupted)
        buffer_printf(out, "INTERRUPTED after %d of %d games. The results so far:\n", played,
                      tournament->games);
    if (tournament->duel) {
        buffer_printf(out, "Battleship duels, %d %s. Ratings are Elo.\n", played,
                      tournament->gauntlet ? "against each bot for the first" : "for each pair");
        return;
    }
    buffer_printf(out, "%s, %d game%s for each bot, ",
                  tournament->robots ? "Robot World" : "Battleship", played,
                  played == 1 ? "" : "s");
    if (tournament->seeded)
        buffer_printf(out, "from seed %" PRIu64, tournament->seed);
    else if (tournament->seeds_known)
        buffer_add(out, "with the seeds of an earlier --seed");
    else
        buffer_add(out, "with secret seeds");
    if (tournament_has_par(tournament))
        buffer_printf(out, "; par is %g", ROBOTS_PAR);
    buffer_printf(out, ".\nThe score is the mean number of shots, with %d for a failed game.\n",
                  tournament_worst_finish(tournament));
}

static void add_conditions(struct buffer *out, const struct tournament *tournament)
{
    if (tournament->fleets)
        buffer_printf(out, "The fleets are in the style %s.\n", tournament->fleets->name);
    if (tournament->series > 0)
        buffer_printf(out, "The games are %d series of %d; margins count series, not games.\n",
                      tournament_series_played(tournament), tournament->series);
}

static void add_legend(struct buffer *out, const struct results *results)
{
    const struct tournament *tournament = results->tournament;
    buffer_add(out, "\n+/- is a 95% margin.");
    if (tournament->bot_count > 1)
        buffer_add(out, " \"Same as\": ranks that a bot cannot be told apart from.");
    buffer_add(out,
               tournament->gauntlet ? "\nOnly the first bot is compared with others.\n" : "\n");
    if (tournament->robots)
        buffer_add(out, "For a bot with no failed game, the margin assumes that it never fails.\n");
    for (int i = 0; i < tournament->bot_count; i++) {
        if (results->bots[i].suspect) {
            buffer_add(out, "SUSPECT: honest play does not score so well. Has the bot seen the "
                            "seeds?\nRun it with --sandbox and a new --log, and without --seed.\n");
            break;
        }
    }
}

static void add_sprt_finding(struct buffer *out, const struct results *results, const char *unit)
{
    const struct early_stop *sprt = &results->tournament->sprt;
    for (int i = 0; i < 2; i++) {
        if (bot_is_left_out(&results->tournament->bots[i])) {
            buffer_add(out, "stopped with no verdict, as ");
            add_name(out, results, i);
            buffer_add(out, " did not start");
            return;
        }
    }
    buffer_add(out, sprt->test.verdict == SPRT_UNDECIDED ? "it is not yet known whether " : "");
    add_name(out, results, 0);
    if (sprt->test.verdict == SPRT_NOT_BETTER)
        buffer_printf(out, " is not better by %g %s than ", sprt->delta, unit);
    else
        buffer_add(out, " is better than ");
    add_name(out, results, 1);
}

static void add_sprt(struct buffer *out, const struct results *results)
{
    const struct tournament *tournament = results->tournament;
    double delta = tournament->sprt.delta;
    const char *unit = tournament->duel ? "Elo" : delta == 1 ? "shot" : "shots";
    buffer_printf(out, "\nSPRT after %d games: ", tournament_played(tournament));
    add_sprt_finding(out, results, unit);
    buffer_printf(out, "\n  (testing a lead of %g %s against none, at 5%% errors)\n", delta, unit);
}

/* ---- Each bot, and each pair ---- */

static void describe_figure(struct buffer *out, double figure, double margin, bool duel)
{
    int decimals = duel ? 0 : 2;
    buffer_printf(out, "%.*f %s", decimals, figure, duel ? "Elo" : "shots");
    if (!isnan(margin))
        buffer_printf(out, " (95%%: %.*f to %.*f)", decimals, figure - margin, decimals,
                      figure + margin);
}

static int games_within(const struct bot_standing *bot, int least, int step)
{
    int count = 0;
    for (int shots = least; shots < least + step && shots <= COMMANDS_PER_GAME; shots++)
        count += bot->games_by_shots[shots];
    return count;
}

static void draw_histogram(struct buffer *out, const struct bot_standing *bot)
{
    int best = (int)bot->best;
    int worst = (int)bot->worst;
    int step = (worst - best) / HISTOGRAM_ROWS + 1;
    int tallest = 1;
    for (int least = best; least <= worst; least += step) {
        int count = games_within(bot, least, step);
        tallest = count > tallest ? count : tallest;
    }
    for (int least = best; least <= worst; least += step) {
        int count = games_within(bot, least, step);
        buffer_printf(out, "  %4d-%-4d|", least, least + step - 1);
        for (int i = 0; i * tallest < count * HISTOGRAM_WIDTH; i++)
            buffer_add(out, "#");
        buffer_printf(out, " %d\n", count);
    }
}

static void describe_bot(struct buffer *out, const struct results *results, int index)
{
    const struct bot_standing *bot = &results->bots[index];
    buffer_printf(out, "\n%d. ", index + 1);
    add_name(out, results, index);
    buffer_printf(out, "\n  finished %d of %d, failed %d\n", bot->finished,
                  tournament_played(results->tournament), bot->failed);
    if (bot->shots.count == 0)
        return;
    buffer_add(out, "  mean ");
    describe_figure(out, sample_mean(bot->shots), sample_margin(bot->shots), false);
    if (tournament_has_par(results->tournament))
        buffer_printf(out, ", %+.2f against par", sample_mean(bot->shots) - ROBOTS_PAR);
    buffer_printf(out, "%s\n  median %g, best %g, worst %g",
                  bot->failed > 0 ? ", WITHOUT the failed games" : "", bot->median, bot->best,
                  bot->worst);
    if (!isnan(bot->move_milliseconds))
        buffer_printf(out, ", %.3f ms a move", bot->move_milliseconds);
    buffer_add(out, "\n");
    draw_histogram(out, bot);
}

static void describe_pair(struct buffer *out, const struct results *results,
                          const struct comparison *pair)
{
    bool duel = results->tournament->duel;
    buffer_add(out, "  ");
    if (duel) {
        add_name(out, results, pair->bots.first);
        buffer_add(out, " minus ");
        add_name(out, results, pair->bots.second);
    } else {
        buffer_printf(out, "%d minus %d", pair->bots.first + 1, pair->bots.second + 1);
    }
    buffer_add(out, ": ");
    const struct bot *bots = results->tournament->bots;
    int absent = bots[pair->bots.first].started ? pair->bots.second : pair->bots.first;
    if (!bots[absent].started && results->bots[absent].failed > 0) {
        buffer_add(out, "not compared, as ");
        add_name(out, results, absent);
        buffer_add(out, " did not start\n");
        return;
    }
    if (isnan(pair->margin)) {
        buffer_add(out, "too few games to tell\n");
        return;
    }
    describe_figure(out, pair->difference, pair->margin, duel);
    if (results->tournament->sprt.delta > 0) { /* significance assumes a fixed number of games */
        buffer_add(out, "\n");
        return;
    }
    if (pair->better == NOBODY) {
        bool looks_clear = fabs(pair->difference) > pair->margin;
        buffer_add(out, "\n    not significant");
        if (looks_clear)
            buffer_printf(out, ": too few %s for a verdict, with every comparison counted",
                          results->tournament->series > 0 ? "series" : "games");
        buffer_add(out, "\n");
        return;
    }
    buffer_add(out, "\n    significant: ");
    add_name(out, results, pair->better);
    buffer_add(out, duel ? " is stronger\n" : " needs fewer\n");
}

static void add_details(struct buffer *out, const struct results *results)
{
    const struct tournament *tournament = results->tournament;
    if (!tournament->duel && tournament->bot_count > 1)
        buffer_add(out, "\nFrom here on, the bots are numbered in the order given, not by rank.\n");
    for (int i = 0; !tournament->duel && i < tournament->bot_count; i++)
        describe_bot(out, results, i);
    if (results->comparison_count > 0)
        buffer_add(out, tournament->duel ? "\nDifferences of ratings:\n"
                                         : "\nPaired differences of scores:\n");
    for (int i = 0; i < results->comparison_count; i++)
        describe_pair(out, results, &results->comparisons[i]);
}

/* ---- Failures ---- */

static void describe_failure(struct buffer *out, const struct results *results, int bot,
                             const struct fixture *game)
{
    buffer_printf(out, "  game %d ", game->number);
    if (results->tournament->duel) {
        buffer_add(out, "against ");
        add_name(out, results, opponent_of(game, bot));
    } else {
        buffer_printf(out, "(seed %" PRIu64 ")", game->seed);
    }
    buffer_add(out, ": ");
    printable_add(out, text_of(side_of(game, bot)->failure));
    buffer_add(out, "\n");
}

static void add_consequences(struct buffer *out, const struct results *results, int index)
{
    const struct bot *entry = &results->tournament->bots[index];
    const struct bot_standing *bot = &results->bots[index];
    if (bot->failed_uncounted > 0)
        buffer_printf(out, " (and %d, not counted, against a bot that did not start)",
                      bot->failed_uncounted);
    if (results->tournament->duel && !entry->started)
        buffer_add(out, ", and did not start, so its games count for nobody");
    else if (entry->dropped)
        buffer_printf(out, ", was dropped after %d in a row, and forfeits %d", entry->dropped_after,
                      bot->forfeited);
}

static void list_failures(struct buffer *out, const struct results *results, int index)
{
    const struct bot_standing *bot = &results->bots[index];
    buffer_add(out, "\n");
    add_name(out, results, index);
    buffer_printf(out, " FAILED %d of %d games", bot->failed, bot->failed + bot->finished);
    add_consequences(out, results, index);
    buffer_add(out, ":\n");
    const struct fixture *game = NULL;
    for (int i = 0; i < FAILURES_SHOWN && (game = results_next_failure(results, index, game)); i++)
        describe_failure(out, results, index, game);
    if (bot->failed > FAILURES_SHOWN)
        buffer_printf(out, "  and %d more; --json and --html give them all\n",
                      bot->failed - FAILURES_SHOWN);
    game = results_next_failure(results, index, NULL);
    if (game && results->tournament->arguments && results->tournament->bots[index].started) {
        buffer_printf(out, "  to run game %d again: gridfire arena --again %d:%d", game->number,
                      game->number, index + 1);
        printable_add(out, text_of(results->tournament->arguments));
        buffer_add(out, "\n");
    }
}

static void point_to_stderr(struct buffer *out, const struct tournament *tournament, int bot,
                            const char *folder)
{
    buffer_add(out, "  its standard error is in ");
    printable_add(out, text_of(lineup_stderr_path(tournament, bot, folder).text));
    buffer_add(out, "\n");
}

void report_text(struct buffer *out, const struct results *results, const char *stderr_folder)
{
    const struct tournament *tournament = results->tournament;
    add_heading(out, tournament);
    add_conditions(out, tournament);
    if (tournament->spelling.keys != 0)
        buffer_printf(out, "Rules: %s\n", tournament_rules_named(tournament).text);
    add_ranking(out, results);
    add_legend(out, results);
    if (tournament->series > 0)
        add_stages(out, results);
    if (tournament->sprt.delta > 0)
        add_sprt(out, results);
    if (tournament->bot_count <= BOTS_IN_DETAIL)
        add_details(out, results);
    else
        buffer_add(out, "--html and --json say more of each bot, and of each pair.\n");
    for (int i = 0; i < tournament->bot_count; i++) {
        if (results->bots[i].failed == 0 && !tournament->bots[i].dropped)
            continue;
        list_failures(out, results, i);
        if (stderr_folder)
            point_to_stderr(out, tournament, i, stderr_folder);
    }
}

/* ---- The progress bar ---- */

enum { BAR_WIDTH = 40 };

struct progress progress_start(void)
{
    return (struct progress){isatty(STDERR_FILENO) ? 0 : NEVER};
}

void progress_draw(struct progress *progress, int done, int total)
{
    if (progress->next_drawing == NEVER || clock_now() < progress->next_drawing)
        return;
    progress->next_drawing = clock_now() + SECOND / 10;
    char bar[BAR_WIDTH + 1] = {0};
    memset(bar, '#', (size_t)(BAR_WIDTH * done / total));
    fprintf(stderr, "[%-*s] %d/%d games\r", BAR_WIDTH, bar, done, total);
}

void progress_erase(const struct progress *progress)
{
    if (progress->next_drawing != NEVER)
        fprintf(stderr, "%*s\r", 2 * BAR_WIDTH - 1, "");
}
