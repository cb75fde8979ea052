/* `make verdicts`: how often the verdicts of protocol/rating are wrong, by seeded simulation. */
#include "clients/arena/statistics.h"
#include "protocol/base/base.h"
#include "protocol/games/battleship/battleship.h"
#include "protocol/games/robots.h"
#include "protocol/strategy/strategy.h"
#include "tests/support/simulation.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { EXPERT_GAMES = 2000, SWEEP_GAMES = 100000, WORST = 100, LARGEST_FIELD = 256, RUNS = 10000 };
enum { ROBOTS_WORST = 5000 };

/* Standard errors between the hypotheses of a fixed-size test with 5% errors each, squared. */
#define FIXED_SIZE 10.822

static int expert_scores[EXPERT_GAMES], sweep_scores[SWEEP_GAMES];
static double expert_mean, sweep_mean;
static double points[LARGEST_FIELD * LARGEST_FIELD];

static int play_expert(uint64_t seed)
{
    uint64_t words[BOARD_WORDS];
    struct board board;
    struct knowledge knowledge;
    struct rng rng = rng_start(seed, STREAM_ENEMY_FLEET);
    board_start(&board, &classic_rules, words);
    knowledge_start(&knowledge, &classic_rules);
    fleet_complete(&classic_rules, &board.fleet, &rng);
    for (int square = 0; !board_is_beaten(&board);) {
        strategies[STRATEGY_EXPERT].aim(&knowledge, rng_start(seed, STREAM_ENEMY_SHOTS), 1,
                                        &square);
        board_fire(&board, &classic_rules, square);
        knowledge_learn(&knowledge, &board);
    }
    return board.shot_count;
}

static int play_sweep(uint64_t seed)
{
    const struct rules *rules = &classic_robot_rules;
    struct robot robots[MOST_ROBOTS];
    struct rng rng = rng_start(seed, STREAM_ROBOTS);
    int shots = 0;
    robots_deploy(rules, robots, &rng);
    while (robots_operational(rules, robots) > 0) {
        int square = rules_square_numbered(rules, shots++ % rules_squares(rules));
        robots_fire(rules, robots, square_location(square), NO_SQUARE, &rng);
    }
    return shots;
}

static void play_real_games(void)
{
    for (int i = 0; i < EXPERT_GAMES; i++) {
        expert_scores[i] = play_expert((uint64_t)i);
        expert_mean += expert_scores[i] / (double)EXPERT_GAMES;
    }
    for (int i = 0; i < SWEEP_GAMES; i++) {
        sweep_scores[i] = play_sweep((uint64_t)i);
        sweep_mean += sweep_scores[i] / (double)SWEEP_GAMES;
    }
}

/* Bots, each of which gives the score of one game. WORST is a failure. */

static double expert(void)
{
    return expert_scores[(int)(simulated_uniform() * EXPERT_GAMES)];
}

static double sweeper(void)
{
    return sweep_scores[(int)(simulated_uniform() * SWEEP_GAMES)];
}

static double failing(void)
{
    return simulated_uniform() < 0.05 ? WORST : expert();
}

static double resigning(void)
{
    double shots = expert();
    return shots > 35 ? WORST : shots;
}

static double better_expert(void)
{
    return expert() - 2;
}

static double better_sweeper(void)
{
    return fmax(sweeper() - 2, classic_robot_rules.robots);
}

static double peeker(void)
{
    return rules_fleet_squares(&classic_rules);
}

static double robot_peeker(void)
{
    return 2 * classic_robot_rules.robots;
}

static double wasteful_peeker(void)
{
    return 25 + floor(simulated_uniform() * 11);
}

static double rare_peeker(void)
{
    return simulated_uniform() < 0.1 ? rules_fleet_squares(&classic_rules) : expert();
}

/* What one bot saves on another in a game; 0 on average. */

static double between_experts(void)
{
    double first = expert();
    return expert() - first;
}

static double against_failing(void)
{
    return failing() - expert() - 0.05 * (WORST - expert_mean);
}

static double between_twins_but_for_failures(void)
{
    return (simulated_uniform() < 0.02 ? WORST - expert() : 0) - 0.02 * (WORST - expert_mean);
}

