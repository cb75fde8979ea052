/* The server's log, on stderr. Never give it a game id, nor a client's text. */
#ifndef SERVER_BASE_LOG_H
#define SERVER_BASE_LOG_H

#include "protocol/text.h"
#include "server/base/clock.h"

/* Belongs to one kind of message that clients could cause without end. Starts zeroed. */
struct throttle {
    micros quiet_until;
    uint64_t skipped;
};

void log_line(const char *format, ...) PRINTF_LIKE(1, 2);

/* Logs at most one line in ten seconds, and says how many it skipped. */
void log_throttled(struct throttle *throttle, micros now, const char *format, ...)
    PRINTF_LIKE(3, 4);

#endif
