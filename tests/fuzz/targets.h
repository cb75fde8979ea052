/* What is fuzzed. Each target aborts if a promise of its module is broken. `make fuzz` builds
 * them with libFuzzer, and replay_test.c runs them on the inputs that are kept in inputs/. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include "protocol/base/text.h"

#include <stdio.h>
#include <stdlib.h>

#define HOLDS(promise)                                                                             \
    ((promise) ? (void)0                                                                           \
               : (fprintf(stderr, "%s:%d: broken: %s\n", __FILE__, __LINE__, #promise), abort()))

void fuzz_framing(struct text input);
void fuzz_commands(struct text input);
void fuzz_config(struct text input);

#endif
