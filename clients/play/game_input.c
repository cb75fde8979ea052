#include "clients/play/game_input.h"

#include "clients/play/actions.h"
#include "clients/play/league_page.h"
#include "clients/play/panels.h"
#include "clients/play/widgets.h"

enum { SCROLL_STEP = 4 };

static int clamp(int value, int most)
{
    return value < 0 ? 0 : value > most ? most : value;
}

/* How many cells the held ship reaches past its bow. */
static int held_reach(const struct ui *ui)
{
    int ship = held_ship(ui);
    return ship == NO_SHIP ? 0 : ui->client.game.view.rules.lengths[ship] - 1;
}

static void keep_on_board(struct ui *ui)
{
    const struct rules *rules = &ui->client.game.view.rules;
    int bottom = rules->rows - 1, right = rules->columns - 1, stern = held_reach(ui);
    if (stern > (ui->down ? bottom : right))
        ui->down = stern <= bottom;
    ui->aim = (struct location){clamp(ui->aim.row, bottom), clamp(ui->aim.column, right)};
    ui->bow = (struct location){clamp(ui->bow.row, bottom - (ui->down ? stern : 0)),
                                clamp(ui->bow.column, right - (ui->down ? 0 : stern))};
}

static struct location *cursor_of(struct ui *ui)
{
    return held_ship(ui) != NO_SHIP ? &ui->bow : &ui->aim;
}

static bool has_cursor(const struct ui *ui)
{
    return !ui->other_board && !state_is_over(ui->client.game.view.state);
}

/* The last row that stays in sight with the cursor's, counted from that. */
static int cursor_depth(const struct ui *ui)
{
    return clamp(ui->down ? held_reach(ui) : 0, ui->layout.rows_shown - 1);
}

static void keep_in_sight(struct ui *ui)
{
    int shown = ui->layout.rows_shown, row = cursor_of(ui)->row;
    if (has_cursor(ui))
        ui->top_row = row - clamp(row - ui->top_row, shown - 1 - cursor_depth(ui));
    ui->top_row = clamp(ui->top_row, ui->client.game.view.rules.rows - shown);
}

/* The cursor comes along, or it would pull the board back. */
static void scroll_by(struct ui *ui, int rows)
{
    int shown = ui->layout.rows_shown;
    struct location *cursor = cursor_of(ui);
    ui->top_row = clamp(ui->top_row + rows, ui->client.game.view.rules.rows - shown);
    if (has_cursor(ui))
        cursor->row = ui->top_row + clamp(cursor->row - ui->top_row, shown - 1 - cursor_depth(ui));
}

static void lay_out(struct ui *ui)
{
    const struct rules *rules = &ui->client.game.view.rules;
    int width = board_layout_full_width(rules);
    canvas_ask_for(width, 0);
    canvas_ask_for(width, board_layout_full_height(rules, canvas_width()));
    ui->layout = board_layout_for(rules, canvas_width(), canvas_height());
    ui->other_board &= ui->layout.one_board;
}

static void start_following(struct ui *ui)
{
    memcpy(ui->followed_id, ui->client.game.id, sizeof ui->followed_id);
    ui->aim = ui->bow = (struct location){0, 0};
    ui->hints_seen = ui->placements_seen = ui->top_row = ui->marks.count = 0;
    ui->down = ui->table_hidden = ui->rules_shown = ui->other_board = false;
    ui->picked = NO_SHIP;
    if (ui->followed_id[0] != '\0') /* a match may begin on any page, and its clock runs */
        ui->on_league_page = ui->editing = false;
}

static void follow_moves(struct ui *ui)
{
    const struct current_game *game = &ui->client.game;
    if (ui->shots_seen != game->view.shots || state_is_over(game->view.state))
        ui->marks.count = 0;
    if (ui->hints_seen != game->hints && game->hint.count > 0) {
        ui->aim = game->hint.cells[0];
        if (game->view.rules.turn == TURN_SALVO)
            ui->marks = game->hint;
    }
    if (ui->placements_seen != game->placements) { /* step off the ship just placed */
        ui->picked = NO_SHIP;
        *(ui->down ? &ui->bow.column : &ui->bow.row) += game->view.rules.touch == TOUCH_YES ? 1 : 2;
    }
    ui->shots_seen = game->view.shots;
    ui->hints_seen = game->hints;
    ui->placements_seen = game->placements;
}

void game_input_follow(struct ui *ui)
{
    const struct current_game *game = &ui->client.game;
    if (strcmp(ui->followed_id, game->id) != 0)
        start_following(ui);
    if (!game->known || state_is_over(game->view.state))
        ui->question = QUESTION_NONE;
    if (!game->known)
        return;
    follow_moves(ui);
    lay_out(ui);
    keep_on_board(ui);
    keep_in_sight(ui);
}

/* A ship that is on the board is picked up where it lies. After the last, the hand is empty. */
static void pick_next_ship(struct ui *ui)
{
    const struct rules *rules = &ui->client.game.view.rules;
    const struct chart *own = &ui->client.game.view.own;
    ui->picked = held_ship(ui) + 1;
    if (ui->picked == rules->ship_count)
        ui->picked = ui->client.game.view.unplaced ? CARRIER : NO_SHIP;
    if (ui->picked == NO_SHIP)
        return;
    const char *marks = (const char *)own;
    const char *bow = memchr(marks, ship_letters(rules)[ui->picked], sizeof *own);
    if (bow) {
        ui->bow =
            (struct location){(int)(bow - marks) / LARGEST_SIDE, (int)(bow - marks) % LARGEST_SIDE};
        ui->down = ui->bow.row < LARGEST_SIDE - 1 && bow[LARGEST_SIDE] == *bow;
    }
}

