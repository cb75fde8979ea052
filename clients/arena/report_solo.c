#include "clients/arena/report_solo.h"

#include "clients/arena/quoting.h"
#include "clients/arena/report.h"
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
    quote_plain(out, bot->name);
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
        quote_plain(out, tournament->bots[sample.sum < 0 ? first : second].name);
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

static void add_mean_json(struct buffer *out, struct sample sample)
{
    quote_json_field(out, "mean", sample_mean(sample));
    quote_json_field(out, "low", sample_mean(sample) - sample_margin(sample));
    quote_json_field(out, "high", sample_mean(sample) + sample_margin(sample));
}

static void add_bot_json(struct buffer *out, const struct tournament *tournament, int bot)
{
    struct summary summary = summarize(tournament, bot);
    report_bot_json(out, tournament, bot);
    add_mean_json(out, summary.shots);
    quote_json_field(out, "median", summary.median);
    quote_json_field(out, "best", summary.shots.count > 0 ? (double)summary.best : NAN);
    quote_json_field(out, "worst", summary.shots.count > 0 ? (double)summary.worst : NAN);
    quote_json_field(out, "ms_per_move", summary.move_milliseconds);
    buffer_printf(out, ",\"dropped\":%s}", tournament->bots[bot].dropped ? "true" : "false");
}

void report_solo_json(struct buffer *out, const struct tournament *tournament)
{
    report_tournament_json(out, tournament);
    quote_json_field(out, "par", tournament->robots ? ROBOTS_PAR : NAN);
    buffer_add(out, ",\"bots\":[");
    for (int i = 0; i < tournament->bot_count; i++)
        add_bot_json(out, tournament, i);
    buffer_add(out, "],\"pairs\":[");
    for (int first = 0; first < tournament->bot_count; first++) {
        for (int second = first + 1; second < tournament->bot_count; second++) {
            struct sample sample = differences(tournament, first, second);
            buffer_printf(out, "%s{\"first\":%d,\"second\":%d,\"games\":%d", second > 1 ? "," : "",
                          first, second, sample.count);
            add_mean_json(out, sample);
            buffer_printf(out, ",\"significant\":%s}",
                          sample_is_significant(sample) ? "true" : "false");
        }
    }
    buffer_add(out, "]}\n");
}
