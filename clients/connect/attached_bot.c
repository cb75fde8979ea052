#include "clients/connect/attached_bot.h"

#include "protocol/base/base.h"

#include <err.h>
#include <errno.h>
#include <sys/random.h>
#include <unistd.h>

uint32_t attached_bot_draw_seed(void)
{
    uint32_t seed = 0;
    if (getentropy(&seed, sizeof seed) != 0)
        err(EXIT_USAGE, "cannot draw a random number");
    return seed >> 1U;
}

/* So that a handler never finds the process half started, or half stopped. */
static sigset_t hold_signals(void)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    return before;
}

void attached_bot_start(struct attached_bot *bot)
{
    struct bot_launch launch = {
        .command = bot->command, .seed = attached_bot_draw_seed(), .stderr_file = -1};
    bot->framer = (struct framer){0};
    bot->unread = text_of("");
    sigset_t before = hold_signals();
    if (!bot_process_start(&bot->process, &launch))
        err(EXIT_USAGE, "cannot start the bot");
    sigprocmask(SIG_SETMASK, &before, NULL);
}

int attached_bot_stop(struct attached_bot *bot, micros grace)
{
    sigset_t before = hold_signals();
    int code = bot_process_stop(&bot->process, grace);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return code;
}

static bool fill(struct attached_bot *bot, struct timeout *timeout)
{
    struct pollfd entry = {bot->process.output, POLLIN, 0};
    if (!timeout)
        poll(&entry, 1, -1);
    else if (!timeout_poll(timeout, entry))
        return false;
    ssize_t count = read(entry.fd, bot->bytes, sizeof bot->bytes);
    bot->unread = (struct text){bot->bytes, count > 0 ? (size_t)count : 0};
    return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
}

bool attached_bot_read(struct attached_bot *bot, struct frame *frame, struct timeout *timeout)
{
    while (bot->unread.length > 0 || fill(bot, timeout)) {
        *frame = framer_next(&bot->framer, bot->line, &bot->unread);
        if (frame->kind == FRAME_HANG_UP)
            return false;
        if (frame->kind == FRAME_LINE)
            frame->text = text_without_comment(frame->text);
        if (frame->kind == FRAME_LINE ? frame->text.length > 0
                                      : frame->kind != FRAME_NONE && frame->kind != FRAME_TELNET)
            return true;
    }
    return false;
}

void attached_bot_write(struct attached_bot *bot, struct text lines)
{
    while (lines.length > 0) {
        ssize_t count = write(bot->process.input, lines.start, lines.length);
        if (count >= 0)
            text_skip(&lines, (size_t)count);
        else if (errno == EAGAIN || errno == EINTR)
            poll(&(struct pollfd){bot->process.input, POLLOUT, 0}, 1, -1);
        else
            return;
    }
}
