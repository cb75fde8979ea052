/* A config is refused with a printable note just when it is not a legal fleet and shots. */
#include "protocol/wire/config.h"
#include "tests/fuzz/targets.h"

static void count_fault(void *faults, const struct config_note *note)
{
    HOLDS(note->line >= 1 && note->column >= 1);
    for (const char *c = note->sentence; *c != '\0'; c++)
        HOLDS(*c >= ' ' && *c <= '~');
    *(int *)faults += !note->is_warning;
}

static void check_is_legal(const struct config *config)
{
    const struct rules *rules = &config->rules.rules;
    int occupied = 0;
    for (int index = 0; index < rules_squares(rules); index++)
        occupied +=
            fleet_ship_at(rules, &config->fleet, rules_square_numbered(rules, index)) != NO_SHIP;
    HOLDS(occupied == rules_fleet_squares(rules));
    HOLDS(fleet_misplaced(rules, &config->fleet) == NO_SHIP);
    HOLDS(config->shots.count <= rules_squares(rules));
    for (int i = 0; i < config->shots.count; i++)
        HOLDS(rules_have(rules, square_location(config->shots.squares[i])));
}

void fuzz_config(struct text input)
{
    struct config configs[2];
    int faults[2] = {0, 0};
    for (int thorough = 0; thorough < 2; thorough++) {
        struct config_listener listener = {count_fault, &faults[thorough], thorough};
        HOLDS(config_parse(input, &configs[thorough], &listener) == (faults[thorough] == 0));
    }
    HOLDS(faults[0] == (faults[1] > 0));
    if (faults[0] == 0) {
        HOLDS(memcmp(&configs[0].rules, &configs[1].rules, sizeof configs[0].rules) == 0);
        HOLDS(memcmp(&configs[0].fleet, &configs[1].fleet, sizeof configs[0].fleet) == 0);
        HOLDS(memcmp(&configs[0].shots, &configs[1].shots, sizeof configs[0].shots) == 0);
        check_is_legal(&configs[0]);
    }
}
