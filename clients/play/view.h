/* A game as the server last described it. Nothing here is worked out from the rules. */
#ifndef CLIENTS_PLAY_VIEW_H
#define CLIENTS_PLAY_VIEW_H

#include "protocol/base/clock.h"
#include "protocol/rules/common.h"
#include "protocol/rules/fleet.h"
#include "protocol/wire/cell.h"

#define NO_CELL ((struct cell){-1, -1})

enum play_kind { PLAY_BATTLESHIP, PLAY_ROBOTS, PLAY_KINDS };

/* Characters as in the protocol's GRID. */
struct chart {
    char at[BOARD_SIDE][BOARD_SIDE];
};

/* The protocol's words are kept as names, which are safe to show; '-' is an empty one. */
struct view {
    enum play_kind kind;
    enum game_state state;
    int shots;
    int active; /* robots */
    struct name enemy;
    unsigned unplaced, afloat, enemy_afloat; /* sets of ships */
    struct name last, last_enemy;
    struct cell last_cell, last_enemy_cell;
    struct chart own, target;
    bool in_room;
    struct cell pending;
    micros clock_ends;
    struct name reason;
    struct name league; /* empty outside one */
    uint64_t match;
};

/* Reads an OK status or OK resumed that arrived at `now`. */
struct view view_read(struct text status, micros now);

/* Marks what a ROW of REVEAL shows: a ship's letter, or R for a robot (P if protected). */
void chart_reveal(struct chart *chart, struct text row);

/* The value of a key; an empty name, or NO_CELL, unless it is a name or a cell on the board. */
struct name value_as_name(struct text line, const char *key);
struct cell value_as_cell(struct text line, const char *key);

/* The first ship of a set, or NO_SHIP. */
int first_ship_of(unsigned ships);

static inline bool is_cell(struct cell cell)
{
    return location_within((struct location){cell.row, cell.column}, BOARD_SIDE);
}

static inline bool same_cell(struct cell a, struct cell b)
{
    return a.row == b.row && a.column == b.column;
}

static inline bool name_is(const struct name *name, const char *word)
{
    return strcmp(name->text, word) == 0;
}

static inline bool is_match(const struct view *view)
{
    return !name_is(&view->league, "");
}

#endif
