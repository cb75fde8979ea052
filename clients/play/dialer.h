/* Connects in the background: a name lookup or a dead host may take many seconds. */
#ifndef CLIENTS_PLAY_DIALER_H
#define CLIENTS_PLAY_DIALER_H

#include "clients/common/link.h"

#include <pthread.h>

/* Starts zeroed. It must last as long as the program, which may end during an attempt. */
struct dialer {
    struct address address;
    bool dialing;
    pthread_t thread;
    struct link link; /* the thread's, while it runs */
};

/* Begins an attempt. `dialing` stays false if that cannot be done. */
void dialer_start(struct dialer *dialer);

/* True once the attempt has ended. `link` is then in script mode, or closed with a problem. */
bool dialer_collect(struct dialer *dialer, struct link *link);

/* For the end of the program: nobody will collect the attempt. */
void dialer_abandon(struct dialer *dialer);

#endif
