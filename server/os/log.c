#include "server/os/log.h"

#include "protocol/base/clock.h"

#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum { MESSAGE_LIMIT = 1024, THROTTLE_LIMIT = 32 };
#define QUIET_TIME (10 * SECOND)

struct throttle {
    const char *format;
    micros quiet_until;
    uint64_t skipped;
    char latest[MESSAGE_LIMIT];
};

/* Global, as stderr is. */
static struct {
    char line[MESSAGE_LIMIT + 64];
    struct text unwritten; /* the rest of `line` */
    uint64_t dropped;
    struct throttle throttles[THROTTLE_LIMIT];
} state;

/* O_NONBLOCK is shared with every process that has this stream, such as the user's shell, so it is
 * set only for the moment. The poll alone would not do: a terminal may have room for half a line.
 */
static size_t write_without_waiting(struct text text)
{
    int flags = fcntl(STDERR_FILENO, F_GETFL);
    if (flags < 0 || poll(&(struct pollfd){STDERR_FILENO, POLLOUT, 0}, 1, 0) == 0)
        return 0;
    bool blocks = !(flags & O_NONBLOCK);
    if (blocks)
        fcntl(STDERR_FILENO, F_SETFL, flags | O_NONBLOCK);
    ssize_t written = write(STDERR_FILENO, text.start, text.length);
    if (blocks)
        fcntl(STDERR_FILENO, F_SETFL, flags);
    return written > 0 ? (size_t)written : 0;
}

static bool finish_line(void)
{
    if (state.unwritten.length > 0)
        text_skip(&state.unwritten, write_without_waiting(state.unwritten));
    return state.unwritten.length == 0;
}

/* True if another line can be begun. */
static bool clear_backlog(void)
{
    if (!finish_line())
        return false;
    if (state.dropped == 0)
        return true;
    snprintf(state.line, sizeof state.line,
             "dropped %" PRIu64 " lines of this log, which could not be written\n", state.dropped);
    state.unwritten = text_of(state.line);
    state.dropped = 0;
    return finish_line();
}

static void write_line(const char *message, uint64_t others)
{
    if (!clear_backlog()) {
        state.dropped++;
        return;
    }
    if (others > 0)
        snprintf(state.line, sizeof state.line, "%s (%" PRIu64 " more since the last such line)\n",
                 message, others);
    else
        snprintf(state.line, sizeof state.line, "%s\n", message);
    state.unwritten = text_of(state.line);
    finish_line();
}

void log_line(const char *format, ...)
{
    char message[MESSAGE_LIMIT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    write_line(message, 0);
}

/* Should there ever be more formats than throttles, the last is shared. */
static struct throttle *throttle_for(const char *format)
{
    struct throttle *throttle = state.throttles;
    while (throttle->format && throttle->format != format &&
           throttle < &state.throttles[THROTTLE_LIMIT - 1])
        throttle++;
    throttle->format = format;
    return throttle;
}

static void report_if_due(struct throttle *throttle, micros now)
{
    if (throttle->skipped == 0 || now < throttle->quiet_until)
        return;
    write_line(throttle->latest, throttle->skipped - 1);
    throttle->skipped = 0;
    throttle->quiet_until = clock_now() + QUIET_TIME;
}

void log_throttled(const char *format, ...)
{
    struct throttle *throttle = throttle_for(format);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(throttle->latest, sizeof throttle->latest, format, arguments);
    va_end(arguments);
    throttle->skipped++;
    report_if_due(throttle, clock_now());
}

static void catch_up(micros now)
{
    for (int i = 0; i < THROTTLE_LIMIT && state.throttles[i].format; i++)
        report_if_due(&state.throttles[i], now);
    clear_backlog();
}

void log_catch_up(void)
{
    catch_up(clock_now());
}

void log_finish(void)
{
    catch_up(NEVER);
}
