/* Part of `make strength`: plays series of games in-process, and prints how well `adaptive` learns
 * and how well it hides. Its arguments are how many series, and the names of the rows wanted. */
#include "protocol/base/base.h"
#include "protocol/strategy/strategy.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Tuning uses seeds below 10^9, so these fleets played no part in it. */
#define FIRST_SEED UINT64_C(1000000000000)

enum { GAMES = 50, WARM_UP = 10, CANDIDATES = 200 };

static const struct rules *const rules = &classic_rules;

struct volley {
    int count;
    uint16_t squares[MOST_SQUARES];
};

struct series {
    uint64_t seed;
    int game;
    uint64_t game_seed;
    struct rng rng;       /* the placer's own */
    struct habits habits; /* of the placer, as `adaptive` has them */
    struct fleet last;
};

typedef void placer(struct series *series, struct fleet *fleet);

/* Over series, each of which gives one number. */
struct mean {
    double count, sum, squares;
};

static void mean_add(struct mean *mean, double total)
{
    double value = total / (GAMES - WARM_UP);
    mean->count++;
    mean->sum += value;
    mean->squares += value * value;
}

static void mean_print(const struct mean *mean)
{
    double middle = mean->sum / mean->count;
    double variance = fmax(0, mean->squares - mean->sum * middle) / (mean->count - 1);
    printf(" %7.2f +- %.2f", middle, 1.96 * sqrt(variance / mean->count));
}

/* As `expert`, if there are no habits. */
static int shoot(const struct habits *habits, const struct fleet *fleet, uint64_t seed,
                 struct volley *volley)
{
    uint64_t words[BOARD_WORDS];
    struct board board;
    struct knowledge knowledge;
    struct rng stream = rng_start(seed, STREAM_ENEMY_SHOTS);
    board_start(&board, rules, words);
    board.fleet = *fleet;
    knowledge_start(&knowledge, rules);
    for (volley->count = 0; !board_is_beaten(&board);) {
        int square = 0;
        if (habits)
            adaptive_aim(habits, &knowledge, stream, 1, &square);
        else
            strategies[STRATEGY_EXPERT].aim(&knowledge, stream, 1, &square);
        board_fire(&board, rules, square);
        knowledge_learn(&knowledge, &board);
        volley->squares[volley->count++] = (uint16_t)square;
    }
    return volley->count;
}

static void draw_uniform(struct series *series, struct fleet *fleet)
{
    *fleet = (struct fleet){0};
    fleet_complete(rules, fleet, &series->rng);
}

static void draw_in_style(const char *name, const struct series *series, struct fleet *fleet)
{
    for (int i = 0; i < FLEET_STYLE_COUNT; i++) {
        if (strcmp(fleet_styles[i].name, name) == 0)
            fleet_in_style(&fleet_styles[i], rules, series->seed, series->game, series->game_seed,
                           fleet);
    }
}

/* When `adaptive` would reach each square if it found nothing: it knows the learner's mind, but not
 * the game's seed. */
static void foresee_search(const struct series *series, int *when)
{
    struct knowledge knowledge;
    knowledge_start(&knowledge, rules);
    for (int shot = 0; shot < 30; shot++) {
        int square = 0;
        adaptive_aim(&series->habits, &knowledge, rng_start(~series->game_seed, STREAM_ENEMY_SHOTS),
                     1, &square);
        knowledge_add(&knowledge, (struct shot){(uint16_t)square, SHOT_MISS, NO_SHIP});
        when[square] = shot - 30;
    }
}

/* The best of many fleets by the sum of a value for each square. */
static void draw_best(struct series *series, const int *values, struct fleet *fleet)
{
    int best = INT32_MIN;
    for (int i = 0; i < CANDIDATES; i++) {
        struct fleet candidate;
        draw_uniform(series, &candidate);
        int value = 0;
        for (int ship = 0; ship < rules->ship_count; ship++) {
            for (int j = 0; j < rules->lengths[ship]; j++)
                value += values[position_square(candidate.positions[ship], j)];
        }
        if (value > best) {
            best = value;
            *fleet = candidate;
        }
    }
}

static void place_against_beliefs(struct series *series, struct fleet *fleet)
{
    int when[SQUARE_LIMIT] = {0};
    foresee_search(series, when);
    draw_best(series, when, fleet);
}

/* Where the fleets so far have been least, the latest counting most. */
static void place_against_history(struct series *series, struct fleet *fleet)
{
    int values[SQUARE_LIMIT] = {0};
    for (int game = 0; game < series->game; game++) {
        for (int ship = 0; ship < rules->ship_count; ship++) {
            for (int i = 0; i < rules->lengths[ship]; i++)
                values[position_square(series->habits.fleets[game].positions[ship], i)] -=
                    1000 / (game + 3);
        }
    }
    draw_best(series, values, fleet);
}

