/* The server's referee, in the arena's own process, with no socket. Its time stands still, since
 * the arena keeps the clocks. */
#ifndef CLIENTS_ARENA_OWN_REFEREE_H
#define CLIENTS_ARENA_OWN_REFEREE_H

#include "protocol/base/base.h"

struct referee;
struct own_session;

/* NULL after a message on stderr. */
struct referee *own_referee_open(void);

/* All its sessions must be closed. Harmless for NULL. */
void own_referee_close(struct referee *referee);

/* In script mode. Like the rest, it exits if memory is short. */
struct own_session *own_session_open(struct referee *referee);

/* The command runs at once, or else when those before it have been answered. */
void own_session_send(struct own_session *own, struct text command);

/* Whether own_session_read has anything to do. */
bool own_session_is_ready(const struct own_session *own);

/* The next line of the replies, which lasts until the next read or send. */
bool own_session_read(struct own_session *own, struct text *line);

void own_session_close(struct own_session *own);

#endif
