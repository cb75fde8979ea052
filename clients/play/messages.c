#include "clients/play/messages.h"

#include <stdarg.h>
#include <stdio.h>

static void add_line(struct messages *messages, enum tone tone, struct text text)
{
    if (messages->count == MESSAGE_LINES)
        memmove(messages->shown, messages->shown + 1,
                (size_t)--messages->count * sizeof(struct message));
    struct message *line = &messages->shown[messages->count++];
    *line = (struct message){.tone = tone};
    for (size_t i = 0; i < text.length; i++)
        line->text[i] = ascii_is_printable(text.start[i]) ? text.start[i] : '?';
}

static size_t length_that_fits(struct text text)
{
    if (text.length <= MESSAGE_WIDTH)
        return text.length;
    for (size_t length = MESSAGE_WIDTH; length > 0; length--)
        if (text.start[length] == ' ')
            return length;
    return MESSAGE_WIDTH;
}

void messages_add(struct messages *messages, enum tone tone, const char *format, ...)
{
    char whole[MESSAGE_WIDTH * (MESSAGE_LINES - 1)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(whole, sizeof whole, format, arguments);
    va_end(arguments);
    for (struct text rest = text_of(whole); rest.length > 0; text_skip_blanks(&rest)) {
        size_t length = length_that_fits(rest);
        add_line(messages, tone, (struct text){rest.start, length});
        text_skip(&rest, length);
    }
}
