/* gridfire watch: the options, and the loops that keep a screen or a web page up to date. */
#include "clients/common/connection.h"
#include "clients/common/stop_signal.h"
#include "clients/common/subcommands.h"
#include "clients/common/whole_file.h"
#include "clients/watch/league.h"

#include <err.h>
#include <errno.h>
#include <signal.h>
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

static int show_screen(struct ev_loop *loop, struct feed *feed)
{
    struct live_screen screen = {
        .feed = feed, .any_league = feed->may_switch, .is_fresh = true, .opened = clock_now()};
    stop_signal_catch();
    if (!canvas_open())
        return EXIT_USAGE;
    canvas_use_whole_window();
    struct connection_watcher watcher;
    connection_watcher_start(&watcher, loop, feed->server, take_for_screen, &screen);
    canvas_run(loop, show_frame, &screen);
    connection_watcher_stop(&watcher);
    canvas_close();
    stop_signal_obey();
    return feed->status == FEED_FINE || feed->status == FEED_LOST ? EXIT_SUCCESS
                                                                  : report_failure(feed);
}

/* ---- The web page ---- */

enum { PAGE_FETCH_SECONDS = 2, RELOAD_SECONDS = 5 };

struct live_page {
    struct ev_loop *loop;
    struct feed *feed;
    const char *path;
    json_t *report; /* The latest that was to be written. */
    int error;      /* Why that could not be written, or 0. */
    bool is_in_trouble;
    ev_timer fetch_due;
};

/* It leaves out the time, so that two reports are equal if nothing has changed. */
static json_t *report_of(const struct feed *feed, bool reloads)
{
    json_t *report = standings_report(&feed->standings);
    json_object_set_new(report, "refresh", json_integer(reloads ? RELOAD_SECONDS : 0));
    return report;
}

static json_t *with_time(const json_t *report)
{
    char updated[64] = "";
    struct tm local;
    if (localtime_r(&(time_t){time(NULL)}, &local))
        strftime(updated, sizeof updated, "%F %T %Z", &local);
    json_t *copy = json_deep_copy(report);
    json_object_set_new(copy, "updated", json_of_text(text_of(updated)));
    return copy;
}

/* Returns 0, or the error's number. Signals wait, so that none leaves a draft behind. */
static int write_page(const char *path, const json_t *report)
{
    struct buffer page = {0};
    page_add(&page, with_time(report));
    sigset_t all, usual;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &usual);
    int error = page.failed ? ENOMEM : whole_file_replace(path, buffer_text(&page)) ? 0 : errno;
    sigprocmask(SIG_SETMASK, &usual, NULL);
    buffer_free(&page);
    return error;
}

static void renew_page(struct live_page *page)
{
    json_t *report = report_of(page->feed, true);
    int old_error = page->error;
    if (old_error != 0 || !json_equal(report, page->report) || access(page->path, F_OK) != 0)
        page->error = write_page(page->path, report);
    if (page->error != 0 && page->error != old_error)
        warnx("cannot write %s: %s; trying again", page->path, strerror(page->error));
    json_decref(page->report);
    page->report = report;
}

/* It tells of trouble once when that begins, and once when it is over. */
static void take_for_page(void *context, const struct gridfire_reply *reply)
{
    struct live_page *page = context;
    if (!feed_take(page->feed, reply))
        return;
    bool is_fine = page->feed->status == FEED_FINE;
    if (page->feed->status == FEED_CLOSED)
        ev_break(page->loop, EVBREAK_ONE);
    else if (!is_fine && !page->is_in_trouble)
        warnx("%s; trying again", page->feed->problem);
    else if (is_fine && page->is_in_trouble)
        warnx("the server is back");
    page->is_in_trouble = !is_fine;
    if (is_fine)
        renew_page(page);
}

static void on_fetch_due(struct ev_loop *loop, ev_timer *timer, int events)
{
    (void)loop, (void)events;
    struct feed *feed = OWNER_OF(timer, struct live_page, fetch_due)->feed;
    if (feed->step == FETCH_IDLE)
        feed_start_fetch(feed);
}

