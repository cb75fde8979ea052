/* Placing a ship in words: first reading them, and then holding them against the rules. */
#include "protocol/games/battleship/battleship.h"

#include <stdio.h>

static const struct {
    const char *word;
    struct location step;
} directions[] = {
    {"down", {1, 0}},       {"up", {-1, 0}}, {"right", {0, 1}}, {"left", {0, -1}},
    {"across", {0, 1}},     {"v", {1, 0}},   {"h", {0, 1}},     {"vertical", {1, 0}},
    {"horizontal", {0, 1}}, {"hr", {0, 1}},  {"hl", {0, -1}},   {"vd", {1, 0}},
    {"vu", {-1, 0}},
};

static bool take_ship(struct text *rest, struct placement *placement, struct refusal *why)
{
    struct text ahead = *rest;
    struct location cell;
    bool is_cell = cell_take(&ahead, &cell);
    struct text word = text_take_letters(&ahead);
    if (is_cell || word.length == 0)
        return REFUSE(why, ERR_SYNTAX, "name the ship first, as in PLACE carrier A1 down");
    text_skip_blanks(&ahead);
    if (text_is(word, "aircraft") && text_starts_with(ahead, "carrier"))
        word = text_take_letters(&ahead);
    placement->ship_word = word;
    *rest = ahead;
    text_skip_blanks(rest);
    return true;
}

static bool take_cell(struct text *rest, struct placement *placement, struct refusal *why)
{
    const char *written_at = rest->start;
    struct location cell;
    if (!cell_take(rest, &cell))
        return refuse_as_cell(*rest, why);
    if (placement->cell_count < PLACEMENT_CELL_LIMIT) {
        placement->cells[placement->cell_count] = cell;
        placement->written_at[placement->cell_count] = written_at;
    }
    placement->cell_count++;
    cell_skip_separator(rest);
    return true;
}

static bool take_direction(struct text *rest, struct placement *placement, struct refusal *why)
{
    for (size_t i = 0; i < COUNT_OF(directions); i++) {
        if (text_is(*rest, directions[i].word)) {
            placement->heading = directions[i].step;
            text_skip(rest, rest->length);
            return true;
        }
    }
    return REFUSE(why, ERR_SYNTAX, "'%s' is not a direction; use down, up, left or right",
                  text_quote(*rest).text);
}

static bool take_far_end(struct text *rest, struct placement *placement, struct refusal *why)
{
    text_skip_blanks(rest);
    if (rest->length > 0 && !take_cell(rest, placement, why))
        return false;
    if (rest->length > 0 || placement->cell_count != 2)
        return REFUSE(why, ERR_SYNTAX, "a dash joins just the two ends of a ship, as in A1-E1");
    return true;
}

static bool starts_with_word(struct text rest)
{
    struct location cell;
    return ascii_is_letter(text_peek(rest)) && !cell_take(&rest, &cell);
}

bool placement_parse(struct text *rest, struct placement *placement, struct refusal *why)
{
    placement->cell_count = 0;
    placement->heading = (struct location){0, 0};
    if (!take_ship(rest, placement, why))
        return false;
    if (rest->length == 0)
        return REFUSE(why, ERR_SYNTAX,
                      "say where the ship lies: a cell and a direction (A1 down), its two ends "
                      "(A1 E1), or all of its cells");
    if (!take_cell(rest, placement, why))
        return false;
    if (text_take(rest, '-'))
        return take_far_end(rest, placement, why);
    if (starts_with_word(*rest))
        return take_direction(rest, placement, why);
    while (rest->length > 0) {
        if (!take_cell(rest, placement, why))
            return false;
    }
    return true;
}

/* ---- Holding a placement against the rules ---- */

/* A direction stands for the ship's far end. */
static int list_locations(const struct placement *placement, int length, struct location *locations)
{
    locations[0] = placement->cells[0];
    struct location heading = placement->heading;
    if (heading.row != 0 || heading.column != 0) {
        locations[1] = (struct location){locations[0].row + (length - 1) * heading.row,
                                         locations[0].column + (length - 1) * heading.column};
        return 2;
    }
    int count = 1;
    for (; count < placement->cell_count && count < PLACEMENT_CELL_LIMIT; count++)
        locations[count] = placement->cells[count];
    return count;
}

