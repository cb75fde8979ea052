/* Pieces of text for people, put on as many lines as 80 columns need. */
#ifndef SERVER_VIEWS_PARAGRAPH_H
#define SERVER_VIEWS_PARAGRAPH_H

#include "protocol/wire/reply.h"

/* Give it `reply`, and a `style` if it is not plain. */
struct paragraph {
    struct reply *reply;
    enum style style;
    int length;
    char line[80];
};

/* A piece is kept in one line, and follows the one before after a blank. */
void paragraph_add(struct paragraph *paragraph, const char *format, ...) PRINTF_LIKE(2, 3);
void paragraph_end(struct paragraph *paragraph);

#endif
