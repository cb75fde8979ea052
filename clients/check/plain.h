/* Outcomes as lines for people. */
#ifndef CLIENTS_CHECK_PLAIN_H
#define CLIENTS_CHECK_PLAIN_H

#include "clients/check/outcome.h"

/* To stdout; but a fault with the file as a whole goes to stderr. */
void plain_print(const struct outcome *outcome);

/* A failure, to stderr. */
void plain_warn(const struct outcome *outcome);

#endif
