/* The options on a transcript's "# server:" lines. Blanks separate words, except between single
 * or double quotes. Nothing else is special, and nothing is expanded. */
#ifndef CLIENTS_CHECK_SERVER_OPTIONS_H
#define CLIENTS_CHECK_SERVER_OPTIONS_H

#include "clients/check/outcome.h"

enum { SERVER_WORD_LIMIT = 24, SERVER_BYTE_LIMIT = 8192 };

/* Starts zeroed. It points into itself, so it cannot be copied. */
struct server_options {
    const char *words[SERVER_WORD_LIMIT + 1]; /* ends in NULL */
    size_t count;
    char bytes[SERVER_BYTE_LIMIT];
    size_t length;
    int line; /* of the last "# server:", or 0 */
};

bool server_options_are_on(struct text line);

/* Adds the options of `line`, if it has any. `number` is the line's, for a failure. */
bool server_options_add(struct server_options *options, struct text line, int number,
                        struct outcome *outcome);

#endif
