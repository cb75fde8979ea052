/* The readers of replies_target.c that draw on a screen. All that they draw must be harmless. */
#ifndef TESTS_FUZZ_SCREEN_READERS_H
#define TESTS_FUZZ_SCREEN_READERS_H

#include "protocol/base/base.h"

void read_for_play(struct text heading, struct text body);
void read_for_watch(struct text heading, struct text body);

#endif
