/* Work on whole sets of squares at once. */
#ifndef PROTOCOL_STRATEGY_SETS_H
#define PROTOCOL_STRATEGY_SETS_H

#include "protocol/games/battleship/battleship.h"
#include "protocol/games/rng.h"

/* A ship lies on one axis, along one of its lines: a row or a column. */
enum { ALONG_ROW, ALONG_COLUMN, AXES };

static inline int axis_step(int axis)
{
    return axis == ALONG_ROW ? ACROSS : DOWN;
}

static inline int axis_line(int axis, int square)
{
    return axis == ALONG_ROW ? square_location(square).row : square_location(square).column;
}

static inline int axis_offset(int axis, int square)
{
    return axis_line(!axis, square);
}

static inline int axis_square(int axis, int line, int offset)
{
    return line * axis_step(!axis) + offset * axis_step(axis);
}

/* A ship of one square would be counted twice if it had both. */
static inline int axes_of_length(int length)
{
    return length == 1 ? 1 : AXES;
}

static inline uint32_t span_bits(int start, int length)
{
    return ((UINT32_C(1) << (unsigned)length) - 1) << (unsigned)start;
}

/* The squares of a board that are not in `set`. */
struct squares squares_outside(const struct rules *rules, const struct squares *set);

void squares_join(struct squares *set, const struct squares *other);
void squares_keep(struct squares *set, const struct squares *other);
void squares_drop(struct squares *set, const struct squares *other);
int squares_size(const struct squares *set);

/* The squares that have one of `set` next to them on an axis, or on either. */
struct squares squares_along(const struct squares *set, int axis);
struct squares squares_beside(const struct squares *set);

/* How many squares of `set` follow `square` in a row; `way` is 1 or -1. */
int squares_run(const struct squares *set, int square, int axis, int way);

/* The squares that a ship can cover while it lies within `set`. */
struct squares squares_with_room(const struct squares *set, int length);

/* Any one of a set that is not empty. */
int squares_draw(const struct squares *set, struct rng *rng);

/* A lattice is every Nth diagonal, which no ship of length N can slip through. This gives the
 * squares of `set` on the lattice that has fewest of them. */
struct squares squares_on_lattice(const struct squares *set, int period, struct rng stream);

#endif
