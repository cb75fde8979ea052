/* The server's log, which never waits for its reader. */
#include "server/os/os.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

enum { MESSAGE_LIMIT = 1024, PREFIX_LIMIT = 64, THROTTLE_LIMIT = 32 };
#define QUIET_TIME (10 * SECOND)

enum prefix_style { PREFIX_NONE, PREFIX_TIME, PREFIX_JOURNAL };

struct prefix {
    char text[PREFIX_LIMIT];
};

/* The lines of one format of log_throttled. */
struct throttle {
    const char *format;
    enum log_level level;
    micros quiet_until;
    uint64_t skipped;
    char latest[MESSAGE_LIMIT];
};

/* There is one log for the process, as there is one stderr. */
static struct {
    const char *path; /* NULL for stderr */
    int file;
    enum prefix_style style;
    bool has_announced;
    char line[PREFIX_LIMIT + MESSAGE_LIMIT + 64];
    struct text unwritten; /* the rest of `line` */
    uint64_t dropped;
    struct throttle throttles[THROTTLE_LIMIT];
} state;

/* Returns how many bytes were written. O_NONBLOCK is shared with every process that has this
 * stream, such as the user's shell, so it is set only for the moment. The poll alone would not be
 * enough, as a terminal may have room for only half a line. */
static size_t write_without_waiting(int file, struct text text)
{
    int flags = fcntl(file, F_GETFL);
    if (flags < 0 || poll(&(struct pollfd){file, POLLOUT, 0}, 1, 0) == 0)
        return 0;
    bool blocks = !(flags & O_NONBLOCK);
    if (blocks)
        fcntl(file, F_SETFL, flags | O_NONBLOCK);
    ssize_t written = write(file, text.start, text.length);
    if (blocks)
        fcntl(file, F_SETFL, flags);
    return written > 0 ? (size_t)written : 0;
}

/* Writes what it can of the line that is under way, and returns true if none of it is left. */
static bool finish_line(void)
{
    int file = state.path ? state.file : STDERR_FILENO;
    if (state.unwritten.length > 0)
        text_skip(&state.unwritten, write_without_waiting(file, state.unwritten));
    return state.unwritten.length == 0;
}

static struct prefix prefix_for(enum log_level level)
{
    static const char *const words[] = {[LEVEL_ERROR] = "error",
                                        [LEVEL_WARNING] = "warning",
                                        [LEVEL_INFO] = "info",
                                        [LEVEL_DEBUG] = "debug"};
    struct prefix prefix = {""};
    if (state.style == PREFIX_JOURNAL) {
        snprintf(prefix.text, sizeof prefix.text, "<%d>", (int)level);
    } else if (state.style == PREFIX_TIME) {
        struct timespec now;
        struct tm parts;
        clock_gettime(CLOCK_REALTIME, &now);
        size_t length = strftime(prefix.text, sizeof prefix.text, "%Y-%m-%dT%H:%M:%S",
                                 gmtime_r(&now.tv_sec, &parts));
        snprintf(prefix.text + length, sizeof prefix.text - length, ".%03dZ %s ",
                 (int)(now.tv_nsec / 1000000), words[level]);
    }
    return prefix;
}

/* Finishes the line that is under way, and reports any that were dropped. Returns true if another
 * line can be begun. */
static bool clear_backlog(void)
{
    if (!finish_line())
        return false;
    if (state.dropped == 0)
        return true;
    snprintf(state.line, sizeof state.line,
             "%sdropped %" PRIu64 " lines of this log, which could not be written\n",
             prefix_for(LEVEL_WARNING).text, state.dropped);
    state.unwritten = text_of(state.line);
    state.dropped = 0;
    return finish_line();
}

static void write_line(const char *prefix, const char *message, uint64_t others)
{
    if (!clear_backlog()) {
        state.dropped++;
        return;
    }
    if (others > 0)
        snprintf(state.line, sizeof state.line,
                 "%s%s (%" PRIu64 " more since the last such line)\n", prefix, message, others);
    else
        snprintf(state.line, sizeof state.line, "%s%s\n", prefix, message);
    state.unwritten = text_of(state.line);
    finish_line();
}

/* Control characters become '?', since a file's name may hold a newline, and must not be able to
 * start a line of its own. */
PRINTF_LIKE(2, 0)
static void format_message(char message[MESSAGE_LIMIT], const char *format, va_list arguments)
{
    vsnprintf(message, MESSAGE_LIMIT, format, arguments);
    for (char *at = message; *at != '\0'; at++) {
        if ((unsigned char)*at < ' ' || *at == '\x7f')
            *at = '?';
    }
}

static void copy_to_stderr(const char *message)
{
    if (!state.path)
        return;
    char line[MESSAGE_LIMIT + 1];
    snprintf(line, sizeof line, "%s\n", message);
    write_without_waiting(STDERR_FILENO, text_of(line));
}

void log_line(enum log_level level, const char *format, ...)
{
    char message[MESSAGE_LIMIT];
    va_list arguments;
    va_start(arguments, format);
    format_message(message, format, arguments);
    va_end(arguments);
    write_line(prefix_for(level).text, message, 0);
    /* An error this early says why the server does not start, so whoever started it must see it. */
    if (level == LEVEL_ERROR && !state.has_announced)
        copy_to_stderr(message);
}

void log_announce(const char *format, ...)
{
    char message[MESSAGE_LIMIT];
    va_list arguments;
    va_start(arguments, format);
    format_message(message, format, arguments);
    va_end(arguments);
    write_line("", message, 0);
    copy_to_stderr(message);
    state.has_announced = true;
}

/* O_NONBLOCK keeps a FIFO without a reader from holding the server up. */
static int open_file(const char *path)
{
    return open(path, O_WRONLY | O_APPEND | O_CREAT | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, 0640);
}

bool log_has_file(void)
{
    return state.path != NULL;
}

bool log_open(const char *path)
{
    if (path && (state.file = open_file(path)) < 0) {
        warn("--log %s", path);
        return false;
    }
    state.path = path;
    state.style = !path && systemd_journal_reads(STDERR_FILENO) ? PREFIX_JOURNAL : PREFIX_TIME;
    return true;
}

void log_reopen(void)
{
    if (!state.path)
        return;
    int file = open_file(state.path);
    if (file < 0) {
        log_line(LEVEL_ERROR, "cannot reopen %s, so the log stays here: %s", state.path,
                 strerror(errno));
        return;
    }
    close(state.file);
    state.file = file;
    log_line(LEVEL_INFO, "reopened the log");
}

/* Finds the throttle by the address of its format. If there are ever more formats than throttles,
 * they share the last one. */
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
    write_line(prefix_for(throttle->level).text, throttle->latest, throttle->skipped - 1);
    throttle->skipped = 0;
    throttle->quiet_until = clock_now() + QUIET_TIME;
}

void log_throttled(enum log_level level, const char *format, ...)
{
    struct throttle *throttle = throttle_for(format);
    va_list arguments;
    va_start(arguments, format);
    format_message(throttle->latest, format, arguments);
    va_end(arguments);
    throttle->level = level;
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
