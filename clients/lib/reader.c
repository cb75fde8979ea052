/* Turns a server's bytes into whole replies. */
#include "clients/lib/internal.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

struct gridfire_reader {
    enum gridfire_mode mode;
    struct buffer input;
    size_t taken; /* How much of the input has been read. */
    /* The reply so far, as it came. */
    struct buffer text;
    /* Each of its ROW, OK and ERR lines twice: as one string, and then with a NUL for each space.
     * So every word and value is a string too, and lies just behind its line. */
    struct buffer strings;
    struct buffer rows; /* An array of pointers into those. */
    size_t row_count;
    bool is_whole; /* The three buffers hold the reply that was last returned. */
    struct gridfire_reply reply;
    char problem[SENTENCE_SIZE];
};

struct gridfire_reply gridfire_bare_reply(enum gridfire_status status, const char *sentence)
{
    return (struct gridfire_reply){
        .status = status, .word = "", .sentence = sentence, .line = "", .text = ""};
}

void gridfire_make_printable(char *string)
{
    for (; *string != '\0'; string++) {
        if (!ascii_is_printable(*string))
            *string = '?';
    }
}

/* ---- Values ---- */

static const char *value_in(const char *line, const char *key)
{
    size_t length = strlen(line);
    size_t key_length = strlen(key);
    const char *words = line + length + 1;
    for (const char *word = words; word < words + length; word += strlen(word) + 1) {
        if (strncmp(word, key, key_length) == 0 && word[key_length] == '=')
            return word + key_length + 1;
    }
    return "";
}

static long long number_of(const char *value)
{
    char *end;
    errno = 0;
    long long number = strtoll(value, &end, 10);
    return *end == '\0' && errno == 0 ? number : 0;
}

const char *gridfire_get(const struct gridfire_reply *reply, const char *key)
{
    bool has_keys = reply->status != GRIDFIRE_LINE && reply->line[0] == 'O';
    return has_keys ? value_in(reply->line, key) : "";
}

const char *gridfire_row_get(const struct gridfire_reply *reply, size_t row, const char *key)
{
    return row < reply->row_count ? value_in(reply->rows[row], key) : "";
}

long long gridfire_number(const struct gridfire_reply *reply, const char *key)
{
    return number_of(gridfire_get(reply, key));
}

long long gridfire_row_number(const struct gridfire_reply *reply, size_t row, const char *key)
{
    return number_of(gridfire_row_get(reply, row, key));
}

/* ---- The reader ---- */

struct gridfire_reader *gridfire_reader_new(enum gridfire_mode mode)
{
    struct gridfire_reader *reader = calloc(1, sizeof *reader);
    if (reader)
        reader->mode = mode;
    return reader;
}

void gridfire_reader_free(struct gridfire_reader *reader)
{
    if (!reader)
        return;
    buffer_free(&reader->input);
    buffer_free(&reader->text);
    buffer_free(&reader->strings);
    buffer_free(&reader->rows);
    free(reader);
}

void gridfire_reader_reset(struct gridfire_reader *reader)
{
    buffer_free(&reader->input);
    reader->taken = 0;
    reader->is_whole = true;
    reader->text.failed = reader->strings.failed = reader->rows.failed = false;
    reader->problem[0] = '\0';
}

void gridfire_reader_feed(struct gridfire_reader *reader, const char *bytes, size_t count)
{
    if (reader->problem[0] != '\0' || count == 0)
        return;
    if (reader->taken == reader->input.length)
        reader->input.length = 0;
    else
        buffer_consume(&reader->input, reader->taken);
    reader->taken = 0;
    buffer_append(&reader->input, bytes, count);
}

static const struct gridfire_reply *give_up(struct gridfire_reader *reader, const char *why)
{
    if (why != reader->problem)
        snprintf(reader->problem, sizeof reader->problem, "%s", why);
    reader->reply = gridfire_bare_reply(GRIDFIRE_CLOSED, reader->problem);
    return &reader->reply;
}

static const struct gridfire_reply *refuse_foreign(struct gridfire_reader *reader, struct text line)
{
    bool is_long = line.length > QUOTE_LIMIT;
    snprintf(reader->problem, sizeof reader->problem,
             "this is no Gridfire server: it said '%.*s%s'",
             is_long ? QUOTE_LIMIT : (int)line.length, line.start, is_long ? "..." : "");
    gridfire_make_printable(reader->problem);
    return give_up(reader, reader->problem);
}

static bool has_prefix(struct text line, const char *prefix)
{
    return line.length >= strlen(prefix) && memcmp(line.start, prefix, strlen(prefix)) == 0;
}

/* Whether that byte is a control character of ASCII, or a part of one from U+0080 to U+009F. */
static bool is_control(struct text line, size_t at)
{
    const unsigned char *bytes = (const unsigned char *)line.start;
    if (bytes[at] < 0x80)
        return !ascii_is_printable(line.start[at]);
    if (bytes[at] == 0xC2)
        return at + 1 < line.length && bytes[at + 1] >= 0x80 && bytes[at + 1] <= 0x9F;
    return at > 0 && bytes[at - 1] == 0xC2 && bytes[at] <= 0x9F;
}

