#include "tests/fuzz/mock_peers.h"

#include "clients/connect/attached_bot.h"
#include "clients/view/view.h"
#include "protocol/wire/wire.h"
#include "tests/fuzz/promises.h"

#include <fcntl.h>
#include <unistd.h>

bool __wrap_link_open(struct link *link, const struct address *address);
bool __wrap_link_open_script(struct link *link, const struct address *address);
void __wrap_attached_bot_start(struct attached_bot *bot);
void __wrap_attached_bot_write(struct attached_bot *bot, struct text lines);
bool __wrap_canvas_begin(void);
bool __wrap_canvas_fits(void);
void __wrap_canvas_show(void);
int __wrap_canvas_put(int y, int x, enum look style, const char *format, ...) PRINTF_LIKE(4, 5);

enum { MOST_CONNECTIONS = 20 };

static struct text replies_left;
static struct text bot_commands;
static int writing_end = -1;
static int reading_ends[MOST_CONNECTIONS];
static int connection_count;

void peers_start(struct text replies, struct text commands)
{
    replies_left = replies;
    bot_commands = commands;
}

static void hang_up(void)
{
    if (writing_end >= 0)
        close(writing_end);
    writing_end = -1;
}

void peers_open_slowly(struct link *link)
{
    int ends[2];
    if (connection_count == MOST_CONNECTIONS)
        exit(EXIT_NO_SERVER);
    hang_up();
    HOLDS(pipe(ends) == 0 && fcntl(ends[1], F_SETFL, O_NONBLOCK) == 0);
    *link = (struct link){.socket = ends[0]};
    reading_ends[connection_count++] = ends[0];
    writing_end = ends[1];
}

/* What the pipe has no room for is lost, as from a server that dies. */
void peers_say(struct text line)
{
    if (write(writing_end, line.start, line.length) < 0 || write(writing_end, "\n", 1) < 0)
        hang_up();
}

void peers_stop(void)
{
    hang_up();
    while (connection_count > 0)
        close(reading_ends[--connection_count]); /* most are closed, and none has been reused */
}

bool __wrap_link_open(struct link *link, const struct address *address)
{
    (void)address;
    if (replies_left.length == 0)
        exit(EXIT_NO_SERVER);
    peers_open_slowly(link);
    for (struct text line;
         replies_left.length > 0 && !text_is(line = text_take_until(&replies_left, '\n'), "--");)
        peers_say(line);
    hang_up();
    return true;
}

bool __wrap_link_open_script(struct link *link, const struct address *address)
{
    return __wrap_link_open(link, address);
}

void __wrap_attached_bot_start(struct attached_bot *bot)
{
    *bot = (struct attached_bot){.process = {.input = -1, .output = -1}, .unread = bot_commands};
}

/* Whatever the server has said, a bot gets one whole reply. */
void __wrap_attached_bot_write(struct attached_bot *bot, struct text lines)
{
    (void)bot;
    struct text line = text_take_until(&lines, '\n');
    while (answer_kind(line) == ANSWER_ROW)
        line = text_take_until(&lines, '\n');
    HOLDS((answer_kind(line) == ANSWER_OK || answer_kind(line) == ANSWER_ERR) && lines.length == 0);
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
