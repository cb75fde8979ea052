/* Carries the bytes between clients and their sessions, on one libev loop: listening, reading,
 * taking turns, timeouts and signals. loop.h says how the parts fit together. */
#ifndef SERVER_NET_NET_H
#define SERVER_NET_NET_H

#include "server/commands/commands.h"
#include "server/os/os.h"

struct net_settings {
    struct addresses addresses;
    bool has_tcp_option;   /* --bind or --port was given. */
    const char *unix_path; /* or NULL */
    mode_t unix_mode;
    const char *port_path; /* or NULL */
    uint32_t max_connections;
    micros idle_timeout; /* 0 for none */
    micros stall_timeout;
};

/* Listens, and serves the games of an open referee until SIGINT or SIGTERM. Call it only once.
 * Returns false, after a message, if it cannot start. */
bool server_run(struct referee *referee, const struct net_settings *settings);

#endif
