/* Copies a private server's log to stderr, without the lines of an ordinary start and stop.
 * It runs in a thread, so that a slow stderr holds up no signal. */
#ifndef CLIENTS_WITH_SERVER_LOG_H
#define CLIENTS_WITH_SERVER_LOG_H

#include "clients/common/background.h"
#include "clients/common/local_server.h"

struct server_log {
    struct line_reader reader; /* starts with what was read while the server started */
    int descriptor;
    struct background copying;
};

void server_log_start(struct server_log *log, const struct local_server *server);

/* Returns once the server has ended, and all that it said has been copied. */
void server_log_finish(struct server_log *log);

#endif
