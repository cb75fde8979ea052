/* What a client has sent and its session has not yet run. It holds memory only in mid-line, or
 * while commands wait their turn. */
#ifndef SERVER_NET_INPUT_H
#define SERVER_NET_INPUT_H

#include "protocol/wire/framer.h"
#include "server/commands/commands.h"
#include "server/net/blocks.h"

enum { READ_SIZE = 4096 };

struct backlog {
    struct text unread; /* within `bytes` */
    char line[LINE_LIMIT];
    char bytes[READ_SIZE];
};

/* Starts zeroed. */
struct input {
    struct backlog *backlog; /* or NULL */
    struct framer framer;
    bool has_news; /* bytes that input_look_ahead has not seen */
};

enum read_result { READ_OK, READ_CLOSED, READ_FAILED, READ_NO_MEMORY };

/* Reads once, and must not be full. READ_CLOSED is an orderly end, and a reset is READ_FAILED. */
enum read_result input_read(struct input *input, struct blocks *blocks, int socket);

static inline size_t input_unread(const struct input *input)
{
    return input->backlog ? input->backlog->unread.length : 0;
}

static inline bool input_has_bytes(const struct input *input)
{
    return input_unread(input) > 0;
}

bool input_is_full(const struct input *input);

/* The verb that the next line starts with, or VERB_COUNT. */
enum verb input_next_verb(const struct input *input);

/* While a command waits, so do the lines behind it; but telnet options among them are
 * answered at once, and Ctrl-C ends the session. */
void input_look_ahead(struct input *input, struct session *session);

/* Hands the session the next frame. There must be bytes. */
void input_step(struct input *input, struct session *session);

/* Runs a last line that had no ending. False if there is none. */
bool input_finish(struct input *input, struct session *session);

/* Gives the memory back if nothing is in it. */
void input_trim(struct input *input, struct blocks *blocks);

void input_free(struct input *input);

#endif
