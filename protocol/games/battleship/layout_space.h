/* The parts from which random fleets are made. Only layout.c, layout_space.c and their tests
 * include this header; everyone else uses battleship.h.
 *
 * Laying out one fleet can mean trying 100,000 positions, so positions and boards are kept as bits
 * here. */
#ifndef PROTOCOL_GAMES_BATTLESHIP_LAYOUT_SPACE_H
#define PROTOCOL_GAMES_BATTLESHIP_LAYOUT_SPACE_H

#include "protocol/games/battleship/battleship.h"
#include "protocol/games/rng.h"

/* Footprints
 *
 * A footprint is the place of one ship as a 64-bit word. The low half has a bit for each column
 * that the ship covers, and the high half has a bit for each row. Two ships overlap exactly when
 * their footprints share a bit in both halves. */

enum { HALF_WORD = 32 };

static inline uint64_t lowest_bits(int count)
{
    return (UINT64_C(1) << (unsigned)count) - 1;
}

/* `line` is the row of a ship that lies across, or the column of one that lies down. `start` says
 * how far along that line its bow is. */
static inline uint64_t footprint_in_line(bool down, int line, int start, int length)
{
    int half = down * HALF_WORD;
    return lowest_bits(length) << (start + half) | UINT64_C(1) << (line + HALF_WORD - half);
}

static inline uint64_t footprint_of(struct position position, int length)
{
    struct location bow = square_location(position_bow(position));
    uint64_t run = lowest_bits(length) << (position_heading(position) == DOWN) * HALF_WORD;
    uint64_t at_origin = run | 1U | UINT64_C(1) << HALF_WORD;
    return (at_origin & UINT32_MAX) << bow.column | (at_origin & ~(uint64_t)UINT32_MAX) << bow.row;
}

static inline uint32_t footprint_columns(uint64_t footprint)
{
    return (uint32_t)footprint;
}

static inline uint32_t footprint_rows(uint64_t footprint)
{
    return (uint32_t)(footprint >> HALF_WORD);
}

static inline struct position footprint_position(uint64_t footprint)
{
    uint32_t rows = footprint_rows(footprint);
    struct location bow = {__builtin_ctz(rows), __builtin_ctz(footprint_columns(footprint))};
    return position_at(square_at(bow), rows & (rows - 1) ? DOWN : ACROSS);
}

/* Adds one row or column on every side. The first row spills into bit 31, which does no harm
 * because no board has that many columns. */
static inline uint64_t footprint_widened(uint64_t footprint)
{
    return footprint | footprint << 1U | footprint >> 1U;
}

/* Says whether a ship is nearer to any of `count` others than the rule `touch` allows. */
static inline bool footprint_clashes(int touch, uint64_t footprint, const uint64_t *others,
                                     int count)
{
    uint64_t near = touch == TOUCH_YES ? footprint : footprint_widened(footprint);
    /* Ships that meet only at a corner have no row and no column in common. */
    uint64_t in_line = touch == TOUCH_CORNERS ? footprint : UINT64_MAX;
    bool clashes = false;
    for (int i = 0; i < count; i++) {
        uint64_t shared = near & others[i];
        clashes |= ((uint64_t)footprint_rows(shared) * footprint_columns(shared) != 0) &
                   ((in_line & others[i]) != 0);
    }
    return clashes;
}

/* Layouts, in layout.c */

/* A fleet while it is being laid out. The ships that were placed beforehand come first and never
 * move. The others follow, longest first. */
struct layout {
    const struct rules *rules;
    int fixed; /* how many ships were placed beforehand */
    int count;
    uint8_t ships[MOST_SHIPS]; /* each ship's number in the rules */
    uint8_t lengths[MOST_SHIPS];
    uint64_t footprints[MOST_SHIPS];
};

void layout_start(struct layout *layout, const struct rules *rules, const struct fleet *fleet);

/* Copies the positions of a complete layout to the fleet that it was started from. */
void layout_finish(const struct layout *layout, struct fleet *fleet);

/* The four methods follow. They are declared here so that each can be tested alone. `work` is a
 * budget, in units of about the time that comparing two ships takes. */

/* Completes the layout exactly uniformly. If the work runs out, it returns false and leaves the
 * layout as it was. Every ship must have a position on the empty board. */
bool layout_by_restarts(struct layout *layout, struct dice *dice, int work);

enum { TOO_MANY_LAYOUTS = -1 };

/* Goes through all the ways to complete the layout, picks one uniformly, and returns their number.
 * Ways that differ only by swapping ships of equal length count as one. If the work runs out, it
 * returns TOO_MANY_LAYOUTS and leaves the layout as it was. */
int layout_by_listing(struct layout *layout, struct dice *dice, int work);

/* Looks for any way to complete the layout, with a fixed effort and always with the same result. */
bool layout_by_search(struct layout *layout);

/* Turns a complete layout into a nearly uniform one, by running a Markov chain for a fixed time. At
 * least one ship must be free to move. */
void layout_mix(struct layout *layout, struct dice *dice);

/* Free space, in layout_space.c */

/* The squares on which further ships may lie. Each square is recorded twice, so that ships across
 * and ships down are found by the same operations: word N has the squares of row N in its low half,
 * and those of column N in its high half. */
struct free_space {
    int touch; /* the rule on how near ships may lie */
    int side;  /* the board's longer side, which is the number of words in use */
    uint64_t lines[LARGEST_SIDE];
};

/* The positions that a free space offers to a ship of one length. Each is a bit at the ship's bow,
 * arranged as in `struct free_space`. They are numbered from 0, by word and then by bit. */
struct free_positions {
    int length;
    int side;
    int count;
    uint64_t lines[LARGEST_SIDE];
    int before[LARGEST_SIDE]; /* how many positions all the earlier words have */
};

/* Starts with the whole board, less what the layout's fixed ships take. */
void free_space_start(struct free_space *space, const struct layout *layout);

/* Takes away a ship's squares, and the squares around it that the rules keep clear. */
void free_space_take(struct free_space *space, uint64_t footprint);

/* Returns false if the layout's ships from `first` on need more area than there is. True does not
 * prove that they fit. */
bool free_space_may_hold(const struct free_space *space, const struct layout *layout, int first);

/* Finds every position for a ship of this length, and returns their number. */
int free_positions_find(const struct free_space *space, int length,
                        struct free_positions *positions);

/* Returns the footprint of the position that has this number. */
uint64_t free_position_numbered(const struct free_positions *positions, int number);

/* Returns the footprint of a position drawn uniformly. There must be at least one. */
uint64_t free_position_at_random(const struct free_positions *positions, struct dice *dice);

/* Counts the positions that come before this footprint, which need not be one of them. */
int free_positions_before(const struct free_positions *positions, uint64_t footprint);

#endif
