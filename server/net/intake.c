#include "server/net/intake.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>

enum { READ_SIZE = 4096 };

struct backlog {
    struct text unread; /* within `bytes` */
    char line[LINE_LIMIT];
    char bytes[READ_SIZE];
};

enum read_result intake_read(struct intake *intake, int socket)
{
    size_t kept = intake_has_bytes(intake) ? intake->backlog->unread.length : 0;
    if (!intake->backlog)
        intake->backlog = malloc(sizeof *intake->backlog);
    struct backlog *backlog = intake->backlog;
    if (!backlog)
        return READ_FAILED;
    if (kept > 0)
        memmove(backlog->bytes, backlog->unread.start, kept);
    ssize_t count = recv(socket, backlog->bytes + kept, sizeof backlog->bytes - kept, 0);
    backlog->unread = (struct text){backlog->bytes, kept + (count > 0 ? (size_t)count : 0)};
    intake->has_news |= count > 0;
    if (count < 0)
        return errno == EAGAIN || errno == EINTR ? READ_OK : READ_FAILED;
    return count > 0 ? READ_OK : READ_CLOSED;
}

bool intake_is_full(const struct intake *intake)
{
    return intake->backlog && intake->backlog->unread.length == READ_SIZE;
}

bool intake_has_bytes(const struct intake *intake)
{
    return intake->backlog && intake->backlog->unread.length > 0;
}

/* After Ctrl-C, telnet shows nothing until the option that it sent along has been answered. */
static void hang_up(struct intake *intake, struct session *session)
{
    struct backlog *backlog = intake->backlog;
    while (intake_has_bytes(intake)) {
        struct frame frame = framer_next(&intake->framer, backlog->line, &backlog->unread);
        if (frame.kind == FRAME_TELNET)
            buffer_append(&session->reply.out, frame.text.start, frame.text.length);
    }
    session_end(session);
}

void intake_look_ahead(struct intake *intake, struct session *session)
{
    if (!intake_has_bytes(intake) || !intake->has_news)
        return;
    intake->has_news = false;
    struct framer framer = intake->framer;
    char line[LINE_LIMIT] = "";
    for (struct text ahead = intake->backlog->unread; ahead.length > 0;) {
        struct frame frame = framer_next(&framer, line, &ahead);
        if (frame.kind == FRAME_HANG_UP) {
            hang_up(intake, session);
            return;
        }
        if (frame.kind == FRAME_TELNET) {
            buffer_append(&session->reply.out, frame.text.start, frame.text.length);
            framer_mark_answered(intake->backlog->bytes + (ahead.start - intake->backlog->bytes));
        }
    }
}

void intake_step(struct intake *intake, struct session *session)
{
    struct backlog *backlog = intake->backlog;
    struct frame frame = framer_next(&intake->framer, backlog->line, &backlog->unread);
    session->reply.wants_crlf = intake->framer.wants_crlf;
    switch (frame.kind) {
    case FRAME_LINE:
        session_run(session, frame.text);
        break;
    case FRAME_TOO_LONG:
        session_refuse_long_line(session);
        break;
    case FRAME_UNENDED:
        session_refuse_subnegotiation(session);
        break;
    case FRAME_TELNET:
        buffer_append(&session->reply.out, frame.text.start, frame.text.length);
        break;
    case FRAME_HANG_UP:
        hang_up(intake, session);
        break;
    case FRAME_NONE:
        break;
    }
}

bool intake_finish(struct intake *intake, struct session *session)
{
    if (intake->framer.length == 0)
        return false;
    session_run(session, framer_finish(&intake->framer, intake->backlog->line).text);
    return true;
}

void intake_trim(struct intake *intake)
{
    if (!intake_has_bytes(intake) && intake->framer.length == 0)
        intake_free(intake);
}

void intake_free(struct intake *intake)
{
    free(intake->backlog);
    intake->backlog = NULL;
    intake->framer.length = 0;
}
