/* Every call of the server that differs between Linux, macOS and the BSDs. */
#include "server/os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/random.h> /* macOS declares getentropy here. */
#include <sys/resource.h>
#include <unistd.h>

#ifdef __linux__
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>
#endif

#ifdef __GLIBC__
#include <malloc.h>
#endif

/* ---- What the kernel knows of a connection's other end ---- */

#ifdef __linux__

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

/* What a Unix socket has sent is with the client already, although TIOCOUTQ counts it until the
 * client reads it. */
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

/* ---- Files ---- */

void file_start_writing_out(int file)
{
#ifdef __linux__
    sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE);
#else
    (void)file;
#endif
}

bool file_sync(int file)
{
#ifdef F_FULLFSYNC
    if (fcntl(file, F_FULLFSYNC) == 0)
        return true;
#endif
    return fsync(file) == 0;
}

#ifdef F_OFD_SETLK
#define SET_LOCK F_OFD_SETLK
#else
#define SET_LOCK F_SETLK
#endif

bool file_claim(int file)
{
    bool may_write = (fcntl(file, F_GETFL) & O_ACCMODE) != O_RDONLY;
    struct flock claim = data_file_claim(may_write ? F_WRLCK : F_RDLCK);
    bool is_claimed = fcntl(file, SET_LOCK, &claim) == 0;
    if (!is_claimed && errno == EACCES)
        errno = EWOULDBLOCK;
    return is_claimed;
}

/* ---- Memory ---- */

void memory_keep_what_is_freed(void)
{
#ifdef __GLIBC__
    mallopt(M_TRIM_THRESHOLD, -1);
#endif
}

#ifdef __linux__

uint64_t memory_resident(void)
{
    char bytes[128];
    int file = open("/proc/self/statm", O_RDONLY);
    if (file < 0)
        return 0;
    ssize_t length = read(file, bytes, sizeof bytes);
    close(file);
    struct text fields = {bytes, length > 0 ? (size_t)length : 0};
    uint64_t pages = 0;
    text_take_word(&fields); /* the size of the address space */
    text_to_number(text_take_word(&fields), &pages);
    return pages * (uint64_t)sysconf(_SC_PAGESIZE);
}

#else

uint64_t memory_resident(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return (uint64_t)usage.ru_maxrss;
#else
    return (uint64_t)usage.ru_maxrss * 1024;
#endif
}

#endif

/* ---- Random bytes ---- */

bool entropy_take(struct entropy *entropy, void *bytes, size_t count)
{
    if (entropy->left < count) {
        if (getentropy(entropy->pool, sizeof entropy->pool) != 0)
            return false;
        entropy->left = sizeof entropy->pool;
    }
    entropy->left -= count;
    memcpy(bytes, entropy->pool + entropy->left, count);
    return true;
}
