/* Which match is on show, and how far it has got. */
#ifndef CLIENTS_WATCH_PLAYBACK_H
#define CLIENTS_WATCH_PLAYBACK_H

#include "clients/watch/league_feed.h"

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

/* If so, and there is another, makes that the match of `news` and returns true. */
bool playback_move_on(struct playback *playback, struct league_news *news, micros now);

/* For a server that may have been restarted, and may use its numbers again. */
void playback_forget(struct playback *playback);

#endif
