/* Plays one transcript against a server. clients/README.md gives the format. */
#ifndef CLIENTS_CHECK_TRANSCRIPT_H
#define CLIENTS_CHECK_TRANSCRIPT_H

#include "clients/check/outcome.h"
#include "clients/common/address.h"

/* Stops at the first fault, which goes into `outcome`. */
void transcript_run(struct text transcript, const struct address *address, int milliseconds,
                    struct outcome *outcome);

#endif
