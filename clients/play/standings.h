/* A league's table, as STANDINGS lists it. */
#ifndef CLIENTS_PLAY_STANDINGS_H
#define CLIENTS_PLAY_STANDINGS_H

#include "protocol/base/base.h"

enum { LEAGUE_TABLE_SIZE = 256 };

struct league_row {
    struct name name;
    int rank, rating, error, games, wins, draws, losses;
};

/* Starts zeroed. `league` and `state` are empty until the whole table has come. */
struct league_table {
    struct name league, state;
    int count;
    struct league_row rows[LEAGUE_TABLE_SIZE];
};

/* Takes the next ROW; those past the table's size are dropped. */
void league_table_add(struct league_table *table, struct text row);

/* Takes the OK that ends the rows. */
void league_table_finish(struct league_table *table, struct text reply);

#endif
