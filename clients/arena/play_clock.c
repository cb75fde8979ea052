#include "clients/arena/play_clock.h"

#define SHORTEST_PAUSE (4 * PLAY_CLOCK_TICK)

micros play_clock_now(void)
{
    static micros read_at;
    static micros now;
    micros passed = clock_now() - read_at;
    read_at += passed;
    if (passed < SHORTEST_PAUSE)
        now += passed;
    return now;
}
