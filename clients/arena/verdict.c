#include "clients/arena/verdict.h"

#include "clients/arena/honesty.h"
#include "protocol/base/base.h"
#include "protocol/games/robots.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>

/* Ratings that differ by less are equal but for rounding. */
#define SAME_FIGURE 1e-3

static void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory)
        err(EXIT_USAGE, "cannot work out the results");
    return memory;
}

static const struct fixture *end_of_games(const struct tournament *tournament)
{
    return tournament_series(tournament, tournament_series_played(tournament), 0);
}

/* A game against a bot that never started tells only of that bot. */
static bool tells_of(const struct tournament *tournament, const struct fixture *game, int bot)
{
    return !tournament->bots[bot].started || tournament_all_started(tournament, game);
}

static void count_games(struct verdict *verdict)
{
    const struct tournament *tournament = verdict->tournament;
    for (const struct fixture *game = tournament->fixtures; game < end_of_games(tournament);
         game++) {
        for (int i = 0; i < tournament_sides(tournament); i++) {
            const struct side_result *side = &game->sides[i];
            struct bot_standing *bot = &verdict->bots[side->bot];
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

static void score_bot(struct bot_standing *bot, const struct tournament *tournament, int index)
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
        sample_add(&bot->score, tournament_mean(tournament, games, length, 0));
        if (shots.count > 0)
            sample_add(&bot->shots, sample_mean(shots));
    }
    int count = bot->finished;
    bot->best = shots_at(bot, 0);
    bot->worst = count > 0 ? shots_at(bot, count - 1) : NAN;
    bot->median = (shots_at(bot, (count - 1) / 2) + shots_at(bot, count / 2)) / 2;
    bot->move_milliseconds = timed_shots > 0 ? thinking / MILLISECOND / timed_shots : NAN;
    bot->suspect = !tournament->fleets && is_suspect(bot, &tournament->rules);
}

static void compare_scores(struct comparison *pair, const struct tournament *tournament)
{
    struct sample differences = {0};
    int length = tournament_series_length(tournament);
    for (int series = 0; series < tournament_series_played(tournament); series++) {
        const struct fixture *first = tournament_series(tournament, series, pair->bots.first);
        const struct fixture *second = tournament_series(tournament, series, pair->bots.second);
        sample_add(&differences, tournament_mean(tournament, first, length, 0) -
                                     tournament_mean(tournament, second, length, 0));
    }
    pair->difference = sample_mean(differences);
    pair->margin = sample_margin(differences);
    pair->p = sample_p_value(differences);
}

static void judge_solo(struct verdict *verdict)
{
    for (int i = 0; i < verdict->tournament->bot_count; i++)
        score_bot(&verdict->bots[i], verdict->tournament, i);
    for (int i = 0; i < verdict->comparison_count; i++)
        compare_scores(&verdict->comparisons[i], verdict->tournament);
}

static void tally_points(struct tally_of_duels *tally, double points)
{
    ++*(points > 0.5 ? &tally->wins : points < 0.5 ? &tally->losses : &tally->draws);
}

static void tally_duel(struct verdict *verdict, struct comparison *pair, const struct fixture *game)
{
    if (fixture_is_void(game))
        return;
    tally_points(&pair->duels, fixture_points(game, 0));
    for (int side = 0; side < 2; side++)
        tally_points(&verdict->bots[game->sides[side].bot].duels, fixture_points(game, side));
}

/* Returns what each game weighs in the ratings: those of one series are not independent. */
static double tally_duels(struct verdict *verdict, struct comparison *pair)
{
    const struct tournament *tournament = verdict->tournament;
    int length = tournament_series_length(tournament);
    struct sample shares = {0};
    for (int series = 0; series < tournament_series_played(tournament); series++) {
        const struct fixture *games = tournament_find(tournament, pair->bots, 1) +
                                      (ptrdiff_t)series * length * tournament->pairing_count;
        if (!tournament_all_started(tournament, games) || fixture_is_void(games))
            continue;
        sample_add(&shares, tournament_mean(tournament, games, length, 0));
        for (int i = 0; i < length; i++)
            tally_duel(verdict, pair, &games[i]);
    }
    return shares.count > 0 ? series_worth(shares, length) / shares.count / length : 0;
}

static void judge_duels(struct verdict *verdict)
{
    int count = verdict->tournament->bot_count;
    double points[BOT_LIMIT * BOT_LIMIT] = {0};
    struct comparison *pairs = verdict->comparisons;
    for (struct comparison *pair = pairs; pair < pairs + verdict->comparison_count; pair++) {
        double weight = tally_duels(verdict, pair);
        double half = pair->duels.draws / 2.0;
        points[pair->bots.first * count + pair->bots.second] = weight * (pair->duels.wins + half);
        points[pair->bots.second * count + pair->bots.first] = weight * (pair->duels.losses + half);
    }
    struct rating ratings[BOT_LIMIT];
    struct rating_gap gaps[BOT_LIMIT * BOT_LIMIT];
    if (!rate_entrants(&(struct cross_table){count, points}, ratings, gaps))
        err(EXIT_USAGE, "cannot work out the ratings");
    for (int i = 0; i < count; i++)
        verdict->bots[i].rating =
            verdict->tournament->bots[i].started ? ratings[i] : (struct rating){NAN, NAN};
    for (struct comparison *pair = pairs; pair < pairs + verdict->comparison_count; pair++) {
        struct rating_gap gap = gaps[pair->bots.first * count + pair->bots.second];
        pair->difference = isnan(gap.margin) ? NAN : gap.elo;
        pair->margin = gap.margin;
        pair->p = gap.p;
    }
}

static void list_comparisons(struct verdict *verdict)
{
    const struct tournament *tournament = verdict->tournament;
    for (int first = 0; first < (tournament->gauntlet ? 1 : tournament->bot_count); first++) {
        for (int second = first + 1; second < tournament->bot_count; second++)
            verdict->comparisons[verdict->comparison_count++].bots =
                (struct pairing){first, second};
    }
}

static void tell_apart(struct verdict *verdict)
{
    double p[PAIR_LIMIT];
    for (int i = 0; i < verdict->comparison_count; i++)
        p[i] = verdict->comparisons[i].p;
    if (!holm_adjust(p, verdict->comparison_count))
        err(EXIT_USAGE, "cannot compare the bots");
    for (int i = 0; i < verdict->comparison_count; i++) {
        struct comparison *pair = &verdict->comparisons[i];
        int first = pair->bots.first;
        int second = pair->bots.second;
        bool first_leads = verdict->tournament->duel ? pair->difference > 0 : pair->difference < 0;
        pair->p = p[i];
        pair->better = pair->p >= SIGNIFICANCE ? NOBODY : first_leads ? first : second;
        verdict->alike[first][second] = verdict->alike[second][first] =
            pair->better == NOBODY && !isnan(pair->difference);
    }
}

/* Higher is better. */
static double merit(const struct verdict *verdict, int index)
{
    const struct bot_standing *bot = &verdict->bots[index];
    double figure = verdict->tournament->duel ? bot->rating.elo : -bot->score.sum;
    return isnan(figure) ? -INFINITY : figure;
}

static void rank_bots(struct verdict *verdict)
{
    int count = verdict->tournament->bot_count;
    for (int i = 0; i < count; i++) {
        verdict->bots[i].rank = 1;
        for (int other = 0; other < count; other++)
            verdict->bots[i].rank += merit(verdict, other) > merit(verdict, i) + SAME_FIGURE;
    }
    for (int rank = 1, place = 0; rank <= count; rank++) {
        for (int i = 0; i < count; i++) {
            if (verdict->bots[i].rank == rank)
                verdict->best_first[place++] = i;
        }
    }
}

struct verdict *verdict_of(const struct tournament *tournament)
{
    struct verdict *verdict = allocate(1, sizeof *verdict);
    verdict->tournament = tournament;
    count_games(verdict);
    list_comparisons(verdict);
    (tournament->duel ? judge_duels : judge_solo)(verdict);
    for (int i = 0; tournament->series > 0 && i < tournament->bot_count; i++)
        curve_measure(&verdict->bots[i].curve, tournament, i);
    tell_apart(verdict);
    rank_bots(verdict);
    return verdict;
}

const struct fixture *verdict_next_failure(const struct verdict *verdict, int bot,
                                           const struct fixture *previous)
{
    const struct tournament *tournament = verdict->tournament;
    if (verdict->bots[bot].failed == 0)
        return NULL;
    for (const struct fixture *game = previous ? previous + 1 : tournament->fixtures;
         game < end_of_games(tournament); game++) {
        const struct side_result *side = side_of(game, bot);
        if (game->state == FIXTURE_COUNTED && side->bot == bot && side->failure &&
            tells_of(tournament, game, bot))
            return game;
    }
    return NULL;
}
