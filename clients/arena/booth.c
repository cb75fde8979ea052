#include "clients/arena/booth.h"

#include "clients/arena/house_rules.h"
#include "protocol/wire/answer.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

/* However short the timeout, an interpreter needs time to start. */
#define START_UP_TIME SECOND

enum { REPLY_LIMIT = 16 * 1024 * 1024 };

void booth_init(struct booth *booth, const struct contest *contest)
{
    *booth = (struct booth){.contest = contest, .link.socket = -1};
}

void booth_close(struct booth *booth, bool grace)
{
    bot_process_stop(&booth->bot, grace);
    buffer_free(&booth->to_bot);
    link_close(&booth->link);
}

void booth_begin_turn(struct booth *booth)
{
    booth->turn_began = clock_now();
    booth->deadline = booth->turn_began + booth->contest->timeout;
}

/* With a new connection too, or STATUS would show what the last bot found. */
void booth_restart(struct booth *booth)
{
    booth_close(booth, true);
    booth->entrant = booth->performance->entrant;
    booth->has_played = false;
    booth->framer = (struct framer){0};
    booth->unread = text_of("");
    if (!link_open_script(&booth->link, &booth->contest->address)) {
        booth->phase = BOOTH_BROKEN;
    } else if (!bot_process_start(&booth->bot, booth->contest->entrants[booth->entrant].name)) {
        snprintf(booth->link.problem, sizeof booth->link.problem, "cannot start a bot: %s",
                 strerror(errno));
        booth->phase = BOOTH_BROKEN;
    }
    booth_begin_turn(booth);
    booth->deadline += START_UP_TIME;
}

void booth_begin(struct booth *booth, struct fixture *fixture, int side)
{
    booth->fixture = fixture;
    booth->performance = &fixture->sides[side];
    booth->phase = BOOTH_BEFORE_NEW;
    booth->commands = 0;
    booth->last_error[0] = '\0';
    booth_begin_turn(booth);
    if (booth->bot.keeper == 0 || booth->entrant != booth->performance->entrant)
        booth_restart(booth);
    booth_advance(booth, false, 0);
}

static bool waits_for_bot(const struct booth *booth)
{
    return booth->owed == 0 && (booth->phase == BOOTH_BEFORE_NEW || booth->phase == BOOTH_IN_GAME);
}

struct pollfd booth_poll_entry(const struct booth *booth)
{
    if (booth->owed > 0)
        return link_poll_entry(&booth->link);
    if (!waits_for_bot(booth))
        return (struct pollfd){.fd = -1};
    if (booth->to_bot.length > 0)
        return (struct pollfd){booth->bot.input, POLLOUT, 0};
    return (struct pollfd){booth->bot.output, POLLIN, 0};
}

micros booth_deadline(const struct booth *booth)
{
    return waits_for_bot(booth) ? booth->deadline : NEVER;
}

micros booth_server_deadline(const struct booth *booths, int sides)
{
    micros latest = 0;
    int owed = 0;
    for (const struct booth *booth = booths; booth < booths + sides; booth++) {
        if (waits_for_bot(booth))
            return NEVER;
        owed += booth->owed;
        latest = booth->progressed_at > latest ? booth->progressed_at : latest;
    }
    return owed > 0 ? latest + HANDSHAKE_MILLISECONDS * MILLISECOND : NEVER;
}

static void write_to_bot(struct booth *booth)
{
    if (booth->to_bot.length == 0)
        return;
    ssize_t count = write(booth->bot.input, booth->to_bot.bytes, booth->to_bot.length);
    if (count >= 0)
        buffer_consume(&booth->to_bot, (size_t)count);
    else if (errno != EAGAIN)
        buffer_free(&booth->to_bot); /* it has gone; the end of its output will say how */
}

static void read_from_bot(struct booth *booth)
{
    ssize_t count = read(booth->bot.output, booth->from_bot, sizeof booth->from_bot);
    if (count > 0)
        booth->unread = (struct text){booth->from_bot, (size_t)count};
    else if (count == 0)
        house_rule_on_exit(booth, bot_process_stop(&booth->bot, true));
}

static void read_from_server(struct booth *booth)
{
    line_reader_fill(&booth->link.in, booth->link.socket); /* link_read finds a close again */
    enum link_status status = LINK_LINE;
    struct text line;
    struct timeout no_wait = timeout_start(0);
    while (booth->owed > 0 &&
           (status = link_read_answer_within(&booth->link, &line, &no_wait)) == LINK_LINE) {
        if (answer_kind(line) != ANSWER_ROW)
            booth->progressed_at = clock_now();
        house_rule_on_reply(booth, line);
    }
    if (booth->to_bot.length > REPLY_LIMIT)
        snprintf(booth->link.problem, sizeof booth->link.problem, "the server's reply has no end");
    if (status == LINK_CLOSED || booth->to_bot.length > REPLY_LIMIT)
        booth->phase = BOOTH_BROKEN;
}

void booth_advance(struct booth *booth, bool ready, micros polled_at)
{
    bool was_bots_turn = waits_for_bot(booth);
    if (ready && booth->owed > 0)
        read_from_server(booth);
    else if (ready && booth->to_bot.length == 0)
        read_from_bot(booth);
    write_to_bot(booth);
    while (waits_for_bot(booth) && booth->to_bot.length == 0 && booth->unread.length > 0) {
        house_rule_on_frame(booth, framer_next(&booth->framer, booth->line, &booth->unread));
        write_to_bot(booth);
    }
    /* Only a poll that began after the deadline proves that the bot, not the arena, was late. */
    if (booth_deadline(booth) <= polled_at)
        house_rule_on_timeout(booth);
    if (was_bots_turn)
        booth->progressed_at = clock_now();
}
