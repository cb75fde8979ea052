/* Makes commands and replies into lines of a transcript that hold in a later run too. */
#ifndef CLIENTS_CHECK_REWRITE_H
#define CLIENTS_CHECK_REWRITE_H

#include "clients/check/pattern.h"

/* What a recording has seen so far. Starts zeroed. */
struct rewriter {
    struct captures ids;
    struct buffer
        starts[CAPTURE_LIMIT + 1]; /* each id's NEW, without a seed; then one for the rest */
    const struct buffer *current;  /* that of the connection's game, or NULL */
    bool script_mode;
    unsigned seeds; /* how many it has given */
};

/* NULL, or why this command must not be sent. */
const char *rewrite_refusal(struct text command);

/* Appends the command with a {name} for each id, and with a seed if it starts a game. */
void rewrite_command(struct rewriter *rewriter, struct text command, struct buffer *out);

/* Appends the lines that expect a reply: its ROW lines, and `last`, its OK or ERR. `command` is
 * from rewrite_command. Returns NULL, or why another run would not get this reply. */
const char *rewrite_reply(struct rewriter *rewriter, struct text command, struct text rows,
                          struct text last, struct buffer *out);

/* A later command is on a new connection. */
void rewrite_disconnect(struct rewriter *rewriter);

void rewriter_free(struct rewriter *rewriter);

/* Whether it is a LOGIN, which must be shown nowhere. */
bool rewrite_holds_key(struct text command);

#endif
