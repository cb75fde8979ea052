/* The lines that a connection has received, kept so that they can be read again. */
#include "clients/check/internal.h"

static bool receive(struct inbox *inbox, micros *deadline)
{
    if (inbox->has_ended)
        return false;
    if (inbox->lines.length - inbox->start > GRIDFIRE_REPLY_LIMIT) {
        snprintf(inbox->why, sizeof inbox->why, "the server does not answer within 16 MiB");
        return false;
    }
    const struct gridfire_reply *got = connection_next_by(inbox->connection, deadline);
    if (!is_line(got)) {
        snprintf(inbox->why, sizeof inbox->why, "%s", why_no_line(got));
        inbox->has_ended = got != NULL;
        return false;
    }
    buffer_append(&inbox->lines, line_of(got).start, line_of(got).length);
    buffer_add(&inbox->lines, "\n");
    if (inbox->lines.failed)
        snprintf(inbox->why, sizeof inbox->why, "out of memory");
    return !inbox->lines.failed;
}

bool inbox_next(struct inbox *inbox, micros *deadline, struct text *line)
{
    *line = text_of("");
    if (inbox->next == inbox->lines.length && !receive(inbox, deadline))
        return false;
    struct text rest = buffer_text(&inbox->lines);
    text_skip(&rest, inbox->next);
    *line = text_take_until(&rest, '\n');
    inbox->next += line->length + 1;
    return true;
}

struct text inbox_rewind(struct inbox *inbox)
{
    struct text read = {buffer_text(&inbox->lines).start + inbox->start,
                        inbox->next - inbox->start};
    inbox->next = inbox->start;
    return read;
}

void inbox_forget(struct inbox *inbox)
{
    if (inbox->next == inbox->lines.length)
        inbox->next = inbox->lines.length = 0;
    inbox->start = inbox->next;
}

void inbox_close(struct inbox *inbox)
{
    gridfire_free(inbox->connection);
    buffer_free(&inbox->lines);
    *inbox = (struct inbox){0};
}
