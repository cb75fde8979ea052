/* Plain socket calls: addresses, single sockets, and listening on TCP and on a Unix socket. */
#include "server/os/os.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <sys/un.h>
#include <unistd.h>

/* Left alone, the kernel would hold megabytes for each client that does not read. */
enum { SEND_BUFFER = 128 * 1024 };

enum { DISCARD_SIZE = 16 * 1024, PORT_ATTEMPTS = 20 };

/* A name that starts with a NUL is in Linux's abstract namespace, and is shown after an @. */
static struct endpoint unix_endpoint_of(const struct sockaddr_un *address)
{
    struct endpoint end = {"unix", "", "unix"};
    const char *path = address->sun_path;
    bool is_abstract = path[0] == '\0';
    if (!is_abstract || path[1] != '\0')
        snprintf(end.both, sizeof end.both, "%s%.*s", is_abstract ? "@" : "",
                 (int)sizeof address->sun_path - is_abstract, path + is_abstract);
    return end;
}

static struct endpoint endpoint_of(const void *address, socklen_t length)
{
    if (((const struct sockaddr *)address)->sa_family == AF_UNIX)
        return unix_endpoint_of(address);
    struct endpoint end = {"?", "?", ""};
    getnameinfo(address, length, end.host, sizeof end.host, end.port, sizeof end.port,
                NI_NUMERICHOST | NI_NUMERICSERV);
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

bool endpoint_is_local(const struct endpoint *end)
{
    struct text host = text_of(end->host);
    return text_is(host, "unix") || text_is(host, "::1") || text_starts_with(host, "127.") ||
           text_starts_with(host, "::ffff:127.");
}

void socket_set_option(int socket, int level, int name, int value)
{
    setsockopt(socket, level, name, &value, sizeof value);
}

void socket_prepare_listener(int listener)
{
    fcntl(listener, F_SETFL, O_NONBLOCK);
    socket_set_option(listener, SOL_SOCKET, SO_SNDBUF, SEND_BUFFER);
    /* Telnet sends its Synch command as urgent data, which must stay in the stream. */
    socket_set_option(listener, SOL_SOCKET, SO_OOBINLINE, 1);
    socket_set_option(listener, IPPROTO_TCP, TCP_NODELAY, 1);
}

bool socket_is_stream_listener(int socket)
{
    int type = 0, listens = 0;
    getsockopt(socket, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type});
    getsockopt(socket, SOL_SOCKET, SO_ACCEPTCONN, &listens, &(socklen_t){sizeof listens});
    return type == SOCK_STREAM && listens;
}

int socket_accept(int listener)
{
    int socket = accept(listener, NULL, NULL);
    if (socket >= 0)
        fcntl(socket, F_SETFL, O_NONBLOCK);
    return socket;
}

void socket_client_address(int socket, unsigned char bytes[16])
{
    union {
        struct sockaddr any;
        struct sockaddr_in four;
        struct sockaddr_in6 six;
    } address = {.six = {0}};
    getpeername(socket, &address.any, &(socklen_t){sizeof address});
    memset(bytes, 0, 16);
    /* A socket from systemd may take IPv4 clients too, and shows them as mapped IPv6 addresses. */
    if (address.any.sa_family == AF_UNIX)
        memset(bytes, UINT8_MAX, 16);
    else if (address.any.sa_family == AF_INET6 && IN6_IS_ADDR_V4MAPPED(&address.six.sin6_addr))
        memcpy(bytes + 12, &address.six.sin6_addr.s6_addr[12], 4);
    else if (address.any.sa_family == AF_INET6)
        memcpy(bytes, &address.six.sin6_addr, 8);
    else
        memcpy(bytes + 12, &address.four.sin_addr, 4);
}

bool socket_discard_input(int socket)
{
    char bytes[DISCARD_SIZE];
    ssize_t count = recv(socket, bytes, sizeof bytes, 0);
    return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
}

void socket_say_last_words(int socket, struct text line)
{
    send(socket, line.start, line.length, MSG_NOSIGNAL);
    shutdown(socket, SHUT_WR);
    socket_discard_input(socket);
}

/* ---- Listening on TCP ---- */

/* Returns a listening socket, or -1 with errno set. */
static int listen_at(const struct addrinfo *address)
{
    int listener = socket(address->ai_family, SOCK_STREAM, 0);
    if (listener < 0)
        return -1;
    socket_prepare_listener(listener);
    socket_set_option(listener, SOL_SOCKET, SO_REUSEADDR, 1);
    if (address->ai_family == AF_INET6)
        socket_set_option(listener, IPPROTO_IPV6, IPV6_V6ONLY, 1);
    if (bind(listener, address->ai_addr, address->ai_addrlen) == 0 &&
        listen(listener, LISTEN_BACKLOG) == 0)
        return listener;
    int error = errno;
    close(listener);
    errno = error;
    return -1;
}

/* One try at listening on all the addresses, and why it failed if it did. */
struct attempt {
    int *sockets;
    int count;
    uint16_t port; /* 0 until the first socket has got one */
    const char *failed_host;
    const char *reason;
    int error; /* 0 if the host is no address */
};

static bool fail(struct attempt *attempt, int error)
{
    attempt->error = error;
    attempt->reason = strerror(error);
    return false;
}

static bool listens_already(const struct attempt *attempt, const struct addrinfo *address)
{
    struct endpoint wanted = endpoint_of(address->ai_addr, address->ai_addrlen);
    for (int i = 0; i < attempt->count; i++) {
        if (strcmp(socket_local_end(attempt->sockets[i]).host, wanted.host) == 0)
            return true;
    }
    return false;
}

