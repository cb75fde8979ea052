#include "protocol/rules/rules.h"

#include <string.h>

const struct rules classic_rules = {
    .rows = 10, .columns = 10, .ship_count = 5, .lengths = {5, 4, 3, 3, 2}};
const struct rules classic_robot_rules = {.rows = 5, .columns = 5, .robots = 5};

bool rules_are_equal(const struct rules *one, const struct rules *other)
{
    return memcmp(one, other, sizeof *one) == 0;
}

bool rules_have_same_fleet(const struct rules *one, const struct rules *other)
{
    return memcmp(one->lengths, other->lengths, sizeof one->lengths) == 0;
}

bool rules_place_alike(const struct rules *one, const struct rules *other)
{
    return one->rows == other->rows && one->columns == other->columns &&
           one->touch == other->touch && rules_have_same_fleet(one, other);
}

int rules_fleet_squares(const struct rules *rules)
{
    int squares = 0;
    for (int ship = 0; ship < rules->ship_count; ship++)
        squares += rules->lengths[ship];
    return squares;
}
