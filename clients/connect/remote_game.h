/* A game on the server, played as if the link never failed. Each call leaves, as the uplink's last
 * reply, the one that its command was owed. If another connection takes the player's game or place
 * in a league, it says so and exits with EXIT_REFUSED: taking it back would start a fight. */
#ifndef CLIENTS_CONNECT_REMOTE_GAME_H
#define CLIENTS_CONNECT_REMOTE_GAME_H

#include "clients/connect/fired_reply.h"
#include "protocol/games/battleship/battleship.h"
#include "server/commands/commands.h"

enum remote_state {
    REMOTE_NONE,
    REMOTE_RUNNING,
    REMOTE_WON,
    REMOTE_LOST,
    REMOTE_DRAW,
    REMOTE_GONE, /* the server lost it, with no result */
    REMOTE_STATE_COUNT,
};

/* Starts zeroed but for the uplink. */
struct remote_game {
    struct uplink *uplink;
    enum remote_state state;
    struct name id;        /* empty if the server has no such game */
    struct buffer opening; /* the reply to its NEW */
    struct rules rules;
    uint64_t shots;
    int due; /* how many cells the next salvo has */
};

/* Sends `line` until there is a game or a lasting refusal. `options` are those of the line. */
void remote_game_new(struct remote_game *game, struct text line);

/* For a command that does no harm if it is run twice. If the game has ended or gone, so that
 * there is only an ERR to give, its `state` says so; the same holds for the rest. */
void remote_game_ask(struct remote_game *game, struct text line);

/* `unplaced` is the set of ships that it would place. */
void remote_game_place_at_random(struct remote_game *game, unsigned unplaced);

/* `is_pending` says that this shot or salvo was sent before, and waited for the other player's. */
void remote_game_fire(struct remote_game *game, struct text line, bool is_pending);

void remote_game_resign(struct remote_game *game);

/* The `state` for a bot, once its fleet is placed. To a bot, a game that is gone is a draw. */
const char *remote_game_state_word(const struct remote_game *game);

struct fired_standing remote_game_standing(const struct remote_game *game);

#endif
