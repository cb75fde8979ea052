/* Plays a tournament's games, `jobs` at a time, in one loop. Between its games a bot's process
 * waits in a pool, so it is started once, however many others take their turns in between. If the
 * bots play one by one, it is dismissed when its bot has no game left. */
#include "clients/arena/internal.h"
#include "clients/common/printable.h"

#include <err.h>
#include <stdlib.h>
#include <sys/resource.h>

struct runner {
    struct arena_run *run;
    struct tournament *tournament;
    struct game_log *log;
    struct arena_seat *seats; /* A job has one for each side, next to each other. */
    int seat_count;
    int next_fixture;
    struct progress progress;
    bool told_of[BOT_LIMIT]; /* That the bot cannot be started. */

    struct running_bot *idle[BOT_LIMIT];
    int idle_count;
    struct running_bot *leaving; /* These have been dismissed. */
};

/* ---- The pool ---- */

static struct running_bot *take_idle(struct runner *runner, int index)
{
    struct running_bot *bot = runner->idle[index];
    if (bot) {
        runner->idle[index] = bot->next;
        runner->idle_count--;
    }
    return bot;
}

static void keep_idle(struct runner *runner, struct running_bot *bot)
{
    bot_rest(bot->hosted);
    bot->next = runner->idle[bot->index];
    runner->idle[bot->index] = bot;
    runner->idle_count++;
}

/* A sandboxed bot can save nothing, and one that spins would take a core from those being timed. */
static micros exit_grace(const struct runner *runner)
{
    return runner->tournament->limits.sandbox ? SECOND : EXIT_GRACE;
}

static void retire(struct runner *runner, struct running_bot *bot)
{
    bot_process_dismiss(&bot->hosted->process, exit_grace(runner));
    bot->next = runner->leaving;
    runner->leaving = bot;
}

/* Closes the dismissed bots that have gone, and returns how many have not. */
static int see_off(struct runner *runner)
{
    int count = 0;
    for (struct running_bot **link = &runner->leaving, *bot; (bot = *link);) {
        if (bot_has_left(bot->hosted, exit_grace(runner))) {
            *link = bot->next;
            running_bot_close(bot, 0);
        } else {
            link = &bot->next;
            count++;
        }
    }
    return count;
}

/* A job that is free waits while more than so many are leaving, and the other jobs play on. With
 * one job, a series sees what the last one saved. */
static int most_leaving(const struct runner *runner)
{
    const struct tournament *tournament = runner->tournament;
    return tournament->series > 0 ? runner->seat_count - tournament_sides(tournament)
                                  : 2 * runner->seat_count;
}

/* With --series the process ends, so that it brings nothing to another series. A full pool takes
 * it only if its bot has no other there. */
static void vacate(struct runner *runner, struct arena_seat *seat)
{
    struct running_bot *bot = seat->bot;
    bool is_full = runner->idle_count >= runner->tournament->bot_count + runner->seat_count;
    seat->bot = NULL;
    seat->fixture = NULL;
    if (!bot)
        return;
    if (runner->tournament->series > 0 || bot->hosted->process.supervisor == 0 ||
        (is_full && runner->idle[bot->index]))
        retire(runner, bot);
    else
        keep_idle(runner, bot);
}

static void retire_finished_bots(struct runner *runner)
{
    const struct tournament *tournament = runner->tournament;
    int playing = tournament->one_by_one ? runner->next_fixture / tournament->games : 0;
    for (int i = 0; i < playing && runner->idle_count > 0; i++) {
        for (struct running_bot *bot; (bot = take_idle(runner, i));)
            retire(runner, bot);
    }
}

/* All have the same `grace` to exit, at once. */
static void close_all(struct runner *runner, micros grace)
{
    for (int i = 0; i < runner->seat_count; i++) {
        if (runner->seats[i].bot)
            keep_idle(runner, runner->seats[i].bot);
    }
    for (int i = 0; i < BOT_LIMIT; i++) {
        for (struct running_bot *bot = runner->idle[i]; bot; bot = bot->next)
            bot_process_dismiss(&bot->hosted->process, grace);
    }
    for (int i = 0; i < BOT_LIMIT; i++) {
        for (struct running_bot *bot; (bot = take_idle(runner, i));)
            running_bot_close(bot, grace);
    }
    for (struct running_bot *bot; (bot = runner->leaving);) {
        runner->leaving = bot->next;
        running_bot_close(bot, grace);
    }
}

/* ---- The schedule ---- */

/* Until the logged games before it are counted, it is not known whether they drop its bot. */
static bool follows_unsettled_log(const struct tournament *tournament, const struct fixture *game)
{
    struct pairing pairing = {game->sides[0].bot, game->sides[1].bot};
    const struct fixture *before =
        game->number > 1 ? tournament_find(tournament, pairing, game->number - 1) : NULL;
    return before && before->logged && before >= tournament->fixtures + tournament->settled;
}

