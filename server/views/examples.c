#include "server/views/examples.h"

#include "protocol/wire/placing.h"

#include <stdio.h>

/* A prime above every side, so that steps of it reach every square. */
enum { SCATTERING_STEP = 37 };

int example_ship(const struct view *view)
{
    return __builtin_ctz(battleship_unplaced(&record_of(view->seat)->battleship, view->seat->side));
}

struct example example_position(const struct view *view, int ship, const char *across)
{
    const struct battleship *game = &record_of(view->seat)->battleship;
    struct example example = {""};
    for (int number = 0; number < position_count(&game->rules, ship); number++) {
        struct position position = position_numbered(&game->rules, ship, number);
        if (fleet_obstacle(&game->rules, &game->boards[view->seat->side].fleet, ship, position) !=
            NO_SHIP)
            continue;
        bool is_long = game->rules.lengths[ship] > 1;
        snprintf(example.text, sizeof example.text, "%s%s%s",
                 square_name(position_bow(position)).text, is_long ? " " : "",
                 !is_long                               ? ""
                 : position_heading(position) == ACROSS ? across
                                                        : "down");
        break;
    }
    return example;
}

static void add_cell(struct example *example, int square, char separator)
{
    size_t length = strlen(example->text);
    if (length > 0)
        example->text[length++] = separator;
    snprintf(example->text + length, sizeof example->text - length, "%s", square_name(square).text);
}

struct example example_shots(const struct view *view)
{
    const struct record *record = record_of(view->seat);
    const struct rules *rules = record_rules(record);
    struct example example = {""};
    int due = battleship_shots_due(&record->battleship, view->seat->side);
    int index = (rules->rows - 1) / 2 * rules->columns + (rules->columns - 1) / 2;
    for (int i = 0; i < rules_squares(rules) && due > 0; i++) {
        int square = rules_square_numbered(rules, index);
        if (!record_has_fired(record, view->seat->side, square)) {
            add_cell(&example, square, ' ');
            due--;
        }
        index = (index + SCATTERING_STEP) % rules_squares(rules);
    }
    return example;
}

struct example example_shortened(struct example cells)
{
    enum { LONGEST = 27 };
    if (strlen(cells.text) <= LONGEST)
        return cells;
    cells.text[LONGEST - 3] = '\0';
    memcpy(strrchr(cells.text, ' '), " ...", sizeof " ...");
    return cells;
}

struct example pending_shots(const struct view *view, char separator)
{
    struct example example = {""};
    int squares[LARGEST_SALVO];
    int count = record_pending(record_of(view->seat), view->seat->side, squares);
    for (int i = 0; i < count; i++)
        add_cell(&example, squares[i], separator);
    return example;
}
