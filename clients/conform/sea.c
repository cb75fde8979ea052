/* The rules of Battleship as the core gives them: placing, the config file, rounds and boards. */
#include "clients/conform/judging.h"

#include <stdlib.h>

const char core_ships[SHIPS + 1] = "ABFSM";

static const struct {
    const char *name;
    int length;
} ships[SHIPS] = {
    {"carrier", 5}, {"battleship", 4}, {"frigate", 3}, {"submarine", 3}, {"minesweeper", 2}};

static const struct {
    const char *name;
    struct location step;
} directions[] = {{"down", {1, 0}}, {"up", {-1, 0}}, {"left", {0, -1}}, {"right", {0, 1}}};

/* ---- Cells and ships ---- */

struct cell_name sea_cell_name(int cell)
{
    return cell < 0 ? (struct cell_name){"-"}
                    : cell_name((struct location){cell / SEA_SIDE, cell % SEA_SIDE});
}

bool word_to_cell(struct text word, struct location *cell)
{
    return cell_take(&word, cell) && word.length == 0;
}

/* Returns -1 for a location off the board. */
static int cell_at(struct location at)
{
    bool on_board = at.row >= 0 && at.row < SEA_SIDE && at.column >= 0 && at.column < SEA_SIDE;
    return on_board ? at.row * SEA_SIDE + at.column : -1;
}

static int cell_named(struct text word)
{
    struct location at;
    return word_to_cell(word, &at) ? cell_at(at) : -1;
}

static char ship_named(struct text word)
{
    for (int i = 0; i < SHIPS; i++)
        if (text_is(word, ships[i].name) || text_is(word, (char[]){core_ships[i], '\0'}))
            return core_ships[i];
    return 0;
}

static int length_of(char ship)
{
    return ship ? ships[strchr(core_ships, ship) - core_ships].length : 0;
}

static bool is_placed(const struct waters *waters, char ship)
{
    return memchr(waters->ship, ship, SEA_CELLS) != NULL;
}

static bool is_sunk(const struct waters *waters, char ship)
{
    int hits = 0;
    for (int cell = 0; cell < SEA_CELLS; cell++)
        hits += waters->ship[cell] == ship && waters->shot[cell];
    return hits == length_of(ship);
}

/* ---- Placing ---- */

bool berth_read(struct text words, struct berth *berth)
{
    *berth = (struct berth){.ship = ship_named(text_take_word(&words))};
    while (words.length > 0 && berth->count < SEA_SIDE) {
        struct text word = text_take_word(&words);
        if (word_to_cell(word, &berth->cells[berth->count])) {
            berth->count++;
            continue;
        }
        for (size_t i = 0; i < COUNT_OF(directions); i++) {
            if (!text_is(word, directions[i].name) || berth->count != 1 || words.length > 0)
                continue;
            int reach = length_of(berth->ship) - 1;
            berth->cells[berth->count++] =
                (struct location){berth->cells[0].row + reach * directions[i].step.row,
                                  berth->cells[0].column + reach * directions[i].step.column};
            return true;
        }
        return false;
    }
    return berth->count > 0;
}

const char *waters_place(struct waters *waters, const struct berth *berth)
{
    if (!berth->ship)
        return "unknown-ship";
    int first = SEA_CELLS, last = -1, length = length_of(berth->ship);
    bool in_row = true, in_column = true, repeats = false, given[SEA_CELLS] = {0};
    for (int i = 0; i < berth->count; i++) {
        int cell = cell_at(berth->cells[i]);
        if (cell < 0)
            return "off-board";
        in_row &= berth->cells[i].row == berth->cells[0].row;
        in_column &= berth->cells[i].column == berth->cells[0].column;
        repeats |= given[cell];
        given[cell] = true;
        first = cell < first ? cell : first;
        last = cell > last ? cell : last;
    }
    if (!in_row && !in_column)
        return "diagonal";
    int step = in_row ? 1 : SEA_SIDE;
    bool spans = last - first == (length - 1) * step;
    if (repeats || (berth->count == 2 ? !spans : berth->count != length))
        return "wrong-length";
    if (!spans)
        return "gap";
    for (int cell = first; cell <= last; cell += step)
        if (waters->ship[cell] && waters->ship[cell] != berth->ship)
            return "overlap";
    for (int cell = 0; cell < SEA_CELLS; cell++)
        if (waters->ship[cell] == berth->ship)
            waters->ship[cell] = 0;
    for (int cell = first; cell <= last; cell += step)
        waters->ship[cell] = berth->ship;
    return NULL;
}

