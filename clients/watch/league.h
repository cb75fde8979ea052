/* What the parts of gridfire watch share: a league as the server last described it, the match that
 * is being played back, and the screen that shows both. */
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

#endif
