/* Guesses what someone meant by a line that is no command. */
#ifndef PROTOCOL_WIRE_SUGGEST_H
#define PROTOCOL_WIRE_SUGGEST_H

#include "protocol/wire/refusal.h"

/* Refuses `line` with ERR_UNKNOWN_COMMAND and the best guess among `verbs`, which ends in NULL.
 * Always false. */
bool refuse_unknown_command(struct text line, const char *const *verbs, struct refusal *why);

#endif
