/* The page of a game: how it is drawn, and what its keys and clicks do. */
#include "clients/play/screen.h"

#include <stdio.h>

/* ---- The rules in words ---- */

enum { TOP_ROW = PANEL_ROW + 1, SHIPS_ACROSS = 4, SHIP_WIDTH = 19, LONGEST_MENTION = 56 };

static void draw_turn(const struct rules *rules, int y)
{
    static const char *const turns[TURN_COUNT] = {
        "A turn is one shot.", "A hit earns another shot.",
        "A turn is a salvo, with a shot for each of your ships afloat."};
    if (rules->salvo > 0)
        canvas_put(y, LEFT_PANEL, LOOK_PLAIN, "A turn is a salvo of %d.", rules->salvo);
    else
        canvas_put(y, LEFT_PANEL, LOOK_PLAIN, "%s", turns[rules->turn]);
}

static void draw_battleship(const struct rules *rules, int y)
{
    static const char *const touches[TOUCH_COUNT] = {"Ships may touch.",
                                                     "Ships may touch only at a corner.",
                                                     "Ships may not touch, even at a corner."};
    static const char *const tells[TELL_COUNT] = {
        "You are told which ship has sunk.", "Every hit names its ship.",
        "You are told which ship has sunk, and where it lay.",
        "You are told of hits, but not that a ship has sunk."};
    canvas_put(y++, LEFT_PANEL, LOOK_PLAIN, "%s", touches[rules->touch]);
    draw_turn(rules, y++);
    canvas_put(y, LEFT_PANEL, LOOK_PLAIN, "%s", tells[rules->tell]);
    for (int ship = 0; ship < rules->ship_count; ship++)
        canvas_put(y + 2 + ship / SHIPS_ACROSS, LEFT_PANEL + ship % SHIPS_ACROSS * SHIP_WIDTH,
                   LOOK_PLAIN, "%c %s (%d)", ship_letters(rules)[ship], ship_keyword(rules, ship),
                   rules->lengths[ship]);
}

static void rules_page_draw(const struct rules *rules)
{
    canvas_put(TOP_ROW, LEFT_PANEL, LOOK_HEADING, "The rules of this game");
    canvas_put(TOP_ROW + 2, LEFT_PANEL, LOOK_PLAIN,
               "The board has rows A to %c and columns 1 to %d.", 'A' + rules->rows - 1,
               rules->columns);
    if (rules->kind == &battleship_kind) {
        draw_battleship(rules, TOP_ROW + 3);
        return;
    }
    canvas_put(TOP_ROW + 3, LEFT_PANEL, LOOK_PLAIN, "Robots at the start: %d, all protected.",
               rules->robots);
    canvas_put(TOP_ROW + 4, LEFT_PANEL, LOOK_PLAIN,
               "A first hit makes a robot jump, and a second terminates it.");
    canvas_put(TOP_ROW + 5, LEFT_PANEL, LOOK_PLAIN,
               "If it lands on another robot, both are terminated.");
}

void rules_page_mention(const struct rules *rules, int y)
{
    struct rules_text title = rules_title(rules);
    if (rules_are_classic(rules))
        return;
    int x = canvas_put(y, LEFT_PANEL, LOOK_PLAIN, " %.*s%s  ", LONGEST_MENTION, title.text,
                       strlen(title.text) > LONGEST_MENTION ? "..." : "");
    canvas_put(y, canvas_put(y, x, LOOK_NOTICE, "i"), LOOK_PLAIN, " explains ");
}

/* ---- The title, the prompt and the list of keys ---- */

static void draw_title(const struct game_view *view)
{
    char detail[CANVAS_WIDTH];
    int left = (int)((view->clock_ends - clock_now() + SECOND - 1) / SECOND);
    left = left > 0 ? left : 0;
    if (view->in_room && !state_is_over(view->state))
        snprintf(detail, sizeof detail, "Clock %d:%02d  Shots %d", left / 60, left % 60,
                 view->shots);
    else
        snprintf(detail, sizeof detail, "Shots %d", view->shots);
    ui_draw_title(game_title_of(view).text, detail);
}

