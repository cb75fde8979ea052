#include "protocol/wire/refusal.h"

#include <stdarg.h>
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
