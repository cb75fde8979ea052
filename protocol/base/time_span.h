/* A length of time in words, as the server and the clients both say it. */
#ifndef PROTOCOL_BASE_TIME_SPAN_H
#define PROTOCOL_BASE_TIME_SPAN_H

#include "protocol/base/clock.h"

struct time_span {
    char text[32];
};

/* In its largest whole unit, rounded down, such as "30 days". */
struct time_span time_span_of(micros time);

#endif