static void draw_verdict(const struct game_view *view)
{
    bool won = view->state == STATE_WON, lost = view->state == STATE_LOST;
    int x = canvas_put(ui_prompt_row(), 1, lost ? LOOK_HIT : LOOK_PREVIEW, " %s ",
                       won                ? "VICTORY"
                       : lost             ? "DEFEAT"
                       : is_aborted(view) ? "ABORTED"
                                          : "DRAW");
    if (view->kind == PLAY_BATTLESHIP)
        canvas_put(ui_prompt_row(), x + 1, LOOK_PLAIN,
                   "The enemy's fleet is shown, in small letters where you hit it.");
    else if (!won)
        canvas_put(ui_prompt_row(), x + 1, LOOK_PLAIN,
                   "The robots are shown: P is protected, R not.");
}

static void draw_placing(const struct ui *ui, int ship)
{
    const struct rules *rules = &ui->client.game.view.rules;
    int length = rules->lengths[ship], other = NO_SHIP;
    const char *heading = ui->cursors.down ? " down" : " across";
    int x = canvas_put(ui_prompt_row(), 1, LOOK_HEADING, "Place your %s (%d cell%s): %s%s",
                       ship_name(rules, ship), length, length > 1 ? "s" : "",
                       cell_name(ui->cursors.bow).text, length > 1 ? heading : "");
    for (int i = 0; i < length && other == NO_SHIP; i++)
        other = ship_in_the_way(ui, held_cell(ui, i));
    if (other != NO_SHIP && rules->touch != TOUCH_YES)
        canvas_put(ui_prompt_row(), x + 2, LOOK_BAD, "Too near the %s.",
                   ship_keyword(rules, other));
}

static void draw_aiming(const struct ui *ui)
{
    const struct game_view *view = &ui->client.game.view;
    int y = ui_prompt_row();
    bool again = view->rules.turn == TURN_AGAIN && view->target.shot_count > 0 &&
                 view->target.shots[view->target.shot_count - 1].shot.result != SHOT_MISS;
    if (view->rules.turn != TURN_SALVO)
        canvas_put(y, 1, LOOK_HEADING, "%s: %s", again ? "Fire again" : "Your shot",
                   cell_name(ui->cursors.crosshair).text);
    else if (ui->marks.count < view->due)
        canvas_put(y, 1, LOOK_HEADING, "Your salvo: %d of %d marked. Aim: %s", ui->marks.count,
                   view->due, cell_name(ui->cursors.crosshair).text);
    else
        canvas_put(y, 1, LOOK_PREVIEW, " Your salvo of %d is ready: press f, or click here. ",
                   view->due);
}

static void draw_prompt(const struct ui *ui)
{
    const struct client *client = &ui->client;
    int ship = held_ship(ui);
    if (state_is_over(client->game.view.state))
        draw_verdict(&client->game.view);
    else if (client_awaits_player(client) && client->game.fired.count > 1)
        canvas_put(ui_prompt_row(), 1, LOOK_NOTICE, "Your salvo is in. Waiting for %s to fire.",
                   client->game.view.enemy.text);
    else if (client_awaits_player(client))
        canvas_put(ui_prompt_row(), 1, LOOK_NOTICE,
                   "Your shot at %s is in. Waiting for %s to fire.",
                   cell_name(client->game.fired.cells[0]).text, client->game.view.enemy.text);
    else if (client_is_busy(client) && clock_now() - client->acted_at > SECOND / 4)
        canvas_put(ui_prompt_row(), 1, LOOK_NOTICE, "Waiting for the server...");
    else if (ui->other_board)
        canvas_put(ui_prompt_row(), 1, LOOK_HEADING, "Press v to go on playing.");
    else if (ship != NO_SHIP)
        draw_placing(ui, ship);
    else
        draw_aiming(ui);
}

