/* How the arena has its games played: the bots' set-ups, the referee, a seat for each side of a
 * game, and the loop over all seats. The host runs the bots themselves. */
#ifndef CLIENTS_ARENA_PLAYING_H
#define CLIENTS_ARENA_PLAYING_H

#include "clients/arena/tournament.h"
#include "clients/host/host.h"

struct address;
struct game_log;

/* ---- How each bot of a run is started (lineup.c) ---- */

struct lineup {
    struct bot_setup of[BOT_LIMIT];
    int count;
    const char *stderr_folder; /* It may be NULL. */
    bool drops_errors;         /* Without that folder, standard error is not shown either. */
    bool keeps_evidence;
};

struct stderr_path {
    char text[PATH_MAX + NAME_MAX];
};

/* Fill in the last three fields first. `outputs` is as for bot_setups_prepare, and may have NULLs
 * among its `count` paths. It exits with a message if a bot cannot be set up. */
void lineup_prepare(struct lineup *lineup, const struct tournament *tournament,
                    const char *const *outputs, size_t count);

/* Returns a copy of the bot's set-up with its file of standard error open, if it has one, for the
 * caller to close. A whole class's files could not all be open at once. */
struct bot_setup lineup_open(const struct lineup *lineup, const struct tournament *tournament,
                             int bot);

/* Of the bot as it is now, or 0 if it cannot play. */
uint64_t lineup_fingerprint(struct lineup *lineup, int bot);

/* The bot's file in the folder of --stderr. */
struct stderr_path lineup_stderr_path(const struct tournament *tournament, int bot,
                                      const char *folder);

/* Empties the standard error of each bot that has no games from an earlier run. */
void lineup_clear_old_errors(const struct lineup *lineup, const struct tournament *tournament);

/* Warns of each bot whose fingerprint is no longer the one that its games were logged with. */
void lineup_tell_of_changes(struct lineup *lineup, const struct tournament *tournament);

void lineup_free(struct lineup *lineup);

/* ---- The referee (referee.c) ----
 *
 * Send a command, and get the lines of its reply. The rest of the arena does not know whether there
 * is a socket behind that. */

struct arena_referee {
    struct address *address;
    struct referee *own; /* This is NULL if a server referees. */
    micros patience;     /* How long a server has for a reply. */
};

/* One session with the referee, in script mode. */
struct referee_link;

/* Opens the arena's own referee unless an address was given, and sees that it answers. If not, it
 * says why on stderr. Stop it either way. */
bool arena_referee_start(struct arena_referee *referee, struct address *address);
void arena_referee_stop(struct arena_referee *referee);

/* A link that could not be opened has a problem. Close it either way. NULL is harmless there. */
struct referee_link *referee_link_open(const struct arena_referee *referee, struct ev_loop *loop);
void referee_link_close(struct referee_link *link);

/* Why it did not open, or is broken, as a sentence. It is NULL if all is well. */
const char *referee_link_problem(const struct referee_link *link);

/* Whether the server has closed a link that was owed nothing, as it does with an idle one. */
bool referee_link_has_lapsed(const struct referee_link *link);

/* Sends one command, which is not blank and gets exactly one reply. It never blocks. */
void referee_link_send(struct referee_link *link, struct text command);

/* Gives the next OK, ERR or ROW line, which lasts until the link is next used. If there is none
 * yet, the loop will wake when there may be. */
bool referee_link_read(struct referee_link *link, struct text *line);

/* ---- One side of a game (seat.c) ---- */

/* What all the games of a run share. */
struct arena_run {
    struct tournament *tournament;
    struct arena_referee referee;
    struct lineup lineup;
    struct host host;
};

/* A process of a bot, with its own link to the referee. */
struct running_bot {
    struct running_bot *next; /* Among those that are idle, or leaving. */
    int index;                /* Among the tournament's bots. */
    struct bot_setup setup;
    struct hosted_bot *hosted;
    struct referee_link *link;
};

enum seat_phase {
    SEAT_IDLE,       /* Its part in the game is done. */
    SEAT_BEFORE_NEW, /* The bot has yet to ask for the game. */
    SEAT_IN_GAME,
    SEAT_CONCEDING, /* The bot has failed, and the arena is resigning for it. */
    SEAT_BROKEN,    /* It is no fault of the bot's. `problem` says why the run cannot go on. */
};

struct arena_seat {
    struct arena_run *run;
    struct fixture *fixture; /* This is NULL while there is no game, and then so is `bot`. */
    struct side_result *side;
    struct running_bot *bot;
    enum seat_phase phase;
    int owed;       /* The replies that the referee has yet to give. */
    int owed_setup; /* The first so many answer NEW, and what the arena sent with it. */
    char row_cells[LARGEST_SALVO * sizeof " Z26"]; /* Of the reply so far, if it is a salvo's. */
    micros progressed_at; /* When it last had a whole reply, or was waiting for the bot. */
    char problem[256];
};

/* NULL is harmless. */
void running_bot_close(struct running_bot *bot, micros grace);

/* Takes a side of a game, with the seat's `bot`, or a new one if that is NULL. */
void seat_begin(struct arena_seat *seat, struct fixture *fixture, int side);

/* Does all that can be done without waiting, and returns whether there was anything. It takes one
 * command at a time, so the bot's clock never runs while the referee owes the reply. */
bool seat_advance(struct arena_seat *seat);

/* Why the game at these seats cannot go on, or NULL. */
const char *seats_problem(const struct arena_seat *seats, int sides);

/* ---- The whole run (runner.c, again.c) ---- */

enum { RUN_COMPLETE = 0, RUN_BROKEN = -1 };

/* Returns one of those, or the signal that interrupted it. What broke has been said on stderr. No
 * bot is left running. */
int run_tournament(struct arena_run *run, struct game_log *log);

/* For --again, whose value is `which`: runs a game of the log at `path` once more, says how it
 * went, and returns the exit code. */
int run_game_again(struct arena_run *run, const char *path, const char *which);

#endif
