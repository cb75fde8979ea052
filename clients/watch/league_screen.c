#include "clients/watch/league_screen.h"

#include "clients/common/background.h"
#include "clients/common/canvas.h"
#include "clients/common/stop_signal.h"
#include "clients/watch/league_picture.h"
#include "protocol/base/base.h"

#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define FETCH_TIME (1 * SECOND)

enum { TICK_MILLISECONDS = 50 };

/* A thread does each fetch, so that a dead host cannot freeze the keys. */
struct league_screen {
    struct league_feed *feed; /* the thread's, while it runs */
    struct background fetch;
    micros next_fetch;
    bool any_league;
    struct league_news news;
    struct playback playback;
};

static void fetch(void *feed)
{
    league_feed_fetch_all(feed);
}

static void start_fetch(struct league_screen *screen, micros now)
{
    screen->news.may_switch = screen->any_league && playback_wants_another(&screen->playback, now);
    screen->feed->news = screen->news;
    screen->next_fetch = now + FETCH_TIME;
    background_start(&screen->fetch, fetch, screen->feed);
}

/* True if a fetch has just ended. */
static bool collect_fetch(struct league_screen *screen)
{
    if (!background_collect(&screen->fetch))
        return false;
    screen->news = screen->feed->news;
    if (screen->news.status == FEED_LOST)
        playback_forget(&screen->playback);
    return true;
}

/* The next match is chosen only from fresh lists, which may be those of another league. */
static void update(struct league_screen *screen, bool fresh, micros now)
{
    struct league_news *news = &screen->news;
    playback_advance(&screen->playback, &news->match.listing, now);
    if (screen->fetch.running)
        return;
    bool moved_on =
        fresh && news->status == FEED_FINE && playback_move_on(&screen->playback, news, now);
    if (moved_on || now >= screen->next_fetch)
        start_fetch(screen, now);
}

/* False if the user quits. */
static bool take_keys(struct league_screen *screen)
{
    struct pollfd keyboard = {STDIN_FILENO, POLLIN, 0};
    if (poll(&keyboard, 1, TICK_MILLISECONDS) > 0 && keyboard.revents & (POLLHUP | POLLERR))
        stop_signal = SIGHUP;
    for (struct input input; canvas_read(&input);) {
        if (input.key == 'q' || input.key == 'Q')
            return false;
        if (input.key == 'n' || input.key == 'N') {
            screen->playback.skipping = true;
            screen->next_fetch = 0;
        }
    }
    return true;
}

static void show(struct league_screen *screen)
{
    micros opened = clock_now();
    for (bool fresh = true; !stop_signal; fresh = collect_fetch(screen)) {
        if (screen->news.status == FEED_REFUSED && screen->news.requested != 0)
            return;
        update(screen, fresh, clock_now());
        league_picture_draw(&screen->news, &screen->playback, clock_now() - opened);
        if (!take_keys(screen))
            return;
    }
}

int league_screen_run(struct league_feed *feed)
{
    static struct league_screen screen; /* a fetch may outlast this call */
    screen = (struct league_screen){feed, .any_league = feed->news.may_switch, .news = feed->news};
    stop_signal_catch();
    if (!canvas_open())
        return EXIT_USAGE;
    canvas_use_whole_window();
    show(&screen);
    canvas_close();
    background_abandon(&screen.fetch);
    stop_signal_obey();
    if (screen.news.status != FEED_REFUSED)
        return EXIT_SUCCESS;
    warnx("%s", screen.news.problem);
    return EXIT_REFUSED;
}
