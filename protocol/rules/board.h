/* One fleet under fire. A zeroed board has no ships and no shots. */
#ifndef PROTOCOL_RULES_BOARD_H
#define PROTOCOL_RULES_BOARD_H

#include "protocol/rules/fleet.h"

enum shot_result { SHOT_NONE, SHOT_MISS, SHOT_HIT, SHOT_SUNK };

struct shot {
    uint8_t result; /* an enum shot_result; the rest means nothing for SHOT_NONE */
    uint8_t square;
    uint8_t ship; /* for SHOT_SUNK only */
};

struct board {
    struct squares fired;
    struct squares intact; /* of the fleet; worked out at the first shot */
    struct fleet fleet;
    uint8_t hits[FLEET_SQUARES]; /* their squares, in the order fired */
    uint8_t hit_count;
    uint8_t shot_count;
    uint8_t damage[SHIP_COUNT];
    struct shot last;
};

/* Sets `last`. A square that was fired at before counts as a miss, and harms nothing. */
void board_fire(struct board *board, int square);

/* The set of ships that have not sunk. */
unsigned board_afloat(const struct board *board);

/* Lists the shots that sank a ship, in order, and returns their number. */
int board_sinkings(const struct board *board, struct shot sinkings[SHIP_COUNT]);

static inline bool board_is_beaten(const struct board *board)
{
    return board->hit_count == FLEET_SQUARES;
}

#endif
