#include "clients/common/timeout.h"

#include "protocol/base/base.h"

#include <errno.h>
#include <stdlib.h>

struct timeout timeout_start(int milliseconds)
{
    return (struct timeout){.deadline = clock_now() + milliseconds * MILLISECOND};
}

bool timeout_poll(struct timeout *timeout, struct pollfd entry)
{
    while (!timeout->expired) {
        micros left = timeout->deadline - clock_now();
        timeout->expired = left <= 0;
        int ready = poll(&entry, 1, left > 0 ? (int)((left + MILLISECOND - 1) / MILLISECOND) : 0);
        if (ready >= 0 || errno != EINTR)
            return ready > 0;
    }
    return false;
}
