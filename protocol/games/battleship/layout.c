/* Random fleets. Four methods come first: restarts, listing, a search and a Markov chain. The code
 * that chooses among them is at the end.
 *
 * A seed must keep giving the same fleet. Changing a budget here, or the order in which random
 * numbers are drawn, would change that fleet. */
#include "protocol/games/battleship/battleship.h"

#include "protocol/games/battleship/layout_space.h"

#include <stddef.h>

/* The work that each method may do for one fleet. */
enum {
    FIRST_RESTARTS_WORK = 4000,
    MORE_RESTARTS_WORK = 1000000,
    LISTING_WORK = 40000,
    BACKTRACKING_WORK = 30000,
    PACKING_WORK = 110000,
    MIXING_WORK = 70000,
};

/* Converts work to steps that each go over the whole board, so a larger board gets fewer. */
static int steps_for(const struct free_space *space, int work)
{
    enum { STEP_OVERHEAD = 8 };
    return work / (space->side + STEP_OVERHEAD);
}

/* Layouts */

static void add_ships(struct layout *layout, const struct fleet *fleet, bool placed)
{
    for (int ship = 0; ship < layout->rules->ship_count; ship++) {
        struct position position = fleet->positions[ship];
        if ((position_heading(position) != UNPLACED) != placed)
            continue;
        layout->ships[layout->count] = (uint8_t)ship;
        layout->lengths[layout->count] = layout->rules->lengths[ship];
        layout->footprints[layout->count++] =
            placed ? footprint_of(position, layout->rules->lengths[ship]) : 0;
    }
}

void layout_start(struct layout *layout, const struct rules *rules, const struct fleet *fleet)
{
    layout->rules = rules;
    layout->count = 0;
    add_ships(layout, fleet, true);
    layout->fixed = layout->count;
    add_ships(layout, fleet, false);
}

void layout_finish(const struct layout *layout, struct fleet *fleet)
{
    for (int ship = layout->fixed; ship < layout->count; ship++)
        fleet->positions[layout->ships[ship]] = footprint_position(layout->footprints[ship]);
}

/* Returns 1 for the first movable ship of its length, 2 for the second, and so on. */
static int rank_among_equals(const struct layout *layout, int ship)
{
    int rank = 1;
    while (ship - rank >= layout->fixed && layout->lengths[ship - rank] == layout->lengths[ship])
        rank++;
    return rank;
}

/* Lets movable ships of equal length swap places at random. */
static void shuffle_equal_ships(struct layout *layout, struct dice *dice)
{
    for (int ship = layout->fixed; ship < layout->count; ship++) {
        int other = ship - dice_below(dice, rank_among_equals(layout, ship));
        uint64_t footprint = layout->footprints[other];
        layout->footprints[other] = layout->footprints[ship];
        layout->footprints[ship] = footprint;
    }
}

/* The first ship is the longest, so the others have a position if it has one. */
static bool every_ship_fits_alone(const struct rules *rules)
{
    return position_count(rules, 0) > 0;
}

/* Restarts
 *
 * Each ship is drawn anywhere on the board, and at a clash the whole fleet starts again. Drawing
 * only the ship that clashed again would favour fleets whose first ships leave little room.
 *
 * There are two versions. fleet_complete_with draws from the game's random stream, as the protocol
 * prescribes for classic fleets. layout_by_restarts draws from cheap dice, because a crowded board
 * needs many thousands of draws. */

struct position position_at_random(const struct rules *rules, int ship, struct rng *rng)
{
    return position_numbered(rules, ship, rng_below(rng, position_count(rules, ship)));
}

static bool try_to_complete(struct layout *layout, struct rng *rng, position_drawer *draw)
{
    for (int ship = layout->fixed; ship < layout->count; ship++) {
        uint64_t footprint =
            footprint_of(draw(layout->rules, layout->ships[ship], rng), layout->lengths[ship]);
        if (footprint_clashes(layout->rules->touch, footprint, layout->footprints, ship))
            return false;
        layout->footprints[ship] = footprint;
    }
    return true;
}

