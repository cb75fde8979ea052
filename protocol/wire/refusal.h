/* Why a command is refused: a code for programs and a sentence for people. */
#ifndef PROTOCOL_WIRE_REFUSAL_H
#define PROTOCOL_WIRE_REFUSAL_H

#include "protocol/base/base.h"

/* In order of precedence: where several fit, the earliest is given. */
enum error_code {
    ERR_TOO_LONG,
    ERR_HTTP,
    ERR_UNKNOWN_COMMAND,
    ERR_SYNTAX,
    ERR_UNKNOWN_GAME,
    ERR_DENIED,
    ERR_UNKNOWN_OPPONENT,
    ERR_BAD_RULES,
    ERR_BAD_CONFIG,
    ERR_UNKNOWN_ID,
    ERR_WRONG_RULES,
    ERR_BUSY,
    ERR_CLOSED,
    ERR_NO_SHOW,
    ERR_REPLACED,
    ERR_NO_GAME,
    ERR_WRONG_GAME,
    ERR_GAME_OVER,
    ERR_NOT_READY,
    ERR_ALREADY_PLACED,
    ERR_HIDDEN,
    ERR_PENDING,
    ERR_UNKNOWN_SHIP,
    ERR_OFF_BOARD,
    ERR_DIAGONAL,
    ERR_WRONG_LENGTH,
    ERR_GAP,
    ERR_OVERLAP,
    ERR_TOUCHING,
    ERR_NO_ROOM,
    ERR_ALREADY_FIRED,
    ERR_STORAGE,
    ERR_FULL,
    ERR_IDLE,
    ERR_KICKED,
    ERR_SHUTDOWN,
};

enum { ERR_COUNT = ERR_SHUTDOWN + 1 };

#define SHORT_OF_MEMORY "the server is short of memory; try again later"

#define NOT_UTF8_SENTENCE                                                                          \
    "the input is not UTF-8, and may be UTF-16, as some Windows programs save text; "              \
    "save it as UTF-8, or pass it through 'iconv -f utf-16 -t utf-8'"

struct refusal {
    enum error_code code;
    char sentence[320];
    size_t quoted; /* how much of its start repeats the input */
};

const char *error_name(enum error_code code);

/* A sentence may repeat the input only at its start, with a format that begins '%s'. A reply says
 * "that" instead, since any word that was typed may be a key. */
void refusal_set(struct refusal *refusal, enum error_code code, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Fills in a refusal and is false, so that a check can end in `return REFUSE(...)`. */
#define REFUSE(...) (refusal_set(__VA_ARGS__), false)

#endif
