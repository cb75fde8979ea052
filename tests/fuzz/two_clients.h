/* Runs lines from two clients on a small server. Every command must get exactly one well-formed
 * reply, and every commit must succeed.
 *
 * An input that starts with '!' has a players file: a (an admin), b and c, each its own key. At the
 * start of a line, in this order: '@' switches client, '+' lets time pass, each '.' is a turn of
 * the loop, and '=' adds the id of the latest game, which a fuzzer could never guess; alone, it
 * resumes that. */
#ifndef TESTS_FUZZ_TWO_CLIENTS_H
#define TESTS_FUZZ_TWO_CLIENTS_H

#include "server/commands/commands.h"

/* `data_path` may be NULL. False if the server refuses that file. */
bool two_clients_run(const char *data_path, struct text input);

#endif