/* The first game of the next series that is to be played, or NULL if there is none for now. */
static struct fixture *take_fixture(struct runner *runner)
{
    struct tournament *tournament = runner->tournament;
    while (runner->next_fixture < tournament->fixture_count) {
        struct fixture *fixture = &tournament->fixtures[runner->next_fixture];
        bool is_due =
            fixture->state == FIXTURE_OPEN && !tournament_has_dropped(tournament, fixture);
        if (is_due && follows_unsettled_log(tournament, fixture))
            return NULL;
        runner->next_fixture += tournament_series_length(tournament);
        if (is_due)
            return fixture;
    }
    return NULL;
}

/* NULL if its series is over. */
static struct fixture *next_in_series(const struct tournament *tournament, struct fixture *game)
{
    bool is_last = !game || game->number % tournament_series_length(tournament) == 0;
    return is_last || tournament_has_dropped(tournament, game) ? NULL : game + 1;
}

/* It tells at once, so that nobody waits for a long run to learn of a mistyped path. */
static void tell_of_dead_bots(struct runner *runner)
{
    for (int i = 0; i < runner->tournament->bot_count; i++) {
        const struct bot *bot = &runner->tournament->bots[i];
        if (!bot_is_left_out(bot) || bot->fault || runner->told_of[i])
            continue;
        progress_erase(&runner->progress);
        printable_warn("%s does not start, and plays no more; the report says why", bot->name);
        runner->told_of[i] = true;
    }
}

/* Collects a job's game if it is over, and starts the next. False if the log cannot be written. */
static bool start_next_game(struct runner *runner, struct arena_seat *seats)
{
    int sides = tournament_sides(runner->tournament);
    if (seats[0].phase != SEAT_IDLE || seats[sides - 1].phase != SEAT_IDLE)
        return true;
    if (seats[0].fixture && seats[0].fixture->state == FIXTURE_OPEN)
        seats[0].fixture->state = FIXTURE_PLAYED;
    tournament_settle(runner->tournament);
    struct fixture *next = next_in_series(runner->tournament, seats[0].fixture);
    for (int side = 0; !next && side < sides; side++)
        vacate(runner, &seats[side]);
    tell_of_dead_bots(runner);
    if (!game_log_catch_up(runner->log, runner->tournament))
        return false;
    progress_draw(&runner->progress, runner->tournament->settled,
                  runner->tournament->fixture_count);
    if (!next && see_off(runner) <= most_leaving(runner))
        next = take_fixture(runner);
    for (int side = 0; next && side < sides; side++) {
        if (!seats[side].bot)
            seats[side].bot = take_idle(runner, next->sides[side].bot);
        seat_begin(&seats[side], next, side);
    }
    retire_finished_bots(runner);
    return true;
}

/* ---- The loop ---- */

/* Returns what went wrong, or NULL. */
static const char *play(struct runner *runner)
{
    const struct tournament *tournament = runner->tournament;
    int sides = tournament_sides(tournament);
    while (!host_interruption()) {
        for (int i = 0; i < runner->seat_count; i += sides) {
            if (!start_next_game(runner, &runner->seats[i]))
                return runner->log->problem;
        }
        if (tournament->settled == tournament->fixture_count)
            break;
        /* In a duel, one side's move may be what the other has been waiting for. */
        bool has_moved = false;
        for (int i = 0; i < runner->seat_count; i++)
            has_moved |= seat_advance(&runner->seats[i]);
        for (int i = 0; i < runner->seat_count; i += sides) {
            const char *problem = seats_problem(&runner->seats[i], sides);
            if (problem)
                return problem;
        }
        if (!has_moved)
            host_wait(&runner->run->host);
    }
    return NULL;
}

/* Each process of a bot takes up to six files, which can pass the usual limit of 1,024. */
static void allow_enough_files(void)
{
    enum { ENOUGH_FILES = 4096 };
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= ENOUGH_FILES)
        return;
    limit.rlim_cur = limit.rlim_max < ENOUGH_FILES ? limit.rlim_max : ENOUGH_FILES;
    setrlimit(RLIMIT_NOFILE, &limit);
}

int run_tournament(struct arena_run *run, struct game_log *log)
{
    struct tournament *tournament = run->tournament;
    struct runner runner = {run, tournament, log,
                            .seat_count = tournament->jobs * tournament_sides(tournament),
                            .progress = progress_start()};
    runner.seats = calloc((size_t)runner.seat_count, sizeof *runner.seats);
    if (!runner.seats)
        err(EXIT_USAGE, "cannot run %d jobs", tournament->jobs);
    for (int i = 0; i < runner.seat_count; i++)
        runner.seats[i].run = run;
    allow_enough_files();
    host_open(&run->host);
    const char *problem = play(&runner);
    if (problem != log->problem && !game_log_finish(log, tournament))
        problem = log->problem;
    progress_erase(&runner.progress);
    if (problem)
        printable_warn("%s", problem);
    bool is_cut_short = problem || host_interruption();
    close_all(&runner, earlier(exit_grace(&runner), is_cut_short ? INTERRUPTED_GRACE : NEVER));
    host_close(&run->host);
    free(runner.seats);
    if (host_interruption())
        return host_interruption();
    return problem ? RUN_BROKEN : RUN_COMPLETE;
}
