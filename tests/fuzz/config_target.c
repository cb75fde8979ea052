/* A config is refused with a printable note just when it is not a legal fleet and shots. One
 * that is legal reads the same once it is written out plainly. */
#include "protocol/config/config.h"
#include "tests/fuzz/promises.h"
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

static void check_plain_copy(const struct config *config)
{
    const struct rules *rules = &config->rules.rules;
    struct buffer copy = {0};
    buffer_printf(&copy, "%s\n", rules_text(rules, config->rules.spelling).text);
    for (int ship = 0; ship < rules->ship_count; ship++) {
        buffer_add(&copy, ship_keyword(rules, ship));
        for (int i = 0; i < rules->lengths[ship]; i++)
            buffer_printf(&copy, " %s",
                          square_name(position_square(config->fleet.positions[ship], i)).text);
        buffer_add(&copy, "\n");
    }
    for (int i = 0; i < config->shots.count; i++)
        buffer_printf(&copy, "%s\n", square_name(config->shots.squares[i]).text);
    struct config again;
    HOLDS(is_config(buffer_text(&copy), &again) && configs_are_equal(config, &again));
    buffer_free(&copy);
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
        HOLDS(configs_are_equal(&configs[0], &configs[1]));
        check_is_legal(&configs[0]);
        check_plain_copy(&configs[0]);
    }
}
