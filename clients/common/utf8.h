/* Any bytes, such as a bot's name or output, made into UTF-8. */
#ifndef CLIENTS_COMMON_UTF8_H
#define CLIENTS_COMMON_UTF8_H

#include "protocol/base/base.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD };

/* Consumes a character of `text`, which is not empty, and returns its bytes and its `code`. A byte
 * that is not UTF-8 counts as REPLACEMENT_CHARACTER. */
struct text utf8_take(struct text *text, uint32_t *code);

/* Whether the character is a control, or stands for a byte that was not UTF-8. */
bool utf8_is_unprintable(uint32_t code);

/* Adds the string with '?' for each such character, for a terminal. */
void utf8_add_printable(struct buffer *out, const char *string);

#endif