static bool is_whole(const struct waters *waters)
{
    for (const char *ship = core_ships; *ship; ship++)
        if (!is_placed(waters, *ship))
            return false;
    return true;
}

bool sea_is_ready(const struct sea *sea)
{
    return is_whole(&sea->own);
}

static bool read_plan_line(struct enemy_plan *plan, struct text line)
{
    struct berth berth;
    bool well_formed = berth_read(line, &berth);
    if (berth.ship)
        return well_formed && !is_placed(&plan->fleet, berth.ship) &&
               !waters_place(&plan->fleet, &berth);
    while (line.length > 0) {
        int cell = cell_named(text_take_word(&line));
        if (cell < 0)
            return false;
        /* No game is long enough to reach the shots that do not fit. */
        if (plan->shot_count < (int)COUNT_OF(plan->shots))
            plan->shots[plan->shot_count++] = (uint8_t)cell;
    }
    return true;
}

struct enemy_plan enemy_plan_read(struct text file)
{
    struct enemy_plan plan = {.is_sound = true};
    while (file.length > 0 && plan.is_sound)
        plan.is_sound = read_plan_line(&plan, text_without_comment(text_take_line(&file)));
    plan.is_sound &= is_whole(&plan.fleet);
    return plan;
}

/* Starts an item of a list. */
static void want_comma(struct exchange *exchange)
{
    struct text wanted = buffer_text(&exchange->wanted);
    if (wanted.start[wanted.length - 1] != '=')
        exchange_want(exchange, ",");
}

static void want_end_of_list(struct exchange *exchange)
{
    struct text wanted = buffer_text(&exchange->wanted);
    if (wanted.start[wanted.length - 1] == '=')
        exchange_want(exchange, "-");
}

/* Lists the ships of which `is` does not hold. */
static void want_ships_not(struct exchange *exchange, const char *key, const struct waters *waters,
                           bool (*is)(const struct waters *, char))
{
    exchange_want(exchange, " %s=", key);
    for (const char *ship = core_ships; *ship; ship++) {
        if (is(waters, *ship))
            continue;
        want_comma(exchange);
        exchange_want(exchange, "%c", *ship);
    }
    want_end_of_list(exchange);
}

static void want_cells(struct exchange *exchange, const struct waters *waters, const char *letters)
{
    exchange_want(exchange, " cells=");
    for (; *letters; letters++) {
        if (!is_placed(waters, *letters)) {
            want_comma(exchange);
            exchange_want(exchange, "*");
            return;
        }
        for (int cell = 0; cell < SEA_CELLS; cell++) {
            if (waters->ship[cell] != *letters)
                continue;
            want_comma(exchange);
            exchange_want(exchange, "%s", sea_cell_name(cell).text);
        }
    }
}

void sea_want_placed(const struct sea *sea, const char *letters, struct exchange *exchange)
{
    exchange_want(exchange, "OK placed ship=");
    for (const char *ship = letters; *ship; ship++) {
        want_comma(exchange);
        exchange_want(exchange, "%c", *ship);
    }
    want_cells(exchange, &sea->own, letters);
    exchange_want(exchange, " state=%s", sea_is_ready(sea) ? "playing" : "placing");
    want_ships_not(exchange, "unplaced", &sea->own, is_placed);
    exchange_want(exchange, "\n");
}

/* Places a ship on the next cells of a list that the server gave, or returns why it cannot be. */
static const char *place_as_told(struct waters *waters, char ship, struct text *cells)
{
    struct berth berth = {.ship = ship};
    for (; berth.count < length_of(ship); berth.count++)
        if (!word_to_cell(text_take_until(cells, ','), &berth.cells[berth.count]))
            return "wrong-length";
    return waters_place(waters, &berth);
}

