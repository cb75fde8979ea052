/* Jansson, and what the clients need beyond it: strings of any bytes, and unsigned 64-bit seeds. */
#ifndef CLIENTS_COMMON_JSON_H
#define CLIENTS_COMMON_JSON_H

#include "protocol/base/base.h"

#include <jansson.h>

/* From here on the program exits if Jansson runs out of memory, so that no value is left out. */
void json_exit_without_memory(void);

/* A string, in which each byte that is not UTF-8 becomes U+FFFD. */
json_t *json_of_text(struct text text);

/* A number of nine digits, or null if `value` is not finite. */
json_t *json_of_figure(double value);

/* A seed. It is written as unsigned only under the key "seed". */
json_t *json_of_seed(uint64_t seed);

/* Adds `value` as one line, with its keys in the order in which they were set, and frees it. */
void json_add_line(struct buffer *out, json_t *value);

/* Consumes the object or array that comes next. NULL, with nothing consumed, if there is none. */
json_t *json_take(struct text *rest);

/* A seed in an object from json_take. False if that is no whole number from 0 to 2^64. */
bool json_get_seed(const json_t *object, const char *key, uint64_t *seed);

/* False unless the key holds a whole number, however spelt, from 0 to `most`. */
bool json_get_count(const json_t *object, const char *key, int most, int *count);

#endif
