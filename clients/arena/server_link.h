/* The one place where the arena talks to a referee: send a line, get reply lines. The rest of the
 * arena does not know whether there is a socket behind it. */
#ifndef CLIENTS_ARENA_SERVER_LINK_H
#define CLIENTS_ARENA_SERVER_LINK_H

#include "clients/arena/own_referee.h"
#include "clients/common/link.h"

/* The referee of a run. Starts zeroed, but for what --host, --port and --unix put in `address`. */
struct arena_server {
    struct address address;
    struct referee *own; /* NULL if it is a server */
};

/* Opens the arena's own referee unless an address was given, and sees that it answers. If not, it
 * says why on stderr. Stop it either way. */
bool arena_server_start(struct arena_server *server);
void arena_server_stop(struct arena_server *server);

/* One session with the referee, in script mode. Its fields are for server_link.c alone. */
struct server_link {
    struct own_session *own; /* or NULL, and then the rest is in use */
    struct link link;
    struct timeout no_wait; /* for all reads after a receive, so that they come to an end */
};

enum server_link_status { SERVER_LINK_LINE, SERVER_LINK_WAITING, SERVER_LINK_BROKEN };

/* Close it either way. */
bool server_link_open(struct server_link *link, const struct arena_server *server);

/* Whether the server has closed a link that was owed nothing, as it does with an idle one. */
bool server_link_has_lapsed(const struct server_link *link);

/* Sends one command, which is not blank and gets exactly one reply. It never blocks. */
void server_link_send(struct server_link *link, struct text command);

/* What to poll for while a reply is owed. When that is ready, call server_link_receive once. */
struct pollfd server_link_poll_entry(const struct server_link *link);
void server_link_receive(struct server_link *link);

/* Whether there is something to read that no poll will tell of. */
bool server_link_is_ready(const struct server_link *link);

/* The next OK, ERR or ROW line, without waiting. It lasts until the link is next used. */
enum server_link_status server_link_read(struct server_link *link, struct text *line);

/* Why it did not open, or is broken, as a sentence. */
const char *server_link_problem(const struct server_link *link);

void server_link_close(struct server_link *link);

#endif