static const char *keys_in_play(const struct ui *ui)
{
    const struct game_view *view = &ui->client.game.view;
    if (client_awaits_player(&ui->client))
        return "Arrows or B3|aim|x|resign|q|quit";
    if (held_ship(ui) != NO_SHIP)
        return "Arrows/B3|move|r|rotate|Enter|place|a|random|Tab|next|x|resign|q|quit";
    if (view->rules.turn == TURN_SALVO && fleet_can_move(ui))
        return "Enter|mark|f|fire|a|new fleet|Tab|move a ship|x|resign|q|quit";
    if (view->rules.turn == TURN_SALVO)
        return view->in_room
                   ? "Arrows/B3|aim|Enter|(un)mark|f|fire|Esc|clear|x|resign|q|quit"
                   : "Arrows/B3|aim|Enter|(un)mark|f|fire|Esc|clear|?|hint|x|resign|q|quit";
    if (fleet_can_move(ui))
        return "Arrows or B3|aim|Enter|fire|a|new fleet|Tab|move a ship|x|resign|q|quit";
    if (view->kind == PLAY_ROBOTS || view->in_room)
        return "Arrows or B3|aim|Enter/click|fire|x|resign|q|quit";
    return "Arrows or B3|aim|Enter/click|fire|?|hint|x|resign|q|quit";
}

static const char *keys_after_play(const struct current_game *game)
{
    if (is_match(&game->view))
        return "m|next match|s|standings|w|worst shots|n|menu|q|quit";
    if (game->view.kind == PLAY_BATTLESHIP)
        return game->rank_checked ? "n|menu|t|hide or show the scores|w|worst shots|q|quit"
                                  : "n|menu|w|worst shots|q|quit";
    return game->rank_checked ? "n|menu|t|hide or show the scores|q|quit" : "n|menu|q|quit";
}

void game_page_draw(const struct ui *ui)
{
    const struct current_game *game = &ui->client.game;
    draw_title(&game->view);
    if (ui->rules_shown) {
        rules_page_draw(&game->view.rules);
        ui_draw_keys("Esc|back|q|quit");
        return;
    }
    bool has_table = game->rank_checked && !ui->table_hidden;
    if (has_table)
        ui_draw_ranking(ui, game->view.kind, LEFT_PANEL);
    else
        panel_draw_own(ui);
    if (!has_table || !ui->layout.one_board)
        panel_draw_target(ui);
    draw_prompt(ui);
    ui_draw_keys(state_is_over(game->view.state) ? keys_after_play(game) : keys_in_play(ui));
    if (typed_is_shown(&ui->typed))
        typing_draw(ui);
}

/* ---- Keys and clicks ---- */

enum { SCROLL_STEP = 4 };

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
    if (stern > (ui->cursors.down ? bottom : right))
        ui->cursors.down = stern <= bottom;
    ui->cursors.crosshair = (struct location){clamp(ui->cursors.crosshair.row, 0, bottom),
                                              clamp(ui->cursors.crosshair.column, 0, right)};
    ui->cursors.bow =
        (struct location){clamp(ui->cursors.bow.row, 0, bottom - (ui->cursors.down ? stern : 0)),
                          clamp(ui->cursors.bow.column, 0, right - (ui->cursors.down ? 0 : stern))};
}

static struct location *cursor_of(struct ui *ui)
{
    return held_ship(ui) != NO_SHIP ? &ui->cursors.bow : &ui->cursors.crosshair;
}

static bool has_cursor(const struct ui *ui)
{
    return !ui->other_board && !state_is_over(ui->client.game.view.state);
}

/* The last row that stays in sight with the cursor's, counted from that. */
static int cursor_depth(const struct ui *ui)
{
    return clamp(ui->cursors.down ? held_reach(ui) : 0, 0, ui->layout.rows_shown - 1);
}

static void keep_in_sight(struct ui *ui)
{
    int shown = ui->layout.rows_shown, row = cursor_of(ui)->row;
    if (has_cursor(ui))
        ui->top_row = row - clamp(row - ui->top_row, 0, shown - 1 - cursor_depth(ui));
    ui->top_row = clamp(ui->top_row, 0, ui->client.game.view.rules.rows - shown);
}

/* The cursor comes along, or it would pull the board back. */
static void scroll_by(struct ui *ui, int rows)
{
    int shown = ui->layout.rows_shown;
    struct location *cursor = cursor_of(ui);
    ui->top_row = clamp(ui->top_row + rows, 0, ui->client.game.view.rules.rows - shown);
    if (has_cursor(ui))
        cursor->row =
            ui->top_row + clamp(cursor->row - ui->top_row, 0, shown - 1 - cursor_depth(ui));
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
    ui->cursors.crosshair = ui->cursors.bow = (struct location){0, 0};
    ui->hints_seen = ui->placements_seen = ui->top_row = ui->marks.count = 0;
    ui->cursors.down = ui->table_hidden = ui->rules_shown = ui->other_board = false;
    ui->picked = NO_SHIP;
    ui->typed = (struct typed){0};
    if (ui->followed_id[0] != '\0') /* a match may begin on any page, and its clock runs */
        ui->on_league_page = ui->on_opponents_page = ui->editing = false;
}

