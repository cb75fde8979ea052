#include "clients/with/child.h"

#include "clients/os/process.h"
#include "protocol/base/base.h"

#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNALLED = 128 };

static const int AWAITED[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGCHLD};

static volatile sig_atomic_t recipient;

static sigset_t awaited_signals(void)
{
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(AWAITED); i++)
        sigaddset(&set, AWAITED[i]);
    return set;
}

static _Noreturn void become(char **command)
{
    execvp(command[0], command);
    int code = errno == ENOENT || errno == ENOTDIR ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    warn("cannot run %s", command[0]);
    _exit(code);
}

struct child child_start(char **command)
{
    struct child child;
    sigset_t awaited = awaited_signals();
    pthread_sigmask(SIG_BLOCK, &awaited, &child.usual_mask);
    child.pid = fork();
    if (child.pid < 0)
        err(EXIT_CANNOT_RUN, "cannot run %s", command[0]);
    if (child.pid == 0) {
        child_release_signals(&child);
        become(command);
    }
    signal(SIGPIPE, SIG_IGN); /* a stderr that nobody reads must not cost the command's status */
    return child;
}

/* The terminal signals the whole process group, so the command has had this one already. */
static bool was_typed(const siginfo_t *info)
{
    return process_signalled_by_kernel(info) &&
           (info->si_signo == SIGINT || info->si_signo == SIGQUIT);
}

static void pass_on(int number, siginfo_t *info, void *context)
{
    (void)context;
    if (number != SIGCHLD && !was_typed(info))
        kill(recipient, number);
}

/* The signals get through only in sigsuspend, so none is passed on to a number that was reused. */
int child_wait(const struct child *child)
{
    struct sigaction passing = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO};
    struct sigaction usual[COUNT_OF(AWAITED)];
    sigset_t mask = child->usual_mask;
    recipient = child->pid;
    for (size_t i = 0; i < COUNT_OF(AWAITED); i++) {
        sigaction(AWAITED[i], &passing, &usual[i]);
        sigdelset(&mask, AWAITED[i]);
    }
    int status = 0;
    while (waitpid(child->pid, &status, WNOHANG) != child->pid)
        sigsuspend(&mask);
    for (size_t i = 0; i < COUNT_OF(AWAITED); i++)
        sigaction(AWAITED[i], &usual[i], NULL);
    return status;
}

void child_release_signals(const struct child *child)
{
    pthread_sigmask(SIG_SETMASK, &child->usual_mask, NULL);
}

/* A shell stops a loop only if it sees the signal itself, and not just 128 + N. */
int child_end_alike(int status)
{
    if (!WIFSIGNALED(status))
        return WEXITSTATUS(status);
    process_hide_memory(); /* a core of this process could replace the command's */
    signal(WTERMSIG(status), SIG_DFL);
    raise(WTERMSIG(status));
    return EXIT_SIGNALLED + WTERMSIG(status);
}
