/* Makes any bytes, such as a server's sentence or a bot's output, safe to show. The result is UTF-8
 * with a '?' for each byte that is not UTF-8, and for each character that could act on a terminal
 * or on the text around it: controls (tabs and line breaks too), overrides of the direction of
 * writing, and code points that are no character. */
#ifndef CLIENTS_COMMON_PRINTABLE_H
#define CLIENTS_COMMON_PRINTABLE_H

#include "protocol/base/base.h"

#include <stdio.h>

/* Consumes one character of `text`, which is not empty, and returns the bytes to show for it. If
 * `code` is not NULL, it gets their code point. */
struct text printable_take(struct text *text, int32_t *code);

void printable_add(struct buffer *out, struct text text);

/* Fills `out` with a string, which is cut between two characters if it does not fit. */
void printable_copy(char *out, size_t size, struct text text);

/* Writes the text and a newline. */
void printable_put_line(FILE *file, struct text text);

/* As warnx. */
void printable_warn(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
