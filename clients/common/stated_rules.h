/* The rules that a reply of the server ends with. */
#ifndef CLIENTS_COMMON_STATED_RULES_H
#define CLIENTS_COMMON_STATED_RULES_H

#include "protocol/wire/rule_options.h"

/* What the line leaves out, or gives a value that is no rule, is classic. */
struct rule_options stated_rules(struct text line, enum game_kind kind);

#endif
