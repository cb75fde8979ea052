#include "server/usual_data.h"

#include "protocol/base/state_folder.h"
#include "protocol/rules/rng.h"
#include "server/os/systemd.h"
#include "server/store/store.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct file_name {
    char text[NAME_MAX];
};

/* A server that is opened to other machines keeps the games that it had on loopback. */
static bool takes_in_loopback(const char *host)
{
    return strcmp(host, "127.0.0.1") == 0 || strcmp(host, "localhost") == 0 ||
           strcmp(host, "0.0.0.0") == 0;
}

static struct file_name name_for_port(const struct addresses *addresses)
{
    const char *host = NULL; /* the first by the alphabet, so that their order does not matter */
    bool is_usual = addresses->count == 0;
    for (int i = 0; i < addresses->count; i++) {
        is_usual |= takes_in_loopback(addresses->hosts[i]);
        host = !host || strcmp(addresses->hosts[i], host) < 0 ? addresses->hosts[i] : host;
    }
    struct file_name name;
    snprintf(name.text, sizeof name.text, "port-%d%s%.100s.db", addresses->port,
             is_usual ? "" : "-", is_usual ? "" : host);
    for (char *slash; (slash = strchr(name.text, '/'));)
        *slash = '_';
    return name;
}

/* Sockets in different folders may have one name, so the whole path goes into a hash. */
static struct file_name name_for_socket(const char *path)
{
    struct path real;
    if (!path_resolve(path, &real))
        err(EXIT_FAILURE, "cannot listen on %s", path);
    uint64_t hash = 0;
    for (const char *c = real.text; *c != '\0'; c++)
        hash = siphash(hash, 0, (unsigned char)*c);
    struct file_name name;
    snprintf(name.text, sizeof name.text, "socket-%.100s-%08" PRIx32 ".db",
             strrchr(real.text, '/') + 1, (uint32_t)hash);
    return name;
}

static struct file_name name_for_passed_socket(void)
{
    struct endpoint end = socket_local_end(FIRST_PASSED_SOCKET);
    uint64_t port = 0;
    if (!text_to_number(text_of(end.port), &port))
        return name_for_socket(end.both);
    return name_for_port(&(struct addresses){{end.host}, 1, (int)port});
}

const char *usual_data_path(const struct net_settings *net)
{
    static char path[PATH_MAX];
    struct file_name name;
    if (net->addresses.port == 0)
        return NULL;
    if (systemd_socket_count() > 0)
        name = name_for_passed_socket();
    else if (net->has_tcp_option || !net->unix_path)
        name = name_for_port(&net->addresses);
    else
        name = name_for_socket(net->unix_path);
    if (!state_folder_path(name.text, path))
        errx(EXIT_FAILURE, "give --data FILE, or --no-data to keep nothing");
    return path;
}
