#include "clients/arena/runner.h"

#include "clients/arena/booth.h"

#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { TICK_MILLISECONDS = 100, BAR_WIDTH = 40, EAGER_POLLS = 50 };

struct runner {
    struct contest *contest;
    struct game_log *log;
    struct booth *booths; /* a job has one for each side, next to each other */
    int booth_count;
    int next_fixture;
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
    const struct contest *contest = runner->contest;
    char bar[BAR_WIDTH + 1] = {0};
    memset(bar, '#', (size_t)(BAR_WIDTH * contest->settled / contest->fixture_count));
    fprintf(stderr, "[%-*s] %d/%d games\r", BAR_WIDTH, bar, contest->settled,
            contest->fixture_count);
}

static void erase_progress(const struct runner *runner)
{
    if (runner->next_drawing != NEVER)
        fprintf(stderr, "%*s\r", 2 * BAR_WIDTH - 1, "");
}

static struct fixture *take_fixture(struct runner *runner)
{
    struct contest *contest = runner->contest;
    while (runner->next_fixture < contest->fixture_count) {
        struct fixture *fixture = &contest->fixtures[runner->next_fixture++];
        if (fixture->state == FIXTURE_OPEN && !contest_is_cancelled(contest, fixture))
            return fixture;
    }
    return NULL;
}

static bool count_results(struct runner *runner)
{
    for (struct fixture *fixture; (fixture = contest_count_next(runner->contest));) {
        if (!fixture->logged && !game_log_add(runner->log, runner->contest, fixture))
            return false;
        buffer_free(&fixture->sides[0].moves);
        buffer_free(&fixture->sides[1].moves);
    }
    return true;
}

/* Collects a job's game if it is over, and starts the next. False if the log cannot be written. */
static bool turn_over(struct runner *runner, struct booth *booths)
{
    int sides = contest_sides(runner->contest);
    if (booths[0].phase != BOOTH_IDLE || booths[sides - 1].phase != BOOTH_IDLE)
        return true;
    if (booths[0].fixture)
        booths[0].fixture->state = FIXTURE_PLAYED;
    if (!count_results(runner))
        return false;
    struct fixture *next = take_fixture(runner);
    for (int side = 0; next && side < sides; side++)
        booth_begin(&booths[side], next, side);
    booths[0].fixture = next;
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
    for (int i = 0; i < runner->booth_count; i++) {
        entries[i] = booth_poll_entry(&runner->booths[i]);
        deadline = earlier(deadline, booth_deadline(&runner->booths[i]));
    }
    micros now = clock_now();
    micros wait =
        deadline > now ? earlier((deadline - now) / MILLISECOND + 1, TICK_MILLISECONDS) : 0;
    int ready = poll_eagerly(entries, (nfds_t)runner->booth_count, (int)wait);
    for (int i = 0; ready >= 0 && i < runner->booth_count; i++)
        booth_advance(&runner->booths[i], entries[i].revents != 0, now);
    if (ready >= 0)
        runner->polled_at = now;
}

static const char *find_problem(const struct runner *runner)
{
    for (int i = 0; i < runner->booth_count; i++) {
        if (runner->booths[i].phase == BOOTH_BROKEN)
            return runner->booths[i].link.problem;
    }
    int sides = contest_sides(runner->contest);
    for (int i = 0; i < runner->booth_count; i += sides) {
        if (booth_server_deadline(&runner->booths[i], sides) <= runner->polled_at)
            return NO_ANSWER;
    }
    return NULL;
}

/* Returns what went wrong, or NULL. */
static const char *play(struct runner *runner)
{
    const char *problem = NULL;
    while (!problem && !interruption) {
        for (int i = 0; i < runner->booth_count; i += contest_sides(runner->contest)) {
            if (!turn_over(runner, &runner->booths[i]))
                return runner->log->problem;
        }
        if (runner->contest->settled == runner->contest->fixture_count)
            break;
        draw_progress(runner);
        wait_and_advance(runner);
        problem = find_problem(runner);
    }
    return problem;
}

int run_contest(struct contest *contest, struct game_log *log)
{
    struct runner runner = {contest, log, .booth_count = contest->jobs * contest_sides(contest),
                            .next_drawing = isatty(STDERR_FILENO) ? 0 : NEVER};
    runner.booths = calloc((size_t)runner.booth_count, sizeof *runner.booths);
    if (!runner.booths)
        err(EXIT_NO_SERVER, "cannot run %d jobs", contest->jobs);
    for (int i = 0; i < runner.booth_count; i++)
        booth_init(&runner.booths[i], contest);
    catch_signals();
    const char *problem = play(&runner);
    erase_progress(&runner);
    if (problem)
        warnx("%s", problem);
    for (int i = 0; i < runner.booth_count; i++)
        booth_close(&runner.booths[i], !problem && !interruption);
    free(runner.booths);
    if (interruption)
        return interruption;
    return problem ? RUN_BROKEN : RUN_COMPLETE;
}
