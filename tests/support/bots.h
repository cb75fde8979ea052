/* Small shell bots in a temporary folder, run as the arena runs them. */
#ifndef TESTS_SUPPORT_BOTS_H
#define TESTS_SUPPORT_BOTS_H

#include "clients/host/host.h"
#include "tests/support/testing.h"

#define BOT_PATIENCE (30 * SECOND)

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A cmocka setup: makes a new empty folder the working directory. */
int enter_new_folder(void **state);

/* Writes an executable file, and the folders on the way to it. */
void write_program(const char *path, const char *content);

/* Prepares a run of these bots, and returns the first, which lasts until the next call. */
struct bot_setup *prepare_bots(const char *const *commands, const char *const *outputs,
                               bool sandbox);

/* The next line that the bot prints, or all up to the end of its output; as from format(). */
const char *line_from_bot(const struct bot_process *process);
const char *output_of_bot(const struct bot_process *process);

/* Runs it to its end, checks its exit code, and returns its output. */
const char *run_bot_to_end(const struct bot_setup *setup, int code);

#endif
