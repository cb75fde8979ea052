#include "server/settings.h"

#include "protocol/base/base.h"
#include "protocol/games/rng.h"
#include "protocol/wire/wire.h"
#include "server/os/os.h"
#include "server/store/store.h"

#include <err.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { ARCHIVE_IN_MEMORY = 1000, USUAL_MAX_GAMES = 1000000, USUAL_MAX_WEIGHT = 512 * 1000 * 1000 };

#define HOUR (3600 * SECOND)
#define DAY (24 * HOUR)

/* Which options the command line had, for those where the settings alone do not show it. */
struct given {
    bool check;
    bool unix_mode;
    bool data; /* or --no-data */
    bool sync;
};

static const char usage[] =
    "Usage: gridfired [OPTION...]\n"
    "       gridfired --check [--draw] FILE...\n"
    "       gridfired [--data FILE] --backup COPY | --restore COPY\n"
    "Referees Battleship and Robot World, for nc, telnet and scripts.\n"
    "\n"
    "  --bind ADDR          listen here; may be repeated (127.0.0.1 and ::1)\n"
    "  --port N             0 picks a free one (7510)\n"
    "  --unix PATH          listen on this socket; on TCP only with --bind, --port\n"
    "  --unix-mode MODE     who may use that, in octal as for chmod (600)\n"
    "  --port-file FILE     write the port here, once the server is ready\n"
    "  --tls-port N         also listen for TLS; --port then stays on loopback\n"
    "  --tls-cert FILE      its certificate, in PEM form; SIGHUP rereads it\n"
    "  --tls-key FILE       the certificate's private key; SIGHUP rereads it\n"
    "  --plain-login        the network is trusted: keys may cross it unencrypted\n"
    "  --config FILE        the default Battleship opponent, read for each game\n"
    "  --opponents DIR      offer each NAME.conf in DIR as opponent=NAME\n"
    "  --check FILE...      list the faults of config files, and exit\n"
    "  --draw               with --check, draw each file's fleet and shots\n"
    "  --data FILE          keep games, scores and results in this SQLite file\n"
    "                       (one for each address, in ~/.local/state/gridfire)\n"
    "  --no-data            keep them in memory only, as --port 0 does\n"
    "  --sync, --no-sync    whether an answered move survives a power cut (it does)\n"
    "  --backup COPY        copy the data file, even while it is served, and exit\n"
    "  --restore COPY       check COPY, make it the data file, and exit\n"
    "  --players FILE       names that need LOGIN, with their keys; SIGHUP rereads it\n"
    "  --require-login      with --players, give nobody else a game\n"
    "  --debug              let REVEAL answer during a game\n"
    "  --game-ttl S         seconds to keep a game that no connection holds\n"
    "                       (30 days; in memory only, 3600)\n"
    "  --move-time S        seconds for a shot, between two players (120)\n"
    "  --max-games N        games in memory (1000000, or as many as fit in 512 MB)\n"
    "  --keep-games N       games in the data file that nobody plays (2000000)\n"
    "  --archive N          finished games to keep (100000; in memory only, 1000)\n"
    "  --max-connections N  (10000)\n"
    "  --max-games-per-address N, --max-connections-per-address N\n"
    "                       the most for one client address; 0 is no limit (0)\n"
    "  --idle-timeout S     close a silent connection; 0 is never (1800)\n"
    "  --stall-timeout S    drop a client that leaves its replies unread (30)\n"
    "  --log FILE           log here, not to stderr; SIGHUP reopens it\n"
    "  --verbose            log each connection and command\n"
    "  --help, --version\n";

