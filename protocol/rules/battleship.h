/* The rules of Battleship, for both sides. */
#ifndef PROTOCOL_RULES_BATTLESHIP_H
#define PROTOCOL_RULES_BATTLESHIP_H

#include "protocol/rules/board.h"

/* Starts zeroed, but for how it is played and the computer's fleet. */
struct battleship {
    struct board boards[SIDE_COUNT]; /* each side's fleet, under the other's shots */
    bool practice;                   /* the first side has no fleet, and the second never fires */
    bool simultaneous;  /* a round's shots fall together; else the second side's answers the first's
                         */
    uint8_t waiting;    /* the set of sides whose shot waits for the other's */
    uint8_t pending;    /* the square of that shot */
    uint8_t called_off; /* an enum ending, if the game ended with both fleets afloat */
    uint8_t at_fault;   /* then, the set of sides that brought that about */
};

/* How many of a side's shots have fallen. */
static inline int battleship_shots(const struct battleship *game, int side)
{
    return game->boards[!side].shot_count;
}

/* The side's shot that waits for the other's, or NO_SQUARE. */
static inline int battleship_pending(const struct battleship *game, int side)
{
    return game->waiting & side_bit(side) ? game->pending : NO_SQUARE;
}

/* Whether the side's next shot would be the first of a round. */
static inline bool battleship_opens_round(const struct battleship *game, int side)
{
    return game->simultaneous ? game->waiting == 0 : side == FIRST_SIDE;
}

static inline bool battleship_is_over(const struct battleship *game)
{
    return game->called_off || board_is_beaten(&game->boards[FIRST_SIDE]) ||
           board_is_beaten(&game->boards[SECOND_SIDE]);
}

/* The ships that the side must still place. */
unsigned battleship_unplaced(const struct battleship *game, int side);

/* A side's ships can be placed and moved until its first shot. */
static inline bool battleship_may_place(const struct battleship *game, int side)
{
    return battleship_shots(game, side) == 0 && !(game->waiting & side_bit(side)) &&
           !game->practice;
}

/* Whether it must, before it may fire. */
static inline bool battleship_is_placing(const struct battleship *game, int side)
{
    return battleship_may_place(game, side) && battleship_unplaced(game, side) != 0;
}

/* Places all unplaced ships, or a whole new fleet if there are none; returns the set placed. */
unsigned battleship_place_randomly(struct battleship *game, int side, struct rng *rng);

/* Only the computer may fire at a square twice. */
bool battleship_may_fire(const struct battleship *game, int side, int square);

/* Takes a shot that is allowed. A board's `last` is then the shot of the latest round. */
static inline void battleship_fire(struct battleship *game, int side, int square)
{
    if (!game->simultaneous) {
        board_fire(&game->boards[!side], square);
        if (side == FIRST_SIDE)
            game->boards[side].last = (struct shot){SHOT_NONE, 0, 0};
    } else if (game->waiting == 0) {
        game->waiting = (uint8_t)side_bit(side);
        game->pending = (uint8_t)square;
    } else {
        board_fire(&game->boards[!side], square);
        board_fire(&game->boards[side], game->pending);
        game->waiting = 0;
    }
}

/* Ends the game early. A side that is at fault loses, unless both are. */
void battleship_call_off(struct battleship *game, unsigned at_fault, enum ending ending);

enum game_state battleship_state(const struct battleship *game, int side);
enum ending battleship_ending(const struct battleship *game);

#endif