bool fleet_complete_with(const struct rules *rules, struct fleet *fleet, struct rng *rng,
                         position_drawer *draw, int tries)
{
    if (!every_ship_fits_alone(rules))
        return false;
    struct layout layout;
    layout_start(&layout, rules, fleet);
    for (; tries > 0; tries--) {
        if (try_to_complete(&layout, rng, draw)) {
            layout_finish(&layout, fleet);
            return true;
        }
    }
    return false;
}

/* Drawing a position takes about as long as comparing a ship with DRAW_WORK others. */
enum { DRAW_WORK = 8, RECIPROCAL_BITS = 20 };

/* One ship's positions on the empty board. The arrays are indexed by whether it lies down. */
struct ship_positions {
    int length;
    int count;
    int across;         /* how many lie across; these are numbered first */
    int in_line[2];     /* how many there are in one row, and in one column */
    int reciprocals[2]; /* 1 / in_line in fixed point, which saves a division in every draw */
};

static struct ship_positions positions_of(const struct rules *rules, int ship)
{
    struct ship_positions positions = {.length = rules->lengths[ship],
                                       .count = position_count(rules, ship)};
    for (int down = 0; down < 2; down++) {
        int in_line = (down ? rules->rows : rules->columns) - positions.length + 1;
        if (in_line > 0) {
            positions.in_line[down] = in_line;
            positions.reciprocals[down] = (1 << RECIPROCAL_BITS) / in_line + 1;
        }
    }
    positions.across = rules->rows * positions.in_line[0];
    return positions;
}

static inline uint64_t draw_footprint(const struct ship_positions *positions, struct dice *dice)
{
    int number = dice_below(dice, positions->count);
    bool down = number >= positions->across;
    number -= down * positions->across;
    int line = number * positions->reciprocals[down] >> RECIPROCAL_BITS;
    int start = number - line * positions->in_line[down];
    return footprint_in_line(down, line, start, positions->length);
}

bool layout_by_restarts(struct layout *layout, struct dice *dice, int work)
{
    struct ship_positions positions[MOST_SHIPS] = {{0}};
    for (int ship = layout->fixed; ship < layout->count; ship++)
        positions[ship] = positions_of(layout->rules, layout->ships[ship]);
    /* The compiler can keep local dice in a register. */
    struct dice local_dice = {dice_next(dice)};
    struct layout trial = *layout;
    for (int ship = trial.fixed; ship < trial.count; work -= DRAW_WORK + ship) {
        if (work <= 0)
            return false;
        uint64_t footprint = draw_footprint(&positions[ship], &local_dice);
        trial.footprints[ship] = footprint;
        bool clashes = footprint_clashes(trial.rules->touch, footprint, trial.footprints, ship);
        ship = clashes ? trial.fixed : ship + 1;
    }
    *layout = trial;
    return true;
}

/* Listing
 *
 * Backtracking visits every layout. The Nth layout replaces the chosen one with a chance of 1 in N,
 * which picks uniformly without storing them all. */

struct listing {
    struct layout trial;
    struct layout *chosen;
    struct dice *dice; /* NULL to stop at the first layout */
    int steps_left;
    int found;
};

/* Tries every way to place the ships from `ship` on. Returns false if it stopped early. */
static bool list_from(struct listing *listing, const struct free_space *space, int ship)
{
    struct layout *trial = &listing->trial;
    if (--listing->steps_left < 0)
        return false;
    if (ship == trial->count) {
        listing->found++;
        if (!listing->dice || dice_below(listing->dice, listing->found) == 0)
            *listing->chosen = *trial;
        return listing->dice != NULL;
    }
    struct free_positions positions;
    if (!free_positions_find(space, trial->lengths[ship], &positions) ||
        !free_space_may_hold(space, trial, ship))
        return true;
    /* Ships of equal length take their positions in rising order, so no layout is met twice. */
    int first = rank_among_equals(trial, ship) > 1
                    ? free_positions_before(&positions, trial->footprints[ship - 1])
                    : 0;
    for (int number = first; number < positions.count; number++) {
        struct free_space left = *space;
        trial->footprints[ship] = free_position_numbered(&positions, number);
        free_space_take(&left, trial->footprints[ship]);
        if (!list_from(listing, &left, ship + 1))
            return false;
    }
    return true;
}

