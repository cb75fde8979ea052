#include "protocol/wire/reply.h"

static bool list_is_empty(const struct reply *reply)
{
    return reply->out.length > 0 && reply->out.bytes[reply->out.length - 1] == '=';
}

void reply_item(struct reply *reply, const char *item)
{
    if (!list_is_empty(reply))
        buffer_add(&reply->out, ",");
    buffer_add(&reply->out, item);
}

void reply_end_list(struct reply *reply)
{
    if (list_is_empty(reply))
        buffer_add(&reply->out, "-");
}

void reply_error(struct reply *reply, const struct refusal *refusal)
{
    buffer_add(&reply->out, "ERR ");
    buffer_add(&reply->out, error_name(refusal->code));
    buffer_add(&reply->out, " ");
    buffer_add(&reply->out, refusal->sentence);
    reply_end(reply);
}

void reply_say(struct reply *reply, const char *format, ...)
{
    if (!reply->human)
        return;
    va_list arguments;
    va_start(arguments, format);
    buffer_add(&reply->out, "# ");
    buffer_vprintf(&reply->out, format, arguments);
    va_end(arguments);
    reply_end(reply);
}

void reply_say_lines(struct reply *reply, const char *lines)
{
    for (struct text rest = text_of(lines); rest.length > 0;) {
        struct text line = text_take_line(&rest);
        reply_say(reply, "%.*s", (int)line.length, line.start);
    }
}
