/* The kinds of load. Each exits with a message if the server goes away or falls silent. */
#ifndef CLIENTS_BENCH_LOAD_H
#define CLIENTS_BENCH_LOAD_H

#include "clients/bench/tally.h"
#include "clients/bench/workload.h"

enum { BESIDE_LIMIT = 8 };

struct load {
    struct address address;
    struct workload workload;             /* of the measured connections */
    struct workload flood_workload;       /* of the flooders */
    struct workload beside[BESIDE_LIMIT]; /* each of one more connection, which is not measured */
    int beside_count;
    int connections; /* each sends `pipeline` commands, and waits for the replies */
    int pipeline;
    int flooders;  /* further connections, which pipeline without pause */
    bool in_rooms; /* each two measured connections play each other, in a room of their own */
    micros duration;
};

void load_run(const struct load *load, struct tally *tally);

/* Starts `games` games of Battleship that no connection holds. */
void load_leave_games(const struct load *load, uint64_t games, struct tally *tally);

#endif
