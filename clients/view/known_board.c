/* What is known of a board, and how that is read from the server's lines. */
#include "clients/view/view.h"
#include "protocol/games/robots.h"

/* ---- Values ---- */

struct name value_as_name(struct text line, const char *key)
{
    struct name name;
    return text_to_name(answer_value(line, key), &name) ? name : (struct name){0};
}

/* Consumes an item of a list, and returns whether it is a cell of the board. */
static bool take_cell(struct text *list, const struct rules *rules, struct location *cell)
{
    return cell_parse_alone(text_take_until(list, ','), cell) && rules_have(rules, *cell);
}

struct targets value_as_cells(struct text line, const char *key, const struct rules *rules)
{
    struct targets targets = {0};
    struct text list = answer_value(line, key);
    while (list.length > 0 && targets.count < LARGEST_SALVO) {
        if (take_cell(&list, rules, &targets.cells[targets.count]))
            targets.count++;
    }
    return targets;
}

unsigned value_as_ships(struct text line, const char *key, const struct rules *rules)
{
    unsigned ships = 0;
    for (struct text list = answer_value(line, key); list.length > 0;) {
        int ship = ship_find(rules, text_take_until(&list, ','));
        if (ship != NO_SHIP)
            ships |= ship_bit(ship);
    }
    return ships;
}

/* ---- The board ---- */

void known_board_start(struct known_board *board, const struct rules *rules)
{
    *board = (struct known_board){.rules = *rules, .afloat = ship_bit(rules->ship_count) - 1};
    grid_start(&board->marks, rules);
    grid_start(&board->revealed, rules);
}

static void list_shot(struct known_board *board, struct shot shot, int round)
{
    if (board->shot_count < MOST_SQUARES)
        board->shots[board->shot_count++] = (struct known_shot){shot, round};
}

void known_board_add_shot(struct known_board *board, struct shot shot, int round)
{
    char *mark = &board->marks.marks[shot.square];
    if (shot.result == SHOT_MISS)
        *mark = 'o';
    else if (shot.ship == NO_SHIP)
        *mark = 'x';
    else
        *mark = ascii_lower(ship_letters(&board->rules)[shot.ship]);
    if (shot.result == SHOT_SUNK && shot.ship != NO_SHIP)
        board->afloat &= ~ship_bit(shot.ship);
    list_shot(board, shot, round);
}

void known_board_rewind(const struct known_board *board, int round, struct known_board *earlier)
{
    known_board_start(earlier, &board->rules);
    for (int i = 0; i < board->shot_count && board->shots[i].round <= round; i++)
        known_board_add_shot(earlier, board->shots[i].shot, board->shots[i].round);
}

/* Robots move, so a shot says nothing of the robot that is on its square now. */
char known_board_mark(const struct known_board *board, int square)
{
    char mark = board->marks.marks[square];
    char piece = board->revealed.marks[square];
    if (piece == '.')
        return mark;
    if (mark == '.' || board->rules.kind == &robots_kind)
        return piece;
    return mark == 'x' ? ascii_lower(piece) : mark;
}

int known_board_hits_on(const struct known_board *board, int ship)
{
    char hit = ascii_lower(ship_letters(&board->rules)[ship]);
    int hits = 0;
    for (int index = 0; index < rules_squares(&board->rules); index++)
        hits += board->marks.marks[rules_square_numbered(&board->rules, index)] == hit;
    return hits;
}

/* ---- Reading it from replies ---- */

const struct board_keys status_target_keys = {
    .cells = "last_cell", .results = "last", .grid = "target", .afloat = "enemy_afloat"};
const struct board_keys status_own_keys = {
    .cells = "last_enemy_cell", .results = "last_enemy", .grid = "own", .afloat = "afloat"};
const struct board_keys round_target_keys = {.cells = "cell", .results = "result", .ships = "ship"};
const struct board_keys round_own_keys = {
    .cells = "enemy_cell", .results = "enemy", .ships = "enemy_ship"};

static void read_shots(struct known_board *board, struct text line, const struct board_keys *keys,
                       int round, void (*take)(struct known_board *, struct shot, int))
{
    struct text results = answer_value(line, keys->results);
    struct text ships = keys->ships ? answer_value(line, keys->ships) : text_of("");
    for (struct text cells = answer_value(line, keys->cells); cells.length > 0;) {
        struct text word = text_take_until(&results, ',');
        enum shot_result result = text_is(word, "miss")   ? SHOT_MISS
                                  : text_is(word, "sunk") ? SHOT_SUNK
                                                          : SHOT_HIT;
        int ship = ship_find(&board->rules, text_take_until(&ships, ','));
        struct location cell;
        if (take_cell(&cells, &board->rules, &cell))
            take(board, (struct shot){(uint16_t)square_at(cell), (uint8_t)result, (int8_t)ship},
                 round);
    }
}

void known_board_read_round(struct known_board *board, struct text line,
                            const struct board_keys *keys, int round)
{
    read_shots(board, line, keys, round, known_board_add_shot);
}

void known_board_read_status(struct known_board *board, const struct rules *rules, struct text line,
                             const struct board_keys *keys)
{
    known_board_start(board, rules);
    struct text grid = answer_value(line, keys->grid);
    for (int row = 0; row < rules->rows; row++) {
        struct text marks = text_take_until(&grid, '/');
        for (int column = 0; column < rules->columns && (size_t)column < marks.length; column++) {
            if (ascii_is_letter(marks.start[column]))
                board->marks.marks[square_at((struct location){row, column})] = marks.start[column];
        }
    }
    board->afloat = value_as_ships(line, keys->afloat, rules);
    /* The grid already has these shots. */
    read_shots(board, line, keys, 0, list_shot);
}

void known_board_read_piece(struct known_board *board, struct text row)
{
    const struct rules *rules = &board->rules;
    int ship = ship_find(rules, answer_value(row, "ship"));
    char letter = text_is(answer_value(row, "protected"), "yes") ? 'P' : 'R';
    if (ship != NO_SHIP)
        letter = ship_letters(rules)[ship];
    for (struct text list = answer_value(row, ship == NO_SHIP ? "cell" : "cells");
         list.length > 0;) {
        struct location cell;
        if (take_cell(&list, rules, &cell))
            board->revealed.marks[square_at(cell)] = letter;
    }
}
