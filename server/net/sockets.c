#include "server/net/sockets.h"

#include <err.h>
#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Left alone, the kernel would hold megabytes for each client that does not read. */
enum { SEND_BUFFER = 128 * 1024, DISCARD_SIZE = 16 * 1024, PORT_ATTEMPTS = 20 };

static struct endpoint endpoint_of(const struct sockaddr_storage *address, socklen_t length)
{
    struct endpoint end = {"?", "?", ""};
    getnameinfo((const struct sockaddr *)address, length, end.host, sizeof end.host, end.port,
                sizeof end.port, NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(end.both, sizeof end.both, strchr(end.host, ':') ? "[%s]:%s" : "%s:%s", end.host,
             end.port);
    return end;
}

struct endpoint socket_local_end(int socket)
{
    struct sockaddr_storage address = {0};
    socklen_t length = sizeof address;
    getsockname(socket, (struct sockaddr *)&address, &length);
    return endpoint_of(&address, length);
}

struct endpoint socket_remote_end(int socket)
{
    struct sockaddr_storage address = {0};
    socklen_t length = sizeof address;
    getpeername(socket, (struct sockaddr *)&address, &length);
    return endpoint_of(&address, length);
}

static void set_option(int socket, int level, int name, int value)
{
    setsockopt(socket, level, name, &value, sizeof value);
}

/* Accepted sockets inherit the options. Returns -1 with errno set. */
static int listen_at(const struct addrinfo *address)
{
    int listener = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener < 0)
        return -1;
    set_option(listener, SOL_SOCKET, SO_REUSEADDR, 1);
    set_option(listener, SOL_SOCKET, SO_SNDBUF, SEND_BUFFER);
    set_option(listener, SOL_SOCKET, SO_OOBINLINE, 1); /* telnet's Synch is urgent data */
    set_option(listener, IPPROTO_TCP, TCP_NODELAY, 1);
    if (address->ai_family == AF_INET6)
        set_option(listener, IPPROTO_IPV6, IPV6_V6ONLY, 1);
    if (bind(listener, address->ai_addr, address->ai_addrlen) == 0 &&
        listen(listener, SOMAXCONN) == 0)
        return listener;
    int error = errno;
    close(listener);
    errno = error;
    return -1;
}

struct failure {
    const char *host;
    const char *reason;
    int error; /* 0 if the host is no address */
};

static int listen_on(const char *host, const char *port, struct failure *failure)
{
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found = NULL;
    int status = getaddrinfo(host, port, &hints, &found);
    if (status != 0) {
        *failure = (struct failure){host, gai_strerror(status), 0};
        return -1;
    }
    int listener = listen_at(found);
    if (listener < 0)
        *failure = (struct failure){host, strerror(errno), errno};
    freeaddrinfo(found);
    return listener;
}

static int listen_on_all(const struct addresses *addresses, int sockets[ADDRESS_LIMIT],
                         struct failure *failure)
{
    static const struct addresses loopbacks = {{"127.0.0.1", "::1"}, 2, 0};
    const struct addresses *wanted = addresses->count > 0 ? addresses : &loopbacks;
    struct endpoint first;
    snprintf(first.port, sizeof first.port, "%d", addresses->port);
    int count = 0;
    while (count < wanted->count &&
           (sockets[count] = listen_on(wanted->hosts[count], first.port, failure)) >= 0) {
        first = socket_local_end(sockets[0]);
        count++;
    }
    bool lacks_ipv6 = wanted == &loopbacks && count == 1 && failure->error != EADDRINUSE;
    if (count == wanted->count || lacks_ipv6)
        return count;
    while (count > 0)
        close(sockets[--count]);
    return 0;
}

int sockets_listen(const struct addresses *addresses, int sockets[ADDRESS_LIMIT])
{
    struct failure failure = {0};
    /* A port that is free on the first address may be taken on the next. */
    for (int attempts = addresses->port == 0 ? PORT_ATTEMPTS : 1; attempts > 0; attempts--) {
        int count = listen_on_all(addresses, sockets, &failure);
        if (count > 0)
            return count;
        if (failure.error != EADDRINUSE)
            break;
    }
    warnx("cannot listen on %s port %d: %s%s", failure.host, addresses->port, failure.reason,
          failure.error == EADDRINUSE ? "; stop what uses it, or choose another --port" : "");
    return 0;
}

bool socket_discard_input(int socket)
{
    char bytes[DISCARD_SIZE];
    ssize_t count = recv(socket, bytes, sizeof bytes, 0);
    return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
}

bool socket_is_closing(int socket)
{
    return poll(&(struct pollfd){socket, POLLRDHUP, 0}, 1, 0) > 0;
}

unsigned socket_milliseconds_since_sending(int socket)
{
    struct tcp_info info = {.tcpi_last_data_sent = UINT32_MAX};
    getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    return info.tcpi_last_data_sent;
}
