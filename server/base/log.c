#include "server/base/log.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

PRINTF_LIKE(2, 0) static void write_line(uint64_t skipped, const char *format, va_list arguments)
{
    char message[1024];
    vsnprintf(message, sizeof message, format, arguments);
    if (skipped > 0)
        fprintf(stderr, "%s (%" PRIu64 " more since the last such line)\n", message, skipped);
    else
        fprintf(stderr, "%s\n", message);
}

void log_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(0, format, arguments);
    va_end(arguments);
}

void log_throttled(struct throttle *throttle, micros now, const char *format, ...)
{
    if (now < throttle->quiet_until) {
        throttle->skipped++;
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    write_line(throttle->skipped, format, arguments);
    va_end(arguments);
    *throttle = (struct throttle){.quiet_until = now + 10 * SECOND};
}
