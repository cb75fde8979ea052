/* A config is refused with a printable note just when it is not a legal opponent. One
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

static void check_robots(const struct config *config)
{
    const struct rules *rules = &config->rules.rules;
    struct squares taken = {0};
    HOLDS(config->robots.count == rules->robots && config->jumps.count <= rules->robots);
    for (int i = 0; i < config->robots.count; i++) {
        int square = config->robots.squares[i];
        HOLDS(rules_have(rules, square_location(square)) && !squares_has(&taken, square));
        squares_add(&taken, square);
    }
    for (int i = 0; i < config->jumps.count; i++)
        HOLDS(rules_have(rules, square_location(config->jumps.squares[i])));
}

static void check_battleship(const struct config *config)
{
    const struct rules *rules = &config->rules.rules;
    int occupied = 0;
    for (int index = 0; index < rules_squares(rules); index++)
        occupied +=
            fleet_ship_at(rules, &config->fleet, rules_square_numbered(rules, index)) != NO_SHIP;
    HOLDS(occupied == (config->style ? 0 : rules_fleet_squares(rules)));
    HOLDS(config->style || fleet_misplaced(rules, &config->fleet) == NO_SHIP);
    HOLDS(config->shots.count <= rules_squares(rules));
    for (int i = 0; i < config->shots.count; i++)
        HOLDS(rules_have(rules, square_location(config->shots.squares[i])));
}

static void add_squares(struct buffer *copy, const char *word, const uint16_t *squares, int count)
{
    for (int i = 0; i < count; i++)
        buffer_printf(copy, "%s %s\n", word, square_name(squares[i]).text);
}

static void check_plain_copy(const struct config *config)
{
    const struct rules *rules = &config->rules.rules;
    struct buffer copy = {0};
    buffer_printf(&copy, "%s\n", rules_text(rules, config->rules.spelling).text);
    if (config->style)
        buffer_printf(&copy, "fleet %s\n", config->style->name);
    if (config->on_hit)
        buffer_printf(&copy, "on hit %s\n", config->on_hit->name);
    if (config->then)
        buffer_printf(&copy, "then %s\n", config->then->name);
    for (int ship = 0; ship < rules->ship_count && !config->style; ship++) {
        buffer_add(&copy, ship_keyword(rules, ship));
        for (int i = 0; i < rules->lengths[ship]; i++)
            buffer_printf(&copy, " %s",
                          square_name(position_square(config->fleet.positions[ship], i)).text);
        buffer_add(&copy, "\n");
    }
    add_squares(&copy, "", config->shots.squares, config->shots.count);
    add_squares(&copy, "robot", config->robots.squares, config->robots.count);
    add_squares(&copy, "jump", config->jumps.squares, config->jumps.count);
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
        for (const char *c = configs[0].about; *c != '\0'; c++)
            HOLDS((unsigned char)*c >= ' ' && *c != '\x7F');
        if (configs[0].rules.rules.kind == &robots_kind)
            check_robots(&configs[0]);
        else
            check_battleship(&configs[0]);
        check_plain_copy(&configs[0]);
    }
}
