/* Passes commands from a file or a program on to a server, one clean line for each reply. */
#ifndef CLIENTS_COMMON_OUTBOX_H
#define CLIENTS_COMMON_OUTBOX_H

#include "protocol/base/base.h"
#include "protocol/wire/framer.h"

/* Appends a FRAME_LINE or FRAME_TOO_LONG to `out`, in a form that the server answers exactly
 * once. False, with nothing appended, for a frame that would get no reply. */
bool outbox_add(struct buffer *out, struct frame frame);

#endif
