/* The opponent `adaptive`, as a game has it: with what it believed of its player when that began.
 */
#ifndef SERVER_OPPONENTS_ADAPTIVE_H
#define SERVER_OPPONENTS_ADAPTIVE_H

#include "protocol/strategy/strategy.h"
#include "protocol/wire/habit_words.h"
#include "server/opponents/opponent.h"

/* Whose a memory is. With an empty name it is a connection's, and is not stored. */
struct habits_owner {
    struct name name;
    struct owner_tag tag;
};

/* One that stands for its name, and believes nothing. It is never freed. */
struct opponent *adaptive_without_beliefs(void);

/* With one user. NULL if memory is short. */
struct opponent *adaptive_new(const struct habits *habits, struct owner_tag owner);

/* Likewise from habits_pack's bytes, or none. They are not looked at, which would slow a start. */
struct opponent *adaptive_from_bytes(struct text packed, struct owner_tag owner);

/* Adds a finished game against it, if the first side had placed its whole fleet. */
bool habits_learn_game(struct habits *habits, const struct record *record);

#endif
