/* Cuts a client's bytes into lines, and strips telnet's commands (RFC 854) from them.
 * It does no I/O and no allocation, and the input may be split anywhere. */
#ifndef PROTOCOL_WIRE_FRAMER_H
#define PROTOCOL_WIRE_FRAMER_H

#include "protocol/base/text.h"

enum { LINE_LIMIT = 1024 };

enum frame_kind {
    FRAME_NONE,     /* the input is used up */
    FRAME_LINE,     /* `text` is a line without its ending, empty only with `wants_empty_lines` */
    FRAME_TOO_LONG, /* the line has just passed LINE_LIMIT; the rest of it will be dropped */
    FRAME_TELNET,   /* `text` must be sent to the client */
    FRAME_HANG_UP,  /* Ctrl-C or Ctrl-D */
    FRAME_UNENDED,  /* the line ended within a subnegotiation, and is dropped */
    FRAME_UTF16,    /* a line of an input that began with UTF-16's byte-order mark; it is dropped */
};

struct frame {
    enum frame_kind kind;
    struct text text; /* valid until the next call, while the input lasts */
};

/* Starts zeroed. */
struct framer {
    uint16_t length; /* of the line so far */
    uint8_t state;
    uint8_t raw_left : 4; /* bytes of a subnegotiation to come that may look like a line's end */
    uint8_t start : 3;    /* how far the first bytes have shown whether this is UTF-16 */
    bool after_cr : 1;
    bool wants_empty_lines : 1; /* the caller sets this */
    bool dropping : 1;
    bool past_start : 1;
    bool wants_crlf : 1; /* the client has sent a CR or a telnet command */
    char answer[3];
};

/* Consumes `input` up to the next frame. `line` is the caller's, so that an idle connection
 * need not keep one: it must last from call to call only while `framer->length` is not 0. */
struct frame framer_next(struct framer *framer, char line[LINE_LIMIT], struct text *input);

/* Rewrites the command before `end`, which gave a FRAME_TELNET, so that they give no other. */
void framer_mark_answered(char *end);

/* At an orderly end of the input: the last line, if it had no ending. */
struct frame framer_finish(struct framer *framer, char line[LINE_LIMIT]);

#endif