static bool explain(const struct rules *rules, enum position_fault fault, int ship,
                    struct refusal *why)
{
    const char *name = ship_name(rules, ship);
    int length = rules->lengths[ship];
    switch (fault) {
    case POSITION_OFF_BOARD:
        return REFUSE(why, ERR_OFF_BOARD,
                      "the %s (%d cell%s) would be off the board; rows go from A to %c, and "
                      "columns from 1 to %d",
                      name, length, length == 1 ? "" : "s", 'A' + rules->rows - 1, rules->columns);
    case POSITION_DIAGONAL:
        return REFUSE(why, ERR_DIAGONAL,
                      "the %s cannot be diagonal or bent; keep it in one row or one column", name);
    case POSITION_REPEATED_SQUARE:
        return REFUSE(why, ERR_WRONG_LENGTH,
                      "a cell is given twice; the %s has length %d, so it needs %d different cells",
                      name, length, length);
    case POSITION_WRONG_LENGTH:
        if (length == 1)
            return REFUSE(why, ERR_WRONG_LENGTH, "the %s has length 1; give just its cell", name);
        return REFUSE(why, ERR_WRONG_LENGTH,
                      "the %s has length %d; give all %d cells, its two ends (A1 A%d), or a cell "
                      "and a direction (A1 down)",
                      name, length, length, length);
    case POSITION_GAP:
        return REFUSE(why, ERR_GAP, "the %s has a gap; its %d cells must be next to each other",
                      name, length);
    case POSITION_FINE:
        break;
    }
    return true;
}

static bool refuse_ship(const struct rules *rules, struct text word, struct refusal *why)
{
    char list[256] = "";
    for (int ship = 0, length = 0; ship < rules->ship_count; ship++) {
        const char *before = ship == 0 ? "" : ship + 1 < rules->ship_count ? ", " : " and ";
        length += snprintf(list + length, sizeof list - (size_t)length, "%s%c (%s)", before,
                           ship_letters(rules)[ship], ship_keyword(rules, ship));
    }
    return REFUSE(why, ERR_UNKNOWN_SHIP, "'%s' is not a ship; the ships are %s",
                  text_quote(word).text, list);
}

static bool check_neighbours(const struct rules *rules, const struct fleet *fleet, int ship,
                             struct position position, struct refusal *why)
{
    int other = fleet_obstacle(rules, fleet, ship, position);
    if (other == NO_SHIP)
        return true;
    struct position taken = fleet->positions[other];
    bool overlaps = position_contact(position, rules->lengths[ship], taken,
                                     rules->lengths[other]) == CONTACT_OVERLAP;
    const char *advice = overlaps                   ? "choose free cells"
                         : rules->touch == TOUCH_NO ? "ships may not touch, even at a corner"
                                                    : "ships may touch only at a corner";
    return REFUSE(why, overlaps ? ERR_OVERLAP : ERR_TOUCHING,
                  "the %s would %s the %s, which lies on %s-%s; %s", ship_name(rules, ship),
                  overlaps ? "overlap" : "touch", ship_name(rules, other),
                  square_name(position_bow(taken)).text,
                  square_name(position_square(taken, rules->lengths[other] - 1)).text, advice);
}

bool place_ship(const struct rules *rules, struct fleet *fleet, int ship,
                const struct placement *placement, struct refusal *why)
{
    if (ship == NO_SHIP)
        return refuse_ship(rules, placement->ship_word, why);
    struct location locations[PLACEMENT_CELL_LIMIT];
    int count = list_locations(placement, rules->lengths[ship], locations);
    struct position position = {0};
    if (!explain(rules, position_through(rules, ship, locations, count, &position), ship, why) ||
        !check_neighbours(rules, fleet, ship, position, why))
        return false;
    fleet->positions[ship] = position;
    return true;
}

bool check_fleet_fits(const struct rules *rules, const struct fleet *fleet, struct refusal *why)
{
    int ship = fleet_misplaced(rules, fleet);
    return ship == NO_SHIP || (check_neighbours(rules, fleet, ship, fleet->positions[ship], why) &&
                               explain(rules, POSITION_OFF_BOARD, ship, why));
}
