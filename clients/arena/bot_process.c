#include "clients/arena/bot_process.h"

#include "clients/arena/built_in.h"
#include "clients/common/line_reader.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STOP_NOW = SIGTERM, STOP_SOON = SIGUSR1, GRACE_NANOSECONDS = 500000000 };

static _Noreturn void become_bot(const char *command)
{
    setpgid(0, 0);
    sigset_t none;
    sigemptyset(&none);
    signal(SIGPIPE, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    const struct strategy *strategy = built_in_find(command);
    if (strategy)
        _exit(built_in_play(strategy));
    struct stat file;
    if (stat(command, &file) == 0 && S_ISREG(file.st_mode))
        execl("/bin/sh", "sh", "-c", strchr(command, '/') ? "exec \"$0\"" : "exec \"./$0\"",
              command, NULL);
    else
        execl("/bin/sh", "sh", "-c", command, NULL);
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

static int watch(pid_t bot)
{
    sigset_t all;
    sigfillset(&all);
    int heard = 0;
    while (heard != STOP_NOW && heard != STOP_SOON && exit_code_of(bot) == BOT_WAS_STOPPED)
        heard = sigwaitinfo(&all, NULL);
    if (heard == STOP_SOON && exit_code_of(bot) == BOT_WAS_STOPPED)
        sigtimedwait(&all, NULL, &(struct timespec){.tv_nsec = GRACE_NANOSECONDS});
    return exit_code_of(bot);
}

/* Descendants that left the bot's process group come to the supervisor as their parents die. */
static void kill_adopted(void)
{
    int list = open("/proc/thread-self/children", O_RDONLY);
    struct line_reader reader = {0};
    while (line_reader_fill(&reader, list))
        continue;
    struct text rest = line_reader_rest(&reader);
    for (uint64_t child; text_to_number(text_take_word(&rest), &child);)
        kill((pid_t)child, SIGKILL);
    line_reader_free(&reader);
    close(list);
}

static _Noreturn void become_supervisor(const char *command, int input, int output)
{
    setpgid(0, 0); /* Ctrl-C is for the arena */
    prctl(PR_SET_PDEATHSIG, STOP_NOW);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    dup2(input, STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    closefrom(STDERR_FILENO + 1);
    pid_t bot = fork();
    if (bot == 0)
        become_bot(command);
    if (bot < 0)
        _exit(BOT_NOT_EXECUTABLE);
    setpgid(bot, bot);
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    int code = watch(bot);
    kill(-bot, SIGKILL);
    do
        kill_adopted();
    while (wait(NULL) > 0);
    if (code == BOT_WAS_STOPPED)
        raise(SIGKILL); /* every exit code could be the bot's own */
    _exit(code);
}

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

bool bot_process_start(struct bot_process *process, const char *command)
{
    int input[2];
    int output[2];
    pid_t supervisor = pipe(input) == 0 && pipe(output) == 0 ? fork_deaf() : -1;
    if (supervisor < 0)
        return false;
    if (supervisor == 0)
        become_supervisor(command, input[0], output[1]);
    close(input[0]);
    close(output[1]);
    fcntl(input[1], F_SETFL, O_NONBLOCK);
    fcntl(output[0], F_SETFL, O_NONBLOCK);
    *process = (struct bot_process){supervisor, input[1], output[0]};
    return true;
}

int bot_process_stop(struct bot_process *process, bool grace)
{
    if (process->supervisor == 0)
        return BOT_WAS_STOPPED;
    kill(process->supervisor, grace ? STOP_SOON : STOP_NOW);
    close(process->input);
    int status = 0;
    while (waitpid(process->supervisor, &status, 0) < 0 && errno == EINTR)
        continue;
    close(process->output);
    process->supervisor = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : BOT_WAS_STOPPED;
}