int layout_by_listing(struct layout *layout, struct dice *dice, int work)
{
    struct free_space space;
    free_space_start(&space, layout);
    struct layout chosen = *layout;
    struct listing listing = {*layout, &chosen, dice, steps_for(&space, work), 0};
    if (!list_from(&listing, &space, layout->fixed))
        return TOO_MANY_LAYOUTS;
    *layout = chosen;
    shuffle_equal_ships(layout, dice);
    return listing.found;
}

/* The search for any layout
 *
 * It first packs the ships tightly, then backtracks, and at last tries variations of the packing.
 * It takes no seed, so whether a fleet fits depends on the rules alone. */

struct packing {
    int order[MOST_SHIPS]; /* the order in which the movable ships are placed */
    unsigned down;         /* the set of ships that lie down if they can; the others lie across */
};

/* Returns the first free position with the wanted heading, or else the first with the other
 * heading, or else 0. */
static uint64_t first_fit(const struct free_space *space, int length, bool down)
{
    struct free_positions positions;
    if (!free_positions_find(space, length, &positions))
        return 0;
    for (int line = 0; line < space->side; line++) {
        uint32_t bows = (uint32_t)(positions.lines[line] >> down * HALF_WORD);
        if (bows)
            return footprint_in_line(down, line, __builtin_ctz(bows), length);
    }
    return free_position_numbered(&positions, 0);
}

/* Puts each ship in the first place where it fits. Returns the total length of the ships that found
 * no room. */
static int pack(struct layout *layout, struct free_space space, const struct packing *packing)
{
    int left_over = 0;
    for (int i = 0; i < layout->count - layout->fixed; i++) {
        int ship = packing->order[i];
        layout->footprints[ship] =
            first_fit(&space, layout->lengths[ship], packing->down & ship_bit(ship));
        if (layout->footprints[ship])
            free_space_take(&space, layout->footprints[ship]);
        else
            left_over += layout->lengths[ship];
    }
    return left_over;
}

/* Swaps two ships in the order, and half of the time also turns one of them. */
static struct packing vary_packing(struct packing packing, int ships, struct dice *dice)
{
    int one = dice_below(dice, ships);
    int other = dice_below(dice, ships);
    int ship = packing.order[one];
    packing.order[one] = packing.order[other];
    packing.order[other] = ship;
    if (dice_below(dice, 2))
        packing.down ^= ship_bit(ship);
    return packing;
}

/* Packs the ships longest first, all with one heading. While ships are left over and work remains,
 * it varies the packing and keeps each variation that is no worse. Returns whether all ships fit.
 */
static bool find_packing(struct layout *layout, const struct free_space *space, bool down, int work)
{
    int ships = layout->count - layout->fixed;
    struct packing best = {.down = down ? ~0U : 0};
    for (int i = 0; i < ships; i++)
        best.order[i] = layout->fixed + i;
    struct dice dice = {down};
    int least = pack(layout, *space, &best);
    for (int steps = steps_for(space, work); least > 0 && steps > 0; steps -= ships) {
        struct packing packing = vary_packing(best, ships, &dice);
        int left_over = pack(layout, *space, &packing);
        if (left_over <= least) {
            least = left_over;
            best = packing;
        }
    }
    return least == 0;
}

bool layout_by_search(struct layout *layout)
{
    struct free_space space;
    free_space_start(&space, layout);
    if (!free_space_may_hold(&space, layout, layout->fixed))
        return false;
    if (find_packing(layout, &space, false, 0) || find_packing(layout, &space, true, 0))
        return true;
    struct listing listing = {*layout, layout, NULL, steps_for(&space, BACKTRACKING_WORK), 0};
    bool tried_everything = list_from(&listing, &space, layout->fixed);
    if (tried_everything || listing.found > 0)
        return listing.found > 0;
    return find_packing(layout, &space, false, PACKING_WORK / 2) ||
           find_packing(layout, &space, true, PACKING_WORK / 2);
}

