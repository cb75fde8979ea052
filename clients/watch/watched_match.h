/* A match as a spectator knows it, read from the replies to MATCHES and WATCH. */
#ifndef CLIENTS_WATCH_WATCHED_MATCH_H
#define CLIENTS_WATCH_WATCHED_MATCH_H

#include "protocol/wire/answer.h"

enum { WATCHED_SIDE_LIMIT = 26, WATCHED_SHIP_LIMIT = 26, WATCHED_PLAYERS = 2 };
enum { WATCHED_ROUND_LIMIT = WATCHED_SIDE_LIMIT * WATCHED_SIDE_LIMIT, NO_WINNER = -1 };

/* The board's size and the fleet. All that is drawn follows from these. */
struct watched_rules {
    int rows, columns;
    int ship_count;
    struct {
        char letter;
        int length;
    } ships[WATCHED_SHIP_LIMIT];
};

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
    enum { WATCHED_NO_SHOT, WATCHED_MISS, WATCHED_HIT, WATCHED_SUNK } result;
    struct cell cell; /* on the board, unless there was no shot */
    char ship;        /* the letter of the one that sank */
};

/* One player's fleet, and the shots that it took. */
struct watched_board {
    struct watched_shot shots[WATCHED_ROUND_LIMIT];
    char ships[WATCHED_SIDE_LIMIT][WATCHED_SIDE_LIMIT]; /* letters, once the match is over */
};

struct watched_match {
    struct match_listing listing;
    struct watched_rules rules;
    struct watched_board boards[WATCHED_PLAYERS];
};

/* The name under `key`, or "?" if that is no name. */
struct name watched_name(struct text line, const char *key);

/* From a ROW of MATCHES, or the OK of WATCH. */
struct match_listing match_listing_read(struct text line);

/* Makes it a match of which no round is known. */
void watched_match_start(struct watched_match *match, struct match_listing listing);

/* Takes a ROW of WATCH. What is not on the board is left out. */
void watched_match_take_row(struct watched_match *match, struct text line);

#endif
