/* Guesses what someone meant by a line that is no command. */
#ifndef PROTOCOL_SUGGEST_H
#define PROTOCOL_SUGGEST_H

#include "protocol/refusal.h"

/* Refuses `line` with ERR_UNKNOWN_COMMAND and the best guess. Always false. */
bool refuse_unknown_command(struct text line, struct refusal *why);

#endif
