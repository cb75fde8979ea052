/* Writes the server's lines. An OK or a ROW is begun, given its keys, and ended:
 *
 *     reply_ok(reply, "hit");
 *     reply_text(reply, "cell", "B3");
 *     reply_end(reply);
 */
#ifndef PROTOCOL_WIRE_REPLY_H
#define PROTOCOL_WIRE_REPLY_H

#include "protocol/base/base.h"
#include "protocol/wire/refusal.h"

enum mode { MODE_HUMAN, MODE_SCRIPT, MODE_PLAY };

/* Colours, which only play mode shows. The later ones are for a board's cells. */
enum style {
    STYLE_PLAIN,
    STYLE_STRONG,
    STYLE_GOOD,
    STYLE_BAD,
    STYLE_WATER,
    STYLE_MISS,
    STYLE_SHIP,
    STYLE_HIT,
    STYLE_POSSIBLE,
    STYLE_LIKELY,
};

struct reply {
    struct buffer out;
    uint32_t line_start; /* of the OK or ROW that is being written */
    bool human;          /* sentences and pictures are wanted */
    bool play;           /* and nothing else, with no '#' */
    bool at_prompt;
    bool wants_crlf; /* not honoured in script mode */
};

void reply_set_mode(struct reply *reply, enum mode mode);

/* Begins an OK or a ROW whose first word the caller writes. */
static inline void reply_begin(struct reply *reply)
{
    reply->line_start = reply->out.length;
}

static inline void reply_ok(struct reply *reply, const char *word)
{
    reply_begin(reply);
    buffer_add(&reply->out, "OK ");
    buffer_add(&reply->out, word);
}

static inline void reply_row(struct reply *reply)
{
    reply_begin(reply);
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

void reply_end_for_people(struct reply *reply);

/* Play mode takes the line back. */
static inline void reply_end(struct reply *reply)
{
    if (reply->human)
        reply_end_for_people(reply);
    else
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

/* One '#' line. Script mode leaves it out, and play mode wraps it to fit the screen. */
void reply_say(struct reply *reply, const char *format, ...) PRINTF_LIKE(2, 3);
void reply_say_in(struct reply *reply, enum style style, const char *format, ...) PRINTF_LIKE(3, 4);

/* Likewise for each line of `lines`. */
void reply_say_lines(struct reply *reply, const char *lines);

/* What switches to that style within a line, which must end in STYLE_PLAIN. */
const char *reply_style(const struct reply *reply, enum style style);

/* For play mode only: a question, with no line ending. */
void reply_prompt(struct reply *reply, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
