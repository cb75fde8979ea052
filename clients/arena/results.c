/* Works out what the settled games say about each bot, and about each pair of bots. */
#include "clients/arena/internal.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>

/* Ratings that differ by less are equal but for rounding. */
#define SAME_FIGURE 1e-3

/* It is zeroed, and may be empty. */
static void *allocate(size_t size)
{
    void *memory = calloc(1, size + 1);
    if (!memory)
        err(EXIT_USAGE, "cannot work out the results");
    return memory;
}

static const struct fixture *end_of_games(const struct tournament *tournament)
{
    return tournament->fixtures +
           (ptrdiff_t)tournament_played(tournament) * tournament->pairing_count;
}

/* A game against a bot that never started tells only of that bot. */
static bool tells_of(const struct tournament *tournament, const struct fixture *game, int bot)
{
    return !tournament->bots[bot].started || tournament_all_started(tournament, game);
}

static void count_games(struct results *results)
{
    const struct tournament *tournament = results->tournament;
    for (const struct fixture *game = tournament->fixtures; game < end_of_games(tournament);
         game++) {
        for (int i = 0; i < tournament_sides(tournament); i++) {
            const struct side_result *side = &game->sides[i];
            struct bot_standing *bot = &results->bots[side->bot];
            bool played = game->state == FIXTURE_COUNTED;
            if (!tells_of(tournament, game, side->bot)) {
                bot->failed_uncounted += played && side->result == RESULT_FAILED;
                continue;
            }
            bot->forfeited +=
                side->forfeited && (!tournament->duel || tournament_all_started(tournament, game));
            bot->failed += played && side->result == RESULT_FAILED;
            bot->finished += played && side->result != RESULT_FAILED;
            bot->games_by_shots[side->shots] +=
                played && side->result == RESULT_WON && !game->sides[1 - i].failure;
        }
    }
}

/* ---- Solo runs ---- */

/* The shots of the game that `rank` finished games come before. */
static double shots_at(const struct bot_standing *bot, int rank)
{
    for (int shots = 0, games = 0; shots <= COMMANDS_PER_GAME; shots++) {
        games += bot->games_by_shots[shots];
        if (games > rank)
            return shots;
    }
    return NAN;
}

/* Only the classic games have known bounds. On a board that is four fifths water, under any rules,
 * no honest bot often has fewer misses than there are ships. */
static bool is_suspect(const struct bot_standing *bot, const struct rules *rules)
{
    bool robots = rules->kind == &robots_kind;
    int failed = bot->failed + bot->forfeited;
    if (rules_are_equal(rules, robots ? &classic_robot_rules : &classic_rules))
        return score_is_suspect(robots, bot->games_by_shots, COMMANDS_PER_GAME, failed);
    int fleet = rules_fleet_squares(rules);
    return !robots && 5 * fleet <= rules_squares(rules) &&
           most_games_are_within(fleet + rules->ship_count - 1, bot->games_by_shots,
                                 COMMANDS_PER_GAME, failed);
}

/* Among robots a failure costs over a hundred times a game's shots, so an allowance for one that
 * was never seen would swamp every margin. The report says that it makes none. */
static double failure_cost_in_a_series(const struct bot_standing *bot,
                                       const struct tournament *tournament, int index)
{
    if (!tournament->bots[index].started || (tournament->robots && bot->failed == 0))
        return 0;
    return cost_of_failure(bot->shots, tournament_worst_finish(tournament)) /
           tournament_series_length(tournament);
}

