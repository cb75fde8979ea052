/* `make strength`: plays the strategies in-process, and prints how well they shoot and hide. */
#include "protocol/base/base.h"
#include "protocol/games/battleship/battleship.h"
#include "protocol/strategy/strategy.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Tuning uses seeds below 10^9, so these fleets played no part in it. */
#define FIRST_SEED UINT64_C(1000000000000)

/* What seems the slowest so far is timed again: the machine may just have been busy. */
enum { RETIMINGS = 3, PACKED_AREA = 5 };

typedef bool deployer(const struct rules *rules, struct fleet *fleet, struct rng *rng);

struct tally {
    double sum, squares;
};

struct figures {
    double games, moves, micros, worst_micros;
    struct tally shots, rounds;
    int occupied[SQUARE_LIMIT];
};

/* One shooter at one fleet. It is not fired back at, so its salvos keep their size. */
struct range {
    const struct strategy *strategy;
    struct rng stream;
    struct knowledge knowledge;
    struct board board;
    uint64_t words[BOARD_WORDS];
};

static double now_in_micros(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void range_start(struct range *range, int shooter, const struct rules *rules,
                        deployer *deploy, uint64_t seed)
{
    struct rng rng = rng_start(seed, STREAM_ENEMY_FLEET);
    range->strategy = &strategies[shooter];
    range->stream = rng_start(seed, STREAM_ENEMY_SHOTS);
    knowledge_start(&range->knowledge, rules);
    board_start(&range->board, rules, range->words);
    if (!deploy(rules, &range->board.fleet, &rng))
        abort();
}

static int shots_due(const struct knowledge *knowledge)
{
    const struct rules *rules = &knowledge->rules;
    int size = rules->turn != TURN_SALVO ? 1 : rules->salvo > 0 ? rules->salvo : rules->ship_count;
    int untried = rules_squares(rules) - knowledge->shot_count;
    return size < untried ? size : untried;
}

/* A move is a shot, or a salvo. */
static void make_move(struct range *range)
{
    int squares[LARGEST_SALVO], due = shots_due(&range->knowledge);
    range->strategy->aim(&range->knowledge, range->stream, due, squares);
    for (int i = 0; i < due; i++) {
        board_fire(&range->board, &range->knowledge.rules, squares[i]);
        knowledge_learn(&range->knowledge, &range->board);
    }
}

static void take_turn(struct range *range)
{
    do
        make_move(range);
    while (range->knowledge.run > 0 && !board_is_beaten(&range->board));
}

/* The longest run that the rules allow: each shot is worked out, and then a hit is made for it. */
static void take_perfect_turn(struct range *range)
{
    const struct rules *rules = &range->knowledge.rules;
    for (int ship = 0; ship < rules->ship_count; ship++) {
        for (int i = 0; i < rules->lengths[ship]; i++) {
            int unused = 0;
            range->strategy->aim(&range->knowledge, range->stream, 1, &unused);
            board_fire(&range->board, rules,
                       position_square(range->board.fleet.positions[ship], i));
            knowledge_learn(&range->knowledge, &range->board);
        }
    }
}

static void time_step(struct range *range, void (*step)(struct range *), struct figures *figures)
{
    const struct range before = *range;
    double least = INFINITY;
    for (int i = 0; i <= RETIMINGS && least > figures->worst_micros; i++) {
        *range = before;
        double start = now_in_micros();
        step(range);
        least = fmin(least, now_in_micros() - start);
    }
    figures->moves++;
    figures->micros += least;
    figures->worst_micros = fmax(figures->worst_micros, least);
}

static void tally_add(struct tally *tally, double value)
{
    tally->sum += value;
    tally->squares += value * value;
}

static void tally_print(struct tally tally, double games)
{
    double mean = tally.sum / games, variance = (tally.squares - tally.sum * mean) / (games - 1);
    printf(" %7.2f +- %.2f", mean, 1.96 * sqrt(variance / games));
}

static void play(struct range *range, void (*step)(struct range *), struct figures *figures)
{
    double moves_before = figures->moves;
    while (!board_is_beaten(&range->board))
        time_step(range, step, figures);
    figures->games++;
    tally_add(&figures->shots, range->board.shot_count);
    tally_add(&figures->rounds, figures->moves - moves_before);
    for (int i = 0; i < range->knowledge.hit_count; i++)
        figures->occupied[range->knowledge.hits[i].square]++;
}

/* All five classic ships within one area of 5x5 squares, anywhere on the board. */
static bool deploy_packed(const struct rules *rules, struct fleet *fleet, struct rng *rng)
{
    int top = rng_below(rng, rules->rows - PACKED_AREA + 1);
    int left = rng_below(rng, rules->columns - PACKED_AREA + 1);
    for (int ship = 0; ship < rules->ship_count;) {
        int line = rng_below(rng, PACKED_AREA);
        int offset = rng_below(rng, PACKED_AREA - rules->lengths[ship] + 1);
        bool down = rng_below(rng, 2) == 1;
        struct location bow = {top + (down ? offset : line), left + (down ? line : offset)};
        struct position position = position_at(square_at(bow), down ? DOWN : ACROSS);
        if (fleet_obstacle(rules, fleet, ship, position) == NO_SHIP) {
            fleet->positions[ship++] = position;
        } else {
            *fleet = (struct fleet){0};
            ship = 0;
        }
    }
    return true;
}

static struct figures measure(int shooter, const struct rules *rules, const char *fleets,
                              deployer *deploy, uint64_t games)
{
    struct figures figures = {0};
    bool shows_progress = isatty(STDERR_FILENO);
    for (uint64_t game = 0; game < games; game++) {
        struct range range;
        range_start(&range, shooter, rules, deploy, FIRST_SEED + game);
        play(&range, make_move, &figures);
        if (shows_progress && game % 100 == 0)
            fprintf(stderr, "%s on %s fleets: %.0f%%, mean %.2f\033[K\r", strategies[shooter].name,
                    fleets, 100 * figures.games / (double)games, figures.shots.sum / figures.games);
    }
    printf("%-8s %-9s %7.0f", strategies[shooter].name, fleets, figures.games);
    tally_print(figures.shots, figures.games);
    printf(" %9.1f %9.0f", figures.micros / figures.moves, figures.worst_micros);
    return figures;
}

static void report_classic_row(int shooter, const char *fleets, deployer *deploy, uint64_t games)
{
    struct figures figures = measure(shooter, &classic_rules, fleets, deploy, games);
    int busiest = 0;
    for (int square = 0; square < SQUARE_LIMIT; square++)
        busiest = figures.occupied[square] > busiest ? figures.occupied[square] : busiest;
    printf(" %12.1f%%\n", 100 * busiest / figures.games);
}

static void report_classic(uint64_t games)
{
    puts("shooter  fleets      games  shots (95% CI)   us/move  worst us  busiest cell");
    for (int shooter = 0; shooter < STRATEGY_COUNT; shooter++)
        report_classic_row(shooter, "uniform", fleet_complete, games);
    report_classic_row(STRATEGY_EXPERT, "expert's", strategies[STRATEGY_EXPERT].deploy, games / 10);
    report_classic_row(STRATEGY_EXPERT, "packed", deploy_packed, games / 10);
}

static void report_presets(uint64_t games)
{
    puts("shooter  rules       games  shots (95% CI)   us/move  worst us  rounds (95% CI)");
    for (const struct preset *preset = battleship_kind.presets; preset->name; preset++) {
        for (int shooter = 0; shooter < STRATEGY_COUNT; shooter++) {
            struct figures figures =
                measure(shooter, preset->rules, preset->name, fleet_complete, games);
            if (preset->rules->turn == TURN_SALVO)
                tally_print(figures.rounds, figures.games);
            putchar('\n');
        }
    }
}

static double worst_turn(int shooter, const struct rules *rules, uint64_t games)
{
    struct figures figures = {0};
    struct range range;
    for (uint64_t game = 0; game < games; game++) {
        range_start(&range, shooter, rules, fleet_complete, FIRST_SEED + game);
        play(&range, take_turn, &figures);
        if (rules->turn == TURN_AGAIN) {
            range_start(&range, shooter, rules, fleet_complete, FIRST_SEED + game);
            time_step(&range, take_perfect_turn, &figures);
        }
    }
    return figures.worst_micros;
}

#define LONGEST "size=26 fleet=26,26,26,26,26,26,26,26,26,26,26,26,26,26,26"
#define VARIED "size=26 fleet=16,15,14,13,12,11,10,9,8,7,6,5,4,3,2"

static void report_extremes(uint64_t games)
{
    static const char *const extremes[] = {
        LONGEST " turn=again",
        LONGEST " turn=again tell=hit",
        LONGEST " turn=again tell=ship",
        LONGEST " salvo=50",
        VARIED " turn=again",
        VARIED " turn=again tell=hit touch=no",
        VARIED " salvo=50",
        VARIED " salvo=50 tell=hit",
        VARIED " salvo=50 tell=ship touch=no",
        "size=26 fleet=2,2,2,2,2,2,2,2,2,2,2,2,2,2,2 salvo=50 tell=hit",
        "size=26 salvo=50",
        "size=26 turn=again",
        "fleet=5,4,4,3,3,3,2,2,2,2,1,1,1,1,1 salvo=50 tell=hit",
        "fleet=5,5,5,5,4,4,4,4,3,3,3,2,2,2,2 turn=again tell=hit",
        "turn=again",
    };
    puts("worst us for a whole turn\n  random  hunter  expert  rules");
    for (size_t i = 0; i < COUNT_OF(extremes); i++) {
        struct rule_options options;
        struct refusal why;
        if (!rule_options_parse(&options, &battleship_kind, text_of(extremes[i]), &why))
            abort();
        for (int shooter = 0; shooter < STRATEGY_COUNT; shooter++)
            printf("%8.0f", worst_turn(shooter, &options.rules, games));
        printf("  %s\n", extremes[i]);
    }
}

int main(int argc, char **argv)
{
    bool only_variants = argc > 1 && strcmp(argv[1], "variants") == 0;
    const char *number = argv[argc > 1 ? 1 + only_variants : argc];
    uint64_t games = number ? flag_number("GAMES", number, 20, INT32_MAX) : 100000;
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (!only_variants)
        report_classic(games);
    report_presets(games / 10);
    report_extremes(1 + games / 5000);
    return EXIT_SUCCESS;
}
