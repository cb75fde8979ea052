/* Names the characters that make two lines differ although they look the same. */
#include "clients/check/internal.h"

#include <utf8proc.h>

enum { NAMED_LIMIT = 3 };

static const char *name_of(int32_t code)
{
    static const struct {
        int32_t first, last;
        const char *name;
    } names[] = {
        {0x0000, 0x0000, "a NUL"},
        {0x0009, 0x0009, "a tab"},
        {0x000D, 0x000D, "a carriage return"},
        {0x001B, 0x001B, "an escape"},
        {0x00A0, 0x00A0, "a no-break space"},
        {0x00AD, 0x00AD, "a soft hyphen"},
        {0x0391, 0x03C9, "a Greek letter"},
        {0x0400, 0x0481, "a Cyrillic letter"},
        {0x200B, 0x200B, "a zero-width space"},
        {0x200C, 0x200C, "a zero-width non-joiner"},
        {0x200D, 0x200D, "a zero-width joiner"},
        {0x2010, 0x2015, "a typographic dash"},
        {0x2018, 0x201F, "a typographic quote"},
        {0x2026, 0x2026, "an ellipsis in one character"},
        {0x202F, 0x202F, "a narrow no-break space"},
        {0x2212, 0x2212, "a typographic minus"},
        {0xFEFF, 0xFEFF, "a byte-order mark"},
        {0xFF01, 0xFF5E, "a full-width character"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (code >= names[i].first && code <= names[i].last)
            return names[i].name;
    }
    switch (utf8proc_category(code)) {
    case UTF8PROC_CATEGORY_CC:
        return "a control character";
    case UTF8PROC_CATEGORY_CF:
        return "an invisible character";
    case UTF8PROC_CATEGORY_ZS:
        return "an unusual space";
    case UTF8PROC_CATEGORY_MN:
        return "a combining mark";
    default:
        return "a character that is not ASCII";
    }
}

/* Consumes one character. For a byte that is not UTF-8, the code is -1. */
static struct text take_character(struct text *text, int32_t *code)
{
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text->start,
                                               (utf8proc_ssize_t)text->length, code);
    struct text bytes = {text->start, length > 0 ? (size_t)length : 1};
    text_skip(text, bytes.length);
    return bytes;
}

static void add_note(struct outcome *outcome, const char *what, size_t column, struct text bytes,
                     int32_t code)
{
    char note[160];
    if (code < 0)
        snprintf(note, sizeof note, "%s has the byte 0x%02X, which is not UTF-8, at character %zu",
                 what, (unsigned char)bytes.start[0], column);
    else
        snprintf(note, sizeof note, "%s has %s (U+%04X) at character %zu", what, name_of(code),
                 (unsigned)code, column);
    outcome_add_detail(outcome, "note:", text_of(note));
}

/* Controls, spaces, marks and the like, which leave little or no trace in a terminal. */
static bool is_hard_to_see(int32_t code)
{
    return code < 0 || strchr("CMZ", utf8proc_category_string(code)[0]);
}

/* Each kind has its own limit, or a word in another alphabet would hide a zero-width space. */
void characters_name_odd(struct outcome *outcome, const char *what, struct text text)
{
    int32_t previous = ' ';
    int visible = 0, invisible = 0;
    for (size_t column = 1; text.length > 0; column++) {
        int32_t code;
        struct text bytes = take_character(&text, &code);
        if (ascii_is_printable(bytes.start[0]) || code == previous)
            continue;
        int *named = is_hard_to_see(code) ? &invisible : &visible;
        if (*named == NAMED_LIMIT)
            continue;
        add_note(outcome, what, column, bytes, code);
        previous = code;
        ++*named;
    }
}
