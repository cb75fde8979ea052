/* The server's log, on stderr. It never waits: a line that stderr will not take at once is dropped
 * and counted. Never give it a game id, nor a client's text. */
#ifndef SERVER_OS_LOG_H
#define SERVER_OS_LOG_H

#include "protocol/base/text.h"

void log_line(const char *format, ...) PRINTF_LIKE(1, 2);

/* For what clients could cause without end: of the lines with this `format`, which must be a
 * literal, one is logged in ten seconds and the rest are counted. */
void log_throttled(const char *format, ...) PRINTF_LIKE(1, 2);

/* Call it often: it reports the lines that were dropped or only counted, when it can. */
void log_catch_up(void);

/* Likewise, without waiting for the ten seconds to pass. */
void log_finish(void);

#endif
