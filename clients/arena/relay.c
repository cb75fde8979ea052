#include "clients/arena/relay.h"

#include "clients/arena/judge.h"
#include "clients/arena/play_clock.h"
#include "protocol/wire/wire.h"

#include <errno.h>
#include <unistd.h>

enum { REPLY_LIMIT = 16 * 1024 * 1024 };

static bool waits_for_bot(const struct arena_seat *seat)
{
    return seat->owed == 0 && (seat->phase == SEAT_BEFORE_NEW || seat->phase == SEAT_IN_GAME);
}

struct pollfd relay_poll_entry(const struct arena_seat *seat)
{
    if (seat->owed > 0)
        return server_link_poll_entry(&seat->bot->link);
    if (!waits_for_bot(seat))
        return (struct pollfd){.fd = -1};
    if (seat->bot->to_bot.length > 0)
        return (struct pollfd){seat->bot->process.input, POLLOUT, 0};
    return (struct pollfd){seat->bot->process.output, POLLIN, 0};
}

bool relay_is_ready(const struct arena_seat *seat)
{
    return seat->owed > 0 && server_link_is_ready(&seat->bot->link);
}

micros relay_deadline(const struct arena_seat *seat)
{
    return waits_for_bot(seat) ? seat->deadline : NEVER;
}

micros relay_server_deadline(const struct arena_seat *seats, int sides)
{
    micros latest = 0;
    int owed = 0;
    for (const struct arena_seat *seat = seats; seat < seats + sides; seat++) {
        if (waits_for_bot(seat))
            return NEVER;
        owed += seat->owed;
        latest = seat->progressed_at > latest ? seat->progressed_at : latest;
    }
    return owed > 0 ? latest + reply_milliseconds() * MILLISECOND : NEVER;
}

static void write_to_bot(struct arena_seat *seat)
{
    if (seat->bot->to_bot.length == 0)
        return;
    ssize_t count =
        write(seat->bot->process.input, seat->bot->to_bot.bytes, seat->bot->to_bot.length);
    if (count >= 0)
        buffer_consume(&seat->bot->to_bot, (size_t)count);
    else if (errno != EAGAIN)
        buffer_free(&seat->bot->to_bot); /* it has gone; the end of its output will say how */
}

static void read_from_bot(struct arena_seat *seat)
{
    ssize_t count =
        read(seat->bot->process.output, seat->bot->from_bot, sizeof seat->bot->from_bot);
    if (count > 0)
        seat->bot->unread = (struct text){seat->bot->from_bot, (size_t)count};
    else if (count == 0)
        judge_exit(seat, bot_process_stop(&seat->bot->process, EXIT_GRACE));
}

static void read_from_server(struct arena_seat *seat)
{
    enum server_link_status status = SERVER_LINK_LINE;
    struct text line;
    while (seat->owed > 0 &&
           (status = server_link_read(&seat->bot->link, &line)) == SERVER_LINK_LINE) {
        if (answer_kind(line) != ANSWER_ROW)
            seat->progressed_at = play_clock_now();
        judge_reply(seat, line);
    }
    if (seat->bot->to_bot.length > REPLY_LIMIT)
        seat_stop_run(seat, "the server's reply has no end");
    else if (status == SERVER_LINK_BROKEN)
        seat_stop_run(seat, "%s", server_link_problem(&seat->bot->link));
}

static void pass_commands_on(struct arena_seat *seat)
{
    for (;;) {
        if (relay_is_ready(seat))
            read_from_server(seat);
        write_to_bot(seat);
        struct instance *bot = seat->bot;
        if (!waits_for_bot(seat) || bot->to_bot.length > 0 || bot->unread.length == 0)
            return;
        judge_frame(seat, framer_next(&bot->framer, bot->line, &bot->unread));
    }
}

void relay_advance(struct arena_seat *seat, bool ready, micros polled_at)
{
    if (!seat->bot)
        return;
    bool was_bots_turn = waits_for_bot(seat);
    if (ready && seat->owed > 0) {
        server_link_receive(&seat->bot->link);
        read_from_server(seat);
    } else if (ready && seat->bot->to_bot.length == 0) {
        read_from_bot(seat);
    }
    pass_commands_on(seat);
    /* Only a poll that began after the deadline proves that the bot, not the arena, was late. */
    if (relay_deadline(seat) <= polled_at)
        judge_timeout(seat);
    if (was_bots_turn)
        seat->progressed_at = play_clock_now();
}
