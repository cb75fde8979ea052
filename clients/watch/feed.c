/* Asks a server how a league stands, and chooses the match to play back. */
#include "clients/common/printable.h"
#include "clients/common/reply_values.h"
#include "clients/watch/league.h"

#include <inttypes.h>
#include <stdio.h>

/* ---- Reading a match ---- */

static const char *const side_words[SIDE_COUNT] = {"first", "second"};

static int side_named(struct text line, const char *key)
{
    int side = word_find(answer_value(line, key), side_words, SIDE_COUNT);
    return side < SIDE_COUNT ? side : NO_WINNER;
}

struct match_listing match_listing_of(struct text line)
{
    uint64_t rounds = answer_number(line, "shots");
    return (struct match_listing){
        .number = answer_number(line, "match"),
        .players = {value_as_name(line, side_words[0]), value_as_name(line, side_words[1])},
        .rounds = rounds < MOST_SQUARES ? (int)rounds : MOST_SQUARES,
        .over = text_is(answer_value(line, "state"), "over"),
        .winner = side_named(line, "winner"),
        .reason = value_as_name(line, "reason"),
    };
}

/* Makes it a match of which no round is known. */
static void start_match(struct watched_match *match, struct match_listing listing,
                        const struct rules *rules)
{
    match->listing = listing;
    match->listing.rounds = 0;
    match->listing.over = false;
    for (int side = 0; side < SIDE_COUNT; side++)
        known_board_start(&match->boards[side], rules);
}

void match_read_rounds(struct watched_match *match, const struct gridfire_reply *reply)
{
    struct match_listing listing = match_listing_of(text_of(reply->line));
    if (match->listing.rounds == 0) {
        struct rules rules = reply_values_rules_to_show(text_of(reply->line), &battleship_kind);
        start_match(match, listing, &rules);
    }
    match->listing = listing;
    for (size_t i = 0; i < reply->row_count; i++) {
        struct text row = text_of(reply->rows[i]);
        int owner = side_named(row, "player");
        uint64_t round = answer_number(row, "round");
        if (owner != NO_WINNER) {
            known_board_read_piece(&match->boards[owner], row);
        } else if (round > 0 && round <= MOST_SQUARES) {
            known_board_read_round(&match->boards[SECOND_SIDE], row, &round_target_keys,
                                   (int)round);
            known_board_read_round(&match->boards[FIRST_SIDE], row, &round_own_keys, (int)round);
        }
    }
}

struct match_result match_result(const struct match_listing *match)
{
    struct match_result result;
    struct text reason = text_of(match->reason.text);
    const char *plural = match->rounds == 1 ? "" : "s";
    const char *how = text_is(reason, "timeout")    ? " on time"
                      : text_is(reason, "resigned") ? " by resignation"
                                                    : "";
    if (match->winner == NO_WINNER)
        snprintf(result.text, sizeof result.text, "%s after %d round%s",
                 text_is(reason, "aborted") ? "aborted" : "a draw", match->rounds, plural);
    else if (text_is(reason, "forfeit"))
        snprintf(result.text, sizeof result.text, "%s wins by forfeit",
                 match->players[match->winner].text);
    else
        snprintf(result.text, sizeof result.text, "%s wins%s after %d round%s",
                 match->players[match->winner].text, how, match->rounds, plural);
    return result;
}

static void read_list(struct match_list *list, const struct gridfire_reply *reply)
{
    list->count = 0;
    for (size_t i = 0; i < reply->row_count && i < MOST_LISTED_MATCHES; i++)
        list->rows[list->count++] = match_listing_of(text_of(reply->rows[i]));
}

/* ---- Fetching ---- */

enum { FIRST_ROUND_MILLISECONDS = 2000 };

/* Sends the question of the current step. Returns false if there is nothing to ask. */
static bool ask(struct feed *feed)
{
    struct gridfire *server = feed->server;
    const struct match_listing *known = &feed->match.listing;
    const char *league = feed->league.text;
    bool wants_matches = league[0] != '\0' && !feed->standings_only;
    gridfire_set_timeout(server, feed->step == FETCH_REQUESTED ? FIRST_ROUND_MILLISECONDS : 0);
    switch (feed->step) {
    case FETCH_REQUESTED: /* Only WATCH tells a match's league. */
        return feed->requested != 0 &&
               gridfire_send(server, "WATCH match=%" PRIu64, feed->requested);
    case FETCH_LEAGUES:
        return gridfire_send(server, "LEAGUES");
    case FETCH_STANDINGS:
        return league[0] != '\0' && gridfire_send(server, "STANDINGS league=%s", league);
    case FETCH_LISTING: /* A WATCH with nothing to tell would hold up the connection. */
        feed->has_new_rounds = false;
        return wants_matches && known->number != 0 &&
               gridfire_send(server, "MATCHES league=%s limit=1 before=%" PRIu64, league,
                             known->number + 1);
    case FETCH_ROUNDS:
        return feed->has_new_rounds && gridfire_send(server, "WATCH match=%" PRIu64 " after=%d",
                                                     known->number, known->rounds);
    default:
        return wants_matches &&
               gridfire_send(server, "MATCHES league=%s limit=%d%s", league, MOST_LISTED_MATCHES,
                             feed->step == FETCH_RUNNING ? " state=playing" : "");
    }
}

