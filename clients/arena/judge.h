/* What the arena makes of each thing that happens at a seat: which commands it passes on,
 * rewrites or answers itself, when a game is over, and when and why a bot has failed. */
#ifndef CLIENTS_ARENA_JUDGE_H
#define CLIENTS_ARENA_JUDGE_H

#include "clients/arena/seat.h"

/* From the bot. */
void judge_frame(struct arena_seat *seat, struct frame frame);

/* From the server. */
void judge_reply(struct arena_seat *seat, struct text line);

/* `code` is from bot_process_stop. */
void judge_exit(struct arena_seat *seat, int code);

void judge_timeout(struct arena_seat *seat);

#endif
