/* What the server asks of the operating system: its log, sockets, systemd, and each call that
 * differs between systems. Nothing here knows of games or of the event loop. TLS is in tls.h. */
#ifndef SERVER_OS_OS_H
#define SERVER_OS_OS_H

#include "protocol/base/base.h"

#include <netdb.h>
#include <sys/socket.h>
#include <sys/stat.h>

/* ---- The log (log.c) ---- */

/* The log never makes the server wait: a line that cannot be written at once is dropped and
 * counted. Never log a game's id, which lets anyone take the game over, nor a client's text. */

/* The values are syslog's priorities. */
enum log_level { LEVEL_ERROR = 3, LEVEL_WARNING = 4, LEVEL_INFO = 6, LEVEL_DEBUG = 7 };

/* From now on, lines carry their time and level, and go to `path` unless that is NULL. Until this
 * call they are plain messages on stderr. Returns false, after a message, if the file cannot be
 * opened. */
bool log_open(const char *path);

bool log_has_file(void);

/* Goes on in whatever file now has the log's name. Call it after the log has been rotated. */
void log_reopen(void);

void log_line(enum log_level level, const char *format, ...) PRINTF_LIKE(2, 3);

/* Logs something that clients could cause without end. Of the lines with this `format`, which must
 * be a literal, one is written in ten seconds and the others are counted. */
void log_throttled(enum log_level level, const char *format, ...) PRINTF_LIKE(2, 3);

/* Writes a line for whoever started the server, and may parse it. It has no time or level, and goes
 * both to the log and to stderr. */
void log_announce(const char *format, ...) PRINTF_LIKE(1, 2);

/* Reports the lines that were dropped or only counted, once that is due and possible. Call it
 * often. */
void log_catch_up(void);

/* Reports those lines now, without waiting for their ten seconds to pass. Call it before
 * exiting. */
void log_finish(void);

/* Counts how often something happened, and how long it took. It starts zeroed. */
struct durations {
    uint64_t count;
    micros total;
    micros longest;
};

static inline void durations_add(struct durations *durations, micros taken)
{
    durations->count++;
    durations->total += taken;
    if (taken > durations->longest)
        durations->longest = taken;
}

/* ---- Sockets (sockets.c) ---- */

/* There can be more listeners than hosts, since a host may be a name with several addresses. */
enum { ADDRESS_LIMIT = 8, LISTENER_LIMIT = 16 };

/* How many connections may wait to be accepted. The system lowers this to its own limit. We do not
 * use SOMAXCONN, since musl's is only 128, which a crowd would overflow. */
enum { LISTEN_BACKLOG = 4096 };

/* Where to listen for TCP. */
struct addresses {
    const char *hosts[ADDRESS_LIMIT];
    int count; /* 0 for both loopbacks */
    int port;  /* 0 for any that is free */
};

/* One end of a socket as text, with numbers in place of host names. */
struct endpoint {
    char host[64];  /* "unix" for a Unix socket */
    char port[8];   /* empty for a Unix socket */
    char both[112]; /* 127.0.0.1:7510, [::1]:7510 or a path */
};

static inline bool endpoint_is_tcp(struct endpoint end)
{
    return end.port[0] != '\0';
}

/* Whether only this machine can reach it: it is a Unix socket, or on loopback. */
bool endpoint_is_local(const struct endpoint *end);

/* Listens on one port at all the addresses. Returns how many non-blocking sockets it opened, or 0
 * after a message on stderr, which may name the `option` that chose the port. */
int sockets_listen(const struct addresses *addresses, const char *option,
                   int sockets[LISTENER_LIMIT]);

/* Returns a non-blocking socket that listens at `path`, or -1 after a message on stderr. If
 * something is there already, it is replaced only if it is a socket on which nothing listens. */
int unix_socket_listen(const char *path, mode_t mode);

/* Makes a listening socket non-blocking, and sets the options that its connections inherit. */
void socket_prepare_listener(int listener);

bool socket_is_stream_listener(int socket);

/* Returns a non-blocking socket, or -1 with errno set. */
int socket_accept(int listener);

/* Sets an option whose value is an int, and ignores a failure. */
void socket_set_option(int socket, int level, int name, int value);

struct endpoint socket_local_end(int socket);
struct endpoint socket_remote_end(int socket);

/* Reads once, and drops what came. Returns false once the client has closed or is gone. */
bool socket_discard_input(int socket);

