/* The load generator of gridfire bench. */
#ifndef CLIENTS_BENCH_LOAD_H
#define CLIENTS_BENCH_LOAD_H

#include "clients/common/address.h"
#include "protocol/base/base.h"

#include <stdbool.h>

/* ---- What it says to each kind of server. Every command gets one line back. ---- */

enum { CYCLE_LIMIT = 42, COMMAND_LIMIT = 94, SHOTS_IN_A_GAME = 40 };

struct target {
    const char *name;
    bool is_gridfire;
    const char *setup;   /* sent first, or NULL */
    const char *command; /* repeated for ever; NULL for games of Battleship */
    const char *errors;  /* a reply that starts with one of these characters is an error */
};

/* Commands with their line endings, to be sent round and round. */
struct workload {
    const struct target *target;
    int length;
    char commands[CYCLE_LIMIT][COMMAND_LIMIT + sizeof "\n"];
};

/* NULL if there is no target of that name. */
const struct target *target_find(const char *name);

/* `options` is added to each NEW. */
void workload_init(struct workload *workload, const struct target *target, const char *options);

/* Gridfire's commands, with semicolons or line ends between them. False if there is none, or they
 * are too many or too long. */
bool workload_init_from(struct workload *workload, struct text commands);

/* ---- What it measures ---- */

enum { LATENCY_BUCKETS = 200000 };

/* Starts zeroed. */
struct tally {
    uint64_t commands;
    uint64_t errors;
    uint64_t shots;   /* answered in rooms: two to a round */
    uint64_t flooded; /* commands of flooding connections, which count for nothing else */
    uint64_t batches;
    micros worst;
    micros elapsed;
    uint32_t latencies[LATENCY_BUCKETS]; /* a bucket to a microsecond; the last takes the rest */
};

/* ---- Running it ---- */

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

/* This and the next exit with a message if the server goes away or falls silent. */
void load_run(const struct load *load, struct tally *tally);

/* Starts `games` games of Battleship that no connection holds. */
void load_leave_games(const struct load *load, uint64_t games, struct tally *tally);

#endif
