/* How often something happened, and how long it took. */
#ifndef SERVER_OS_DURATIONS_H
#define SERVER_OS_DURATIONS_H

#include "protocol/base/base.h"

/* Starts zeroed. */
struct durations {
    uint64_t count;
    micros total;
    micros longest;
};

static inline void durations_add(struct durations *durations, micros taken)
{
    durations->count++;
    durations->total += taken;
    if (taken > durations->longest)
        durations->longest = taken;
}

#endif
