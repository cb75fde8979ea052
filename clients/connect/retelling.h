/* The shots of a game of Battleship, told to a bot that came late and fires in another order. A
 * ship sinks, for that bot, when it has fired at all of the ship's cells. */
#ifndef CLIENTS_CONNECT_RETELLING_H
#define CLIENTS_CONNECT_RETELLING_H

#include "protocol/base/base.h"
#include "protocol/games/battleship/battleship.h"

struct retold_shot {
    int number; /* from 1; 0 if nobody has fired at this square */
    bool is_hit;
    int ship;       /* that is known to lie there, or NO_SHIP */
    size_t line_at; /* where it starts in `lines` */
};

/* Starts zeroed but for `rules`. */
struct retelling {
    const struct rules *rules;
    struct retold_shot shots[SQUARE_LIMIT]; /* by square */
    struct buffer lines;                    /* that told of them */
    int count;
    unsigned sunk; /* a set of ships */
    int sunk_at[MOST_SHIPS];
    struct squares told;
    int told_count;
    unsigned told_sunk;
};

/* Takes the next shot, from a ROW of HISTORY or of a salvo, or from the reply to a single FIRE. */
void retelling_add(struct retelling *retelling, struct text line);

static inline bool retelling_knows(const struct retelling *retelling, int square)
{
    return retelling->shots[square].number > 0;
}

/* Adds a row for fired_reply_set, about a square that is known. The enemy's shots are those of the
 * line `enemy`, or if that is NULL, those that followed this shot. */
void retelling_tell(struct retelling *retelling, int square, const struct text *enemy,
                    struct buffer *out);

void retelling_free(struct retelling *retelling);

#endif
