/* Runs code that may print, or exit with a message, as if it were a process of its own. A real one
 * for each input would be slow, and would hide its coverage from libFuzzer.
 *
 * Each message must be harmless to a terminal. The code finds no file outside the scratch folder,
 * and its pauses take no time. */
#ifndef TESTS_FUZZ_MOCK_PROCESS_H
#define TESTS_FUZZ_MOCK_PROCESS_H

#include "protocol/base/base.h"

enum { RETURNED = -1, MOST_ARGUMENTS = 48 };

/* Returns RETURNED, or the exit code. After an exit, all that `body` allocated has been freed. */
int process_run(void (*body)(void *argument), void *argument);

/* Likewise, with `input` as its stdin. Its stdout is added to `output`, unless that is NULL. */
int process_run_with(struct text input, struct buffer *output, void (*body)(void *argument),
                     void *argument);

/* It points into itself, so it cannot be copied. */
struct arguments {
    int count;
    char *values[MOST_ARGUMENTS + 1];
    char bytes[2048];
};

/* Makes a command line of as many of the words as fit, and readies getopt for it. */
void arguments_split(struct arguments *arguments, struct text words, char separator);

#endif
