#include "clients/export/export_reply.h"

#include "protocol/wire/answer.h"
#include "protocol/wire/placing.h"

/* The count of cells in a list such as A1,B2, or -1 if it is no such list of `limit` at most. */
static int read_cells(struct text list, struct cell *cells, int limit)
{
    int count = 0;
    do {
        if (count == limit || !cell_take(&list, &cells[count++]))
            return -1;
    } while (text_take(&list, ','));
    return list.length == 0 ? count : -1;
}

bool export_read_row(struct exported_player *player, struct text row)
{
    struct fleet *fleet = &player->config.fleet;
    struct placement placement = {.ship = ship_find(answer_value(row, "ship"))};
    if (placement.ship == UNKNOWN_SHIP || !(fleet_unplaced(fleet) & ship_bit(placement.ship)))
        return false;
    placement.cell_count = read_cells(answer_value(row, "cells"), placement.cells, LONGEST_SHIP);
    struct refusal why;
    return placement.cell_count == ship_length(placement.ship) &&
           place_ship(fleet, &placement, &why);
}

static bool read_shots(struct text list, struct shot_list *shots)
{
    struct cell cells[BOARD_SQUARES];
    int count = text_is(list, "-") ? 0 : read_cells(list, cells, BOARD_SQUARES);
    for (int i = 0; i < count; i++) {
        int square = 0;
        struct refusal why;
        if (!aim_at(cells[i], &square, &why))
            return false;
        shots->squares[shots->count++] = (uint8_t)square;
    }
    return count >= 0;
}

bool export_read_end(struct exported_player *player, struct text line)
{
    struct text complete = answer_value(line, "complete");
    player->in_order = text_is(complete, "yes");
    return text_is(answer_word(line), "export") && (player->in_order || text_is(complete, "no")) &&
           fleet_unplaced(&player->config.fleet) == 0 &&
           read_shots(answer_value(line, "shots"), &player->config.shots);
}
