/* Where the server is, and whether it speaks TLS: from the options, else the environment, else the
 * defaults. */
#ifndef CLIENTS_COMMON_ADDRESS_H
#define CLIENTS_COMMON_ADDRESS_H

#include <getopt.h>
#include <stdbool.h>

/* Starts zeroed. */
struct address {
    const char *host;
    int port;
    const char *unix_path; /* in place of those two; or NULL */
    bool has_tls;
    const char *tls_ca; /* or NULL for the system's certificates */
};

/* These lie beyond the letters, which are the subcommands' to use. */
enum { OPTION_TLS = 1000, OPTION_TLS_CA };

/* For a getopt_long table, and for a usage text. */
// clang-format off
#define COMMON_OPTIONS \
    {"host", required_argument, NULL, 'H'}, \
    {"port", required_argument, NULL, 'P'}, \
    {"unix", required_argument, NULL, 'U'}, \
    {"tls", no_argument, NULL, OPTION_TLS}, \
    {"tls-ca", required_argument, NULL, OPTION_TLS_CA}, \
    {"help", no_argument, NULL, 'h'}
// clang-format on
#define PLAIN_ADDRESS_USAGE                                                                        \
    "  --host H      the server ($GRIDFIRE_HOST, or 127.0.0.1)\n"                                  \
    "  --port N      its port ($GRIDFIRE_PORT, or 7510)\n"                                         \
    "  --unix PATH   or its Unix socket ($GRIDFIRE_UNIX)\n"
#define ADDRESS_USAGE                                                                              \
    PLAIN_ADDRESS_USAGE                                                                            \
    "  --tls         encrypt, and verify the server's certificate ($GRIDFIRE_TLS=1)\n"             \
    "  --tls-ca FILE the same, but trust only this certificate ($GRIDFIRE_TLS_CA)\n"

/* As getopt_long, but it deals with COMMON_OPTIONS itself, and exits on a wrong option. */
int next_option(int argc, char **argv, const struct option *options, const char *usage,
                struct address *address);

static inline bool address_is_given(const struct address *address)
{
    return address->host || address->port != 0 || address->unix_path || address->has_tls;
}

/* Fills in what the command line left out. */
void address_complete(struct address *address);

/* Prints the options that name a complete address, as a shell would take them. */
void address_print_options(const struct address *address);

#endif
