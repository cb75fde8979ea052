/* One side of a game in play: a bot's process, its own link to the server, and its clock. */
#ifndef CLIENTS_ARENA_SEAT_H
#define CLIENTS_ARENA_SEAT_H

#include "clients/arena/bot_process.h"
#include "clients/arena/server_link.h"
#include "clients/arena/tournament.h"
#include "protocol/wire/framer.h"

enum seat_phase {
    SEAT_IDLE,       /* its part in the match is done */
    SEAT_BEFORE_NEW, /* the bot has yet to ask for the game */
    SEAT_IN_GAME,
    SEAT_CONCEDING, /* the bot has failed, and the arena is resigning for it */
    SEAT_BROKEN,    /* no fault of the bot's: `problem` says why the run cannot go on */
};

struct seat {
    const struct tournament *tournament;
    const struct arena_server *server;
    struct match *match;
    struct player *player;
    enum seat_phase phase;

    struct bot_process process;
    int bot;         /* that the process runs, as an index into the tournament's */
    bool has_played; /* this process has finished a game */
    struct buffer to_bot;
    char from_bot[4096];
    struct text unread; /* in `from_bot` */
    struct framer framer;
    char line[LINE_LIMIT];

    struct server_link link;
    int owed;      /* replies that the server has yet to give */
    bool owed_new; /* the next of them answers NEW */

    micros turn_began;
    micros deadline;      /* for the bot's next command */
    micros progressed_at; /* when it last had a whole reply, or was waiting for the bot */
    int commands;         /* in this game */
    char last_error[160];
    char problem[256];
};

void seat_init(struct seat *seat, const struct tournament *tournament,
               const struct arena_server *server);

/* Takes a side of a match, with the same process if that is the right bot. */
void seat_begin(struct seat *seat, struct match *match, int side);

/* Starts the bot's clock for its next command. */
void seat_begin_turn(struct seat *seat);

/* Starts a fresh process for the same game, with no blame. */
void seat_restart(struct seat *seat);

/* Marks the seat as broken, with a sentence that says why. */
void seat_stop_run(struct seat *seat, const char *format, ...) PRINTF_LIKE(2, 3);

/* Stops the bot, and closes the connection. */
void seat_close(struct seat *seat, bool grace);

#endif
