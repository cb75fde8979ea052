/* The server under test: how it is reached and, if it is ours to run, started and stopped. */
#include "clients/conform/internal.h"

#include "clients/common/printable.h"
#include "clients/common/stop_signal.h"
#include "clients/os/descriptors.h"
#include "clients/os/process.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_NOT_RUN = 127, LAST_WORDS_SIZE = 2000, LAST_LINES = 12 };

#define LEAST_PATIENCE (250 * MILLISECOND)
#define LEAST_TIME_TO_START (30 * SECOND)
#define TIME_TO_STOP (500 * MILLISECOND)
#define LOOK_AGAIN (5 * MILLISECOND)

/* ---- Waiting and connecting ---- */

/* Returns false if there was nothing to read. */
static bool read_output(struct subject *subject)
{
    char bytes[16384];
    ssize_t count = subject->output > 0 ? read(subject->output, bytes, sizeof bytes) : -1;
    if (count == 0) {
        close(subject->output);
        subject->output = -1;
    }
    if (count <= 0)
        return false;
    buffer_append(&subject->last_words, bytes, (size_t)count);
    if (subject->last_words.length > LAST_WORDS_SIZE)
        buffer_consume(&subject->last_words, subject->last_words.length - LAST_WORDS_SIZE);
    return true;
}

int subject_wait(struct subject *subject, int socket, short events, micros deadline)
{
    for (;;) {
        if (stop_signal) {
            subject_close(subject);
            stop_signal_obey();
        }
        /* The wait is cut up, as a signal may come just before it. */
        micros left = earlier(deadline - clock_now(), 200 * MILLISECOND);
        struct pollfd watched[] = {{socket, events, 0},
                                   {subject->output > 0 ? subject->output : -1, POLLIN, 0}};
        poll(watched, COUNT_OF(watched), left > 0 ? (int)(left / MILLISECOND) + 1 : 0);
        if (watched[1].revents)
            read_output(subject);
        if (watched[0].revents || left <= 0)
            return watched[0].revents;
    }
}

micros subject_patience(const struct subject *subject)
{
    micros patience = subject->timeout;
    for (int i = 0; i < subject->hangs && patience / 2 >= LEAST_PATIENCE; i++)
        patience /= 2;
    return patience;
}

static int connect_to(struct subject *subject, const struct sockaddr *address, socklen_t size)
{
    int link = socket(address->sa_family, SOCK_STREAM, 0);
    if (link < 0)
        return -1;
    fcntl(link, F_SETFL, O_NONBLOCK);
    if (address->sa_family != AF_UNIX)
        setsockopt(link, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    int error = connect(link, address, size) == 0 ? 0 : errno;
    if (error == EINPROGRESS) {
        error = ETIMEDOUT;
        /* A full queue loses the first attempt, and the system repeats it after a second. */
        if (subject_wait(subject, link, POLLOUT, clock_now() + subject_patience(subject) + SECOND))
            getsockopt(link, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){sizeof error});
    }
    if (error == 0)
        return link;
    close(link);
    errno = error;
    return -1;
}

int subject_connect(struct subject *subject)
{
    struct sockaddr_un path;
    if (subject->address.unix_path)
        return unix_address_set(&path, subject->address.unix_path)
                   ? connect_to(subject, (struct sockaddr *)&path, sizeof path)
                   : -1;
    char port[16];
    snprintf(port, sizeof port, "%d", subject->address.port);
    struct addrinfo *found;
    if (getaddrinfo(subject->address.host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM},
                    &found) != 0) {
        errno = EHOSTUNREACH;
        return -1;
    }
    int link = -1;
    for (const struct addrinfo *each = found; each && link < 0; each = each->ai_next)
        link = connect_to(subject, each->ai_addr, each->ai_addrlen);
    int error = errno;
    freeaddrinfo(found);
    errno = error;
    return link;
}

/* ---- The config file ---- */

void subject_write_config(struct subject *subject, const struct text *content)
{
    subject->config_is_usual = false;
    unlink(subject->config_path);
    if (!content)
        return;
    FILE *file = fopen(subject->config_path, "w");
    bool written = file && fwrite(content->start, 1, content->length, file) == content->length;
    if (!file || fclose(file) != 0 || !written) {
        warn("cannot write %s", subject->config_path);
        subject_close(subject);
        exit(EXIT_USAGE);
    }
}

void subject_add_usual_config(struct buffer *file)
{
    buffer_add(file, "A J6 J7 J8 J9 J10\nB C3 D3 E3 F3\nF A8 A9 A10\nS E6 F6 G6\nM H1 H2\n");
    for (int i = 0; i < SEA_CELLS; i++)
        buffer_printf(file, "%s\n", sea_cell_name(i * 7 % SEA_CELLS).text);
}

void subject_restore_config(struct subject *subject)
{
    if (!subject->command || subject->config_is_usual)
        return;
    struct buffer file = {0};
    subject_add_usual_config(&file);
    struct text content = buffer_text(&file);
    subject_write_config(subject, &content);
    subject->config_is_usual = true;
    buffer_free(&file);
}

/* ---- A server of our own ---- */

static bool make_folder(struct subject *subject)
{
    const char *parent = getenv("TMPDIR");
    snprintf(subject->folder, sizeof subject->folder, "%s/gridfire-conform.XXXXXX",
             parent && parent[0] == '/' ? parent : "/tmp");
    if (!mkdtemp(subject->folder)) {
        subject->folder[0] = '\0';
        return false;
    }
    snprintf(subject->config_path, sizeof subject->config_path, "%s/enemy.conf", subject->folder);
    return true;
}

