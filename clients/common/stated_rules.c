#include "clients/common/stated_rules.h"

struct rule_options stated_rules(struct text line, enum game_kind kind)
{
    struct rule_options options = {0};
    struct refusal ignored;
    while (line.length > 0) {
        struct text value = text_take_until(&line, ' ');
        enum rule_key key = rule_key_find(kind, text_take_until(&value, '='));
        if (key != RULE_KEY_COUNT)
            rule_options_take(&options, key, value, &ignored);
    }
    rule_options_settle(&options, kind, &ignored);
    return options;
}
