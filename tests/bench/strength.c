/* `make strength`: plays the strategies in-process, and prints how well they shoot and hide. */
#include "protocol/base/flags.h"
#include "server/opponents/opponent.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* Tuning uses seeds below 10^9, so these fleets played no part in it. */
#define FIRST_SEED UINT64_C(1000000000000)

/* A move that seems the slowest so far is timed again: the machine may just have been busy. */
enum { RETIMINGS = 3, PACKED_AREA = 5 };

typedef void deployer(struct fleet *fleet, struct rng *rng);

struct figures {
    double games, sum, squares;
    double moves, micros, worst_micros;
    int occupied[BOARD_SQUARES];
};

static double now_in_micros(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static double time_move(const struct strategy *strategy, const struct board *board, uint64_t seed,
                        int *square)
{
    double start = now_in_micros();
    *square = strategy_aim_at(strategy, board, rng_start(seed, STREAM_ENEMY_SHOTS));
    return now_in_micros() - start;
}

static void play(const struct strategy *strategy, deployer *deploy, uint64_t seed,
                 struct figures *figures)
{
    struct board board = {0};
    struct rng rng = rng_start(seed, STREAM_ENEMY_FLEET);
    deploy(&board.fleet, &rng);
    while (!board_is_beaten(&board)) {
        int square = 0;
        double micros = time_move(strategy, &board, seed, &square);
        figures->micros += micros;
        for (int i = 0; i < RETIMINGS && micros > figures->worst_micros; i++)
            micros = fmin(micros, time_move(strategy, &board, seed, &square));
        figures->worst_micros = fmax(figures->worst_micros, micros);
        board_fire(&board, square);
    }
    figures->games++;
    figures->moves += board.shot_count;
    figures->sum += board.shot_count;
    figures->squares += board.shot_count * board.shot_count;
    for (int i = 0; i < FLEET_SQUARES; i++)
        figures->occupied[board.hits[i]]++;
}

/* All five ships within one area of 5x5 squares, anywhere on the board. */
static void deploy_packed(struct fleet *fleet, struct rng *rng)
{
    int top = rng_below(rng, BOARD_SIDE - PACKED_AREA + 1);
    int left = rng_below(rng, BOARD_SIDE - PACKED_AREA + 1);
    for (int ship = 0; ship < SHIP_COUNT;) {
        int line = rng_below(rng, PACKED_AREA);
        int offset = rng_below(rng, PACKED_AREA - ship_length(ship) + 1);
        bool down = rng_below(rng, 2) == 1;
        struct location bow = {top + (down ? offset : line), left + (down ? line : offset)};
        struct position position = {(uint8_t)square_at(bow), down ? DOWN : ACROSS};
        if (fleet_obstacle(fleet, ship, position) == NO_SHIP) {
            fleet->positions[ship++] = position;
        } else {
            *fleet = (struct fleet){0};
            ship = 0;
        }
    }
}

static void measure(int shooter, const char *fleets, deployer *deploy, uint64_t games)
{
    const struct strategy *strategy = &strategies[shooter];
    struct figures figures = {0};
    bool shows_progress = isatty(STDERR_FILENO);
    for (uint64_t game = 0; game < games; game++) {
        play(strategy, deploy, FIRST_SEED + game, &figures);
        if (shows_progress && game % 100 == 0)
            fprintf(stderr, "%s on %s fleets: %.0f%%, mean %.2f\033[K\r", strategy->name, fleets,
                    100 * figures.games / (double)games, figures.sum / figures.games);
    }
    double mean = figures.sum / figures.games;
    double variance = (figures.squares - figures.sum * mean) / (figures.games - 1);
    int busiest = 0;
    for (int square = 0; square < BOARD_SQUARES; square++)
        busiest = figures.occupied[square] > busiest ? figures.occupied[square] : busiest;
    printf("%-8s %-9s %7.0f %7.2f +- %.2f %9.1f %9.0f %12.1f%%\n", strategy->name, fleets,
           figures.games, mean, 1.96 * sqrt(variance / figures.games),
           figures.micros / figures.moves, figures.worst_micros, 100 * busiest / figures.games);
    fflush(stdout);
}

int main(int argc, char **argv)
{
    uint64_t games = argc > 1 ? flag_number("GAMES", argv[1], 20, INT32_MAX) : 100000;
    puts("shooter  fleets      games  shots (95% CI)   us/move  worst us  busiest cell");
    for (int shooter = 0; shooter < STRATEGY_COUNT; shooter++)
        measure(shooter, "uniform", fleet_complete, games);
    measure(STRATEGY_EXPERT, "expert's", strategies[STRATEGY_EXPERT].deploy, games / 10);
    measure(STRATEGY_EXPERT, "packed", deploy_packed, games / 10);
    return EXIT_SUCCESS;
}
