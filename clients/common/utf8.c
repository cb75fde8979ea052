#include "clients/common/utf8.h"

/* The length of the UTF-8 character at the start of `text`, or 0 if there is none (RFC 3629). */
static size_t decode(struct text text, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    *code = (unsigned char)text.start[0];
    if (*code < 0x80)
        return 1;
    size_t length = (size_t)__builtin_clz(~(*code << 24U));
    if (length < 2 || length > 4 || length > text.length)
        return 0;
    *code &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if (((unsigned char)text.start[i] & 0xC0U) != 0x80)
            return 0;
        *code = *code << 6U | ((unsigned char)text.start[i] & 0x3FU);
    }
    bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < least[length] || *code > 0x10FFFF || surrogate ? 0 : length;
}

struct text utf8_take(struct text *text, uint32_t *code)
{
    struct text bytes = {text->start, decode(*text, code)};
    text_skip(text, bytes.length > 0 ? bytes.length : 1);
    if (bytes.length > 0)
        return bytes;
    *code = REPLACEMENT_CHARACTER;
    return text_of("\xEF\xBF\xBD");
}

bool utf8_is_unprintable(uint32_t code)
{
    return code < ' ' || (code >= 0x7F && code < 0xA0) || code == REPLACEMENT_CHARACTER;
}

void utf8_add_printable(struct buffer *out, const char *string)
{
    for (struct text text = text_of(string); text.length > 0;) {
        uint32_t code;
        struct text bytes = utf8_take(&text, &code);
        if (utf8_is_unprintable(code))
            bytes = text_of("?");
        buffer_append(out, bytes.start, bytes.length);
    }
}
