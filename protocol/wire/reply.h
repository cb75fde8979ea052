/* Writes the server's lines. An OK or a ROW is begun, given its keys, and ended:
 *
 *     reply_ok(reply, "hit");
 *     reply_text(reply, "cell", "B3");
 *     reply_end(reply);
 */
#ifndef PROTOCOL_WIRE_REPLY_H
#define PROTOCOL_WIRE_REPLY_H

#include "protocol/base/buffer.h"
#include "protocol/wire/refusal.h"

struct reply {
    struct buffer out;
    bool human;      /* '#' lines are wanted */
    bool wants_crlf; /* honoured in human mode only */
};

static inline void reply_ok(struct reply *reply, const char *word)
{
    buffer_add(&reply->out, "OK ");
    buffer_add(&reply->out, word);
}

static inline void reply_row(struct reply *reply)
{
    buffer_add(&reply->out, "ROW");
}

/* Begins a key, whose value the caller appends. */
static inline void reply_key(struct reply *reply, const char *key)
{
    buffer_add(&reply->out, " ");
    buffer_add(&reply->out, key);
    buffer_add(&reply->out, "=");
}

/* An empty value is written as "-". */
static inline void reply_text(struct reply *reply, const char *key, const char *value)
{
    reply_key(reply, key);
    buffer_add(&reply->out, value[0] != '\0' ? value : "-");
}

static inline void reply_number(struct reply *reply, const char *key, uint64_t value)
{
    reply_key(reply, key);
    buffer_add_number(&reply->out, value);
}

static inline void reply_end(struct reply *reply)
{
    if (reply->human && reply->wants_crlf)
        buffer_add(&reply->out, "\r");
    buffer_add(&reply->out, "\n");
}

/* For the one line that is most of what a busy server says: it is written through a cursor, with
 * one check for room. `reply_claim` returns NULL if memory is short. */
static inline char *reply_claim(struct reply *reply, size_t most)
{
    struct buffer *out = &reply->out;
    bool fits = out->capacity - out->length > most || buffer_reserve(out, most);
    return fits ? out->bytes + out->length : NULL;
}

/* Padded, so that it can be copied with neither a loop nor a branch. */
struct word {
    char text[15];
    uint8_t length;
};

#define WORD(literal)                                                                              \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }

/* Writes sizeof *word bytes, of which only the word's own count. */
static inline char *put_word(char *cursor, const struct word *word)
{
    memcpy(cursor, word, sizeof *word);
    return cursor + word->length;
}

static inline char *put(char *cursor, const char *literal)
{
    size_t length = strlen(literal);
    memcpy(cursor, literal, length); // NOLINT(bugprone-not-null-terminated-result): in mid-line
    return cursor + length;
}

static inline void reply_commit(struct reply *reply, const char *cursor)
{
    reply->out.length = (uint32_t)(cursor - reply->out.bytes);
}

/* Appends one item to the list that reply_key began. */
void reply_item(struct reply *reply, const char *item);

/* Writes "-" if the list got no item. */
void reply_end_list(struct reply *reply);

void reply_error(struct reply *reply, const struct refusal *refusal);

/* One '#' line, in human mode only. */
void reply_say(struct reply *reply, const char *format, ...) PRINTF_LIKE(2, 3);

/* A '#' line for each line of `lines`, in human mode only. */
void reply_say_lines(struct reply *reply, const char *lines);

#endif
