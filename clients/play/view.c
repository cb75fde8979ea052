#include "clients/play/view.h"

#include "protocol/wire/answer.h"
#include "protocol/wire/placement.h"

struct name value_as_name(struct text line, const char *key)
{
    struct name name;
    return text_to_name(answer_value(line, key), &name) ? name : (struct name){0};
}

static struct cell read_cell(struct text text)
{
    struct cell cell;
    return cell_parse_alone(text, &cell) && is_cell(cell) ? cell : NO_CELL;
}

struct cell value_as_cell(struct text line, const char *key)
{
    return read_cell(answer_value(line, key));
}

int first_ship_of(unsigned ships)
{
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        if (ships & ship_bit(ship))
            return ship;
    }
    return NO_SHIP;
}

static unsigned read_ships(struct text list)
{
    unsigned ships = 0;
    while (list.length > 0) {
        int ship = ship_find(text_take_until(&list, ','));
        if (ship != UNKNOWN_SHIP)
            ships |= ship_bit(ship);
    }
    return ships;
}

static struct chart read_chart(struct text grid)
{
    struct chart chart;
    memset(&chart, '.', sizeof chart);
    for (int row = 0; row < BOARD_SIDE; row++) {
        struct text marks = text_take_until(&grid, '/');
        for (size_t column = 0; column < BOARD_SIDE && column < marks.length; column++) {
            if (ascii_is_letter(marks.start[column]))
                chart.at[row][column] = marks.start[column];
        }
    }
    return chart;
}

static enum game_state read_state(struct text word)
{
    static const char *const words[] = {"placing", "playing", "won", "lost", "draw"};
    for (size_t state = 0; state < COUNT_OF(words); state++) {
        if (text_is(word, words[state]))
            return (enum game_state)state;
    }
    return STATE_PLAYING;
}

static void read_room(struct view *view, struct text status, micros now)
{
    view->in_room = answer_value(status, "time_left").length > 0;
    view->pending = value_as_cell(status, "pending");
    view->clock_ends = now + (uint32_t)answer_number(status, "time_left") * SECOND;
    view->reason = value_as_name(status, "reason");
    view->league = value_as_name(status, "league");
    view->match = answer_number(status, "match");
    view->enemy = value_as_name(status, view->in_room ? "enemy_name" : "opponent");
    if (name_is(&view->enemy, ""))
        view->enemy = (struct name){"the other player"};
}

struct view view_read(struct text status, micros now)
{
    struct view view = {
        .kind = text_is(answer_value(status, "game"), "robots") ? PLAY_ROBOTS : PLAY_BATTLESHIP,
        .state = read_state(answer_value(status, "state")),
        .shots = (int)answer_number(status, "shots"),
        .active = (int)answer_number(status, "active"),
        .unplaced = read_ships(answer_value(status, "unplaced")),
        .afloat = read_ships(answer_value(status, "afloat")),
        .enemy_afloat = read_ships(answer_value(status, "enemy_afloat")),
        .last = value_as_name(status, "last"),
        .last_enemy = value_as_name(status, "last_enemy"),
        .last_cell = value_as_cell(status, "last_cell"),
        .last_enemy_cell = value_as_cell(status, "last_enemy_cell"),
        .own = read_chart(answer_value(status, "own")),
        .target = read_chart(answer_value(status, "target")),
    };
    read_room(&view, status, now);
    return view;
}

void chart_reveal(struct chart *chart, struct text row)
{
    int ship = ship_find(answer_value(row, "ship"));
    char robot = text_is(answer_value(row, "protected"), "yes") ? 'P' : 'R';
    struct text cells = answer_value(row, ship == UNKNOWN_SHIP ? "cell" : "cells");
    while (cells.length > 0) {
        struct cell cell = read_cell(text_take_until(&cells, ','));
        if (is_cell(cell))
            chart->at[cell.row][cell.column] = ship == UNKNOWN_SHIP ? robot : SHIP_LETTERS[ship];
    }
}