static bool solo_false_verdict(int bots, int games)
{
    struct sample pairs[SIMULATED_BOTS * SIMULATED_BOTS / 2] = {0};
    double scores[SIMULATED_BOTS], least = 1;
    for (int game = 0; game < games; game++) {
        for (int i = 0, pair = 0; i < bots; i++) {
            scores[i] = expert();
            for (int j = 0; j < i; j++)
                sample_add(&pairs[pair++], scores[i] - scores[j]);
        }
    }
    int count = bots * (bots - 1) / 2;
    for (int pair = 0; pair < count; pair++) {
        pairs[pair].failure_cost = WORST - expert_mean;
        least = fmin(least, sample_p_value(pairs[pair]));
    }
    return least * count < SIGNIFICANCE; /* the first step of Holm's method */
}

static void false_verdicts(const char *name, int bots, struct simulated_duels *duels)
{
    static const int game_counts[] = {2, 6, 20, 100};
    int runs = bots > 5 ? RUNS / 10 : RUNS * 40 / (bots * bots);
    printf("  %-28s %2d bots", name, bots);
    for (size_t i = 0; i < COUNT_OF(game_counts); i++) {
        int wrong = 0;
        if (duels) {
            duels->count = bots;
            duels->games = game_counts[i];
        }
        for (int run = 0; run < runs; run++)
            wrong +=
                duels ? simulated_false_verdict(duels) : solo_false_verdict(bots, game_counts[i]);
        printf(" %5.1f%%", 100.0 * wrong / runs);
    }
    printf("  (%d runs)\n", runs);
}

static void report_false_verdicts(void)
{
    static const double equal[SIMULATED_BOTS], hopeless[SIMULATED_BOTS] = {-2000},
                                               strong[SIMULATED_BOTS] = {500};
    puts("Runs with any false verdict among identical bots, at 2, 6, 20 and 100 games (a pair)");
    static const int fields[] = {2, 5, 30};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        false_verdicts("solo", fields[i], NULL);
        false_verdicts("duel", fields[i], &(struct simulated_duels){.elo = equal});
    }
    false_verdicts("duel, 30% draws", 5, &(struct simulated_duels){.elo = equal, .draws = 0.3});
    false_verdicts("duel, one hopeless", 3, &(struct simulated_duels){.elo = hopeless});
    false_verdicts("duel, sparse", 8, &(struct simulated_duels){0, 0, SCHEDULE_SPARSE, 0, equal});
    false_verdicts("gauntlet", 5, &(struct simulated_duels){0, 0, SCHEDULE_GAUNTLET, 0, equal});
    false_verdicts("gauntlet of a strong bot", 3,
                   &(struct simulated_duels){0, 0, SCHEDULE_GAUNTLET, 0, strong});
}

struct failing_bot {
    double (*finish)(void);
    double mean; /* of its finished games */
    double worst;
    double failure_rate;
    bool is_compared; /* Its score is taken less that of a like bot which never fails. */
};

/* Returns one run's scores, with the cost of a failure as the arena sets it. */
static struct sample run_failing(const struct failing_bot *bot, int games)
{
    struct sample scores = {0}, finished = {0};
    while (scores.count < games) {
        double shots = bot->worst;
        if (simulated_uniform() >= bot->failure_rate)
            sample_add(&finished, shots = bot->finish());
        sample_add(&scores, shots - (bot->is_compared ? bot->finish() : 0));
    }
    if (bot->finish == expert || finished.count < games)
        scores.failure_cost = cost_of_failure(finished, bot->worst);
    return scores;
}

static void cover_mean(const char *name, struct failing_bot bot)
{
    static const int game_counts[] = {10, 20, 30, 100, 1000};
    double truth = bot.failure_rate * (bot.worst - bot.mean) + (bot.is_compared ? 0 : bot.mean);
    printf("  %-10s %2.0f%% failures", name, 100 * bot.failure_rate);
    for (size_t i = 0; i < COUNT_OF(game_counts); i++) {
        int plain = 0, covered = 0;
        for (int run = 0; run < RUNS; run++) {
            struct sample scores = run_failing(&bot, game_counts[i]);
            covered += fabs(sample_mean(scores) - truth) <= sample_margin(scores);
            scores.failure_cost = 0;
            plain += fabs(sample_mean(scores) - truth) <= sample_margin(scores);
        }
        printf("  %5.1f (%4.1f)", 100.0 * covered / RUNS, 100.0 * plain / RUNS);
    }
    putchar('\n');
}

