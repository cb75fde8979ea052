/* gridfire with: a private server for the length of a command. */
#include "clients/common/connection.h"
#include "clients/common/local_server.h"
#include "clients/common/subcommands.h"
#include "clients/faults.h"
#include "clients/os/process.h"
#include "protocol/base/base.h"

#include <err.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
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

/* The thread blocks all signals, so that it takes none of the command's, and SIGTTOU cannot stop
 * it. */
static bool thread_start(pthread_t *thread, void *(*run)(void *), void *context)
{
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    bool has_started = pthread_create(thread, NULL, run, context) == 0;
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return has_started;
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

static void server_log_start(struct server_log *log, const struct local_server *server)
{
    log->descriptor = server->log;
    log->has_thread = thread_start(&log->thread, copy_lines, log);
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

/* ---- The options that are ours, among the server's ---- */

/* Takes every `NAME VALUE` and `NAME=VALUE` out of the options, and returns the last value or NULL.
 * getopt cannot do that, as it would have to know the server's options too. */
static const char *take_option(char **options, const char *name)
{
    const char *value = NULL;
    size_t length = strlen(name);
    char **kept = options;
    for (; *options; options++) {
        if (strcmp(*options, name) == 0) {
            value = *++options;
            if (!value)
                errx(EXIT_USAGE, "%s needs a value", name);
        } else if (strncmp(*options, name, length) == 0 && (*options)[length] == '=') {
            value = *options + length + 1;
        } else {
            *kept++ = *options;
            continue;
        }
        if (options[1] && options[1][0] != '-')
            errx(EXIT_USAGE, "%s takes one value with no blank in it, so '%s' is left over", name,
                 text_quote(text_of(options[1])).text);
    }
    *kept = NULL;
    return value;
}

/* Returns whether there are to be faults. If so, the proxy gets the port and the socket that the
 * options name, as a client that went there would otherwise meet none. */
static bool take_fault_options(char **options, struct faults *faults, struct address *front)
{
    const char *list = take_option(options, "--faults");
    const char *seed = take_option(options, "--fault-seed");
    if (!list && seed)
        errx(EXIT_USAGE, "--fault-seed needs --faults, as in: --faults all");
    if (!list)
        return false;
    faults_choose(faults, list);
    uint32_t drawn = 0;
    if (!seed && getentropy(&drawn, sizeof drawn) != 0)
        err(EXIT_USAGE, "cannot draw a seed; give --fault-seed");
    faults->seed = seed ? flag_number("--fault-seed", seed, 0, UINT64_MAX) : drawn;
    if (take_option(options, "--port-file") || take_option(options, "--unix-mode"))
        errx(EXIT_USAGE, "--faults does not go with --port-file or --unix-mode");
    const char *port = take_option(options, "--port"), *path = take_option(options, "--unix");
    front->port = port ? (int)flag_number("--port", port, 0, UINT16_MAX) : 0;
    front->unix_path = path ? flag_socket_path("--unix", path) : NULL;
    return true;
}

/* ---- Running them all ---- */

static const char usage[] =
    "Usage: gridfire with [OPTION...] [SERVER-OPTION...] -- COMMAND [ARGUMENT...]\n"
    "Starts a private server on a free loopback port, runs COMMAND with its address\n"
    "in GRIDFIRE_HOST and GRIDFIRE_PORT, and stops the server when COMMAND ends.\n"
    "Its games end with it, unless it is given --data. It offers the installed\n"
    "sample opponents, unless it is given --opponents.\n"
    "Exits as COMMAND did, or with 2 if the server did not start.\n\n"
    "  --faults LIST   test COMMAND as a client, with some of these, or with all:\n"
    "                    split  replies come in pieces\n"
    "                    merge  replies come together\n"
    "                    delay  replies come late\n"
    "                    drop   the link closes, before or after a command is played\n"
    "                    busy   ERR busy and ERR storage, with nothing changed\n"
    "                    extra  replies have further keys, and '#' lines\n"
    "  --fault-seed N  repeat the faults of an earlier run (a random one)\n\n"
    "'gridfired --help' lists the server's options.\n";

/* Ends the server's options with a NULL, in place of the "--", and returns what follows. */
static char **split_off_command(char **arguments)
{
    for (; *arguments && strcmp(*arguments, "--") != 0; arguments++) {
        if (strcmp(*arguments, "--help") == 0 || strcmp(*arguments, "-h") == 0) {
            fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        }
        if (text_starts_with(text_of(*arguments), "--tls"))
            errx(EXIT_USAGE, "with gives its command a plain port on loopback; for TLS, start "
                             "gridfired yourself");
    }
    if (!arguments[0] || !arguments[1])
        errx(EXIT_USAGE, "with needs '--' and then a command, as in: gridfire with -- ./my-script");
    *arguments = NULL;
    return arguments + 1;
}

/* Of an option that is given twice the server takes the last, so the samples come first. */
static bool start_server(struct local_server *server, char **options, struct line_reader *said)
{
    char samples[PATH_MAX];
    size_t count = 0;
    while (options[count])
        count++;
    const char **all = (const char **)calloc(2 + count + 1, sizeof *all), **end = all;
    if (!all)
        err(EXIT_NO_SERVER, "cannot start a server");
    if (realpath(installed_opponents(), samples)) {
        *end++ = "--opponents";
        *end++ = samples;
    }
    while (*options)
        *end++ = *options++;
    bool has_started =
        local_server_start_keeping_log(server, beside_this_program("gridfired"), all, said);
    free((void *)all);
    return has_started;
}

static void export_address(const struct address *address)
{
    char port[sizeof "65535"];
    snprintf(port, sizeof port, "%d", address->port);
    if (setenv("GRIDFIRE_HOST", address->host, 1) != 0 || setenv("GRIDFIRE_PORT", port, 1) != 0 ||
        unsetenv("GRIDFIRE_UNIX") != 0 || unsetenv("GRIDFIRE_TLS") != 0 ||
        unsetenv("GRIDFIRE_TLS_CA") != 0)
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

/* Returns the status from waitpid. `proxy` may be NULL. Threads start only after the fork. */
static int wait_with_proxy(const struct child *child, struct fault_proxy *proxy)
{
    pthread_t thread;
    bool has_thread = proxy && thread_start(&thread, fault_proxy_run, proxy);
    if (proxy && !has_thread) {
        warnx("cannot start a thread for the faults");
        kill(child->pid, SIGTERM);
    }
    int status = child_wait(child);
    if (has_thread) {
        fault_proxy_stop(proxy);
        pthread_join(thread, NULL);
    }
    if (proxy)
        fault_proxy_close(proxy);
    return status;
}

int with_main(int argc, char **argv)
{
    (void)argc;
    char **command = split_off_command(argv + 1);
    static struct faults faults; /* It is too large for a small stack. */
    struct address front = {0};
    bool has_faults = take_fault_options(argv + 1, &faults, &front);
    struct server_log log = {0};
    struct local_server server;
    signal(SIGCHLD, SIG_DFL); /* if it was left ignored, there would be no status to wait for */
    if (!start_server(&server, argv + 1, &log.reader)) {
        fwrite(buffer_text(&log.reader.buffer).start, 1, log.reader.buffer.length, stderr);
        line_reader_free(&log.reader);
        return EXIT_NO_SERVER;
    }
    front.host = server.address.host;
    struct fault_proxy *proxy =
        has_faults ? fault_proxy_open(&faults, &front, server.address.port) : NULL;
    if (has_faults && !proxy) {
        local_server_stop(&server, SIGTERM);
        line_reader_free(&log.reader);
        return EXIT_NO_SERVER;
    }
    export_address(proxy ? &front : &server.address);
    struct child child = child_start(command);
    server_log_start(&log, &server);
    int status = wait_with_proxy(&child, proxy);
    ask_server_to_end(&server);
    child_release_signals(&child);
    server_log_finish(&log);
    report_server_end(local_server_stop(&server, 0));
    if (has_faults)
        faults_report(&faults, status != 0);
    return child_end_alike(status);
}
