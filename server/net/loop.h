/* The event loop, and all that lives on it. */
#ifndef SERVER_NET_LOOP_H
#define SERVER_NET_LOOP_H

#include "server/commands/commands.h"
#include "server/net/blocks.h"
#include "server/os/os.h"

#include <ev.h>

/* Descriptors beyond --max-connections: for closing connections, and for all the rest. */
enum { CLOSING_ALLOWANCE = 40, OTHER_DESCRIPTORS = 24 };

struct net_settings {
    struct addresses addresses;
    bool has_tcp_option;   /* --bind or --port */
    const char *unix_path; /* or NULL */
    mode_t unix_mode;
    const char *port_path; /* or NULL */
    uint32_t max_connections;
    micros idle_timeout; /* 0 for none */
    micros stall_timeout;
};

/* Connections that are allowed the same time, and so are in order of their deadlines. */
struct timeout_queue {
    struct list connections;
    micros allowed; /* 0 for no limit */
};

/* A connection is always in one of these. */
enum queue {
    QUEUE_IDLE,     /* we wait for its next command */
    QUEUE_STALLED,  /* we wait for it to read its replies */
    QUEUE_WAITING,  /* it waits for us, and so is never idle */
    QUEUE_UNREAD,   /* likewise, but cannot be read, so we look now and then if it has left */
    QUEUE_DRAINING, /* we have said all, and wait for it to close */
    QUEUE_COUNT,
};

/* Connections with work to do wait in lanes: one for each verb that they may run next, and each
 * length that their turns may have had of late. Shots in matches, which are always quick and race a
 * clock, have one more. */
enum { LENGTH_CLASSES = 4, MATCH_LANE = (VERB_COUNT + 1) * LENGTH_CLASSES, LANE_COUNT };

struct lane {
    struct list connections;
    enum verb verb;
};

/* See hearing.h. */
struct hearing {
    micros heard_until;
    micros began_at; /* NEVER while there is none */
    int polls_left;
    struct list owed; /* the connections that it still waits for */
};

enum { HOLDING_CLASSES = 32 };

struct server {
    struct ev_loop *loop;
    struct net_settings settings;

    ev_io listeners[2 * LISTENER_LIMIT + 1]; /* from systemd, for TCP, and for --unix */
    int listener_count;
    struct own_file unix_file;
    struct own_file port_file;
    ev_timer accept_pause;
    struct spare_fd spare;

    struct timeout_queue queues[QUEUE_COUNT];
    struct lane lanes[LANE_COUNT];
    bool lanes_in_use;     /* if not, all are empty */
    struct list unsettled; /* those that have had a turn, and are yet to send its replies */
    struct list arrivals;  /* those that have been read, and are yet to have their turn */
    int arrival_count;
    struct list held;    /* those whose replies wait for this turn's commit */
    struct list parked;  /* or, since that failed, for a later one */
    struct list closing; /* those whose sessions have ended, oldest first */
    uint32_t open_sockets;
    struct hearing hearing;
    struct list holders[HOLDING_CLASSES]; /* by the highest bit of how many bytes each holds */
    uint64_t bytes_held;
    struct blocks input_blocks;
    struct blocks output_blocks;

    ev_check after_sleep;
    micros woke_at;
    ev_prepare before_sleep;
    ev_idle stay_awake;
    ev_timer tick;
    micros clock_read_at;
    ev_signal signals[3];
    micros stop_by; /* NEVER until a signal comes */

    struct referee referee; /* opened by the caller */
};

/* The loop wakes this often, so a much longer gap means that the server could not answer. */
#define TICK (100 * MILLISECOND)
#define SHORTEST_PAUSE (250 * MILLISECOND)

/* Moves on the time by which all clocks and timeouts run. It leaves out the server's own pauses. */
static inline micros server_now(struct server *server)
{
    micros passed = clock_now() - server->clock_read_at;
    server->clock_read_at += passed;
    if (passed < SHORTEST_PAUSE)
        return server->referee.now += passed;
    server->referee.started_at -= passed; /* the uptime does count them */
    if (passed >= SECOND)
        log_throttled(LEVEL_WARNING,
                      "the server stood still for %.1f s, which counts against nobody",
                      (double)passed / SECOND);
    return server->referee.now;
}

/* For the length of a turn, which a pause must not stretch. */
static inline micros server_real_time(struct server *server)
{
    server_now(server);
    return server->clock_read_at;
}

#endif
