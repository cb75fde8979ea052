/* Where the server is: from --host and --port, else the environment, else the defaults. */
#ifndef CLIENTS_COMMON_ADDRESS_H
#define CLIENTS_COMMON_ADDRESS_H

#include <getopt.h>
#include <stdbool.h>

/* Starts zeroed. */
struct address {
    const char *host;
    int port;
};

/* For a getopt_long table, and for a usage text. */
// clang-format off
#define COMMON_OPTIONS \
    {"host", required_argument, NULL, 'H'}, \
    {"port", required_argument, NULL, 'P'}, \
    {"help", no_argument, NULL, 'h'}
// clang-format on
#define ADDRESS_USAGE                                                                              \
    "  --host H      the server ($GRIDFIRE_HOST, or 127.0.0.1)\n"                                  \
    "  --port N      its port ($GRIDFIRE_PORT, or 7510)\n"

/* As getopt_long, but it deals with COMMON_OPTIONS itself, and exits on a wrong option. */
int next_option(int argc, char **argv, const struct option *options, const char *usage,
                struct address *address);

/* Fills in what the command line left out. */
void address_complete(struct address *address);

#endif
