/* The checks that count how often something happens.
 *
 * On a right server each count is binomial, and it is refused only if one as far out on its side
 * has a chance under 1 in 10^8. There are 25 + 1 counts of starts, 25 + 24 + 3 of jumps that are
 * judged up to 5 times, 1 after misses and 1 of collisions: 288 with two sides each, so under 5.8
 * in 10^6 in all.
 *
 * Four times, half of 20 draws are asked to differ. Even from only 256 values, ten repeats
 * have a chance under C(19,10) * (19/256)^10, which is 4.7 in 10^7. A fleet is also asked to lie
 * both ways and to reach each edge; see chance_of_fleets. With land_on_bare in script.c, the sum is
 * under 1 in 100,000. */
#include "clients/conform/internal.h"

#include "protocol/games/rng.h"

#include <math.h>

#define UNLIKELY 1e-8
#define SUSPECT 0.01

enum { BATCH = 25, DRAWS = 20, START_GAMES = 200, JUMP_GAMES = 600, COLLISION_GAMES = 150 };

/* The chance of a count from `from` to `to`, in so many tries. */
static double binomial(int from, int to, int tries, double chance)
{
    double sum = 0;
    for (int k = from; k <= to; k++)
        sum += exp(lgamma(tries + 1) - lgamma(k + 1) - lgamma(tries - k + 1) + k * log(chance) +
                   (tries - k) * log1p(-chance));
    return sum;
}

/* Returns true if the count is high enough to be worth more games. */
static bool judge_count(struct trial *trial, int count, int tries, double chance, const char *what,
                        const char *where)
{
    if (!trial_goes_on(trial))
        return false;
    double as_high = binomial(count, tries, tries, chance);
    if (as_high >= UNLIKELY && binomial(0, count, tries, chance) >= UNLIKELY)
        return as_high < SUSPECT;
    trial->is_statistical = true;
    trial_end(trial, TEST_FAILED, "%s%s in %d of %d games, where about %.0f are due", what, where,
              count, tries, tries * chance);
    return false;
}

/* The seeds are the same in each run, so a result can be repeated. They are spread out, as a simple
 * generator gives like games for like seeds, and small, so that any server takes them. */
static int seed_of(int game)
{
    return (int)(dice_next(&(struct dice){(uint64_t)game}) >> 33U);
}

/* Plays a batch of games, each with one shot if there are `targets`, and gives the fields that
 * REVEAL shows. Returns false if the trial has ended. */
static bool reveal_batch(struct trial *trial, int first, const int *targets,
                         struct field fields[BATCH])
{
    int label = trial->labels;
    for (int i = 0; i < BATCH; i++) {
        trial_say(trial, trial_batch(trial), "NEW robots seed=%d\n", seed_of(first + i));
        if (targets)
            trial_say(trial, trial_batch(trial), "FIRE %s\n", field_cell_name(targets[i]).text);
        trial_say(trial, trial_batch(trial), "RESIGN\n");
        trial_say(trial, i + 1 < BATCH ? trial_batch(trial) : STEP_ASK, "REVEAL\n");
    }
    for (int i = 0; i < BATCH && trial_goes_on(trial); i++)
        fields[i] = core_referee_labelled(&trial->referee, ++label)->field;
    return trial_goes_on(trial);
}

void chance_of_starts(struct trial *trial)
{
    int counts[SQUARES] = {0}, in_five_rows = 0;
    struct field fields[BATCH];
    for (int first = 0; first < START_GAMES && reveal_batch(trial, first, NULL, fields);
         first += BATCH)
        for (int i = 0; i < BATCH; i++) {
            uint32_t rows = 0;
            for (unsigned square = 0; square < SQUARES; square++) {
                uint32_t is_there = fields[i].surely_protected >> square & 1U;
                counts[square] += (int)is_there;
                rows |= is_there << square / FIELD_SIDE;
            }
            in_five_rows += __builtin_popcount(rows) == FIELD_SIDE;
        }
    for (int square = 0; square < SQUARES; square++)
        judge_count(trial, counts[square], START_GAMES, (double)ROBOTS / SQUARES,
                    "a robot started on ", field_cell_name(square).text);
    /* Of the 53,130 sets of five squares, 5^5 have one in each row. */
    judge_count(trial, in_five_rows, START_GAMES, 3125.0 / 53130, "each row had one robot", "");
}

struct jump_counts {
    int to[SQUARES], from[SQUARES];
    int by[SQUARES]; /* rows down and columns to the right, going round the edges */
    int games, in_row, in_column, to_next, collisions;
};

