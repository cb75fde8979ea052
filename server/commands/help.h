/* HELP: made from the table of verbs, with the longer explanations kept here. */
#ifndef SERVER_COMMANDS_HELP_H
#define SERVER_COMMANDS_HELP_H

#include "server/commands/session.h"

handler on_help;

/* Whether HELP lists the verb for that game. */
static inline bool verb_has_use_in(enum verb verb, enum game_kind kind)
{
    enum {
        ANY_GAME = 1 << VERB_NEW | 1 << VERB_FIRE | 1 << VERB_STATUS | 1 << VERB_HISTORY |
                   1 << VERB_RESIGN | 1 << VERB_REVEAL | 1 << VERB_SCORES | 1 << VERB_RULES,
    };
    static const unsigned verbs[KIND_COUNT] = {
        [KIND_BATTLESHIP] = ANY_GAME | 1 << VERB_PLACE | 1 << VERB_HINT | 1 << VERB_EXPORT |
                            1 << VERB_OPPONENTS | 1 << VERB_RESULTS | 1 << VERB_REVIEW,
        [KIND_ROBOTS] = ANY_GAME,
    };
    return verbs[kind] >> verb & 1U;
}

#endif
