/* What STATS counts, since the server started. */
#ifndef SERVER_COMMANDS_COUNTERS_H
#define SERVER_COMMANDS_COUNTERS_H

#include "protocol/wire/command.h"
#include "server/os/os.h"

/* What a client can be refused or dropped for. */
enum limit {
    LIMIT_CONNECTIONS,
    LIMIT_CONNECTIONS_PER_ADDRESS,
    LIMIT_GAMES,
    LIMIT_GAMES_PER_ADDRESS,
    LIMIT_IDLE_TIME,
    LIMIT_STALL_TIME,
    LIMIT_LINE_LENGTH,
    LIMIT_OPEN_FILES,
    LIMIT_LEAGUES,
    LIMIT_LEAGUE_PLAYERS,
    LIMIT_COUNT,
};

/* Starts zeroed. */
struct counters {
    uint64_t commands[VERB_COUNT + 1]; /* the last is for lines that name no command */
    uint64_t errors[ERR_COUNT];
    uint64_t refusals[LIMIT_COUNT];
    uint64_t bytes_in;
    uint64_t bytes_out;
    struct durations turns; /* of the event loop */
};

static inline uint64_t counters_sum(const uint64_t *counts, size_t length)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < length; i++)
        sum += counts[i];
    return sum;
}

#endif
