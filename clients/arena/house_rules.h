/* What the arena makes of each thing that happens in a booth: which commands it passes on,
 * rewrites or answers itself, when a game is over, and when and why a bot has failed. */
#ifndef CLIENTS_ARENA_HOUSE_RULES_H
#define CLIENTS_ARENA_HOUSE_RULES_H

#include "clients/arena/booth.h"

/* From the bot. */
void house_rule_on_frame(struct booth *booth, struct frame frame);

/* From the server. */
void house_rule_on_reply(struct booth *booth, struct text line);

/* `code` is from bot_process_stop. */
void house_rule_on_exit(struct booth *booth, int code);

void house_rule_on_timeout(struct booth *booth);

#endif
