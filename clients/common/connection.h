/* How the subcommands use libgridfire: a connection from their options, and its place in a libev
 * loop. */
#ifndef CLIENTS_COMMON_CONNECTION_H
#define CLIENTS_COMMON_CONNECTION_H

#include "clients/common/address.h"
#include "clients/common/credentials.h"
#include "clients/lib/gridfire.h"

#include <ev.h>

/* The exit codes of every subcommand. */
enum { EXIT_REFUSED = 1, EXIT_NO_SERVER = 2 };

enum { LONGEST_TIMEOUT_SECONDS = 86400 };

/* $GRIDFIRE_TIMEOUT, or 0 if it is not set. A wrong value ends the program with EXIT_USAGE. */
int chosen_timeout_seconds(void);

/* How long a server may take to start, to accept, or to give a reply that waits for no player:
 * $GRIDFIRE_TIMEOUT seconds, or 10. */
int reply_milliseconds(void);

/* Makes a connection to a complete address, or exits. With NULL for `credentials` it does not log
 * in. `options` gives the rest, such as `reconnect`. */
struct gridfire *connection_new(const struct address *address,
                                const struct credentials *credentials,
                                struct gridfire_options options);

/* Says on stderr why there is no connection, and returns the exit code for that. */
int connection_report(const struct gridfire_reply *failure);

/* As gridfire_next_within, but several calls share one deadline, which nothing that the server
 * sends can put off. The first call after it still reads once, as the caller may be the one that
 * was late, and notes that by setting the deadline to 0. */
const struct gridfire_reply *connection_next_by(struct gridfire *connection, micros *deadline);

typedef void reply_handler(void *context, const struct gridfire_reply *reply);

/* Drives a connection from a loop. Commands may be queued from anywhere with gridfire_send. */
struct connection_watcher {
    struct ev_loop *loop;
    struct gridfire *connection;
    reply_handler *handle;
    void *context;
    ev_prepare before_waiting;
    ev_io socket;
    ev_timer due;
};

/* Calls `handle` with all that gridfire_next returns. The handler may stop the watcher, and then
 * free the connection, but not the watcher itself. */
void connection_watcher_start(struct connection_watcher *watcher, struct ev_loop *loop,
                              struct gridfire *connection, reply_handler *handle, void *context);

/* This is harmless for a watcher that is zeroed, or already stopped. */
void connection_watcher_stop(struct connection_watcher *watcher);

#endif
