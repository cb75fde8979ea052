/* The KEY=VALUE words that follow a command's arguments. */
#ifndef PROTOCOL_WIRE_OPTIONS_H
#define PROTOCOL_WIRE_OPTIONS_H

#include "protocol/wire/rule_options.h"

enum option_flag {
    OPTION_OPPONENT = 1U << 0U,
    OPTION_SEED = 1U << 1U,
    OPTION_NAME = 1U << 2U,
    OPTION_ROOM = 1U << 3U,
    OPTION_AGAINST = 1U << 4U,
    OPTION_WAIT = 1U << 5U,
    OPTION_LIMIT = 1U << 6U,
    OPTION_CONFIG = 1U << 7U,
    OPTION_LEAGUE = 1U << 8U,
    OPTION_MATCH = 1U << 9U,
    OPTION_AFTER = 1U << 10U,
    OPTION_BEFORE = 1U << 11U,
    OPTION_STATE = 1U << 12U,
    OPTION_CLIENT = 1U << 13U,
    OPTION_RULES = 1U << 14U, /* those of Battleship, or with the next, of Robot World */
    OPTION_ROBOT_RULES = 1U << 15U,
    OPTION_REMATCH = 1U << 16U, /* no key gives this: the opponent is the one of the current game */
};

/* What the options of any verb can set. Those not given are empty, or have their defaults. */
struct command_options {
    unsigned given; /* option flags */
    uint64_t seed;
    uint64_t wait;
    uint64_t limit;
    uint64_t match;
    uint64_t after;
    uint64_t before;
    uint64_t client;
    struct name player;
    struct name opponent;
    struct name room; /* or league */
    struct name against;
    struct rule_options rules; /* whole wherever they are allowed; `given` leaves them out */
};

/* Consumes all of `rest`. Each option in `allowed` may come once; the rest are ERR_SYNTAX. */
bool options_parse(struct text *rest, unsigned allowed, struct command_options *options,
                   struct refusal *why);

/* Likewise for a verb that needs its `subject`, whose value may also come first without its key. */
bool options_parse_about(struct text *rest, enum option_flag subject, unsigned allowed,
                         struct command_options *options, struct refusal *why);

#endif
