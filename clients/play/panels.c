/* The parts that pages are made of: above all the two halves of a game, with the player's side on
 * the left and what they fire at on the right. */
#include "clients/play/screen.h"
#include "protocol/games/robots.h"

/* ---- Where the boards and fleets go ---- */

enum { NARROW_CELL = 2, WIDE_CELL = 3, FIELD_CELL_WIDTH = 6, FIELD_CELL_HEIGHT = 2 };
enum { FEWEST_LOG_LINES = 3, ROWS_BESIDE_LOG = 3 }; /* the rule, the prompt and the keys */

static int least(int one, int other)
{
    return one < other ? one : other;
}

/* A narrow cell borrows its closing bracket's place from the next. */
static int board_width(const struct rules *rules, int cell_width)
{
    return LETTERS_WIDTH + rules->columns * cell_width + (cell_width == NARROW_CELL);
}

static void choose_cells(struct board_layout *layout, const struct rules *rules, int half)
{
    bool roomy = rules->kind == &robots_kind && board_width(rules, FIELD_CELL_WIDTH) < half &&
                 GRID_ROW + rules->rows * FIELD_CELL_HEIGHT <= RULE_ROW;
    layout->cell_height = roomy ? FIELD_CELL_HEIGHT : 1;
    layout->cell_width = roomy                                  ? FIELD_CELL_WIDTH
                         : board_width(rules, WIDE_CELL) < half ? WIDE_CELL
                                                                : NARROW_CELL;
    layout->one_board = board_width(rules, layout->cell_width) >= half;
}

static struct board_layout lay_out_across(const struct rules *rules, int width)
{
    struct board_layout layout = {0};
    int half = width / 2;
    choose_cells(&layout, rules, half);
    int taken = board_width(rules, layout.cell_width);
    layout.left[OWN_PANEL] = layout.one_board ? 1 : least(LEFT_PANEL, half - taken);
    layout.left[TARGET_PANEL] = layout.left[OWN_PANEL] + (layout.one_board ? 0 : half);
    layout.side_column = layout.left[OWN_PANEL] + taken + 2;
    layout.names_ships =
        rules->ship_count <= 2 * NAMED_FLEET_ROWS && rules->lengths[0] <= LONGEST_BAR;
    layout.ship_width =
        rules->lengths[0] < LONGEST_BAR ? (int)sizeof "A sunk" : (int)sizeof "A 10/26";
    layout.ships_across = (half - LEFT_PANEL) / layout.ship_width;
    return layout;
}

static int rows_under_board(const struct board_layout *layout, const struct rules *rules)
{
    if (layout->one_board)
        return 0;
    return layout->names_ships ? least(rules->ship_count, NAMED_FLEET_ROWS)
                               : (rules->ship_count - 1) / layout->ships_across + 1;
}

/* The row after the boards and the fleets, if nothing scrolls. */
static int end_row(const struct board_layout *layout, const struct rules *rules)
{
    int end = GRID_ROW + rules->rows * layout->cell_height + rows_under_board(layout, rules);
    return layout->one_board && GRID_ROW + rules->ship_count > end ? GRID_ROW + rules->ship_count
                                                                   : end;
}

struct board_layout board_layout_for(const struct rules *rules, int width, int height)
{
    struct board_layout layout = lay_out_across(rules, width);
    int highest = height - ROWS_BESIDE_LOG - MESSAGE_LINES, end = end_row(&layout, rules);
    layout.rule_row =
        end < highest ? highest : least(end, height - ROWS_BESIDE_LOG - FEWEST_LOG_LINES);
    layout.rows_shown =
        least(rules->rows, layout.rule_row - GRID_ROW - rows_under_board(&layout, rules));
    return layout;
}

int board_layout_full_width(const struct rules *rules)
{
    return 2 * (board_width(rules, WIDE_CELL) + 1);
}

int board_layout_full_height(const struct rules *rules, int width)
{
    struct board_layout layout = lay_out_across(rules, width);
    return end_row(&layout, rules) + ROWS_BESIDE_LOG + MESSAGE_LINES;
}

