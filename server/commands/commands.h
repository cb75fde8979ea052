/* A line in, a reply out, with no socket. This header is all that it takes to referee:
 *
 *     referee_open, commands_attach, and for each client session_start;
 *     commands_run for each line, and send what is in the session's `reply.out`;
 *     referee_commit before replies that are `unsaved`, and commands_tick by referee_deadline;
 *     session_end, and referee_close.
 */
#ifndef SERVER_COMMANDS_COMMANDS_H
#define SERVER_COMMANDS_COMMANDS_H

#include "protocol/wire/framer.h"
#include "server/commands/session.h"

/* Call it once for an open referee, before any line is run. */
void commands_attach(struct referee *referee, struct transport transport);

/* Reads --players, if it was given: before commands_attach, and whenever it may have changed.
 * False, after a line in the log, if the file is wrong. */
bool commands_read_players(struct referee *referee);

/* Does a bounded share of what is due at `referee->now`. */
void commands_tick(struct referee *referee);

/* Answers a line from the framer, unless it is blank or has to wait. */
void commands_run(struct session *session, struct text line);

/* For a frame that stands for a line which the framer has dropped. `start` is as much of that
 * line as is known. */
void commands_refuse_dropped_line(struct session *session, enum frame_kind kind, struct text start);

#endif
