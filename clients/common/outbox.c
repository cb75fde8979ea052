#include "clients/common/outbox.h"

#include "protocol/wire/framer.h"

bool outbox_add(struct buffer *out, struct frame frame)
{
    if (frame.kind == FRAME_TOO_LONG) {
        /* The framer has dropped the line; a stand-in gets its refusal, in the right order. */
        buffer_printf(out, "%*s\n", LINE_LIMIT + 1, "?");
        return true;
    }
    struct text line = text_without_comment(frame.text);
    if (frame.kind != FRAME_LINE || line.length == 0)
        return false;
    for (size_t i = 0; i < line.length; i++)
        buffer_append(out, (unsigned char)line.start[i] == IAC ? "?" : &line.start[i], 1);
    buffer_add(out, "\n");
    return true;
}
