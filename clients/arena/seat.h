/* One side of a game in play: a running bot, and its clock. */
#ifndef CLIENTS_ARENA_SEAT_H
#define CLIENTS_ARENA_SEAT_H

#include "clients/arena/instance.h"
#include "clients/arena/launches.h"

enum seat_phase {
    SEAT_IDLE,       /* its part in the game is done */
    SEAT_BEFORE_NEW, /* the bot has yet to ask for the game */
    SEAT_IN_GAME,
    SEAT_CONCEDING, /* the bot has failed, and the arena is resigning for it */
    SEAT_BROKEN,    /* no fault of the bot's: `problem` says why the run cannot go on */
};

/* What all seats share. */
struct venue {
    struct tournament *tournament;
    const struct arena_server *server;
    const struct launches *launches;
    struct pool pool;
};

struct arena_seat {
    struct venue *venue;
    struct fixture *fixture; /* NULL while there is no game, and then so is `bot` */
    struct side_result *side;
    struct instance *bot;
    enum seat_phase phase;

    int owed;       /* replies that the referee has yet to give */
    int owed_setup; /* the first so many answer NEW, and what the arena sent with it */
    char row_cells[LARGEST_SALVO * sizeof " Z26"]; /* of the reply so far, which may be a salvo's */

    micros turn_began;
    micros deadline;      /* for the bot's next command */
    micros progressed_at; /* when it last had a whole reply, or was waiting for the bot */
    int commands;         /* in this game */
    char last_error[160];
    char problem[256];
};

/* Takes a side of a game, with the seat's process if it still runs, or else one from the pool. */
void seat_begin(struct arena_seat *seat, struct fixture *fixture, int side);

/* Starts the bot's clock for its next command. */
void seat_begin_turn(struct arena_seat *seat);

/* Whether it is --game-time that ends the turn. */
bool seat_is_short_of_game_time(const struct arena_seat *seat);

/* Starts a fresh process for the same game, with no blame. */
void seat_restart(struct arena_seat *seat);

/* Marks the seat as broken, with a sentence that says why. */
void seat_stop_run(struct arena_seat *seat, const char *format, ...) PRINTF_LIKE(2, 3);

/* Gives the bot back to the pool, which holds `most` as pool_put does. */
void seat_leave(struct arena_seat *seat, int most);

/* Likewise, but with --series the process ends, so that it brings nothing to another series. */
void seat_end_series(struct arena_seat *seat, int most);

#endif
