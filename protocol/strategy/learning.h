/* The inside of `adaptive`, for this folder only.
 *
 *   habits.c        keeps the memory of a player, packs it, and hides a fleet by it;
 *   preferences.c   finds in the remembered fleets which positions and spacings the player likes;
 *   theories.c      weighs the theories of the player, and turns them into a prior for the engine;
 *   observations.c  finds the habits that are clear enough to tell the player of. */
#ifndef PROTOCOL_STRATEGY_LEARNING_H
#define PROTOCOL_STRATEGY_LEARNING_H

#include "protocol/strategy/engine.h"

#include <string.h>

/* Credit is counted in quarters of a bit. */
enum { MOST_CREDIT = 48, FIRST_CREDIT = 16 };

static inline int habits_remembered(const struct habits *habits)
{
    return lesser(habits->games, GAMES_REMEMBERED);
}

static inline bool fleets_are_equal(const struct fleet *one, const struct fleet *other)
{
    return memcmp(one, other, sizeof *one) == 0;
}

/* ---- Rectangles ---- */

/* Each bound is included. */
struct rectangle {
    int top, left, bottom, right;
};

static inline struct rectangle rectangle_of(struct position position, int length)
{
    struct location bow = square_location(position_bow(position));
    struct location stern = square_location(position_square(position, length - 1));
    return (struct rectangle){bow.row, bow.column, stern.row, stern.column};
}

static inline struct rectangle rectangle_of_ship(const struct rules *rules,
                                                 const struct fleet *fleet, int ship)
{
    return rectangle_of(fleet->positions[ship], rules->lengths[ship]);
}

static inline struct rectangle rectangle_around(struct rectangle one, struct rectangle other)
{
    return (struct rectangle){lesser(one.top, other.top), lesser(one.left, other.left),
                              greater(one.bottom, other.bottom), greater(one.right, other.right)};
}

/* The length of its longer side. */
static inline int rectangle_span(struct rectangle at)
{
    return 1 + greater(at.bottom - at.top, at.right - at.left);
}

/* How many rows lie between it and the nearer of the top and the bottom of the board. */
static inline int rows_from_rim(const struct rules *rules, struct rectangle at)
{
    return lesser(at.top, rules->rows - 1 - at.bottom);
}

static inline int columns_from_rim(const struct rules *rules, struct rectangle at)
{
    return lesser(at.left, rules->columns - 1 - at.right);
}

static inline bool touches_rim(const struct rules *rules, struct rectangle at)
{
    return rows_from_rim(rules, at) == 0 || columns_from_rim(rules, at) == 0;
}

/* ---- Preferences (preferences.c) ---- */

/* A position's class in each feature, as an index of a preference's factors. */
struct position_classes {
    int of[POSITION_FEATURES];
};

struct position_classes position_classes_of(const struct rules *rules, int ship,
                                            struct position position);

/* The chance that a ship takes a position of these classes. */
static inline double preference_chance(const struct preference *preference, int ship,
                                       const struct position_classes *classes)
{
    double chance = preference->scales[ship];
    for (int feature = 0; feature < POSITION_FEATURES && !preference->is_flat; feature++)
        chance *= preference->factors[classes->of[feature]];
    return chance;
}

/* Works out the preferences and the spacing from the remembered fleets, of which there are some. */
void preferences_fit(struct habits *habits);

/* ---- Theories (theories.c) ---- */

/* Moves the shares, the trust and the credit by how well the theories foresaw a fleet. The fleet is
 * not yet among those remembered. */
void theories_revise(struct habits *habits, const struct fleet *fleet);

#endif
