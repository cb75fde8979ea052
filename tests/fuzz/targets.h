/* What is fuzzed. Each target aborts if a promise of its modules is broken. `make fuzz` builds
 * them with libFuzzer, and replay_test.c runs each on the inputs that are kept in inputs/TARGET. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include "protocol/base/base.h"

void fuzz_framing(struct text input);
void fuzz_commands(struct text input);
void fuzz_config(struct text input);
void fuzz_files(struct text input);
void fuzz_logs(struct text input);
void fuzz_replies(struct text input);
void fuzz_store(struct text input);

#endif
