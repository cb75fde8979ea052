/* The rules of Battleship, from one player's side. Who the enemy is does not matter here. */
#ifndef PROTOCOL_RULES_BATTLESHIP_H
#define PROTOCOL_RULES_BATTLESHIP_H

#include "protocol/rules/board.h"

enum ending { ENDING_NONE, ENDING_SUNK, ENDING_RESIGNED, ENDING_TIMEOUT };

/* Starts zeroed, but for the enemy's fleet. */
struct battleship {
    struct board own;    /* the player's fleet, under the enemy's shots */
    struct board target; /* the enemy's fleet, under the player's shots */
    uint8_t called_off;  /* an enum ending, if the game ended with both fleets afloat */
    uint8_t verdict;     /* then, an enum game_state */
    bool practice;       /* the player has no fleet, and needs none */
};

/* The ships that the player must still place. */
unsigned battleship_unplaced(const struct battleship *game);

/* Ships can be placed and moved until the first shot. */
bool battleship_may_place(const struct battleship *game);

/* Places all unplaced ships, or a whole new fleet if there are none; returns the set placed. */
unsigned battleship_place_randomly(struct battleship *game, struct rng *rng);

/* Opens a round with the player's shot, at a square that is new. */
void battleship_fire(struct battleship *game, int square);

/* The enemy's shot of the same round, if it fires one. */
void battleship_take_fire(struct battleship *game, int square);

/* Ends the game early: someone resigned, or ran out of time. */
void battleship_call_off(struct battleship *game, enum game_state verdict, enum ending ending);

enum game_state battleship_state(const struct battleship *game);
enum ending battleship_ending(const struct battleship *game);

#endif
