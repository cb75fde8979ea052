#include "clients/watch/league_feed.h"

#include "clients/common/reply_values.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_ROUND_MILLISECONDS = 2000 };

typedef void row_taker(void *context, struct text line);

static bool fail(struct league_feed *feed, enum feed_status status, struct text why)
{
    struct league_news *news = &feed->news;
    news->status = status;
    size_t length = why.length < sizeof news->problem ? why.length : sizeof news->problem - 1;
    for (size_t i = 0; i < length; i++)
        news->problem[i] = ascii_is_printable(why.start[i]) ? why.start[i] : '?';
    news->problem[length] = '\0';
    return false;
}

static bool lose_link(struct league_feed *feed)
{
    link_close(&feed->link);
    return fail(feed, FEED_LOST, text_of(feed->link.problem));
}

static bool have_link(struct league_feed *feed)
{
    feed->news.status = FEED_FINE;
    return feed->link.socket >= 0 || link_open_script(&feed->link, &feed->address) ||
           lose_link(feed);
}

/* True if the reply ends with an OK, which lasts in `line` until the next read. */
static bool read_reply(struct league_feed *feed, row_taker *take, void *context, struct text *line)
{
    struct timeout timeout = timeout_start(reply_milliseconds());
    while (link_read_answer_within(&feed->link, line, &timeout) == LINK_LINE) {
        if (answer_kind(*line) != ANSWER_ROW)
            return answer_kind(*line) == ANSWER_OK ||
                   fail(feed, FEED_REFUSED, answer_sentence(*line));
        take(context, *line);
    }
    return lose_link(feed);
}

struct league_choice {
    struct name present, busiest;
    bool present_exists;
    uint64_t present_players, most_players, most_matches;
};

static void take_league(void *context, struct text line)
{
    struct league_choice *choice = context;
    struct name name = watched_name(line, "league");
    uint64_t players =
        WATCHED_PLAYERS * answer_number(line, "playing") + answer_number(line, "waiting");
    uint64_t matches = answer_number(line, "matches");
    if (names_match(&name, &choice->present)) {
        choice->present_exists = true;
        choice->present_players = players;
    }
    if (players > choice->most_players ||
        (players == choice->most_players && matches >= choice->most_matches)) {
        choice->busiest = name;
        choice->most_players = players;
        choice->most_matches = matches;
    }
}

/* A league is left only when it is idle, so that two busy ones do not take turns. */
static bool choose_league(struct league_feed *feed)
{
    struct league_choice choice = {.present = feed->news.league};
    struct text ok;
    link_send(&feed->link, "LEAGUES");
    if (!read_reply(feed, take_league, &choice, &ok))
        return false;
    if (choice.present_exists && (choice.present_players > 0 || choice.most_players == 0))
        return true;
    feed->news.league = choice.busiest;
    feed->news.match.listing.number = 0;
    return true;
}

/* Unlike answer_number, this takes a sign: a rating can fall below 0. */
static long figure(struct text line, const char *key)
{
    return strtol(text_quote(answer_value(line, key)).text, NULL, 10);
}

static void take_standing(void *context, struct text line)
{
    struct feed_standings *standings = context;
    if (standings->count < FEED_PLAYER_LIMIT)
        standings->rows[standings->count++] = (struct feed_standing){
            watched_name(line, "name"), figure(line, "rank"), figure(line, "rating"),
            figure(line, "error"),      figure(line, "wins"), figure(line, "draws"),
            figure(line, "losses")};
}

static bool fetch_standings(struct league_feed *feed)
{
    struct league_news *news = &feed->news;
    if (news->may_switch && !choose_league(feed))
        return false;
    struct feed_standings standings = {.rules = classic_rules};
    if (news->league.text[0] != '\0') {
        struct text ok;
        link_send(&feed->link, "STANDINGS league=%s", news->league.text);
        if (!read_reply(feed, take_standing, &standings, &ok))
            return false;
        standings.state = text_quote(answer_value(ok, "state"));
        standings.rules = reply_values_rules_to_show(ok, &battleship_kind);
        standings.matches = figure(ok, "matches");
    }
    news->standings = standings;
    return true;
}

