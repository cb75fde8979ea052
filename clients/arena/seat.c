#include "clients/arena/seat.h"

#include "clients/arena/play_clock.h"

#include <errno.h>
#include <stdio.h>

void seat_stop_run(struct arena_seat *seat, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(seat->problem, sizeof seat->problem, format, arguments);
    va_end(arguments);
    seat->phase = SEAT_BROKEN;
}

bool seat_is_short_of_game_time(const struct arena_seat *seat)
{
    const struct limits *limits = &seat->venue->tournament->limits;
    return limits->game_time > 0 && seat->phase == SEAT_IN_GAME &&
           limits->game_time - seat->side->thinking < limits->timeout;
}

void seat_begin_turn(struct arena_seat *seat)
{
    const struct limits *limits = &seat->venue->tournament->limits;
    micros allowed = limits->timeout;
    if (!seat->bot->has_spoken)
        allowed += limits->start_time;
    else if (seat_is_short_of_game_time(seat))
        allowed = limits->game_time - seat->side->thinking;
    seat->turn_began = play_clock_now();
    seat->deadline = seat->turn_began + allowed;
}

/* With a new link too, or STATUS would show what the last process found. */
static void start_bot(struct arena_seat *seat)
{
    const struct venue *venue = seat->venue;
    struct bot_launch launch = venue->launches->of[seat->side->bot];
    launch.seed =
        seed_for_bot(venue->tournament, seat->fixture, (int)(seat->side - seat->fixture->sides));
    seat->bot = instance_new(seat->side->bot);
    if (!server_link_open(&seat->bot->link, venue->server))
        seat_stop_run(seat, "%s", server_link_problem(&seat->bot->link));
    else if (!bot_process_start(&seat->bot->process, &launch))
        seat_stop_run(seat, "cannot start a bot: %s", strerror(errno));
}

/* A bot may have waited for its turn for longer than the server's --idle-timeout. */
static void renew_link(struct arena_seat *seat)
{
    server_link_close(&seat->bot->link);
    if (!server_link_open(&seat->bot->link, seat->venue->server))
        seat_stop_run(seat, "%s", server_link_problem(&seat->bot->link));
}

static void close_bot(struct arena_seat *seat)
{
    instance_close(seat->bot, EXIT_GRACE);
    seat->bot = NULL;
}

void seat_restart(struct arena_seat *seat)
{
    close_bot(seat);
    start_bot(seat);
    seat_begin_turn(seat);
}

void seat_begin(struct arena_seat *seat, struct fixture *fixture, int side)
{
    seat->fixture = fixture;
    seat->side = &fixture->sides[side];
    seat->phase = SEAT_BEFORE_NEW;
    seat->commands = 0;
    seat->last_error[0] = '\0';
    if (seat->bot && seat->bot->process.supervisor == 0)
        close_bot(seat);
    if (!seat->bot)
        seat->bot = pool_take(&seat->venue->pool, seat->side->bot);
    if (!seat->bot)
        start_bot(seat);
    else if (server_link_has_lapsed(&seat->bot->link))
        renew_link(seat);
    seat_begin_turn(seat);
}

void seat_leave(struct arena_seat *seat, int most)
{
    if (seat->bot)
        pool_put(&seat->venue->pool, seat->bot, most);
    seat->bot = NULL;
    seat->fixture = NULL;
}

void seat_end_series(struct arena_seat *seat, int most)
{
    const struct tournament *tournament = seat->venue->tournament;
    if (seat->bot && tournament->series > 0) {
        pool_retire(&seat->venue->pool, seat->bot,
                    (tournament->jobs - 1) * tournament_sides(tournament));
        seat->bot = NULL;
    }
    seat_leave(seat, most);
}
