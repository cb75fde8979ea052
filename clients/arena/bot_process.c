#include "clients/arena/bot_process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/socket.h>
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

static void close_three(int first, int second, int third)
{
    int error = errno;
    close(first);
    close(second);
    close(third);
    errno = error;
}

bool bot_process_start(struct bot_process *process, const struct bot_launch *launch)
{
    int input[2] = {-1, -1};
    int output[2] = {-1, -1};
    int orders[2] = {-1, -1}; /* sockets, since a send to one that has ended need raise no signal */
    bool opened =
        pipe(input) == 0 && pipe(output) == 0 && socketpair(AF_UNIX, SOCK_STREAM, 0, orders) == 0;
    pid_t supervisor = opened ? fork_deaf() : -1;
    if (supervisor == 0)
        bot_supervisor_run(launch, input[0], output, orders[0]);
    close_three(input[0], output[1], orders[0]);
    if (supervisor < 0) {
        close_three(input[1], output[0], orders[1]);
        return false;
    }
    fcntl(input[1], F_SETFL, O_NONBLOCK);
    fcntl(output[0], F_SETFL, O_NONBLOCK);
    *process = (struct bot_process){supervisor, input[1], output[0], orders[1]};
    return true;
}

void bot_process_dismiss(struct bot_process *process, micros grace)
{
    if (process->supervisor == 0 || process->input < 0)
        return;
    grace = earlier(grace, INT_MAX * MILLISECOND);
    send(process->orders, &grace, sizeof grace, MSG_NOSIGNAL);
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
    close(process->orders);
    process->supervisor = 0;
    return bot_supervisor_result(status);
}
