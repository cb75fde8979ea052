/* The opponent `adaptive`, as a game has it: with what it believed of its player when that began.
 */
#ifndef SERVER_OPPONENTS_ADAPTIVE_H
#define SERVER_OPPONENTS_ADAPTIVE_H

#include "protocol/strategy/adaptive/habits.h"
#include "protocol/wire/habit_words.h"
#include "server/opponents/opponent.h"

/* One that stands for its name, and believes nothing. It is never freed. */
struct opponent *adaptive_without_beliefs(void);

/* With one user. NULL if memory is short. */
struct opponent *adaptive_new(const struct habits *habits, bool is_for_account);

/* Likewise from habits_pack's bytes, or none. They are not looked at, which would slow a start. */
struct opponent *adaptive_from_bytes(struct text packed, bool is_for_account);

/* Adds a finished game against it, if the first side had placed its whole fleet. */
bool habits_learn_game(struct habits *habits, const struct record *record);

#endif