/* Of the first three bots, which lie evenly about 0; so does the centre that margins refer to. */
static void cover_ratings(const char *name, int bots, int games)
{
    static const double elo[] = {100, 0, -100, -2000};
    int gaps_covered = 0, ratings_covered = 0;
    for (int run = 0; run < RUNS; run++) {
        struct rating ratings[COUNT_OF(elo)];
        struct rating_gap gaps[COUNT_OF(elo) * COUNT_OF(elo)];
        simulate_duels(&(struct simulated_duels){bots, games, .elo = elo}, points);
        if (!rate_entrants(&(struct cross_table){bots, points}, ratings, gaps))
            abort();
        double centre = (ratings[0].elo + ratings[1].elo + ratings[2].elo) / 3;
        gaps_covered += fabs(gaps[2].elo - (elo[0] - elo[2])) <= gaps[2].margin;
        ratings_covered += fabs(ratings[0].elo - centre - elo[0]) <= ratings[0].margin;
    }
    printf("  %-24s %3d games a pair: gaps %.1f%%, ratings %.1f%%\n", name, games,
           100.0 * gaps_covered / RUNS, 100.0 * ratings_covered / RUNS);
}

static void report_coverage(void)
{
    static const double rates[] = {0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 0.8};
    puts("Percent covered by the 95% intervals (and by Student's alone), at 10, 20, 30, 100 and "
         "1000 games");
    for (size_t i = 0; i < COUNT_OF(rates); i++)
        cover_mean("score", (struct failing_bot){expert, expert_mean, WORST, rates[i], false});
    for (size_t i = 0; i < COUNT_OF(rates); i++)
        cover_mean("difference", (struct failing_bot){expert, expert_mean, WORST, rates[i], true});
    cover_mean("robots", (struct failing_bot){sweeper, sweep_mean, ROBOTS_WORST, 0, false});
    cover_mean("robots", (struct failing_bot){sweeper, sweep_mean, ROBOTS_WORST, 0.05, false});
    for (int games = 10; games <= 100; games *= 10) {
        cover_ratings("3 bots", 3, games);
        cover_ratings("3 and a hopeless one", 4, games);
    }
}

static void print_sprt(const char *name, double delta, const int wrong[2], double played,
                       double fixed)
{
    printf("  %-26s by %3.0f: %4.1f%% %4.1f%% %7.0f %7.0f\n", name, delta, 100.0 * wrong[0] / RUNS,
           100.0 * wrong[1] / RUNS, played / (2 * RUNS), fixed);
}

static void solo_sprt(const char *name, double (*saving)(void), double delta)
{
    int wrong[2] = {0};
    double played = 0;
    struct sample spread = {0};
    for (int run = 0; run < RUNS; run++) {
        wrong[0] += simulate_solo_sprt(saving, 0, delta, &played) == SPRT_BETTER;
        wrong[1] += simulate_solo_sprt(saving, delta, delta, &played) == SPRT_NOT_BETTER;
        sample_add(&spread, saving());
    }
    print_sprt(name, delta, wrong, played, FIXED_SIZE * sample_variance(spread) / (delta * delta));
}

static void duel_sprt(const char *name, double draws, double elo)
{
    int wrong[2] = {0};
    double played = 0, delta = 1 / (1 + pow(10, -elo / 400)) - 0.5;
    for (int run = 0; run < RUNS; run++) {
        wrong[0] += simulate_duel_sprt(0, draws, elo, &played) == SPRT_BETTER;
        wrong[1] += simulate_duel_sprt(elo, draws, elo, &played) == SPRT_NOT_BETTER;
    }
    print_sprt(name, elo, wrong, played, FIXED_SIZE * (1 - draws) / 4 / (delta * delta));
}

static void report_sprt(void)
{
    puts("SPRT: false \"better\", false \"not better\", mean games, games of a fixed-size test");
    solo_sprt("solo", between_experts, 1);
    solo_sprt("solo", between_experts, 3);
    solo_sprt("solo", between_experts, 10);
    solo_sprt("solo, 5% failures", against_failing, 2);
    solo_sprt("solo, 5% failures", against_failing, 5);
    solo_sprt("solo, twins, 2% failures", between_twins_but_for_failures, 1);
    duel_sprt("duel", 0, 20);
    duel_sprt("duel", 0, 100);
    duel_sprt("duel", 0, 400);
    duel_sprt("duel, 30% draws", 0.3, 50);
    duel_sprt("duel, 95% draws", 0.95, 10);
}

