/* Free text, such as an opponent's description, as the value of a key. */
#include "protocol/wire/wire.h"

static const char hex_digits[] = "0123456789ABCDEF";

void reply_phrase(struct reply *reply, const char *key, const char *phrase)
{
    /* A dash by itself would be read as an empty text. */
    const char *plain_signs = strcmp(phrase, "-") == 0 ? "" : ".,/-";
    reply_key(reply, key);
    if (phrase[0] == '\0')
        buffer_add(&reply->out, "-");
    for (const char *c = phrase; *c != '\0'; c++) {
        unsigned char byte = (unsigned char)*c;
        if (ascii_is_letter(*c) || ascii_is_digit(*c) || strchr(plain_signs, *c))
            buffer_append(&reply->out, c, 1);
        else if (*c == ' ')
            buffer_add(&reply->out, "_");
        else
            buffer_append(&reply->out, (char[]){':', hex_digits[byte / 16], hex_digits[byte % 16]},
                          3);
    }
}

/* Returns -1 for a character that is no hexadecimal digit. */
static int hex_value(char c)
{
    const char *digit = c != '\0' ? strchr(hex_digits, ascii_upper(c)) : NULL;
    return digit ? (int)(digit - hex_digits) : -1;
}

/* Consumes what stands for one byte. A ':' that begins no code stands for itself. */
static char take_byte(struct text *value)
{
    char first = value->start[0];
    text_skip(value, 1);
    if (first != ':' || value->length < 2)
        return first == '_' ? ' ' : first;
    int high = hex_value(value->start[0]);
    int low = hex_value(value->start[1]);
    if (high < 0 || low < 0)
        return first;
    text_skip(value, 2);
    return (char)(high * 16 + low);
}

void answer_phrase(struct text line, const char *key, char *phrase, size_t size)
{
    struct text value = answer_value(line, key);
    size_t length = 0;
    if (text_is(value, "-"))
        value.length = 0;
    while (value.length > 0 && length + 1 < size)
        phrase[length++] = take_byte(&value);
    phrase[length] = '\0';
}
