/* Finds the server from the options and the environment, and connects to it without blocking. */
#include "clients/lib/internal.h"
#include "protocol/wire/wire.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { USUAL_TIMEOUT_SECONDS = 10, LONGEST_TIMEOUT_SECONDS = 86400, FULL_QUEUE_PAUSE_MS = 2 };

/* ---- Options ---- */

static const char *variable(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value && value[0] != '\0' ? value : otherwise;
}

/* Returns -1 if the variable is not a number from 1 to `most`. */
static int number_variable(const char *name, int otherwise, int most)
{
    const char *value = variable(name, NULL);
    if (!value)
        return otherwise;
    char *end;
    long number = strtol(value, &end, 10);
    return ascii_is_digit(value[0]) && *end == '\0' && number >= 1 && number <= most ? (int)number
                                                                                     : -1;
}

static const char *complete_tls(struct gridfire_options *options)
{
    if (options->tls == GRIDFIRE_TLS_OFF)
        return options->tls_ca ? "tls_ca does not go with GRIDFIRE_TLS_OFF" : NULL;
    const char *wish = variable("GRIDFIRE_TLS", "0");
    if (strcmp(wish, "0") != 0 && strcmp(wish, "1") != 0)
        return "$GRIDFIRE_TLS must be 1 or 0";
    if (!options->tls_ca)
        options->tls_ca = variable("GRIDFIRE_TLS_CA", NULL);
    if (options->tls != GRIDFIRE_TLS_DEFAULT || options->tls_ca || wish[0] == '1')
        options->tls = GRIDFIRE_TLS_ON;
    /* To OpenSSL an empty name means that any will do. */
    return options->tls == GRIDFIRE_TLS_ON && options->host[0] == '\0' ? "TLS needs a host" : NULL;
}

static const char *complete_address(struct gridfire_options *options)
{
    bool names_host =
        options->host || options->port != 0 || options->tls == GRIDFIRE_TLS_ON || options->tls_ca;
    if (options->unix_path && names_host)
        return "a Unix socket names the server by itself, so leave out the host, the port and TLS";
    if (!options->unix_path && !names_host)
        options->unix_path = variable("GRIDFIRE_UNIX", NULL);
    if (options->unix_path) {
        size_t length = strlen(options->unix_path);
        bool fits = length > 0 && length < sizeof(struct sockaddr_un){0}.sun_path;
        return fits ? NULL : "the path of the Unix socket is empty or too long";
    }
    if (!options->host)
        options->host = variable("GRIDFIRE_HOST", "127.0.0.1");
    if (options->port == 0)
        options->port = number_variable("GRIDFIRE_PORT", DEFAULT_PORT, UINT16_MAX);
    return options->port > 0 && options->port <= UINT16_MAX
               ? complete_tls(options)
               : "the port, or $GRIDFIRE_PORT, must be from 1 to 65535";
}

const char *gridfire_options_complete(struct gridfire_options *options)
{
    if (options->timeout_ms == 0)
        options->timeout_ms = 1000 * number_variable("GRIDFIRE_TIMEOUT", USUAL_TIMEOUT_SECONDS,
                                                     LONGEST_TIMEOUT_SECONDS);
    if (options->timeout_ms < GRIDFIRE_FOREVER)
        return "the timeout must be positive, and $GRIDFIRE_TIMEOUT from 1 to 86400 seconds";
    if (!options->name)
        options->name = variable("GRIDFIRE_NAME", "");
    if (!options->key)
        options->key = variable("GRIDFIRE_KEY", "");
    if (options->key[0] != '\0' && !key_is_well_formed(text_of(options->key)))
        return "the key must be " KEY_FORM;
    if (options->key[0] != '\0' &&
        (!key_is_well_formed(text_of(options->name)) || strlen(options->name) > NAME_LIMIT))
        return "a key needs a name, of 1 to 32 letters, digits, '_', '.' or '-'";
    return complete_address(options);
}

/* ---- Connecting ---- */

static void close_socket(struct dialer *dialer)
{
    gridfire_tls_hang_up(&dialer->tls);
    if (dialer->socket >= 0)
        close(dialer->socket);
    dialer->socket = -1;
}

