/* What the manual has a server say of a naive referee's game. Each text lasts until the next. */
#ifndef TESTS_SUPPORT_NAIVE_REPLIES_H
#define TESTS_SUPPORT_NAIVE_REPLIES_H

#include "tests/support/naive.h"

const char *naive_fire_reply(const struct naive *game, int side);
const char *naive_history(const struct naive *game, int side);
const char *naive_export(const struct naive *game, int side);

/* The keys of STATUS from `shots` to `target`; and the value of `pending`. */
const char *naive_status(const struct naive *game, int side);
const char *naive_pending(const struct naive *game, int side);

/* The rows of REVEAL for the side's own fleet, and those of WATCH. */
const char *naive_fleet(const struct naive *game, int side);
const char *naive_watch(const struct naive *game, int after);

const char *naive_state(const struct naive *game, int side);

/* " due=N" if there are salvos. It leaves the other texts alone. */
const char *naive_due_key(const struct naive *game, int side);

#endif
