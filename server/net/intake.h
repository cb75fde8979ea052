/* What a client has sent and its session has not yet run. It holds memory only in mid-line, or
 * while commands wait their turn. */
#ifndef SERVER_NET_INTAKE_H
#define SERVER_NET_INTAKE_H

#include "protocol/framer.h"
#include "server/session/session.h"

/* Starts zeroed. */
struct intake {
    struct backlog *backlog; /* or NULL */
    struct framer framer;
    bool has_news; /* bytes that intake_look_ahead has not seen */
};

enum read_result { READ_OK, READ_CLOSED, READ_FAILED };

/* Reads once, and must not be full. READ_CLOSED is an orderly end; a reset, or no memory, is
 * READ_FAILED. */
enum read_result intake_read(struct intake *intake, int socket);

bool intake_has_bytes(const struct intake *intake);

bool intake_is_full(const struct intake *intake);

/* While a command waits, so do the lines behind it; but telnet options among them are
 * answered at once, and Ctrl-C ends the session. */
void intake_look_ahead(struct intake *intake, struct session *session);

/* Hands the session the next frame. There must be bytes. */
void intake_step(struct intake *intake, struct session *session);

/* Runs a last line that had no ending. False if there is none. */
bool intake_finish(struct intake *intake, struct session *session);

/* Gives the memory back if nothing is in it. */
void intake_trim(struct intake *intake);

void intake_free(struct intake *intake);

#endif
