/* Carries the bytes between clients and their sessions, on one libev loop: listening, reading,
 * taking turns, timeouts and signals. loop.h says how the parts fit together. */
#ifndef SERVER_NET_NET_H
#define SERVER_NET_NET_H

#include "server/commands/commands.h"
#include "server/os/os.h"
#include "server/os/tls.h"

struct net_settings {
    struct addresses addresses;
    bool has_tcp_option;   /* --bind or --port was given. */
    const char *unix_path; /* or NULL */
    mode_t unix_mode;
    const char *port_path; /* or NULL */
    bool has_tls_port;
    int tls_port; /* 0 for any that is free */
    struct tls_identity identity;
    bool plain_login; /* The network is trusted with keys in plain text. */
    uint32_t max_connections;
    micros idle_timeout; /* 0 for none */
    micros stall_timeout;
};

/* Listens, and serves the games of an open referee until SIGINT or SIGTERM. Call it only once.
 * Returns the process's exit code, after a message if it cannot start. */
int server_run(struct referee *referee, const struct net_settings *settings);

#endif
