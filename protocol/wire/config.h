/* Reads the text of a config file: the fleet and the shots of a scripted opponent. No I/O. */
#ifndef PROTOCOL_WIRE_CONFIG_H
#define PROTOCOL_WIRE_CONFIG_H

#include "protocol/rules/fleet.h"
#include "protocol/wire/rule_options.h"

/* No side has more shots than the board has squares, so later shots are checked but not kept. */
struct shot_list {
    uint16_t count;
    uint16_t squares[MOST_SQUARES];
};

struct config {
    struct rule_options rules; /* that it starts with; else the classic ones, with no spelling */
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

/* ERR_BAD_CONFIG, with a sentence that follows the opponent's name, unless a config for `own` rules
 * with this fleet and these shots can be played under `rules`. */
bool config_check_fit(const struct rules *own, const struct fleet *fleet, const uint16_t *shots,
                      int count, const struct rules *rules, struct refusal *why);

#endif