static void follow_moves(struct ui *ui)
{
    const struct current_game *game = &ui->client.game;
    if (ui->shots_seen != game->view.shots || state_is_over(game->view.state))
        ui->marks.count = 0;
    if (ui->hints_seen != game->hints && game->hint.count > 0) {
        ui->cursors.crosshair = game->hint.cells[0];
        if (game->view.rules.turn == TURN_SALVO)
            ui->marks = game->hint;
    }
    if (ui->placements_seen != game->placements) { /* step off the ship just placed */
        ui->picked = NO_SHIP;
        *(ui->cursors.down ? &ui->cursors.bow.column : &ui->cursors.bow.row) +=
            game->view.rules.touch == TOUCH_YES ? 1 : 2;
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
    if (game->known && state_is_over(game->view.state))
        ui->typed = (struct typed){0};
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
    const char *marks = ui->client.game.view.own.marks.marks;
    ui->picked = held_ship(ui) + 1;
    if (ui->picked == rules->ship_count)
        ui->picked = ui->client.game.view.unplaced ? CARRIER : NO_SHIP;
    if (ui->picked == NO_SHIP)
        return;
    const char *bow = memchr(marks, ship_letters(rules)[ui->picked], SQUARE_LIMIT);
    if (bow) {
        ui->cursors.bow = square_location((int)(bow - marks));
        ui->cursors.down = ui->cursors.bow.row < LARGEST_SIDE - 1 && bow[ROW_STRIDE] == *bow;
    }
}

static void toggle_mark(struct ui *ui)
{
    const struct game_view *view = &ui->client.game.view;
    struct targets *marks = &ui->marks;
    int place = marks->count - 1;
    while (place >= 0 && !same_cell(marks->cells[place], ui->cursors.crosshair))
        place--;
    if (place >= 0)
        marks->cells[place] = marks->cells[--marks->count];
    else if (view->target.marks.marks[square_at(ui->cursors.crosshair)] != '.')
        messages_add(&ui->client.log, TONE_BAD, "You have already fired at %s.",
                     cell_name(ui->cursors.crosshair).text);
    else if (marks->count >= view->due)
        messages_add(&ui->client.log, TONE_NOTICE, "The salvo is full: fire it, or unmark a cell.");
    else
        marks->cells[marks->count++] = ui->cursors.crosshair;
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
        action_place_ship(client, held_ship(ui), ui->cursors.bow, ui->cursors.down);
    else if (key == INPUT_ENTER && salvo)
        toggle_mark(ui);
    else if (key == 'f' && salvo)
        fire_salvo(ui);
    else if (key == INPUT_ENTER)
        action_fire(client, ui->cursors.crosshair);
    else if (key == 'a' && fleet_can_move(ui))
        action_place_random(client);
    else if (key == '?')
        action_hint(client);
}

/* A click fires, or marks. A ship goes first to the click, and is placed by a second one. */
static void click(struct ui *ui, struct input input)
{
    struct location cell;
    if (!panel_find_cell(ui, input, &cell))
        return;
    bool placing = held_ship(ui) != NO_SHIP;
    struct location bow_before = ui->cursors.bow;
    *(placing ? &ui->cursors.bow : &ui->cursors.crosshair) = cell;
    keep_on_board(ui);
    if (!placing || same_cell(ui->cursors.bow, bow_before))
        command(ui, INPUT_ENTER);
}

static void take_while_playing(struct ui *ui, struct input input)
{
    int key = input.key;
    struct location *cursor = cursor_of(ui);
    cursor->row += (key == INPUT_DOWN) - (key == INPUT_UP);
    cursor->column += (key == INPUT_RIGHT) - (key == INPUT_LEFT);
    if (key == 'r' || key == INPUT_RIGHT_CLICK)
        ui->cursors.down = !ui->cursors.down;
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
        click(ui, input);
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
