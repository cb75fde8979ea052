/* What a run of the load generator has measured. */
#ifndef CLIENTS_BENCH_TALLY_H
#define CLIENTS_BENCH_TALLY_H

#include "protocol/base/base.h"

#include <stdbool.h>

enum { LATENCY_BUCKETS = 200000 };

/* Starts zeroed. */
struct tally {
    uint64_t commands;
    uint64_t errors;
    uint64_t shots;   /* answered in rooms: two to a round */
    uint64_t flooded; /* commands of flooding connections, which count for nothing else */
    uint64_t batches;
    micros worst;
    micros elapsed;
    uint32_t latencies[LATENCY_BUCKETS]; /* a bucket to a microsecond; the last takes the rest */
};

/* A batch of commands has had its last reply, `latency` after it was sent. */
void tally_batch(struct tally *tally, micros latency);

/* One line of key=value words. */
void tally_print(const struct tally *tally, bool with_tail);

#endif
