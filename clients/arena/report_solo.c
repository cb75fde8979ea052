#include "clients/arena/report_solo.h"

#include "clients/arena/report.h"
#include "clients/common/utf8.h"
#include "protocol/rating/statistics.h"

#include <inttypes.h>
#include <math.h>

enum { HISTOGRAM_ROWS = 12, HISTOGRAM_WIDTH = 40 };

#define ROBOTS_PAR 35.893

/* Of the games that a bot finished. */
struct summary {
    const struct match *games;
    int game_count;
    struct sample shots;
    int best;
    int worst;
    double median;
    double move_milliseconds;
};

static bool is_scored(const struct match *match)
{
    return match->state == MATCH_COUNTED && match->sides[0].result == RESULT_WON;
}

static int games_within(const struct summary *summary, int least, int most)
{
    int count = 0;
    for (const struct match *game = summary->games; game < summary->games + summary->game_count;
         game++)
        count += is_scored(game) && game->sides[0].shots >= least && game->sides[0].shots <= most;
    return count;
}

/* The score that `rank` games, counted from 0, come before. */
static int score_at(const struct summary *summary, int rank)
{
    int score = summary->best;
    while (games_within(summary, 0, score) <= rank)
        score++;
    return score;
}

static struct summary summarize(const struct tournament *tournament, int bot)
{
    struct summary summary = {tournament_games_of(tournament, bot), tournament->games,
                              .best = INT32_MAX, .median = NAN, .move_milliseconds = NAN};
    micros thinking = 0;
    for (int i = 0; i < tournament->games; i++) {
        const struct player *side = &summary.games[i].sides[0];
        if (!is_scored(&summary.games[i]))
            continue;
        sample_add(&summary.shots, side->shots);
        summary.best = side->shots < summary.best ? side->shots : summary.best;
        summary.worst = side->shots > summary.worst ? side->shots : summary.worst;
        thinking += side->thinking;
    }
    int count = summary.shots.count;
    if (count > 0) {
        summary.median =
            (score_at(&summary, (count - 1) / 2) + score_at(&summary, count / 2)) / 2.0;
        summary.move_milliseconds = (double)thinking / MILLISECOND / summary.shots.sum;
    }
    return summary;
}

/* The first bot's shots less the second's, in the games that both finished. */
static struct sample differences(const struct tournament *tournament, int first, int second)
{
    const struct match *own = tournament_games_of(tournament, first);
    const struct match *other = tournament_games_of(tournament, second);
    struct sample sample = {0};
    for (int i = 0; i < tournament->games; i++) {
        if (is_scored(&own[i]) && is_scored(&other[i]))
            sample_add(&sample, own[i].sides[0].shots - other[i].sides[0].shots);
    }
    return sample;
}

static void describe_mean(struct buffer *out, struct sample sample)
{
    double mean = sample_mean(sample);
    buffer_printf(out, "%.2f shots", mean);
    if (sample.count > 1)
        buffer_printf(out, " (95%%: %.2f to %.2f)", mean - sample_margin(sample),
                      mean + sample_margin(sample));
}

static void draw_histogram(struct buffer *out, const struct summary *summary)
{
    int step = (summary->worst - summary->best) / HISTOGRAM_ROWS + 1;
    int tallest = 1;
    for (int least = summary->best; least <= summary->worst; least += step) {
        int count = games_within(summary, least, least + step - 1);
        tallest = count > tallest ? count : tallest;
    }
    for (int least = summary->best; least <= summary->worst; least += step) {
        int count = games_within(summary, least, least + step - 1);
        buffer_printf(out, "  %4d-%-4d|", least, least + step - 1);
        for (int i = 0; i * tallest < count * HISTOGRAM_WIDTH; i++)
            buffer_add(out, "#");
        buffer_printf(out, " %d\n", count);
    }
}

