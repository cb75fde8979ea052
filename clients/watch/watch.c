/* gridfire watch: the options, and the loop that keeps a screen up to date. */
#include "clients/common/connection.h"
#include "clients/common/stop_signal.h"
#include "clients/common/subcommands.h"
#include "clients/watch/league.h"

#include <err.h>
#include <stdlib.h>
#include <unistd.h>

static int report_failure(const struct feed *feed)
{
    warnx("%s", feed->problem);
    return feed->status == FEED_REFUSED ? EXIT_REFUSED : EXIT_NO_SERVER;
}

/* ---- The screen ---- */

#define SCREEN_FETCH_TIME (1 * SECOND)

struct live_screen {
    struct feed *feed;
    struct playback playback;
    bool any_league;
    bool is_fresh; /* A fetch has ended since the last frame. */
    micros opened, next_fetch;
};

static void take_for_screen(void *context, const struct gridfire_reply *reply)
{
    struct live_screen *screen = context;
    screen->is_fresh |= feed_take(screen->feed, reply);
    if (screen->feed->status == FEED_LOST)
        playback_forget(&screen->playback);
}

/* The next match is chosen only from fresh lists, which may be those of another league. */
static void update(struct live_screen *screen, micros now)
{
    struct feed *feed = screen->feed;
    playback_advance(&screen->playback, &feed->match.listing, now);
    if (feed->step != FETCH_IDLE)
        return;
    bool moved_on = screen->is_fresh && feed->status == FEED_FINE &&
                    playback_move_on(&screen->playback, feed, now);
    screen->is_fresh = false;
    if (moved_on || now >= screen->next_fetch) {
        feed->may_switch = screen->any_league && playback_wants_another(&screen->playback, now);
        screen->next_fetch = now + SCREEN_FETCH_TIME;
        feed_start_fetch(feed);
    }
}

static enum after_frame show_frame(void *context)
{
    struct live_screen *screen = context;
    const struct feed *feed = screen->feed;
    if (feed->status == FEED_CLOSED || (feed->status == FEED_REFUSED && feed->requested != 0))
        return FRAME_LAST;
    for (struct input input; canvas_read(&input);) {
        if (input.key == 'q' || input.key == 'Q')
            return FRAME_LAST;
        if (input.key == 'n' || input.key == 'N') {
            screen->playback.skipping = true;
            screen->next_fetch = 0;
        }
    }
    update(screen, clock_now());
    watch_draw(feed, &screen->playback, clock_now() - screen->opened);
    return FRAME_TAKE_KEYS;
}

static int show_screen(struct feed *feed)
{
    struct live_screen screen = {
        .feed = feed, .any_league = feed->may_switch, .is_fresh = true, .opened = clock_now()};
    struct ev_loop *loop = ev_loop_new(EVFLAG_AUTO);
    if (!loop)
        errx(EXIT_NO_SERVER, "cannot start an event loop");
    stop_signal_catch();
    if (!canvas_open()) {
        ev_loop_destroy(loop);
        return EXIT_USAGE;
    }
    canvas_use_whole_window();
    struct connection_watcher watcher;
    connection_watcher_start(&watcher, loop, feed->server, take_for_screen, &screen);
    canvas_run(loop, show_frame, &screen);
    connection_watcher_stop(&watcher);
    canvas_close();
    ev_loop_destroy(loop);
    stop_signal_obey();
    return feed->status == FEED_FINE || feed->status == FEED_LOST ? EXIT_SUCCESS
                                                                  : report_failure(feed);
}

/* ---- The command ---- */

static const char usage[] =
    "Usage: gridfire watch [OPTION...]\n"
    "A league's standings and its matches, one after another, on a full screen.\n"
    "n skips a match, and q quits.\n\n" ADDRESS_USAGE
    "  --league NAME the league to show (the busiest)\n"
    "  --match N     begin with this match, and show its league\n"
    "  --html FILE   instead, keep a web page up to date: the standings, a\n"
    "                cross-table, and the latest matches with replays\n"
    "  --csv FILE    likewise a sheet of the standings, alone or beside the page\n"
    "  --once        with --html or --csv, write once and exit\n";

static struct publication read_options(struct feed *feed, struct address *address, int argc,
                                       char **argv)
{
    static const struct option options[] = {COMMON_OPTIONS,
                                            {"league", required_argument, NULL, 'l'},
                                            {"match", required_argument, NULL, 'm'},
                                            {"html", required_argument, NULL, 'w'},
                                            {"csv", required_argument, NULL, 'c'},
                                            {"once", no_argument, NULL, 'o'},
                                            {0}};
    struct publication output = {0};
    for (int option; (option = next_option(argc, argv, options, usage, address)) != -1;) {
        output.once |= option == 'o';
        if (option == 'w')
            output.page = optarg;
        else if (option == 'c')
            output.sheet = optarg;
        else if (option == 'm')
            feed->requested = flag_number("--match", optarg, 1, UINT64_MAX);
        else if (option == 'l' && !text_to_name(text_of(optarg), &feed->league))
            errx(EXIT_USAGE,
                 "--league takes up to %d letters and digits, with _ . or - between, not '%s'",
                 NAME_LIMIT, text_quote(text_of(optarg)).text);
    }
    if (optind < argc)
        errx(EXIT_USAGE, "watch takes only options, not '%s'; --help lists them",
             text_quote(text_of(argv[optind])).text);
    return output;
}

static bool wants_files(struct publication output)
{
    return output.page || output.sheet;
}

static void refuse_conflicts(const struct feed *feed, struct publication output)
{
    if (output.once && !wants_files(output))
        errx(EXIT_USAGE, "--once needs --html or --csv");
    if (wants_files(output) && feed->requested != 0)
        errx(EXIT_USAGE, "--match is for the screen, and goes with neither --html nor --csv");
    if (output.page && output.sheet && strcmp(output.page, output.sheet) == 0)
        errx(EXIT_USAGE, "--html and --csv need a file each");
    if (!wants_files(output) && (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO)))
        errx(EXIT_USAGE, "watch needs a terminal; without one, use --html FILE or --csv FILE");
}

static int keep_files(struct feed *feed, struct publication output)
{
    if (!publish(feed, output))
        return EXIT_USAGE;
    if (output.once && !feed->may_switch && feed->standings.state.text[0] == '\0') {
        warnx("the server has no league %s", feed->league.text);
        return EXIT_REFUSED;
    }
    return feed->status == FEED_FINE ? EXIT_SUCCESS : report_failure(feed);
}

int watch_main(int argc, char **argv)
{
    struct feed feed = {0};
    struct address address = {0};
    struct publication output = read_options(&feed, &address, argc, argv);
    refuse_conflicts(&feed, output);
    address_complete(&address);
    feed.server = connection_new(&address, NULL, (struct gridfire_options){.reconnect = true});
    feed.may_switch = feed.league.text[0] == '\0' && feed.requested == 0;
    feed.standings_only = wants_files(output);
    /* The first fetch comes before any screen, so that a failure is one plain line. */
    feed_fetch(&feed);
    int exit_code = feed.status != FEED_FINE ? report_failure(&feed)
                    : wants_files(output)    ? keep_files(&feed, output)
                                             : show_screen(&feed);
    gridfire_free(feed.server);
    return exit_code;
}
