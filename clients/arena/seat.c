#include "clients/arena/seat.h"

#include <errno.h>
#include <stdio.h>

/* However short the timeout, an interpreter needs time to start. */
#define START_UP_TIME SECOND

void seat_init(struct seat *seat, const struct tournament *tournament,
               const struct arena_server *server)
{
    *seat = (struct seat){.tournament = tournament, .server = server, .link = SERVER_LINK_CLOSED};
}

void seat_close(struct seat *seat, bool grace)
{
    bot_process_stop(&seat->process, grace);
    buffer_free(&seat->to_bot);
    server_link_close(&seat->link);
}

void seat_stop_run(struct seat *seat, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(seat->problem, sizeof seat->problem, format, arguments);
    va_end(arguments);
    seat->phase = SEAT_BROKEN;
}

void seat_begin_turn(struct seat *seat)
{
    seat->turn_began = clock_now();
    seat->deadline = seat->turn_began + seat->tournament->timeout;
}

/* With a new connection too, or STATUS would show what the last bot found. */
void seat_restart(struct seat *seat)
{
    seat_close(seat, true);
    seat->bot = seat->player->bot;
    seat->has_played = false;
    seat->framer = (struct framer){0};
    seat->unread = text_of("");
    if (!server_link_open(&seat->link, seat->server))
        seat_stop_run(seat, "%s", server_link_problem(&seat->link));
    else if (!bot_process_start(&seat->process, seat->tournament->bots[seat->bot].name))
        seat_stop_run(seat, "cannot start a bot: %s", strerror(errno));
    seat_begin_turn(seat);
    seat->deadline += START_UP_TIME;
}

void seat_begin(struct seat *seat, struct match *match, int side)
{
    seat->match = match;
    seat->player = &match->sides[side];
    seat->phase = SEAT_BEFORE_NEW;
    seat->commands = 0;
    seat->last_error[0] = '\0';
    seat_begin_turn(seat);
    if (seat->process.supervisor == 0 || seat->bot != seat->player->bot)
        seat_restart(seat);
}
