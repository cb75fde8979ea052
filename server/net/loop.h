/* What the files of server/net share. Each uses only those before it:
 *
 *   connection.c  one client: its input is read, its commands are run, and its replies are sent
 *   turns.c       which connection runs next, and when replies may go out
 *   handshakes.c  a connection to the TLS port, until it is ready for commands
 *   listeners.c   the listening sockets, and who is let in
 *   server.c      the loop itself, timeouts, signals and the shutdown
 *
 * If memory runs out, the connection that needed it is dropped, and the others go on. The exception
 * is libev, which aborts the process if it cannot grow its own small tables of descriptors. */
#ifndef SERVER_NET_LOOP_H
#define SERVER_NET_LOOP_H

#include "protocol/wire/framer.h"
#include "server/net/net.h"

#include <ev.h>

/* The descriptors that are needed beyond --max-connections: some for connections that are closing,
 * and some for files and listeners. */
enum { CLOSING_ALLOWANCE = 40, OTHER_DESCRIPTORS = 24 };

enum { READ_SIZE = 4096, ACCEPTS_AT_A_TIME = 128 };

/* A connection runs commands for about this long before it yields to the others. */
#define TURN_TIME (MILLISECOND / 4)

/* What a client has sent and its session has not yet run. A connection has this only in the middle
 * of a line, or while commands wait for their turn, and then in a block of just that size. So a
 * crowd of connections takes little memory.
 *
 * The framer puts its line together at the start of the block. A line is never longer than the
 * bytes that it was made from, so it cannot run into those that are still unread. */
struct input {
    char *bytes;   /* This is NULL while nothing is kept. */
    uint16_t next; /* The framer has not been given the bytes from here to `end`. */
    uint16_t end;
    uint16_t looked_at; /* The bytes from here on have come since the last look ahead. */
    uint16_t way_out;   /* A line that has ended a wait ends here, or else this is 0. */
    struct framer framer;
};

/* Every connection is in exactly one of these queues, which says what it is waiting for and so
 * which timeout applies to it. */
enum queue {
    QUEUE_IDLE,    /* We wait for its next command. */
    QUEUE_STALLED, /* We wait for it to read its replies, or to finish its TLS handshake. */
    QUEUE_WAITING, /* It waits for us, so no timeout applies. */
    QUEUE_UNREAD,  /* It waits for us and is not being read, so we check now and then if it left. */
    QUEUE_DRAINING, /* We have sent everything, and wait for it to close. */
    QUEUE_COUNT,
};

/* All the connections in a queue are allowed the same time, so they are in order of deadlines. */
struct timeout_queue {
    struct list connections;
    micros allowed; /* 0 for no limit */
};

/* What only a connection to the TLS port has. */
struct encryption {
    struct tls_link link;
    struct connection *connection;
    struct list in_line;  /* in the server's `handshakes` or `decrypted`, or in neither */
    struct endpoint peer; /* for the log, since a client that fails has often reset the socket */
    int events; /* what the connection waits to do, for which TLS may need the opposite event */
};

struct connection {
    ev_io watcher;
    struct session session;
    struct input input;
    struct list in_queue;   /* its node in one of the server's `queues` */
    struct list in_work;    /* in a lane, or in another of the server's lists of work, or in none */
    struct list in_closing; /* in the server's `closing`, once its session has ended */
    struct list in_owed;    /* in the deadline check's `owed` */
    struct list in_by_size; /* in one of the server's `by_size`, while it holds memory */
    micros deadline;        /* when the timeout of its queue is up */
    int32_t usual_turn;     /* a running average of how many microseconds its turns take */
    int32_t time_owed;      /* how much longer the deadline check will let it run */
    uint32_t bytes_held;
    uint8_t queue;      /* an enum queue */
    bool peer_closed;   /* The client has closed its side, and we have read all that it sent. */
    bool peer_closing;  /* The client has closed its side, but some of its input may be unread. */
    bool has_keepalive; /* The kernel has been asked to check that the client is still there. */
};

/* Returns NULL for plain text, and once all has been sent. It is kept in libev's spare pointer, so
 * that a plain connection takes no memory for it. */
static inline struct encryption *tls_of(const struct connection *connection)
{
    return connection->watcher.data;
}

/* Connections whose work did not fit into one turn of the loop wait in lanes, which share the time
 * evenly. There is a lane for each verb that a connection may run next, and for each of four
 * classes of how long its recent turns took. So a crowd holds up only those who ask for the same
 * thing at about the same cost. Shots in matches are always quick and race a clock, so they have a
 * lane of their own. */
enum { LENGTH_CLASSES = 4, MATCH_LANE = (MOST_VERBS + 1) * LENGTH_CLASSES, LANE_COUNT };

