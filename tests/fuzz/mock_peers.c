#include "tests/fuzz/mock_peers.h"

#include "clients/arena/playing.h"
#include "clients/lib/internal.h"
#include "clients/view/view.h"
#include "protocol/wire/wire.h"
#include "tests/fuzz/promises.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

struct gridfire *__wrap_gridfire_new(const struct gridfire_options *options);
struct gridfire *__real_gridfire_new(const struct gridfire_options *options);
enum dial_outcome __wrap_gridfire_dial(struct dialer *dialer, micros patience, char *problem);
void __wrap_host_wait(struct host *host);
void __wrap_referee_link_send(struct referee_link *link, struct text command);
bool __wrap_referee_link_read(struct referee_link *link, struct text *line);
const char *__wrap_referee_link_problem(const struct referee_link *link);
bool __wrap_canvas_begin(void);
bool __wrap_canvas_fits(void);
void __wrap_canvas_show(void);
int __wrap_canvas_put(int y, int x, enum look style, const char *format, ...) PRINTF_LIKE(4, 5);

enum { MOST_CONNECTIONS = 20 };

static struct text replies_left;
static micros started_at;
static int writing_end = -1;
static int reading_ends[MOST_CONNECTIONS];
static int connection_count;
static enum gridfire_mode latest_mode;

void peers_start(struct text replies)
{
    replies_left = replies;
    started_at = clock_now();
}

static void hang_up(void)
{
    if (writing_end >= 0)
        close(writing_end);
    writing_end = -1;
}

/* Returns the client's end. What the client sends is dropped, as nothing can be written to that. */
static int open_pair(void)
{
    int ends[2];
    if (connection_count == MOST_CONNECTIONS)
        exit(EXIT_NO_SERVER);
    hang_up();
    HOLDS(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0);
    shutdown(ends[0], SHUT_WR);
    reading_ends[connection_count++] = ends[0];
    writing_end = ends[1];
    return ends[0];
}

/* What there is no room for is lost, as from a server that dies. */
static void peers_say(struct text line)
{
    if (send(writing_end, line.start, line.length, MSG_NOSIGNAL) < 0 ||
        send(writing_end, "\n", 1, MSG_NOSIGNAL) < 0)
        hang_up();
}

void peers_stop(void)
{
    hang_up();
    while (connection_count > 0)
        close(reading_ends[--connection_count]); /* most are closed, and none has been reused */
}

/* Returns the client's end of a connection that has all its lines waiting, after `greeting`. */
static int open_with_replies(const char *greeting)
{
    if (replies_left.length == 0)
        exit(EXIT_NO_SERVER);
    int end = open_pair();
    struct buffer lines = {0};
    buffer_add(&lines, greeting);
    for (struct text line;
         replies_left.length > 0 && !text_is(line = text_take_until(&replies_left, '\n'), "--");) {
        buffer_append(&lines, line.start, line.length);
        buffer_add(&lines, "\n");
    }
    if (lines.length > 0)
        peers_say((struct text){lines.bytes, lines.length - 1});
    buffer_free(&lines);
    hang_up();
    return end;
}

struct gridfire *__wrap_gridfire_new(const struct gridfire_options *options)
{
    latest_mode = options->mode;
    return __real_gridfire_new(options);
}

enum dial_outcome __wrap_gridfire_dial(struct dialer *dialer, micros patience, char *problem)
{
    (void)patience;
    problem[0] = '\0';
    dialer->socket = open_with_replies(latest_mode == GRIDFIRE_SCRIPT ? "OK mode\n" : "");
    return DIAL_DONE;
}

/* The pauses before a link is made again grow to seconds, so it exits before those. */
void __wrap_host_wait(struct host *host)
{
    if (clock_now() - started_at > SECOND / 2)
        exit(EXIT_NO_SERVER);
    ev_run(host->loop, EVRUN_ONCE);
}

void __wrap_referee_link_send(struct referee_link *link, struct text command)
{
    (void)link;
    HOLDS(command.length > 0 && !memchr(command.start, '\n', command.length));
}

bool __wrap_referee_link_read(struct referee_link *link, struct text *line)
{
    (void)link;
    while (replies_left.length > 0) {
        *line = text_take_until(&replies_left, '\n');
        if (answer_kind(*line) != ANSWER_REMARK && answer_kind(*line) != ANSWER_FOREIGN)
            return true;
    }
    return false;
}

const char *__wrap_referee_link_problem(const struct referee_link *link)
{
    (void)link;
    return NULL;
}

bool __wrap_canvas_begin(void)
{
    return true;
}

bool __wrap_canvas_fits(void)
{
    return true;
}

void __wrap_canvas_show(void)
{
}

int __wrap_canvas_put(int y, int x, enum look style, const char *format, ...)
{
    char text[CANVAS_WIDTH + 1];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    HOLDS(y >= 0 && style < LOOK_COUNT && is_harmless(text_of(text)));
    return x + (int)strlen(text);
}
