#include "server/os/peer.h"

#include "server/os/sockets.h"

#include <limits.h>
#include <poll.h>

#ifdef __linux__

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>

enum { PROBE_SECONDS = 20 };

enum peer_state socket_peer_state(int socket)
{
    struct pollfd entry = {socket, POLLRDHUP, 0};
    if (poll(&entry, 1, 0) <= 0)
        return PEER_OPEN;
    return entry.revents == POLLRDHUP ? PEER_CLOSING : PEER_GONE;
}

void socket_keep_probing(int socket)
{
    socket_set_option(socket, IPPROTO_TCP, TCP_KEEPIDLE, PROBE_SECONDS);
    socket_set_option(socket, IPPROTO_TCP, TCP_KEEPINTVL, PROBE_SECONDS);
    socket_set_option(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
}

/* What a Unix socket has sent is with the client already, though TIOCOUTQ counts it until read. */
bool socket_has_delivered(int socket)
{
    int unacknowledged = 0;
    ioctl(socket, TIOCOUTQ, &unacknowledged);
    return unacknowledged == 0 || !endpoint_is_tcp(socket_local_end(socket));
}

unsigned socket_milliseconds_since_sending(int socket)
{
    struct tcp_info info = {.tcpi_last_data_sent = UINT_MAX};
    getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    return info.tcpi_last_data_sent;
}

#else

enum peer_state socket_peer_state(int socket)
{
    struct pollfd entry = {socket, POLLIN, 0};
    poll(&entry, 1, 0);
    return entry.revents & (POLLHUP | POLLERR) ? PEER_GONE : PEER_OPEN;
}

void socket_keep_probing(int socket)
{
    socket_set_option(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
}

bool socket_has_delivered(int socket)
{
    (void)socket;
    return true;
}

unsigned socket_milliseconds_since_sending(int socket)
{
    (void)socket;
    return UINT_MAX;
}

#endif
