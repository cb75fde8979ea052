/* gridfire replay: a game from the arena's log, board by board. */
#include "clients/common/address.h"
#include "clients/common/subcommands.h"
#include "clients/replay/log_search.h"
#include "clients/replay/replay_text.h"
#include "protocol/base/base.h"

#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char usage[] =
    "Usage: gridfire replay [--all] [--bot NAME [--against NAME]] LOG N\n"
    "Shows the Nth game of a log from 'gridfire arena --log', board by board. At a\n"
    "terminal, Enter shows the next round and q stops. Exits 2 if it cannot show it.\n\n"
    "  --all           print every round without waiting, as it does to a pipe\n"
    "  --bot NAME      show that bot's game number N, as the arena's report counts\n"
    "  --against NAME  in a duel, the other bot\n";

static void read_arguments(int argc, char **argv, struct log_search *search, bool *all)
{
    static const struct option options[] = {{"all", no_argument, NULL, 'a'},
                                            {"bot", required_argument, NULL, 'b'},
                                            {"against", required_argument, NULL, 'g'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    for (int option; (option = next_option(argc, argv, options, usage, NULL)) != -1;) {
        if (option == 'a')
            *all = true;
        else if (option == 'b')
            search->bot = optarg;
        else
            search->against = optarg;
    }
    if (argc - optind != 2)
        errx(EXIT_USAGE, "replay takes a log and a game's number; --help says more");
    if (search->against && !search->bot)
        errx(EXIT_USAGE, "--against needs --bot");
    search->path = argv[optind];
    search->number = (int)flag_number("N", argv[optind + 1], 1, INT_MAX);
}

static void print(struct buffer *text)
{
    if (text->failed)
        errx(EXIT_USAGE, "cannot hold the boards");
    fwrite(buffer_text(text).start, 1, text->length, stdout);
    if (fflush(stdout) != 0 || ferror(stdout))
        err(EXIT_USAGE, "cannot write the boards");
    buffer_free(text);
}

static bool wants_more(void)
{
    fputs("Enter for the next round, or q and Enter to stop: ", stdout);
    fflush(stdout);
    bool more = true;
    for (int key; (key = getchar()) != '\n';) {
        if (key == EOF) {
            putchar('\n');
            return false;
        }
        more &= ascii_lower((char)key) != 'q';
    }
    return more;
}

static void show(const json_t *game, bool stepping)
{
    struct buffer text = {0};
    replay_text_heading(&text, game);
    for (int round = 0; round <= replay_text_rounds(game); round++) {
        if (stepping && round > 0 && !wants_more())
            return;
        replay_text_round(&text, game, round);
        print(&text);
    }
    replay_text_ending(&text, game);
    print(&text);
}

int replay_main(int argc, char **argv)
{
    struct log_search search = {0};
    bool all = false;
    read_arguments(argc, argv, &search, &all);
    json_exit_without_memory();
    json_t *game = log_search_game(&search);
    show(game, !all && isatty(STDIN_FILENO) && isatty(STDOUT_FILENO));
    json_decref(game);
    return EXIT_SUCCESS;
}