static void describe_bot(struct buffer *out, const struct tournament *tournament, int index)
{
    const struct bot *bot = &tournament->bots[index];
    struct summary summary = summarize(tournament, index);
    buffer_printf(out, "\n%d. ", index + 1);
    utf8_add_printable(out, bot->name);
    buffer_printf(out, "\n  finished %d of %d, failed %d\n", bot->finished, tournament->games,
                  bot->failed);
    if (summary.shots.count == 0)
        return;
    buffer_add(out, "  mean ");
    describe_mean(out, summary.shots);
    if (tournament->robots)
        buffer_printf(out, ", %+.2f against par", sample_mean(summary.shots) - ROBOTS_PAR);
    buffer_printf(out, "%s\n  median %g, best %d, worst %d, %.3f ms a move\n",
                  bot->failed > 0 ? ", WITHOUT the failed games" : "", summary.median, summary.best,
                  summary.worst, summary.move_milliseconds);
    draw_histogram(out, &summary);
}

static void describe_difference(struct buffer *out, const struct tournament *tournament, int first,
                                int second)
{
    struct sample sample = differences(tournament, first, second);
    buffer_printf(out, "  %d minus %d: ", first + 1, second + 1);
    if (sample.count < 2) {
        buffer_add(out, "too few games to tell\n");
        return;
    }
    describe_mean(out, sample);
    buffer_printf(out, " in %d games\n    ", sample.count);
    if (sample_is_significant(sample)) {
        buffer_add(out, "significant: ");
        utf8_add_printable(out, tournament->bots[sample.sum < 0 ? first : second].name);
        buffer_add(out, " needs fewer\n");
    } else {
        buffer_add(out, "not significant\n");
    }
}

void report_solo(struct buffer *out, const struct tournament *tournament)
{
    buffer_printf(out, "%s, --games %d --seed %" PRIu64 ". Fewer shots are better",
                  tournament->robots ? "Robot World" : "Battleship", tournament->games,
                  tournament->seed);
    if (tournament->robots)
        buffer_printf(out, ";\npar is %.3f", ROBOTS_PAR);
    buffer_add(out, ".\n");
    for (int i = 0; i < tournament->bot_count; i++)
        describe_bot(out, tournament, i);
    if (tournament->bot_count > 1)
        buffer_add(out, "\nPaired differences, over the games that both finished:\n");
    for (int first = 0; first < tournament->bot_count; first++) {
        for (int second = first + 1; second < tournament->bot_count; second++)
            describe_difference(out, tournament, first, second);
    }
    report_failures(out, tournament);
}

static void set_figure(json_t *object, const char *key, double value)
{
    json_object_set_new(object, key, json_of_figure(value));
}

static void set_mean(json_t *object, struct sample sample)
{
    set_figure(object, "mean", sample_mean(sample));
    set_figure(object, "low", sample_mean(sample) - sample_margin(sample));
    set_figure(object, "high", sample_mean(sample) + sample_margin(sample));
}

static json_t *bot_json(const struct tournament *tournament, int index)
{
    struct summary summary = summarize(tournament, index);
    json_t *bot = report_bot_json(tournament, index);
    set_mean(bot, summary.shots);
    set_figure(bot, "median", summary.median);
    set_figure(bot, "best", summary.shots.count > 0 ? (double)summary.best : NAN);
    set_figure(bot, "worst", summary.shots.count > 0 ? (double)summary.worst : NAN);
    set_figure(bot, "ms_per_move", summary.move_milliseconds);
    json_object_set_new(bot, "dropped", json_boolean(tournament->bots[index].dropped));
    return bot;
}

static json_t *pair_json(const struct tournament *tournament, int first, int second)
{
    struct sample sample = differences(tournament, first, second);
    json_t *pair = json_pack("{s:i}", "games", sample.count);
    set_mean(pair, sample);
    json_object_set_new(pair, "significant", json_boolean(sample_is_significant(sample)));
    return pair;
}

void report_solo_json(struct buffer *out, const struct tournament *tournament)
{
    json_t *bots = json_array();
    for (int i = 0; i < tournament->bot_count; i++)
        json_array_append_new(bots, bot_json(tournament, i));
    json_t *report = report_tournament_json(tournament);
    set_figure(report, "par", tournament->robots ? ROBOTS_PAR : NAN);
    json_object_set_new(report, "bots", bots);
    json_object_set_new(report, "pairs", report_pairs_json(tournament, pair_json));
    json_add_line(out, report);
}
