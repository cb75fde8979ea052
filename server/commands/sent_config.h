/* CONFIG: a config file that the client sends, a line at a time. */
#ifndef SERVER_COMMANDS_SENT_CONFIG_H
#define SERVER_COMMANDS_SENT_CONFIG_H

#include "server/commands/session.h"

handler on_config;

/* A CONFIG line has been dropped, so the file has a hole in it. */
void sent_config_note_loss(struct session *session);

/* The opponent of `NEW battleship config=sent`, to be released. NULL is a refusal. */
struct opponent *sent_config_read(const struct session *session, struct refusal *why);

#endif