/* `scores` gets that of each series. */
static void score_bot(struct bot_standing *bot, const struct tournament *tournament, int index,
                      double *scores)
{
    int length = tournament_series_length(tournament);
    double thinking = 0;
    double timed_shots = 0;
    for (int series = 0; series < tournament_series_played(tournament); series++) {
        const struct fixture *games = tournament_series(tournament, series, index);
        struct sample shots = {0};
        for (const struct fixture *game = games; game < games + length; game++) {
            if (game->state != FIXTURE_COUNTED || game->sides[0].result != RESULT_WON)
                continue;
            sample_add(&shots, game->sides[0].shots);
            thinking += (double)game->sides[0].thinking;
            timed_shots += game->logged ? 0 : game->sides[0].shots;
        }
        scores[series] = tournament_mean(tournament, games, length, 0);
        sample_add(&bot->score, scores[series]);
        if (shots.count > 0)
            sample_add(&bot->shots, sample_mean(shots));
    }
    bot->score.failure_cost = failure_cost_in_a_series(bot, tournament, index);
    int count = bot->finished;
    bot->best = shots_at(bot, 0);
    bot->worst = count > 0 ? shots_at(bot, count - 1) : NAN;
    bot->median = (shots_at(bot, (count - 1) / 2) + shots_at(bot, count / 2)) / 2;
    bot->move_milliseconds = timed_shots > 0 ? thinking / MILLISECOND / timed_shots : NAN;
    bot->suspect = !tournament->fleets && is_suspect(bot, &tournament->rules);
}

/* A bot that never started has shown nothing to compare, as in a duel. */
static void compare_scores(struct comparison *pair, const struct results *results,
                           const double *scores)
{
    const struct tournament *tournament = results->tournament;
    struct sample differences = {.failure_cost =
                                     fmax(results->bots[pair->bots.first].score.failure_cost,
                                          results->bots[pair->bots.second].score.failure_cost)};
    ptrdiff_t count = tournament_series_played(tournament);
    const double *first = scores + pair->bots.first * count;
    const double *second = scores + pair->bots.second * count;
    if (tournament->bots[pair->bots.first].started && tournament->bots[pair->bots.second].started) {
        for (ptrdiff_t series = 0; series < count; series++)
            sample_add(&differences, first[series] - second[series]);
    }
    pair->difference = sample_mean(differences);
    pair->margin = sample_margin(differences);
    pair->p = sample_p_value(differences);
}

static void score_solo_run(struct results *results)
{
    const struct tournament *tournament = results->tournament;
    size_t count = (size_t)tournament_series_played(tournament);
    double *scores = allocate((size_t)tournament->bot_count * count * sizeof *scores);
    for (int i = 0; i < tournament->bot_count; i++)
        score_bot(&results->bots[i], tournament, i, scores + (size_t)i * count);
    for (int i = 0; i < results->comparison_count; i++)
        compare_scores(&results->comparisons[i], results, scores);
    free(scores);
}

/* ---- Duels ---- */

static void tally_points(struct tally_of_duels *tally, double points)
{
    ++*(points > 0.5 ? &tally->wins : points < 0.5 ? &tally->losses : &tally->draws);
}

static void tally_duel(struct results *results, struct comparison *pair, const struct fixture *game)
{
    if (fixture_is_void(game))
        return;
    tally_points(&pair->duels, fixture_points(game, 0));
    for (int side = 0; side < 2; side++)
        tally_points(&results->bots[game->sides[side].bot].duels, fixture_points(game, side));
}

/* Returns what each game weighs in the ratings: those of one series are not independent. */
static double tally_duels(struct results *results, struct comparison *pair)
{
    const struct tournament *tournament = results->tournament;
    int length = tournament_series_length(tournament);
    struct sample shares = {0};
    for (int series = 0; series < tournament_series_played(tournament); series++) {
        const struct fixture *games = tournament_find(tournament, pair->bots, 1) +
                                      (ptrdiff_t)series * length * tournament->pairing_count;
        if (!tournament_all_started(tournament, games) || fixture_is_void(games))
            continue;
        sample_add(&shares, tournament_mean(tournament, games, length, 0));
        for (int i = 0; i < length; i++)
            tally_duel(results, pair, &games[i]);
    }
    return shares.count > 0 ? series_worth(shares, length) / shares.count / length : 0;
}

