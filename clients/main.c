/* gridfire: picks a subcommand. */
#include "clients/common/connection.h"
#include "clients/common/subcommands.h"
#include "protocol/base/base.h"
#include "protocol/wire/wire.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} subcommands[] = {
    {"play", play_main, "play on a full screen"},
    {"send", send_main, "send commands to a server, and print the replies"},
    {"connect", connect_main, "run a bot on a server or in a league, game after game"},
    {"keys", keys_main, "make players' keys, for a server's players file"},
    {"with", with_main, "run a command with a private server"},
    {"export", export_main, "print a finished game as a config file, to play against"},
    {"check", check_main, "run transcripts against a server"},
    {"conform", conform_main, "test any server against the protocol, and give it a score"},
    {"bench", bench_main, "measure a server under load"},
    {"arena", arena_main, "measure bots, or play them against each other"},
    {"grade", grade_main, "grade a class of bots, or try one submission as it will be graded"},
    {"replay", replay_main, "show a game from the arena's log, board by board"},
    {"watch", watch_main, "show a league's standings and matches, on a screen or a web page"},
    {"stats", stats_main, "show a server's counters, also for Prometheus"},
};

static void print_usage(FILE *stream)
{
    fputs("Usage: gridfire COMMAND [OPTION...]\nClients for a Gridfire server.\n\n", stream);
    for (size_t i = 0; i < COUNT_OF(subcommands); i++)
        fprintf(stream, "  %-7s %s\n", subcommands[i].name, subcommands[i].summary);
    fputs("\n'gridfire COMMAND --help' gives a command's options.\n", stream);
}

int main(int argc, char **argv)
{
    streams_fill_closed();
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    for (size_t i = 0; i < COUNT_OF(subcommands); i++) {
        if (strcmp(argv[1], subcommands[i].name) != 0)
            continue;
        /* A wrong GRIDFIRE_TIMEOUT is refused here, before a game or a screen has begun. */
        reply_milliseconds();
        return subcommands[i].run(argc - 1, argv + 1);
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
        print_usage(stdout);
    else if (strcmp(argv[1], "--version") == 0)
        puts("gridfire " GRIDFIRE_VERSION);
    else if (strcmp(argv[1], "--check") == 0)
        errx(EXIT_USAGE, "'gridfired --check FILE' checks a config file, and 'gridfire check FILE' "
                         "runs a transcript");
    else
        errx(EXIT_USAGE, "'%s' is not a command; --help lists them",
             text_quote(text_of(argv[1])).text);
    return EXIT_SUCCESS;
}
