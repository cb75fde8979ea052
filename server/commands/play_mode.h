/* Play mode's own conversation: the menu, its questions, and the prompt that ends each reply. */
#ifndef SERVER_COMMANDS_PLAY_MODE_H
#define SERVER_COMMANDS_PLAY_MODE_H

#include "server/commands/session.h"

/* Enters the mode, or shows the menu again. */
bool play_mode_enter(struct session *session, struct refusal *why);

/* Looks at a line first. True if that has dealt with it; otherwise `*line` is to be run, and may
 * now point into `scratch`. */
bool play_mode_take_line(struct session *session, struct text *line, struct buffer *scratch);

/* Whether to run a command now. If not, it has asked a question, or said why not. A NEW gets
 * the player's name. */
bool play_mode_allows(struct session *session, struct command *command, struct text line);

/* Says what is wanted next. Harmless in other modes. */
void play_mode_prompt(struct session *session);

#endif
