/* gridfire with: a private server for the length of a command. */
#include "clients/common/link.h"
#include "clients/common/subcommands.h"
#include "clients/with/child.h"
#include "clients/with/server_log.h"
#include "protocol/base/base.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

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
    static struct server_log log; /* static for the sake of its thread */
    struct local_server server;
    signal(SIGCHLD, SIG_DFL); /* if it was left ignored, there would be no status to wait for */
    if (!local_server_start_keeping_log(&server, beside_this_program("gridfired"),
                                        (const char *const *)argv + 1, &log.reader))
        return EXIT_NO_SERVER;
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
