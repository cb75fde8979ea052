/* A game on the server, played as if the link never failed. libgridfire makes a lost link again and
 * takes the game up. This sees to it that the command that was under way runs once, and so each
 * call leaves the reply that its command was owed in `rows` and `last`.
 *
 * What ends the run is said on stderr, and exits: a denial, a kick, an interruption, or another
 * connection that takes the player's place, since taking it back would start a fight. */
#ifndef CLIENTS_CONNECT_REMOTE_H
#define CLIENTS_CONNECT_REMOTE_H

#include "clients/common/connection.h"
#include "clients/host/host.h"
#include "protocol/games/battleship/battleship.h"

enum remote_state {
    REMOTE_NONE,
    REMOTE_RUNNING,
    REMOTE_WON,
    REMOTE_LOST,
    REMOTE_DRAW,
    REMOTE_GONE, /* The server has lost it, with no result. */
    REMOTE_STATE_COUNT,
};

/* It starts zeroed but for the first two fields. */
struct remote {
    struct host *host;
    struct gridfire *server;
    struct connection_watcher watcher;
    const struct gridfire_reply *heard;
    struct buffer rows; /* Of the latest reply, each with its newline. */
    struct buffer last; /* Its OK or ERR line. */

    enum remote_state state;
    struct name id;        /* This is empty if the server has no such game. */
    struct buffer opening; /* The reply to its NEW. */
    struct rules rules;
    uint64_t shots;
    int due;                       /* How many cells the next salvo has. */
    char unplaced[2 * MOST_SHIPS]; /* As the latest reply listed them. */
};

/* Makes the first connection, which must succeed. */
void remote_open(struct remote *remote);

/* Sends a NEW until there is a game, or a refusal that will last. */
void remote_new(struct remote *remote, struct text line);

/* Sends a command that does no harm if it runs twice. */
void remote_ask(struct remote *remote, struct text line);

/* Few bots expect an ERR from a move. So if the game has ended, a PLACE is passed over, and a FIRE
 * or a RESIGN tells the result. */
void remote_place(struct remote *remote, struct text line);
void remote_fire(struct remote *remote, struct text line);
void remote_resign(struct remote *remote);

/* Whether the game, which has ended, is a league's match that the organiser has aborted. It may ask
 * the server, but the latest reply stays as it is. */
bool remote_was_aborted(struct remote *remote);

/* Whether the latest reply is that ERR, and the value of one of its keys. */
bool remote_refused(const struct remote *remote, enum error_code code);
struct text remote_value(const struct remote *remote, const char *key);

/* The `state` for a bot. To a bot, a game that is gone or aborted is a draw. */
const char *remote_state_word(const struct remote *remote);

#endif
