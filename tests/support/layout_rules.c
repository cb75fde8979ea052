#include "tests/support/layout_rules.h"

#include "protocol/games/battleship/battleship.h"
#include "protocol/games/battleship/layout_space.h"

#include <stdlib.h>
#include <string.h>

struct rules layout_rules_from(const char *options)
{
    struct rule_options parsed;
    struct refusal why;
    if (!rule_options_parse(&parsed, &battleship_kind, (struct text){options, strlen(options)},
                            &why))
        abort();
    return parsed.rules;
}

static struct rules random_board(struct dice *dice)
{
    int sides = 1 + dice_below(dice, LARGEST_SIDE - SMALLEST_SIDE + 1);
    struct rules rules = {.touch = (uint8_t)dice_below(dice, TOUCH_COUNT)};
    rules.rows = (uint8_t)(SMALLEST_SIDE + dice_below(dice, sides));
    rules.columns = (uint8_t)(SMALLEST_SIDE + dice_below(dice, sides));
    return rules;
}

static void add_ship(struct rules *rules, int length)
{
    int ship = rules->ship_count++;
    for (; ship > 0 && rules->lengths[ship - 1] < length; ship--)
        rules->lengths[ship] = rules->lengths[ship - 1];
    rules->lengths[ship] = (uint8_t)length;
}

struct rules layout_rules_at_random(struct dice *dice)
{
    struct rules rules = random_board(dice);
    int longest = 1 + dice_below(dice, 1 + dice_below(dice, LARGEST_SIDE));
    for (int ships = 1 + dice_below(dice, MOST_SHIPS); ships > 0; ships--)
        add_ship(&rules, 1 + dice_below(dice, longest));
    return rules;
}

struct rules layout_rules_that_fit(struct dice *dice)
{
    struct rules rules = random_board(dice);
    struct free_space space;
    free_space_start(&space, &(struct layout){.rules = &rules});
    for (int longest = space.side; longest > 0 && rules.ship_count < MOST_SHIPS;) {
        struct free_positions positions;
        int length = longest - dice_below(dice, (longest + 1) / 2);
        if (free_positions_find(&space, length, &positions)) {
            free_space_take(&space, free_position_at_random(&positions, dice));
            add_ship(&rules, length);
        } else {
            longest = length - 1;
        }
    }
    return rules;
}
