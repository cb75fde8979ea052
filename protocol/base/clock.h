/* Moments on a clock that never jumps. */
#ifndef PROTOCOL_BASE_CLOCK_H
#define PROTOCOL_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

typedef int64_t micros;

#define MILLISECOND ((micros)1000)
#define SECOND ((micros)1000000)
#define NEVER INT64_MAX

static inline micros clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec / 1000;
}

static inline micros earlier(micros a, micros b)
{
    return a < b ? a : b;
}

#endif
