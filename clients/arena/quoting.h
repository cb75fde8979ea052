/* Any bytes, made fit for JSON or for a terminal. */
#ifndef CLIENTS_ARENA_QUOTING_H
#define CLIENTS_ARENA_QUOTING_H

#include "protocol/base/buffer.h"

/* A JSON string, in which each byte that is not UTF-8 becomes U+FFFD. */
void quote_json(struct buffer *out, struct text text);

/* `,"key":value`, with null for a value that is not finite. */
void quote_json_field(struct buffer *out, const char *key, double value);

/* The text with '?' for each control character, and each byte that is not UTF-8. */
void quote_plain(struct buffer *out, const char *string);

#endif
