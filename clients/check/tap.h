/* Outcomes in the Test Anything Protocol, on stdout. */
#ifndef CLIENTS_CHECK_TAP_H
#define CLIENTS_CHECK_TAP_H

#include "clients/check/outcome.h"

void tap_print_plan(size_t count);

/* `number` counts from 1. A failure is described in comments. */
void tap_print(const struct outcome *outcome, size_t number);

#endif
