/* Plays one transcript against a server. clients/README.md gives the format. */
#ifndef CLIENTS_CHECK_TRANSCRIPT_H
#define CLIENTS_CHECK_TRANSCRIPT_H

#include "clients/common/address.h"
#include "protocol/base/text.h"

/* Prints the first mismatch as `path`:LINE, and returns the exit code that it deserves. */
int transcript_run(const char *path, struct text transcript, const struct address *address,
                   int milliseconds);

#endif
