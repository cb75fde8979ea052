/* A transcript's private server, whose faults and last words go into the transcript's outcome. */
#ifndef CLIENTS_CHECK_OWN_SERVER_H
#define CLIENTS_CHECK_OWN_SERVER_H

#include "clients/check/server_options.h"
#include "clients/common/local_server.h"

/* Starts zeroed. */
struct own_server {
    struct server_options options;
    struct local_server local;
};

bool own_server_start(struct own_server *server, struct outcome *outcome);

/* Does nothing if it does not run. Any end but an exit with 0 is a failure. */
void own_server_stop(struct own_server *server, struct outcome *outcome);

#endif
