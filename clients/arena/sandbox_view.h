/* Which of the machine's files a sandboxed bot sees, as arguments for bubblewrap.
 *
 * A folder that holds something to hide is rebuilt from its other entries. Unlike a mount over the
 * hidden file, that also holds when the file is created or replaced while the bot runs. */
#ifndef CLIENTS_ARENA_SANDBOX_VIEW_H
#define CLIENTS_ARENA_SANDBOX_VIEW_H

#include "protocol/base/base.h"

/* Appends the arguments, each ended by a NUL. The rest is as for sandbox_plan. */
void sandbox_view_add(struct buffer *arguments, const char *const *commands, int count, int own,
                      const char *const *secrets);

#endif
