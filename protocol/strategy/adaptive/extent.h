/* The rectangle that a ship covers, and other small geometry. */
#ifndef PROTOCOL_STRATEGY_ADAPTIVE_EXTENT_H
#define PROTOCOL_STRATEGY_ADAPTIVE_EXTENT_H

#include "protocol/games/battleship/battleship.h"

enum { POSITIONS_OF_A_SHIP = 2 * MOST_SQUARES };

/* Each bound is included. */
struct extent {
    int top, left, bottom, right;
};

static inline int lesser_of(int a, int b)
{
    return a < b ? a : b;
}

static inline int greater_of(int a, int b)
{
    return a > b ? a : b;
}

static inline struct extent extent_of(struct position position, int length)
{
    struct location bow = square_location(position_bow(position));
    struct location stern = square_location(position_square(position, length - 1));
    return (struct extent){bow.row, bow.column, stern.row, stern.column};
}

static inline struct extent extent_of_ship(const struct rules *rules, const struct fleet *fleet,
                                           int ship)
{
    return extent_of(fleet->positions[ship], rules->lengths[ship]);
}

static inline struct extent extent_around(struct extent a, struct extent b)
{
    return (struct extent){lesser_of(a.top, b.top), lesser_of(a.left, b.left),
                           greater_of(a.bottom, b.bottom), greater_of(a.right, b.right)};
}

/* Its longer side. */
static inline int extent_span(struct extent extent)
{
    return 1 + greater_of(extent.bottom - extent.top, extent.right - extent.left);
}

/* How many rows lie between it and the nearer of the top and the bottom; and likewise columns. */
static inline int extent_row_margin(const struct rules *rules, struct extent extent)
{
    return lesser_of(extent.top, rules->rows - 1 - extent.bottom);
}

static inline int extent_column_margin(const struct rules *rules, struct extent extent)
{
    return lesser_of(extent.left, rules->columns - 1 - extent.right);
}

/* The inverse of position_numbered. */
static inline int number_of_position(const struct rules *rules, int ship, struct position position)
{
    struct location bow = square_location(position_bow(position));
    int in_row = greater_of(0, rules->columns - rules->lengths[ship] + 1);
    if (position_heading(position) == ACROSS || rules->lengths[ship] == 1)
        return bow.row * in_row + bow.column;
    return rules->rows * in_row + bow.column * (rules->rows - rules->lengths[ship] + 1) + bow.row;
}

static inline bool fleets_lie_alike(const struct fleet *one, const struct fleet *other)
{
    return __builtin_memcmp(one, other, sizeof *one) == 0;
}

#endif
