/* Cuts a client's bytes into lines, and strips telnet's commands (RFC 854) from them. It also drops
 * a byte-order mark at the start, and makes odd spaces plain. It does no I/O and no allocation, and
 * the input may be split anywhere. */
#ifndef PROTOCOL_WIRE_FRAMER_H
#define PROTOCOL_WIRE_FRAMER_H

#include "protocol/base/base.h"

enum { LINE_LIMIT = 1024 };

/* The bytes of telnet that are needed outside the framer too. */
enum {
    TELOPT_ECHO = 1, /* the option by which a server takes over the echo (RFC 857) */
    EOR = 239,       /* end of record (RFC 885) */
    AYT = 246,       /* the command "are you there?" */
    GA = 249,        /* go ahead */
    WILL = 251,
    WONT = 252,
    IAC = 255, /* the next byte is a command */
};

enum { ASCII_DELETE = 127 };

/* Whether the framer would take a byte of the text for an editing key, or for a command of telnet.
 */
static inline bool has_control_byte(struct text text)
{
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.start[i];
        if ((byte < ' ' && byte != '\t') || byte == ASCII_DELETE || byte == IAC)
            return true;
    }
    return false;
}

enum frame_kind {
    FRAME_NONE,     /* The input is used up. */
    FRAME_LINE,     /* `text` is a line without its ending, empty only with `wants_empty_lines`. */
    FRAME_TOO_LONG, /* The line has just passed LINE_LIMIT, and the rest of it will be dropped. */
    FRAME_TELNET,   /* `text` is the answer to a telnet command, if it needs one. Send it. */
    FRAME_HANG_UP,  /* The client pressed Ctrl-C or Ctrl-D. */
    FRAME_UNENDED,  /* The line ended inside a telnet subnegotiation, and is dropped. */
    FRAME_NOT_UTF8, /* The input began in another encoding, so this line must not be run. */
};

struct frame {
    enum frame_kind kind;
    struct text text; /* It may point into the input, and is valid until the next call. */
};

/* A framer starts zeroed. Every connection has one, so it is kept small. */
struct framer {
    uint16_t length;             /* of the line so far */
    uint8_t state;               /* how far into a telnet command the input is */
    uint8_t size_bytes_left : 4; /* how many more bytes may belong to a window's size */
    bool after_cr : 1;           /* The last byte was a CR, so an LF now ends no line. */
    bool wants_empty_lines : 1;  /* The caller sets this to get a frame for an empty line too. */
    bool dropping : 1;           /* The line is too long, and is skipped up to its end. */
    bool past_start : 1;         /* It is too late for a byte-order mark. */
    bool is_not_utf8 : 1;        /* The input began with the mark of another encoding. */
    bool wants_crlf : 1;         /* The client has sent a CR or a telnet command. */
    bool wants_eor : 1;          /* The client has asked for EOR at the end of each prompt. */
    bool offers_echo : 1;        /* The caller sets this while its WILL ECHO stands. */
    char answer[3];              /* room for the text of a FRAME_TELNET */
};

/* Consumes `input` up to the next frame. The caller provides `line`, so that an idle connection
 * need not keep one: it must last from call to call only while `framer->length` is not 0. It needs
 * room for LINE_LIMIT bytes, or for the line so far and all of the input if that is less. It may be
 * the block that the input is in, if the line so far ends before the input begins. */
struct frame framer_next(struct framer *framer, char *line, struct text *input);

/* Overwrites the telnet command that ends just before `end`, and gave a FRAME_TELNET, with one that
 * does nothing. A caller that looks ahead can then frame the same bytes again later, but must keep
 * the `wants_eor` that it has seen. */
void framer_mark_answered(char *end);

/* Returns the last line, if the input came to an orderly end without a line ending. */
struct frame framer_finish(struct framer *framer, char *line);

#endif
