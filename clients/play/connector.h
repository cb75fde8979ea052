/* Connects in the background: a name lookup or a dead host may take many seconds. */
#ifndef CLIENTS_PLAY_CONNECTOR_H
#define CLIENTS_PLAY_CONNECTOR_H

#include "clients/common/background.h"
#include "clients/common/link.h"

/* Starts zeroed. It must last as long as the program, which may end during an attempt. */
struct connector {
    struct address address;
    struct background attempt;
    struct link link; /* the thread's, while it runs */
};

/* Begins an attempt. `attempt.running` stays false if that cannot be done. */
void connector_start(struct connector *connector);

/* True once the attempt has ended. `link` is then in script mode, or closed with a problem. */
bool connector_collect(struct connector *connector, struct link *link);

/* For the end of the program: nobody will collect the attempt. */
void connector_abandon(struct connector *connector);

#endif