static void rate_duels(struct results *results)
{
    int count = results->tournament->bot_count;
    double points[TURN_TAKERS * TURN_TAKERS] = {0};
    struct comparison *pairs = results->comparisons;
    for (struct comparison *pair = pairs; pair < pairs + results->comparison_count; pair++) {
        double weight = tally_duels(results, pair);
        double half = pair->duels.draws / 2.0;
        points[pair->bots.first * count + pair->bots.second] = weight * (pair->duels.wins + half);
        points[pair->bots.second * count + pair->bots.first] = weight * (pair->duels.losses + half);
    }
    struct rating ratings[TURN_TAKERS];
    struct rating_gap gaps[TURN_TAKERS * TURN_TAKERS];
    if (!rate_entrants(&(struct cross_table){count, points}, ratings, gaps))
        err(EXIT_USAGE, "cannot work out the ratings");
    for (int i = 0; i < count; i++)
        results->bots[i].rating =
            results->tournament->bots[i].started ? ratings[i] : (struct rating){NAN, NAN};
    for (struct comparison *pair = pairs; pair < pairs + results->comparison_count; pair++) {
        struct rating_gap gap = gaps[pair->bots.first * count + pair->bots.second];
        pair->difference = isnan(gap.margin) ? NAN : gap.elo;
        pair->margin = gap.margin;
        pair->p = gap.p;
    }
}

/* ---- Progress within a series ---- */

enum { GAMES_TO_LEARN = 10 };

static struct stage measure_stage(const struct tournament *tournament, int bot, int first, int last)
{
    struct stage stage = {first, last, {0}};
    for (int i = 0; i < tournament->pairing_count; i++) {
        struct pairing pairing = tournament->pairings[i];
        if (pairing.first != bot && pairing.second != bot)
            continue;
        for (int series = 0; series < tournament_series_played(tournament); series++) {
            const struct fixture *games = tournament_series(tournament, series, i) + first - 1;
            double mean =
                tournament_mean(tournament, games, last - first + 1, pairing.first != bot);
            if (!isnan(mean) && (!tournament->duel || tournament_all_started(tournament, games)))
                sample_add(&stage.means, mean);
        }
    }
    return stage;
}

static void measure_learning(struct bot_standing *standing, const struct tournament *tournament,
                             int bot)
{
    static const int ends[MOST_STAGES - 1] = {1, 2, 5, 10, 20, 50, 100, 200, 500, LONGEST_SERIES};
    struct learning *learning = &standing->learning;
    int length = tournament->series;
    for (int game = 1; game <= length; game++)
        learning->by_game[game - 1] = sample_mean(measure_stage(tournament, bot, game, game).means);
    for (int first = 1; first <= length; first = ends[learning->stage_count++] + 1) {
        int last = ends[learning->stage_count];
        learning->stages[learning->stage_count] =
            measure_stage(tournament, bot, first, last < length ? last : length);
    }
    if (learning->stages[learning->stage_count - 1].first > GAMES_TO_LEARN + 1)
        learning->stages[learning->stage_count++] =
            measure_stage(tournament, bot, GAMES_TO_LEARN + 1, length);
    for (int i = 0; i < learning->stage_count; i++) {
        struct stage *stage = &learning->stages[i];
        stage->means.failure_cost =
            standing->score.failure_cost * length / (stage->last - stage->first + 1);
    }
}

/* ---- Ranks ---- */

static void list_comparisons(struct results *results)
{
    const struct tournament *tournament = results->tournament;
    for (int first = 0; first < (tournament->gauntlet ? 1 : tournament->bot_count); first++) {
        for (int second = first + 1; second < tournament->bot_count; second++)
            results->comparisons[results->comparison_count++].bots =
                (struct pairing){first, second};
    }
}

