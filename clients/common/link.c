#include "clients/common/link.h"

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

static const char *advice_for(int error)
{
    return error == ECONNREFUSED || error == ENOENT ? "; is gridfired running there?" : "";
}

static bool open_unix(struct link *link, const char *path)
{
    struct sockaddr_un address;
    if (unix_address_set(&address, path))
        link->socket = connect_to(&(struct addrinfo){.ai_family = AF_UNIX,
                                                     .ai_addr = (struct sockaddr *)&address,
                                                     .ai_addrlen = sizeof address});
    if (link->socket < 0)
        COMPLAIN(link, "cannot connect to %s: %s%s", path, strerror(errno), advice_for(errno));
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
        COMPLAIN(link, "cannot connect to %s port %s: %s%s", address->host, port, strerror(errno),
                 advice_for(errno));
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

enum link_status link_read_within(struct link *link, struct text *line, struct timeout *timeout)
{
    while (!line_reader_next(&link->in, line)) {
        link_flush(link);
        if (link->socket >= 0 && !timeout_poll(timeout, link_poll_entry(link))) {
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

enum link_status link_read_answer_within(struct link *link, struct text *line,
                                         struct timeout *timeout)
{
    enum link_status status = link_read_within(link, line, timeout);
    while (status == LINK_LINE && answer_kind(*line) == ANSWER_REMARK)
        status = link_read_within(link, line, timeout);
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

enum link_status link_read(struct link *link, struct text *line, int milliseconds)
{
    struct timeout timeout = timeout_start(milliseconds);
    return link_read_within(link, line, &timeout);
}

enum link_status link_read_answer(struct link *link, struct text *line, int milliseconds)
{
    struct timeout timeout = timeout_start(milliseconds);
    return link_read_answer_within(link, line, &timeout);
}

void link_close(struct link *link)
{
    if (link->socket >= 0)
        close(link->socket);
    link->socket = -1;
    buffer_free(&link->out);
    line_reader_free(&link->in);
}

enum login_outcome credentials_log_in(const struct credentials *credentials, struct link *link)
{
    if (credentials->key[0] == '\0')
        return LOGIN_DONE;
    link_send(link, "LOGIN %s %s", credentials->name.text, credentials->key);
    struct text line;
    if (link_read_answer(link, &line, reply_milliseconds()) != LINK_LINE)
        return LOGIN_BROKEN;
    if (answer_kind(line) == ANSWER_OK)
        return LOGIN_DONE;
    snprintf(link->problem, sizeof link->problem, "cannot log in as %s: %.*s",
             credentials->name.text, (int)line.length, line.start);
    return text_is(answer_word(line), error_name(ERR_BUSY)) ? LOGIN_BROKEN : LOGIN_DENIED;
}
