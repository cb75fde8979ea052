#include "protocol/strategy/sets.h"

struct squares squares_outside(const struct rules *rules, const struct squares *set)
{
    struct squares rest = {{0}};
    for (int row = 0; row < rules->rows; row++)
        rest.rows[row] = span_bits(0, rules->columns) & ~set->rows[row];
    return rest;
}

void squares_join(struct squares *set, const struct squares *other)
{
    for (int row = 0; row < LARGEST_SIDE; row++)
        set->rows[row] |= other->rows[row];
}

void squares_keep(struct squares *set, const struct squares *other)
{
    for (int row = 0; row < LARGEST_SIDE; row++)
        set->rows[row] &= other->rows[row];
}

void squares_drop(struct squares *set, const struct squares *other)
{
    for (int row = 0; row < LARGEST_SIDE; row++)
        set->rows[row] &= ~other->rows[row];
}

static int row_size(uint32_t row)
{
    return row == 0 ? 0 : __builtin_popcount(row);
}

int squares_size(const struct squares *set)
{
    int size = 0;
    for (int row = 0; row < LARGEST_SIDE; row++)
        size += row_size(set->rows[row]);
    return size;
}

/* Each square moved by one; `way` is 1 or -1. */
static struct squares moved(const struct squares *set, int axis, int way)
{
    struct squares result = {{0}};
    if (axis == ALONG_ROW) {
        for (int row = 0; row < LARGEST_SIDE; row++)
            result.rows[row] = way > 0 ? set->rows[row] << 1U : set->rows[row] >> 1U;
    } else {
        for (int row = 1; row < LARGEST_SIDE; row++)
            result.rows[row - (way < 0)] = set->rows[row - (way > 0)];
    }
    return result;
}

struct squares squares_along(const struct squares *set, int axis)
{
    struct squares after = moved(set, axis, 1), before = moved(set, axis, -1);
    squares_join(&after, &before);
    return after;
}

struct squares squares_beside(const struct squares *set)
{
    struct squares across = squares_along(set, ALONG_ROW), down = squares_along(set, ALONG_COLUMN);
    squares_join(&across, &down);
    return across;
}

int squares_run(const struct squares *set, int square, int axis, int way)
{
    int most = way > 0 ? LARGEST_SIDE - 1 - axis_offset(axis, square) : axis_offset(axis, square);
    int run = 0;
    while (run < most && squares_has(set, square + (run + 1) * way * axis_step(axis)))
        run++;
    return run;
}

struct squares squares_with_room(const struct squares *set, int length)
{
    struct squares room = {{0}};
    for (int axis = 0; axis < AXES; axis++) {
        struct squares ends = *set;
        for (int i = 1; i < length; i++) {
            ends = moved(&ends, axis, -1);
            squares_keep(&ends, set);
        }
        for (int i = 0; i < length; i++) {
            squares_join(&room, &ends);
            ends = moved(&ends, axis, 1);
        }
    }
    return room;
}

int squares_draw(const struct squares *set, struct rng *rng)
{
    int skip = rng_below(rng, squares_size(set)), row = 0;
    while (skip >= row_size(set->rows[row]))
        skip -= row_size(set->rows[row++]);
    uint32_t columns = set->rows[row];
    for (; skip > 0; skip--)
        columns &= columns - 1;
    return square_at((struct location){row, __builtin_ctz(columns)});
}

/* There are `period` lattices of each slope. */
static struct squares lattice_numbered(int number, int period)
{
    uint32_t comb = 0;
    for (int column = 0; column < LARGEST_SIDE; column += period)
        comb |= span_bits(column, 1);
    struct squares lattice;
    int slope = number < period ? 1 : period - 1;
    for (int row = 0, shift = number % period; row < LARGEST_SIDE; row++) {
        lattice.rows[row] = comb << (unsigned)shift;
        shift += shift + slope < period ? slope : slope - period;
    }
    return lattice;
}

struct squares squares_on_lattice(const struct squares *set, int period, struct rng stream)
{
    struct squares best = *set;
    int fewest = SQUARE_LIMIT, first = rng_below(&stream, 2 * period);
    for (int i = 0; i < 2 * period; i++) {
        struct squares lattice = lattice_numbered((first + i) % (2 * period), period);
        squares_keep(&lattice, set);
        int size = squares_size(&lattice);
        if (size < fewest) {
            fewest = size;
            best = lattice;
        }
    }
    return best;
}