static void tell_apart(struct results *results)
{
    double *p = allocate((size_t)results->comparison_count * sizeof *p);
    for (int i = 0; i < results->comparison_count; i++)
        p[i] = results->comparisons[i].p;
    if (!holm_adjust(p, results->comparison_count))
        err(EXIT_USAGE, "cannot compare the bots");
    for (int i = 0; i < results->comparison_count; i++) {
        struct comparison *pair = &results->comparisons[i];
        int first = pair->bots.first;
        int second = pair->bots.second;
        bool first_leads = results->tournament->duel ? pair->difference > 0 : pair->difference < 0;
        pair->p = p[i];
        pair->better = pair->p >= SIGNIFICANCE ? NOBODY : first_leads ? first : second;
        results->alike[first][second] = results->alike[second][first] =
            pair->better == NOBODY && !isnan(pair->difference);
    }
    free(p);
}

/* Higher is better. */
static double merit(const struct results *results, int index)
{
    const struct bot_standing *bot = &results->bots[index];
    double figure = results->tournament->duel ? bot->rating.elo : -bot->score.sum;
    return isnan(figure) ? -INFINITY : figure;
}

static void rank_bots(struct results *results)
{
    int count = results->tournament->bot_count;
    for (int i = 0; i < count; i++) {
        results->bots[i].rank = 1;
        for (int other = 0; other < count; other++)
            results->bots[i].rank += merit(results, other) > merit(results, i) + SAME_FIGURE;
    }
    for (int rank = 1, place = 0; rank <= count; rank++) {
        for (int i = 0; i < count; i++) {
            if (results->bots[i].rank == rank)
                results->best_first[place++] = i;
        }
    }
}

struct results *results_of(const struct tournament *tournament)
{
    size_t pairs = (size_t)(tournament->bot_count * (tournament->bot_count - 1) / 2);
    struct results *results = allocate(sizeof *results + pairs * sizeof *results->comparisons);
    results->tournament = tournament;
    count_games(results);
    list_comparisons(results);
    (tournament->duel ? rate_duels : score_solo_run)(results);
    for (int i = 0; tournament->series > 0 && i < tournament->bot_count; i++)
        measure_learning(&results->bots[i], tournament, i);
    tell_apart(results);
    rank_bots(results);
    return results;
}

const struct fixture *results_next_failure(const struct results *results, int bot,
                                           const struct fixture *previous)
{
    const struct tournament *tournament = results->tournament;
    if (results->bots[bot].failed == 0)
        return NULL;
    const struct fixture *first =
        tournament->one_by_one ? tournament_series(tournament, 0, bot) : tournament->fixtures;
    const struct fixture *end =
        tournament->one_by_one ? first + tournament->games : end_of_games(tournament);
    for (const struct fixture *game = previous ? previous + 1 : first; game < end; game++) {
        const struct side_result *side = side_of(game, bot);
        if (game->state == FIXTURE_COUNTED && side->bot == bot && side->failure &&
            tells_of(tournament, game, bot))
            return game;
    }
    return NULL;
}

const char *results_remark(const struct results *results, int bot)
{
    const struct bot *entry = &results->tournament->bots[bot];
    if (results->bots[bot].suspect)
        return "suspect";
    if (!entry->started && results->bots[bot].failed > 0)
        return "did not start";
    return entry->dropped ? "dropped" : "";
}

/* A run of ranks may pass over the bot's own. */
void results_add_same_as(struct buffer *out, const struct results *results, int bot)
{
    int count = results->tournament->bot_count;
    const int *order = results->best_first;
    const char *separator = "";
    for (int place = 0; place < count; place++) {
        if (!results->alike[bot][order[place]])
            continue;
        int from = results->bots[order[place]].rank;
        int to = from;
        while (place + 1 < count &&
               (results->alike[bot][order[place + 1]] || order[place + 1] == bot)) {
            if (order[++place] != bot)
                to = results->bots[order[place]].rank;
        }
        buffer_printf(out, "%s%d", separator, from);
        if (to > from)
            buffer_printf(out, "-%d", to);
        separator = ",";
    }
}
