/* The server of --local. A data file can have only one server, so the programs that run at once
 * share it, through a socket in the state folder. The one that holds a lock there runs it. When
 * that one quits, another starts it again, and all resume their games as after any drop. */
#ifndef CLIENTS_PLAY_OWN_SERVER_H
#define CLIENTS_PLAY_OWN_SERVER_H

#include "clients/common/link.h"
#include "clients/common/local_server.h"

#include <limits.h>

/* Starts as NO_OWN_SERVER. */
struct own_server {
    struct local_server process; /* its pid is 0 unless this program runs it */
    int lock;                    /* -1 unless the games are kept */
    char program[PATH_MAX], data[PATH_MAX];
    char opponents[PATH_MAX]; /* empty if there is no such folder */
    bool opponents_were_named;
};

#define NO_OWN_SERVER                                                                              \
    {                                                                                              \
        .process.log = -1, .lock = -1                                                              \
    }

/* Starts the server or joins the running one, and gives its address. `opponents` may be NULL, for
 * the installed samples. It may change the current folder. False after a message. */
bool own_server_open(struct own_server *server, bool keeps_games, const char *opponents,
                     struct address *address);

/* Starts the shared server unless some program runs it. False if it does not start. */
bool own_server_take_over(struct own_server *server);

void own_server_close(struct own_server *server);

#endif
