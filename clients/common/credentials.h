/* A player's name and key. A key comes from a file or the environment, and never from the command
 * line, which every process can read. */
#ifndef CLIENTS_COMMON_CREDENTIALS_H
#define CLIENTS_COMMON_CREDENTIALS_H

#include "protocol/wire/wire.h"

/* For a getopt_long table, and for a usage text. */
// clang-format off
#define KEY_FILE_OPTION {"key-file", required_argument, NULL, 'K'}
// clang-format on
#define KEY_FILE_USAGE                                                                             \
    "  --key-file F  log in with its NAME KEY (else $GRIDFIRE_NAME and $GRIDFIRE_KEY)\n"

/* Either may be empty; a key never comes without a name. */
struct credentials {
    struct name name;
    char key[KEY_LIMIT + 1];
};

/* From `key_file`, or if that is NULL from the environment. It exits on what will not do, with a
 * message that quotes nothing. No program that this one starts inherits the key. */
struct credentials credentials_find(const char *key_file);

#endif
