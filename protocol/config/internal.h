/* What the files of this folder share. parse.c goes through a file, and hands each line to
 * headings.c, ships.c, grid.c, shots.c, robots.c or words.c. They all stand on line.c. */
#ifndef PROTOCOL_CONFIG_INTERNAL_H
#define PROTOCOL_CONFIG_INTERNAL_H

#include "protocol/config/config.h"

/* ---- One line, and the notes on it (line.c) ---- */

/* The word that a line starts with, if it is one of the format's own. */
enum keyword {
    KEYWORD_NONE,
    KEYWORD_ABOUT,
    KEYWORD_FLEET,
    KEYWORD_ON,
    KEYWORD_THEN,
    KEYWORD_LETTERS,
    KEYWORD_ROBOT,
    KEYWORD_JUMP,
    KEYWORD_COUNT
};

/* A copy of a line, cleaned of what editors and spreadsheets add. Every byte keeps its column, so
 * that a message can point into the line as it was written. */
struct config_line {
    char *bytes;         /* room for the copy, which must hold the longest line */
    int number;          /* counted from 1 */
    struct text written; /* the whole line in the file */
    struct text text; /* what the line says, within `bytes`; empty for a blank line or a comment */
    enum keyword keyword;
    struct text rest; /* what follows the keyword */
};

/* Both members are sets of ships. */
struct ships_seen {
    unsigned named; /* given under a name that has only one meaning */
    /* given as a destroyer with a length: the frigate for 3, the minesweeper for 2 */
    unsigned measured;
};

/* Where the members are numbers of lines, 0 means that there is no such line. */
struct parser {
    struct config *config;
    const struct rules *rules; /* short for the rules in `config` */
    const struct config_listener *listener;
    struct config_line line;
    bool faulty;
    bool may_be_turned; /* the file would have no fault if letters were columns */

    /* These are known before the ships and shots are read, so the order of lines is free. */
    int keyword_lines[KEYWORD_COUNT]; /* the first line that starts with each */
    bool is_column_first;
    int last_rules_line; /* before the first cell */
    int first_ship_line; /* or the grid's */
    int last_line;       /* that is neither blank nor a comment */
    struct ships_seen seen;

    int ship_lines[MOST_SHIPS]; /* the line that gives each ship, even wrongly */
    int last_ship_line;
    int heading_line;
    int heading_count;
    bool has_fleet_line;
    bool has_unclear_destroyer;
    bool has_mixed_games;
    struct squares aimed_at; /* or taken by a robot */
    int shot_count;          /* includes the shots that are not kept */
    int jump_count;
};

/* Consumes the next line of `rest`. Double quotes and no-break spaces become blanks, and each run
 * of commas and semicolons becomes one comma. The line's text leaves out a byte-order mark, a
 * comment, and the blanks and commas at either end. */
void config_line_take(struct text *rest, struct config_line *line);

/* Consumes any blanks and commas. */
void config_skip_separators(struct text *rest);

/* Consumes all up to a blank or a comma, and the separators after that. */
struct text config_take_word(struct text *rest);

/* Says whether a cell starts any word of the line, even one whose letter is not Latin. */
bool config_line_has_cell(const struct config_line *line);

/* Each tells the listener, if it wants to know. `at` points into the current line's copy. */
void config_fault(struct parser *parser, const char *at, const char *format, ...) PRINTF_LIKE(3, 4);
void config_warn(struct parser *parser, const char *at, const char *format, ...) PRINTF_LIKE(3, 4);

/* Is false, after a fault, if the line has a Greek or Cyrillic letter. */
bool config_check_latin(struct parser *parser);

#define TURN_ADVICE "add the line 'letters columns'"

/* Turns a cell as the file has it into one as the protocol has it, or back. */
static inline struct location config_turn(const struct parser *parser, struct location cell)
{
    return parser->is_column_first ? (struct location){cell.column, cell.row} : cell;
}

/* Spells a square as the file does. */
static inline struct cell_name config_name(const struct parser *parser, int square)
{
    return cell_name(config_turn(parser, square_location(square)));
}

/* Consumes a cell. If there is none on the board, it consumes a word and is false after a fault. */
bool config_take_square(struct parser *parser, struct text *rest, int *square);

/* ---- Ships that have a line each (ships.c) ---- */

/* Says whether the line starts with a word. A line of shots may start with a cell instead. */
bool config_line_starts_with_word(const struct config_line *line);

/* Notes in `seen` and `first_ship_line` what the current line gives. It spoils the line's copy. */
void config_survey_ship(struct parser *parser);

/* Says whether the current line starts with the name or the letter of a ship. */
bool config_starts_with_ship(const struct parser *parser);

void config_read_ship(struct parser *parser);
void config_check_fleet_is_whole(struct parser *parser);

/* ---- A fleet that is drawn (grid.c) ---- */

struct drawn_grid {
    int first_line;      /* of its first row, or 0 if the file has no grid */
    int label_line;      /* of the columns' labels, or 0 */
    char first_label;    /* of the rows: 'A', '1' or '0', or NUL if they have none */
    bool has_empty_rows; /* a line of empty fields is a row of water */
    bool has_sure_top;   /* its first row cannot be a blank row above it */
};

struct drawn_grid config_find_grid(struct parser *parser, struct text text);

/* Consumes the grid, which `rest` starts with, and places its ships. It is false, after a fault, if
 * the grid does not have the board's shape. */
bool config_read_grid(struct parser *parser, const struct drawn_grid *grid, struct text *rest);

/* ---- Shots (shots.c) ---- */

/* Says whether the line starts as "row C" and "column 5" do. */
bool config_line_starts_with_run(const struct config_line *line);

void config_read_shots(struct parser *parser);
void config_check_shots_last(struct parser *parser);

/* ---- Robot World (robots.c) ---- */

/* Reads a `robot` or a `jump` line. */
void config_read_robot_line(struct parser *parser);

/* Puts the number of robots into the rules. */
void config_count_robots(struct parser *parser);

/* ---- The lines that have words, not cells (words.c) ---- */

/* Reads an `about`, `fleet`, `on hit`, `then` or `letters` line. */
void config_read_words(struct parser *parser);

/* ---- Headings above the ships (headings.c) ---- */

/* Any client can send a file, and lines that are tried as ships or headings are slow to read. */
enum { MOST_HEADINGS = 20 };

/* Passes over the current line if it is a heading, and says whether it was. */
bool config_skip_heading(struct parser *parser);

#endif
