/* How the clients show a game: what is known of a board, the one way to draw it, a league's table,
 * the terminal, and the games and page of an arena's report.
 *
 * All that is read from a reply here is kept as numbers, letters and names, so it is safe to show
 * whatever the server has sent. */
#ifndef CLIENTS_VIEW_VIEW_H
#define CLIENTS_VIEW_VIEW_H

#include "clients/common/json.h"
#include "clients/lib/gridfire.h"
#include "protocol/games/battleship/battleship.h"
#include "protocol/strategy/strategy.h"

/* ---- Values in a line of a reply (known_board.c) ---- */

/* The value of a key if it is a name, and otherwise an empty one. */
struct name value_as_name(struct text line, const char *key);

/* The cells that a key lists, without any that are not on the board. */
struct targets value_as_cells(struct text line, const char *key, const struct rules *rules);

/* The set of ships that a key lists. */
unsigned value_as_ships(struct text line, const char *key, const struct rules *rules);

/* ---- What is known of a board (known_board.c) ----
 *
 * A player, a spectator and the reader of a log each learn of a board in their own way, and all
 * keep it in this form. Nothing in it is worked out from the rules. */

struct known_shot {
    struct shot shot; /* Its ship is NO_SHIP unless that was told. */
    int round;
};

struct known_board {
    struct rules rules;
    /* As in the protocol's GRID: '.' is untouched, 'o' a miss, and 'x' a hit. A capital letter is a
     * ship, and a small one is a hit on that ship. */
    struct grid marks;
    /* The letter of each ship or robot that has been disclosed, and '.' elsewhere. */
    struct grid revealed;
    unsigned afloat; /* The set of ships that are not known to have sunk. */
    int shot_count;
    struct known_shot shots[MOST_SQUARES]; /* Those that were told one by one, oldest first. */
};

void known_board_start(struct known_board *board, const struct rules *rules);

/* Marks a shot that is on the board, and lists it while there is room. */
void known_board_add_shot(struct known_board *board, struct shot shot, int round);

/* The keys under which a line tells of one of its two boards. */
struct board_keys {
    const char *cells, *results; /* These are lists, with an item for each shot. */
    const char *ships;           /* So is this, which only a round has. */
    const char *grid, *afloat;   /* Only STATUS has these. */
};

/* `target` is the board that the player, or the first player, fires at, and `own` is the other. The
 * keys of a round are those of the reply to FIRE, and of a row of HISTORY or WATCH. */
extern const struct board_keys status_target_keys, status_own_keys;
extern const struct board_keys round_target_keys, round_own_keys;

/* Starts a board from the reply to STATUS or RESUME. Its shots are those of the latest turn. */
void known_board_read_status(struct known_board *board, const struct rules *rules, struct text line,
                             const struct board_keys *keys);

/* Adds the shots of a round. Those that are off the board are left out. */
void known_board_read_round(struct known_board *board, struct text line,
                            const struct board_keys *keys, int round);

/* Takes the ship or robot in a row of REVEAL or WATCH. A robot is R, or P while it is protected. */
void known_board_read_piece(struct known_board *board, struct text row);

/* Makes `earlier` the board as it was after a round, with nothing revealed. */
void known_board_rewind(const struct known_board *board, int round, struct known_board *earlier);

/* The mark of a square, with what has been revealed there. */
char known_board_mark(const struct known_board *board, int square);

/* How many of its marks are hits on that ship. */
int known_board_hits_on(const struct known_board *board, int ship);

/* ---- The terminal (canvas.c) ----
 *
 * The canvas is 80x24 or more in the middle of the window, or all of it. All of ncurses is behind
 * it. */

enum { CANVAS_WIDTH = 80, CANVAS_HEIGHT = 24 };