/* The Markov chain
 *
 * It walks from one legal layout to another by two kinds of move, each of which keeps the uniform
 * distribution. One lifts a few ships and puts them back at random. The other mirrors a part of the
 * board, which can shift ships that are packed too tightly to move a few at a time. */

enum { MOST_LIFTED = 4, MIRRORINGS_IN_A_ROUND = 4 };

/* Puts the lifted ships back one by one, each in a random free position, or where it was if `dice`
 * is NULL. Returns the weight of the result: the product of the numbers of positions that the ships
 * could choose from. It is 0 if a ship found no room. */
static uint64_t put_back(struct layout *layout, struct free_space space, const int *lifted,
                         int count, struct dice *dice)
{
    uint64_t weight = 1;
    for (int i = 0; i < count && weight > 0; i++) {
        struct free_positions positions;
        weight *= (uint64_t)free_positions_find(&space, layout->lengths[lifted[i]], &positions);
        if (dice && weight > 0)
            layout->footprints[lifted[i]] = free_position_at_random(&positions, dice);
        if (i + 1 < count)
            free_space_take(&space, layout->footprints[lifted[i]]);
    }
    return weight;
}

/* Lifts `count` random ships and puts them back. That proposes a layout with a chance of 1 / its
 * weight. To cancel this bias, the Metropolis-Hastings rule accepts it with a chance of its weight
 * divided by the old layout's. */
static void move_ships(struct layout *layout, struct free_space space, int count, struct dice *dice)
{
    int ships[MOST_SHIPS] = {0};
    int movable = layout->count - layout->fixed;
    for (int i = 0; i < movable; i++)
        ships[i] = layout->fixed + i;
    dice_choose(dice, ships, movable, count);
    for (int i = count; i < movable; i++)
        free_space_take(&space, layout->footprints[ships[i]]);

    /* Sort the lifted ships, because putting the longest back first fails least often. */
    unsigned lifted = 0;
    for (int i = 0; i < count; i++)
        lifted |= ship_bit(ships[i]);
    for (int i = 0; lifted; lifted &= lifted - 1)
        ships[i++] = __builtin_ctz(lifted);

    struct layout trial = *layout;
    uint64_t weight = put_back(&trial, space, ships, count, dice);
    if (weight == 0)
        return;
    /* A single ship has the same choice before and after, so its move is always accepted. */
    uint64_t old_weight = count == 1 ? 1 : put_back(layout, space, ships, count, NULL);
    if (old_weight <= 1 || dice_next(dice) % old_weight < weight)
        *layout = trial;
}

/* Draws a range of rows or columns, as bits. Each end is at the board's edge half of the time. */
static uint32_t random_range(int side, struct dice *dice)
{
    int one = dice_below(dice, side);
    int other = dice_below(dice, side);
    int at_edge = dice_below(dice, 4);
    int lower = one < other ? one : other;
    int higher = one < other ? other : one;
    int first = at_edge & 1 ? 0 : lower;
    int last = at_edge & 2 ? side - 1 : higher;
    return (uint32_t)(lowest_bits(last - first + 1) << first);
}

/* Cuts the end off a range, so that it is no longer than `other`. */
static uint32_t shortened(uint32_t range, uint32_t other)
{
    return range & other >> __builtin_ctz(other) << __builtin_ctz(range);
}

static int last_bit(uint32_t bits)
{
    return HALF_WORD - 1 - __builtin_clz(bits);
}

/* Reflects a run of bits about the middle of the range that contains it. */
static uint32_t reflected(uint32_t run, uint32_t range)
{
    int new_start = __builtin_ctz(range) + last_bit(range) - last_bit(run);
    return run >> __builtin_ctz(run) << new_start;
}

/* Each of these undoes itself, so a move is exactly as likely as the move back. */
enum mirror { FLIP_ROWS = 1, FLIP_COLUMNS = 2, HALF_TURN = 3, TRANSPOSE = 4 };

