/* A match as a spectator knows it, read from the replies to MATCHES and WATCH. */
#ifndef CLIENTS_WATCH_WATCHED_MATCH_H
#define CLIENTS_WATCH_WATCHED_MATCH_H

#include "protocol/games/battleship/battleship.h"
#include "protocol/wire/wire.h"

enum { WATCHED_PLAYERS = 2, WATCHED_ROUND_LIMIT = MOST_SQUARES, NO_WINNER = -1 };

/* A row of MATCHES. Number 0 is no match. */
struct match_listing {
    uint64_t number;
    struct name players[WATCHED_PLAYERS];
    int rounds;
    bool over;
    int winner; /* a player, or NO_WINNER */
    struct quote reason;
};

struct watched_shot {
    enum { WATCHED_MISS, WATCHED_HIT, WATCHED_SUNK } result;
    int round;
    struct location cell; /* on the largest board, since the rules come after the rows */
    char ship;            /* the letter of the one that sank */
};

/* One player's fleet, and the shots that it took. */
struct watched_board {
    struct watched_shot shots[MOST_SQUARES]; /* in order */
    int shot_count;
    char ships[LARGEST_SIDE][LARGEST_SIDE]; /* letters, once the match is over */
};

struct watched_match {
    struct match_listing listing;
    struct rules rules;
    struct watched_board boards[WATCHED_PLAYERS];
};

/* The name under `key`, or "?" if that is no name. */
struct name watched_name(struct text line, const char *key);

/* From a ROW of MATCHES, or the OK of WATCH. */
struct match_listing match_listing_read(struct text line);

/* Makes it a match of which no round is known. */
void watched_match_start(struct watched_match *match, struct match_listing listing,
                         const struct rules *rules);

/* Takes a ROW of WATCH. What is on no board, or known already, is left out. */
void watched_match_take_row(struct watched_match *match, struct text line);

/* Takes the OK of WATCH, with its rules. */
void watched_match_finish(struct watched_match *match, struct text line);

#endif