static in_port_t *port_in(struct sockaddr *address)
{
    void *any = address;
    return address->sa_family == AF_INET6 ? &((struct sockaddr_in6 *)any)->sin6_port
                                          : &((struct sockaddr_in *)any)->sin_port;
}

static bool add_socket(struct attempt *attempt, const struct addrinfo *address)
{
    if (listens_already(attempt, address))
        return true;
    if (attempt->count == LISTENER_LIMIT)
        return fail(attempt, EMFILE);
    *port_in(address->ai_addr) = htons(attempt->port);
    int listener = listen_at(address);
    if (listener < 0)
        return fail(attempt, errno);
    attempt->sockets[attempt->count++] = listener;
    getsockname(listener, address->ai_addr, &(socklen_t){address->ai_addrlen});
    attempt->port = ntohs(*port_in(address->ai_addr));
    return true;
}

static bool machine_lacks_address(int error)
{
    return error == EAFNOSUPPORT || error == EADDRNOTAVAIL;
}

/* Listens on each address of the host. It is no fault if this machine lacks some of them, such as
 * ::1 where there is no IPv6, as long as it has one. */
static bool listen_on(struct attempt *attempt, const char *host)
{
    struct addrinfo *found = NULL;
    int status = getaddrinfo(host, NULL, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    attempt->failed_host = host;
    attempt->error = 0;
    if (status != 0) {
        attempt->reason = gai_strerror(status);
        return false;
    }
    bool listening = false;
    const struct addrinfo *address = found;
    for (; address; address = address->ai_next) {
        if (add_socket(attempt, address))
            listening = true;
        else if (!machine_lacks_address(attempt->error))
            break;
    }
    listening &= !address;
    freeaddrinfo(found);
    return listening;
}

static bool listen_on_all(struct attempt *attempt, const struct addresses *addresses)
{
    if (addresses->count == 0)
        return listen_on(attempt, "127.0.0.1") &&
               (listen_on(attempt, "::1") || attempt->error != EADDRINUSE);
    for (int i = 0; i < addresses->count; i++) {
        if (!listen_on(attempt, addresses->hosts[i]))
            return false;
    }
    return true;
}

int sockets_listen(const struct addresses *addresses, const char *option,
                   int sockets[LISTENER_LIMIT])
{
    struct attempt attempt = {.error = EADDRINUSE};
    /* A port that is free on the first address may be taken on the next. */
    for (int left = addresses->port == 0 ? PORT_ATTEMPTS : 1;
         left > 0 && attempt.error == EADDRINUSE; left--) {
        attempt = (struct attempt){.sockets = sockets, .port = (uint16_t)addresses->port};
        if (listen_on_all(&attempt, addresses))
            return attempt.count;
        while (attempt.count > 0)
            close(sockets[--attempt.count]);
    }
    bool is_taken = attempt.error == EADDRINUSE;
    warnx("cannot listen on %s port %d: %s%s%s", attempt.failed_host, addresses->port,
          attempt.reason, is_taken ? "; stop what uses it, or choose another " : "",
          is_taken ? option : "");
    return 0;
}

/* ---- Listening on a Unix socket ---- */

/* Returns 0 if it connects, and otherwise errno. It does not wait for a server whose queue is
 * full. */
static int try_to_connect(const struct sockaddr_un *address)
{
    int probe = socket(AF_UNIX, SOCK_STREAM, 0);
    if (probe < 0)
        return errno;
    fcntl(probe, F_SETFL, O_NONBLOCK);
    int error = connect(probe, (const struct sockaddr *)address, sizeof *address) == 0 ? 0 : errno;
    close(probe);
    return error;
}

/* Removes a socket that a dead server left behind. Returns NULL if the path is now free, and
 * otherwise the reason why it is not. */
static const char *remove_if_stale(const struct sockaddr_un *address)
{
    struct stat status;
    if (lstat(address->sun_path, &status) != 0)
        return NULL;
    if (!S_ISSOCK(status.st_mode))
        return "a file that is no socket has that name; remove it, or choose another --unix";
    int error = try_to_connect(address);
    if (error == 0 || error == EAGAIN || error == EPROTOTYPE)
        return "the socket is in use; stop what uses it, or choose another --unix";
    if (error != ECONNREFUSED)
        return strerror(error);
    return unlink(address->sun_path) == 0 ? NULL : strerror(errno);
}

/* The mode is set through the umask, since a chmod afterwards would leave a moment in which others
 * could connect. */
static bool bind_with_mode(int listener, const struct sockaddr_un *address, mode_t mode)
{
    mode_t usual = umask((mode_t)(~mode & 0777));
    bool bound = bind(listener, (const struct sockaddr *)address, sizeof *address) == 0;
    umask(usual);
    return bound;
}

int unix_socket_listen(const char *path, mode_t mode)
{
    struct sockaddr_un address;
    const char *problem =
        unix_address_set(&address, path) ? remove_if_stale(&address) : strerror(errno);
    int listener = problem ? -1 : socket(AF_UNIX, SOCK_STREAM, 0);
    if (listener >= 0 && bind_with_mode(listener, &address, mode) &&
        listen(listener, LISTEN_BACKLOG) == 0) {
        socket_prepare_listener(listener);
        return listener;
    }
    warnx("cannot listen on %s: %s", path, problem ? problem : strerror(errno));
    if (listener >= 0)
        close(listener);
    return -1;
}