/* A rectangle of the board, and how to mirror it. Only a square can be transposed. */
struct mirroring {
    uint32_t rows;
    uint32_t columns;
    enum mirror mirror;
};

static uint64_t mirrored(uint64_t footprint, struct mirroring how)
{
    uint32_t rows = footprint_rows(footprint);
    uint32_t columns = footprint_columns(footprint);
    if (how.mirror == TRANSPOSE) {
        int top = __builtin_ctz(how.rows);
        int left = __builtin_ctz(how.columns);
        return (uint64_t)(columns >> left << top) << HALF_WORD | rows >> top << left;
    }
    rows = how.mirror & FLIP_ROWS ? reflected(rows, how.rows) : rows;
    columns = how.mirror & FLIP_COLUMNS ? reflected(columns, how.columns) : columns;
    return (uint64_t)rows << HALF_WORD | columns;
}

/* Mirrors the movable ships that lie wholly in the rectangle. If one of them would then clash with
 * a ship that stays, nothing moves. */
static void mirror_ships(struct layout *layout, struct mirroring how)
{
    uint64_t outside = ~((uint64_t)how.rows << HALF_WORD | how.columns);
    uint64_t staying[MOST_SHIPS];
    unsigned moving = 0;
    for (int ship = 0; ship < layout->count; ship++) {
        bool moves = (ship >= layout->fixed) & !(layout->footprints[ship] & outside);
        moving |= (unsigned)moves << ship;
        staying[ship] = layout->footprints[ship] * !moves;
    }
    uint64_t moved[MOST_SHIPS] = {0};
    for (unsigned left = moving; left; left &= left - 1) {
        int ship = __builtin_ctz(left);
        moved[ship] = mirrored(layout->footprints[ship], how);
        if (footprint_clashes(layout->rules->touch, moved[ship], staying, layout->count))
            return;
    }
    for (int ship = 0; ship < layout->count; ship++)
        layout->footprints[ship] = staying[ship] | moved[ship];
}

static void mirror_random_rectangle(struct layout *layout, struct dice *dice)
{
    struct mirroring how;
    how.rows = random_range(layout->rules->rows, dice);
    how.columns = random_range(layout->rules->columns, dice);
    how.mirror = (enum mirror)(1 + dice_below(dice, TRANSPOSE));
    if (how.mirror == TRANSPOSE) {
        how.rows = shortened(how.rows, how.columns);
        how.columns = shortened(how.columns, how.rows);
    }
    mirror_ships(layout, how);
}

/* Applies one of the whole board's symmetries, each with the same chance. */
static void mirror_board(struct layout *layout, struct dice *dice)
{
    struct mirroring how = {(uint32_t)lowest_bits(layout->rules->rows),
                            (uint32_t)lowest_bits(layout->rules->columns), FLIP_ROWS};
    if (dice_below(dice, 2))
        mirror_ships(layout, how);
    how.mirror = FLIP_COLUMNS;
    if (dice_below(dice, 2))
        mirror_ships(layout, how);
    how.mirror = TRANSPOSE;
    if (how.rows == how.columns && dice_below(dice, 2))
        mirror_ships(layout, how);
}

void layout_mix(struct layout *layout, struct dice *dice)
{
    struct free_space space;
    free_space_start(&space, layout);
    int movable = layout->count - layout->fixed;
    int most_lifted = movable < MOST_LIFTED ? movable : MOST_LIFTED;
    for (int steps = steps_for(&space, MIXING_WORK); steps > 0;) {
        int lifted = 1 + dice_below(dice, most_lifted);
        move_ships(layout, space, lifted, dice);
        for (int i = 0; i < MIRRORINGS_IN_A_ROUND; i++)
            mirror_random_rectangle(layout, dice);
        steps -= lifted + movable / 3 + MIRRORINGS_IN_A_ROUND; /* roughly what the round cost */
    }
    mirror_board(layout, dice);
    shuffle_equal_ships(layout, dice);
}

/* Choosing a method */