/* Returns 0 if there is none. */
static int free_port(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int probe = socket(AF_INET, SOCK_STREAM, 0);
    if (probe < 0)
        return 0;
    if (bind(probe, (struct sockaddr *)&address, sizeof address) == 0)
        getsockname(probe, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    close(probe);
    return ntohs(address.sin_port);
}

static _Noreturn void become_server(const struct subject *subject, int output)
{
    char port[16];
    snprintf(port, sizeof port, "%d", subject->address.port);
    setpgid(0, 0);
    process_end_with_parent();
    signal(SIGPIPE, SIG_DFL);
    setenv("GRIDFIRE_PORT", port, 1);
    setenv("GRIDFIRE_CONFIG", subject->config_path, 1);
    unsetenv("NOTIFY_SOCKET");
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    descriptors_close_from(STDERR_FILENO + 1);
    execvp(subject->command[0], subject->command);
    warn("cannot run %s", subject->command[0]);
    _exit(EXIT_NOT_RUN);
}

static bool has_ended(struct subject *subject)
{
    if (!subject->has_ended && subject->group > 0)
        subject->has_ended = waitpid(subject->group, &subject->status, WNOHANG) > 0;
    return subject->has_ended;
}

static void add_last_words(struct subject *subject, struct buffer *out)
{
    for (int i = 0; i < 8 && read_output(subject); i++)
        continue;
    struct text words = buffer_text(&subject->last_words);
    int lines = 0;
    for (struct text rest = words; rest.length > 0; lines++)
        text_take_line(&rest);
    if (lines > 0)
        buffer_add(out, "its last output:\n");
    for (; lines > 0; lines--) {
        struct text line = text_take_line(&words);
        if (lines > LAST_LINES)
            continue;
        buffer_add(out, "  ");
        printable_add(out, line);
        buffer_add(out, "\n");
    }
}

bool subject_has_died(struct subject *subject, struct buffer *how)
{
    /* A command may end well and leave the server running behind it. */
    if (!has_ended(subject) || (subject->status == 0 && kill(-subject->group, 0) == 0))
        return false;
    if (WIFSIGNALED(subject->status))
        buffer_printf(how, "the server died of signal %d (%s)\n", WTERMSIG(subject->status),
                      strsignal(WTERMSIG(subject->status)));
    else
        buffer_printf(how, "the server exited with code %d\n", WEXITSTATUS(subject->status));
    add_last_words(subject, how);
    return true;
}

/* The first connection ends in an orderly way, so that it is no test of the server's. */
static void take_leave(struct subject *subject, int link)
{
    char bytes[4096];
    micros deadline = clock_now() + LEAST_PATIENCE;
    if (write(link, "QUIT\n", 5) == 5)
        while (clock_now() < deadline && subject_wait(subject, link, POLLIN, deadline) &&
               read(link, bytes, sizeof bytes) > 0)
            continue;
    close(link);
}

static bool await_listening(struct subject *subject, struct buffer *why)
{
    micros allowed =
        subject->timeout > LEAST_TIME_TO_START ? subject->timeout : LEAST_TIME_TO_START;
    for (micros deadline = clock_now() + allowed; clock_now() < deadline;) {
        int link = subject_connect(subject);
        if (link >= 0) {
            take_leave(subject, link);
            return true;
        }
        if (subject_has_died(subject, why))
            return false;
        subject_wait(subject, -1, 0, clock_now() + LOOK_AGAIN);
    }
    buffer_printf(why, "the server did not listen on 127.0.0.1 at $GRIDFIRE_PORT (%d) within %s\n",
                  subject->address.port, time_span_of(allowed).text);
    add_last_words(subject, why);
    return false;
}

bool subject_start(struct subject *subject, struct buffer *why)
{
    int ends[2];
    /* Each start has a new port, as a server may be unable to bind the one that it has just had. */
    subject->address = (struct address){.host = "127.0.0.1", .port = free_port()};
    if (subject->address.port == 0 || (subject->folder[0] == '\0' && !make_folder(subject)) ||
        pipe(ends) != 0) {
        buffer_printf(why, "cannot start the server: %s\n", strerror(errno));
        return false;
    }
    subject_restore_config(subject);
    pid_t pid = fork();
    if (pid == 0)
        become_server(subject, ends[1]);
    if (pid < 0)
        buffer_printf(why, "cannot start the server: %s\n", strerror(errno));
    else
        setpgid(pid, pid);
    close(ends[1]);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    subject->output = ends[0];
    subject->group = pid > 0 ? pid : 0;
    return pid > 0 && await_listening(subject, why);
}

void subject_stop(struct subject *subject)
{
    if (subject->group > 0) {
        kill(-subject->group, SIGTERM);
        for (micros deadline = clock_now() + TIME_TO_STOP;
             !has_ended(subject) && clock_now() < deadline;)
            if (!read_output(subject))
                poll(NULL, 0, 2);
        kill(-subject->group, SIGKILL);
        while (!subject->has_ended && waitpid(subject->group, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    if (subject->output > 0)
        close(subject->output);
    subject->output = -1;
    subject->group = 0;
    subject->has_ended = false;
    buffer_free(&subject->last_words);
}

void subject_close(struct subject *subject)
{
    subject_stop(subject);
    buffer_free(&subject->known_forms);
    if (subject->folder[0] != '\0') {
        unlink(subject->config_path);
        rmdir(subject->folder);
    }
}
