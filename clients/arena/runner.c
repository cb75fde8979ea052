#include "clients/arena/runner.h"

#include "clients/arena/relay.h"

#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { TICK_MILLISECONDS = 100, BAR_WIDTH = 40, EAGER_POLLS = 50 };

struct runner {
    struct tournament *tournament;
    struct game_log *log;
    struct seat *seats; /* a job has one for each side, next to each other */
    int seat_count;
    int next_match;
    micros polled_at;    /* when the last poll that was acted on began */
    micros next_drawing; /* NEVER if there is no terminal */
};

static volatile sig_atomic_t interruption;

static void note_signal(int number)
{
    interruption = number;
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

static void draw_progress(struct runner *runner)
{
    if (clock_now() < runner->next_drawing)
        return;
    runner->next_drawing = clock_now() + TICK_MILLISECONDS * MILLISECOND;
    const struct tournament *tournament = runner->tournament;
    char bar[BAR_WIDTH + 1] = {0};
    memset(bar, '#', (size_t)(BAR_WIDTH * tournament->settled / tournament->match_count));
    fprintf(stderr, "[%-*s] %d/%d games\r", BAR_WIDTH, bar, tournament->settled,
            tournament->match_count);
}

static void erase_progress(const struct runner *runner)
{
    if (runner->next_drawing != NEVER)
        fprintf(stderr, "%*s\r", 2 * BAR_WIDTH - 1, "");
}

static struct match *take_match(struct runner *runner)
{
    struct tournament *tournament = runner->tournament;
    while (runner->next_match < tournament->match_count) {
        struct match *match = &tournament->matches[runner->next_match++];
        if (match->state == MATCH_OPEN && !tournament_is_cancelled(tournament, match))
            return match;
    }
    return NULL;
}

static bool count_results(struct runner *runner)
{
    for (struct match *match; (match = tournament_count_next(runner->tournament));) {
        if (!match->logged && !game_log_add(runner->log, runner->tournament, match))
            return false;
        buffer_free(&match->sides[0].moves);
        buffer_free(&match->sides[1].moves);
    }
    return true;
}

/* Collects a job's game if it is over, and starts the next. False if the log cannot be written. */
static bool start_next_match(struct runner *runner, struct seat *seats)
{
    int sides = tournament_sides(runner->tournament);
    if (seats[0].phase != SEAT_IDLE || seats[sides - 1].phase != SEAT_IDLE)
        return true;
    if (seats[0].match)
        seats[0].match->state = MATCH_PLAYED;
    if (!count_results(runner))
        return false;
    struct match *next = take_match(runner);
    for (int side = 0; next && side < sides; side++) {
        seat_begin(&seats[side], next, side);
        relay_advance(&seats[side], false, 0);
    }
    seats[0].match = next;
    return true;
}

/* The server and a fast bot answer in less time than it takes to wake a sleeping core. */
static int poll_eagerly(struct pollfd *entries, nfds_t count, int milliseconds)
{
    for (int i = 0; i < EAGER_POLLS; i++) {
        int ready = poll(entries, count, 0);
        if (ready != 0)
            return ready;
    }
    return poll(entries, count, milliseconds);
}

static void wait_and_advance(struct runner *runner)
{
    struct pollfd entries[2 * JOB_LIMIT];
    micros deadline = NEVER;
    for (int i = 0; i < runner->seat_count; i++) {
        entries[i] = relay_poll_entry(&runner->seats[i]);
        deadline = earlier(deadline, relay_deadline(&runner->seats[i]));
    }
    micros now = clock_now();
    micros wait =
        deadline > now ? earlier((deadline - now) / MILLISECOND + 1, TICK_MILLISECONDS) : 0;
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
    const char *problem = NULL;
    while (!problem && !interruption) {
        for (int i = 0; i < runner->seat_count; i += tournament_sides(runner->tournament)) {
            if (!start_next_match(runner, &runner->seats[i]))
                return runner->log->problem;
        }
        if (runner->tournament->settled == runner->tournament->match_count)
            break;
        draw_progress(runner);
        wait_and_advance(runner);
        problem = find_problem(runner);
    }
    return problem;
}

int run_tournament(struct tournament *tournament, const struct arena_server *server,
                   struct game_log *log)
{
    struct runner runner = {tournament, log,
                            .seat_count = tournament->jobs * tournament_sides(tournament),
                            .next_drawing = isatty(STDERR_FILENO) ? 0 : NEVER};
    runner.seats = calloc((size_t)runner.seat_count, sizeof *runner.seats);
    if (!runner.seats)
        err(EXIT_NO_SERVER, "cannot run %d jobs", tournament->jobs);
    for (int i = 0; i < runner.seat_count; i++)
        seat_init(&runner.seats[i], tournament, server);
    catch_signals();
    const char *problem = play(&runner);
    erase_progress(&runner);
    if (problem)
        warnx("%s", problem);
    for (int i = 0; i < runner.seat_count; i++)
        seat_close(&runner.seats[i], !problem && !interruption);
    free(runner.seats);
    if (interruption)
        return interruption;
    return problem ? RUN_BROKEN : RUN_COMPLETE;
}
