#include "protocol/base/text.h"

static struct text take_bytes(struct text *rest, size_t count)
{
    struct text taken = {rest->start, count};
    text_skip(rest, count);
    return taken;
}

struct text text_take_word(struct text *rest)
{
    struct text ahead = *rest; /* a copy can stay in registers */
    text_skip_blanks(&ahead);
    size_t length = 0;
    while (length < ahead.length && !ascii_is_blank(ahead.start[length]))
        length++;
    struct text word = take_bytes(&ahead, length);
    text_skip_blanks(&ahead);
    *rest = ahead;
    return word;
}

struct text text_take_letters(struct text *rest)
{
    size_t length = 0;
    while (length < rest->length && ascii_is_letter(rest->start[length]))
        length++;
    return take_bytes(rest, length);
}

struct text text_take_until(struct text *rest, char separator)
{
    const char *found = rest->length > 0 ? memchr(rest->start, separator, rest->length) : NULL;
    struct text taken = take_bytes(rest, found ? (size_t)(found - rest->start) : rest->length);
    text_take(rest, separator);
    return taken;
}

struct text text_take_line(struct text *rest)
{
    size_t length = 0;
    while (length < rest->length && rest->start[length] != '\n' && rest->start[length] != '\r')
        length++;
    struct text line = take_bytes(rest, length);
    text_take(rest, '\r');
    text_take(rest, '\n');
    return line;
}

struct text text_without_bom(struct text text)
{
    static const char mark[] = "\xEF\xBB\xBF";
    if (text_starts_with(text, mark))
        text_skip(&text, sizeof mark - 1);
    return text;
}

size_t odd_space_length(struct text text)
{
    static const char *const spaces[] = {"\xC2\xA0", "\xE2\x80\x87", "\xE2\x80\xAF", "\xA0"};
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        if (text_starts_with(text, spaces[i]))
            return strlen(spaces[i]);
    }
    return 0;
}

struct text text_without_comment(struct text line)
{
    const char *mark = line.length > 0 ? memchr(line.start, '#', line.length) : NULL;
    return text_trim((struct text){line.start, mark ? (size_t)(mark - line.start) : line.length});
}

bool text_starts_with(struct text text, const char *prefix)
{
    for (size_t i = 0; prefix[i] != '\0'; i++) {
        if (i == text.length || ascii_lower(text.start[i]) != ascii_lower(prefix[i]))
            return false;
    }
    return true;
}

bool text_to_number(struct text text, uint64_t *number)
{
    uint64_t value = 0;
    for (size_t i = 0; i < text.length; i++) {
        uint64_t digit = (uint64_t)(text.start[i] - '0');
        if (!ascii_is_digit(text.start[i]) || value > (UINT64_MAX - digit) / 10)
            return false;
        value = value * 10 + digit;
    }
    *number = value;
    return text.length > 0;
}

bool text_to_name(struct text text, struct name *name)
{
    if (text.length == 0 || text.length > NAME_LIMIT)
        return false;
    struct name result = {{0}};
    for (size_t i = 0; i < text.length; i++) {
        char c = text.start[i];
        bool inner_mark = i > 0 && (c == '.' || c == '-');
        if (!ascii_is_letter(c) && !ascii_is_digit(c) && c != '_' && !inner_mark)
            return false;
        result.text[i] = ascii_lower(c);
    }
    *name = result;
    return true;
}

struct quote text_quote(struct text text)
{
    struct quote quote = {{0}};
    size_t length = text.length < QUOTE_LIMIT ? text.length : QUOTE_LIMIT;
    for (size_t i = 0; i < length; i++) {
        char c = text.start[i];
        quote.text[i] = ascii_is_blank(c) ? ' ' : ascii_is_printable(c) ? c : '?';
    }
    if (length < text.length)
        memcpy(quote.text + length, "...", sizeof "...");
    return quote;
}
