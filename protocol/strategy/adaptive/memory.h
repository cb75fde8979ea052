/* What is remembered of a player. Outside this folder only `rules` is to be read. */
#ifndef PROTOCOL_STRATEGY_ADAPTIVE_MEMORY_H
#define PROTOCOL_STRATEGY_ADAPTIVE_MEMORY_H

#include "protocol/strategy/adaptive/extent.h"

enum { GAMES_REMEMBERED = 50, NO_OPENING = UINT16_MAX, WHOLE_SHARE = UINT16_MAX };

/* Credit is counted in quarters of a bit. */
enum { MOST_CREDIT = 48, FIRST_CREDIT = 16 };

/* Ways in which the next fleet may come about. The packed form depends on their order. */
enum theory {
    THEORY_USUAL,       /* by the taste that all the games show */
    THEORY_RECENT,      /* by that of the last few */
    THEORY_LIKE_LAST,   /* by that of the games that resemble the last */
    THEORY_UNLIKE_LAST, /* by that of the others */
    THEORY_UNIFORM,
    THEORY_LAST,        /* the last fleet again */
    THEORY_ANY,         /* any earlier fleet */
    THEORY_SEQUEL,      /* one that has followed the last fleet before */
    THEORY_MIRRORED,    /* an earlier fleet, turned or reflected */
    THEORY_LAST_EDITED, /* the last fleet with some ships moved */
    THEORY_ANY_EDITED,
    THEORY_SHIPWISE, /* each ship where it has been in some game */
    THEORY_COUNT,
    TASTE_COUNT = THEORY_UNIFORM,
};

enum { TASTE_FEATURES = 10, TASTE_CLASSES = 238 };

/* A position's chance is its ship's scale times a factor for its class in each feature. */
struct taste {
    bool is_flat; /* every factor is 1 */
    float factors[TASTE_CLASSES];
    float scales[MOST_SHIPS];
};

/* How much likelier than by chance it is that ships touch, or that a fleet spans so many squares.
 */
struct spacing {
    bool is_usual; /* every factor is 1 */
    float by_contact[CONTACT_OVERLAP];
    float by_span[LARGEST_SIDE + 1];
};

struct habits {
    struct rules rules;
    int32_t games;
    struct fleet fleets[GAMES_REMEMBERED]; /* the latest first */
    uint16_t openings[GAMES_REMEMBERED];   /* likewise: a square, or NO_OPENING */
    uint16_t shares[THEORY_COUNT];         /* of late, how many of the fleets each has explained */
    uint16_t trust;                        /* that the theories beat a uniform guess */
    int16_t credit; /* what trusting them has gained of late; below 0, it is being baited */
    uint8_t heat[MOST_SQUARES]; /* how early their search reaches each, row by row */
    /* These follow from the fleets, and are not packed. */
    struct taste tastes[TASTE_COUNT];
    struct spacing spacing;
};

static inline int habits_remembered(const struct habits *habits)
{
    return lesser_of(habits->games, GAMES_REMEMBERED);
}

#endif
