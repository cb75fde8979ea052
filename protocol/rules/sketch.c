#include "protocol/rules/sketch.h"

static void add_ships(struct sketch *sketch, const struct fleet *fleet, bool placed)
{
    for (int ship = 0; ship < sketch->rules->ship_count; ship++) {
        struct position position = fleet->positions[ship];
        if ((position_heading(position) != UNPLACED) != placed)
            continue;
        sketch->ships[sketch->count] = (uint8_t)ship;
        sketch->lengths[sketch->count] = sketch->rules->lengths[ship];
        sketch->spans[sketch->count++] =
            placed ? span_of(position, sketch->rules->lengths[ship]) : 0;
    }
}

void sketch_start(struct sketch *sketch, const struct rules *rules, const struct fleet *fleet)
{
    sketch->rules = rules;
    sketch->count = 0;
    add_ships(sketch, fleet, true);
    sketch->given = sketch->count;
    add_ships(sketch, fleet, false);
}

void sketch_finish(const struct sketch *sketch, struct fleet *fleet)
{
    for (int ship = sketch->given; ship < sketch->count; ship++)
        fleet->positions[sketch->ships[ship]] = span_position(sketch->spans[ship]);
}

int sketch_rank(const struct sketch *sketch, int ship)
{
    int rank = 1;
    while (ship - rank >= sketch->given && sketch->lengths[ship - rank] == sketch->lengths[ship])
        rank++;
    return rank;
}

void sketch_shuffle(struct sketch *sketch, struct dice *dice)
{
    for (int ship = sketch->given; ship < sketch->count; ship++) {
        int other = ship - dice_below(dice, sketch_rank(sketch, ship));
        uint64_t span = sketch->spans[other];
        sketch->spans[other] = sketch->spans[ship];
        sketch->spans[ship] = span;
    }
}
