#include "protocol/wire/framer.h"

#include "protocol/wire/telnet.h"

enum state { IN_TEXT, AFTER_IAC, AFTER_DO, AFTER_WILL, AFTER_NO, AFTER_SB, IN_SUB, IN_SUB_IAC };
enum start { AT_START, AFTER_FF, AFTER_FF_FE, AFTER_FF_FE_ANY, AFTER_FE, IS_UTF16, IS_NOT_UTF16 };
enum { CTRL_C = 3, CTRL_D = 4, DELETE = 127, MARK_LENGTH = 3 };

/* Some clients tell their window's size unasked: four bytes, each of which may be doubled. */
enum { WINDOW_SIZE_BYTES = 8 };

static const struct frame no_frame = {FRAME_NONE, {"", 0}};
static const struct frame hang_up = {FRAME_HANG_UP, {"", 0}};

/* Replaces each odd space by a plain one, and returns the line's new length. */
static size_t replace_odd_spaces(char *line, size_t length)
{
    size_t kept = 0;
    for (struct text rest = {line, length}; rest.length > 0;) {
        bool follows_ascii = kept == 0 || (unsigned char)line[kept - 1] <= DELETE;
        size_t space = (unsigned char)rest.start[0] > DELETE ? odd_space_length(rest) : 0;
        if (space == 1 && !follows_ascii)
            space = 0; /* This byte is the end of a UTF-8 character. */
        line[kept++] = space > 0 ? ' ' : rest.start[0];
        text_skip(&rest, space > 0 ? space : 1);
    }
    return kept;
}

struct frame framer_finish(struct framer *framer, char line[LINE_LIMIT])
{
    struct frame frame = {framer->start == IS_UTF16 ? FRAME_UTF16 : FRAME_LINE,
                          {line, replace_odd_spaces(line, framer->length)}};
    framer->length = 0;
    framer->dropping = false;
    framer->past_start = true;
    return frame.text.length > 0 ? frame : no_frame;
}

static struct frame keep(struct framer *framer, char *line, unsigned char byte)
{
    if (framer->dropping)
        return no_frame;
    if (framer->length == LINE_LIMIT) {
        framer->length = 0;
        framer->dropping = true;
        return (struct frame){FRAME_TOO_LONG, {"", 0}};
    }
    line[framer->length++] = (char)byte;
    if (!framer->past_start && framer->length == MARK_LENGTH) {
        framer->length = (uint16_t)text_without_bom((struct text){line, MARK_LENGTH}).length;
        framer->past_start = true;
    }
    return no_frame;
}

/* One key erases one character, which in UTF-8 may be several bytes. */
static struct frame erase(struct framer *framer, const char *line)
{
    while (framer->length > 0) {
        framer->length--;
        if (((unsigned char)line[framer->length] & 0xC0U) != 0x80U)
            break;
    }
    return no_frame;
}

static struct frame enter(struct framer *framer, enum state state)
{
    framer->state = (uint8_t)state;
    return no_frame;
}

static struct frame end_line(struct framer *framer, char *line)
{
    bool is_empty = framer->length == 0 && !framer->dropping;
    struct frame frame = framer_finish(framer, line);
    return is_empty && framer->wants_empty_lines ? (struct frame){FRAME_LINE, {"", 0}} : frame;
}

static struct frame on_text(struct framer *framer, char *line, unsigned char byte)
{
    switch (byte) {
    case '\r':
        framer->wants_crlf = true;
        return end_line(framer, line);
    case '\n':
        return framer->after_cr ? no_frame : end_line(framer, line);
    case '\0': /* telnet's "no operation" */
        return no_frame;
    case '\b':
    case DELETE:
        return erase(framer, line);
    case CTRL_C:
    case CTRL_D:
        return hang_up;
    case IAC:
        return enter(framer, AFTER_IAC);
    default:
        return keep(framer, line, byte);
    }
}

static struct frame on_telnet_command(struct framer *framer, char *line, unsigned char byte)
{
    if (byte < xEOF) /* no command at all: a stray byte must not swallow a line's end */
        return on_text(framer, line, byte);
    framer->wants_crlf = true;
    switch (byte) {
    case IAC:
        return keep(framer, line, byte);
    case DO:
        return enter(framer, AFTER_DO);
    case WILL:
        return enter(framer, AFTER_WILL);
    case DONT:
    case WONT:
        return enter(framer, AFTER_NO);
    case SB:
        return enter(framer, AFTER_SB);
    case AYT:
        return (struct frame){FRAME_TELNET, text_of("# Yes, Gridfire is here.\r\n")};
    case EC:
        return erase(framer, line);
    case EL:
        framer->length = 0;
        return no_frame;
    case IP:
    case xEOF:
        return hang_up;
    default:
        return no_frame;
    }
}