void sea_place_at_random(struct sea *sea, struct exchange *exchange)
{
    if (sea_is_ready(sea))
        sea->own = (struct waters){0};
    sea->placed_at_random = true;
    struct text reply = last_line(buffer_text(&exchange->got)), cells = line_value(reply, "cells");
    char letters[SHIPS + 1] = "";
    const char *refusal = NULL;
    for (const char *ship = core_ships; *ship; ship++) {
        if (is_placed(&sea->own, *ship))
            continue;
        letters[strlen(letters)] = *ship;
        refusal = refusal ? refusal : place_as_told(&sea->own, *ship, &cells);
    }
    if (!refusal) {
        sea_want_placed(sea, letters, exchange);
        return;
    }
    exchange_want(exchange, "OK placed ship=");
    for (const char *ship = letters; *ship; ship++)
        exchange_want(exchange, "%s%c", ship == letters ? "" : ",", *ship);
    exchange_want(exchange, " cells=* state=playing unplaced=-\n");
    exchange_compare(exchange);
    exchange_fault(exchange, "PLACE random gave a ship that PLACE would refuse as %s", refusal);
}

/* ---- Firing ---- */

static struct round_told shoot(struct waters *waters, int cell)
{
    char ship = waters->shot[cell] ? 0 : waters->ship[cell];
    waters->shot[cell] = true;
    if (ship && is_sunk(waters, ship))
        return (struct round_told){"sunk", cell, ship};
    return (struct round_told){ship ? "hit" : "miss", cell, '-'};
}

static bool has_sunk(const struct sea *sea, char ship)
{
    for (int i = 0; i < sea->shots; i++)
        if (sea->told[i].ship == ship)
            return true;
    return false;
}

/* While the enemy's fleet is unknown the server is believed, and REVEAL is the test. */
static struct round_told believe(struct sea *sea, int cell, struct text reply)
{
    sea->enemy.fleet.shot[cell] = true;
    struct text word = answer_word(reply);
    char ship = ship_named(line_value(reply, "ship"));
    if (text_is(word, "sunk") && ship && !has_sunk(sea, ship))
        return (struct round_told){"sunk", cell, ship};
    return (struct round_told){text_is(word, "hit") || text_is(word, "sunk") ? "hit" : "miss", cell,
                               '-'};
}

/* Returns -1 if it is not to fire. */
static int enemy_target(struct sea *sea, struct text reply)
{
    if (sea->knows_shots)
        return sea->enemy_shots < sea->enemy.shot_count ? sea->enemy.shots[sea->enemy_shots] : -1;
    int cell = sea->enemy_has_stopped ? -1 : cell_named(line_value(reply, "enemy_cell"));
    sea->enemy_has_stopped = cell < 0;
    return cell;
}

const char *sea_fire(struct sea *sea, int cell, struct exchange *exchange)
{
    struct text reply = last_line(buffer_text(&exchange->got));
    struct round_told ours =
        sea->knows_fleet ? shoot(&sea->enemy.fleet, cell) : believe(sea, cell, reply);
    sea->told[sea->shots++] = ours;
    bool won = true, lost = true;
    for (const char *ship = core_ships; *ship; ship++)
        won &= has_sunk(sea, *ship);
    int target = won ? -1 : enemy_target(sea, reply);
    sea->last_enemy = target < 0 ? (struct round_told){"none", -1, '-'} : shoot(&sea->own, target);
    sea->enemy_shots += target >= 0;
    for (const char *ship = core_ships; *ship; ship++)
        lost &= is_sunk(&sea->own, *ship);
    const char *end = won ? "won" : lost ? "lost" : NULL;
    exchange_want(
        exchange, "OK %s cell=%s ship=%c enemy=%s enemy_cell=%s enemy_ship=%c state=%s shots=%d\n",
        ours.word, sea_cell_name(cell).text, ours.ship, sea->last_enemy.word,
        sea_cell_name(target).text, sea->last_enemy.ship, end ? end : "playing", sea->shots);
    return end;
}

/* ---- STATUS and REVEAL ---- */

