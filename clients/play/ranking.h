/* A high-score table, as SCORES lists it. */
#ifndef CLIENTS_PLAY_RANKING_H
#define CLIENTS_PLAY_RANKING_H

#include "protocol/base/base.h"

enum { RANKING_SIZE = 10 };

struct ranking_row {
    struct name name;
    struct name date;
    int shots;
};

/* Starts zeroed. */
struct ranking {
    bool known;
    int count;
    struct ranking_row rows[RANKING_SIZE];
};

/* Takes the next ROW; those past the table's size are dropped. */
void ranking_add(struct ranking *ranking, struct text row);

/* The rank, from 1, that a win in `shots` has newly given `player`; 0 if it gave none. */
int ranking_entered(const struct ranking *before, const struct ranking *after,
                    const struct name *player, int shots);

#endif
