/* The files that make up a bot's program: those that its command names, and the code that they
 * import, source or run. They are found by reading, so a name that a bot computes is missed. */
#ifndef CLIENTS_ARENA_BOT_SOURCES_H
#define CLIENTS_ARENA_BOT_SOURCES_H

#include "clients/arena/path_list.h"

/* Regular files, in an order that depends only on their contents. The caller frees the list. */
struct path_list bot_sources_find(const char *command);

#endif
