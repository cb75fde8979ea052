#include "protocol/wire/framer.h"

/* Telnet's other bytes, by their usual names. POSIX has no header for them. */
enum {
    TELOPT_BINARY = 0, /* an option that is always off */
    TELOPT_EOR = 25,   /* the option that asks for EOR */
    TELOPT_NAWS = 31,  /* the option that tells the window's size */
    xEOF = 236,        /* end of file, which is the lowest command */
    NOP = 241,         /* no operation */
    IP = 244,          /* interrupt process */
    EC = 247,          /* erase character */
    EL = 248,          /* erase line */
    SB = 250,          /* a subnegotiation begins: the details of an option follow */
    DO = 253,
    DONT = 254,
};

/* How far into a telnet command the input is. */
enum state {
    IN_TEXT,
    AFTER_IAC,
    AFTER_DO,
    AFTER_WILL,
    AFTER_DONT,
    AFTER_WONT,
    AFTER_SB,
    IN_SUB,
    IN_SUB_IAC,
};

enum { CTRL_C = 3, CTRL_D = 4, BOM_LENGTH = 3 };

/* Some clients tell their window's size unasked. It is four bytes, each of which may be doubled,
 * and any of which may look like the end of a line. */
enum { WINDOW_SIZE_BYTES = 8 };

static const struct frame no_frame = {FRAME_NONE, {"", 0}};
static const struct frame hang_up = {FRAME_HANG_UP, {"", 0}};

/* Replaces each odd space by a plain one, and returns the line's new length. */
static size_t replace_odd_spaces(char *line, size_t length)
{
    size_t kept = 0;
    for (struct text rest = {line, length}; rest.length > 0;) {
        bool follows_ascii = kept == 0 || (unsigned char)line[kept - 1] <= ASCII_DELETE;
        size_t space = (unsigned char)rest.start[0] > ASCII_DELETE ? odd_space_length(rest) : 0;
        if (space == 1 && !follows_ascii)
            space = 0; /* This byte is the end of a UTF-8 character. */
        line[kept++] = space > 0 ? ' ' : rest.start[0];
        text_skip(&rest, space > 0 ? space : 1);
    }
    return kept;
}

struct frame framer_finish(struct framer *framer, char *line)
{
    struct frame frame = {framer->is_not_utf8 ? FRAME_NOT_UTF8 : FRAME_LINE,
                          {line, replace_odd_spaces(line, framer->length)}};
    framer->length = 0;
    framer->dropping = false;
    framer->past_start = true;
    return frame.text.length > 0 ? frame : no_frame;
}

