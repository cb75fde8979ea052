#include "tests/support/link.h"

#include "protocol/base/base.h"
#include "protocol/wire/wire.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define COMPLAIN(link, ...) snprintf((link)->problem, sizeof(link)->problem, __VA_ARGS__)

/* Returns -1 with errno set. */
static int connect_to(const struct addrinfo *address)
{
    int end = socket(address->ai_family, SOCK_STREAM, 0);
    if (end < 0)
        return -1;
    fcntl(end, F_SETFD, FD_CLOEXEC);
    struct timeval patience = {.tv_sec = reply_milliseconds() / 1000};
    setsockopt(end, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(end, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (connect(end, address->ai_addr, address->ai_addrlen) == 0 &&
        fcntl(end, F_SETFL, O_NONBLOCK) == 0)
        return end;
    int error = errno == EINPROGRESS || errno == EAGAIN ? ETIMEDOUT : errno;
    close(end);
    errno = error;
    return -1;
}

static bool open_unix(struct link *link, const char *path)
{
    struct sockaddr_un address;
    if (unix_address_set(&address, path))
        link->socket = connect_to(&(struct addrinfo){.ai_family = AF_UNIX,
                                                     .ai_addr = (struct sockaddr *)&address,
                                                     .ai_addrlen = sizeof address});
    if (link->socket < 0)
        COMPLAIN(link, "cannot connect to %s: %s", path, strerror(errno));
    return link->socket >= 0;
}

bool link_open(struct link *link, const struct address *address)
{
    *link = (struct link){.socket = -1};
    if (address->unix_path)
        return open_unix(link, address->unix_path);
    char port[8];
    snprintf(port, sizeof port, "%d", address->port);
    struct addrinfo *found = NULL;
    int status =
        getaddrinfo(address->host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (status != 0) {
        COMPLAIN(link, "cannot find %s: %s", address->host, gai_strerror(status));
        return false;
    }
    for (const struct addrinfo *next = found; next && link->socket < 0; next = next->ai_next)
        link->socket = connect_to(next);
    if (link->socket < 0)
        COMPLAIN(link, "cannot connect to %s port %s: %s", address->host, port, strerror(errno));
    freeaddrinfo(found);
    return link->socket >= 0;
}

bool link_open_script(struct link *link, const struct address *address)
{
    if (!link_open(link, address))
        return false;
    link_send(link, "MODE script");
    struct text line;
    enum link_status status = link_read_answer(link, &line, reply_milliseconds());
    if (status == LINK_LINE && answer_kind(line) == ANSWER_OK)
        return true;
    if (status == LINK_LINE)
        COMPLAIN(link, "the server will not go into script mode");
    link_close(link);
    return false;
}

void link_flush(struct link *link)
{
    if (link->out.length == 0)
        return;
    ssize_t sent = send(link->socket, link->out.bytes, link->out.length, MSG_NOSIGNAL);
    if (sent >= 0)
        buffer_consume(&link->out, (size_t)sent);
    else if (errno != EAGAIN && errno != EINTR)
        buffer_free(&link->out); /* reading will find the close, and the last words before it */
}

void link_send(struct link *link, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&link->out, format, arguments);
    va_end(arguments);
    buffer_add(&link->out, "\n");
    link_flush(link);
}

struct pollfd link_poll_entry(const struct link *link)
{
    return (struct pollfd){link->socket, link->out.length > 0 ? POLLIN | POLLOUT : POLLIN, 0};
}

/* One span of time for a series of reads, which nothing that the peer sends can lengthen. */
struct timeout {
    micros deadline;
    bool expired;
};

/* The first call after the deadline still looks, as the caller may be the one that was late. */
static bool is_ready_by(const struct link *link, struct timeout *timeout)
{
    struct pollfd entry = link_poll_entry(link);
    while (!timeout->expired) {
        micros left = timeout->deadline - clock_now();
        timeout->expired = left <= 0;
        int ready = poll(&entry, 1, left > 0 ? (int)((left + MILLISECOND - 1) / MILLISECOND) : 0);
        if (ready >= 0 || errno != EINTR)
            return ready > 0;
    }
    return false;
}

static enum link_status read_by(struct link *link, struct text *line, struct timeout *timeout)
{
    while (!line_reader_next(&link->in, line)) {
        link_flush(link);
        if (link->socket >= 0 && !is_ready_by(link, timeout)) {
            COMPLAIN(link, NO_ANSWER);
            return LINK_TIMEOUT;
        }
        if (link->out.failed || !line_reader_fill(&link->in, link->socket)) {
            COMPLAIN(link, "the server closed the connection");
            return LINK_CLOSED;
        }
    }
    return LINK_LINE;
}

enum link_status link_read(struct link *link, struct text *line, int milliseconds)
{
    struct timeout timeout = {.deadline = clock_now() + milliseconds * MILLISECOND};
    return read_by(link, line, &timeout);
}

enum link_status link_read_answer(struct link *link, struct text *line, int milliseconds)
{
    struct timeout timeout = {.deadline = clock_now() + milliseconds * MILLISECOND};
    enum link_status status = read_by(link, line, &timeout);
    while (status == LINK_LINE && answer_kind(*line) == ANSWER_REMARK)
        status = read_by(link, line, &timeout);
    if (status != LINK_LINE)
        return status;
    if (answer_is_farewell(*line))
        COMPLAIN(link, "the server closed the connection: %.*s", (int)line->length, line->start);
    else if (answer_kind(*line) == ANSWER_FOREIGN)
        COMPLAIN(link, "this is no Gridfire server: it said '%s'", text_quote(*line).text);
    else
        return LINK_LINE;
    return LINK_CLOSED;
}

void link_close(struct link *link)
{
    if (link->socket >= 0)
        close(link->socket);
    link->socket = -1;
    buffer_free(&link->out);
    line_reader_free(&link->in);
}