static void count_jump(struct jump_counts *counts, int from, const struct field *before,
                       const struct field *after)
{
    uint32_t gone = before->surely_protected & ~after->surely_protected & ~(1U << (unsigned)from);
    uint32_t landing = after->surely_bare | gone;
    if (landing == 0)
        return;
    int to = __builtin_ctz(landing);
    int down = (to / FIELD_SIDE - from / FIELD_SIDE + FIELD_SIDE) % FIELD_SIDE;
    int right = (to % FIELD_SIDE - from % FIELD_SIDE + FIELD_SIDE) % FIELD_SIDE;
    counts->from[from]++;
    counts->to[to]++;
    counts->by[down * FIELD_SIDE + right]++;
    counts->in_row += down == 0;
    counts->in_column += right == 0;
    counts->to_next += to == (from + 1) % SQUARES;
    counts->collisions += gone != 0;
}

/* Each game is started twice: to see the robots, and to shoot one of them. */
static void count_jumps(struct trial *trial, int games, struct jump_counts *counts)
{
    int first = counts->games;
    struct dice dice = {(uint64_t)first + 1};
    counts->games += games;
    struct field before[BATCH], after[BATCH];
    int targets[BATCH];
    for (; first < counts->games && reveal_batch(trial, first, NULL, before); first += BATCH) {
        for (int i = 0; i < BATCH; i++) {
            uint32_t robots = before[i].surely_protected;
            for (int skipped = dice_below(&dice, ROBOTS); skipped > 0; skipped--)
                robots &= robots - 1;
            targets[i] = __builtin_ctz(robots);
        }
        if (!reveal_batch(trial, first, targets, after))
            break;
        for (int i = 0; i < BATCH; i++)
            count_jump(counts, targets[i], &before[i], &after[i]);
    }
}

/* A square that is twice as likely takes some 2,000 games to prove, which is slow on a server that
 * saves each move. So more are played only while a count is suspect. */
void chance_of_jumps(struct trial *trial)
{
    struct jump_counts counts = {0};
    double each = 1.0 / (SQUARES - 1);
    for (bool is_suspect = true; is_suspect && counts.games < 5 * JUMP_GAMES;) {
        count_jumps(trial, JUMP_GAMES, &counts);
        int games = counts.games;
        is_suspect = judge_count(trial, counts.to_next, games, each,
                                 "the robot jumped to the next square", "");
        for (int square = 0; square < SQUARES; square++)
            is_suspect |= judge_count(trial, counts.to[square], games - counts.from[square], each,
                                      "the robot jumped to ", field_cell_name(square).text);
        is_suspect |=
            judge_count(trial, counts.in_row, games, 4 * each, "the robot stayed in its row", "");
        is_suspect |= judge_count(trial, counts.in_column, games, 4 * each,
                                  "the robot stayed in its column", "");
        for (int by = 1; by < SQUARES; by++)
            is_suspect |= judge_count(trial, counts.by[by], games, each,
                                      "the robot jumped as from A1 to ", field_cell_name(by).text);
    }
}

void chance_of_collisions(struct trial *trial)
{
    struct jump_counts counts = {0};
    count_jumps(trial, COLLISION_GAMES, &counts);
    judge_count(trial, counts.collisions, COLLISION_GAMES, (ROBOTS - 1.0) / (SQUARES - 1),
                "the first jump was a collision", "");
}

void chance_after_misses(struct trial *trial)
{
    enum { GAMES = 2 * BATCH, MISSES = 12 };
    int count = 0;
    struct field before[BATCH];
    for (int first = 0; first < GAMES && reveal_batch(trial, first, NULL, before); first += BATCH)
        for (int i = 0; i < BATCH && trial_goes_on(trial); i++) {
            uint32_t robots = before[i].surely_protected, missed = 0;
            trial_say(trial, trial_batch(trial), "NEW robots seed=%d\n", seed_of(first + i));
            for (int shots = 0; shots <= MISSES; shots++) {
                int square = __builtin_ctz(shots < MISSES ? ~(robots | missed) : robots);
                missed |= 1U << (unsigned)square;
                trial_say(trial, trial_batch(trial), "FIRE %s\n", field_cell_name(square).text);
            }
            trial_say(trial, trial_batch(trial), "RESIGN\n");
            trial_say(trial, STEP_ASK, "REVEAL\n");
            if (trial_goes_on(trial))
                count += (core_referee_held(&trial->referee, 0)->field.surely_bare & missed) != 0;
        }
    judge_count(trial, count, GAMES, (double)MISSES / (SQUARES - 1),
                "the robot jumped to one of 12 squares that had been fired at", "");
}

