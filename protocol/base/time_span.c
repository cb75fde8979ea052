#include "protocol/base/time_span.h"

#include "protocol/base/text.h"

#include <inttypes.h>
#include <stdio.h>

struct time_span time_span_of(micros time)
{
    static const struct {
        const char *name;
        int64_t seconds;
    } units[] = {{"day", 86400}, {"hour", 3600}, {"minute", 60}, {"second", 1}};
    int64_t seconds = time / SECOND;
    size_t unit = 0;
    /* "1 minute" would be a poor word for 119 seconds. */
    while (unit + 1 < COUNT_OF(units) && seconds != units[unit].seconds &&
           seconds < 2 * units[unit].seconds)
        unit++;
    int64_t count = seconds / units[unit].seconds;
    struct time_span span;
    snprintf(span.text, sizeof span.text, "%" PRId64 " %s%s", count, units[unit].name,
             count == 1 ? "" : "s");
    return span;
}
