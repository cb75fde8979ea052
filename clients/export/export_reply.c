#include "clients/export/export_reply.h"

#include "clients/common/reply_values.h"
#include "protocol/games/battleship/battleship.h"
#include "protocol/wire/wire.h"

static bool read_row(struct config *config, struct text row)
{
    const struct rules *rules = &config->rules.rules;
    struct placement placement = {.ship_word = answer_value(row, "ship")};
    int ship = ship_find(rules, placement.ship_word);
    if (ship == NO_SHIP || !(fleet_unplaced(rules, &config->fleet) & ship_bit(ship)))
        return false;
    placement.cell_count =
        reply_values_cells(answer_value(row, "cells"), placement.cells, LARGEST_SIDE);
    struct refusal why;
    return placement.cell_count == rules->lengths[ship] &&
           place_ship(rules, &config->fleet, ship, &placement, &why);
}

static bool read_shots(const struct rules *rules, struct text list, struct shot_list *shots)
{
    struct location cells[MOST_SQUARES];
    int count = text_is(list, "-") ? 0 : reply_values_cells(list, cells, rules_squares(rules));
    for (int i = 0; i < count; i++) {
        int square = 0;
        struct refusal why;
        if (!aim_at(rules, cells[i], &square, &why))
            return false;
        shots->squares[shots->count++] = (uint16_t)square;
    }
    return count >= 0;
}

static bool read_last(struct exported_player *player, struct text line)
{
    struct config *config = &player->config;
    struct text complete = answer_value(line, "complete");
    player->in_order = text_is(complete, "yes");
    return text_is(answer_word(line), "export") && (player->in_order || text_is(complete, "no")) &&
           reply_values_rules(line, &battleship_kind, &config->rules) &&
           read_shots(&config->rules.rules, answer_value(line, "shots"), &config->shots);
}

bool export_read(struct exported_player *player, struct text rows, struct text last,
                 struct text *at_fault)
{
    *at_fault = last;
    if (!read_last(player, last))
        return false;
    while (rows.length > 0) {
        *at_fault = text_take_line(&rows);
        if (!read_row(&player->config, *at_fault))
            return false;
    }
    *at_fault = last;
    return fleet_unplaced(&player->config.rules.rules, &player->config.fleet) == 0;
}
