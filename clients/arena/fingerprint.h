/* Tells whether a bot is still the program that played a logged game. It guards against mistakes,
 * not against forgery. */
#ifndef CLIENTS_ARENA_FINGERPRINT_H
#define CLIENTS_ARENA_FINGERPRINT_H

#include <stdint.h>

/* A hash of the command's text, of the programs that it names, and of the code that those use, up
 * to 1,000 files and 256 MiB of each. Dates, places and data files have no part in it. */
uint64_t bot_fingerprint(const char *command);

#endif
