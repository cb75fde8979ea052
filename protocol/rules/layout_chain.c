#include "protocol/rules/layout_chain.h"

#include "protocol/rules/water.h"

#include <stddef.h>

enum { MIXING_WORK = 70000, LARGEST_GROUP = 4, MIRRORINGS = 4 };

/* Puts a group's ships back one by one: each in a random opening or, with no dice, where it is.
 * Returns the product of the numbers of openings that they had. */
static uint64_t put_back(struct sketch *sketch, struct water water, const int *group, int size,
                         struct dice *dice)
{
    uint64_t weight = 1;
    for (int i = 0; i < size && weight > 0; i++) {
        struct openings openings;
        weight *= (uint64_t)water_openings(&water, sketch->lengths[group[i]], &openings);
        if (dice && weight > 0)
            sketch->spans[group[i]] = opening_numbered(&openings, dice_below(dice, openings.count));
        if (i + 1 < size)
            water_take(&water, sketch->spans[group[i]]);
    }
    return weight;
}

/* Lifts some ships and puts them back. A layout is proposed with a chance of 1 / its weight, and
 * the Metropolis-Hastings rule makes up for that. */
static void regroup(struct sketch *sketch, struct water water, int size, struct dice *dice)
{
    int ships[MOST_SHIPS] = {0};
    int movable = sketch->count - sketch->given;
    for (int i = 0; i < movable; i++)
        ships[i] = sketch->given + i;
    dice_choose(dice, ships, movable, size);
    unsigned lifted = 0;
    for (int i = 0; i < size; i++)
        lifted |= ship_bit(ships[i]);
    for (int i = size; i < movable; i++)
        water_take(&water, sketch->spans[ships[i]]);
    for (int i = 0; lifted; lifted &= lifted - 1)
        ships[i++] = __builtin_ctz(lifted); /* longest first, which fails least */
    struct sketch trial = *sketch;
    uint64_t weight = put_back(&trial, water, ships, size, dice);
    if (weight == 0)
        return;
    uint64_t old_weight = size == 1 ? 1 : put_back(sketch, water, ships, size, NULL);
    if (old_weight <= 1 || dice_next(dice) % old_weight < weight)
        *sketch = trial;
}

/* A stretch of rows or columns, as bits. Each end is often the board's own. */
static uint32_t random_stretch(int side, struct dice *dice)
{
    int one = dice_below(dice, side);
    int other = dice_below(dice, side);
    int ends = dice_below(dice, 4);
    int first = ends & 1 ? 0 : one < other ? one : other;
    int last = ends & 2 ? side - 1 : one < other ? other : one;
    return (uint32_t)(span_run(last - first + 1) << first);
}

static int last_bit(uint32_t bits)
{
    return HALF_WORD - 1 - __builtin_clz(bits);
}

static uint32_t reflected(uint32_t run, uint32_t stretch)
{
    return run >> __builtin_ctz(run)
                      << (__builtin_ctz(stretch) + last_bit(stretch) - last_bit(run));
}

enum mirror { FLIP_ROWS = 1, FLIP_COLUMNS = 2, HALF_TURN = 3, TRANSPOSE = 4 };

/* A rectangle of the board, and a way to mirror it that undoes itself. */
struct mirroring {
    uint32_t rows;
    uint32_t columns;
    enum mirror mirror;
};

static uint64_t mirrored(uint64_t span, struct mirroring how)
{
    uint32_t rows = span_rows(span);
    uint32_t columns = span_columns(span);
    if (how.mirror == TRANSPOSE) {
        int top = __builtin_ctz(how.rows);
        int left = __builtin_ctz(how.columns);
        return (uint64_t)(columns >> left << top) << HALF_WORD | rows >> top << left;
    }
    rows = how.mirror & FLIP_ROWS ? reflected(rows, how.rows) : rows;
    columns = how.mirror & FLIP_COLUMNS ? reflected(columns, how.columns) : columns;
    return (uint64_t)rows << HALF_WORD | columns;
}

/* Mirrors the ships that lie wholly in the rectangle, unless they would then clash with others. */
static void mirror_ships(struct sketch *sketch, struct mirroring how)
{
    uint64_t outside = ~((uint64_t)how.rows << HALF_WORD | how.columns);
    uint64_t staying[MOST_SHIPS];
    unsigned moving = 0;
    for (int ship = 0; ship < sketch->count; ship++) {
        bool moves = (ship >= sketch->given) & !(sketch->spans[ship] & outside);
        moving |= (unsigned)moves << ship;
        staying[ship] = sketch->spans[ship] * !moves;
    }
    uint64_t moved[MOST_SHIPS] = {0};
    for (unsigned left = moving; left; left &= left - 1) {
        int ship = __builtin_ctz(left);
        moved[ship] = mirrored(sketch->spans[ship], how);
        if (span_clashes(sketch->rules->touch, moved[ship], staying, sketch->count))
            return;
    }
    for (int ship = 0; ship < sketch->count; ship++)
        sketch->spans[ship] = staying[ship] | moved[ship];
}

static uint32_t shortened(uint32_t stretch, uint32_t other)
{
    return stretch & other >> __builtin_ctz(other) << __builtin_ctz(stretch);
}

static void mirror_part(struct sketch *sketch, struct dice *dice)
{
    struct mirroring how;
    how.rows = random_stretch(sketch->rules->rows, dice);
    how.columns = random_stretch(sketch->rules->columns, dice);
    how.mirror = (enum mirror)(1 + dice_below(dice, TRANSPOSE));
    if (how.mirror == TRANSPOSE) {
        how.rows = shortened(how.rows, how.columns);
        how.columns = shortened(how.columns, how.rows);
    }
    mirror_ships(sketch, how);
}

/* Applies each of the board's symmetries with the same chance. */
static void mirror_board(struct sketch *sketch, struct dice *dice)
{
    struct mirroring how = {(uint32_t)span_run(sketch->rules->rows),
                            (uint32_t)span_run(sketch->rules->columns), FLIP_ROWS};
    if (dice_below(dice, 2))
        mirror_ships(sketch, how);
    how.mirror = FLIP_COLUMNS;
    if (dice_below(dice, 2))
        mirror_ships(sketch, how);
    how.mirror = TRANSPOSE;
    if (how.rows == how.columns && dice_below(dice, 2))
        mirror_ships(sketch, how);
}

void layout_mix(struct sketch *sketch, struct dice *dice)
{
    struct water water;
    water_start(&water, sketch);
    int movable = sketch->count - sketch->given;
    int largest = movable < LARGEST_GROUP ? movable : LARGEST_GROUP;
    for (int steps = water_steps(&water, MIXING_WORK); steps > 0;) {
        int size = 1 + dice_below(dice, largest);
        regroup(sketch, water, size, dice);
        for (int i = 0; i < MIRRORINGS; i++)
            mirror_part(sketch, dice);
        steps -= size + movable / 3 + MIRRORINGS;
    }
    mirror_board(sketch, dice);
    sketch_shuffle(sketch, dice);
}
