/* What the pages share: the client, the cursors, and the ship that the player holds. */
#ifndef CLIENTS_PLAY_UI_STATE_H
#define CLIENTS_PLAY_UI_STATE_H

#include "clients/play/board_layout.h"
#include "clients/play/client_state.h"

enum question { QUESTION_NONE, QUESTION_RESIGN, QUESTION_QUIT };

struct ui {
    struct client client;
    bool local;
    bool forgets_games; /* they end with the program */
    bool offers_leagues;
    bool done;
    enum question question;

    int menu_item;
    bool editing;
    struct name draft;
    bool on_scores_page, on_league_page;
    int rows_scrolled; /* of the standings */

    char followed_id[ID_LIMIT + 1]; /* the game that the fields below are about */
    int hints_seen, placements_seen, shots_seen;
    struct location aim, bow;
    bool down;
    int picked;       /* a ship chosen with Tab, or NO_SHIP */
    struct aim marks; /* for the next salvo */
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

/* The board that keys and clicks are for, and the one to show if only one fits. */
enum panel panel_in_play(const struct ui *ui);
enum panel panel_on_show(const struct ui *ui);

/* Whether the player has a board to look at beside the target. */
bool has_own_board(const struct game_view *view);

/* Whether ships may still be placed or moved. */
bool fleet_can_move(const struct ui *ui);

#endif