static struct frame refuse_option(struct framer *framer, unsigned char no, unsigned char option)
{
    const unsigned char answer[] = {IAC, no, option};
    memcpy(framer->answer, answer, sizeof answer);
    return (struct frame){FRAME_TELNET, {framer->answer, sizeof answer}};
}

void framer_mark_answered(char *end)
{
    unsigned char *bytes = (unsigned char *)end;
    if (bytes[-2] == IAC)
        bytes[-1] = NOP;
    else
        bytes[-2] = DONT;
}

/* No option is ever agreed to, so none has a right to more than the rest of its line. */
static struct frame on_subnegotiation(struct framer *framer, char *line, unsigned char byte)
{
    bool is_raw = framer->raw_left > 0;
    if (is_raw)
        framer->raw_left--;
    if (is_raw || (byte != '\r' && byte != '\n'))
        return enter(framer, byte == IAC ? IN_SUB_IAC : IN_SUB);
    bool refused_already = framer->dropping;
    framer_finish(framer, line);
    return refused_already ? no_frame : (struct frame){FRAME_UNENDED, {"", 0}};
}

static struct frame on_byte(struct framer *framer, char *line, unsigned char byte)
{
    enum state state = framer->state;
    framer->state = IN_TEXT;
    switch (state) {
    case IN_TEXT:
        return on_text(framer, line, byte);
    case AFTER_IAC:
        return on_telnet_command(framer, line, byte);
    case AFTER_DO:
        return refuse_option(framer, WONT, byte);
    case AFTER_WILL:
        return refuse_option(framer, DONT, byte);
    case AFTER_SB:
        framer->raw_left = byte == TELOPT_NAWS ? 1 + WINDOW_SIZE_BYTES : 0;
        return on_subnegotiation(framer, line, byte);
    case IN_SUB:
        return on_subnegotiation(framer, line, byte);
    case IN_SUB_IAC: /* SE ends it, and so does any other command */
        if (byte >= xEOF && byte != IAC)
            return on_telnet_command(framer, line, byte);
        return on_subnegotiation(framer, line, byte == IAC ? 0 : byte);
    case AFTER_NO: /* already so, and an answer could start a loop */
        break;
    }
    return no_frame;
}

/* FF FE is also telnet's DONT, but no client follows that and its option with a NUL. */
static enum start look_for_utf16(enum start start, unsigned char byte)
{
    switch (start) {
    case AT_START:
        return byte == 0xFF ? AFTER_FF : byte == 0xFE ? AFTER_FE : IS_NOT_UTF16;
    case AFTER_FF:
        return byte == 0xFE ? AFTER_FF_FE : IS_NOT_UTF16;
    case AFTER_FF_FE:
        return AFTER_FF_FE_ANY;
    case AFTER_FF_FE_ANY:
        return byte == '\0' ? IS_UTF16 : IS_NOT_UTF16;
    case AFTER_FE:
        return byte == 0xFF ? IS_UTF16 : IS_NOT_UTF16;
    default:
        return start;
    }
}

/* Kept out of line, so that the usual line pays nothing for it. */
__attribute__((noinline)) static struct frame next_by_bytes(struct framer *framer, char *line,
                                                            struct text *input)
{
    while (input->length > 0) {
        unsigned char byte = (unsigned char)input->start[0];
        text_skip(input, 1);
        framer->start = look_for_utf16(framer->start, byte) & 7U;
        struct frame frame = on_byte(framer, line, byte);
        framer->after_cr = byte == '\r';
        if (frame.kind != FRAME_NONE)
            return frame;
    }
    return no_frame;
}

/* Nearly all input is whole lines of printable text, which need no copy and no other check. */
static size_t plain_line_length(const struct framer *framer, struct text input)
{
    if (framer->length > 0 || framer->state != IN_TEXT || !framer->past_start || framer->dropping ||
        framer->after_cr || framer->start != IS_NOT_UTF16)
        return 0;
    size_t length = 0;
    while (length < input.length && ascii_is_printable(input.start[length]))
        length++;
    return length < input.length && length <= LINE_LIMIT && input.start[length] == '\n' ? length
                                                                                        : 0;
}

struct frame framer_next(struct framer *framer, char line[LINE_LIMIT], struct text *input)
{
    struct text plain = {input->start, plain_line_length(framer, *input)};
    if (plain.length > 0) {
        text_skip(input, plain.length + 1);
        return (struct frame){FRAME_LINE, plain};
    }
    return next_by_bytes(framer, line, input);
}
