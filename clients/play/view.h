/* A game as the server last described it. Nothing here is worked out from the rules. */
#ifndef CLIENTS_PLAY_VIEW_H
#define CLIENTS_PLAY_VIEW_H

#include "protocol/base/base.h"
#include "protocol/games/battleship/battleship.h"
#include "protocol/wire/wire.h"

#define NO_CELL ((struct location){-1, -1})

enum play_kind { PLAY_BATTLESHIP, PLAY_ROBOTS, PLAY_KINDS };

/* Characters as in the protocol's GRID. */
struct chart {
    char at[LARGEST_SIDE][LARGEST_SIDE];
};

/* The cells of one FIRE. */
struct aim {
    int count;
    struct location cells[LARGEST_SALVO];
};

/* One side's shots of the latest round, in order. */
struct turn_shots {
    int count;
    struct location cells[LONGEST_TURN];
    bool hit[LONGEST_TURN];
};

/* The protocol's words are kept as names, which are safe to show; '-' is an empty one. */
struct game_view {
    enum play_kind kind;
    enum game_state state;
    struct rules rules;
    int shots, enemy_shots;
    int due;    /* how many cells a salvo takes */
    int active; /* robots */
    struct name enemy;
    unsigned unplaced, afloat, enemy_afloat; /* sets of ships */
    struct name last_at_robots;              /* the latest shot's result */
    struct turn_shots last, last_enemy;
    struct chart own, target;
    bool in_room;
    struct aim pending;
    micros clock_ends;
    struct name reason;
    struct name league; /* empty outside one */
    uint64_t match;
};

/* Reads an OK status or OK resumed that arrived at `now`. */
struct game_view view_read(struct text status, micros now);

/* Marks what a ROW of REVEAL shows: a ship's letter, or R for a robot (P if protected). */
void chart_reveal(struct chart *chart, const struct rules *rules, struct text row);

/* The value of a key; empty unless it is a name, and without what is no cell of the board. */
struct name value_as_name(struct text line, const char *key);
struct aim value_as_aim(struct text line, const char *key, const struct rules *rules);

/* The place of a cell among these, or -1. */
int cell_index(const struct location *cells, int count, struct location cell);

/* The first ship of a set, or NO_SHIP. */
int first_ship_of(unsigned ships);

static inline bool is_cell(struct location cell)
{
    return (unsigned)cell.row < LARGEST_SIDE && (unsigned)cell.column < LARGEST_SIDE;
}

static inline bool is_on_board(const struct rules *rules, struct location cell)
{
    return rules_have(rules, (struct location){cell.row, cell.column});
}

static inline bool rules_are_classic(const struct rules *rules)
{
    return rules_spelling(rules).keys == 0;
}

static inline bool aim_has(const struct aim *aim, struct location cell)
{
    return cell_index(aim->cells, aim->count, cell) >= 0;
}

static inline bool same_cell(struct location a, struct location b)
{
    return a.row == b.row && a.column == b.column;
}

static inline bool name_is(const struct name *name, const char *word)
{
    return strcmp(name->text, word) == 0;
}

static inline bool is_match(const struct game_view *view)
{
    return !name_is(&view->league, "");
}

static inline bool is_practice(const struct game_view *view)
{
    return !view->in_room && name_is(&view->enemy, "practice");
}

#endif
