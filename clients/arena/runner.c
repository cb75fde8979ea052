#include "clients/arena/runner.h"

#include "clients/arena/play_clock.h"
#include "clients/arena/relay.h"
#include "clients/common/utf8.h"

#include <err.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

#define EAGER_TIME (MILLISECOND / 10)

/* Whoever presses Ctrl-C is waiting. */
#define INTERRUPTED_GRACE (2 * SECOND)

struct runner {
    struct tournament *tournament;
    struct game_log *log;
    struct arena_seat *seats; /* a job has one for each side, next to each other */
    int seat_count;
    int next_fixture;
    micros polled_at; /* when the last poll that was acted on began */
    struct progress progress;
    bool told_of[BOT_LIMIT]; /* that the bot cannot be started */
};

static volatile sig_atomic_t interruption;

/* A second signal ends the arena at once, and the bots with it. */
static void note_signal(int number)
{
    interruption = number;
    signal(number, SIG_DFL);
}

/* A signal that is ignored, as under nohup, stays so. */
static void catch_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (signal(numbers[i], note_signal) == SIG_IGN)
            signal(numbers[i], SIG_IGN);
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
}

/* Each bot in a seat or in the pool holds four files, which can pass the usual limit of 1,024. */
static void allow_enough_files(void)
{
    enum { ENOUGH_FILES = 4096 };
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= ENOUGH_FILES)
        return;
    limit.rlim_cur = limit.rlim_max < ENOUGH_FILES ? limit.rlim_max : ENOUGH_FILES;
    setrlimit(RLIMIT_NOFILE, &limit);
}

/* The first game of the next series that is to be played. */
static struct fixture *take_fixture(struct runner *runner)
{
    struct tournament *tournament = runner->tournament;
    while (runner->next_fixture < tournament->fixture_count) {
        struct fixture *fixture = &tournament->fixtures[runner->next_fixture];
        runner->next_fixture += tournament_series_length(tournament);
        if (fixture->state == FIXTURE_OPEN && !tournament_has_dropped(tournament, fixture))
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

/* At once, so that nobody waits for a long run to learn of a mistyped path. */
static void tell_of_dead_bots(struct runner *runner)
{
    for (int i = 0; i < runner->tournament->bot_count; i++) {
        const struct bot *bot = &runner->tournament->bots[i];
        if (!bot_is_left_out(bot) || runner->told_of[i])
            continue;
        struct buffer name = {0};
        utf8_add_printable(&name, bot->name);
        progress_erase(&runner->progress);
        warnx("%.*s does not start, and is left out; the report says why", (int)name.length,
              buffer_text(&name).start);
        buffer_free(&name);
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
        seat_end_series(&seats[side], runner->tournament->bot_count + runner->seat_count);
    tell_of_dead_bots(runner);
    if (!game_log_catch_up(runner->log, runner->tournament))
        return false;
    next = next ? next : take_fixture(runner);
    for (int side = 0; next && side < sides; side++) {
        seat_begin(&seats[side], next, side);
        relay_advance(&seats[side], false, 0);
    }
    return true;
}

/* A fast bot answers in less time than it takes to wake a sleeping core. */
static int poll_eagerly(struct pollfd *entries, nfds_t count, int milliseconds)
{
    for (micros until = clock_now() + EAGER_TIME; milliseconds > 0 && clock_now() < until;) {
        sched_yield(); /* in case the bot is on this core */
        int ready = poll(entries, count, 0);
        if (ready != 0)
            return ready;
    }
    return poll(entries, count, milliseconds);
}

static void wait_and_advance(struct runner *runner)
{
    struct pollfd entries[2 * JOB_LIMIT];
    micros now = play_clock_now();
    micros deadline = now + PLAY_CLOCK_TICK;
    for (int i = 0; i < runner->seat_count; i++) {
        entries[i] = relay_poll_entry(&runner->seats[i]);
        deadline = earlier(
            deadline, relay_is_ready(&runner->seats[i]) ? now : relay_deadline(&runner->seats[i]));
    }
    micros wait = deadline > now ? (deadline - now) / MILLISECOND + 1 : 0;
    int ready = poll_eagerly(entries, (nfds_t)runner->seat_count, (int)wait);
    for (int i = 0; ready >= 0 && i < runner->seat_count; i++)
        relay_advance(&runner->seats[i], entries[i].revents != 0, now);
    if (ready >= 0)
        runner->polled_at = now;
}

static const char *find_problem(const struct runner *runner)
{
    for (int i = 0; i < runner->seat_count; i++) {
        if (runner->seats[i].phase == SEAT_BROKEN)
            return runner->seats[i].problem;
    }
    int sides = tournament_sides(runner->tournament);
    for (int i = 0; i < runner->seat_count; i += sides) {
        if (relay_server_deadline(&runner->seats[i], sides) <= runner->polled_at)
            return NO_ANSWER;
    }
    return NULL;
}

/* Returns what went wrong, or NULL. */
static const char *play(struct runner *runner)
{
    const struct tournament *tournament = runner->tournament;
    const char *problem = NULL;
    while (!problem && !interruption) {
        for (int i = 0; i < runner->seat_count; i += tournament_sides(tournament)) {
            if (!start_next_game(runner, &runner->seats[i]))
                return runner->log->problem;
        }
        if (tournament->settled == tournament->fixture_count)
            break;
        progress_draw(&runner->progress, tournament->settled, tournament->fixture_count);
        wait_and_advance(runner);
        problem = find_problem(runner);
    }
    return problem;
}

int run_tournament(struct venue *venue, struct game_log *log)
{
    struct tournament *tournament = venue->tournament;
    struct runner runner = {tournament, log,
                            .seat_count = tournament->jobs * tournament_sides(tournament),
                            .progress = progress_start()};
    runner.seats = calloc((size_t)runner.seat_count, sizeof *runner.seats);
    if (!runner.seats)
        err(EXIT_NO_SERVER, "cannot run %d jobs", tournament->jobs);
    for (int i = 0; i < runner.seat_count; i++)
        runner.seats[i].venue = venue;
    allow_enough_files();
    catch_signals();
    const char *problem = play(&runner);
    if (problem != log->problem && !game_log_finish(log, tournament))
        problem = log->problem;
    progress_erase(&runner.progress);
    if (problem)
        warnx("%s", problem);
    for (int i = 0; i < runner.seat_count; i++)
        seat_leave(&runner.seats[i], INT32_MAX);
    pool_close(&venue->pool, problem || interruption ? INTERRUPTED_GRACE : EXIT_GRACE);
    free(runner.seats);
    if (interruption)
        return interruption;
    return problem ? RUN_BROKEN : RUN_COMPLETE;
}