/* Shows a habit only until it is believed, and then strikes. */
static void place_bait(struct series *series, struct fleet *fleet)
{
    if (series->habits.trust > WHOLE_SHARE / 2 && series->habits.credit >= 0)
        place_against_beliefs(series, fleet);
    else
        draw_in_style(series->game / 10 % 2 ? "edges" : "centre", series, fleet);
}

static void place_bait_fleet(struct series *series, struct fleet *fleet)
{
    if (series->game % 5 == 1)
        *fleet = series->last;
    else
        place_against_beliefs(series, fleet);
}

/* The styles from here on were thought up after the tuning. */
typedef bool condition(const struct series *series, struct position position, int length);

static void draw_where(struct series *series, condition *holds, struct fleet *fleet)
{
    for (int ship = 0; ship < rules->ship_count;) {
        if (ship == 0)
            *fleet = (struct fleet){0};
        do
            fleet->positions[ship] = position_at_random(rules, ship, &series->rng);
        while (!holds(series, fleet->positions[ship], rules->lengths[ship]));
        ship = fleet_obstacle(rules, fleet, ship, fleet->positions[ship]) == NO_SHIP ? ship + 1 : 0;
    }
}

static bool avoids_diagonals(const struct series *series, struct position position, int length)
{
    (void)series;
    for (int i = 0; i < length; i++) {
        struct location at = square_location(position_square(position, i));
        if (at.row == at.column || at.row + at.column == rules->rows - 1)
            return false;
    }
    return true;
}

static bool is_above_diagonal(const struct series *series, struct position position, int length)
{
    (void)series;
    struct location stern = square_location(position_square(position, length - 1));
    return stern.row + stern.column < rules->rows;
}

static bool is_parallel(const struct series *series, struct position position, int length)
{
    (void)length;
    return position_heading(position) == (series->game_seed % 2 ? ACROSS : DOWN);
}

static bool avoids_last_fleet(const struct series *series, struct position position, int length)
{
    for (int i = 0; i < length; i++) {
        if (fleet_ship_at(rules, &series->last, position_square(position, i)) != NO_SHIP)
            return false;
    }
    return true;
}

static void place_off_diagonals(struct series *series, struct fleet *fleet)
{
    draw_where(series, avoids_diagonals, fleet);
}

static void place_in_triangle(struct series *series, struct fleet *fleet)
{
    draw_where(series, is_above_diagonal, fleet);
}

static void place_parallel(struct series *series, struct fleet *fleet)
{
    draw_where(series, is_parallel, fleet);
}

static void place_afresh(struct series *series, struct fleet *fleet)
{
    draw_where(series, avoids_last_fleet, fleet);
}

/* The two smallest ships have one hiding place each, all series long. */
static void place_pets(struct series *series, struct fleet *fleet)
{
    draw_in_style("same", series, fleet);
    for (int ship = CARRIER; ship <= FRIGATE; ship++)
        fleet->positions[ship] = (struct position){0};
    fleet_complete(rules, fleet, &series->rng);
}

/* The last fleet, with each ship moved by up to a square each way. */
static void place_nudged(struct series *series, struct fleet *fleet)
{
    draw_uniform(series, fleet);
    if (series->game == 0)
        return;
    *fleet = series->last;
    for (int ship = 0; ship < rules->ship_count; ship++) {
        struct fleet moved = *fleet;
        struct location bow = square_location(position_bow(moved.positions[ship]));
        bow.row += rng_below(&series->rng, 3) - 1;
        bow.column += rng_below(&series->rng, 3) - 1;
        if (!rules_have(rules, bow))
            continue;
        moved.positions[ship] =
            position_at(square_at(bow), position_heading(moved.positions[ship]));
        *fleet = fleet_misplaced(rules, &moved) == NO_SHIP ? moved : *fleet;
    }
}

static const struct row {
    const char *name;
    placer *place; /* NULL for the style of that name */
} other_rows[] = {
    {"contrary", place_against_beliefs},
    {"elsewhere", place_against_history},
    {"bait", place_bait},
    {"bait-fleet", place_bait_fleet},
    {"diagonals", place_off_diagonals},
    {"triangle", place_in_triangle},
    {"parallel", place_parallel},
    {"afresh", place_afresh},
    {"pets", place_pets},
    {"nudged", place_nudged},
};

static void start_game(struct series *series, int game)
{
    series->game = game;
    series->game_seed = siphash(series->seed, 1, (uint64_t)game);
    series->rng = rng_start(series->game_seed, STREAM_OWN_FLEET);
}

