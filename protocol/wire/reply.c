/* Writes the lines of a reply in each of the three modes, and the refusals that become its ERR. */
#include "protocol/wire/framer.h"
#include "protocol/wire/wire.h"

#include <stdio.h>

const char *error_name(enum error_code code)
{
    static const char *const names[] = {
        [ERR_TOO_LONG] = "too-long",
        [ERR_HTTP] = "http",
        [ERR_UNKNOWN_COMMAND] = "unknown-command",
        [ERR_SYNTAX] = "syntax",
        [ERR_UNKNOWN_GAME] = "unknown-game",
        [ERR_DENIED] = "denied",
        [ERR_UNKNOWN_OPPONENT] = "unknown-opponent",
        [ERR_BAD_RULES] = "bad-rules",
        [ERR_BAD_CONFIG] = "bad-config",
        [ERR_UNKNOWN_ID] = "unknown-id",
        [ERR_WRONG_RULES] = "wrong-rules",
        [ERR_BUSY] = "busy",
        [ERR_CLOSED] = "closed",
        [ERR_NO_SHOW] = "no-show",
        [ERR_REPLACED] = "replaced",
        [ERR_NO_GAME] = "no-game",
        [ERR_WRONG_GAME] = "wrong-game",
        [ERR_WRONG_SHOT] = "wrong-shot",
        [ERR_GAME_OVER] = "game-over",
        [ERR_NOT_READY] = "not-ready",
        [ERR_ALREADY_PLACED] = "already-placed",
        [ERR_HIDDEN] = "hidden",
        [ERR_PENDING] = "pending",
        [ERR_UNKNOWN_SHIP] = "unknown-ship",
        [ERR_OFF_BOARD] = "off-board",
        [ERR_DIAGONAL] = "diagonal",
        [ERR_WRONG_LENGTH] = "wrong-length",
        [ERR_GAP] = "gap",
        [ERR_OVERLAP] = "overlap",
        [ERR_TOUCHING] = "touching",
        [ERR_NO_ROOM] = "no-room",
        [ERR_ALREADY_FIRED] = "already-fired",
        [ERR_STORAGE] = "storage",
        [ERR_FULL] = "full",
        [ERR_IDLE] = "idle",
        [ERR_KICKED] = "kicked",
        [ERR_SHUTDOWN] = "shutdown",
    };
    return names[code];
}

