#include "clients/arena/bot_supervisor.h"

#include "clients/arena/bot_command.h"
#include "clients/arena/built_in.h"
#include "clients/arena/process_tree.h"
#include "clients/arena/sandbox.h"
#include "clients/arena/stderr_copy.h"
#include "clients/os/descriptors.h"
#include "clients/os/process.h"
#include "protocol/base/base.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define MEMORY_INTERVAL (25 * MILLISECOND)

/* Every exit code could be the bot's own, so a supervisor tells the rest by dying of a signal. */
enum { TELLS_STOPPED = SIGKILL, TELLS_OVER_MEMORY = SIGUSR2 };

/* BOT_OUTPUT is the supervisor's copy of the end of the pipe that the arena reads. */
enum { BOT_OUTPUT = STDERR_FILENO + 1, ORDERS };

/* The handler writes each signal's number to this pipe, so that poll cannot miss one. */
static int signal_pipe[2];

struct supervisor {
    pid_t bot;
    int draining; /* BOT_OUTPUT during the grace, or else -1 */
    int memory_mb;
    micros next_measure;
    micros deadline;
    struct stderr_copy errors;
};

static _Noreturn void become_bot(const struct bot_launch *launch, int errors)
{
    setpgid(0, 0);
    dup2(errors, STDERR_FILENO);
    descriptors_close_from(STDERR_FILENO + 1);
    sigset_t none;
    sigemptyset(&none);
    signal(SIGPIPE, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    char seed[16];
    snprintf(seed, sizeof seed, "%" PRIu32, launch->seed);
    setenv("GRIDFIRE_BOT_SEED", seed, 1);
    const struct strategy *strategy = built_in_find(launch->command);
    if (strategy)
        _exit(built_in_play(strategy));
    const char *call[BOT_SHELL_WORDS];
    bot_command_shell_call(launch->command, call);
    if (launch->sandbox)
        sandbox_exec(launch->sandbox, launch->command);
    else
        execv("/bin/sh", (char *const *)call);
    _exit(BOT_NOT_FOUND);
}

/* It leaves the bot unreaped, so that its process group's number cannot be reused yet. */
static int exit_code_of(pid_t bot)
{
    siginfo_t end = {0};
    waitid(P_PID, (id_t)bot, &end, WEXITED | WNOHANG | WNOWAIT);
    if (end.si_pid == 0)
        return BOT_WAS_STOPPED;
    return end.si_code == CLD_EXITED ? end.si_status : BOT_SIGNALLED + end.si_status;
}

static void note_signal(int number)
{
    int error = errno;
    if (write(signal_pipe[1], &number, sizeof number) < 0)
        errno = error;
}

/* They get through only here, and so interrupt no other call. */
static void poll_with_signals(struct pollfd *events, nfds_t count, int milliseconds)
{
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGCHLD);
    sigaddset(&wanted, SUPERVISOR_STOP_NOW);
    sigprocmask(SIG_UNBLOCK, &wanted, NULL);
    poll(events, count, milliseconds);
    sigprocmask(SIG_BLOCK, &wanted, NULL);
}

static void catch_signals(void)
{
    fcntl(signal_pipe[1], F_SETFL, O_NONBLOCK);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = note_signal}, NULL);
    sigaction(SUPERVISOR_STOP_NOW, &(struct sigaction){.sa_handler = note_signal}, NULL);
}

static void hear_signal(struct supervisor *self)
{
    int number = 0;
    if (read(signal_pipe[0], &number, sizeof number) > 0 && number == SUPERVISOR_STOP_NOW)
        self->deadline = 0;
}

static void hear_order(struct supervisor *self)
{
    micros grace = 0;
    if (read(ORDERS, &grace, sizeof grace) != sizeof grace)
        grace = 0; /* the arena has died */
    self->deadline = earlier(self->deadline, clock_now() + grace);
    self->draining = BOT_OUTPUT;
}

static void drain_output(struct supervisor *self)
{
    char dropped[1 << 16];
    if (read(self->draining, dropped, sizeof dropped) == 0)
        self->draining = -1;
}