static void toggle_mark(struct ui *ui)
{
    const struct game_view *view = &ui->client.game.view;
    struct aim *marks = &ui->marks;
    int place = cell_index(marks->cells, marks->count, ui->aim);
    if (place >= 0)
        marks->cells[place] = marks->cells[--marks->count];
    else if (view->target.at[ui->aim.row][ui->aim.column] != '.')
        messages_add(&ui->client.log, TONE_BAD, "You have already fired at %s.",
                     cell_name(ui->aim).text);
    else if (marks->count >= view->due)
        messages_add(&ui->client.log, TONE_NOTICE, "The salvo is full: fire it, or unmark a cell.");
    else
        marks->cells[marks->count++] = ui->aim;
}

static void fire_salvo(struct ui *ui)
{
    int missing = ui->client.game.view.due - ui->marks.count;
    if (missing > 0)
        messages_add(&ui->client.log, TONE_NOTICE, "Mark %d more for this salvo.", missing);
    else
        action_fire_all(&ui->client, &ui->marks);
}

/* One command at a time: a second Enter must not become a shot at a board not yet seen. */
static void command(struct ui *ui, int key)
{
    struct client *client = &ui->client;
    bool salvo = client->game.view.rules.turn == TURN_SALVO && held_ship(ui) == NO_SHIP;
    if (client_is_busy(client))
        return;
    if (key == INPUT_ENTER && held_ship(ui) != NO_SHIP)
        action_place_ship(client, held_ship(ui), ui->bow, ui->down);
    else if (key == INPUT_ENTER && salvo)
        toggle_mark(ui);
    else if (key == 'f' && salvo)
        fire_salvo(ui);
    else if (key == INPUT_ENTER)
        action_fire(client, ui->aim);
    else if (key == 'a' && fleet_can_move(ui))
        action_place_random(client);
    else if (key == '?')
        action_hint(client);
}

/* A click fires, or marks. A ship goes first to the click, and is placed by a second one. */
static void click(struct ui *ui, struct location cell)
{
    if (!is_cell(cell))
        return;
    bool placing = held_ship(ui) != NO_SHIP;
    struct location bow_before = ui->bow;
    *(placing ? &ui->bow : &ui->aim) = cell;
    keep_on_board(ui);
    if (!placing || same_cell(ui->bow, bow_before))
        command(ui, INPUT_ENTER);
}

static void take_while_playing(struct ui *ui, struct input input)
{
    int key = input.key;
    struct location *cursor = cursor_of(ui);
    cursor->row += (key == INPUT_DOWN) - (key == INPUT_UP);
    cursor->column += (key == INPUT_RIGHT) - (key == INPUT_LEFT);
    if (key == 'r' || key == INPUT_RIGHT_CLICK)
        ui->down = !ui->down;
    else if (key == INPUT_TAB && fleet_can_move(ui))
        pick_next_ship(ui);
    else if (key == INPUT_ESCAPE && ui->picked == NO_SHIP)
        ui->marks.count = 0;
    else if (key == INPUT_ESCAPE)
        ui->picked = NO_SHIP;
    else if (key == 'x')
        ui->question = QUESTION_RESIGN;
    else if (key == INPUT_CLICK && input.y == ui_prompt_row())
        command(ui, 'f');
    else if (key == INPUT_CLICK)
        click(ui, panel_cell_at(ui, input));
    else
        command(ui, key);
}

/* False unless the key only changes what is in sight. */
static bool look_around(struct ui *ui, int key)
{
    if (ui->rules_shown || key == 'i')
        ui->rules_shown = !ui->rules_shown;
    else if (key == 'v' || (key == INPUT_ESCAPE && ui->other_board))
        ui->other_board = ui->layout.one_board && !ui->other_board;
    else if (key == INPUT_SCROLL_UP || key == INPUT_SCROLL_DOWN)
        scroll_by(ui, key == INPUT_SCROLL_UP ? -SCROLL_STEP : SCROLL_STEP);
    else if (!has_cursor(ui) && (key == INPUT_UP || key == INPUT_DOWN))
        scroll_by(ui, key == INPUT_UP ? -1 : 1);
    else /* no move is made on a board that is out of sight */
        return ui->other_board && key != 'x' && !state_is_over(ui->client.game.view.state);
    return true;
}

void game_input_take(struct ui *ui, struct input input)
{
    if (input.key == INPUT_CLICK)
        input.key = panel_button_at(ui, input);
    if (look_around(ui, input.key))
        return;
    if (!state_is_over(ui->client.game.view.state))
        take_while_playing(ui, input);
    else if (input.key == 'n' || input.key == INPUT_ESCAPE)
        action_leave(&ui->client);
    else if (input.key == 'm' && is_match(&ui->client.game.view))
        league_page_join(ui);
    else if (input.key == 's' && is_match(&ui->client.game.view))
        league_page_open(ui);
    else if (input.key == 'w' && ui->client.game.view.kind == PLAY_BATTLESHIP)
        action_review(&ui->client);
    else if (input.key == 't')
        ui->table_hidden = !ui->table_hidden;
}
