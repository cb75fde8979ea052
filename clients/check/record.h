/* gridfire check --record: feeds a file of commands, or what a person types, to a recorder. */
#ifndef CLIENTS_CHECK_RECORD_H
#define CLIENTS_CHECK_RECORD_H

#include "clients/common/address.h"

/* `path` may be - for standard input, and `address` NULL for a private server. The transcript goes
 * to stdout, and all else to stderr. Returns the exit code. */
int record_file(const char *path, const struct address *address, int milliseconds);

#endif
