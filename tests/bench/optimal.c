/* `make optimal`: solves tiny games exactly, and prints how far `expert` is from the best possible
 * play. Every legal fleet is equally likely, and the rules are otherwise the classic ones. */
#include "protocol/base/base.h"
#include "protocol/games/rng.h"
#include "protocol/strategy/strategy.h"

#include <stdio.h>
#include <stdlib.h>

enum { SHIPS = 2, MOST_FLEETS = 1024, SEEDS = 50, TABLE_SIZE = 1 << 24 };

/* The answers to a shot. A sinking is ANSWER_SUNK plus the ship. */
enum { ANSWER_MISS, ANSWER_HIT, ANSWER_SUNK, ANSWERS = ANSWER_SUNK + SHIPS };

/* A set of squares has a bit for each square's index. */
struct candidate {
    struct fleet fleet;
    uint32_t ships[SHIPS], all;
    uint64_t hash;
};

struct solver {
    struct rules rules;
    int count;
    struct candidate candidates[MOST_FLEETS];
    /* The states that have been solved, by a hash of 64 bits. A new one replaces an old one. */
    uint64_t keys[TABLE_SIZE];
    uint16_t misses[TABLE_SIZE];
};

/* The fleets that agree with the answers so far, and the squares that were hit. */
struct state {
    int count;
    uint16_t fleets[MOST_FLEETS];
    uint32_t hits;
};

static void add_candidate(struct solver *solver, struct fleet fleet)
{
    const struct rules *rules = &solver->rules;
    if (solver->count == MOST_FLEETS)
        abort();
    struct candidate *candidate = &solver->candidates[solver->count++];
    *candidate = (struct candidate){.fleet = fleet, .hash = siphash(0, 0, (uint64_t)solver->count)};
    for (int ship = 0; ship < rules->ship_count; ship++) {
        for (int i = 0; i < rules->lengths[ship]; i++) {
            int index = rules_index_of(rules, position_square(fleet.positions[ship], i));
            candidate->ships[ship] |= 1U << (unsigned)index;
        }
        candidate->all |= candidate->ships[ship];
    }
}

static void list_fleets(struct solver *solver, struct fleet fleet, int ship)
{
    const struct rules *rules = &solver->rules;
    if (ship == rules->ship_count) {
        add_candidate(solver, fleet);
        return;
    }
    for (int number = 0; number < position_count(rules, ship); number++) {
        fleet.positions[ship] = position_numbered(rules, ship, number);
        if (fleet_obstacle(rules, &fleet, ship, fleet.positions[ship]) == NO_SHIP)
            list_fleets(solver, fleet, ship + 1);
    }
}

static int answer_of(const struct candidate *candidate, uint32_t hits, uint32_t shot)
{
    for (int ship = 0; ship < SHIPS; ship++) {
        if (candidate->ships[ship] & shot)
            return candidate->ships[ship] & ~(hits | shot) ? ANSWER_HIT : ANSWER_SUNK + ship;
    }
    return ANSWER_MISS;
}

static int fewest_misses(struct solver *solver, const struct state *state);

/* The misses, summed over the state's fleets, if `shot` is next and the play after it is the best.
 * It stops counting once it has reached `enough`. */
static int misses_after(struct solver *solver, const struct state *state, uint32_t shot, int enough)
{
    int misses = 0;
    for (int answer = ANSWERS - 1; answer >= 0 && misses < enough; answer--) {
        struct state next;
        next.count = 0;
        next.hits = state->hits | (answer == ANSWER_MISS ? 0 : shot);
        for (int i = 0; i < state->count; i++) {
            if (answer_of(&solver->candidates[state->fleets[i]], state->hits, shot) == answer)
                next.fleets[next.count++] = state->fleets[i];
        }
        misses += (answer == ANSWER_MISS ? next.count : 0) + fewest_misses(solver, &next);
    }
    return misses;
}