static int milliseconds_until(micros moment)
{
    if (moment == NEVER)
        return -1;
    micros left = moment - clock_now();
    return left > 0 ? (int)earlier(left / MILLISECOND + 1, INT_MAX) : 0;
}

static void serve_events(struct supervisor *self)
{
    struct pollfd events[] = {{.fd = signal_pipe[0], .events = POLLIN},
                              {.fd = ORDERS, .events = POLLIN},
                              {.fd = self->draining, .events = POLLIN},
                              stderr_copy_wants(&self->errors)};
    poll_with_signals(events, COUNT_OF(events),
                      milliseconds_until(earlier(self->deadline, self->next_measure)));
    if (events[0].revents)
        hear_signal(self);
    if (events[1].revents)
        hear_order(self);
    if (events[2].revents)
        drain_output(self);
    if (events[3].revents)
        stderr_copy_step(&self->errors);
}

static int watch(struct supervisor *self)
{
    while (exit_code_of(self->bot) == BOT_WAS_STOPPED && clock_now() < self->deadline) {
        if (clock_now() >= self->next_measure) {
            if (process_tree_exceeds(self->memory_mb))
                return BOT_OVER_MEMORY;
            self->next_measure = clock_now() + MEMORY_INTERVAL;
        }
        serve_events(self);
    }
    return exit_code_of(self->bot);
}

static void start_bot(struct supervisor *self, const struct bot_launch *launch)
{
    int errors[2] = {-1, STDERR_FILENO};
    bool copied = launch->sandbox || launch->stderr_file >= 0;
    if (pipe(signal_pipe) != 0 || (copied && pipe(errors) != 0) || (self->bot = fork()) < 0)
        _exit(BOT_NOT_EXECUTABLE);
    if (self->bot == 0)
        become_bot(launch, errors[1]);
    setpgid(self->bot, self->bot);
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    if (copied) {
        close(errors[1]);
        fcntl(errors[0], F_SETFL, O_NONBLOCK);
    }
    self->errors = (struct stderr_copy){.source = errors[0], .bounded = launch->stderr_file >= 0};
}

static _Noreturn void end_with(int code)
{
    if (code < 0) {
        sigset_t told;
        sigemptyset(&told);
        sigaddset(&told, TELLS_OVER_MEMORY);
        signal(TELLS_OVER_MEMORY, SIG_IGN); /* drops one that came from elsewhere */
        signal(TELLS_OVER_MEMORY, SIG_DFL);
        sigprocmask(SIG_UNBLOCK, &told, NULL);
        raise(code == BOT_OVER_MEMORY ? TELLS_OVER_MEMORY : TELLS_STOPPED);
    }
    _exit(code);
}

static void keep_descriptors(int input, const int output[2], int orders, int stderr_file)
{
    dup2(input, STDIN_FILENO);
    dup2(output[1], STDOUT_FILENO);
    if (stderr_file >= 0)
        dup2(stderr_file, STDERR_FILENO);
    dup2(output[0], BOT_OUTPUT);
    dup2(orders, ORDERS);
    descriptors_close_from(ORDERS + 1);
}

void bot_supervisor_run(const struct bot_launch *launch, int input, const int output[2], int orders)
{
    setpgid(0, 0); /* Ctrl-C is for the arena */
    process_adopt_orphans();
    keep_descriptors(input, output, orders, launch->stderr_file);
    bool limited = launch->memory_mb > 0 && !built_in_find(launch->command);
    struct supervisor self = {.draining = -1,
                              .memory_mb = launch->memory_mb,
                              .next_measure = limited ? clock_now() + MEMORY_INTERVAL : NEVER,
                              .deadline = NEVER};
    start_bot(&self, launch);
    catch_signals();
    int code = watch(&self);
    kill(-self.bot, SIGKILL);
    kill(self.bot, SIGKILL); /* it may have left its group */
    process_tree_kill();
    stderr_copy_finish(&self.errors);
    end_with(code);
}

int bot_supervisor_result(int status)
{
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    return WTERMSIG(status) == TELLS_OVER_MEMORY ? BOT_OVER_MEMORY : BOT_WAS_STOPPED;
}
