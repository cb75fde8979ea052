#include "clients/arena/relay.h"

#include "clients/arena/judge.h"
#include "protocol/wire/answer.h"

#include <errno.h>
#include <unistd.h>

enum { REPLY_LIMIT = 16 * 1024 * 1024 };

static bool waits_for_bot(const struct seat *seat)
{
    return seat->owed == 0 && (seat->phase == SEAT_BEFORE_NEW || seat->phase == SEAT_IN_GAME);
}

struct pollfd relay_poll_entry(const struct seat *seat)
{
    if (seat->owed > 0)
        return server_link_poll_entry(&seat->link);
    if (!waits_for_bot(seat))
        return (struct pollfd){.fd = -1};
    if (seat->to_bot.length > 0)
        return (struct pollfd){seat->process.input, POLLOUT, 0};
    return (struct pollfd){seat->process.output, POLLIN, 0};
}

micros relay_deadline(const struct seat *seat)
{
    return waits_for_bot(seat) ? seat->deadline : NEVER;
}

micros relay_server_deadline(const struct seat *seats, int sides)
{
    micros latest = 0;
    int owed = 0;
    for (const struct seat *seat = seats; seat < seats + sides; seat++) {
        if (waits_for_bot(seat))
            return NEVER;
        owed += seat->owed;
        latest = seat->progressed_at > latest ? seat->progressed_at : latest;
    }
    return owed > 0 ? latest + HANDSHAKE_MILLISECONDS * MILLISECOND : NEVER;
}

static void write_to_bot(struct seat *seat)
{
    if (seat->to_bot.length == 0)
        return;
    ssize_t count = write(seat->process.input, seat->to_bot.bytes, seat->to_bot.length);
    if (count >= 0)
        buffer_consume(&seat->to_bot, (size_t)count);
    else if (errno != EAGAIN)
        buffer_free(&seat->to_bot); /* it has gone; the end of its output will say how */
}

static void read_from_bot(struct seat *seat)
{
    ssize_t count = read(seat->process.output, seat->from_bot, sizeof seat->from_bot);
    if (count > 0)
        seat->unread = (struct text){seat->from_bot, (size_t)count};
    else if (count == 0)
        judge_exit(seat, bot_process_stop(&seat->process, true));
}

static void read_from_server(struct seat *seat)
{
    server_link_receive(&seat->link);
    enum server_link_status status = SERVER_LINK_LINE;
    struct text line;
    while (seat->owed > 0 && (status = server_link_read(&seat->link, &line)) == SERVER_LINK_LINE) {
        if (answer_kind(line) != ANSWER_ROW)
            seat->progressed_at = clock_now();
        judge_reply(seat, line);
    }
    if (seat->to_bot.length > REPLY_LIMIT)
        seat_stop_run(seat, "the server's reply has no end");
    else if (status == SERVER_LINK_BROKEN)
        seat_stop_run(seat, "%s", server_link_problem(&seat->link));
}

void relay_advance(struct seat *seat, bool ready, micros polled_at)
{
    bool was_bots_turn = waits_for_bot(seat);
    if (ready && seat->owed > 0)
        read_from_server(seat);
    else if (ready && seat->to_bot.length == 0)
        read_from_bot(seat);
    write_to_bot(seat);
    while (waits_for_bot(seat) && seat->to_bot.length == 0 && seat->unread.length > 0) {
        judge_frame(seat, framer_next(&seat->framer, seat->line, &seat->unread));
        write_to_bot(seat);
    }
    /* Only a poll that began after the deadline proves that the bot, not the arena, was late. */
    if (relay_deadline(seat) <= polled_at)
        judge_timeout(seat);
    if (was_bots_turn)
        seat->progressed_at = clock_now();
}
