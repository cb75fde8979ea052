#include "clients/play/game_input.h"

#include "clients/play/actions.h"
#include "clients/play/league_page.h"
#include "clients/play/panels.h"
#include "protocol/rules/robots.h"
#include "protocol/wire/placement.h"

static int clamp(int value, int most)
{
    return value < 0 ? 0 : value > most ? most : value;
}

static void keep_on_board(struct ui *ui)
{
    int last = (ui->client.game.view.kind == PLAY_ROBOTS ? FIELD_SIDE : BOARD_SIDE) - 1;
    int ship = held_ship(ui);
    int stern = ship == NO_SHIP ? 0 : ship_length(ship) - 1;
    ui->aim = (struct cell){clamp(ui->aim.row, last), clamp(ui->aim.column, last)};
    ui->bow = (struct cell){clamp(ui->bow.row, last - (ui->down ? stern : 0)),
                            clamp(ui->bow.column, last - (ui->down ? 0 : stern))};
}

static void start_following(struct ui *ui)
{
    memcpy(ui->followed_id, ui->client.game.id, sizeof ui->followed_id);
    ui->aim = ui->bow = (struct cell){0, 0};
    ui->hints_seen = ui->placements_seen = 0;
    ui->down = ui->table_hidden = false;
    ui->picked = NO_SHIP;
    if (ui->followed_id[0] != '\0') /* a match may begin on any page, and its clock runs */
        ui->on_league_page = ui->editing = false;
}

void game_input_follow(struct ui *ui)
{
    const struct current_game *game = &ui->client.game;
    if (strcmp(ui->followed_id, game->id) != 0)
        start_following(ui);
    if (!game->known || state_is_over(game->view.state))
        ui->question = QUESTION_NONE;
    if (ui->hints_seen != game->hints && is_cell(game->hint))
        ui->aim = game->hint;
    if (ui->placements_seen != game->placements) { /* step off the ship just placed */
        ui->picked = NO_SHIP;
        *(ui->down ? &ui->bow.column : &ui->bow.row) += 1;
    }
    ui->hints_seen = game->hints;
    ui->placements_seen = game->placements;
    keep_on_board(ui);
}

/* A ship that is on the board is picked up where it lies. After the last, the hand is empty. */
static void pick_next_ship(struct ui *ui)
{
    const struct chart *own = &ui->client.game.view.own;
    ui->picked = held_ship(ui) + 1;
    if (ui->picked == SHIP_COUNT)
        ui->picked = ui->client.game.view.unplaced ? CARRIER : NO_SHIP;
    if (ui->picked == NO_SHIP)
        return;
    const char *marks = (const char *)own;
    const char *bow = memchr(marks, SHIP_LETTERS[ui->picked], sizeof *own);
    if (bow) {
        ui->bow = (struct cell){(int)(bow - marks) / BOARD_SIDE, (int)(bow - marks) % BOARD_SIDE};
        ui->down = ui->bow.row < BOARD_SIDE - 1 && bow[BOARD_SIDE] == *bow;
    }
}

/* One command at a time: a second Enter must not become a shot at a board not yet seen. */
static void command(struct ui *ui, int key)
{
    struct client *client = &ui->client;
    if (client_is_busy(client))
        return;
    if (key == INPUT_ENTER && held_ship(ui) != NO_SHIP)
        action_place_ship(client, held_ship(ui), ui->bow, ui->down);
    else if (key == INPUT_ENTER)
        action_fire(client, ui->aim);
    else if (key == 'a' && fleet_can_move(ui))
        action_place_random(client);
    else if (key == '?')
        action_hint(client);
}

/* A click fires. A ship goes first to the click, and is placed by a second one. */
static void click(struct ui *ui, struct cell cell)
{
    if (!is_cell(cell))
        return;
    bool placing = held_ship(ui) != NO_SHIP;
    struct cell bow_before = ui->bow;
    *(placing ? &ui->bow : &ui->aim) = cell;
    keep_on_board(ui);
    if (!placing || same_cell(ui->bow, bow_before))
        command(ui, INPUT_ENTER);
}

static void take_while_playing(struct ui *ui, struct input input)
{
    int key = input.key;
    struct cell *cursor = held_ship(ui) != NO_SHIP ? &ui->bow : &ui->aim;
    cursor->row += (key == INPUT_DOWN) - (key == INPUT_UP);
    cursor->column += (key == INPUT_RIGHT) - (key == INPUT_LEFT);
    if (key == 'r' || key == INPUT_RIGHT_CLICK)
        ui->down = !ui->down;
    else if (key == INPUT_TAB && fleet_can_move(ui))
        pick_next_ship(ui);
    else if (key == INPUT_ESCAPE)
        ui->picked = NO_SHIP;
    else if (key == 'x')
        ui->question = QUESTION_RESIGN;
    else if (key == INPUT_CLICK)
        click(ui, panel_cell_at(ui, input));
    else
        command(ui, key);
}

void game_input_take(struct ui *ui, struct input input)
{
    if (!state_is_over(ui->client.game.view.state))
        take_while_playing(ui, input);
    else if (input.key == 'n' || input.key == INPUT_ESCAPE)
        action_leave(&ui->client);
    else if (input.key == 'm' && is_match(&ui->client.game.view))
        league_page_join(ui);
    else if (input.key == 's' && is_match(&ui->client.game.view))
        league_page_open(ui);
    else if (input.key == 't')
        ui->table_hidden = !ui->table_hidden;
}
