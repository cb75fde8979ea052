/* Whoever plays the other side at Battleship. */
#ifndef SERVER_OPPONENTS_OPPONENT_H
#define SERVER_OPPONENTS_OPPONENT_H

#include "protocol/rules/board.h"
#include "protocol/strategy/strategy.h"
#include "protocol/wire/config.h"
#include "protocol/wire/refusal.h"

enum opponent_kind { OPPONENT_SCRIPT, OPPONENT_STRATEGY, OPPONENT_PRACTICE, OPPONENT_PLAYER };

/* It never changes, so games share it, and an edit of its file cannot touch a running one. */
struct opponent {
    uint32_t users;
    enum opponent_kind kind;
    struct name name;
    struct config config;            /* empty unless it is scripted */
    const struct strategy *strategy; /* NULL unless it is one */
};

/* A scripted one, with one user. NULL if memory is short. */
struct opponent *opponent_new(const struct name *name, const struct config *config);

/* Likewise from the text of a config file. NULL is a refusal, with the first fault. */
struct opponent *opponent_parse(const struct name *name, struct text text, struct refusal *why);

/* The opponents that need no file, by number from 0; NULL after the last. They are never freed. */
struct opponent *opponent_built_in(int number);

/* NULL if there is none of that name. */
struct opponent *opponent_find_built_in(const struct name *name);

/* Stands for whoever sits across the table in a room. */
struct opponent *opponent_player(void);

struct opponent *opponent_share(struct opponent *opponent);

/* Takes NULL too. */
void opponent_release(struct opponent *opponent);

/* Its fleet for a new game. */
struct fleet opponent_deploy(const struct opponent *opponent, uint64_t seed);

/* Its next shot at `board`, or NO_SQUARE if it holds its fire. */
int opponent_aim(const struct opponent *opponent, const struct board *board, uint64_t seed);

#endif
