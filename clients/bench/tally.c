#include "clients/bench/tally.h"

#include <inttypes.h>
#include <stdio.h>

void tally_batch(struct tally *tally, micros latency)
{
    tally->batches++;
    tally->latencies[earlier(latency, LATENCY_BUCKETS - 1)]++;
    if (latency > tally->worst)
        tally->worst = latency;
}

static micros percentile(const struct tally *tally, unsigned thousandths)
{
    uint64_t seen = 0;
    for (int bucket = 0; bucket < LATENCY_BUCKETS - 1; bucket++) {
        seen += tally->latencies[bucket];
        if (seen * 1000 >= tally->batches * thousandths)
            return bucket;
    }
    return tally->worst;
}

static double per_second(const struct tally *tally, uint64_t count)
{
    return (double)count * SECOND / (double)tally->elapsed;
}

void tally_print(const struct tally *tally, bool with_tail)
{
    printf("commands=%" PRIu64 " per_second=%.0f p50_us=%" PRId64 " p99_us=%" PRId64
           " max_us=%" PRId64 " errors=%" PRIu64 " flood_per_second=%.0f rounds_per_second=%.0f",
           tally->commands, per_second(tally, tally->commands), percentile(tally, 500),
           percentile(tally, 990), tally->worst, tally->errors, per_second(tally, tally->flooded),
           per_second(tally, tally->shots / 2));
    if (with_tail)
        printf(" p999_us=%" PRId64, percentile(tally, 999));
    putchar('\n');
}