static struct frame add_to_line(struct framer *framer, char *line, unsigned char byte)
{
    if (framer->dropping)
        return no_frame;
    if (framer->length == LINE_LIMIT) {
        framer->length = 0;
        framer->dropping = true;
        return (struct frame){FRAME_TOO_LONG, {"", 0}};
    }
    line[framer->length++] = (char)byte;
    if (!framer->past_start && framer->length == BOM_LENGTH) {
        framer->length = (uint16_t)text_without_bom((struct text){line, BOM_LENGTH}).length;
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

/* Whether a NUL that comes now follows the byte-order mark of UTF-16. That is FE FF, or else FF FE,
 * which has been taken for a telnet command. No telnet client sends a NUL before its first text. */
static bool follows_foreign_mark(const struct framer *framer, const char *line)
{
    if (framer->past_start)
        return false;
    return framer->length == 0 ? framer->wants_crlf : line[0] == '\xFE';
}

static struct frame on_text(struct framer *framer, char *line, unsigned char byte)
{
    switch (byte) {
    case '\r':
        framer->wants_crlf = true;
        return end_line(framer, line);
    case '\n':
        return framer->after_cr ? no_frame : end_line(framer, line);
    case '\0': /* In telnet a NUL means nothing. */
        framer->is_not_utf8 |= follows_foreign_mark(framer, line);
        return no_frame;
    case '\b':
    case ASCII_DELETE:
        return erase(framer, line);
    case CTRL_C:
    case CTRL_D:
        return hang_up;
    case IAC:
        return enter(framer, AFTER_IAC);
    default:
        return add_to_line(framer, line, byte);
    }
}

static struct frame on_telnet_command(struct framer *framer, char *line, unsigned char byte)
{
    /* This is no command, so the IAC was a stray byte. It must not swallow the end of a line. */
    if (byte < xEOF)
        return on_text(framer, line, byte);
    framer->wants_crlf = true;
    switch (byte) {
    case IAC:
        return add_to_line(framer, line, byte);
    case DO:
        return enter(framer, AFTER_DO);
    case WILL:
        return enter(framer, AFTER_WILL);
    case DONT:
        return enter(framer, AFTER_DONT);
    case WONT:
        return enter(framer, AFTER_WONT);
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

static struct frame answer_option(struct framer *framer, unsigned char verb, unsigned char option)
{
    const unsigned char answer[] = {IAC, verb, option};
    memcpy(framer->answer, answer, sizeof answer);
    return (struct frame){FRAME_TELNET, {framer->answer, sizeof answer}};
}

/* Only a change is answered, since any other answer could start an endless exchange. */
static struct frame set_eor(struct framer *framer, bool is_wanted)
{
    if (framer->wants_eor == is_wanted)
        return (struct frame){FRAME_TELNET, {"", 0}};
    framer->wants_eor = is_wanted;
    return answer_option(framer, is_wanted ? WILL : WONT, TELOPT_EOR);
}

static struct frame on_do(struct framer *framer, unsigned char option)
{
    if (option == TELOPT_EOR)
        return set_eor(framer, true);
    if (option == TELOPT_ECHO && framer->offers_echo)
        return no_frame; /* The client agrees to our offer. */
    return answer_option(framer, WONT, option);
}

void framer_mark_answered(char *end)
{
    unsigned char *bytes = (unsigned char *)end;
    if (bytes[-2] == IAC) {
        bytes[-1] = NOP;
    } else {
        bytes[-2] = DONT;
        bytes[-1] = TELOPT_BINARY;
    }
}

/* We agree to no option that has details, so they are skipped. If they have no end, they cost the
 * client the rest of that line and no more. */
static struct frame on_subnegotiation(struct framer *framer, char *line, unsigned char byte)
{
    bool is_size = framer->size_bytes_left > 0;
    if (is_size)
        framer->size_bytes_left--;
    if (is_size || (byte != '\r' && byte != '\n'))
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
        return on_do(framer, byte);
    case AFTER_WILL:
        return answer_option(framer, DONT, byte);
    case AFTER_DONT:
        return byte == TELOPT_EOR ? set_eor(framer, false) : no_frame;
    case AFTER_SB:
        framer->size_bytes_left = byte == TELOPT_NAWS ? 1 + WINDOW_SIZE_BYTES : 0;
        return on_subnegotiation(framer, line, byte);
    case IN_SUB:
        return on_subnegotiation(framer, line, byte);
    case IN_SUB_IAC: /* Any command ends a subnegotiation, and not only the proper one, SE. */
        if (byte >= xEOF && byte != IAC)
            return on_telnet_command(framer, line, byte);
        return on_subnegotiation(framer, line, byte == IAC ? 0 : byte);
    case AFTER_WONT: /* The option is off already, so this needs no answer. */
        break;
    }
    return no_frame;
}

/* This is not inlined, so that framer_next stays cheap for plain lines. */
__attribute__((noinline)) static struct frame next_by_bytes(struct framer *framer, char *line,
                                                            struct text *input)
{
    while (input->length > 0) {
        unsigned char byte = (unsigned char)input->start[0];
        text_skip(input, 1);
        struct frame frame = on_byte(framer, line, byte);
        framer->after_cr = byte == '\r';
        if (frame.kind != FRAME_NONE)
            return frame;
    }
    return no_frame;
}

/* Nearly all input is whole lines of printable ASCII, which can be handed on without a copy.
 * Returns the length of such a line at the start of the input, or 0. */
static size_t plain_line_length(const struct framer *framer, struct text input)
{
    if (framer->length > 0 || framer->state != IN_TEXT || !framer->past_start || framer->dropping ||
        framer->after_cr || framer->is_not_utf8)
        return 0;
    size_t length = 0;
    while (length < input.length && ascii_is_printable(input.start[length]))
        length++;
    return length < input.length && length <= LINE_LIMIT && input.start[length] == '\n' ? length
                                                                                        : 0;
}

struct frame framer_next(struct framer *framer, char *line, struct text *input)
{
    struct text plain = {input->start, plain_line_length(framer, *input)};
    if (plain.length > 0) {
        text_skip(input, plain.length + 1);
        return (struct frame){FRAME_LINE, plain};
    }
    return next_by_bytes(framer, line, input);
}
