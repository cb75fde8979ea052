#include "clients/arena/quoting.h"

#include <math.h>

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

static bool is_control(uint32_t code)
{
    return code < ' ' || (code >= 0x7F && code < 0xA0);
}

void quote_json(struct buffer *out, struct text text)
{
    buffer_add(out, "\"");
    while (text.length > 0) {
        uint32_t code;
        size_t length = decode(text, &code);
        if (length == 0 || is_control(code))
            buffer_printf(out, "\\u%04x", length == 0 ? 0xFFFD : code);
        else if (code == '"' || code == '\\')
            buffer_printf(out, "\\%c", (char)code);
        else
            buffer_append(out, text.start, length);
        text_skip(&text, length > 0 ? length : 1);
    }
    buffer_add(out, "\"");
}

void quote_json_field(struct buffer *out, const char *key, double value)
{
    if (isfinite(value))
        buffer_printf(out, ",\"%s\":%.9g", key, value);
    else
        buffer_printf(out, ",\"%s\":null", key);
}

void quote_plain(struct buffer *out, const char *string)
{
    for (struct text text = text_of(string); text.length > 0;) {
        uint32_t code;
        size_t length = decode(text, &code);
        if (length == 0 || is_control(code))
            buffer_add(out, "?");
        else
            buffer_append(out, text.start, length);
        text_skip(&text, length > 0 ? length : 1);
    }
}
