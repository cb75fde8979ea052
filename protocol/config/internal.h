/* Reads one line of a config file, without regard to the lines around it. Only config.c uses this;
 * everyone else uses battleship.h. */
#ifndef PROTOCOL_GAMES_BATTLESHIP_CONFIG_LINE_H
#define PROTOCOL_GAMES_BATTLESHIP_CONFIG_LINE_H

#include "protocol/config/config.h"

/* A copy of a line, cleaned of what editors and spreadsheets add. Every byte keeps its column, so
 * that a message can point into the line as it was written. */
struct config_line {
    char *bytes;      /* the caller's room for the copy, which must hold the longest line */
    struct text text; /* what the line says, within `bytes`; empty for a blank line or a comment */
};

/* Consumes the next line of `rest`. Double quotes and no-break spaces become blanks, and each run
 * of commas and semicolons becomes one comma. The line's text leaves out a byte-order mark, a
 * comment, and the blanks and commas at either end. */
void config_line_take(struct text *rest, struct config_line *line);

/* Says whether the line is only "...", as three dots or as one character. */
bool config_line_is_ellipsis(const struct config_line *line);

/* Says whether the line is Excel's note of its separator, such as "sep=;". */
bool config_line_is_excel_hint(const struct config_line *line);

/* Says whether the line sets rules, as "size=8 fleet=3,2,2" does. */
bool config_line_has_rules(const struct config_line *line);

enum config_header {
    HEADER_NONE,
    HEADER_USUAL,
    HEADER_COLUMN_FIRST, /* the table would be misread, because a cell has its row first */
};

/* Recognises the header row of a table of ships. A header has a word for the ship and a word for
 * where it lies, and no digit or unknown word. So a ship's line is never taken for a header,
 * however it is mistyped. */
enum config_header config_line_header(const struct config_line *line);

/* Says whether the line starts with a word. A line of shots starts with a cell instead. */
bool config_line_is_ship(const struct config_line *line);

struct ship_line {
    struct placement placement;
    int number;             /* NO_SHIP for an unknown name, and at first for a destroyer */
    struct text other_name; /* the name as written, if PLACE would not know it; otherwise empty */
    bool is_destroyer;      /* which ship that is depends on the rest of the file */
    const char *fault_at;   /* NULL if the line is well formed; otherwise `why` explains */
    struct refusal why;
};

/* Parses a ship's line. It takes what PLACE takes, and also a row of a table. For the classic fleet
 * it knows the names that the ships have in the board game's editions. The result points into
 * `line`, whose separators may be rewritten. */
void config_line_parse_ship(struct config_line *line, const struct rules *rules,
                            struct ship_line *ship);

#endif
