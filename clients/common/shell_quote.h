/* Writes a word so that a shell takes it as it is. */
#ifndef CLIENTS_COMMON_SHELL_QUOTE_H
#define CLIENTS_COMMON_SHELL_QUOTE_H

#include "protocol/base/base.h"

static inline void shell_quote(struct buffer *out, const char *word)
{
    buffer_add(out, "'");
    for (const char *c = word; *c != '\0'; c++)
        buffer_append(out, *c == '\'' ? "'\\''" : c, *c == '\'' ? 4 : 1);
    buffer_add(out, "'");
}

#endif
