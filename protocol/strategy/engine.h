/* The inside of the engine, for this folder and its tests only. A shot is chosen in three steps:
 *
 *   knowledge.c  draws the clues that plainly follow from the answers so far;
 *   odds.c       works out from the clues, and from a prior, where the ships are likely to be;
 *   planner.c    plans a search by those odds, and picks the shot.
 *
 * Work is counted in units of about a nanosecond. No clock is read, so a seed gives one game. */
#ifndef PROTOCOL_STRATEGY_ENGINE_H
#define PROTOCOL_STRATEGY_ENGINE_H

#include "protocol/strategy/strategy.h"

static inline int lesser(int one, int other)
{
    return one < other ? one : other;
}

static inline int greater(int one, int other)
{
    return one > other ? one : other;
}

static inline float at_least(float least, float value)
{
    return value > least ? value : least;
}

static inline float at_most(float most, float value)
{
    return value < most ? value : most;
}

/* ---- Lines ----
 *
 * Rows and columns are numbered together as lines, so that one piece of code serves both headings.
 * An unused number lies before and after each kind, so every line has two neighbours. The squares
 * of a line are known by their offsets along it, and a set of offsets is a word of bits. */

enum { ALONG_ROW, ALONG_COLUMN, AXES };
enum {
    FIRST_ROW = 1,
    FIRST_COLUMN = FIRST_ROW + LARGEST_SIDE + 1,
    LINE_COUNT = FIRST_COLUMN + LARGEST_SIDE + 1
};

/* A set of offsets for each line. */
struct lines {
    uint32_t on[LINE_COUNT];
};

/* A ship's position in terms of its line. A ship of one square lies along a row. */
struct segment {
    int line, start, length;
};

static inline int line_through(int square, int axis)
{
    struct location at = square_location(square);
    return axis == ALONG_ROW ? FIRST_ROW + at.row : FIRST_COLUMN + at.column;
}

static inline int offset_along(int square, int axis)
{
    struct location at = square_location(square);
    return axis == ALONG_ROW ? at.column : at.row;
}

static inline enum heading line_heading(int line)
{
    return line < FIRST_COLUMN ? ACROSS : DOWN;
}

static inline int line_square(int line, int offset)
{
    return square_at(line < FIRST_COLUMN ? (struct location){line - FIRST_ROW, offset}
                                         : (struct location){offset, line - FIRST_COLUMN});
}

static inline struct segment segment_of(struct position position, int length)
{
    int bow = position_bow(position);
    int axis = position_heading(position) == DOWN && length > 1 ? ALONG_COLUMN : ALONG_ROW;
    return (struct segment){line_through(bow, axis), offset_along(bow, axis), length};
}

static inline struct position segment_position(struct segment segment)
{
    return position_at(line_square(segment.line, segment.start), line_heading(segment.line));
}

/* The set of `count` offsets from `first` on. */
static inline uint32_t offsets_from(int first, int count)
{
    return ((UINT32_C(1) << (unsigned)count) - 1) << (unsigned)first;
}

/* Removes the lowest member from a set that has one, and returns it. */
static inline int take_lowest(uint32_t *set)
{
    int lowest = __builtin_ctz(*set);
    *set &= *set - 1;
    return lowest;
}

/* Where a ship can start if it is to cover `offset`. */
static inline uint32_t starts_covering(int offset, int length)
{
    return (uint32_t)((uint64_t)offsets_from(1, length) << (unsigned)offset >> (unsigned)length);
}

/* Where a ship can start if it is to cover any of `offsets`. */
static inline uint32_t starts_meeting(uint32_t offsets, int length)
{
    for (int i = 1; i < length && offsets != 0; i++)
        offsets |= offsets >> 1U;
    return offsets;
}

/* Adds `amount` to the value of each square of a segment. */
static inline void add_along(float *values, struct segment segment, float amount)
{
    int step = (int)line_heading(segment.line), square = line_square(segment.line, segment.start);
    for (int i = 0; i < segment.length; i++, square += step)
        values[square] += amount;
}

static inline float sum_along(const float *values, struct segment segment)
{
    int step = (int)line_heading(segment.line), square = line_square(segment.line, segment.start);
    float sum = 0;
    for (int i = 0; i < segment.length; i++, square += step)
        sum += values[square];
    return sum;
}

/* ---- Sets of squares (knowledge.c) ---- */

/* The squares of the board that are not in `set`. */
struct squares squares_outside(const struct rules *rules, const struct squares *set);

