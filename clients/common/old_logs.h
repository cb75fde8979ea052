/* All that is known of the arena's logs as earlier releases wrote them. A line is converted as it
 * is read, so no other code need know which release it came from. */
#ifndef CLIENTS_COMMON_OLD_LOGS_H
#define CLIENTS_COMMON_OLD_LOGS_H

#include "protocol/base/base.h"

#include <jansson.h>

/* Reads a line that Jansson refused, with these `flags`, for the numeric overflow in `error`.
 * Returns NULL if that does not help. Either way, `error` is filled in again. */
json_t *old_log_load_wide_seed(struct text text, size_t flags, json_error_t *error);

/* Whether a solo game is so old that a run must use neither its result nor its seed. */
bool old_log_is_unusable(const json_t *solo);

/* Gives a duel the `limits` and the two `programs` of the present run, if it is so old that it has
 * none of its own. */
void old_log_complete_duel(json_t *duel, json_t *limits, const json_t *programs);

#endif
