/* What people type in place of a command, in human and play modes. A phrase never changes the
 * meaning of a line that is a command as it stands. */
#ifndef SERVER_COMMANDS_PHRASES_H
#define SERVER_COMMANDS_PHRASES_H

#include "server/commands/session.h"

/* As command_parse. The command may point into `scratch`. */
bool phrases_parse(const struct session *session, struct text line, struct buffer *scratch,
                   struct command *command, struct refusal *why);

#endif
