/* One bot with its own connection to the server, and the game that it is playing. The arena
 * takes one command at a time from it, so the bot's clock never runs while the server, or the
 * other side of a duel, owes the reply. booth.c moves the bytes; house_rules.c judges them. */
#ifndef CLIENTS_ARENA_BOOTH_H
#define CLIENTS_ARENA_BOOTH_H

#include "clients/arena/bot_process.h"
#include "clients/arena/contest.h"
#include "clients/common/link.h"
#include "protocol/wire/framer.h"

enum booth_phase {
    BOOTH_IDLE,       /* its part in the fixture is done */
    BOOTH_BEFORE_NEW, /* the bot has yet to ask for the game */
    BOOTH_IN_GAME,
    BOOTH_CONCEDING, /* the bot has failed, and the arena is resigning for it */
    BOOTH_BROKEN,    /* no fault of the bot's: `link.problem` says why the run cannot go on */
};

struct booth {
    const struct contest *contest;
    struct fixture *fixture;
    struct performance *performance;
    enum booth_phase phase;

    struct bot_process bot;
    int entrant;
    bool has_played; /* this process has finished a game */
    struct buffer to_bot;
    char from_bot[4096];
    struct text unread; /* in `from_bot` */
    struct framer framer;
    char line[LINE_LIMIT];

    struct link link;
    int owed;      /* replies that the server has yet to give */
    bool owed_new; /* the next of them answers NEW */

    micros turn_began;
    micros deadline;      /* for the bot's next command */
    micros progressed_at; /* when it last had a whole reply, or was waiting for the bot */
    int commands;         /* in this game */
    char last_error[160];
};

void booth_init(struct booth *booth, const struct contest *contest);

/* Takes a side of a fixture, with the same process if that is the right bot. */
void booth_begin(struct booth *booth, struct fixture *fixture, int side);

/* What it waits for, and until when it waits for the bot (or NEVER). */
struct pollfd booth_poll_entry(const struct booth *booth);
micros booth_deadline(const struct booth *booth);

/* When the server is overdue with a reply to the `sides` booths of one game. NEVER while one of
 * them waits for its bot, as the reply may depend on that bot's move. */
micros booth_server_deadline(const struct booth *booths, int sides);

/* Does all that can be done without waiting. `ready` and `polled_at` tell of a poll and its start.
 */
void booth_advance(struct booth *booth, bool ready, micros polled_at);

/* Starts the bot's clock for its next command. */
void booth_begin_turn(struct booth *booth);

/* Starts a fresh process for the same game, with no blame. */
void booth_restart(struct booth *booth);

/* Stops the bot, and closes the connection. */
void booth_close(struct booth *booth, bool grace);

#endif