/* Tries once to send a line on a socket that the caller is about to close. It also discards waiting
 * input, which would turn the close into a reset and could lose the line. */
void socket_say_last_words(int socket, struct text line);

/* Gives the bytes that stand for a client in the limits per address. They are its IPv4 address, or
 * the first half of its IPv6 address, since one machine can take any second half. All clients on
 * Unix sockets count as one. */
void socket_client_address(int socket, unsigned char bytes[16]);

/* ---- What differs between systems (platform.c) ---- */

enum peer_state {
    PEER_OPEN,
    PEER_CLOSING, /* It has closed its side, though we may not have read all that it sent. */
    PEER_GONE,
};

/* Asks the kernel whether the client is still there, without reading its input. Only Linux can tell
 * PEER_CLOSING. */
enum peer_state socket_peer_state(int socket);

/* Has the kernel check from time to time that the client is still there. That finds a client whose
 * close is stuck behind input that we do not read. Outside Linux it takes the system's own
 * keep-alive time, which is usually hours. */
void socket_keep_probing(int socket);

/* Whether the client's machine has acknowledged all that was sent. Outside Linux it is always
 * true. */
bool socket_has_delivered(int socket);

/* How long ago the kernel last sent data to the client. Outside Linux, and for a Unix socket, that
 * is unknown, and the result is UINT_MAX. */
unsigned socket_milliseconds_since_sending(int socket);

/* Has Linux begin to write the file's changes to the disk, without waiting. Elsewhere it does
 * nothing. */
void file_start_writing_out(int file);

/* Waits until the file is on the disk itself, and not only in the disk's cache. */
bool file_sync(int file);

/* Locks a data file against other servers, but not against SQLite. Returns false, with EWOULDBLOCK
 * in errno, if another server has it. On systems where locks belong to the process, SQLite may drop
 * this lock until the file is in WAL mode, so call it again then. */
bool file_claim(int file);

/* Has glibc keep freed memory for reuse. Handing back that of a million games would stall the
 * server for 30 ms. */
void memory_keep_what_is_freed(void);

/* Returns how many bytes of the process are resident, or 0 if that cannot be read. Outside Linux it
 * is the most that ever were. */
uint64_t memory_resident(void);

/* Bytes from the system's random source, which are fetched in batches. It starts zeroed. */
struct entropy {
    unsigned char pool[256]; /* the most that getentropy gives at once */
    size_t left;
};

/* Gives `count` random bytes, at most the size of the pool. Returns false if the system refuses. */
bool entropy_take(struct entropy *entropy, void *bytes, size_t count);

/* ---- The process's surroundings (process.c) ---- */

/* These use systemd's documented, stable interfaces. libsystemd would tie the server to Linux. */

enum { FIRST_PASSED_SOCKET = 3 };

/* How many sockets systemd passed to this process (LISTEN_FDS). Their descriptors start at
 * FIRST_PASSED_SOCKET. */
int systemd_socket_count(void);

/* Sends a state such as "READY=1" to NOTIFY_SOCKET, if that is set. Returns false, with errno set,
 * if it could not be sent. */
bool systemd_notify(const char *state);

/* Whether journald has the other end of this descriptor (JOURNAL_STREAM). */
bool systemd_journal_reads(int descriptor);

/* Writes the file of --port-file: the port and a newline. A reader sees all of it or none. Returns
 * false, after a message on stderr, if it cannot be written or if `path` is a file that holds
 * anything but a port. */
bool port_file_write(const char *path, const char *port);

/* A file that should last only as long as this server runs, such as its Unix socket. It starts
 * zeroed. */
struct own_file {
    const char *path; /* NULL if there is none */
    struct stat status;
};

/* Remembers which file is at `path` now. */
void own_file_note(struct own_file *file, const char *path);

/* Removes the file, unless a later server has put another in its place. */
void own_file_remove(struct own_file *file);

/* A file descriptor that is held in reserve. When the process has run out of descriptors, closing
 * this one lets it open one more file or socket. It starts zeroed, holding nothing. */
struct spare_fd {
    int descriptor;
    bool held;
};

/* Takes a descriptor, unless one is held already or there is none to be had. */
void spare_fd_hold(struct spare_fd *spare);

void spare_fd_release(struct spare_fd *spare);

/* Call this after a call has failed. If errno says that descriptors ran out and one is held, it
 * releases that one and returns true, so that the call is worth trying again. */
bool spare_fd_release_for_retry(struct spare_fd *spare);

#endif