static int fewest_misses(struct solver *solver, const struct state *state)
{
    if (state->count <= 1)
        return 0;
    uint64_t key = dice_next(&(struct dice){state->hits});
    uint32_t possible = 0, certain = ~state->hits;
    for (int i = 0; i < state->count; i++) {
        const struct candidate *candidate = &solver->candidates[state->fleets[i]];
        key += candidate->hash;
        possible |= candidate->all & ~state->hits;
        certain &= candidate->all;
    }
    if (solver->keys[key % TABLE_SIZE] == key)
        return solver->misses[key % TABLE_SIZE];
    int fewest = possible != 0 ? UINT16_MAX : 0;
    for (uint32_t shots = certain != 0 ? certain : possible; shots != 0; shots &= shots - 1) {
        int misses = misses_after(solver, state, shots & (0 - shots), fewest);
        fewest = misses < fewest ? misses : fewest;
    }
    solver->keys[key % TABLE_SIZE] = key;
    solver->misses[key % TABLE_SIZE] = (uint16_t)fewest;
    return fewest;
}

/* Fires where a ship is likeliest, by the odds of HINT. The seed decides ties. */
static void aim_greedily(const struct knowledge *knowledge, struct rng stream, int count,
                         int *squares)
{
    const struct rules *rules = &knowledge->rules;
    struct odds odds;
    (void)count;
    odds_work_out(knowledge, &odds);
    int first = rng_below(&stream, rules_squares(rules));
    *squares = rules_square_numbered(rules, first);
    for (int i = 1; i < rules_squares(rules); i++) {
        int square = rules_square_numbered(rules, (first + i) % rules_squares(rules));
        *squares = odds.of_ship[square] > odds.of_ship[*squares] ? square : *squares;
    }
}

/* Against every fleet, with each of some seeds. */
static double mean_shots(const struct solver *solver, aimer *aim)
{
    const struct rules *rules = &solver->rules;
    int shots = 0;
    for (int game = 0; game < SEEDS * solver->count; game++) {
        uint64_t words[BOARD_WORDS];
        struct board board;
        struct knowledge knowledge;
        board_start(&board, rules, words);
        board.fleet = solver->candidates[game / SEEDS].fleet;
        for (knowledge_start(&knowledge, rules); !board_is_beaten(&board); shots++) {
            int square = 0;
            aim(&knowledge, rng_start((uint64_t)game % SEEDS, STREAM_ENEMY_SHOTS), 1, &square);
            board_fire(&board, rules, square);
            knowledge_learn(&knowledge, &board);
        }
    }
    return (double)shots / (SEEDS * solver->count);
}

static void report(const struct rules *rules)
{
    struct solver *solver = calloc(1, sizeof *solver);
    if (!solver)
        abort();
    solver->rules = *rules;
    list_fleets(solver, (struct fleet){0}, 0);
    struct state start = {.count = solver->count};
    for (int i = 0; i < start.count; i++)
        start.fleets[i] = (uint16_t)i;
    double best = rules_fleet_squares(rules) + (double)fewest_misses(solver, &start) / start.count;
    printf("%dx%d %7.3f %7.3f %7.3f %7d ", rules->rows, rules->columns, best,
           mean_shots(solver, strategies[STRATEGY_EXPERT].aim), mean_shots(solver, aim_greedily),
           start.count);
    for (int ship = 0; ship < rules->ship_count; ship++)
        printf(" %d", rules->lengths[ship]);
    putchar('\n');
    free(solver);
}

int main(void)
{
    static const struct rules games[] = {
        {.rows = 5, .columns = 5, .ship_count = 1, .lengths = {3}},
        {.rows = 4, .columns = 5, .ship_count = 1, .lengths = {2}},
        {.rows = 4, .columns = 4, .ship_count = 2, .lengths = {3, 2}},
        {.rows = 5, .columns = 5, .ship_count = 2, .lengths = {5, 4}},
    };
    setvbuf(stdout, NULL, _IOLBF, 0);
    puts("size   best  expert  greedy  fleets  ships");
    for (size_t i = 0; i < COUNT_OF(games); i++)
        report(&games[i]);
    return EXIT_SUCCESS;
}
