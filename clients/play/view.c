#include "clients/play/view.h"

#include "clients/common/reply_values.h"
#include "protocol/games/robots.h"
#include "protocol/wire/wire.h"

struct name value_as_name(struct text line, const char *key)
{
    struct name name;
    return text_to_name(answer_value(line, key), &name) ? name : (struct name){0};
}

static struct location read_cell(struct text text, const struct rules *rules)
{
    struct location cell;
    return cell_parse_alone(text, &cell) && is_on_board(rules, cell) ? cell : NO_CELL;
}

struct aim value_as_aim(struct text line, const char *key, const struct rules *rules)
{
    struct aim aim = {0};
    for (struct text rest = answer_value(line, key);
         rest.length > 0 && aim.count < LARGEST_SALVO;) {
        struct location cell = read_cell(text_take_until(&rest, ','), rules);
        if (is_cell(cell))
            aim.cells[aim.count++] = cell;
    }
    return aim;
}

int cell_index(const struct location *cells, int count, struct location cell)
{
    while (--count >= 0 && !same_cell(cells[count], cell))
        continue;
    return count;
}

static void read_turn(struct turn_shots *turn, struct text cells, struct text results,
                      const struct rules *rules)
{
    while (cells.length > 0 && turn->count < LONGEST_TURN) {
        turn->cells[turn->count] = read_cell(text_take_until(&cells, ','), rules);
        turn->hit[turn->count] = !text_is(text_take_until(&results, ','), "miss");
        turn->count += is_cell(turn->cells[turn->count]);
    }
}

int first_ship_of(unsigned ships)
{
    for (int ship = 0; ship < MOST_SHIPS; ship++) {
        if (ships & ship_bit(ship))
            return ship;
    }
    return NO_SHIP;
}

static unsigned read_ships(const struct rules *rules, struct text list)
{
    unsigned ships = 0;
    while (list.length > 0) {
        int ship = ship_find(rules, text_take_until(&list, ','));
        if (ship != NO_SHIP)
            ships |= ship_bit(ship);
    }
    return ships;
}

static struct chart read_chart(struct text grid)
{
    struct chart chart;
    memset(&chart, '.', sizeof chart);
    for (int row = 0; row < LARGEST_SIDE; row++) {
        struct text marks = text_take_until(&grid, '/');
        for (size_t column = 0; column < LARGEST_SIDE && column < marks.length; column++) {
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

static void read_room(struct game_view *view, struct text status, micros now)
{
    view->in_room = answer_value(status, "time_left").length > 0;
    view->pending = value_as_aim(status, "pending", &view->rules);
    view->clock_ends = now + (uint32_t)answer_number(status, "time_left") * SECOND;
    view->reason = value_as_name(status, "reason");
    view->league = value_as_name(status, "league");
    view->match = answer_number(status, "match");
    view->enemy = value_as_name(status, view->in_room ? "enemy_name" : "opponent");
    if (name_is(&view->enemy, ""))
        view->enemy = (struct name){"the other player"};
}

struct game_view view_read(struct text status, micros now)
{
    bool robots = text_is(answer_value(status, "game"), "robots");
    struct rules rules =
        reply_values_rules_to_show(status, robots ? &robots_kind : &battleship_kind);
    uint64_t due = answer_number(status, "due");
    struct game_view view = {
        .kind = robots ? PLAY_ROBOTS : PLAY_BATTLESHIP,
        .rules = rules,
        .due = due < LARGEST_SALVO ? (int)due : LARGEST_SALVO,
        .enemy_shots = (int)answer_number(status, "enemy_shots"),
        .state = read_state(answer_value(status, "state")),
        .shots = (int)answer_number(status, "shots"),
        .active = (int)answer_number(status, "active"),
        .unplaced = read_ships(&rules, answer_value(status, "unplaced")),
        .afloat = read_ships(&rules, answer_value(status, "afloat")),
        .enemy_afloat = read_ships(&rules, answer_value(status, "enemy_afloat")),
        .last_at_robots = value_as_name(status, "last"),
        .own = read_chart(answer_value(status, "own")),
        .target = read_chart(answer_value(status, "target")),
    };
    read_turn(&view.last, answer_value(status, "last_cell"), answer_value(status, "last"), &rules);
    read_turn(&view.last_enemy, answer_value(status, "last_enemy_cell"),
              answer_value(status, "last_enemy"), &rules);
    read_room(&view, status, now);
    return view;
}

void chart_reveal(struct chart *chart, const struct rules *rules, struct text row)
{
    int ship = ship_find(rules, answer_value(row, "ship"));
    char robot = text_is(answer_value(row, "protected"), "yes") ? 'P' : 'R';
    struct text cells = answer_value(row, ship == NO_SHIP ? "cell" : "cells");
    while (cells.length > 0) {
        struct location cell = read_cell(text_take_until(&cells, ','), rules);
        if (is_cell(cell))
            chart->at[cell.row][cell.column] = ship == NO_SHIP ? robot : ship_letters(rules)[ship];
    }
}
