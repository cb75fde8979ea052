/* The bot's process, as commands that come and replies that go. */
#ifndef CLIENTS_CONNECT_ATTACHED_BOT_H
#define CLIENTS_CONNECT_ATTACHED_BOT_H

#include "clients/arena/bot_process.h"
#include "clients/common/timeout.h"
#include "protocol/wire/framer.h"

/* How long a bot has to save and exit. */
#define SAVING_TIME (5 * SECOND)

/* Starts zeroed but for `command`, which is as in struct bot_launch. */
struct attached_bot {
    const char *command;
    struct bot_process process;
    struct framer framer;
    char line[LINE_LIMIT];
    char bytes[4096];
    struct text unread;
};

/* A number below 2^31 from the system, for a bot to seed itself with. */
uint32_t attached_bot_draw_seed(void);

/* Exits if the system refuses. */
void attached_bot_start(struct attached_bot *bot);

/* The next frame that is owed a reply, without its comment. False at the end of the bot's output,
 * or of `timeout` if there is one. */
bool attached_bot_read(struct attached_bot *bot, struct frame *frame, struct timeout *timeout);

/* If the bot has gone, the next read finds that out. */
void attached_bot_write(struct attached_bot *bot, struct text lines);

/* As bot_process_stop. A signal handler may call it. */
int attached_bot_stop(struct attached_bot *bot, micros grace);

#endif
