/* Parses the text of a config file, which gives the rules, the fleet and the shots of a scripted
 * opponent. The server's manual describes the format. Nothing here opens a file. */
#ifndef PROTOCOL_WIRE_CONFIG_H
#define PROTOCOL_WIRE_CONFIG_H

#include "protocol/rules/fleet.h"
#include "protocol/wire/rule_options.h"

/* The most bytes that a config file may have. */
enum { CONFIG_SIZE_LIMIT = 64 * 1024 };

/* No side has more shots than the board has squares, so later shots are checked but not kept. */
struct shot_list {
    uint16_t count;
    uint16_t squares[MOST_SQUARES];
};

struct config {
    struct rule_options rules; /* the classic rules, unless the file starts with others */
    struct fleet fleet;
    struct shot_list shots;
};

/* A fault or a warning, and its place in the file. */
struct config_note {
    bool is_warning; /* a file that has only warnings can be played */
    int line;        /* counted from 1 */
    int column;      /* counted in bytes, from 1 */
    const char *sentence;
};

/* Receives the notes on a file. A note lasts only until `hear` returns. */
struct config_listener {
    void (*hear)(void *context, const struct config_note *note);
    void *context;
    bool thorough; /* true to hear every fault and warning, false to hear only the first fault */
};

/* Fills in `config`, and returns true if the text has no fault. Otherwise the listener has heard of
 * at least one fault, and `config` must not be used. */
bool config_parse(struct text text, struct config *config, const struct config_listener *listener);

/* Checks that a config that was written for the rules `own`, with this fleet and these `count`
 * shots, can be played under `rules`. If not, it refuses with ERR_BAD_CONFIG and a sentence that is
 * meant to follow the opponent's name. */
bool config_check_fit(const struct rules *own, const struct fleet *fleet, const uint16_t *shots,
                      int count, const struct rules *rules, struct refusal *why);

#endif
