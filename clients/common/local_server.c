#include "clients/common/local_server.h"

#include "clients/common/connection.h"
#include "clients/os/descriptors.h"
#include "clients/os/process.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_NOT_RUN = 127, SAID_LIMIT = 16 * 1024 };

const char *beside_this_program(const char *relative)
{
    static char path[2 * PATH_MAX];
    process_find_program(path);
    size_t length = strlen(path);
    while (length > 0 && path[length - 1] != '/')
        length--;
    snprintf(path + length, PATH_MAX, "%s", relative);
    return path;
}

const char *installed_opponents(void)
{
    return beside_this_program("../share/gridfire/opponents");
}

/* NULL if memory is short. */
static const char **server_arguments(const char *program, const struct address *address,
                                     const char *const *options)
{
    const char *on_port[] = {"--bind", address->host, "--port", "0", "--no-data", NULL};
    const char *on_socket[] = {"--unix", address->unix_path, "--no-data", NULL};
    const char **first = address->unix_path ? on_socket : on_port;
    size_t count = 0;
    while (options[count])
        count++;
    const char **argv = (const char **)calloc(1 + COUNT_OF(on_port) + count, sizeof *argv);
    if (!argv)
        return NULL;
    const char **end = argv;
    *end++ = program;
    while (*first)
        *end++ = *first++;
    while (*options)
        *end++ = *options++;
    return argv;
}

static _Noreturn void become_server(const char **argv, pid_t parent, int log)
{
    process_end_with_parent();
    if (getppid() != parent) /* it died too early for that to count */
        _exit(EXIT_NOT_RUN);
    setpgid(0, 0);             /* Ctrl-C is for the client, which then stops the server */
    unsetenv("NOTIFY_SOCKET"); /* it must not speak for a service that runs the client */
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    descriptors_close_from(STDERR_FILENO + 1);
    execv(argv[0], (char *const *)argv);
    warn("cannot run %s", argv[0]);
    _exit(EXIT_NOT_RUN);
}

/* Fills in the port, if the address is to have one. */
static bool says_it_listens(struct text line, struct address *address)
{
    uint64_t port = 0;
    if (!text_starts_with(text_take_until(&line, ':'), "listening on"))
        return false;
    if (!address->unix_path && text_to_number(line, &port))
        address->port = (int)port;
    return address->unix_path || address->port != 0;
}

bool local_server_read_log(const struct local_server *server, struct line_reader *reader,
                           micros deadline)
{
    for (micros left; (left = deadline - clock_now()) > 0;) {
        int ready =
            poll(&(struct pollfd){server->log, POLLIN, 0}, 1, (int)(left / MILLISECOND) + 1);
        if (ready > 0)
            return line_reader_fill(reader, server->log);
    }
    return false;
}

/* False if the server ends first or takes too long. `said` gets the first lines, and all that was
 * read after the one with the address. */
static bool wait_until_it_listens(struct local_server *server, struct buffer *said)
{
    struct line_reader reader = {0};
    bool listens = false;
    micros deadline = clock_now() + reply_milliseconds() * MILLISECOND;
    while (!listens && local_server_read_log(server, &reader, deadline)) {
        for (struct text line; !listens && line_reader_next(&reader, &line);) {
            if (said->length < SAID_LIMIT)
                buffer_printf(said, "%.*s\n", (int)line.length, line.start);
            listens = says_it_listens(line, &server->address);
        }
    }
    struct text rest = line_reader_rest(&reader);
    if (listens)
        buffer_append(said, rest.start, rest.length);
    else if (clock_now() >= deadline)
        buffer_printf(said, "gridfire: the private server did not start in %d s\n",
                      reply_milliseconds() / 1000);
    line_reader_free(&reader);
    return listens;
}

static bool start(struct local_server *server, const char *program, struct address address,
                  const char *const *options, struct line_reader *said)
{
    int ends[2];
    const char **argv = server_arguments(program, &address, options);
    pid_t parent = getpid(), pid = argv && pipe(ends) == 0 ? fork() : -1;
    if (pid == 0)
        become_server(argv, parent, ends[1]);
    free((void *)argv);
    if (pid < 0) {
        buffer_printf(&said->buffer, "gridfire: cannot start a server: %s\n", strerror(errno));
        return false;
    }
    close(ends[1]);
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    *server = (struct local_server){pid, ends[0], address};
    if (wait_until_it_listens(server, &said->buffer))
        return true;
    local_server_stop(server, SIGKILL);
    return false;
}

bool local_server_start_keeping_log(struct local_server *server, const char *program,
                                    const char *const *options, struct line_reader *said)
{
    return start(server, program, (struct address){.host = "127.0.0.1"}, options, said);
}

static bool start_or_complain(struct local_server *server, const char *program,
                              struct address address, const char *const *options)
{
    struct line_reader said = {0};
    bool started = start(server, program, address, options, &said);
    if (!started)
        fwrite(buffer_text(&said.buffer).start, 1, said.buffer.length, stderr);
    line_reader_free(&said);
    return started;
}

bool local_server_start_on_socket(struct local_server *server, const char *program,
                                  const char *path, const char *const *options)
{
    return start_or_complain(server, program, (struct address){.unix_path = path}, options);
}

bool local_server_start(struct local_server *server, const char *program,
                        const char *const *options)
{
    return start_or_complain(server, program, (struct address){.host = "127.0.0.1"}, options);
}

int local_server_stop(struct local_server *server, int signal_number)
{
    int status = 0;
    if (server->pid <= 0)
        return status;
    kill(server->pid, signal_number);
    close(server->log); /* or it could block on a full pipe */
    while (waitpid(server->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    server->pid = 0;
    return status;
}