static void want_board(struct exchange *exchange, const char *key, const char board[SEA_CELLS])
{
    exchange_want(exchange, " %s=", key);
    for (int cell = 0; cell < SEA_CELLS; cell += SEA_SIDE)
        exchange_want(exchange, "%s%.*s", cell > 0 ? "/" : "", SEA_SIDE, board + cell);
}

static void want_boards(const struct sea *sea, struct exchange *exchange)
{
    char own[SEA_CELLS], target[SEA_CELLS];
    for (int cell = 0; cell < SEA_CELLS; cell++) {
        char ship = sea->own.ship[cell];
        if (sea->own.shot[cell])
            own[cell] = ship ? ascii_lower(ship) : 'o';
        else
            own[cell] = ship ? ship : '.';
        target[cell] = '.';
    }
    for (int i = 0; i < sea->shots; i++)
        target[sea->told[i].cell] = strcmp(sea->told[i].word, "miss") == 0 ? 'o' : 'x';
    want_board(exchange, "own", own);
    want_board(exchange, "target", target);
}

static void want_sinkings(const struct sea *sea, struct exchange *exchange)
{
    exchange_want(exchange, " enemy_afloat=");
    for (const char *ship = core_ships; *ship; ship++) {
        if (has_sunk(sea, *ship))
            continue;
        want_comma(exchange);
        exchange_want(exchange, "%c", *ship);
    }
    want_end_of_list(exchange);
    exchange_want(exchange, " sank=");
    for (int i = 0; i < sea->shots; i++) {
        if (sea->told[i].ship == '-')
            continue;
        want_comma(exchange);
        exchange_want(exchange, "%c:%s", sea->told[i].ship, sea_cell_name(sea->told[i].cell).text);
    }
    want_end_of_list(exchange);
}

void sea_want_status(const struct sea *sea, struct exchange *exchange)
{
    exchange_want(exchange, " shots=%d enemy_shots=%d", sea->shots, sea->enemy_shots);
    want_ships_not(exchange, "unplaced", &sea->own, is_placed);
    want_ships_not(exchange, "afloat", &sea->own, is_sunk);
    want_sinkings(sea, exchange);
    struct round_told none = {"-", -1, '-'};
    struct round_told ours = sea->shots > 0 ? sea->told[sea->shots - 1] : none;
    struct round_told theirs = sea->shots > 0 ? sea->last_enemy : none;
    exchange_want(exchange, " last=%s last_cell=%s last_enemy=%s last_enemy_cell=%s", ours.word,
                  sea_cell_name(ours.cell).text, theirs.word, sea_cell_name(theirs.cell).text);
    want_boards(sea, exchange);
}

static void learn_fleet(struct sea *sea, struct exchange *exchange)
{
    struct text rows = buffer_text(&exchange->got);
    struct waters fleet = {0};
    for (const char *ship = core_ships; *ship; ship++) {
        struct text row = text_take_until(&rows, '\n'), cells = line_value(row, "cells");
        if (ship_named(line_value(row, "ship")) != *ship)
            return;
        const char *refusal = place_as_told(&fleet, *ship, &cells);
        if (refusal) {
            exchange_fault(exchange, "REVEAL shows a ship that PLACE would refuse as %s", refusal);
            return;
        }
    }
    for (int i = 0; i < sea->shots; i++) {
        struct round_told told = sea->told[i], due = shoot(&fleet, told.cell);
        if (strcmp(told.word, due.word) != 0 || told.ship != due.ship)
            exchange_fault(
                exchange, "a shot was told as %s, but by the fleet in REVEAL it was %s%s",
                told.word, strcmp(told.word, due.word) == 0 ? "another ship that " : "", due.word);
    }
    sea->enemy.fleet = fleet;
    sea->knows_fleet = true;
}

void sea_reveal(struct sea *sea, struct exchange *exchange)
{
    if (!sea->knows_fleet)
        learn_fleet(sea, exchange);
    for (const char *ship = core_ships; *ship; ship++) {
        exchange_want(exchange, "ROW ship=%c", *ship);
        want_cells(exchange, &sea->enemy.fleet, (char[]){*ship, '\0'});
        exchange_want(exchange, "\n");
    }
}