/* This and the next two return 0 once the socket is connected, and else a value of errno. */
static int start_connecting(struct dialer *dialer, const struct sockaddr *address, socklen_t size)
{
    dialer->socket = socket(address->sa_family, SOCK_STREAM, 0);
    if (dialer->socket < 0 || fcntl(dialer->socket, F_SETFD, FD_CLOEXEC) != 0 ||
        fcntl(dialer->socket, F_SETFL, O_NONBLOCK) != 0)
        return errno;
    if (address->sa_family != AF_UNIX)
        setsockopt(dialer->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return connect(dialer->socket, address, size) == 0 ? 0 : errno;
}

static int check_connecting(const struct dialer *dialer)
{
    if (poll(&(struct pollfd){dialer->socket, POLLOUT, 0}, 1, 0) <= 0)
        return EINPROGRESS;
    int error = 0;
    socklen_t size = sizeof error;
    return getsockopt(dialer->socket, SOL_SOCKET, SO_ERROR, &error, &size) == 0 ? error : errno;
}

static int try_current_address(struct dialer *dialer)
{
    if (dialer->socket >= 0)
        return check_connecting(dialer);
    if (dialer->current)
        return start_connecting(dialer, dialer->current->ai_addr, dialer->current->ai_addrlen);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    memcpy(address.sun_path, dialer->host, strlen(dialer->host));
    int error = start_connecting(dialer, (const struct sockaddr *)&address, sizeof address);
    if (error != EAGAIN)
        return error;
    /* The server's queue is full, and Linux has no event for when there is room in it. */
    close_socket(dialer);
    return EINPROGRESS;
}

static bool look_up(struct dialer *dialer, char problem[SENTENCE_SIZE])
{
    if (dialer->port == 0 || dialer->addresses)
        return true;
    char port[16];
    snprintf(port, sizeof port, "%d", dialer->port);
    int status = getaddrinfo(dialer->host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM},
                             &dialer->addresses);
    if (status != 0) {
        dialer->addresses = NULL;
        snprintf(problem, SENTENCE_SIZE, "cannot find %s: %s", dialer->host, gai_strerror(status));
    }
    return status == 0;
}

static void describe_failure(const struct dialer *dialer, int error, char problem[SENTENCE_SIZE])
{
    char port[32] = "";
    if (dialer->port != 0)
        snprintf(port, sizeof port, " port %d", dialer->port);
    snprintf(problem, SENTENCE_SIZE, "cannot connect to %s%s: %s%s", dialer->host, port,
             strerror(error),
             error == ECONNREFUSED || error == ENOENT ? "; is gridfired running there?" : "");
}

static enum dial_outcome connect_socket(struct dialer *dialer, micros patience,
                                        char problem[SENTENCE_SIZE])
{
    if (dialer->deadline == 0) {
        if (!look_up(dialer, problem))
            return DIAL_FAILED;
        dialer->current = dialer->addresses;
        dialer->deadline = clock_now() + patience;
    }
    for (;;) {
        int error = try_current_address(dialer);
        if (error == 0)
            return DIAL_DONE;
        if (error == EINPROGRESS && clock_now() < dialer->deadline)
            return DIAL_WAITING;
        close_socket(dialer);
        if (!dialer->current || !dialer->current->ai_next) {
            describe_failure(dialer, error == EINPROGRESS ? ETIMEDOUT : error, problem);
            return DIAL_FAILED;
        }
        dialer->current = dialer->current->ai_next;
        dialer->deadline = clock_now() + patience;
    }
}

static enum dial_outcome shake_hands(struct dialer *dialer, char problem[SENTENCE_SIZE])
{
    char why[REASON_SIZE] = "the TLS handshake timed out";
    enum dial_outcome outcome = gridfire_tls_shake_hands(dialer, why);
    if (outcome == DIAL_DONE || (outcome == DIAL_WAITING && clock_now() < dialer->deadline))
        return outcome;
    snprintf(problem, SENTENCE_SIZE, "cannot connect to %s port %d: %s", dialer->host, dialer->port,
             why);
    return outcome == DIAL_WAITING ? DIAL_FAILED : outcome;
}

enum dial_outcome gridfire_dial(struct dialer *dialer, micros patience, char problem[SENTENCE_SIZE])
{
    if (!dialer->tls.ssl) {
        enum dial_outcome outcome = connect_socket(dialer, patience, problem);
        if (outcome != DIAL_DONE || !dialer->tls.context)
            return outcome;
        dialer->deadline = clock_now() + patience;
    }
    return shake_hands(dialer, problem);
}

size_t gridfire_transmit(struct dialer *dialer, struct text bytes)
{
    if (dialer->tls.context)
        return gridfire_tls_send(&dialer->tls, bytes);
    ssize_t count =
        bytes.length > 0 ? send(dialer->socket, bytes.start, bytes.length, MSG_NOSIGNAL) : 0;
    if (count >= 0)
        return (size_t)count;
    return errno == EAGAIN || errno == EINTR ? 0 : bytes.length;
}

micros gridfire_dial_due(const struct dialer *dialer)
{
    return dialer->socket >= 0 ? dialer->deadline : clock_now() + FULL_QUEUE_PAUSE_MS * MILLISECOND;
}

void gridfire_hang_up(struct dialer *dialer)
{
    close_socket(dialer);
    dialer->deadline = 0;
}

void gridfire_dialer_free(struct dialer *dialer)
{
    close_socket(dialer);
    if (dialer->addresses)
        freeaddrinfo(dialer->addresses);
    gridfire_tls_free(&dialer->tls);
    free(dialer->host);
}