/* Unless `once`, it goes on until a signal ends the program. */
static int keep_page(struct ev_loop *loop, struct feed *feed, const char *path, bool once)
{
    json_exit_without_memory();
    struct live_page page = {
        .loop = loop, .feed = feed, .path = path, .report = report_of(feed, !once)};
    int error = write_page(path, page.report);
    if (error == 0 && !once) {
        struct connection_watcher watcher;
        connection_watcher_start(&watcher, loop, feed->server, take_for_page, &page);
        ev_timer_init(&page.fetch_due, on_fetch_due, PAGE_FETCH_SECONDS, PAGE_FETCH_SECONDS);
        ev_timer_start(loop, &page.fetch_due);
        ev_run(loop, 0);
        ev_timer_stop(loop, &page.fetch_due);
        connection_watcher_stop(&watcher);
    }
    json_decref(page.report);
    if (error == 0)
        return once ? EXIT_SUCCESS : report_failure(feed);
    warnx("cannot write %s: %s", path, strerror(error));
    return EXIT_USAGE;
}

/* ---- The command ---- */

static const char usage[] =
    "Usage: gridfire watch [OPTION...]\n"
    "A league's standings and its matches, one after another, on a full screen.\n"
    "n skips a match, and q quits.\n\n" ADDRESS_USAGE
    "  --league NAME the league to show (the busiest)\n"
    "  --match N     begin with this match, and show its league\n"
    "  --html FILE   keep a web page of the standings up to date instead\n"
    "  --once        with --html, write the page once and exit\n";

struct watch_output {
    const char *page;
    bool once;
};

static struct watch_output read_options(struct feed *feed, struct address *address, int argc,
                                        char **argv)
{
    static const struct option options[] = {COMMON_OPTIONS,
                                            {"league", required_argument, NULL, 'l'},
                                            {"match", required_argument, NULL, 'm'},
                                            {"html", required_argument, NULL, 'w'},
                                            {"once", no_argument, NULL, 'o'},
                                            {0}};
    struct watch_output output = {0};
    for (int option; (option = next_option(argc, argv, options, usage, address)) != -1;) {
        output.once |= option == 'o';
        if (option == 'w')
            output.page = optarg;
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

static void refuse_conflicts(const struct feed *feed, struct watch_output output)
{
    if (output.once && !output.page)
        errx(EXIT_USAGE, "--once needs --html");
    if (output.page && feed->requested != 0)
        errx(EXIT_USAGE, "--match does not go with --html, whose page has only the standings");
    if (!output.page && (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO)))
        errx(EXIT_USAGE, "watch needs a terminal; without one, use --html FILE, or "
                         "gridfire send 'STANDINGS league=NAME'");
}

int watch_main(int argc, char **argv)
{
    struct feed feed = {0};
    struct address address = {0};
    struct watch_output output = read_options(&feed, &address, argc, argv);
    refuse_conflicts(&feed, output);
    address_complete(&address);
    struct ev_loop *loop = ev_loop_new(EVFLAG_AUTO);
    if (!loop)
        errx(EXIT_NO_SERVER, "cannot start an event loop");
    feed.server = connection_new(&address, NULL, (struct gridfire_options){.reconnect = true});
    feed.may_switch = feed.league.text[0] == '\0' && feed.requested == 0;
    feed.standings_only = output.page != NULL;
    /* The first fetch comes before any screen, so that a failure is one plain line. */
    for (feed_start_fetch(&feed); feed.step != FETCH_IDLE;)
        feed_take(&feed, gridfire_next_within(feed.server, GRIDFIRE_FOREVER));
    int exit_code = feed.status != FEED_FINE ? report_failure(&feed)
                    : output.page            ? keep_page(loop, &feed, output.page, output.once)
                                             : show_screen(loop, &feed);
    gridfire_free(feed.server);
    ev_loop_destroy(loop);
    return exit_code;
}
