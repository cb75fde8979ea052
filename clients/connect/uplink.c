#include "clients/connect/uplink.h"

#include "clients/common/utf8.h"
#include "protocol/wire/framer.h"
#include "protocol/wire/wire.h"

#include <err.h>
#include <stdlib.h>

/* In milliseconds; short, because a match's clock runs meanwhile. */
enum { FIRST_PAUSE = 50, LONGEST_PAUSE = 2000, PROBE_AFTER = 1000, PROBE_PATIENCE = 3000 };

enum { ROWS_LIMIT = 16 * 1024 * 1024 };

static void warn_printable(const char *what, struct text said)
{
    struct buffer raw = {0};
    struct buffer shown = {0};
    buffer_append(&raw, said.start, said.length);
    buffer_append(&raw, "", 1);
    utf8_add_printable(&shown, buffer_text(&raw).start);
    warnx("%s%.*s", what, TEXT_ARGUMENTS(buffer_text(&shown)));
    buffer_free(&raw);
    buffer_free(&shown);
}

void uplink_warn(const struct uplink *uplink, const char *what)
{
    warn_printable(what, uplink_reply(uplink));
}

static void back_off(struct uplink *uplink)
{
    poll(NULL, 0, uplink->pause);
    uplink->pause = (int)earlier(uplink->pause + uplink->pause + FIRST_PAUSE, LONGEST_PAUSE);
}

static bool send_config_again(struct uplink *uplink)
{
    for (struct text rest = buffer_text(&uplink->config); rest.length > 0;) {
        struct text line = text_take_line(&rest);
        link_send(&uplink->link, "%.*s", TEXT_ARGUMENTS(line));
        if (link_read_answer(&uplink->link, &line, reply_milliseconds()) != LINK_LINE)
            return false;
    }
    return true;
}

static bool try_to_open(struct uplink *uplink)
{
    if (!link_open_script(&uplink->link, &uplink->address))
        return false;
    enum login_outcome outcome = credentials_log_in(&uplink->credentials, &uplink->link);
    if (outcome == LOGIN_DENIED) {
        warn_printable("", text_of(uplink->link.problem));
        exit(EXIT_REFUSED);
    }
    return outcome == LOGIN_DONE && send_config_again(uplink);
}

void uplink_open(struct uplink *uplink)
{
    if (try_to_open(uplink))
        return;
    warn_printable("", text_of(uplink->link.problem));
    exit(EXIT_NO_SERVER);
}

void uplink_reopen(struct uplink *uplink)
{
    warnx("the link to the server is lost; trying until it is back");
    do {
        link_close(&uplink->link);
        back_off(uplink);
    } while (!try_to_open(uplink));
    warnx("connected again");
}

/* A command may wait for long, but the server answers telnet's "are you there" at once. Unlike
 * TCP's keepalive, that also finds a link that has died beyond a TLS proxy. */
static bool read_line(struct link *link, struct text *line)
{
    enum link_status status = link_read(link, line, PROBE_AFTER);
    if (status == LINK_TIMEOUT) {
        buffer_append(&link->out, (const char[]){(char)IAC, (char)AYT}, 2);
        status = link_read(link, line, PROBE_PATIENCE);
    }
    return status == LINK_LINE;
}

static bool read_reply(struct uplink *uplink)
{
    uplink->rows.length = uplink->last.length = 0;
    for (struct text line; uplink->rows.length < ROWS_LIMIT && read_line(&uplink->link, &line);) {
        enum answer_kind kind = answer_kind(line);
        if (kind == ANSWER_ROW)
            buffer_printf(&uplink->rows, "%.*s\n", TEXT_ARGUMENTS(line));
        if (kind == ANSWER_OK || kind == ANSWER_ERR) {
            buffer_append(&uplink->last, line.start, line.length);
            return true;
        }
    }
    return false;
}

static void remember_config(struct uplink *uplink, struct text command)
{
    if (!uplink_is_ok(uplink) || !text_is(answer_word(uplink_reply(uplink)), "config"))
        return;
    if (answer_number(uplink_reply(uplink), "lines") == 0)
        buffer_free(&uplink->config);
    else
        buffer_printf(&uplink->config, "%.*s\n", TEXT_ARGUMENTS(command));
}

static bool ask_once(struct uplink *uplink, struct text command)
{
    link_send(&uplink->link, "%.*s", TEXT_ARGUMENTS(command));
    if (!read_reply(uplink))
        return false;
    if (uplink_refused(uplink, ERR_KICKED) || uplink_refused(uplink, ERR_DENIED)) {
        uplink_warn(uplink, "the server turns you away: ");
        exit(EXIT_REFUSED);
    }
    remember_config(uplink, command);
    return !answer_is_farewell(uplink_reply(uplink));
}

bool uplink_ask(struct uplink *uplink, struct text command)
{
    for (bool is_first = true; ask_once(uplink, command); is_first = false) {
        if (!uplink_refused(uplink, ERR_BUSY) && !uplink_refused(uplink, ERR_STORAGE)) {
            uplink->pause = 0;
            return true;
        }
        if (is_first)
            uplink_warn(uplink, "trying until this passes: ");
        back_off(uplink);
    }
    return false;
}

bool uplink_is_ok(const struct uplink *uplink)
{
    return answer_kind(uplink_reply(uplink)) == ANSWER_OK;
}

bool uplink_refused(const struct uplink *uplink, enum error_code code)
{
    struct text reply = uplink_reply(uplink);
    return answer_kind(reply) == ANSWER_ERR && text_is(answer_word(reply), error_name(code));
}

void uplink_set_reply(struct uplink *uplink, const char *format, ...)
{
    struct buffer line = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&line, format, arguments);
    va_end(arguments);
    buffer_free(&uplink->last);
    uplink->last = line;
    uplink->rows.length = 0;
}
