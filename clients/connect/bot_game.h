/* The server's game as one process of the bot sees it: under a made-up id, and from its start even
 * if it began before that process did. Each call leaves the bot's reply as the uplink's last. */
#ifndef CLIENTS_CONNECT_BOT_GAME_H
#define CLIENTS_CONNECT_BOT_GAME_H

#include "clients/connect/remote_game.h"
#include "clients/connect/retelling.h"

/* Starts zeroed but for `remote`. */
struct bot_game {
    struct remote_game *remote;
    bool is_on;          /* the bot has been told of its start, and not yet of its end */
    uint32_t alias;      /* the id that the bot sees */
    struct fleet fleet;  /* as far as the bot has placed it */
    bool fleet_is_fixed; /* the server has an earlier one, so this one goes nowhere */
    bool is_retold;
    struct retelling retelling;
};

/* Gives the bot the game that is running; with `is_resumed`, one in which moves may have been made.
 * False, with no reply, if that turns out to be over. */
bool bot_game_begin(struct bot_game *game, uint32_t alias, bool is_resumed);

/* Any command but NEW that is for the server. `line` is its text. */
void bot_game_run(struct bot_game *game, const struct command *command, struct text line);

/* Adds the last reply's lines, with the alias in place of the id. */
void bot_game_add_reply(const struct bot_game *game, struct buffer *out);

#endif