/* ---- What the pages share ---- */

bool fleet_can_move(const struct ui *ui)
{
    const struct game_view *view = &ui->client.game.view;
    return view->kind == PLAY_BATTLESHIP && view->shots == 0 && !state_is_over(view->state) &&
           ui->client.action != ASK_FIRE && !is_practice(view);
}

int held_ship(const struct ui *ui)
{
    if (!fleet_can_move(ui))
        return NO_SHIP;
    return ui->picked != NO_SHIP ? ui->picked : first_ship_of(ui->client.game.view.unplaced);
}

int ship_in_the_way(const struct ui *ui, struct location cell)
{
    static const struct location steps[] = {{0, 0}, {0, 1},  {1, 0},  {0, -1}, {-1, 0},
                                            {1, 1}, {1, -1}, {-1, 1}, {-1, -1}};
    static const int steps_barred[TOUCH_COUNT] = {
        [TOUCH_YES] = 1, [TOUCH_CORNERS] = 5, [TOUCH_NO] = 9};
    const struct game_view *view = &ui->client.game.view;
    for (int i = 0; i < steps_barred[view->rules.touch]; i++) {
        struct location near = {cell.row + steps[i].row, cell.column + steps[i].column};
        if (!rules_have(&view->rules, near))
            continue;
        int ship =
            ship_find(&view->rules, (struct text){&view->own.marks.marks[square_at(near)], 1});
        if (ship != NO_SHIP && ship != held_ship(ui))
            return ship;
    }
    return NO_SHIP;
}

struct location held_cell(const struct ui *ui, int index)
{
    return (struct location){ui->cursors.bow.row + (ui->cursors.down ? index : 0),
                             ui->cursors.bow.column + (ui->cursors.down ? 0 : index)};
}

/* The board that keys and clicks are for. */
static enum panel panel_in_play(const struct ui *ui)
{
    return held_ship(ui) != NO_SHIP ? OWN_PANEL : TARGET_PANEL;
}

/* The board to show if only one fits. */
static enum panel panel_on_show(const struct ui *ui)
{
    return (panel_in_play(ui) == OWN_PANEL) != ui->other_board ? OWN_PANEL : TARGET_PANEL;
}

static bool has_own_board(const struct game_view *view)
{
    return view->kind == PLAY_BATTLESHIP && !is_practice(view);
}

void league_page_open(struct ui *ui)
{
    ui->on_league_page = true;
    ui->rows_scrolled = 0;
    client_ask_standings(&ui->client);
}

void league_page_join(struct ui *ui)
{
    ui->on_league_page = true;
    ui->rows_scrolled = 0;
    action_leave(&ui->client);
    action_join_league(&ui->client);
}

int ui_prompt_row(void)
{
    return PROMPT_ROW + canvas_height() - CANVAS_HEIGHT;
}

void ui_draw_title(const char *title, const char *detail)
{
    canvas_put(0, 0, LOOK_BAR, " GRIDFIRE  %-*s", canvas_width(), title);
    canvas_put(0, canvas_width() - 2 - (int)strlen(detail), LOOK_BAR, " %s ", detail);
}

void ui_draw_keys(const char *keys)
{
    canvas_put(ui_prompt_row() + 1, 0, LOOK_PLAIN, "%79s", "");
    ui_draw_keys_from(1, keys);
}

void ui_draw_keys_from(int x, const char *keys)
{
    int y = ui_prompt_row() + 1;
    for (struct text rest = text_of(keys); rest.length > 0;) {
        struct text key = text_take_until(&rest, '|');
        struct text use = text_take_until(&rest, '|');
        x = canvas_put(y, x, LOOK_NOTICE, "%.*s", (int)key.length, key.start);
        x = canvas_put(y, x, LOOK_PLAIN, " %.*s", (int)use.length, use.start) + 2;
    }
}

