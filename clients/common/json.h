/* Jansson, and what the clients need beyond it: strings of any bytes, and unsigned 64-bit seeds. */
#ifndef CLIENTS_COMMON_JSON_H
#define CLIENTS_COMMON_JSON_H

#include "protocol/base/base.h"

#include <jansson.h>

/* From here on the program exits if Jansson runs out of memory, so that no value is left out. */
void json_exit_without_memory(void);

/* Returns a string, in which each byte that is not UTF-8 has become U+FFFD. */
json_t *json_of_text(struct text text);

/* Returns a number that is written with nine digits, or null if `value` is not finite. */
json_t *json_of_figure(double value);

/* Returns the number's digits as a string, which no reader rounds. */
json_t *json_of_digits(uint64_t number);

/* Returns a number, or from 2^63 up a string of digits, since Jansson's integers are signed. */
json_t *json_of_seed(uint64_t seed);

/* Adds `value` as one line, with its keys in the order in which they were set, and frees it. */
void json_add_line(struct buffer *out, json_t *value);

/* Consumes the object or array that comes next. If there is none, it consumes nothing and returns
 * NULL. */
json_t *json_take(struct text *rest);

/* Reads a seed, which may be a number or a string. Returns false unless it is whole, and from 0 to
 * 2^64. */
bool json_get_seed(const json_t *object, const char *key, uint64_t *seed);

/* Returns the key's string, or an empty one if it holds none. */
const char *json_get_words(const json_t *object, const char *key);

/* Returns false unless the key holds a whole number, however it is spelled, from 0 to `most`. */
bool json_get_count(const json_t *object, const char *key, int most, int *count);

#endif
