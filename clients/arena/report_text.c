#include "clients/arena/report_text.h"

#include "clients/arena/curve_table.h"
#include "clients/arena/launches.h"
#include "clients/arena/ranking_table.h"
#include "clients/common/utf8.h"

#include <inttypes.h>
#include <math.h>

enum { HISTOGRAM_ROWS = 12, HISTOGRAM_WIDTH = 40, FAILURES_SHOWN = 5 };

/* With more, each bot's details would push the table off the screen. */
enum { BOTS_IN_DETAIL = 4 };

static void add_name(struct buffer *out, const struct verdict *verdict, int bot)
{
    utf8_add_printable(out, verdict->tournament->bots[bot].name);
}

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

static void add_legend(struct buffer *out, const struct verdict *verdict)
{
    const struct tournament *tournament = verdict->tournament;
    buffer_add(out, "\n+/- is a 95% margin.");
    if (tournament->bot_count > 1)
        buffer_add(out, " \"Same as\": ranks that a bot cannot be told apart from.");
    buffer_add(out,
               tournament->gauntlet ? "\nOnly the first bot is compared with others.\n" : "\n");
    for (int i = 0; i < tournament->bot_count; i++) {
        if (verdict->bots[i].suspect) {
            buffer_add(out, "SUSPECT: honest play does not score so well. Has the bot seen the "
                            "seeds?\nRun it with --sandbox and a new --log, and without --seed.\n");
            break;
        }
    }
}

static void add_sprt_finding(struct buffer *out, const struct verdict *verdict, const char *unit)
{
    const struct early_stop *sprt = &verdict->tournament->sprt;
    for (int i = 0; i < 2; i++) {
        if (bot_is_left_out(&verdict->tournament->bots[i])) {
            buffer_add(out, "stopped with no verdict, as ");
            add_name(out, verdict, i);
            buffer_add(out, " did not start");
            return;
        }
    }
    buffer_add(out, sprt->test.verdict == SPRT_UNDECIDED ? "it is not yet known whether " : "");
    add_name(out, verdict, 0);
    if (sprt->test.verdict == SPRT_NOT_BETTER)
        buffer_printf(out, " is not better by %g %s than ", sprt->delta, unit);
    else
        buffer_add(out, " is better than ");
    add_name(out, verdict, 1);
}

static void add_sprt(struct buffer *out, const struct verdict *verdict)
{
    const struct tournament *tournament = verdict->tournament;
    double delta = tournament->sprt.delta;
    const char *unit = tournament->duel ? "Elo" : delta == 1 ? "shot" : "shots";
    buffer_printf(out, "\nSPRT after %d games: ", tournament_played(tournament));
    add_sprt_finding(out, verdict, unit);
    buffer_printf(out, "\n  (testing a lead of %g %s against none, at 5%% errors)\n", delta, unit);
}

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

static void describe_bot(struct buffer *out, const struct verdict *verdict, int index)
{
    const struct bot_standing *bot = &verdict->bots[index];
    buffer_printf(out, "\n%d. ", index + 1);
    add_name(out, verdict, index);
    buffer_printf(out, "\n  finished %d of %d, failed %d\n", bot->finished,
                  tournament_played(verdict->tournament), bot->failed);
    if (bot->shots.count == 0)
        return;
    buffer_add(out, "  mean ");
    describe_figure(out, sample_mean(bot->shots), sample_margin(bot->shots), false);
    if (tournament_has_par(verdict->tournament))
        buffer_printf(out, ", %+.2f against par", sample_mean(bot->shots) - ROBOTS_PAR);
    buffer_printf(out, "%s\n  median %g, best %g, worst %g",
                  bot->failed > 0 ? ", WITHOUT the failed games" : "", bot->median, bot->best,
                  bot->worst);
    if (!isnan(bot->move_milliseconds))
        buffer_printf(out, ", %.3f ms a move", bot->move_milliseconds);
    buffer_add(out, "\n");
    draw_histogram(out, bot);
}

static void describe_pair(struct buffer *out, const struct verdict *verdict,
                          const struct comparison *pair)
{
    bool duel = verdict->tournament->duel;
    buffer_add(out, "  ");
    if (duel) {
        add_name(out, verdict, pair->bots.first);
        buffer_add(out, " minus ");
        add_name(out, verdict, pair->bots.second);
    } else {
        buffer_printf(out, "%d minus %d", pair->bots.first + 1, pair->bots.second + 1);
    }
    buffer_add(out, ": ");
    if (isnan(pair->margin)) {
        buffer_add(out, "too few games to tell\n");
        return;
    }
    describe_figure(out, pair->difference, pair->margin, duel);
    if (verdict->tournament->sprt.delta > 0) { /* significance assumes a fixed number of games */
        buffer_add(out, "\n");
        return;
    }
    if (pair->better == NOBODY) {
        bool looks_clear = fabs(pair->difference) > pair->margin;
        buffer_add(out, "\n    not significant");
        if (looks_clear)
            buffer_printf(out, ": too few %s for a verdict, with every comparison counted",
                          verdict->tournament->series > 0 ? "series" : "games");
        buffer_add(out, "\n");
        return;
    }
    buffer_add(out, "\n    significant: ");
    add_name(out, verdict, pair->better);
    buffer_add(out, duel ? " is stronger\n" : " needs fewer\n");
}

