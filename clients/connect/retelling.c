#include "clients/connect/retelling.h"

#include "protocol/wire/answer.h"
#include "protocol/wire/placing.h"

#include <stdio.h>

static void note_enemy_shot(struct retold_round *round, struct text line)
{
    struct text result = answer_value(line, "enemy");
    struct text cell = answer_value(line, "enemy_cell");
    struct text ship = answer_value(line, "enemy_ship");
    snprintf(round->enemy, sizeof round->enemy, "enemy=%.*s enemy_cell=%.*s enemy_ship=%.*s",
             (int)result.length, result.start, (int)cell.length, cell.start, (int)ship.length,
             ship.start);
}

void retelling_add(struct retelling *retelling, struct text line)
{
    struct cell cell;
    struct refusal why;
    int square = 0;
    if (!cell_parse_alone(answer_value(line, "cell"), &cell) || !aim_at(cell, &square, &why))
        return;
    bool is_row = answer_kind(line) == ANSWER_ROW;
    struct retold_round *round = &retelling->rounds[square];
    round->number = ++retelling->count;
    round->is_hit = !text_is(is_row ? answer_value(line, "result") : answer_word(line), "miss");
    note_enemy_shot(round, line);
    int ship = ship_find(answer_value(line, "ship"));
    if (ship != UNKNOWN_SHIP) {
        retelling->sunk |= ship_bit(ship);
        retelling->sunk_at[ship] = square;
    }
}

static bool could_have_sunk_at(const struct retelling *retelling, int ship, struct position where)
{
    int last = retelling->sunk_at[ship];
    for (int i = 0; i < ship_length(ship); i++) {
        const struct retold_round *round = &retelling->rounds[position_square(where, i)];
        if (!round->is_hit || round->number > retelling->rounds[last].number)
            return false;
    }
    return squares_has(position_squares(where, ship), last);
}

/* The protocol does not say where a sunken ship lay. This finds places that fit, from `ship` on. */
static bool locate_wrecks(const struct retelling *retelling, struct fleet *wrecks, int ship)
{
    if (ship == SHIP_COUNT)
        return true;
    if (!(retelling->sunk & ship_bit(ship)))
        return locate_wrecks(retelling, wrecks, ship + 1);
    for (int number = 0; number < position_count(ship); number++) {
        struct position where = position_numbered(ship, number);
        if (!could_have_sunk_at(retelling, ship, where) ||
            fleet_obstacle(wrecks, ship, where) != NO_SHIP)
            continue;
        wrecks->positions[ship] = where;
        if (locate_wrecks(retelling, wrecks, ship + 1))
            return true;
    }
    wrecks->positions[ship] = (struct position){0};
    return false;
}

static int ship_sunk_by(const struct retelling *retelling, int square)
{
    struct fleet wrecks = {0};
    locate_wrecks(retelling, &wrecks, 0);
    int ship = fleet_ship_at(&wrecks, square);
    if (ship == NO_SHIP || (retelling->told_sunk & ship_bit(ship)))
        return NO_SHIP;
    struct squares cells = position_squares(wrecks.positions[ship], ship);
    return squares_are_none(squares_without(cells, retelling->told)) ? ship : NO_SHIP;
}

void retelling_tell(struct retelling *retelling, int square, const char *state, struct buffer *out)
{
    const struct retold_round *round = &retelling->rounds[square];
    squares_add(&retelling->told, square);
    int ship = ship_sunk_by(retelling, square);
    const char *result = round->is_hit ? "hit" : "miss";
    if (ship != NO_SHIP) {
        retelling->told_sunk |= ship_bit(ship);
        result = "sunk";
    }
    buffer_printf(out, "OK %s cell=%s ship=%c %s state=%s shots=%d", result,
                  square_name(square).text, ship == NO_SHIP ? '-' : SHIP_LETTERS[ship],
                  round->enemy, state, squares_count(retelling->told));
}