static bool end_fetch(struct feed *feed, enum feed_status status, const char *problem)
{
    feed->step = FETCH_IDLE;
    feed->status = status;
    printable_copy(feed->problem, sizeof feed->problem, text_of(problem));
    return true;
}

/* Returns true if there is no further question. */
static bool ask_next(struct feed *feed)
{
    while (++feed->step != FETCH_DONE) {
        if (ask(feed))
            return false;
    }
    return end_fetch(feed, FEED_FINE, "");
}

void feed_start_fetch(struct feed *feed)
{
    ask_next(feed);
}

/* A league is left only when it is idle, so that two busy ones do not take turns. */
static void choose_league(struct feed *feed, const struct gridfire_reply *reply)
{
    struct name busiest = {0};
    uint64_t present_players = 0, most_players = 0, most_matches = 0;
    feed->league_exists = false;
    for (size_t i = 0; i < reply->row_count; i++) {
        struct text row = text_of(reply->rows[i]);
        struct name name = value_as_name(row, "league");
        uint64_t players =
            SIDE_COUNT * answer_number(row, "playing") + answer_number(row, "waiting");
        uint64_t matches = answer_number(row, "matches");
        if (names_match(&name, &feed->league)) {
            feed->league_exists = true;
            present_players = players;
        }
        if (players > most_players || (players == most_players && matches >= most_matches)) {
            busiest = name;
            most_players = players;
            most_matches = matches;
        }
    }
    if (!feed->may_switch || (feed->league_exists && (present_players > 0 || most_players == 0)))
        return;
    feed->league = busiest;
    feed->league_exists = reply->row_count > 0;
    feed->standings = (struct standings_table){0};
    feed->match.listing.number = 0;
    feed->running.count = feed->latest.count = 0;
}

/* STANDINGS calls a league that does not exist open, since anyone may begin it. */
static void take_standings(struct feed *feed, const struct gridfire_reply *reply)
{
    standings_read(&feed->standings, reply);
    if (!feed->league_exists && feed->standings.count == 0)
        feed->standings.state = (struct name){0};
}

/* A server without a data file numbers its matches from 1 again after a restart. */
static bool is_continuation(const struct match_listing *old, const struct match_listing *new)
{
    return old->number == new->number && old->rounds <= new->rounds && (new->over || !old->over) &&
           names_match(&old->players[0], &new->players[0]) &&
           names_match(&old->players[1], &new->players[1]);
}

static void check_listing(struct feed *feed, const struct gridfire_reply *reply)
{
    struct match_listing *known = &feed->match.listing;
    struct match_listing found =
        match_listing_of(text_of(reply->row_count > 0 ? reply->rows[0] : ""));
    if (is_continuation(known, &found)) /* A finished match can still be aborted. */
        feed->has_new_rounds = found.over != known->over || found.rounds != known->rounds ||
                               !names_match(&found.reason, &known->reason);
    else
        known->number = 0;
}

/* Returns false if the match is not in the league that was asked for. */
static bool take_requested(struct feed *feed, const struct gridfire_reply *reply)
{
    struct name league = value_as_name(text_of(reply->line), "league");
    if (feed->league.text[0] != '\0' && !names_match(&league, &feed->league))
        return false;
    feed->league = league;
    feed->requested = 0;
    feed->match.listing = (struct match_listing){0};
    match_read_rounds(&feed->match, reply);
    return true;
}

