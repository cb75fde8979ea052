/* The server's log. It never waits: a line that is not taken at once is dropped and counted. Never
 * give it a game id, nor a client's text. */
#ifndef SERVER_OS_LOG_H
#define SERVER_OS_LOG_H

#include "protocol/base/base.h"

/* The values are syslog's priorities. */
enum log_level { LEVEL_ERROR = 3, LEVEL_WARNING = 4, LEVEL_INFO = 6, LEVEL_DEBUG = 7 };

/* From here on lines carry their time and level, and go to `path` unless that is NULL. Before, they
 * are plain messages on stderr. False, after a message, if the file cannot be opened. */
bool log_open(const char *path);

bool log_has_file(void);

/* Goes on in whatever file now has the log's name, as after a rotation. */
void log_reopen(void);

void log_line(enum log_level level, const char *format, ...) PRINTF_LIKE(2, 3);

/* For what clients could cause without end: of the lines with this `format`, which must be a
 * literal, one is logged in ten seconds and the rest are counted. */
void log_throttled(enum log_level level, const char *format, ...) PRINTF_LIKE(2, 3);

/* For whoever started the server, and may parse it: the bare line, in the log and on stderr. */
void log_announce(const char *format, ...) PRINTF_LIKE(1, 2);

/* Call it often: it reports the lines that were dropped or only counted, when it can. */
void log_catch_up(void);

/* Likewise, without waiting for the ten seconds to pass. */
void log_finish(void);

#endif