void refusal_set(struct refusal *refusal, enum error_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    refusal->code = code;
    vsnprintf(refusal->sentence, sizeof refusal->sentence, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    refusal->quoted = text_starts_with(text_of(format), "'%s'")
                          ? strlen(va_arg(arguments, const char *)) + strlen("''")
                          : 0;
    va_end(arguments);
}

enum { SCREEN_WIDTH = 80, PARAGRAPH_WIDTH = 77 };

static bool has_no_item(const struct reply *reply)
{
    return reply->out.length > 0 && reply->out.bytes[reply->out.length - 1] == '=';
}

void reply_item(struct reply *reply, const char *item)
{
    if (!has_no_item(reply))
        buffer_add(&reply->out, ",");
    buffer_add(&reply->out, item);
}

void reply_end_list(struct reply *reply)
{
    if (has_no_item(reply))
        buffer_add(&reply->out, "-");
}

static void end_line(struct reply *reply)
{
    if (reply->human && reply->wants_crlf)
        buffer_add(&reply->out, "\r");
    buffer_add(&reply->out, "\n");
}

/* Play mode takes the whole line back. */
void reply_end(struct reply *reply)
{
    if (reply->play)
        reply->out.length = reply->line_start;
    else
        end_line(reply);
}

/* Each colour but red sets its background too, so that it shows on dark and on light terminals. */
const char *reply_style(const struct reply *reply, enum style style)
{
    static const char *const codes[] = {
        [STYLE_PLAIN] = "\x1b[0m",          [STYLE_STRONG] = "\x1b[0;1m",
        [STYLE_GOOD] = "\x1b[0;30;102m",    [STYLE_BAD] = "\x1b[0;1;31m",
        [STYLE_WATER] = "\x1b[0;96;44m",    [STYLE_MISS] = "\x1b[0;1;97;44m",
        [STYLE_SHIP] = "\x1b[0;30;47m",     [STYLE_HIT] = "\x1b[0;1;97;41m",
        [STYLE_POSSIBLE] = "\x1b[0;30;46m", [STYLE_LIKELY] = "\x1b[0;30;103m",
    };
    return reply->play && !reply->is_colourless ? codes[style] : "";
}

/* What follows a prompt starts on a new line, whether or not the terminal has echoed one. */
static void leave_prompt(struct reply *reply)
{
    if (reply->at_prompt)
        end_line(reply);
    reply->at_prompt = false;
}

/* Consumes as many words as fit a line. Colours take no room. */
static struct text take_screen_line(struct text *rest)
{
    size_t last_blank = 0;
    size_t width = 0;
    bool in_code = false;
    for (size_t i = 0; i < rest->length; i++) {
        char c = rest->start[i];
        in_code |= c == '\x1b';
        last_blank = c == ' ' ? i : last_blank;
        if (!in_code && ++width == SCREEN_WIDTH) {
            struct text line = {rest->start, last_blank > 0 ? last_blank : i};
            text_skip(rest, line.length);
            text_skip_blanks(rest);
            return line;
        }
        in_code &= c != 'm';
    }
    struct text line = *rest;
    text_skip(rest, rest->length);
    return line;
}

static void add_screen_lines(struct reply *reply, enum style style, struct text rest)
{
    leave_prompt(reply);
    do {
        struct text line = take_screen_line(&rest);
        if (style != STYLE_PLAIN)
            buffer_add(&reply->out, reply_style(reply, style));
        buffer_append(&reply->out, line.start, line.length);
        if (style != STYLE_PLAIN)
            buffer_add(&reply->out, reply_style(reply, STYLE_PLAIN));
        end_line(reply);
    } while (rest.length > 0);
}

void reply_error(struct reply *reply, const struct refusal *refusal)
{
    char shown[sizeof "that" + sizeof refusal->sentence];
    snprintf(shown, sizeof shown, "%s%s", refusal->quoted > 0 ? "that" : "",
             refusal->sentence + refusal->quoted);
    if (reply->play) {
        shown[0] = ascii_upper(shown[0]);
        add_screen_lines(reply, STYLE_BAD, text_of(shown));
        return;
    }
    buffer_add(&reply->out, "ERR ");
    buffer_add(&reply->out, error_name(refusal->code));
    buffer_add(&reply->out, " ");
    buffer_add(&reply->out, shown);
    end_line(reply);
}

PRINTF_LIKE(3, 0)
static void say(struct reply *reply, enum style style, const char *format, va_list arguments)
{
    if (reply->play) {
        struct buffer text = {0};
        buffer_vprintf(&text, format, arguments);
        add_screen_lines(reply, style, buffer_text(&text));
        reply->out.failed |= text.failed;
        buffer_free(&text);
    } else if (reply->human) {
        buffer_add(&reply->out, "# ");
        buffer_vprintf(&reply->out, format, arguments);
        end_line(reply);
    }
}

void reply_say(struct reply *reply, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(reply, STYLE_PLAIN, format, arguments);
    va_end(arguments);
}

void reply_say_in(struct reply *reply, enum style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(reply, style, format, arguments);
    va_end(arguments);
}

void reply_say_lines(struct reply *reply, const char *lines)
{
    for (struct text rest = text_of(lines); rest.length > 0;) {
        struct text line = text_take_line(&rest);
        reply_say(reply, "%.*s", (int)line.length, line.start);
    }
}

/* A prompt has no colour, so that a program such as expect can match any part of it. */
void reply_prompt(struct reply *reply, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    leave_prompt(reply);
    buffer_vprintf(&reply->out, format, arguments);
    va_end(arguments);
    buffer_add(&reply->out, "> ");
    if (reply->wants_crlf)
        buffer_printf(&reply->out, "%c%c", IAC, reply->wants_eor ? EOR : GA);
    reply->at_prompt = true;
}

/* The client stops echoing because the server offers to do it, and the server then echoes nothing.
 */
void reply_hide_typing(struct reply *reply, bool hides)
{
    if (!reply->wants_crlf || reply->hides_typing == hides)
        return;
    buffer_printf(&reply->out, "%c%c%c", IAC, hides ? WILL : WONT, TELOPT_ECHO);
    reply->hides_typing = hides;
}

void reply_set_mode(struct reply *reply, enum mode mode)
{
    if (reply->play && mode != MODE_PLAY)
        leave_prompt(reply);
    reply->human = mode != MODE_SCRIPT;
    reply->play = mode == MODE_PLAY;
}

void paragraph_end(struct paragraph *paragraph)
{
    if (paragraph->length > 0)
        reply_say(paragraph->reply, "%s", paragraph->line);
    paragraph->length = 0;
}

void paragraph_add(struct paragraph *paragraph, const char *format, ...)
{
    char piece[PARAGRAPH_WIDTH - 1];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(piece, sizeof piece, format, arguments);
    va_end(arguments);
    const char *before = paragraph->length > 0 ? " " : "";
    if (paragraph->length + 1 + (int)strlen(piece) > PARAGRAPH_WIDTH) {
        paragraph_end(paragraph);
        before = "  ";
    }
    paragraph->length +=
        snprintf(paragraph->line + paragraph->length,
                 sizeof paragraph->line - (size_t)paragraph->length, "%s%s", before, piece);
}

void reply_say_wrapped(struct reply *reply, const char *format, ...)
{
    char sentence[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    struct paragraph paragraph = {.reply = reply};
    for (struct text rest = text_of(sentence); rest.length > 0;) {
        struct text word = text_take_word(&rest);
        paragraph_add(&paragraph, "%.*s", (int)word.length, word.start);
    }
    paragraph_end(&paragraph);
}