/* Styles only decorate: the characters alone must tell everything. */
enum look {
    LOOK_PLAIN,
    LOOK_GOOD,
    LOOK_BAD,
    LOOK_NOTICE,
    LOOK_HEADING,
    LOOK_BAR,
    LOOK_WATER,
    LOOK_MISS,
    LOOK_BIG_MISS,
    LOOK_SHIP,
    LOOK_HIT,
    LOOK_CURSOR,
    LOOK_PREVIEW,
    LOOK_COUNT,
};

/* A key is a printable ASCII character, or one of these. */
enum {
    INPUT_OTHER = 256,
    INPUT_UP,
    INPUT_DOWN,
    INPUT_LEFT,
    INPUT_RIGHT,
    INPUT_ENTER,
    INPUT_TAB,
    INPUT_ESCAPE,
    INPUT_ERASE,
    INPUT_CLICK,
    INPUT_RIGHT_CLICK,
    INPUT_SCROLL_UP, /* the wheel, or Page Up */
    INPUT_SCROLL_DOWN,
};

struct input {
    int key;
    int y, x; /* of a click, on the canvas */
};

/* False, with a message on stderr, if this kind of terminal will not do. */
bool canvas_open(void);
void canvas_close(void);

/* From here on the canvas is the whole window, and CANVAS_WIDTH by CANVAS_HEIGHT its least size. */
void canvas_use_whole_window(void);

/* Likewise, but it takes no more of the window than this. */
void canvas_ask_for(int width, int height);
int canvas_width(void);
int canvas_height(void);

/* Starts a frame. False if the window is too small, which the frame then says. */
bool canvas_begin(void);
void canvas_show(void);
bool canvas_fits(void);

/* Cut off at the canvas's edge. Returns the column after the text. */
int canvas_put(int y, int x, enum look style, const char *format, ...) PRINTF_LIKE(4, 5);

/* Shows a stranger's text, from column `x` to the edge, in at most so many rows. If it does not
 * fit, it ends in "...". */
void canvas_put_wrapped(int y, int x, int rows, enum look style, struct text text);
void canvas_rule(int y);

/* What stands for open water: one column wide. */
const char *canvas_dot(void);

/* False if no input is waiting. */
bool canvas_read(struct input *input);

struct ev_loop;

/* What is to follow a frame. With FRAME_HOLD_KEYS, a key stays unread and does not wake the loop.
 */
enum after_frame { FRAME_TAKE_KEYS, FRAME_HOLD_KEYS, FRAME_LAST };

/* Runs the loop, and calls `frame` after every event and several times a second, to read the keys
 * and draw. It returns after the last frame, a stop signal, or the loss of the terminal. */
void canvas_run(struct ev_loop *loop, enum after_frame (*frame)(void *context), void *context);

static inline int clamp(int value, int least, int most)
{
    return value < least ? least : value > most ? most : value;
}

/* ---- Drawing a board (picture.c) ----
 *
 * A picture starts from what is known. The caller then changes the cells that it wants to point
 * out, such as the one under a cursor, and draws it. */

enum brackets { NO_BRACKETS, ROUND_BRACKETS, SQUARE_BRACKETS };

struct glyph {
    enum look look;
    char mark;
    enum brackets brackets;
};

struct picture {
    int rows, columns;
    struct glyph cells[SQUARE_LIMIT]; /* Each is at the number of its square. */
};

/* A hit shows the small letter of its ship if that is known and `names_hits` is set, or else X. */
void picture_start(struct picture *picture, const struct known_board *board, bool names_hits);

/* The columns' numbers take the row above the cells, and the rows' letters so many columns. */
enum { LETTERS_WIDTH = 2 };

/* Where a picture goes on the canvas, and how much of it. */
struct picture_place {
    int y, x; /* Of the first cell that is shown. */
    int cell_height, cell_width;
    int gap; /* So many of a cell's last rows and columns are left empty. */
    int first_row, rows_shown;
};

void picture_draw(const struct picture *picture, struct picture_place place);