static const struct option options[] = {
    {"bind", required_argument, NULL, 'b'},
    {"port", required_argument, NULL, 'p'},
    {"unix", required_argument, NULL, 'u'},
    {"unix-mode", required_argument, NULL, 'U'},
    {"port-file", required_argument, NULL, 'f'},
    {"tls-port", required_argument, NULL, 'T'},
    {"tls-cert", required_argument, NULL, 'C'},
    {"tls-key", required_argument, NULL, 'Y'},
    {"plain-login", no_argument, NULL, 'I'},
    {"log", required_argument, NULL, 'l'},
    {"config", required_argument, NULL, 'c'},
    {"opponents", required_argument, NULL, 'o'},
    {"check", no_argument, NULL, 'k'},
    {"draw", no_argument, NULL, 'W'},
    {"data", required_argument, NULL, 'D'},
    {"no-data", no_argument, NULL, 'M'},
    {"sync", no_argument, NULL, 'S'},
    {"no-sync", no_argument, NULL, 'Z'},
    {"keep-games", required_argument, NULL, 'K'},
    {"backup", required_argument, NULL, 'B'},
    {"restore", required_argument, NULL, 'R'},
    {"players", required_argument, NULL, 'P'},
    {"require-login", no_argument, NULL, 'L'},
    {"debug", no_argument, NULL, 'd'},
    {"game-ttl", required_argument, NULL, 't'},
    {"move-time", required_argument, NULL, 'm'},
    {"max-games", required_argument, NULL, 'g'},
    {"archive", required_argument, NULL, 'a'},
    {"max-connections", required_argument, NULL, 'n'},
    {"max-games-per-address", required_argument, NULL, 'G'},
    {"max-connections-per-address", required_argument, NULL, 'N'},
    {"idle-timeout", required_argument, NULL, 'i'},
    {"stall-timeout", required_argument, NULL, 's'},
    {"verbose", no_argument, NULL, 'v'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {0},
};

static micros seconds(const char *flag, uint64_t least)
{
    return (micros)flag_number(flag, optarg, least, INT32_MAX) * SECOND;
}

static void add_address(struct addresses *addresses)
{
    if (addresses->count == ADDRESS_LIMIT)
        errx(EXIT_USAGE, "--bind can be given %d times at most", ADDRESS_LIMIT);
    addresses->hosts[addresses->count++] = optarg;
}

static mode_t octal_mode(const char *value)
{
    size_t digits = strspn(value, "01234567");
    unsigned long mode = strtoul(value, NULL, 8);
    if (digits == 0 || value[digits] != '\0' || mode > 0777)
        errx(EXIT_USAGE, "--unix-mode takes permissions in octal, such as 660, not '%s'",
             text_quote(text_of(value)).text);
    return (mode_t)mode;
}

/* Each apply function returns false if the option is not one of its own. */
static bool apply_net_option(struct net_settings *net, int option)
{
    net->has_tcp_option |= option == 'b' || option == 'p';
    switch (option) {
    case 'u':
        net->unix_path = flag_socket_path("--unix", optarg);
        return true;
    case 'U':
        net->unix_mode = octal_mode(optarg);
        return true;
    case 'f':
        net->port_path = optarg;
        return true;
    case 'b':
        add_address(&net->addresses);
        return true;
    case 'p':
        net->addresses.port = (int)flag_number("--port", optarg, 0, UINT16_MAX);
        return true;
    case 'n':
        net->max_connections = (uint32_t)flag_number("--max-connections", optarg, 1, INT32_MAX);
        return true;
    case 'i':
        net->idle_timeout = seconds("--idle-timeout", 0);
        return true;
    case 's':
        net->stall_timeout = seconds("--stall-timeout", 1);
        return true;
    default:
        return false;
    }
}

static bool apply_tls_option(struct net_settings *net, int option)
{
    switch (option) {
    case 'T':
        net->has_tls_port = true;
        net->tls_port = (int)flag_number("--tls-port", optarg, 0, UINT16_MAX);
        return true;
    case 'C':
        net->identity.certificate_path = optarg;
        return true;
    case 'Y':
        net->identity.key_path = optarg;
        return true;
    case 'I':
        net->plain_login = true;
        return true;
    default:
        return false;
    }
}

static bool apply_referee_option(struct referee_settings *referee, int option)
{
    switch (option) {
    case 'c':
        referee->config_path = optarg;
        return true;
    case 'o':
        referee->opponents_folder = optarg;
        return true;
    case 'D':
    case 'M':
        referee->data_path = option == 'D' ? optarg : NULL;
        return true;
    case 'P':
        referee->players_path = optarg;
        return true;
    case 'L':
        referee->require_login = true;
        return true;
    case 'S':
    case 'Z':
        referee->sync = option == 'S';
        return true;
    case 'd':
        referee->debug = true;
        return true;
    case 'v':
        referee->verbose = true;
        return true;
    default:
        return false;
    }
}

static bool apply_limit_option(struct referee_settings *referee, int option)
{
    switch (option) {
    case 't':
        referee->game_ttl = seconds("--game-ttl", 0);
        return true;
    case 'm':
        referee->move_time = seconds("--move-time", 1);
        return true;
    case 'g':
        referee->max_games = (size_t)flag_number("--max-games", optarg, 1, INT32_MAX);
        return true;
    case 'a':
        referee->archive_limit = (size_t)flag_number("--archive", optarg, 0, LARGEST_ARCHIVE);
        return true;
    case 'G':
        referee->per_address[RESOURCE_GAMES] =
            (uint32_t)flag_number("--max-games-per-address", optarg, 0, INT32_MAX);
        return true;
    case 'N':
        referee->per_address[RESOURCE_CONNECTIONS] =
            (uint32_t)flag_number("--max-connections-per-address", optarg, 0, INT32_MAX);
        return true;
    case 'K':
        referee->unloaded_limit = (size_t)flag_number("--keep-games", optarg, 1, INT32_MAX);
        return true;
    default:
        return false;
    }
}

/* Handles --help, --version and an unknown option. */
static _Noreturn void answer_and_exit(int option)
{
    if (option == '?')
        exit(EXIT_USAGE); /* getopt_long has printed the reason. */
    fputs(option == 'h' ? usage : "gridfired " GRIDFIRE_VERSION "\n", stdout);
    exit(EXIT_SUCCESS);
}

static void check_copying(const struct settings *settings, bool checking)
{
    const char *copy = settings->backup_to ? settings->backup_to : settings->restore_from;
    if (!copy)
        return;
    if (checking || (settings->backup_to && settings->restore_from))
        errx(EXIT_USAGE, "give only one of --backup, --restore and --check");
    if (!settings->referee.data_path || copy[0] == '\0')
        errx(EXIT_USAGE, "%s needs the name of a copy, and a data file",
             settings->backup_to ? "--backup" : "--restore");
}

static void check_dependent_options(const struct settings *settings, const struct given *given)
{
    const struct net_settings *net = &settings->net;
    if (net->has_tls_port != (net->identity.certificate_path != NULL) ||
        net->has_tls_port != (net->identity.key_path != NULL))
        errx(EXIT_USAGE, "TLS needs all of --tls-port N, --tls-cert FILE and --tls-key FILE");
    if (settings->referee.require_login && !settings->referee.players_path)
        errx(EXIT_USAGE, "--require-login would let nobody play without --players FILE");
    if (settings->draws && !given->check)
        errx(EXIT_USAGE, "--draw goes with --check, as in gridfired --check --draw FILE");
    if (given->unix_mode && !settings->net.unix_path)
        errx(EXIT_USAGE, "--unix-mode has no socket to set without --unix PATH");
    if (settings->net.port_path && settings->net.unix_path && !settings->net.has_tcp_option &&
        !net->has_tls_port && systemd_socket_count() == 0)
        errx(EXIT_USAGE, "--port-file has no port to give, as --unix alone opens none; add --port");
}

/* Several defaults depend on whether there is a data file. */
static void fill_in_defaults(struct settings *settings, const struct given *given)
{
    struct referee_settings *referee = &settings->referee;

    if (given->sync && !referee->data_path && !given->check)
        errx(EXIT_USAGE, "--sync has nothing to write without --data FILE");
    if (referee->game_ttl == NEVER)
        referee->game_ttl = referee->data_path ? 30 * DAY : HOUR;
    if (!referee->data_path && referee->archive_limit == NOT_GIVEN)
        referee->archive_limit = ARCHIVE_IN_MEMORY;
    /* Under a limit that was asked for, games stay in memory for an hour after they are left.
     * Otherwise a client could get round the limit by leaving its games. */
    if (referee->max_games != 0 || referee->per_address[RESOURCE_GAMES] != 0)
        referee->linger = HOUR;
    if (referee->max_games == 0) {
        referee->max_games = USUAL_MAX_GAMES;
        referee->max_weight = USUAL_MAX_WEIGHT;
    }
}

struct settings settings_from_command_line(int argc, char **argv, data_finder *find_data)
{
    struct settings settings = {
        .net = {.addresses.port = DEFAULT_PORT,
                .unix_mode = 0600,
                .max_connections = 10000,
                .idle_timeout = 1800 * SECOND,
                .stall_timeout = 30 * SECOND},
        .referee = {.sync = true,
                    .game_ttl = NEVER,
                    .move_time = 120 * SECOND,
                    .archive_limit = NOT_GIVEN,
                    .unloaded_limit = NOT_GIVEN},
    };
    struct given given = {0};
    for (int option = 0; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        given.unix_mode |= option == 'U';
        given.data |= option == 'D' || option == 'M';
        given.sync |= option == 'S';
        if (option == 'k')
            given.check = true;
        else if (option == 'W')
            settings.draws = true;
        else if (option == 'l')
            settings.log_path = optarg;
        else if (option == 'B')
            settings.backup_to = optarg;
        else if (option == 'R')
            settings.restore_from = optarg;
        else if (!apply_net_option(&settings.net, option) &&
                 !apply_tls_option(&settings.net, option) &&
                 !apply_referee_option(&settings.referee, option) &&
                 !apply_limit_option(&settings.referee, option))
            answer_and_exit(option);
    }
    check_dependent_options(&settings, &given);
    if (given.check && optind == argc)
        errx(EXIT_USAGE, "--check needs at least one file");
    if (!given.check && optind < argc)
        errx(EXIT_USAGE, "unexpected argument '%s'; --help lists the options", argv[optind]);
    settings.referee.is_data_usual = !given.data && !given.check;
    if (settings.referee.is_data_usual)
        settings.referee.data_path = find_data(&settings.net);
    fill_in_defaults(&settings, &given);
    check_copying(&settings, given.check);
    settings.files_to_check = given.check ? argv + optind : NULL;
    return settings;
}

/* ---- The data file of a server that is given neither --data nor --no-data ---- */

struct file_name {
    char text[NAME_MAX];
};

/* Whether listening on this host includes loopback. All such hosts share one data file, so that a
 * server which is opened to other machines keeps the games that it had before. */
static bool includes_loopback(const char *host)
{
    return strcmp(host, "127.0.0.1") == 0 || strcmp(host, "localhost") == 0 ||
           strcmp(host, "0.0.0.0") == 0;
}

static struct file_name name_for_port(const struct addresses *addresses)
{
    /* The file is named after the alphabetically first host, so their order does not matter. */
    const char *host = NULL;
    bool is_usual = addresses->count == 0;
    for (int i = 0; i < addresses->count; i++) {
        is_usual |= includes_loopback(addresses->hosts[i]);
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
