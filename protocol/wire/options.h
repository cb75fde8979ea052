/* The KEY=VALUE words that follow a command's arguments. */
#ifndef PROTOCOL_WIRE_OPTIONS_H
#define PROTOCOL_WIRE_OPTIONS_H

#include "protocol/wire/refusal.h"

enum option_flag {
    OPTION_OPPONENT = 1U << 0U,
    OPTION_SEED = 1U << 1U,
    OPTION_NAME = 1U << 2U,
    OPTION_ROOM = 1U << 3U,
    OPTION_AGAINST = 1U << 4U,
    OPTION_WAIT = 1U << 5U,
    OPTION_LIMIT = 1U << 6U,
    OPTION_CONFIG = 1U << 7U,
    OPTION_REMATCH = 1U << 8U, /* no key gives this: the opponent is the one of the current game */
};

/* What the options of any verb can set. Those not given are empty, or have their defaults. */
struct command_options {
    unsigned given; /* option flags */
    uint64_t seed;
    uint64_t wait;
    uint64_t limit;
    struct name player;
    struct name opponent;
    struct name room;
    struct name against;
};

/* Consumes all of `rest`. Each option in `allowed` may come once; the rest are ERR_SYNTAX. */
bool options_parse(struct text *rest, unsigned allowed, struct command_options *options,
                   struct refusal *why);

#endif