/* Adds the same drawing as lines of plain text, with cells of this width. */
enum { TEXT_CELL_WIDTH = 3 };
void picture_add_text(struct buffer *out, const struct picture *picture);

/* The cell that is drawn at a place of the canvas. Returns false if there is none. */
bool picture_find_cell(const struct rules *rules, struct picture_place place, int y, int x,
                       struct location *cell);

/* ---- A league's table (standings.c) ---- */

enum { MOST_STANDINGS = 256 };

struct standing {
    struct name name;
    struct name mark; /* Why the row stands below the rest, or empty. */
    int rank, rating, error, games, wins, draws, losses;
    int left; /* The player's matches of a round robin that have yet to end. */
    bool has_won;
};

/* Zeroed, it is the table of no league. */
struct standings_table {
    struct name league, state; /* The state is empty if the server has no such league. */
    struct rules rules;
    int matches, left;
    bool by_points;                            /* It is a round robin. */
    bool has_records;                          /* The server takes STANDINGS with name=. */
    char until[sizeof "2030-05-17T18:00:00Z"]; /* It is shorter if there is no such time. */
    int count;
    struct standing rows[MOST_STANDINGS];
};

/* Reads the reply to STANDINGS. Rows past the table's size are dropped. */
void standings_read(struct standings_table *table, const struct gridfire_reply *reply);

/* A line of the table is as wide as its names, and STANDINGS_FIGURES_WIDTH more. */
enum { LEAST_NAME_WIDTH = 12, STANDINGS_FIGURES_WIDTH = 46 };

struct standings_line {
    char text[2 * CANVAS_WIDTH];
};

int standings_name_width(const struct standings_table *table);
struct standings_line standings_heading(const struct standings_table *table, int name_width);
struct standings_line standings_line(const struct standings_table *table,
                                     const struct standing *row, int name_width, bool pointed_at);

/* Says who has won, how many matches are left, and when the league closes. It may be empty. */
struct standings_line standings_outlook(const struct standings_table *table);

/* The table as a report for page_add. A new reference. */
json_t *standings_report(const struct standings_table *table);

/* Adds the table as CSV, with a heading. */
void standings_add_sheet(struct buffer *out, const struct standings_table *table);

/* ---- A game of the arena's log (logged_game.c) ----
 *
 * A line of the log is played again, so that whoever shows the game needs no rules.
 *
 * The result has "game", "number", "seed" (its digits, as a string), "rows", "columns", "rounds",
 * "ending" (a sentence), "legend", one or two "sides", and "rules" if the line names any.
 *   A side has "bot", "result", "failure" (or null), "shots", and "board": what it fires at, before
 *   the first shot, as a mark for each square, row by row.
 *   A shot has "cell", "square" (its place in the board), "result" in words, "changes": a
 *   [square, mark] for each mark that it changed, and "round", from 1, which several may share.
 *   An entry of the legend has "marks", their "kind" in one word, and their "meaning". */

struct logged_game_problem {
    char text[200]; /* printable ASCII, such as "it has no seed" */
};

/* The rules that a line names, or the classic ones if it names none. False if they make no sense.
 */
bool logged_game_rules(const json_t *line, const struct game_kind *kind,
                       struct rule_options *options);

/* A new reference; or NULL, and what is wrong with the line. */
json_t *logged_game_read(const json_t *line, struct logged_game_problem *problem);

/* Likewise, but a damaged line gives an object that has only "problem". */
json_t *logged_game_json(const json_t *line);

/* A game that is of no series stands for its own. False if either is missing. */
bool logged_game_seeds(const json_t *line, uint64_t *seed, uint64_t *series_seed);

/* ---- A report as a web page (page.c) ----
 *
 * The page needs no other file and no network. Its script draws it from the JSON, and the types at
 * the top of page/report.js say which keys it reads. */

/* Adds the page for an arena's report or a league's standings, and takes the reference. */
void page_add(struct buffer *out, json_t *report);

#endif