void ui_draw_ranking(const struct ui *ui, enum play_kind kind, int x)
{
    const struct ranking *ranking = &ui->client.rankings[kind];
    canvas_put(PANEL_ROW, x, LOOK_HEADING, "High scores: %s",
               kind == PLAY_ROBOTS ? "Robot World" : "Battleship");
    canvas_put(PANEL_ROW + 1, x, LOOK_PLAIN, "%s",
               ranking->count > 0 ? "   Name             Shots Date"
               : ranking->known   ? "Nobody has a score yet."
                                  : "The server has sent no table.");
    const char *rules = ui->client.ranked_rules[kind].text;
    if (rules[0] != '\0')
        canvas_put(PANEL_ROW + 2 + RANKING_SIZE, x, LOOK_NOTICE, "With%.29s%s", rules,
                   strlen(rules) > 29 ? "..." : "");
    for (int i = 0; i < ranking->count; i++) {
        const struct ranking_row *row = &ranking->rows[i];
        bool own = name_is(&row->name, ui->client.choices.player.text);
        canvas_put(PANEL_ROW + 2 + i, x, own ? LOOK_GOOD : LOOK_PLAIN, "%2d %-17.17s%c%4d %.10s",
                   i + 1, row->name.text, strlen(row->name.text) > 17 ? '~' : ' ', row->shots,
                   row->date.text);
    }
}

/* ---- The lists of ships ---- */

enum { NAMED_WIDTH = 19 };

static void draw_state(const struct game_view *view, enum panel panel, int ship, int y, int x)
{
    bool own = panel == OWN_PANEL, unplaced = own && (view->unplaced & ship_bit(ship));
    int length = view->rules.lengths[ship];
    const struct known_board *board = own ? &view->own : &view->target;
    int hits = known_board_hits_on(board, ship);
    if (unplaced && length > LONGEST_BAR)
        canvas_put(y, x, LOOK_PLAIN, "-/%d", length);
    else if (unplaced)
        canvas_put(y, x, LOOK_PLAIN, "%.*s", length, "-----");
    else if (!(board->afloat & ship_bit(ship)))
        canvas_put(y, x, LOOK_BAD, "sunk");
    else if (length > LONGEST_BAR)
        canvas_put(y, x, hits > 0 ? LOOK_BAD : LOOK_GOOD, "%d/%d", length - hits, length);
    else
        canvas_put(y, canvas_put(y, x, LOOK_GOOD, "%.*s", length - hits, "#####"), LOOK_BAD, "%.*s",
                   hits, "XXXXX");
}

static void draw_lettered(const struct game_view *view, enum panel panel, int ship, int y, int x)
{
    x = canvas_put(y, x, LOOK_PLAIN, "%c ", ship_letters(&view->rules)[ship]);
    draw_state(view, panel, ship, y, x);
}

static void draw_named(const struct game_view *view, enum panel panel, int ship, int y, int x)
{
    x = canvas_put(y, x, LOOK_PLAIN, "%-*s", ship < NAMED_FLEET_ROWS ? 11 : 12,
                   ship_keyword(&view->rules, ship));
    draw_state(view, panel, ship, y, x);
}

static void fleet_list_draw(const struct game_view *view, const struct board_layout *layout,
                            enum panel panel)
{
    int top = GRID_ROW + layout->rows_shown, left = layout->left[panel];
    int side = layout->side_column + (int)panel * SIDE_LIST_WIDTH;
    if (layout->one_board)
        canvas_put(GRID_ROW - 1, side, LOOK_HEADING, "%s", panel == OWN_PANEL ? "Yours" : "Enemy");
    for (int ship = 0; ship < view->rules.ship_count; ship++) {
        if (layout->one_board)
            draw_lettered(view, panel, ship, GRID_ROW + ship, side);
        else if (layout->names_ships)
            draw_named(view, panel, ship, top + ship % NAMED_FLEET_ROWS,
                       left + ship / NAMED_FLEET_ROWS * NAMED_WIDTH);
        else
            draw_lettered(view, panel, ship, top + ship / layout->ships_across,
                          left + ship % layout->ships_across * layout->ship_width);
    }
}

