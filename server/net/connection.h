/* One client's socket: its commands are run, its replies are written, and it is closed. */
#ifndef SERVER_NET_CONNECTION_H
#define SERVER_NET_CONNECTION_H

#include "server/net/input.h"
#include "server/net/loop.h"

#define TURN_TIME (MILLISECOND / 4)

struct connection {
    ev_io watcher;
    struct session session;
    struct input input;
    struct list in_queue;
    struct list in_work; /* in one of the server's lists of work */
    struct list in_closing;
    struct list in_owed;
    struct list in_holders;
    micros deadline;
    micros usual_turn; /* a running average of how long its turns take */
    micros time_owed;  /* while it is `in_owed` */
    uint32_t bytes_held;
    uint8_t queue;     /* an enum queue */
    bool peer_closed;  /* and all that it sent has been read */
    bool peer_closing; /* or not yet */
    bool probed;
};

bool connection_has_work(const struct connection *connection);

/* Where it would wait for its next turn. */
struct lane *connection_lane(struct server *server, const struct connection *connection);

/* Runs the commands that have come, for one turn. If a `lane` is given,
 * the turn ends at a command that belongs in another. */
void connection_run(struct server *server, struct connection *connection, const struct lane *lane);

/* Sends what it can, and decides what the connection waits for next. May destroy it. */
void connection_settle(struct server *server, struct connection *connection);

/* Its replies have to wait for a later commit. */
void connection_park(struct server *server, struct connection *connection);

/* Starts the timeout of that queue, in place of any other. */
void connection_enqueue(struct server *server, struct connection *connection, enum queue which);

void connection_watch(struct server *server, struct connection *connection, int events);
void connection_destroy(struct server *server, struct connection *connection);

/* Destroys it because an allocation has failed, and logs that. */
void connection_drop_for_memory(struct server *server, struct connection *connection);

#endif
