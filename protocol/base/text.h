/* Slices of bytes, read as words, numbers and names. A NUL is a byte like any other. */
#ifndef PROTOCOL_BASE_TEXT_H
#define PROTOCOL_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_at, first) __attribute__((format(printf, format_at, first)))

enum { NAME_LIMIT = 32, QUOTE_LIMIT = 24 };

struct text {
    const char *start;
    size_t length;
};

/* The name of a player, an opponent or a room, in lower case. Empty means none. */
struct name {
    char text[NAME_LIMIT + 1];
};

struct quote {
    char text[QUOTE_LIMIT + sizeof "..."];
};

static inline struct text text_of(const char *string)
{
    return (struct text){string, strlen(string)};
}

static inline void text_skip(struct text *text, size_t count)
{
    text->start += count;
    text->length -= count;
}

/* The first byte, or NUL if there is none. */
static inline char text_peek(struct text text)
{
    return text.length > 0 ? text.start[0] : '\0';
}

/* Unlike <ctype.h>, these do not change with the locale. */
static inline char ascii_lower(char c)
{
    return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

static inline char ascii_upper(char c)
{
    return c >= 'a' && c <= 'z' ? (char)(c - 'a' + 'A') : c;
}

static inline bool ascii_is_letter(char c)
{
    return ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z';
}

static inline bool ascii_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool ascii_is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool ascii_is_printable(char c)
{
    return c >= ' ' && c <= '~';
}

static inline void text_skip_blanks(struct text *text)
{
    while (ascii_is_blank(text_peek(*text)))
        text_skip(text, 1);
}

/* Consumes `wanted` if it comes next. */
static inline bool text_take(struct text *text, char wanted)
{
    if (text->length == 0 || text->start[0] != wanted)
        return false;
    text_skip(text, 1);
    return true;
}

/* Consumes the next word and the blanks around it. The word is empty at the end. */
struct text text_take_word(struct text *rest);

/* Consumes a run of letters, which may be empty. */
struct text text_take_letters(struct text *rest);

/* Consumes all before the first `separator`, or all there is, and drops the separator. */
struct text text_take_until(struct text *rest, char separator);

/* Consumes a line and its LF, CR LF or CR. */
struct text text_take_line(struct text *rest);

/* The text without the UTF-8 byte-order mark that it may start with. */
struct text text_without_bom(struct text text);

static inline void text_skip_byte_order_mark(struct text *text)
{
    *text = text_without_bom(*text);
}

/* The length in bytes of the odd space that the text starts with, or 0. Odd spaces are the no-break
 * spaces that come with text pasted from a web page or saved by a spreadsheet: U+00A0, U+2007 and
 * U+202F, and the single byte A0 of Latin-1. That byte also ends some UTF-8 characters, so ask only
 * where a character starts. */
size_t odd_space_length(struct text text);

static inline struct text text_trim(struct text text)
{
    text_skip_blanks(&text);
    while (text.length > 0 && ascii_is_blank(text.start[text.length - 1]))
        text.length--;
    return text;
}

/* A line without its comment and the blanks around what remains. */
struct text text_without_comment(struct text line);

/* Both ignore letter case. */
bool text_starts_with(struct text text, const char *prefix);

static inline bool text_is(struct text text, const char *word)
{
    size_t i = 0;
    while (i < text.length && word[i] != '\0' && ascii_lower(text.start[i]) == ascii_lower(word[i]))
        i++;
    return i == text.length && word[i] == '\0';
}

/* Digits only: no sign, no blanks, no overflow. */
bool text_to_number(struct text text, uint64_t *number);

/* Accepts [A-Za-z0-9_][A-Za-z0-9_.-]{0,31}. */
bool text_to_name(struct text text, struct name *name);

static inline bool names_match(const struct name *one, const struct name *other)
{
    return strcmp(one->text, other->text) == 0;
}

static inline size_t name_hash(const struct name *name)
{
    size_t hash = 0;
    for (const char *c = name->text; *c != '\0'; c++)
        hash = hash * 31 + (unsigned char)*c;
    return hash;
}

/* A stranger's text made safe to show: cut short, with '?' for all but printable ASCII. */
struct quote text_quote(struct text text);

#endif
