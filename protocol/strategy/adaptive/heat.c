#include "protocol/strategy/adaptive/heat.h"

#include "protocol/strategy/strategy.h"

enum { HOTTEST = UINT8_MAX, RIM_HEAT = 25, INLAND_HEAT = 60, CHASED = -1 };

/* These were tuned by playing duels. */
enum {
    HEAT_MEMORY = 12,    /* games, roughly */
    SEARCH_PERCENT = 40, /* of the board: a square that is searched later than this is cold */
};

void heat_start(struct habits *habits)
{
    const struct rules *rules = &habits->rules;
    for (int i = 0; i < rules_squares(rules); i++) {
        struct extent at = extent_of(position_at(rules_square_numbered(rules, i), ACROSS), 1);
        bool on_rim = extent_row_margin(rules, at) == 0 || extent_column_margin(rules, at) == 0;
        habits->heat[i] = on_rim ? RIM_HEAT : INLAND_HEAT;
    }
}

/* A shot at a time when a ship was hit and afloat says nothing of how they search. */
static void rate_shots(int *heat, const struct rules *rules, const uint16_t *shots, int count,
                       const struct fleet *own)
{
    int horizon = rules_squares(rules) * SEARCH_PERCENT / 100;
    int hits[MOST_SHIPS] = {0};
    unsigned wounded = 0;
    int searches = 0;
    for (int i = 0; i < count; i++) {
        if (!rules_have(rules, square_location(shots[i])))
            continue;
        heat[rules_index_of(rules, shots[i])] =
            wounded != 0 ? CHASED : HOTTEST * greater_of(0, horizon - searches++) / horizon;
        int ship = own ? fleet_ship_at(rules, own, shots[i]) : NO_SHIP;
        if (ship != NO_SHIP)
            wounded = ++hits[ship] < rules->lengths[ship] ? wounded | ship_bit(ship)
                                                          : wounded & ~ship_bit(ship);
    }
}

void heat_learn(struct habits *habits, const uint16_t *shots, int count, const struct fleet *own)
{
    const struct rules *rules = &habits->rules;
    int heat[MOST_SQUARES] = {0};
    rate_shots(heat, rules, shots, count, own);
    bool was_cut_short = count < rules_fleet_squares(rules);
    int memory = lesser_of(habits->games, HEAT_MEMORY) + 3;
    for (int i = 0; i < rules_squares(rules); i++) {
        if (heat[i] != CHASED && (heat[i] > 0 || !was_cut_short))
            habits->heat[i] = (uint8_t)((habits->heat[i] * (memory - 1) + heat[i] +
                                         (habits->games + i) % memory) /
                                        memory);
    }
}
