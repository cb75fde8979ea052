/* One span of time for a series of reads, which nothing that the peer sends can lengthen. */
#ifndef CLIENTS_COMMON_TIMEOUT_H
#define CLIENTS_COMMON_TIMEOUT_H

#include "clients/common/connection.h"
#include "protocol/base/base.h"

#include <poll.h>
#include <stdbool.h>

struct timeout {
    micros deadline;
    bool expired;
};

struct timeout timeout_start(int milliseconds);

/* Waits until `entry` is ready. False once the time is up, however much there is to read; but the
 * first call after the deadline still looks, as the caller may be the one that was late. */
bool timeout_poll(struct timeout *timeout, struct pollfd entry);

#endif
