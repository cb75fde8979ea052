#include "clients/arena/bot_process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/wait.h>
#include <unistd.h>

/* The child starts with every signal blocked, so that it cannot miss an early order to stop. */
static pid_t fork_deaf(void)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    pid_t child = fork();
    if (child != 0)
        sigprocmask(SIG_SETMASK, &before, NULL);
    return child;
}

static void close_both(int first, int second)
{
    int error = errno;
    close(first);
    close(second);
    errno = error;
}

bool bot_process_start(struct bot_process *process, const struct bot_launch *launch)
{
    int input[2] = {-1, -1};
    int output[2] = {-1, -1};
    pid_t arena = getpid();
    pid_t supervisor = pipe(input) == 0 && pipe(output) == 0 ? fork_deaf() : -1;
    if (supervisor == 0)
        bot_supervisor_run(launch, arena, input[0], output);
    close_both(input[0], output[1]);
    if (supervisor < 0) {
        close_both(input[1], output[0]);
        return false;
    }
    fcntl(input[1], F_SETFL, O_NONBLOCK);
    fcntl(output[0], F_SETFL, O_NONBLOCK);
    *process = (struct bot_process){supervisor, input[1], output[0]};
    return true;
}

void bot_process_dismiss(struct bot_process *process, micros grace)
{
    if (process->supervisor == 0 || process->input < 0)
        return;
    union sigval milliseconds = {.sival_int = (int)earlier(grace / MILLISECOND, INT_MAX)};
    sigqueue(process->supervisor, SUPERVISOR_STOP_SOON, milliseconds);
    close(process->input);
    process->input = -1;
}

int bot_process_stop(struct bot_process *process, micros grace)
{
    if (process->supervisor == 0)
        return BOT_WAS_STOPPED;
    if (grace == 0)
        kill(process->supervisor, SUPERVISOR_STOP_NOW);
    bot_process_dismiss(process, grace);
    int status = 0;
    while (waitpid(process->supervisor, &status, 0) < 0 && errno == EINTR)
        continue;
    close(process->output);
    process->supervisor = 0;
    return bot_supervisor_result(status);
}