static void take_listing(void *context, struct text line)
{
    struct feed_matches *matches = context;
    if (matches->count < FEED_MATCH_LIMIT)
        matches->rows[matches->count++] = match_listing_read(line);
}

static bool fetch_list(struct league_feed *feed, struct feed_matches *matches, int limit,
                       const char *filter)
{
    struct text ok;
    matches->count = 0;
    if (feed->news.league.text[0] == '\0')
        return true;
    link_send(&feed->link, "MATCHES league=%s limit=%d %s", feed->news.league.text, limit, filter);
    return read_reply(feed, take_listing, matches, &ok);
}

static void take_match_row(void *context, struct text line)
{
    watched_match_take_row(context, line);
}

static bool read_rounds(struct league_feed *feed, struct text *ok)
{
    if (!read_reply(feed, take_match_row, &feed->news.match, ok))
        return false;
    watched_match_finish(&feed->news.match, *ok);
    return true;
}

/* A server without a data file numbers its matches from 1 again after a restart. */
static bool is_continuation(const struct match_listing *old, const struct match_listing *new)
{
    return old->number == new->number && old->rounds <= new->rounds &&
           old->over <= new->over &&names_match(&old->players[0], &new->players[0]) &&
           names_match(&old->players[1], &new->players[1]);
}

/* A WATCH with nothing to tell would hold up the connection, so MATCHES is asked first. */
static bool fetch_match(struct league_feed *feed)
{
    struct match_listing *known = &feed->news.match.listing;
    if (known->number == 0)
        return true;
    struct feed_matches found;
    char filter[sizeof "before=18446744073709551615"];
    snprintf(filter, sizeof filter, "before=%" PRIu64, known->number + 1);
    if (!fetch_list(feed, &found, 1, filter))
        return false;
    if (found.count == 0 || !is_continuation(known, &found.rows[0])) {
        known->number = 0;
        return true;
    }
    if (found.rows[0].over == known->over && found.rows[0].rounds == known->rounds)
        return true;
    struct text ok;
    link_send(&feed->link, "WATCH match=%" PRIu64 " after=%d", known->number, known->rounds);
    return read_rounds(feed, &ok);
}

/* Only WATCH tells a match's league. If it waits for the first round, a new connection ends that.
 */
static bool fetch_requested(struct league_feed *feed)
{
    struct league_news *news = &feed->news;
    link_send(&feed->link, "WATCH match=%" PRIu64, news->requested);
    struct timeout timeout = timeout_start(FIRST_ROUND_MILLISECONDS);
    if (!timeout_poll(&timeout, link_poll_entry(&feed->link))) {
        link_close(&feed->link);
        return have_link(feed);
    }
    struct text ok;
    watched_match_start(&news->match, (struct match_listing){0}, &classic_rules);
    if (!read_rounds(feed, &ok))
        return false;
    struct name league = watched_name(ok, "league");
    if (news->league.text[0] != '\0' && !names_match(&league, &news->league))
        return fail(feed, FEED_REFUSED, text_of("that match is in another league; drop --league"));
    news->league = league;
    news->requested = 0;
    return true;
}

void league_feed_fetch_standings(struct league_feed *feed)
{
    if (have_link(feed))
        fetch_standings(feed);
}

void league_feed_fetch_all(struct league_feed *feed)
{
    struct league_news *news = &feed->news;
    if (have_link(feed) && (news->requested == 0 || fetch_requested(feed)) &&
        fetch_standings(feed) && fetch_match(feed) &&
        fetch_list(feed, &news->running, FEED_MATCH_LIMIT, "state=playing"))
        fetch_list(feed, &news->latest, FEED_MATCH_LIMIT, "");
}
