#include "clients/common/reply_values.h"

bool reply_values_rules(struct text line, const struct game_kind *kind, struct rule_options *rules)
{
    struct refusal why;
    bool is_fine = true;
    *rules = (struct rule_options){0};
    while (is_fine && line.length > 0) {
        struct text value = text_take_word(&line);
        const struct rule_option *option = rule_option_find(kind, text_take_until(&value, '='));
        if (option && value.length > 0)
            is_fine = rule_options_take(rules, kind, option, value, &why);
    }
    return rule_options_settle(rules, kind, &why) && is_fine;
}

struct rules reply_values_rules_to_show(struct text line, const struct game_kind *kind)
{
    struct rule_options options;
    reply_values_rules(line, kind, &options);
    return options.rules;
}

int reply_values_cells(struct text list, struct location *cells, int limit)
{
    int count = 0;
    do {
        if (count == limit || !cell_take(&list, &cells[count++]))
            return -1;
    } while (text_take(&list, ','));
    return list.length == 0 ? count : -1;
}
