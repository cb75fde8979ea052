/* Keeps a league's web page and its sheet up to date. */
#include "clients/common/connection.h"
#include "clients/common/whole_file.h"
#include "clients/watch/league.h"

#include <err.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define FETCH_PAUSE (2 * SECOND)
#define CROSS_TABLE_TIME (1 * SECOND)

/* The page is written this often even without news, so that its visitors can tell a quiet league
 * from a program that has stopped. */
enum { HEARTBEAT_SECONDS = 10 };

struct output {
    const char *path; /* This is NULL if the file is not wanted. */
    json_t *content;  /* What it was last made from. */
    int error;        /* Why that could not be written, or 0. */
};

struct publisher {
    struct feed *feed;
    struct event event;
    struct output page, sheet;
    bool once;
    bool is_running; /* The first files have been written. */
    time_t heard_at; /* When the server last answered a whole fetch. */
    bool is_in_trouble;
};

/* ---- The files ---- */

/* Takes the reference, and returns whether the file has to be written. */
static bool take_content(struct output *output, json_t *content)
{
    bool is_same = json_equal(content, output->content);
    json_decref(output->content);
    output->content = content;
    return !is_same || output->error != 0 || access(output->path, F_OK) != 0;
}

/* It frees the bytes. Signals wait, so that none leaves a draft behind. */
static void replace(const struct publisher *publisher, struct output *output, struct buffer *bytes)
{
    sigset_t all, usual;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &usual);
    int error = ENOMEM;
    if (!bytes->failed)
        error = whole_file_replace(output->path, buffer_text(bytes)) ? 0 : errno;
    sigprocmask(SIG_SETMASK, &usual, NULL);
    buffer_free(bytes);
    if (error != 0 && error != output->error)
        warnx("cannot write %s: %s%s", output->path, strerror(error),
              publisher->is_running ? "; trying again" : "");
    output->error = error;
}

static void renew_page(struct publisher *publisher)
{
    time_t now = time(NULL);
    json_t *report = event_report(&publisher->event, &publisher->feed->standings);
    json_object_set_new(report, "live", json_boolean(!publisher->once));
    if (publisher->is_in_trouble)
        json_object_set_new(report, "gone_since", json_integer(publisher->heard_at));
    if (!take_content(&publisher->page,
                      json_pack("[oI]", report, (json_int_t)(now / HEARTBEAT_SECONDS))))
        return;
    json_t *dated = json_copy(report);
    json_object_set_new(dated, "written", json_integer(now));
    struct buffer bytes = {0};
    page_add(&bytes, dated);
    replace(publisher, &publisher->page, &bytes);
}

static void renew_sheet(struct publisher *publisher)
{
    if (!take_content(&publisher->sheet, standings_report(&publisher->feed->standings)))
        return;
    struct buffer bytes = {0};
    standings_add_sheet(&bytes, &publisher->feed->standings);
    replace(publisher, &publisher->sheet, &bytes);
}

static void renew_files(struct publisher *publisher)
{
    if (publisher->sheet.path)
        renew_sheet(publisher);
    if (publisher->page.path)
        renew_page(publisher);
}

/* ---- The server ---- */

/* It tells of trouble once when that begins, and once when it is over. */
static void publish_outcome(struct publisher *publisher)
{
    const struct feed *feed = publisher->feed;
    bool is_fine = feed->status == FEED_FINE;
    if (is_fine && publisher->is_in_trouble)
        warnx("the server is back");
    else if (!is_fine && !publisher->is_in_trouble && feed->status != FEED_CLOSED)
        warnx("%s; trying again", feed->problem);
    publisher->is_in_trouble = !is_fine;
    if (is_fine)
        publisher->heard_at = time(NULL);
    else
        event_doubt(&publisher->event);
    renew_files(publisher);
}

/* Meanwhile the link may be lost, or made again. */
static void pause_between_fetches(struct publisher *publisher)
{
    struct feed *feed = publisher->feed;
    micros deadline = clock_now() + FETCH_PAUSE;
    for (const struct gridfire_reply *news;
         feed->status != FEED_CLOSED && (news = connection_next_by(feed->server, &deadline));) {
        if (news->status != GRIDFIRE_CONNECTED && !feed_accepts(feed, news))
            publish_outcome(publisher);
    }
}

static void follow_league(struct publisher *publisher)
{
    struct feed *feed = publisher->feed;
    publisher->is_running = true;
    for (pause_between_fetches(publisher); feed->status != FEED_CLOSED;
         pause_between_fetches(publisher)) {
        feed_fetch(feed);
        if (feed->status == FEED_FINE && publisher->page.path)
            event_fetch(&publisher->event, feed, clock_now() + CROSS_TABLE_TIME);
        publish_outcome(publisher);
    }
}

bool publish(struct feed *feed, struct publication wanted)
{
    json_exit_without_memory();
    struct publisher publisher = {
        .feed = feed, .page.path = wanted.page, .sheet.path = wanted.sheet, .once = wanted.once};
    if (wanted.page)
        event_fetch(&publisher.event, feed, NEVER);
    if (feed->status == FEED_FINE)
        publish_outcome(&publisher);
    bool can_write = publisher.page.error == 0 && publisher.sheet.error == 0;
    if (can_write && feed->status == FEED_FINE && !wanted.once)
        follow_league(&publisher);
    event_free(&publisher.event);
    json_decref(publisher.page.content);
    json_decref(publisher.sheet.content);
    return can_write;
}
