/* What the pages share: the client, the cursors, and the ship that the player holds. */
#ifndef CLIENTS_PLAY_UI_STATE_H
#define CLIENTS_PLAY_UI_STATE_H

#include "clients/play/client_state.h"

enum question { QUESTION_NONE, QUESTION_RESIGN, QUESTION_QUIT };

struct ui {
    struct client client;
    bool local; /* the game ends with the program */
    bool offers_leagues;
    bool done;
    enum question question;

    int menu_item;
    bool editing;
    struct name draft;
    bool on_scores_page, on_league_page;
    int rows_scrolled; /* of the standings */

    char followed_id[ID_LIMIT + 1]; /* the game that the fields below are about */
    int hints_seen, placements_seen;
    struct cell aim, bow;
    bool down;
    int picked; /* a ship chosen with Tab, or NO_SHIP */
    bool table_hidden;
};

/* The ship that is being placed, or NO_SHIP. */
int held_ship(const struct ui *ui);

/* Whether ships may still be placed or moved. */
bool fleet_can_move(const struct ui *ui);

#endif
