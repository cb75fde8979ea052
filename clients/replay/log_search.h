/* Finds one game in a log of the arena. */
#ifndef CLIENTS_REPLAY_LOG_SEARCH_H
#define CLIENTS_REPLAY_LOG_SEARCH_H

#include "clients/common/json.h"

struct log_search {
    const char *path;
    int number;          /* the place in the log, from 1; with `bot`, the game's own number */
    const char *bot;     /* or NULL */
    const char *against; /* or NULL */
};

/* The game, from logged_game_read; or else a message on stderr and EXIT_USAGE. */
json_t *log_search_game(const struct log_search *search);

#endif
