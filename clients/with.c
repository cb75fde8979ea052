/* gridfire with: a private server for the length of a command. */
#include "clients/common/connection.h"
#include "clients/common/local_server.h"
#include "clients/common/subcommands.h"
#include "clients/os/process.h"
#include "protocol/base/base.h"

#include <err.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/types.h>
#include <sys/wait.h>
#include <unistd.h>

/* ---- The command, which shares this process's streams, terminal and process group ---- */

struct child {
    pid_t pid;
    sigset_t usual_mask;
};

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

/* Lets the awaited signals end this process again. */
static void child_release_signals(const struct child *child)
{
    pthread_sigmask(SIG_SETMASK, &child->usual_mask, NULL);
}

/* From here on, the signals that ask a program to end are held back for child_wait. A command that
 * cannot be run says why, and exits with 126 or 127, as in a shell. */
static struct child child_start(char **command)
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

/* Passes those signals on until the command ends, and returns the status from waitpid.
 * The signals get through only in sigsuspend, so none is passed on to a number that was reused. */
static int child_wait(const struct child *child)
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

/* Dies of the signal that `status` tells of, if any; or else returns the exit code.
 * A shell stops a loop only if it sees the signal itself, and not just 128 + N. */
static int child_end_alike(int status)
{
    if (!WIFSIGNALED(status))
        return WEXITSTATUS(status);
    process_hide_memory(); /* a core of this process could replace the command's */
    signal(WTERMSIG(status), SIG_DFL);
    raise(WTERMSIG(status));
    return EXIT_SIGNALLED + WTERMSIG(status);
}

/* ---- The server's log, without the lines of an ordinary start and stop ---- */

/* A thread copies the log to stderr, so that a slow stderr holds up no signal. */
struct server_log {
    struct line_reader reader; /* It starts with what was read while the server started. */
    int descriptor;
    pthread_t thread;
    bool has_thread;
};

static struct text log_message(struct text line)
{
    text_take_word(&line); /* the time */
    return line;
}

static bool is_routine(struct text line)
{
    return text_starts_with(line, "listening on ") ||
           text_starts_with(line, "to play, in another terminal: ") ||
           text_is(log_message(line), "info shutting down");
}

static void *copy_lines(void *context)
{
    struct server_log *log = context;
    do {
        for (struct text line; line_reader_next(&log->reader, &line);) {
            if (!is_routine(line))
                fprintf(stderr, "%.*s\n", (int)line.length, line.start);
        }
    } while (line_reader_fill(&log->reader, log->descriptor));
    return NULL;
}

/* The thread blocks all signals, so that it takes none of the command's, and SIGTTOU cannot stop
 * it. */
static void server_log_start(struct server_log *log, const struct local_server *server)
{
    sigset_t all, usual;
    sigfillset(&all);
    log->descriptor = server->log;
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    log->has_thread = pthread_create(&log->thread, NULL, copy_lines, log) == 0;
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    if (!log->has_thread)
        warnx("cannot pass on the server's log");
}

/* Returns once the server has ended, and all that it said has been copied. */
static void server_log_finish(struct server_log *log)
{
    if (log->has_thread)
        pthread_join(log->thread, NULL);
    line_reader_free(&log->reader);
}

/* ---- Running the two ---- */

static const char usage[] =
    "Usage: gridfire with [SERVER-OPTION...] -- COMMAND [ARGUMENT...]\n"
    "Starts a private server on a free loopback port, runs COMMAND with its address\n"
    "in GRIDFIRE_HOST and GRIDFIRE_PORT, and stops the server when COMMAND ends.\n"
    "Its games end with it, unless it is given --data.\n"
    "Exits as COMMAND did, or with 2 if the server did not start.\n\n"
    "'gridfired --help' lists the server's options.\n";

/* Ends the server's options with a NULL, in place of the "--", and returns what follows. */
static char **split_off_command(char **arguments)
{
    for (; *arguments && strcmp(*arguments, "--") != 0; arguments++) {
        if (strcmp(*arguments, "--help") == 0 || strcmp(*arguments, "-h") == 0) {
            fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        }
    }
    if (!arguments[0] || !arguments[1])
        errx(EXIT_USAGE, "with needs '--' and then a command, as in: gridfire with -- ./my-script");
    *arguments = NULL;
    return arguments + 1;
}

static void export_address(const struct address *address)
{
    char port[sizeof "65535"];
    snprintf(port, sizeof port, "%d", address->port);
    if (setenv("GRIDFIRE_HOST", address->host, 1) != 0 || setenv("GRIDFIRE_PORT", port, 1) != 0 ||
        unsetenv("GRIDFIRE_UNIX") != 0)
        err(EXIT_NO_SERVER, "cannot set the server's address");
}

/* Unlike local_server_stop, this leaves the log open for the server's last words. */
static void ask_server_to_end(const struct local_server *server)
{
    siginfo_t end;
    kill(server->pid, SIGTERM);
    waitid(P_PID, (id_t)server->pid, &end, WEXITED | WNOWAIT);
}

static void report_server_end(int status)
{
    if (WIFSIGNALED(status))
        warnx("the private server died: %s", strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) != 0)
        warnx("the private server exited with %d", WEXITSTATUS(status));
}

int with_main(int argc, char **argv)
{
    (void)argc;
    char **command = split_off_command(argv + 1);
    struct server_log log = {0};
    struct local_server server;
    signal(SIGCHLD, SIG_DFL); /* if it was left ignored, there would be no status to wait for */
    if (!local_server_start_keeping_log(&server, beside_this_program("gridfired"),
                                        (const char *const *)argv + 1, &log.reader)) {
        fwrite(buffer_text(&log.reader.buffer).start, 1, log.reader.buffer.length, stderr);
        line_reader_free(&log.reader);
        return EXIT_NO_SERVER;
    }
    export_address(&server.address);
    struct child child = child_start(command);
    server_log_start(&log, &server);
    int status = child_wait(&child);
    ask_server_to_end(&server);
    child_release_signals(&child);
    server_log_finish(&log);
    report_server_end(local_server_stop(&server, 0));
    return child_end_alike(status);
}