/* ---- The boards ---- */

enum { MOST_ROBOT_ICONS = 8 };

/* In a board's heading, from its left edge. */
static const struct button {
    int key, x;
    const char *label;
} buttons[] = {
    {INPUT_SCROLL_UP, 16, "[up]"}, {INPUT_SCROLL_DOWN, 21, "[down]"}, {'v', 28, "[v other view]"}};

static void bracket_latest_shots(struct picture *picture, const struct known_board *board)
{
    for (int i = 0; i < board->shot_count; i++)
        picture->cells[board->shots[i].shot.square].brackets = ROUND_BRACKETS;
}

static void picture_own(struct picture *picture, const struct ui *ui)
{
    const struct game_view *view = &ui->client.game.view;
    int ship = held_ship(ui);
    picture_start(picture, &view->own, false);
    if (ship == NO_SHIP) {
        bracket_latest_shots(picture, &view->own);
        return;
    }
    for (int i = 0; i < view->rules.lengths[ship]; i++) {
        struct location cell = held_cell(ui, i);
        struct glyph glyph = {LOOK_PREVIEW, ship_letters(&view->rules)[ship], SQUARE_BRACKETS};
        if (ship_in_the_way(ui, cell) != NO_SHIP)
            glyph = (struct glyph){LOOK_HIT, '!', SQUARE_BRACKETS};
        if (rules_have(&view->rules, cell))
            picture->cells[square_at(cell)] = glyph;
    }
}

static void point_out(struct picture *picture, const struct targets *targets, char mark)
{
    for (int i = 0; i < targets->count; i++)
        picture->cells[square_at(targets->cells[i])] =
            (struct glyph){LOOK_PREVIEW, mark, NO_BRACKETS};
}

static void picture_target(struct picture *picture, const struct ui *ui)
{
    const struct current_game *game = &ui->client.game;
    picture_start(picture, &game->view.target, true);
    if (game->view.rules.turn != TURN_SALVO)
        point_out(picture, &game->hint, '?');
    point_out(picture, &ui->marks, '+');
    if (client_awaits_player(&ui->client))
        point_out(picture, &game->fired, '*');
    bracket_latest_shots(picture, &game->view.target);
    if (held_ship(ui) == NO_SHIP && !state_is_over(game->view.state)) {
        struct glyph *cursor = &picture->cells[square_at(ui->cursors.crosshair)];
        cursor->look = cursor->look == LOOK_HIT ? LOOK_HIT : LOOK_CURSOR;
        cursor->brackets = SQUARE_BRACKETS;
    }
}

static struct picture_place place_of(const struct ui *ui, enum panel panel)
{
    const struct board_layout *layout = &ui->layout;
    return (struct picture_place){.y = GRID_ROW,
                                  .x = layout->left[panel] + LETTERS_WIDTH,
                                  .cell_height = layout->cell_height,
                                  .cell_width = layout->cell_width,
                                  .gap = layout->cell_height > 1,
                                  .first_row = ui->top_row,
                                  .rows_shown = layout->rows_shown};
}

static bool is_offered(const struct ui *ui, const struct button *button)
{
    if (button->key == INPUT_SCROLL_UP)
        return ui->top_row > 0;
    if (button->key == INPUT_SCROLL_DOWN)
        return ui->top_row + ui->layout.rows_shown < ui->client.game.view.rules.rows;
    return ui->layout.one_board;
}

static void draw_buttons(const struct ui *ui, enum panel panel)
{
    for (size_t i = 0; i < COUNT_OF(buttons); i++) {
        if (is_offered(ui, &buttons[i]))
            canvas_put(PANEL_ROW, ui->layout.left[panel] + buttons[i].x, LOOK_NOTICE, "%s",
                       buttons[i].label);
    }
}

