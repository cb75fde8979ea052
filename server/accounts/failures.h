/* How long a failed LOGIN waits for its answer. Failures count against the connection, and against
 * the name that was tried, so that connecting again does not help. A right key never waits: else
 * anyone could lock a player out. */
#ifndef SERVER_ACCOUNTS_FAILURES_H
#define SERVER_ACCOUNTS_FAILURES_H

#include "protocol/base/base.h"

/* Starts zeroed. Names share these places, so that made-up ones cost no memory. */
struct login_failures {
    struct {
        unsigned count;
        micros latest;
    } by_name[256];
};

/* Counts one, also in `*on_connection`, and returns the delay. */
micros login_failures_add(struct login_failures *failures, const struct name *name,
                          unsigned *on_connection, micros now);

#endif
