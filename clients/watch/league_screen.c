#include "clients/watch/league_screen.h"

#include "clients/common/canvas.h"
#include "clients/common/stop_signal.h"
#include "clients/watch/league_picture.h"
#include "protocol/base/flags.h"

#include <err.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define FETCH_TIME (1 * SECOND)

enum { TICK_MILLISECONDS = 50 };

/* A thread does each fetch, so that a dead host cannot freeze the keys. */
struct league_screen {
    struct league_feed *feed; /* the thread's, while `fetching` */
    pthread_t thread;
    bool fetching;
    micros next_fetch;
    bool any_league;
    struct league_news news;
    struct playback playback;
};

static void *fetch(void *feed)
{
    league_feed_fetch_all(feed);
    return NULL;
}

static void start_fetch(struct league_screen *screen, micros now)
{
    screen->news.may_switch = screen->any_league && playback_wants_another(&screen->playback, now);
    screen->feed->news = screen->news;
    screen->next_fetch = now + FETCH_TIME;
    /* The thread inherits the mask, so signals stay with the one that owns the terminal. */
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    screen->fetching = pthread_create(&screen->thread, NULL, fetch, screen->feed) == 0;
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
}

/* True if a fetch has just ended. */
static bool collect_fetch(struct league_screen *screen)
{
    if (!screen->fetching || pthread_tryjoin_np(screen->thread, NULL) != 0)
        return false;
    screen->fetching = false;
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
    if (screen->fetching)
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
    struct league_screen screen = {feed, .any_league = feed->news.may_switch, .news = feed->news};
    stop_signal_catch();
    if (!canvas_open())
        return EXIT_USAGE;
    canvas_use_whole_window();
    show(&screen);
    canvas_close();
    if (screen.fetching)
        pthread_detach(screen.thread);
    stop_signal_obey();
    if (screen.news.status != FEED_REFUSED)
        return EXIT_SUCCESS;
    warnx("%s", screen.news.problem);
    return EXIT_REFUSED;
}