static void draw_board(const struct ui *ui, enum panel panel, const char *title)
{
    struct picture picture;
    (panel == OWN_PANEL ? picture_own : picture_target)(&picture, ui);
    canvas_put(PANEL_ROW, place_of(ui, panel).x, LOOK_HEADING, "%s", title);
    draw_buttons(ui, panel);
    picture_draw(&picture, place_of(ui, panel));
}

static void draw_robot_count(const struct game_view *view, int x, bool with_icons)
{
    x = canvas_put(GRID_ROW, x, LOOK_HEADING, "Robots active: %d  ", view->active);
    for (int robot = 0; with_icons && robot < view->rules.robots; robot++)
        x = canvas_put(GRID_ROW, x, robot < view->active ? LOOK_GOOD : LOOK_BAD, "%s",
                       robot < view->active ? "R " : "x ");
}

static void draw_robot_rules(const struct game_view *view)
{
    const char *const rules[] = {
        "Every robot starts protected.",
        "A hit takes its protection, and it",
        "jumps to another square. A second",
        "hit terminates it. If it lands on",
        "another robot, both are terminated.",
        "",
        "A square that was empty may not be",
        rules_are_classic(&view->rules) ? "so now. Par is 36 shots." : "so now.",
    };
    draw_robot_count(view, LEFT_PANEL, view->rules.robots <= MOST_ROBOT_ICONS);
    for (int i = 0; i < (int)COUNT_OF(rules); i++)
        canvas_put(GRID_ROW + 2 + i, LEFT_PANEL, LOOK_PLAIN, "%s", rules[i]);
}

static bool is_shown(const struct ui *ui, enum panel panel)
{
    return !ui->layout.one_board || panel_on_show(ui) == panel;
}

void panel_draw_own(const struct ui *ui)
{
    const struct game_view *view = &ui->client.game.view;
    if (has_own_board(view))
        fleet_list_draw(view, &ui->layout, OWN_PANEL);
    if (!is_shown(ui, OWN_PANEL))
        return;
    if (view->kind == PLAY_ROBOTS) {
        draw_robot_rules(view);
    } else if (is_practice(view)) {
        canvas_put(GRID_ROW, LEFT_PANEL, LOOK_HEADING, "Target practice");
        canvas_put(GRID_ROW + 2, LEFT_PANEL, LOOK_PLAIN, "The enemy never fires back. Sink");
        canvas_put(GRID_ROW + 3, LEFT_PANEL, LOOK_PLAIN, "its fleet in as few shots as you can.");
    } else {
        draw_board(ui, OWN_PANEL, "Your fleet");
    }
}

void panel_draw_target(const struct ui *ui)
{
    const struct game_view *view = &ui->client.game.view;
    if (is_shown(ui, TARGET_PANEL))
        draw_board(ui, TARGET_PANEL, view->kind == PLAY_ROBOTS ? "The field" : "Enemy waters");
    else
        draw_buttons(ui, TARGET_PANEL);
    if (view->kind == PLAY_BATTLESHIP)
        fleet_list_draw(view, &ui->layout, TARGET_PANEL);
    else if (ui->layout.one_board && is_shown(ui, TARGET_PANEL))
        draw_robot_count(view, ui->layout.side_column, false);
}

bool panel_find_cell(const struct ui *ui, struct input click, struct location *cell)
{
    enum panel panel = panel_in_play(ui);
    return is_shown(ui, panel) && picture_find_cell(&ui->client.game.view.rules,
                                                    place_of(ui, panel), click.y, click.x, cell);
}

int panel_button_at(const struct ui *ui, struct input click)
{
    for (int panel = 0; panel < PANEL_COUNT && click.y == PANEL_ROW; panel++) {
        for (size_t i = 0; i < COUNT_OF(buttons); i++) {
            int x = click.x - ui->layout.left[panel] - buttons[i].x;
            if (x >= 0 && x < (int)strlen(buttons[i].label) && is_offered(ui, &buttons[i]))
                return buttons[i].key;
        }
    }
    return INPUT_CLICK;
}