/* These change `set` to its union with `other`, to their intersection, and to their difference. */
void squares_join(struct squares *set, const struct squares *other);
void squares_keep(struct squares *set, const struct squares *other);
void squares_drop(struct squares *set, const struct squares *other);

void squares_remove(struct squares *set, int square);
void squares_add_segment(struct squares *set, struct segment segment);
int squares_size(const struct squares *set);

/* The squares that are next to one of `set` along one axis, and along either. */
struct squares squares_along(const struct squares *set, int axis);
struct squares squares_beside(const struct squares *set);

/* The same set, once by rows and again by columns. */
struct lines squares_by_line(const struct squares *set);

/* ---- Clues (knowledge.c) ---- */

/* Where a ship can start on one line. */
struct line_starts {
    int line;
    uint32_t starts;
};

/* What plainly follows from a player's knowledge, with no counting. */
struct clues {
    const struct rules *rules;
    struct squares open;   /* not fired at, and not too near a ship to hold another */
    struct squares wounds; /* the hits, except those on settled ships */
    struct squares wrecks; /* the hits that are certainly on sunk ships, settled or not */
    /* These three are sets of ships. */
    unsigned afloat;  /* not told to be sunk */
    unsigned located; /* sunk, or named by a hit, and so known to cover a certain square */
    unsigned settled; /* sunk, and with no doubt left about which hits it accounts for */
    /* For each located ship, its positions on the row and on the column of that square. */
    struct line_starts locations[MOST_SHIPS][AXES];
};

/* The clues point into `knowledge`, which may hold answers that no fleet could give. */
void clues_gather(struct clues *clues, const struct knowledge *knowledge);

/* Fills in, for each ship, where it could start if the other ships were not in its way. */
void clues_list_positions(const struct clues *clues, struct lines *starts);

/* The squares that a located ship may cover. */
struct squares clues_reach(const struct clues *clues, int ship);

/* ---- Odds (odds.c) ---- */

/* What a shooter believes of the enemy's habits: a fleet is as likely as the product of the weights
 * of its positions. Only the positions that the clues allow are read. A weight of 0 counts as a
 * tiny one, so nothing is ruled out. Where a prior is NULL, all legal fleets are equally likely. */
struct prior {
    float weights[MOST_SHIPS][LINE_COUNT][LARGEST_SIDE]; /* by ship, line and start */
};

/* Ships that nothing tells apart. A located ship is alone in its group, as is any ship that has a
 * prior. */
struct ship_group {
    int first_ship, ships, length;
    bool is_located;
    float untouched;     /* how many of them are expected not to have been hit */
    struct lines clear;  /* the starts of the positions that cover no hit */
    struct lines struck; /* the starts of those that cover one */
    float weights[LINE_COUNT][LARGEST_SIDE]; /* of those positions, by line and start */
    float clear_weight;                      /* the sum over the clear ones */
    int clear_count;
};

/* Where the ships that are not settled are likely to be. */
struct forecast {
    const struct clues *clues;
    int group_count;
    struct ship_group groups[MOST_SHIPS]; /* the longest first */
    float wounded[SQUARE_LIMIT];          /* the chance of a ship that has been hit elsewhere */
    float untouched[SQUARE_LIMIT];        /* the chance of a ship that has not been hit */
    int work;                             /* that was spent on it */
};

/* The effort that is allowed when a shot is the only one of its turn. */
enum { FULL_EFFORT = 300000 };

/* Takes about forecast_least_work, and up to twice `effort` more. Only open squares get a chance,
 * and the two chances of a square add up to 1 at most.
 *
 * `crowding` says how far to reckon with the room that untouched ships take from each other, if the
 * effort allows. At 0 they ignore each other, and at 1 each is an independent obstacle. More suits
 * ships that may not touch: they keep clear of each other too, and so obstruct more room together.
 */
void forecast_work_out(struct forecast *forecast, const struct clues *clues,
                       const struct prior *prior, float crowding, int effort);

int forecast_least_work(const struct rules *rules);

/* ---- Shots and fleets (planner.c and placing.c) ---- */

/* An aimer that plans. It is how `expert` shoots, and with a prior how `adaptive` does. */
void planner_aim(const struct knowledge *knowledge, const struct prior *prior, struct rng stream,
                 int count, int *squares);

/* How `expert` places its fleet. */
bool deploy_near_rim(const struct rules *rules, struct fleet *fleet, struct rng *rng);

#endif