struct figures {
    struct mean expert, adaptive, gap;
    double moves, seconds;
};

static void play_series(struct row row, uint64_t seed, struct figures *figures)
{
    struct series series = {.seed = seed};
    int expert = 0;
    int adaptive = 0;
    habits_start(&series.habits, rules);
    for (int game = 0; game < GAMES; game++) {
        struct fleet fleet = {0};
        struct volley shots;
        start_game(&series, game);
        if (row.place)
            row.place(&series, &fleet);
        else
            draw_in_style(row.name, &series, &fleet);
        if (game >= WARM_UP) {
            expert += shoot(NULL, &fleet, series.game_seed, &shots);
            clock_t start = clock();
            adaptive += shoot(&series.habits, &fleet, series.game_seed, &shots);
            figures->seconds += (double)(clock() - start) / CLOCKS_PER_SEC;
        }
        habits_learn(&series.habits, &fleet, NULL, 0, NULL);
        series.last = fleet;
    }
    figures->moves += adaptive;
    mean_add(&figures->expert, expert);
    mean_add(&figures->adaptive, adaptive);
    mean_add(&figures->gap, adaptive - expert);
}

static void measure(struct row row, uint64_t count)
{
    struct figures figures = {0};
    for (uint64_t i = 0; i < count; i++)
        play_series(row, FIRST_SEED + i, &figures);
    printf("%-12s", row.name);
    mean_print(&figures.expert);
    mean_print(&figures.adaptive);
    mean_print(&figures.gap);
    printf(" %8.0f\n", 1e6 * figures.seconds / figures.moves);
    fflush(stdout);
}

/* The first side is `adaptive`. Equal shots are a draw, which is no win. */
static void play_duels(bool rival_adapts, uint64_t seed, struct mean means[3])
{
    struct habits habits[SIDE_COUNT];
    int totals[3] = {0};
    habits_start(&habits[0], rules);
    habits_start(&habits[1], rules);
    for (int game = 0; game < GAMES; game++) {
        struct rng rng = rng_start(siphash(seed, 2, (uint64_t)game), STREAM_OWN_FLEET);
        struct fleet fleets[SIDE_COUNT] = {0};
        struct volley shots[SIDE_COUNT];
        adaptive_deploy(&habits[0], &fleets[0], &rng);
        if (rival_adapts)
            adaptive_deploy(&habits[1], &fleets[1], &rng);
        else
            strategies[STRATEGY_EXPERT].deploy(rules, &fleets[1], &rng);
        int own = shoot(&habits[0], &fleets[1], rng_next(&rng), &shots[0]);
        int rival = shoot(rival_adapts ? &habits[1] : NULL, &fleets[0], rng_next(&rng), &shots[1]);
        for (int side = 0; side <= (int)rival_adapts; side++)
            habits_learn(&habits[side], &fleets[!side], shots[!side].squares,
                         own < rival ? own : rival, &fleets[side]);
        totals[0] += game >= WARM_UP ? rival : 0;
        totals[1] += game >= WARM_UP ? own : 0;
        totals[2] += game >= WARM_UP && own < rival ? 100 : 0;
    }
    for (int i = 0; i < 3; i++)
        mean_add(&means[i], totals[i]);
}

static void measure_duels(const char *name, bool rival_adapts, uint64_t count)
{
    struct mean means[3] = {0};
    for (uint64_t i = 0; i < count; i++)
        play_duels(rival_adapts, FIRST_SEED + i, means);
    printf("%-12s", name);
    for (int i = 0; i < 3; i++)
        mean_print(&means[i]);
    puts("  (the rival's shots, its own, % won)");
    fflush(stdout);
}

static bool is_wanted(const char *name, int argc, char **argv)
{
    for (int i = 2; i < argc; i++) {
        if (strcmp(argv[i], name) == 0)
            return true;
    }
    return argc <= 2;
}

int main(int argc, char **argv)
{
    uint64_t count = argc > 1 ? flag_number("SERIES", argv[1], 2, INT32_MAX) : 200;
    puts("fleets                expert        adaptive      difference  us/move");
    for (int i = 0; i < FLEET_STYLE_COUNT; i++) {
        if (is_wanted(fleet_styles[i].name, argc, argv))
            measure((struct row){fleet_styles[i].name, NULL}, count);
    }
    for (size_t i = 0; i < sizeof other_rows / sizeof *other_rows; i++) {
        if (is_wanted(other_rows[i].name, argc, argv))
            measure(other_rows[i], count);
    }
    if (is_wanted("duel-expert", argc, argv))
        measure_duels("duel-expert", false, count);
    if (is_wanted("duel-itself", argc, argv))
        measure_duels("duel-itself", true, count);
    return EXIT_SUCCESS;
}
