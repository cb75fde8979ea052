/* A game's rules as the options of NEW, such as "rules=russian size=12". Config files, the data
 * file and the clients' --rules have them in the same words. */
#ifndef PROTOCOL_WIRE_RULE_OPTIONS_H
#define PROTOCOL_WIRE_RULE_OPTIONS_H

#include "protocol/base/base.h"
#include "protocol/rules/rules.h"
#include "protocol/wire/refusal.h"

enum rule_key {
    RULE_PRESET,
    RULE_SIZE,
    RULE_FLEET,
    RULE_TOUCH,
    RULE_TURN,
    RULE_SALVO,
    RULE_TELL,
    RULE_ROBOTS,
    RULE_KEY_COUNT,
};

/* Which options gave some rules. Zeroed, it stands for none. */
struct spelling {
    uint8_t keys; /* bit N for rule_key N */
    uint8_t preset;
};

/* Zeroed, it is ready for rule_options_take; its rules are whole after rule_options_settle. */
struct rule_options {
    struct rules rules;
    struct spelling spelling;
};

struct preset {
    const char *name;
    struct rules rules;
};

enum { PRESET_COUNT = 5 };

extern const struct preset presets[PRESET_COUNT];

/* RULE_KEY_COUNT if that game has no such option. */
enum rule_key rule_key_find(enum game_kind kind, struct text key);

/* As " [size=N]", for each option of the game. */
const char *rule_keys_usage(enum game_kind kind);

/* Both refuse with ERR_SYNTAX. The second fills in all that was not given. */
bool rule_options_take(struct rule_options *options, enum rule_key key, struct text value,
                       struct refusal *why);
bool rule_options_settle(struct rule_options *options, enum game_kind kind, struct refusal *why);

/* Takes each option of a text, as people write them: with commas between them too, and blanks
 * around an '=' or in a list. A preset's name will do without its key. */
bool rule_options_take_all(struct rule_options *options, enum game_kind kind, struct text text,
                           struct refusal *why);

/* The whole of that, from nothing. An empty text gives the classic rules. */
bool rule_options_parse(struct rule_options *options, enum game_kind kind, struct text text,
                        struct refusal *why);

/* ERR_BAD_RULES unless a game can be set up. It may take a few milliseconds. */
bool rules_check_layout(const struct rules *rules, struct refusal *why);

/* The shortest: a preset's name, or else what differs from the classic rules. */
struct spelling rules_spelling(const struct rules *rules);

struct rules_text {
    char text[160];
};

/* The options, each after a blank. */
struct rules_text rules_text(const struct rules *rules, struct spelling spelling);

/* For a sentence: the shortest spelling, without the first blank, or "rules=classic". */
struct rules_text rules_title(const struct rules *rules);

#endif
