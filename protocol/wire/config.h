/* Reads the text of a config file: the fleet and the shots of a scripted opponent. No I/O. */
#ifndef PROTOCOL_WIRE_CONFIG_H
#define PROTOCOL_WIRE_CONFIG_H

#include "protocol/base/text.h"
#include "protocol/rules/fleet.h"

/* No game has more rounds than the board has squares, so later shots are checked but not kept. */
struct shot_list {
    uint8_t count;
    uint8_t squares[BOARD_SQUARES];
};

struct config {
    struct fleet fleet;
    struct shot_list shots;
};

struct config_note {
    bool is_warning; /* the file can be played all the same */
    int line;        /* from 1 */
    int column;      /* in bytes, from 1 */
    const char *sentence;
};

struct config_listener {
    void (*hear)(void *context, const struct config_note *note);
    void *context;
    bool thorough; /* wants every fault and warning, rather than just the first fault */
};

/* True if the text has no fault; `config` is of no use otherwise. */
bool config_parse(struct text text, struct config *config, const struct config_listener *listener);

#endif