enum {
    PROBES = 24,
    FEW_LAYOUTS = 1000,     /* listing is tried if there seem to be fewer layouts than this */
    HOPELESS_TRIES = 30000, /* restarts are given up if a fleet seems to need more tries */
    CLASSIC_TRIES = 2000,   /* ample, as one try in five succeeds wherever the fixed ships lie */
};

/* A probability of 1 in fixed point. Floating point might round differently on another machine. */
#define CERTAIN (UINT64_C(1) << 48U)

/* How crowded the board is, by Knuth's method for estimating the size of a search. Both members are
 * sums over the probes. */
struct estimate {
    uint64_t chance;  /* the chance that one try of the restarts succeeds, out of CERTAIN */
    uint64_t layouts; /* the number of layouts; a probe stops multiplying once it passes CERTAIN */
};

/* Puts each ship in turn in a random free position. If all of them find one, it adds to the
 * estimate and leaves them in the layout, where the Markov chain can start from them. */
static void probe(struct layout *layout, struct free_space space, struct dice *dice,
                  struct estimate *estimate)
{
    struct layout trial = *layout;
    uint64_t chance = CERTAIN;
    uint64_t layouts = 1;
    for (int ship = trial.fixed; ship < trial.count; ship++) {
        struct free_positions positions;
        uint64_t count = (uint64_t)free_positions_find(&space, trial.lengths[ship], &positions);
        if (count == 0)
            return;
        trial.footprints[ship] = free_position_at_random(&positions, dice);
        free_space_take(&space, trial.footprints[ship]);
        chance = chance * count / (uint64_t)position_count(trial.rules, trial.ships[ship]);
        /* Dividing by the rank, rounded up, counts all orders of equal ships as one layout. */
        if (layouts < CERTAIN)
            layouts = (layouts * count - 1) / (uint64_t)rank_among_equals(&trial, ship) + 1;
    }
    estimate->chance += chance;
    estimate->layouts += layouts;
    *layout = trial;
}

/* Tries the exact methods that seem affordable, and falls back on the Markov chain. The estimate
 * only picks the method, so it cannot bias one that is exact. */
static bool lay_out_crowded(struct layout *layout, struct dice *dice)
{
    struct free_space space;
    free_space_start(&space, layout);
    if (!free_space_may_hold(&space, layout, layout->fixed))
        return false;
    struct estimate estimate = {0};
    for (int i = 0; i < PROBES; i++)
        probe(layout, space, dice, &estimate);
    if (estimate.layouts / PROBES < FEW_LAYOUTS) {
        int listed = layout_by_listing(layout, dice, LISTING_WORK);
        if (listed != TOO_MANY_LAYOUTS)
            return listed > 0;
    }
    if (estimate.chance / PROBES > CERTAIN / HOPELESS_TRIES &&
        layout_by_restarts(layout, dice, MORE_RESTARTS_WORK))
        return true;
    bool probe_left_a_layout = estimate.layouts > 0;
    if (!probe_left_a_layout && !layout_by_search(layout))
        return false;
    layout_mix(layout, dice);
    return true;
}

static bool complete_under_any_rules(const struct rules *rules, struct fleet *fleet,
                                     struct dice dice)
{
    if (!every_ship_fits_alone(rules))
        return false;
    struct layout layout;
    layout_start(&layout, rules, fleet);
    if (!layout_by_restarts(&layout, &dice, FIRST_RESTARTS_WORK) &&
        !lay_out_crowded(&layout, &dice))
        return false;
    layout_finish(&layout, fleet);
    return true;
}

bool fleet_complete(const struct rules *rules, struct fleet *fleet, struct rng *rng)
{
    struct rng advanced = *rng;
    bool found =
        rules_place_classically(rules)
            ? fleet_complete_with(rules, fleet, &advanced, position_at_random, CLASSIC_TRIES)
            : complete_under_any_rules(rules, fleet, (struct dice){rng_next(&advanced)});
    if (found)
        *rng = advanced;
    return found;
}

bool rules_have_layout(const struct rules *rules)
{
    struct layout layout;
    layout_start(&layout, rules, &(struct fleet){0});
    return every_ship_fits_alone(rules) && layout_by_search(&layout);
}
