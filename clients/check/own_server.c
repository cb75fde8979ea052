#include "clients/check/own_server.h"

#include "clients/common/link.h"
#include "clients/os/descriptors.h"

#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SAID_LIMIT = 16 * 1024 };

/* Reads to the end, or until the time is up. It keeps the last part, where a crash is reported. */
static struct buffer read_said(int descriptor)
{
    struct buffer said = {0};
    struct timeout timeout = timeout_start(reply_milliseconds());
    while (timeout_poll(&timeout, (struct pollfd){descriptor, POLLIN, 0})) {
        char bytes[SAID_LIMIT];
        ssize_t count = read(descriptor, bytes, sizeof bytes);
        if (count <= 0)
            break;
        buffer_append(&said, bytes, (size_t)count);
        if (said.length > SAID_LIMIT)
            buffer_consume(&said, said.length - SAID_LIMIT);
    }
    return said;
}

static bool fail(const struct own_server *server, struct outcome *outcome, const char *problem,
                 struct text said)
{
    int line = server->options.line > 0 ? server->options.line : 1;
    outcome_fail(outcome, EXIT_NO_SERVER, line, "the server %s", problem);
    while (said.length > 0)
        outcome_add_detail(outcome, "server:", text_take_line(&said));
    return false;
}

/* Returns a copy of what `stream` was. */
static int divert(int stream, int target)
{
    int saved = fcntl(stream, F_DUPFD_CLOEXEC, 0);
    if (saved < 0 || dup2(target, stream) < 0)
        err(EXIT_NO_SERVER, "cannot start a server");
    return saved;
}

static void restore(int stream, int saved)
{
    dup2(saved, stream);
    close(saved);
}

/* local_server_start passes the server's complaints on to stderr, and the server inherits stdout,
 * where its words would spoil a report. */
static bool start_into(struct own_server *server, int file)
{
    fflush(stdout);
    int out = divert(STDOUT_FILENO, file);
    int errors = divert(STDERR_FILENO, file);
    bool started =
        local_server_start(&server->local, beside_this_program("gridfired"), server->options.words);
    restore(STDERR_FILENO, errors);
    restore(STDOUT_FILENO, out);
    return started;
}

bool own_server_start(struct own_server *server, struct outcome *outcome)
{
    int file = descriptor_of_unnamed_file();
    if (file < 0)
        err(EXIT_NO_SERVER, "cannot start a server");
    bool started = start_into(server, file);
    if (!started) {
        lseek(file, 0, SEEK_SET);
        struct buffer said = read_said(file);
        fail(server, outcome, "did not start", buffer_text(&said));
        buffer_free(&said);
    }
    close(file);
    return started;
}

void own_server_stop(struct own_server *server, struct outcome *outcome)
{
    if (server->local.pid <= 0)
        return;
    kill(server->local.pid, SIGTERM);
    struct buffer said = read_said(server->local.log);
    /* The log ends when the server does, so this signal reaches only one that hangs. */
    int status = local_server_stop(&server->local, SIGKILL);
    char problem[64];
    if (WIFSIGNALED(status))
        snprintf(problem, sizeof problem, "was ended by signal %d", WTERMSIG(status));
    else
        snprintf(problem, sizeof problem, "exited with %d", WEXITSTATUS(status));
    if (status != 0)
        fail(server, outcome, problem, buffer_text(&said));
    buffer_free(&said);
}