struct lane {
    struct list connections;
    int verb; /* This is as verb_number gives it. */
};

/* A player must not lose on time because a busy server has not yet read a shot that came in time.
 * So when a match's deadline passes, a check begins. It waits until all the input that has come has
 * been read, and then until each connection has run its commands or has had a millisecond for them.
 * Only then does the clock run out. Later input cannot prolong the check, so no flood can stop the
 * clocks for ever. */
struct deadline_check {
    micros heard_until; /* Every shot that came before this moment has been run. */
    micros began_at;    /* NEVER while no check is under way */
    int polls_left;     /* until all the input is sure to have been read */
    struct list owed;   /* the connections that the check still waits for */
};

/* Handshakes have two lanes of their own, so that a crowd from one address does not hold up a
 * player who connects again from another. */
enum { HANDSHAKES_OF_FEW, HANDSHAKES_OF_CROWDS, HANDSHAKE_LANES };

enum { SIZE_CLASSES = 32 };

struct listening_socket {
    ev_io watcher;
    bool is_for_tls;
};

struct server {
    struct ev_loop *loop;
    struct referee *referee;
    struct net_settings settings;

    struct listening_socket listeners[3 * LISTENER_LIMIT + 1]; /* systemd's, TCP, TLS, --unix */
    int listener_count;
    struct own_file unix_file;
    struct own_file port_file;
    ev_timer accept_pause;
    struct spare_fd spare; /* lets us accept a client, to turn it away, when descriptors run out */

    /* The lists of work. A connection is in at most one of them. */
    struct list arrivals; /* those that have been read, and are yet to have their turn */
    struct lane lanes[LANE_COUNT];
    struct list unflushed;       /* those that have had a turn, and are yet to send its replies */
    struct list awaiting_commit; /* those whose replies wait for this loop turn's commit */
    struct list awaiting_retry;  /* those whose replies wait for a later one, as that one failed */
    int arrival_count;
    bool lanes_in_use; /* If this is false, all the lanes are empty. */
    struct deadline_check deadline_check;

    struct list handshakes[HANDSHAKE_LANES]; /* the encryptions whose handshakes can go on */
    struct list decrypted; /* those that are to be read, and whose input has left the socket */

    struct timeout_queue queues[QUEUE_COUNT];
    struct list closing; /* the connections whose sessions have ended, oldest first */
    uint32_t open_sockets;
    struct list by_size[SIZE_CLASSES]; /* connections, by the highest bit of their `bytes_held` */
    uint64_t bytes_held;               /* by all the connections together */

    ev_check after_sleep;
    ev_prepare before_sleep;
    ev_idle stay_awake; /* keeps the loop from sleeping while there is work to do */
    ev_timer tick;
    ev_signal signals[3];
    micros woke_at;       /* the real time at which this turn of the loop began */
    micros clock_read_at; /* the real time at the last call of server_now */
    micros stop_by;       /* NEVER until a signal asks us to stop */
};

/* The loop wakes at least once a TICK. So if SHORTEST_PAUSE passes between two readings of the
 * clock, the process was stopped or starved, and could not have answered anyone. */
#define TICK (100 * MILLISECOND)
#define SHORTEST_PAUSE (250 * MILLISECOND)

/* Advances and returns the referee's time, by which all clocks and timeouts run. It leaves out the
 * server's own pauses, so that they count against no player. */
static inline micros server_now(struct server *server)
{
    micros passed = clock_now() - server->clock_read_at;
    server->clock_read_at += passed;
    if (passed < SHORTEST_PAUSE)
        return server->referee->now += passed;
    server->referee->started_at -= passed; /* The uptime does include the pause. */
    if (passed >= SECOND)
        log_throttled(LEVEL_WARNING,
                      "the server stood still for %.1f s, which counts against nobody",
                      (double)passed / SECOND);
    return server->referee->now;
}

/* Does the same, but returns the real time, pauses included. Turns are measured by it, so that one
 * still ends on a machine that keeps pausing us. */
static inline micros server_real_time(struct server *server)
{
    server_now(server);
    return server->clock_read_at;
}

/* ---- connection.c ---- */

static inline size_t input_unread(const struct input *input)
{
    return (size_t)(input->end - input->next);
}

static inline bool input_is_full(const struct input *input)
{
    return input_unread(input) == READ_SIZE;
}

enum read_result { READ_OK, READ_CLOSED, READ_FAILED, READ_NO_MEMORY };

/* Reads once into an input that is not full. READ_CLOSED is an orderly end, and a reset is
 * READ_FAILED. */
enum read_result connection_read(struct connection *connection);

