#include "clients/watch/league_page.h"

#include "clients/common/page.h"
#include "clients/common/whole_file.h"
#include "protocol/base/base.h"
#include "protocol/rating/rating.h"

#include <err.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { FETCH_SECONDS = 2, RELOAD_SECONDS = 5 };

static json_t *bot_of(const struct feed_standing *row)
{
    return json_pack("{ss sI sI sI sI sI sI sb}", "name", row->name.text, "rank",
                     (json_int_t)row->rank, "rating", (json_int_t)row->rating, "error",
                     (json_int_t)row->error, "wins", (json_int_t)row->wins, "draws",
                     (json_int_t)row->draws, "losses", (json_int_t)row->losses, "provisional",
                     row->error > WIDEST_SURE_MARGIN);
}

/* Without the time, so that two reports are equal if nothing has changed. */
static json_t *report_of(const struct league_news *news, bool reloads)
{
    const struct feed_standings *standings = &news->standings;
    json_t *bots = json_array();
    for (int i = 0; i < standings->count; i++)
        json_array_append_new(bots, bot_of(&standings->rows[i]));
    return json_pack("{ss ss ss sI si so}", "kind", "league", "league", news->league.text, "state",
                     standings->state.text, "matches", (json_int_t)standings->matches, "refresh",
                     reloads ? RELOAD_SECONDS : 0, "bots", bots);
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

/* Tells of trouble once when it begins, and once when it is over. */
static bool fetch_and_tell(struct league_feed *feed)
{
    bool was_fine = feed->news.status == FEED_FINE;
    league_feed_fetch_standings(feed);
    bool is_fine = feed->news.status == FEED_FINE;
    if (was_fine && !is_fine)
        warnx("%s; trying again", feed->news.problem);
    if (!was_fine && is_fine)
        warnx("the server is back");
    return is_fine;
}

static _Noreturn void keep_up_to_date(struct league_feed *feed, const char *path, json_t *written)
{
    for (int error = 0;;) {
        sleep(FETCH_SECONDS);
        if (!fetch_and_tell(feed))
            continue;
        json_t *report = report_of(&feed->news, true);
        int old_error = error;
        if (error != 0 || !json_equal(report, written) || access(path, F_OK) != 0)
            error = write_page(path, report);
        if (error != 0 && error != old_error)
            warnx("cannot write %s: %s; trying again", path, strerror(error));
        json_decref(written);
        written = report;
    }
}

int league_page_keep(struct league_feed *feed, const char *path, bool once)
{
    json_exit_without_memory();
    json_t *report = report_of(&feed->news, !once);
    int error = write_page(path, report);
    if (error == 0 && !once)
        keep_up_to_date(feed, path, report);
    json_decref(report);
    if (error != 0)
        warnx("cannot write %s: %s", path, strerror(error));
    return error == 0 ? EXIT_SUCCESS : EXIT_USAGE;
}
