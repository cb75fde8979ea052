/* A line on stdout for each finished game, and their total. */
#ifndef CLIENTS_CONNECT_RESULTS_SO_FAR_H
#define CLIENTS_CONNECT_RESULTS_SO_FAR_H

#include "clients/connect/remote_game.h"

/* Starts zeroed. */
struct results_so_far {
    unsigned long long games;
    unsigned long long by_state[REMOTE_STATE_COUNT];
    char total[128]; /* kept ready, as a signal handler cannot format it */
};

/* For a game that has ended. One that is gone is mentioned on stderr, and does not count. */
void results_so_far_add(struct results_so_far *results, const struct remote_game *game);

/* A signal handler may call it. False if it cannot be written. */
bool results_so_far_print_total(const struct results_so_far *results);

#endif
