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
        case OPTION_TLS:
            address->has_tls = true;
            break;
        case OPTION_TLS_CA:
            address->has_tls = true;
            address->tls_ca = optarg;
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

static void complete_tls(struct address *address)
{
    const char *wish = variable("GRIDFIRE_TLS");
    if (!address->tls_ca)
        address->tls_ca = variable("GRIDFIRE_TLS_CA");
    address->has_tls |= (wish && flag_number("GRIDFIRE_TLS", wish, 0, 1) == 1) || address->tls_ca;
}

void address_complete(struct address *address)
{
    const char *path = variable("GRIDFIRE_UNIX");
    if (path && !address_is_given(address))
        address->unix_path = flag_socket_path("GRIDFIRE_UNIX", path);
    if (address->unix_path && (address->host || address->port != 0))
        errx(EXIT_USAGE, "--unix names the server by itself, so leave out --host and --port");
    if (address->unix_path && address->has_tls)
        errx(EXIT_USAGE, "a Unix socket has no TLS, so leave out --tls and --tls-ca");
    if (address->unix_path)
        return;
    complete_tls(address);
    const char *host = variable("GRIDFIRE_HOST");
    const char *port = variable("GRIDFIRE_PORT");
    if (!address->host)
        address->host = host ? host : "127.0.0.1";
    if (address->port == 0)
        address->port =
            port ? (int)flag_number("GRIDFIRE_PORT", port, 1, UINT16_MAX) : DEFAULT_PORT;
}

static void print_path_option(const char *option, const char *path)
{
    struct buffer quoted = {0};
    shell_quote(&quoted, path);
    printf("%s %.*s", option, (int)quoted.length, buffer_text(&quoted).start);
    buffer_free(&quoted);
}

void address_print_options(const struct address *address)
{
    if (address->unix_path)
        print_path_option("--unix", address->unix_path);
    else
        printf("--host %s --port %d", address->host, address->port);
    if (address->tls_ca)
        print_path_option(" --tls-ca", address->tls_ca);
    else if (address->has_tls)
        fputs(" --tls", stdout);
}
