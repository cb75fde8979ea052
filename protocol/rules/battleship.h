/* The rules of Battleship, for both sides. A round is a turn of each.
 *
 * Against the computer, each shot falls as it is made, and the second side's turn follows the
 * first's. Between two players a round's shots fall together, when both turns are complete; until
 * then they are only moves. A hit that earns another shot is told to its shooter before it falls.
 */
#ifndef PROTOCOL_RULES_BATTLESHIP_H
#define PROTOCOL_RULES_BATTLESHIP_H

#include "protocol/rules/board.h"
#include "protocol/rules/move.h"

enum { LONGEST_TURN = MOST_FLEET_SQUARES + 1 };

/* A side's turn in the latest round that was begun. */
struct turn_so_far {
    uint16_t taken;  /* shots */
    uint16_t latest; /* square */
    uint8_t salvo;   /* how many it has in all, under that rule */
    bool is_complete;
};

struct battleship {
    struct rules rules;
    bool practice : 1; /* the first side has no fleet, and the second never fires */
    bool simultaneous : 1;
    uint8_t called_off; /* an enum ending, if the game ended with both fleets afloat */
    uint8_t at_fault;   /* then, the set of sides that brought that about */
    uint16_t rounds;    /* of which a shot has fallen */
    struct turn_so_far turns[SIDE_COUNT];
    struct board boards[SIDE_COUNT]; /* each side's fleet, under the other's shots */
};

/* The shots of one round that have fallen, in the order of each side's firing. */
struct round {
    int number;
    int counts[SIDE_COUNT];
    struct shot shots[SIDE_COUNT][LONGEST_TURN];
};

/* `words` has room for those of two boards. */
void battleship_start(struct battleship *game, const struct rules *rules, uint64_t *words);

/* How many of a side's shots have fallen. */
static inline int battleship_shots(const struct battleship *game, int side)
{
    return game->boards[!side].shot_count;
}

/* How many of a side's moves have not. */
static inline int battleship_in_flight(const struct battleship *game, int side)
{
    return game->simultaneous ? game->turns[side].taken : 0;
}

/* How many of those, from the first, the side knows to be hits. */
int battleship_foretold(const struct battleship *game, int side);

/* Whether the side's latest move has to wait for the other side. */
static inline bool battleship_waits(const struct battleship *game, int side)
{
    return battleship_in_flight(game, side) > 0 && !game->called_off &&
           battleship_in_flight(game, side) > battleship_foretold(game, side);
}

/* Whether the side's next shot would be the first of a round. */
static inline bool battleship_opens_round(const struct battleship *game, int side)
{
    const struct turn_so_far *first = &game->turns[FIRST_SIDE];
    if (game->simultaneous)
        return first->taken + game->turns[SECOND_SIDE].taken == 0;
    return side == FIRST_SIDE && (first->is_complete || first->taken == 0);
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
    return battleship_shots(game, side) == 0 && game->turns[side].taken == 0 && !game->practice;
}

/* Whether it must, before it may fire. */
static inline bool battleship_is_placing(const struct battleship *game, int side)
{
    return battleship_may_place(game, side) && battleship_unplaced(game, side) != 0;
}

int battleship_salvo_size(const struct battleship *game, int side);

/* How many cells the side's next FIRE has. */
static inline int battleship_shots_due(const struct battleship *game, int side)
{
    return game->rules.turn == TURN_SALVO ? battleship_salvo_size(game, side) : 1;
}

/* Whether the side may make a move, wherever that is aimed. */
bool battleship_is_turn_of(const struct battleship *game, int side);

/* Takes a move that is allowed, and that follows the game's earlier ones in memory. The shots that
 * fall are added to `round`, unless that is NULL. */
void battleship_take(struct battleship *game, const struct move *move, struct round *round);

/* Lets a shot fall outside the turns, as in a copy that shows what a side has been foretold. */
void battleship_let_fall(struct battleship *game, int side, int square, struct round *round);

/* Ends the game early. A side that is at fault loses, unless both are. */
void battleship_call_off(struct battleship *game, unsigned at_fault, enum ending ending);

enum game_state battleship_state(const struct battleship *game, int side);
enum ending battleship_ending(const struct battleship *game);

#endif