static void judge_variety(struct trial *trial, const uint64_t draws[DRAWS], const char *what)
{
    int different = 0;
    for (int i = 0; i < DRAWS; i++) {
        int first = 0;
        while (draws[first] != draws[i])
            first++;
        different += first == i;
    }
    if (!trial_goes_on(trial) || different > DRAWS / 2)
        return;
    trial->is_statistical = true;
    trial_end(trial, TEST_FAILED, "of %d %s, only %d were different", DRAWS, what, different);
}

static void draw_seeds(struct trial *trial, bool reconnects)
{
    uint64_t seeds[DRAWS] = {0};
    for (int i = 0; i < DRAWS; i++) {
        trial_say(trial, STEP_ASK, "NEW robots\n");
        trial_say(trial, STEP_ASK, "RESIGN\n");
        trial_say(trial, STEP_ASK, "REVEAL\n");
        if (trial_goes_on(trial))
            seeds[i] = core_referee_held(&trial->referee, trial->link)->seed;
        if (reconnects)
            trial_say(trial, STEP_ASK, "QUIT\n");
    }
    judge_variety(trial, seeds, "seeds");
}

/* A new connection might start the generator afresh, and an old one might keep its seed. */
void chance_of_drawn_seeds(struct trial *trial)
{
    draw_seeds(trial, true);
    draw_seeds(trial, false);
}

static uint64_t fleet_hash(const struct waters *waters)
{
    uint64_t hash = 0;
    for (int cell = 0; cell < SEA_CELLS; cell++)
        hash = siphash(hash, 0, (uint64_t)waters->ship[cell]);
    return hash;
}

void chance_of_new_fleets(struct trial *trial)
{
    uint64_t fleets[DRAWS] = {0};
    struct waters before = {0};
    bool has_moved[SHIPS] = {0};
    for (int i = 0; i < DRAWS; i++) {
        trial_say(trial, STEP_ASK, "PLACE random\n");
        if (!trial_goes_on(trial))
            return;
        const struct waters *own = &core_referee_held(&trial->referee, trial->link)->sea.own;
        fleets[i] = fleet_hash(own);
        for (int cell = 0; cell < SEA_CELLS; cell++)
            if (before.ship[cell] && before.ship[cell] != own->ship[cell])
                has_moved[strchr(core_ships, before.ship[cell]) - core_ships] = true;
        before = *own;
    }
    judge_variety(trial, fleets, "fleets");
    for (int i = 0; i < SHIPS && trial_goes_on(trial); i++) {
        trial->is_statistical = !has_moved[i];
        if (!has_moved[i])
            trial_end(trial, TEST_FAILED, "in %d fleets, ship %c never moved", DRAWS,
                      core_ships[i]);
    }
}

/* The core does not say that all fleets are as likely. If each has at least 1 chance in 8 to have a
 * ship that lies a given way or touches a given edge, where a uniform one has 1 in 3 for an edge,
 * 120 fleets miss one of the six with a chance under 6 * (7/8)^120, which is 6.6 in 10^7. */
void chance_of_fleets(struct trial *trial)
{
    enum { FLEETS = 120 };
    static const char *const sights[] = {"along a row", "along a column", "in row A",
                                         "in row J",    "in column 1",    "in column 10"};
    bool seen[COUNT_OF(sights)] = {0};
    uint64_t fleets[DRAWS] = {0};
    int label = trial->labels;
    for (int i = 0; i < FLEETS; i++) {
        trial_say(trial, trial_batch(trial), "NEW battleship seed=%d\n", seed_of(i));
        trial_say(trial, (i + 1) % DRAWS ? trial_batch(trial) : STEP_ASK, "PLACE random\n");
    }
    for (int i = 0; i < FLEETS && trial_goes_on(trial); i++) {
        const struct waters *own = &core_referee_labelled(&trial->referee, ++label)->sea.own;
        const char *ship = own->ship;
        fleets[i % DRAWS] = fleet_hash(own);
        for (int cell = 0; cell < SEA_CELLS; cell++) {
            if (!ship[cell])
                continue;
            int row = cell / SEA_SIDE, column = cell % SEA_SIDE;
            seen[0] |= column > 0 && ship[cell - 1] == ship[cell];
            seen[1] |= row > 0 && ship[cell - SEA_SIDE] == ship[cell];
            seen[2] |= row == 0;
            seen[3] |= row == SEA_SIDE - 1;
            seen[4] |= column == 0;
            seen[5] |= column == SEA_SIDE - 1;
        }
    }
    judge_variety(trial, fleets, "fleets");
    for (size_t i = 0; i < COUNT_OF(sights) && trial_goes_on(trial); i++) {
        trial->is_statistical = !seen[i];
        if (!seen[i])
            trial_end(trial, TEST_FAILED, "in %d fleets, no ship lay %s", FLEETS, sights[i]);
    }
}
