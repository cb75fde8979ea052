/* A line of text as a typed command. Only the form is checked here: a game, ship or cell that
 * does not exist is passed on, because errors about the game's state come before those. */
#ifndef PROTOCOL_WIRE_COMMAND_H
#define PROTOCOL_WIRE_COMMAND_H

#include "protocol/wire/options.h"
#include "protocol/wire/placement.h"
#include "protocol/wire/reply.h"

enum verb {
    VERB_NEW,
    VERB_PLACE,
    VERB_FIRE,
    VERB_HINT,
    VERB_STATUS,
    VERB_HISTORY,
    VERB_RULES,
    VERB_RESIGN,
    VERB_REVEAL,
    VERB_RESUME,
    VERB_EXPORT,
    VERB_OPPONENTS,
    VERB_CONFIG,
    VERB_SCORES,
    VERB_RESULTS,
    VERB_MODE,
    VERB_HELP,
    VERB_INFO,
    VERB_QUIT,
    VERB_PING, /* from here on, a newcomer is not shown them */
    VERB_STATS,
    VERB_REVIEW,
    VERB_HABITS,
    VERB_FORGET,
    VERB_LOGIN, /* and from here on, they are for leagues */
    VERB_LEAGUES,
    VERB_STANDINGS,
    VERB_MATCHES,
    VERB_WATCH,
    VERB_ADMIN,
    VERB_COUNT,
};

enum admin_action {
    ADMIN_CONNECTIONS,
    ADMIN_GAMES,
    ADMIN_KICK,
    ADMIN_BAR,
    ADMIN_UNBAR,
    ADMIN_PAUSE,
    ADMIN_RESUME,
    ADMIN_CLOSE,
};

/* Its texts point into the line. */
struct command {
    enum verb verb;
    enum admin_action action;
    struct text word; /* the game of NEW or SCORES, or the one argument of another verb */
    struct text line; /* as it came, with its comment; whoever runs CONFIG sets this */
    union {
        struct command_options options; /* NEW, and the verbs that list */
        struct text key;                /* LOGIN */
        struct {                        /* FIRE, whose `word` is all its cells */
            int target_count;
            struct cell targets[LARGEST_SALVO];
        };
        enum mode mode; /* MODE */
        struct {        /* PLACE */
            bool at_random;
            bool afresh; /* even the ships that are placed */
            struct placement placement;
        };
    };
};

struct verb_help {
    const char *name;
    const char *usage;
    const char *summary;
};

const struct verb_help *verb_help(enum verb verb);

/* VERB_COUNT if `word` is no verb. */
enum verb verb_find(struct text word);

/* `line` is not empty, and has been through text_without_comment. */
bool command_parse(struct text line, struct command *command, struct refusal *why);

/* Refuses what FIRE was given, where that should be one cell. */
bool refuse_as_target(struct text cells, struct refusal *why);

/* Rewords any refusal of a line that holds a special key's code, since that is its true cause. */
void command_explain_keys(struct text line, struct refusal *why);

#endif
