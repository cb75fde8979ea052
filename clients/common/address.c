#include "clients/common/address.h"

#include "clients/common/shell_quote.h"
#include "protocol/base/base.h"
#include "protocol/wire/wire.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

int next_option(int argc, char **argv, const struct option *options, const char *usage,
                struct address *address)
{
    for (;;) {
        int option = getopt_long(argc, argv, "h", options, NULL);
        switch (option) {
        case 'H':
            address->host = optarg;
            break;
        case 'P':
            address->port = (int)flag_number("--port", optarg, 1, UINT16_MAX);
            break;
        case 'U':
            address->unix_path = flag_socket_path("--unix", optarg);
            break;
        case 'h':
            fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        case '?':
            exit(EXIT_USAGE);
        default:
            return option;
        }
    }
}

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && value[0] != '\0' ? value : NULL;
}

void address_complete(struct address *address)
{
    const char *path = variable("GRIDFIRE_UNIX");
    if (path && !address_is_given(address))
        address->unix_path = flag_socket_path("GRIDFIRE_UNIX", path);
    if (address->unix_path && (address->host || address->port != 0))
        errx(EXIT_USAGE, "--unix names the server by itself, so leave out --host and --port");
    if (address->unix_path)
        return;
    const char *host = variable("GRIDFIRE_HOST");
    const char *port = variable("GRIDFIRE_PORT");
    if (!address->host)
        address->host = host ? host : "127.0.0.1";
    if (address->port == 0)
        address->port =
            port ? (int)flag_number("GRIDFIRE_PORT", port, 1, UINT16_MAX) : DEFAULT_PORT;
}

void address_print_options(const struct address *address)
{
    if (!address->unix_path) {
        printf("--host %s --port %d", address->host, address->port);
        return;
    }
    struct buffer path = {0};
    shell_quote(&path, address->unix_path);
    printf("--unix %.*s", (int)path.length, buffer_text(&path).start);
    buffer_free(&path);
}
