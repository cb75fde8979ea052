#include "server/views/paragraph.h"

#include <stdio.h>

enum { WIDTH = 77 };

void paragraph_end(struct paragraph *paragraph)
{
    if (paragraph->length > 0)
        reply_say_in(paragraph->reply, paragraph->style, "%s", paragraph->line);
    paragraph->length = 0;
}

void paragraph_add(struct paragraph *paragraph, const char *format, ...)
{
    char piece[WIDTH - 1];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(piece, sizeof piece, format, arguments);
    va_end(arguments);
    const char *before = paragraph->length > 0 ? " " : "";
    if (paragraph->length + 1 + (int)strlen(piece) > WIDTH) {
        paragraph_end(paragraph);
        before = "  ";
    }
    paragraph->length +=
        snprintf(paragraph->line + paragraph->length,
                 sizeof paragraph->line - (size_t)paragraph->length, "%s%s", before, piece);
}
