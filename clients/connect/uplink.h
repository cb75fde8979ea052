/* A logged-in connection that is made again whenever it is lost. Where the server will not have
 * this player (ERR denied, ERR kicked), these functions say so and exit with EXIT_REFUSED. */
#ifndef CLIENTS_CONNECT_UPLINK_H
#define CLIENTS_CONNECT_UPLINK_H

#include "clients/common/credentials.h"
#include "clients/common/link.h"
#include "protocol/wire/wire.h"

/* Starts zeroed but for the first two. */
struct uplink {
    struct address address;
    struct credentials credentials;
    struct link link;
    int pause;            /* milliseconds before the next attempt */
    struct buffer config; /* the CONFIG commands so far, which a new connection needs again */
    struct buffer rows;   /* of the last reply, each with its LF */
    struct buffer last;   /* its OK or ERR line, without */
};

/* The first connection. It exits with EXIT_NO_SERVER if that fails. */
void uplink_open(struct uplink *uplink);

/* Says that the link was lost, and returns once there is a new one. */
void uplink_reopen(struct uplink *uplink);

/* Sends a command and reads its reply, again after a pause while that is ERR busy or ERR storage.
 * False if the link is lost, or falls silent; the command may then have been run, or not. */
bool uplink_ask(struct uplink *uplink, struct text command);

static inline struct text uplink_reply(const struct uplink *uplink)
{
    return buffer_text(&uplink->last);
}

bool uplink_is_ok(const struct uplink *uplink);
bool uplink_refused(const struct uplink *uplink, enum error_code code);

/* Replaces the last reply with a line of the caller's, which may quote it. */
void uplink_set_reply(struct uplink *uplink, const char *format, ...) PRINTF_LIKE(2, 3);

/* The two arguments of a "%.*s". */
#define TEXT_ARGUMENTS(text) (int)(text).length, (text).start

/* Says `what` and the last reply on stderr. */
void uplink_warn(const struct uplink *uplink, const char *what);

#endif