static bool take_answer(struct feed *feed, const struct gridfire_reply *reply)
{
    if (feed->step == FETCH_REQUESTED && !take_requested(feed, reply))
        return end_fetch(feed, FEED_REFUSED, "that match is in another league; drop --league");
    if (feed->step == FETCH_LEAGUES)
        choose_league(feed, reply);
    else if (feed->step == FETCH_STANDINGS)
        take_standings(feed, reply);
    else if (feed->step == FETCH_LISTING)
        check_listing(feed, reply);
    else if (feed->step == FETCH_ROUNDS)
        match_read_rounds(&feed->match, reply);
    else if (feed->step == FETCH_RUNNING)
        read_list(&feed->running, reply);
    else if (feed->step == FETCH_LATEST)
        read_list(&feed->latest, reply);
    return ask_next(feed);
}

bool feed_take(struct feed *feed, const struct gridfire_reply *reply)
{
    bool was_connected = feed->is_connected;
    feed->is_connected = reply->status == GRIDFIRE_OK || reply->status == GRIDFIRE_ERR ||
                         reply->status == GRIDFIRE_CONNECTED;
    switch (reply->status) {
    case GRIDFIRE_OK:
        return take_answer(feed, reply);
    case GRIDFIRE_ERR:
        return end_fetch(feed, FEED_REFUSED, reply->sentence);
    case GRIDFIRE_CONNECTED:
        return false;
    case GRIDFIRE_LOST:
        /* WATCH waits for a match's first round, and its timeout ends that wait with the link. If
         * the server has really gone, the next attempt to connect says so. */
        if (feed->step == FETCH_REQUESTED && was_connected)
            return ask_next(feed);
        return end_fetch(feed, FEED_LOST, reply->sentence);
    default:
        return end_fetch(feed, FEED_CLOSED, reply->sentence);
    }
}

void feed_fetch(struct feed *feed)
{
    for (feed_start_fetch(feed); feed->step != FETCH_IDLE;)
        feed_take(feed, gridfire_next_within(feed->server, GRIDFIRE_FOREVER));
}

bool feed_accepts(struct feed *feed, const struct gridfire_reply *reply)
{
    if (reply->status != GRIDFIRE_OK)
        feed_take(feed, reply);
    return reply->status == GRIDFIRE_OK;
}

/* ---- Playing matches back ---- */

#define ROUND_TIME (200 * MILLISECOND)
#define RESULT_TIME (4 * SECOND)
#define STALL_TIME (5 * SECOND)

static const struct left_match *find_left(const struct playback *playback, uint64_t number)
{
    for (unsigned age = 1; age <= playback->left_count && age <= PLAYBACK_MEMORY; age++) {
        const struct left_match *left =
            &playback->left[(playback->left_count - age) % PLAYBACK_MEMORY];
        if (left->number == number)
            return left;
    }
    return NULL;
}

static void begin(struct playback *playback, uint64_t number, micros now)
{
    playback->number = number;
    playback->round = 0;
    playback->ended = false;
    playback->moved_at = now;
}

void playback_advance(struct playback *playback, const struct match_listing *match, micros now)
{
    if (match->number != playback->number)
        begin(playback, match->number, now);
    if (match->number == 0 || playback->ended || now - playback->moved_at < ROUND_TIME)
        return;
    if (playback->round < match->rounds)
        playback->round++;
    else if (match->over)
        playback->ended = true;
    else
        return;
    playback->moved_at = now;
}

bool playback_wants_another(const struct playback *playback, micros now)
{
    return playback->number == 0 || playback->skipping ||
           now - playback->moved_at >= (playback->ended ? RESULT_TIME : STALL_TIME);
}

/* A match that was left as stalled is worth showing again once it has moved. A forfeit has nothing
 * to show. */
static const struct match_listing *first_unseen(const struct playback *playback,
                                                const struct match_list *matches)
{
    for (int i = 0; i < matches->count; i++) {
        const struct match_listing *match = &matches->rows[i];
        const struct left_match *left = find_left(playback, match->number);
        if (match->number != playback->number && strcmp(match->reason.text, "forfeit") != 0 &&
            (!left || (!left->done && (match->over || match->rounds > left->round))))
            return match;
    }
    return NULL;
}

bool playback_move_on(struct playback *playback, struct feed *feed, micros now)
{
    if (feed->requested != 0 || !playback_wants_another(playback, now))
        return false;
    bool done = playback->ended || playback->skipping;
    playback->skipping = false;
    const struct match_listing *next = first_unseen(playback, &feed->running);
    if (!next)
        next = first_unseen(playback, &feed->latest);
    if (!next)
        return false;
    playback->left[playback->left_count++ % PLAYBACK_MEMORY] =
        (struct left_match){playback->number, playback->round, done};
    start_match(&feed->match, *next, &feed->standings.rules);
    begin(playback, next->number, now);
    return true;
}

void playback_forget(struct playback *playback)
{
    playback->left_count = 0;
}