static bool is_flagged(bool robots, double (*bot)(void), int games)
{
    int games_by_shots[WORST + 1] = {0};
    for (int game = 0; game < games; game++)
        games_by_shots[(int)bot()]++;
    return score_is_suspect(robots, games_by_shots, WORST - 1, games_by_shots[WORST]);
}

static void suspect_rates(const char *name, bool robots, double (*bot)(void))
{
    static const int game_counts[] = {1, 3, 10, 30, 100, 1000};
    printf("  %-28s", name);
    for (size_t i = 0; i < COUNT_OF(game_counts); i++) {
        int flagged = 0, runs = game_counts[i] > 100 ? RUNS / 2 : 5 * RUNS;
        for (int run = 0; run < runs; run++)
            flagged += is_flagged(robots, bot, game_counts[i]);
        printf(" %7.3f%%", 100.0 * flagged / runs);
    }
    putchar('\n');
}

static void report_suspects(void)
{
    puts("Runs flagged as suspect, at 1, 3, 10, 30, 100 and 1000 games");
    suspect_rates("expert", false, expert);
    suspect_rates("expert less 2 shots", false, better_expert);
    suspect_rates("expert, resigning after 35", false, resigning);
    suspect_rates("peeks", false, peeker);
    suspect_rates("peeks, takes 25 to 35", false, wasteful_peeker);
    suspect_rates("peeks in a tenth", false, rare_peeker);
    suspect_rates("robots: par less 2 shots", true, better_sweeper);
    suspect_rates("robots: peeks", true, robot_peeker);
}

/* The least of several timings, which leaves out the machine's own hiccups. */
static double millis_to_rate(int count, struct rating_gap *gaps)
{
    struct rating ratings[LARGEST_FIELD];
    double least = INFINITY;
    for (int i = 0; i < 10; i++) {
        clock_t start = clock();
        if (!rate_entrants(&(struct cross_table){count, points}, ratings, gaps))
            abort();
        least = fmin(least, 1e3 * (double)(clock() - start) / CLOCKS_PER_SEC);
    }
    return least;
}

static void time_ratings(const char *name, enum schedule schedule, int games, double spread)
{
    printf("  %-36s", name);
    for (int count = 200; count <= LARGEST_FIELD; count += LARGEST_FIELD - 200) {
        double elo[LARGEST_FIELD];
        for (int i = 0; i < count; i++)
            elo[i] = spread * (2 * simulated_uniform() - 1);
        simulate_duels(&(struct simulated_duels){count, games, schedule, 0, elo}, points);
        printf(" %5.2f", millis_to_rate(count, NULL));
    }
    putchar('\n');
}

static void time_gaps(void)
{
    enum { BOTS = 64 };
    static struct rating_gap gaps[BOTS * BOTS];
    double elo[BOTS];
    for (int i = 0; i < BOTS; i++)
        elo[i] = 10 * i;
    simulate_duels(&(struct simulated_duels){BOTS, 1, .elo = elo}, points);
    printf("Milliseconds with the gaps, for 64 players and 1 game a pair: %.0f\n",
           millis_to_rate(BOTS, gaps));
}

static void report_speed(void)
{
    puts("Milliseconds to rate 200 and 256 players");
    time_ratings("50 games a pair, 800 Elo each way", SCHEDULE_ALL, 50, 800);
    time_ratings("1 game a pair, 800 Elo each way", SCHEDULE_ALL, 1, 800);
    time_ratings("50 games a pair, all perfect", SCHEDULE_ALL, 50, 1e7);
    time_ratings("1 game a pair, all perfect", SCHEDULE_ALL, 1, 1e7);
    time_ratings("sparse, all perfect", SCHEDULE_SPARSE, 50, 1e7);
    time_ratings("gauntlet", SCHEDULE_GAUNTLET, 50, 800);
}

int main(void)
{
    report_speed();
    time_gaps();
    play_real_games();
    report_false_verdicts();
    report_coverage();
    report_sprt();
    report_suspects();
    return EXIT_SUCCESS;
}
