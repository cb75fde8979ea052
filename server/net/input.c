#include "server/net/input.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>

enum read_result input_read(struct input *input, struct blocks *blocks, int socket)
{
    size_t kept = input_unread(input);
    if (!input->backlog)
        input->backlog = blocks_take(blocks, sizeof *input->backlog);
    struct backlog *backlog = input->backlog;
    if (!backlog)
        return READ_NO_MEMORY;
    if (kept > 0)
        memmove(backlog->bytes, backlog->unread.start, kept);
    ssize_t count = recv(socket, backlog->bytes + kept, sizeof backlog->bytes - kept, 0);
    backlog->unread = (struct text){backlog->bytes, kept + (count > 0 ? (size_t)count : 0)};
    input->has_news |= count > 0;
    if (count < 0)
        return errno == EAGAIN || errno == EINTR ? READ_OK : READ_FAILED;
    return count > 0 ? READ_OK : READ_CLOSED;
}

bool input_is_full(const struct input *input)
{
    return input->backlog && input->backlog->unread.length == READ_SIZE;
}

enum verb input_next_verb(const struct input *input)
{
    if (!input->backlog)
        return VERB_COUNT;
    struct text line = input->framer.length > 0
                           ? (struct text){input->backlog->line, input->framer.length}
                           : input->backlog->unread;
    text_take(&line, '\n'); /* which is left over from a CR LF */
    text_skip_blanks(&line);
    return verb_find(text_take_letters(&line));
}

/* After Ctrl-C, telnet shows nothing until the option that it sent along has been answered. */
static void hang_up(struct input *input, struct session *session)
{
    struct backlog *backlog = input->backlog;
    while (input_has_bytes(input)) {
        struct frame frame = framer_next(&input->framer, backlog->line, &backlog->unread);
        if (frame.kind == FRAME_TELNET)
            buffer_append(&session->reply.out, frame.text.start, frame.text.length);
    }
    session_end(session);
}

void input_look_ahead(struct input *input, struct session *session)
{
    if (!input_has_bytes(input) || !input->has_news)
        return;
    input->has_news = false;
    struct framer framer = input->framer;
    char line[LINE_LIMIT] = "";
    for (struct text ahead = input->backlog->unread; ahead.length > 0;) {
        struct frame frame = framer_next(&framer, line, &ahead);
        if (frame.kind == FRAME_HANG_UP) {
            hang_up(input, session);
            return;
        }
        if (frame.kind == FRAME_TELNET) {
            buffer_append(&session->reply.out, frame.text.start, frame.text.length);
            framer_mark_answered(input->backlog->bytes + (ahead.start - input->backlog->bytes));
        }
    }
}

static inline void run_frame(struct input *input, struct session *session,
                             const struct frame *frame)
{
    if (frame->kind == FRAME_LINE)
        commands_run(session, frame->text);
    else if (frame->kind == FRAME_TELNET)
        buffer_append(&session->reply.out, frame->text.start, frame->text.length);
    else if (frame->kind == FRAME_HANG_UP)
        hang_up(input, session);
    else if (frame->kind != FRAME_NONE)
        commands_refuse_dropped_line(
            session, frame->kind,
            (struct text){input->backlog->line, frame->kind == FRAME_TOO_LONG ? LINE_LIMIT : 0});
}

void input_step(struct input *input, struct session *session)
{
    struct backlog *backlog = input->backlog;
    if (input->framer.wants_empty_lines != session->reply.play)
        input->framer.wants_empty_lines = session->reply.play;
    struct frame frame = framer_next(&input->framer, backlog->line, &backlog->unread);
    session->reply.wants_crlf = input->framer.wants_crlf;
    run_frame(input, session, &frame);
}

bool input_finish(struct input *input, struct session *session)
{
    if (input->framer.length == 0)
        return false;
    struct frame frame = framer_finish(&input->framer, input->backlog->line);
    run_frame(input, session, &frame);
    return true;
}

void input_trim(struct input *input, struct blocks *blocks)
{
    if (!input->backlog || input_has_bytes(input) || input->framer.length > 0)
        return;
    blocks_give_back(blocks, input->backlog);
    input->backlog = NULL;
}

void input_free(struct input *input)
{
    free(input->backlog);
    input->backlog = NULL;
    input->framer.length = 0;
}
