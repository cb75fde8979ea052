/* The pages of gridfire play: what the player sees and does. */
#ifndef CLIENTS_PLAY_SCREEN_H
#define CLIENTS_PLAY_SCREEN_H

#include "clients/play/player.h"

/* ---- Where a game's boards and fleets go (panels.c) ----
 *
 * A small window gives up, in this order: wide cells, the second board, lines of the log, and
 * showing all rows at once. */

/* Rows and columns of the canvas that the pages share. */
enum { PANEL_ROW = 1, LEFT_PANEL = 3, RIGHT_PANEL = 43 };
enum { RULE_ROW = 16, PROMPT_ROW = 22 };

enum { GRID_ROW = 3, NAMED_FLEET_ROWS = 3, LONGEST_BAR = 5, SIDE_LIST_WIDTH = 10 };

enum panel { OWN_PANEL, TARGET_PANEL, PANEL_COUNT };

struct board_layout {
    bool one_board;        /* at a time, with both fleets beside it */
    int left[PANEL_COUNT]; /* of the rows' letters */
    int cell_width, cell_height;
    int rows_shown;
    int side_column;              /* of what stands beside a single board */
    bool names_ships;             /* the lists under the boards have room for that */
    int ships_across, ship_width; /* in those lists, if not */
    int rule_row;                 /* above the log */
};

struct board_layout board_layout_for(const struct rules *rules, int width, int height);

/* The canvas on which nothing has to be given up. */
int board_layout_full_width(const struct rules *rules);
int board_layout_full_height(const struct rules *rules, int width);

/* ---- What the pages share (panels.c) ---- */

enum question { QUESTION_NONE, QUESTION_RESIGN, QUESTION_QUIT };

enum item {
    ITEM_GO_ON,
    ITEM_BATTLESHIP,
    ITEM_ROBOTS,
    ITEM_ROOM,
    ITEM_LEAGUE,
    ITEM_STANDINGS,
    ITEM_NAME,
    ITEM_SCORES,
    ITEM_QUIT,
    ITEMS
};

struct cursors {
    struct location crosshair, bow;
    bool down;
};

/* A letter may be a command, or the start of a cell or a name. */
enum letter_use { LETTER_IS_TEXT, LETTER_HAS_RUN, LETTER_WAITS };

/* Starts zeroed. */
struct typed {
    char text[NAME_LIMIT + 1];
    enum letter_use use; /* of a letter that stands alone */
    micros typed_at;
};

struct ui {
    struct client client;
    struct last_game last_game;
    bool local;
    bool forgets_games; /* they end with the program */
    bool offers_leagues;
    bool done;
    enum question question;
    struct typed typed;

    int menu_item;
    int item_before; /* this and the choices as they were when the typing began */
    struct choices choices_before;
    bool editing;
    struct name draft;
    bool on_scores_page, on_league_page, on_opponents_page;
    int opponent_place; /* of the chosen one, on that page */
    int rows_scrolled;  /* of the standings */

    char followed_id[ID_LIMIT + 1]; /* the game that the fields below are about */
    int hints_seen, placements_seen, shots_seen;
    struct cursors cursors, cursors_before; /* now, and as the typing began */
    int picked;                             /* a ship chosen with Tab, or NO_SHIP */
    struct targets marks;                   /* for the next salvo */
    bool table_hidden, rules_shown;
    struct board_layout layout;
    bool other_board; /* where one board fits, it is not the one in play */
    int top_row;      /* of the boards, as far as they have scrolled */
};

/* The ship that is being placed, or NO_SHIP. */
int held_ship(const struct ui *ui);

/* A ship that the held one would overlap, or touch against the rules, with this cell; or NO_SHIP.
 */
int ship_in_the_way(const struct ui *ui, struct location cell);

/* The cell that is `index` steps from the held ship's bow. */
struct location held_cell(const struct ui *ui, int index);

/* Whether ships may still be placed or moved. */
bool fleet_can_move(const struct ui *ui);

/* Both turn to the page of the chosen league. Joining also asks for a match. */
void league_page_open(struct ui *ui);
void league_page_join(struct ui *ui);

/* PROMPT_ROW, or lower on the larger canvas of a large board. */
int ui_prompt_row(void);

void ui_draw_title(const char *title, const char *detail);

/* `keys` alternates a key and what it does, with '|' between them. */
void ui_draw_keys(const char *keys);
void ui_draw_keys_from(int x, const char *keys);

/* A high-score table, from column `x`. */
void ui_draw_ranking(const struct ui *ui, enum play_kind kind, int x);

/* ---- The player's side of a game, and what they fire at (panels.c) ---- */

/* Each draws what the layout has room for. */
void panel_draw_own(const struct ui *ui);
void panel_draw_target(const struct ui *ui);

/* Finds the cell under a click. Returns false unless it is on the board that is in play. */
bool panel_find_cell(const struct ui *ui, struct input click, struct location *cell);

/* The key that a button under a click stands for, or INPUT_CLICK. */
int panel_button_at(const struct ui *ui, struct input click);

/* ---- Typing a cell or a name (typing.c) ---- */

void typed_start(struct typed *typed, int letter, enum letter_use use);

/* Adds a character, or erases the last. */
void typed_edit(struct typed *typed, int key);

bool typed_is_shown(const struct typed *typed);

/* Whether a letter has waited long enough to be taken as a command. */
bool typed_is_due(const struct typed *typed);

/* Whether the key makes the letter before it part of a cell. */
bool typing_continues(int key);

/* Sees each key of a running game first. Returns true if nothing more is to be done with it. */
bool typing_take(struct ui *ui, int key);

/* Shows the typed cell in place of the keys, and in the prompt why it is no cell. */
void typing_draw(const struct ui *ui);

/* ---- The page of a game (game_page.c) ---- */

void game_page_draw(const struct ui *ui);

void game_input_take(struct ui *ui, struct input input);

/* Lays out the boards, and moves the cursors after a new game, a placed ship or a hint. */
void game_input_follow(struct ui *ui);

/* Names the rules on the line above the log, unless they are classic. */
void rules_page_mention(const struct rules *rules, int y);

/* ---- The list of opponents (opponents_page.c) ---- */

/* It lists those whose names start as `ui->typed` does. */
void opponents_page_open(struct ui *ui);
void opponents_page_draw(const struct ui *ui);
void opponents_page_take(struct ui *ui, struct input input);

/* How many of both games' opponents have a name that starts so. */
int opponents_starting_with(const struct client *client, const char *start);

/* Its description or its fault, from column `x`, in at most so many rows. */
void opponent_draw_about(const struct listed_opponent *opponent, int y, int x, int rows);

/* ---- The menu (menu.c) ---- */

void menu_draw(const struct ui *ui);
void menu_take(struct ui *ui, struct input input);

/* Sees each key first. Returns true if it has been taken as part of an opponent's name. */
bool menu_take_name(struct ui *ui, int key);

/* ---- Every page (pages.c) ---- */

/* Both pick the current page, which draws itself and takes the keys. */
void ui_draw(struct ui *ui);
void ui_take(struct ui *ui, struct input input);

/* Runs the command of a letter that nothing has followed. Call it several times a second. */
void ui_take_pause(struct ui *ui);

#endif
