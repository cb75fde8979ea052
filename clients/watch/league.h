/* What the parts of gridfire watch share: a league as the server last described it, the match that
 * is being played back, the screen that shows both, and the files that publish the league. */
#ifndef CLIENTS_WATCH_LEAGUE_H
#define CLIENTS_WATCH_LEAGUE_H

#include "clients/view/view.h"

/* ---- Asking the server (feed.c) ---- */

enum { NO_WINNER = -1, MOST_LISTED_MATCHES = 50 };

/* A row of MATCHES. Number 0 is no match. */
struct match_listing {
    uint64_t number;
    struct name players[SIDE_COUNT];
    int rounds;
    bool over;
    int winner; /* A side, or NO_WINNER. */
    struct name reason;
};

/* The newest comes first. */
struct match_list {
    int count;
    struct match_listing rows[MOST_LISTED_MATCHES];
};

struct watched_match {
    struct match_listing listing;
    struct known_board boards[SIDE_COUNT]; /* Each player's fleet, and the shots that it took. */
};

/* Reads a row of MATCHES, or the OK of WATCH. */
struct match_listing match_listing_of(struct text line);

/* Adds the reply to a WATCH. A match with no rounds yet, such as a zeroed one, starts afresh. */
void match_read_rounds(struct watched_match *match, const struct gridfire_reply *reply);

struct match_result {
    char text[2 * NAME_LIMIT + 40];
};

/* How a match ended, such as "ann wins on time after 3 rounds". */
struct match_result match_result(const struct match_listing *match);

/* A fetch asks these questions one after another, since each depends on the answers before it. */
enum fetch_step {
    FETCH_IDLE,
    FETCH_REQUESTED,
    FETCH_LEAGUES,
    FETCH_STANDINGS,
    FETCH_LISTING,
    FETCH_ROUNDS,
    FETCH_RUNNING,
    FETCH_LATEST,
    FETCH_DONE
};

/* Only FEED_CLOSED is for good. */
enum feed_status { FEED_FINE, FEED_LOST, FEED_REFUSED, FEED_CLOSED };

/* What is wanted, and what the server last said of it. It starts zeroed but for what is wanted. */
struct feed {
    struct gridfire *server;
    struct name league;  /* It is empty while there is none. */
    bool may_switch;     /* To a busier league. */
    bool standings_only; /* No match is wanted. */
    uint64_t requested;  /* A match whose league is not known yet, or 0. */

    enum fetch_step step;
    bool is_connected;
    bool league_exists; /* LEAGUES lists it. */
    bool has_new_rounds;
    enum feed_status status;
    char problem[256]; /* Why the status is not FEED_FINE, made printable. */
    struct standings_table standings;
    struct match_list running, latest;
    struct watched_match match; /* Its number becomes 0 if the server no longer has it. */
};

/* Sends the first question of a fetch. The feed must be idle. */
void feed_start_fetch(struct feed *feed);

/* Takes whatever the connection returns, and asks the next question. Returns true if a fetch has
 * ended or the link was lost, and `status` then says how. */
bool feed_take(struct feed *feed, const struct gridfire_reply *reply);

/* Makes a whole fetch, and waits for it. */
void feed_fetch(struct feed *feed);

/* For a question that was asked between fetches: whether the reply is an OK. If it is not, `status`
 * says why. */
bool feed_accepts(struct feed *feed, const struct gridfire_reply *reply);

/* ---- Which match is on show, and how far it has got (feed.c) ---- */

enum { PLAYBACK_MEMORY = 256 };

/* Starts zeroed. */
struct playback {
    uint64_t number; /* of the match on show */
    int round;       /* how many of its rounds are shown */
    bool ended;      /* the result is shown */
    micros moved_at;
    bool skipping; /* the user wants another match */
    struct left_match {
        uint64_t number;
        int round;
        bool done; /* seen to its end, or skipped */
    } left[PLAYBACK_MEMORY];
    unsigned left_count;
};

/* Shows the next round, or the result, if its time has come. */
void playback_advance(struct playback *playback, const struct match_listing *match, micros now);

/* Whether the match on show has had its time, or there is none. */
bool playback_wants_another(const struct playback *playback, micros now);

/* If so, and there is another, makes that the match of `feed` and returns true. */
bool playback_move_on(struct playback *playback, struct feed *feed, micros now);

/* For a server that may have been restarted, and may use its numbers again. */
void playback_forget(struct playback *playback);

/* ---- The screen (screen.c) ---- */

/* Draws the title, the match, the standings and the keys. `age` is the time since the screen was
 * opened, by which the standings turn their pages. */
void watch_draw(const struct feed *feed, const struct playback *playback, micros age);

/* ---- The cross-table and the latest matches, for the page (event.c) ---- */

/* It starts zeroed. */
struct event {
    struct name league;
    /* By name: the results "against" each opponent, the player's "total" when they were asked for,
     * and a "serial" that counts the answers. */
    json_t *records;
    json_int_t serial, doubted_serial; /* Records up to the second are to be asked for again. */
    json_t *matches;                   /* The newest comes first. */
    json_t *replays;                   /* By number: the "match" and its "game". */
};

/* Asks for what has changed, after a fetch that went well, and waits for it. After the deadline it
 * leaves the rest of the cross-table for the next call. The feed's `status` says how it went. */
void event_fetch(struct event *event, struct feed *feed, micros deadline);

/* Makes the whole cross-table out of date, since anything may happen while the server is away. */
void event_doubt(struct event *event);

/* The report for page_add. A new reference. */
json_t *event_report(const struct event *event, const struct standings_table *table);
void event_free(struct event *event);

/* These read the replies to STANDINGS with name=, to MATCHES and to WATCH. */
void event_take_record(struct event *event, const struct standing *row,
                       const struct gridfire_reply *reply);
void event_take_listing(json_t *matches, const struct gridfire_reply *reply);
json_t *event_read_replay(const struct gridfire_reply *reply);

/* ---- The page and the sheet (publish.c) ---- */

struct publication {
    const char *page, *sheet; /* Either path may be NULL. */
    bool once;
};

/* Starts from a fetch that went well. Unless `once`, it goes on until a signal ends the program or
 * the feed is closed. Returns false, with a message, if a file cannot be written the first time. */
bool publish(struct feed *feed, struct publication wanted);

#endif