static inline bool connection_is_in_handshake(const struct connection *connection)
{
    return tls_of(connection) && !tls_of(connection)->link.is_established;
}

/* Whether a turn would find anything to do: a command to run, or a close to act on. */
bool connection_has_work(const struct connection *connection);

/* Returns the lane in which the connection would wait for its next turn. */
struct lane *connection_lane(struct server *server, const struct connection *connection);

/* Runs the commands that have come, for one turn. If `lane` is not NULL, the turn also ends at a
 * command that belongs in another lane. */
void connection_run(struct server *server, struct connection *connection, const struct lane *lane);

/* Sends what replies it can, and decides what the connection waits for next. Replies that tell of
 * unsaved changes are kept back until the commit. This may destroy the connection. */
void connection_flush(struct server *server, struct connection *connection);

/* Keeps the connection's replies back for a later commit, after one has failed. */
void connection_await_retry(struct server *server, struct connection *connection);

/* Moves the connection to that queue, and starts the queue's timeout in place of any other. */
void connection_enqueue(struct server *server, struct connection *connection, enum queue which);

/* Sets the events that wake the connection: EV_READ, EV_WRITE, or 0 for none. */
void connection_watch(struct server *server, struct connection *connection, int events);

/* Tries once to send a line, in place of any replies, to a connection that is about to be
 * destroyed. */
void connection_say_last_words(struct connection *connection, struct text line);

/* Frees its TLS, if it has any. What is left is a plain socket. */
void connection_end_tls(struct connection *connection);

/* Ends the session, closes the socket at once, and frees the connection. */
void connection_destroy(struct server *server, struct connection *connection);

/* Destroys the connection because an allocation has failed, and logs that. */
void connection_drop_for_memory(struct server *server, struct connection *connection);

/* ---- turns.c ---- */

/* Returns the calls by which the referee reaches the connections. */
struct transport turns_transport(struct server *server);

/* Reads the certificate and its key, if there is a TLS port. It logs a fault, and refuses. */
bool server_read_identity(struct server *server, struct refusal *why);

/* What SIGHUP and ADMIN reload do. `context` is the server. It refuses if a file is wrong. */
bool server_reload(void *context, struct refusal *why);

/* Reads from the client, and lines the connection up for a turn. This may destroy it. */
void turns_receive(struct server *server, struct connection *connection);

/* Runs its commands now, as connection_run does. The replies go out with turns_flush. */
void turns_take(struct server *server, struct connection *connection, const struct lane *lane);

/* Gives each connection that has been read a turn, or a place in a lane, and sends the replies. */
void turns_serve(struct server *server);

/* Gives turns to those that wait in each lane, for a short while. */
void turns_serve_lanes(struct server *server);

/* Sends the replies of the turns that were taken. */
void turns_flush(struct server *server);

/* Stores what has changed, and then sends the replies that tell of it. */
void turns_commit(struct server *server);

/* From now on, the clocks of matches run out only after a deadline check. */
void deadline_check_set_up(struct server *server);

/* Begins, continues or ends a check. Call it once in each turn of the loop, at a point where all
 * the connections that have work are in their lanes. */
void deadline_check_advance(struct server *server);

/* ---- handshakes.c ---- */

/* Makes a new connection wait for its client's handshake. Returns false if memory is short. */
bool handshake_begin(struct server *server, struct connection *connection);

/* Call this when the socket is ready. The handshake goes on when handshakes_serve gets to it. */
void handshake_line_up(struct server *server, struct connection *connection);

static inline bool handshakes_are_lined_up(const struct server *server)
{
    return !list_is_empty(&server->handshakes[HANDSHAKES_OF_FEW]) ||
           !list_is_empty(&server->handshakes[HANDSHAKES_OF_CROWDS]);
}

/* Goes on with the handshakes that are lined up, for a short while. */
void handshakes_serve(struct server *server);

/* Closes a connection whose handshake has taken too long. */
void handshake_time_out(struct server *server, struct connection *connection);

/* ---- listeners.c ---- */

/* Starts to accept connections. Returns false, after a message on stderr, if it cannot listen
 * everywhere that it should. Call listeners_close in either case. */
bool listeners_open(struct server *server);
void listeners_close(struct server *server);

/* Returns false, after a message on stderr, if players' keys could come in plain text from another
 * machine, and --plain-login does not allow that. */
bool listeners_keep_keys_safe(const struct server *server);

/* Tells whoever started the server that it is ready, and where it listens: on stderr, in
 * --port-file, and through systemd. Returns false, after a message, if the port file fails. */
bool announce_ready(struct server *server);

/* Removes the port file, and tells systemd that the server is stopping. */
void announce_stopping(struct server *server);

#endif