static void add_strings(struct buffer *strings, struct text line)
{
    if (!buffer_reserve(strings, 2 * (line.length + 1)))
        return;
    char *whole = strings->bytes + strings->length;
    char *words = whole + line.length + 1;
    for (size_t i = 0; i < line.length; i++) {
        whole[i] = is_control(line, i) ? '?' : line.start[i];
        words[i] = whole[i] == ' ' ? '\0' : whole[i];
    }
    whole[line.length] = words[line.length] = '\0';
    strings->length += (uint32_t)(2 * (line.length + 1));
}

static bool is_short_of_memory(const struct gridfire_reader *reader)
{
    return reader->input.failed || reader->text.failed || reader->strings.failed ||
           reader->rows.failed;
}

static const struct gridfire_reply *finish_reply(struct gridfire_reader *reader)
{
    const char *line = reader->strings.bytes;
    for (size_t i = 0; i < reader->row_count && !is_short_of_memory(reader); i++) {
        buffer_append(&reader->rows, (const char *)&line, sizeof line);
        line += 2 * (strlen(line) + 1);
    }
    if (is_short_of_memory(reader))
        return give_up(reader, "out of memory");
    bool is_ok = line[0] == 'O';
    size_t word_at = is_ok ? strlen("OK ") : strlen("ERR ");
    const char *word = line + strlen(line) + 1 + word_at;
    const char *rest = line + word_at + strlen(word);
    reader->text.bytes[reader->text.length] = '\0';
    reader->is_whole = true;
    reader->reply = (struct gridfire_reply){.status = is_ok ? GRIDFIRE_OK : GRIDFIRE_ERR,
                                            .word = word,
                                            .sentence = is_ok ? "" : rest + strspn(rest, " "),
                                            .line = line,
                                            .rows = (const char *const *)(void *)reader->rows.bytes,
                                            .row_count = reader->row_count,
                                            .text = reader->text.bytes,
                                            .text_length = reader->text.length};
    return &reader->reply;
}

static const struct gridfire_reply *finish_raw_line(struct gridfire_reader *reader,
                                                    struct text with_ending, struct text line)
{
    buffer_append(&reader->text, with_ending.start, with_ending.length);
    buffer_append(&reader->strings, line.start, line.length);
    if (is_short_of_memory(reader))
        return give_up(reader, "out of memory");
    reader->text.bytes[with_ending.length] = reader->strings.bytes[line.length] = '\0';
    reader->is_whole = true;
    reader->reply = gridfire_bare_reply(GRIDFIRE_LINE, "");
    reader->reply.line = reader->strings.bytes;
    reader->reply.text = reader->text.bytes;
    reader->reply.text_length = with_ending.length;
    return &reader->reply;
}

/* Returns the reply if this line ends it. */
static const struct gridfire_reply *take_line(struct gridfire_reader *reader,
                                              struct text with_ending)
{
    struct text line = {with_ending.start, with_ending.length - 1};
    if (line.length > 0 && line.start[line.length - 1] == '\r')
        line.length--;
    if (reader->is_whole) {
        reader->text.length = reader->strings.length = reader->rows.length = 0;
        reader->row_count = 0;
        reader->is_whole = false;
    }
    if (reader->mode == GRIDFIRE_RAW)
        return finish_raw_line(reader, with_ending, line);
    bool is_remark = has_prefix(line, "#");
    bool is_row = has_prefix(line, "ROW ");
    if (!is_remark && !is_row && !has_prefix(line, "OK ") && !has_prefix(line, "ERR "))
        return refuse_foreign(reader, line);
    if (reader->text.length + with_ending.length > GRIDFIRE_REPLY_LIMIT)
        return give_up(reader, "the server's reply is too long");
    if (!is_remark || reader->mode == GRIDFIRE_HUMAN)
        buffer_append(&reader->text, with_ending.start, with_ending.length);
    if (is_remark)
        return NULL;
    add_strings(&reader->strings, line);
    reader->row_count += is_row;
    return is_row ? NULL : finish_reply(reader);
}

const struct gridfire_reply *gridfire_reader_next(struct gridfire_reader *reader)
{
    if (reader->problem[0] != '\0')
        return give_up(reader, reader->problem);
    while (!is_short_of_memory(reader)) {
        struct text rest = buffer_text(&reader->input);
        text_skip(&rest, reader->taken);
        const char *end = memchr(rest.start, '\n', rest.length);
        size_t length = end ? (size_t)(end - rest.start) + 1 : rest.length;
        if (length > GRIDFIRE_LINE_LIMIT)
            return give_up(reader, "the server's reply is too long");
        if (!end)
            return NULL;
        reader->taken += length;
        const struct gridfire_reply *reply = take_line(reader, (struct text){rest.start, length});
        if (reply)
            return reply;
    }
    return give_up(reader, "out of memory");
}
