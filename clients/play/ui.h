/* What the player sees and does. ui.c picks the page; each page draws itself and takes keys. */
#ifndef CLIENTS_PLAY_UI_H
#define CLIENTS_PLAY_UI_H

#include "clients/play/canvas.h"
#include "clients/play/client.h"

/* Rows and columns of the canvas that the pages share. */
enum { PANEL_ROW = 1, LEFT_PANEL = 3, RIGHT_PANEL = 43 };
enum { RULE_ROW = 16, PROMPT_ROW = 22, KEYS_ROW = 23 };

enum question { QUESTION_NONE, QUESTION_RESIGN, QUESTION_QUIT };

struct ui {
    struct client client;
    bool local; /* the game ends with the program */
    bool done;
    enum question question;

    int menu_item;
    bool editing;
    struct name draft;
    bool on_scores_page;

    char followed_id[ID_LIMIT + 1]; /* the game that the fields below are about */
    int hints_seen, placements_seen;
    struct cell aim, bow;
    bool down;
    int picked; /* a ship chosen with Tab, or NO_SHIP */
    bool table_hidden;
};

void ui_draw(struct ui *ui);
void ui_take(struct ui *ui, struct input input);

/* `keys` alternates a key and what it does, with '|' between them. */
void ui_draw_keys(const char *keys);
void ui_draw_title(const char *title, const char *detail);
void ui_draw_ranking(const struct ui *ui, enum play_kind kind, int x);

void menu_draw(const struct ui *ui);
void menu_take(struct ui *ui, struct input input);

void game_page_draw(const struct ui *ui);
void game_page_take(struct ui *ui, struct input input);

/* Moves the cursors after a new game, a placed ship or a hint. */
void game_page_follow(struct ui *ui);

/* The ship that is being placed, or NO_SHIP. */
int held_ship(const struct ui *ui);
bool fleet_can_move(const struct ui *ui);

void panel_draw_own(const struct ui *ui);
void panel_draw_target(const struct ui *ui);
void panel_draw_field(const struct ui *ui);

/* The cell under a click on the board that is in play, or NO_CELL. */
struct cell panel_cell_at(const struct ui *ui, struct input click);

#endif