static void add_details(struct buffer *out, const struct verdict *verdict)
{
    const struct tournament *tournament = verdict->tournament;
    if (!tournament->duel && tournament->bot_count > 1)
        buffer_add(out, "\nFrom here on, the bots are numbered in the order given, not by rank.\n");
    for (int i = 0; !tournament->duel && i < tournament->bot_count; i++)
        describe_bot(out, verdict, i);
    if (verdict->comparison_count > 0)
        buffer_add(out, tournament->duel ? "\nDifferences of ratings:\n"
                                         : "\nPaired differences of scores:\n");
    for (int i = 0; i < verdict->comparison_count; i++)
        describe_pair(out, verdict, &verdict->comparisons[i]);
}

static void describe_failure(struct buffer *out, const struct verdict *verdict, int bot,
                             const struct fixture *game)
{
    buffer_printf(out, "  game %d ", game->number);
    if (verdict->tournament->duel) {
        buffer_add(out, "against ");
        add_name(out, verdict, rival_of(game, bot));
    } else {
        buffer_printf(out, "(seed %" PRIu64 ")", game->seed);
    }
    buffer_add(out, ": ");
    utf8_add_printable(out, side_of(game, bot)->failure);
    buffer_add(out, "\n");
}

static void add_consequences(struct buffer *out, const struct verdict *verdict, int index)
{
    const struct bot *entry = &verdict->tournament->bots[index];
    const struct bot_standing *bot = &verdict->bots[index];
    if (bot->failed_uncounted > 0)
        buffer_printf(out, " (and %d, not counted, against a bot that did not start)",
                      bot->failed_uncounted);
    if (verdict->tournament->duel && !entry->started)
        buffer_add(out, ", and did not start, so its games count for nobody");
    else if (entry->dropped)
        buffer_printf(out, ", was dropped after %d in a row, and forfeits %d", entry->dropped_after,
                      bot->forfeited);
}

static void list_failures(struct buffer *out, const struct verdict *verdict, int index)
{
    const struct bot_standing *bot = &verdict->bots[index];
    buffer_add(out, "\n");
    add_name(out, verdict, index);
    buffer_printf(out, " FAILED %d of %d games", bot->failed, bot->failed + bot->finished);
    add_consequences(out, verdict, index);
    buffer_add(out, ":\n");
    const struct fixture *game = NULL;
    for (int i = 0; i < FAILURES_SHOWN && (game = verdict_next_failure(verdict, index, game)); i++)
        describe_failure(out, verdict, index, game);
    if (bot->failed > FAILURES_SHOWN)
        buffer_printf(out, "  and %d more; --json and --html give them all\n",
                      bot->failed - FAILURES_SHOWN);
}

static void point_to_stderr(struct buffer *out, const struct tournament *tournament, int bot,
                            const char *folder)
{
    buffer_add(out, "  its standard error is in ");
    utf8_add_printable(out, launches_stderr_path(tournament, bot, folder).text);
    buffer_add(out, "\n");
}

void report_text(struct buffer *out, const struct verdict *verdict, const char *stderr_folder)
{
    const struct tournament *tournament = verdict->tournament;
    add_heading(out, tournament);
    add_conditions(out, tournament);
    if (tournament->spelling.keys != 0)
        buffer_printf(out, "Rules: %s\n", tournament_rules_named(tournament).text);
    ranking_table_add(out, verdict);
    add_legend(out, verdict);
    if (tournament->series > 0)
        curve_table_add(out, verdict);
    if (tournament->sprt.delta > 0)
        add_sprt(out, verdict);
    if (tournament->bot_count <= BOTS_IN_DETAIL)
        add_details(out, verdict);
    else
        buffer_add(out, "--html and --json say more of each bot, and of each pair.\n");
    for (int i = 0; i < tournament->bot_count; i++) {
        if (verdict->bots[i].failed == 0 && !tournament->bots[i].dropped)
            continue;
        list_failures(out, verdict, i);
        if (stderr_folder)
            point_to_stderr(out, tournament, i, stderr_folder);
    }
}
