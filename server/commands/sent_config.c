#include "server/commands/sent_config.h"

#define TOO_LARGE                                                                                  \
    SENT_NAME ": too large; a config file can have 64 KiB at most. CONFIG clear starts over"

/* What follows the verb and one blank, with its comment, so that columns are the file's. */
static struct text line_of_file(struct text line)
{
    text_skip_blanks(&line);
    text_take_letters(&line);
    if (ascii_is_blank(text_peek(line)))
        text_skip(&line, 1);
    return line;
}

static bool add_line(struct extras *extras, struct text line, struct refusal *why)
{
    struct buffer *config = &extras->config;
    /* Later lines must not make a file with a hole in it. */
    extras->config_overflowed |= config->length + line.length > CONFIG_SIZE_LIMIT;
    if (extras->config_overflowed)
        return REFUSE(why, ERR_BAD_CONFIG, TOO_LARGE);
    if (!buffer_reserve(config, line.length + 1))
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    buffer_append(config, line.start, line.length);
    buffer_add(config, "\n");
    extras->config_lines++;
    return true;
}

bool on_config(struct session *session, const struct command *command, struct refusal *why)
{
    struct extras *extras = session_extras(session, why);
    if (!extras)
        return false;
    if (text_is(command->word, "clear")) {
        buffer_free(&extras->config);
        extras->config_lines = 0;
        extras->config_overflowed = false;
    } else if (!add_line(extras, line_of_file(command->line), why)) {
        return false;
    }
    if (session->reply.play)
        reply_say(&session->reply,
                  "Your config file has %u lines; NEW battleship config=sent plays it.",
                  extras->config_lines);
    reply_ok(&session->reply, "config");
    reply_number(&session->reply, "lines", extras->config_lines);
    reply_number(&session->reply, "bytes", extras->config.length);
    reply_end(&session->reply);
    return true;
}

void sent_config_note_loss(struct session *session)
{
    struct refusal ignored;
    if (session_extras(session, &ignored))
        session->extras->config.failed = true;
}

struct opponent *sent_config_read(const struct session *session, struct refusal *why)
{
    const struct extras *extras = session->extras;
    if (extras && extras->config_overflowed)
        refusal_set(why, ERR_BAD_CONFIG, TOO_LARGE);
    else if (extras && extras->config.failed)
        refusal_set(why, ERR_BAD_CONFIG,
                    SENT_NAME ": one of its lines was refused; CONFIG clear starts over");
    else if (!extras || extras->config_lines == 0)
        refusal_set(why, ERR_BAD_CONFIG,
                    SENT_NAME
                    ": this connection has sent no lines; send each as CONFIG and the line");
    else /* The last ending is ours, and may be one byte past the limit. */
        return opponent_parse(&(struct name){SENT_NAME},
                              (struct text){extras->config.bytes, extras->config.length - 1}, why);
    return NULL;
}
