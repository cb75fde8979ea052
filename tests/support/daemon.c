#include "tests/support/daemon.h"

#include "protocol/base/base.h"
#include "protocol/wire/wire.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

struct local_server gridfired;

static void await(int descriptor, short events)
{
    REQUIRE(poll(&(struct pollfd){descriptor, events, 0}, 1, PATIENCE_MILLISECONDS) == 1);
}

void start_program(const char *program, const char *const *options)
{
    kill_daemon();
    REQUIRE(
        local_server_start(&gridfired, beside_this_program(format("../../%s", program)), options));
}

static const char *read_all(int descriptor, struct text already)
{
    static char bytes[4 * 1024 * 1024];
    size_t length = already.length;
    memcpy(bytes, already.start, length);
    for (ssize_t count = 1; count > 0; length += (size_t)count) {
        await(descriptor, POLLIN);
        count = read(descriptor, bytes + length, sizeof bytes - 1 - length);
        if (count < 0)
            FAIL("no orderly close: %s", strerror(errno));
    }
    bytes[length] = '\0';
    return bytes;
}

const char *stop_daemon(void)
{
    kill(gridfired.pid, SIGTERM);
    const char *log = read_all(gridfired.log, text_of(""));
    if (local_server_stop(&gridfired, 0) != 0)
        FAIL("the server did not exit with 0:\n%s", log);
    return log;
}

void kill_daemon(void)
{
    local_server_stop(&gridfired, SIGKILL);
}

void await_log(const char *words)
{
    char line[2048];
    for (size_t length = 0; length == 0 || !strstr(line, words);) {
        if (length > 0 && line[length - 1] == '\n')
            length = 0;
        await(gridfired.log, POLLIN);
        REQUIRE(read(gridfired.log, &line[length++], 1) == 1);
        line[length] = '\0';
    }
}

struct link connect_from(const char *host)
{
    struct link link = {.socket = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = inet_addr(host)};
    setsockopt(link.socket, SOL_SOCKET, SO_RCVBUF, &(int){1}, sizeof(int));
    REQUIRE(bind(link.socket, (struct sockaddr *)&address, sizeof address) == 0);
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    address.sin_port = htons((uint16_t)gridfired.address.port);
    REQUIRE(connect(link.socket, (struct sockaddr *)&address, sizeof address) == 0);
    fcntl(link.socket, F_SETFL, O_NONBLOCK);
    return link;
}

struct link connect_raw(void)
{
    struct link link;
    if (!link_open(&link, &gridfired.address))
        FAIL("%s", link.problem);
    return link;
}

struct link connect_script(void)
{
    struct link link;
    if (!link_open_script(&link, &gridfired.address))
        FAIL("%s", link.problem);
    return link;
}

bool send_bytes(struct link *link, const char *bytes, size_t length)
{
    for (size_t sent = 0; sent < length;) {
        await(link->socket, POLLOUT);
        ssize_t count = send(link->socket, bytes + sent, length - sent, MSG_NOSIGNAL);
        if (count < 0 && errno != EAGAIN)
            return false;
        sent += count > 0 ? (size_t)count : 0;
    }
    return true;
}

const char *next_answer(struct link *link)
{
    struct text line;
    do {
        if (link_read(link, &line, PATIENCE_MILLISECONDS) != LINK_LINE)
            FAIL("%s", link->problem);
    } while (answer_kind(line) == ANSWER_REMARK);
    return format("%.*s", (int)line.length, line.start);
}

const char *request(struct link *link, const char *command)
{
    link_send(link, "%s", command);
    return next_answer(link);
}

const char *read_to_end(struct link *link)
{
    const char *bytes = read_all(link->socket, line_reader_rest(&link->in));
    link_close(link);
    return bytes;
}

void reset(struct link *link)
{
    setsockopt(link->socket, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
    link_close(link);
}

struct link first_comer(const char *commands)
{
    struct link link = connect_raw();
    link_send(&link, "%s", commands);
    for (struct text line = {"", 0}; !text_starts_with(line, "# Waiting");)
        REQUIRE(link_read(&link, &line, PATIENCE_MILLISECONDS) == LINK_LINE);
    return link;
}

void await_info(struct link *link, const char *key, uint64_t value)
{
    micros deadline = clock_now() + PATIENCE_MILLISECONDS * MILLISECOND;
    while (answer_number(text_of(request(link, "INFO")), key) != value) {
        if (clock_now() > deadline)
            FAIL("%s= never became %d: %s", key, (int)value, request(link, "INFO"));
    }
}
