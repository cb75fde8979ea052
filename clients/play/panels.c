#include "clients/play/panels.h"

#include "clients/play/fleet_list.h"
#include "clients/play/widgets.h"

enum { MOST_ROBOT_ICONS = 8 };

/* In a board's heading, from its left edge. */
static const struct button {
    int key, x;
    const char *label;
} buttons[] = {
    {INPUT_SCROLL_UP, 16, "[up]"}, {INPUT_SCROLL_DOWN, 21, "[down]"}, {'v', 28, "[v other view]"}};

/* How one cell looks: a mark between two brackets. */
struct glyph {
    enum look style;
    char mark;
    const char *brackets;
};

static struct glyph glyph_of(char mark)
{
    if (mark == '.' || mark == 'o')
        return (struct glyph){mark == 'o' ? LOOK_MISS : LOOK_WATER, mark, "  "};
    if (mark == ascii_lower(mark))
        return (struct glyph){LOOK_HIT, 'X', "  "};
    return (struct glyph){LOOK_SHIP, mark, "  "};
}

static bool in_turn(const struct turn_shots *turn, struct location cell)
{
    return cell_index(turn->cells, turn->count, cell) >= 0;
}

static struct glyph own_glyph(const struct ui *ui, struct location cell)
{
    const struct game_view *view = &ui->client.game.view;
    char mark = view->own.at[cell.row][cell.column];
    int ship = held_ship(ui);
    if (ship == NO_SHIP) {
        struct glyph glyph = glyph_of(mark);
        glyph.brackets = in_turn(&view->last_enemy, cell) ? "()" : "  ";
        return glyph;
    }
    int down = cell.row - ui->bow.row, across = cell.column - ui->bow.column;
    int along = ui->down ? down : across, aside = ui->down ? across : down;
    if (aside != 0 || along < 0 || along >= view->rules.lengths[ship])
        return glyph_of(mark);
    if (ship_in_the_way(ui, cell) != NO_SHIP)
        return (struct glyph){LOOK_HIT, '!', "[]"};
    return (struct glyph){LOOK_PREVIEW, ship_letters(&view->rules)[ship], "[]"};
}

static struct glyph target_glyph(const struct ui *ui, struct location cell)
{
    const struct current_game *game = &ui->client.game;
    char mark = game->view.target.at[cell.row][cell.column];
    char revealed = game->revealed_cells.at[cell.row][cell.column];
    struct glyph glyph = glyph_of(revealed && mark == '.' ? revealed : mark);
    if (revealed && mark == 'x')
        glyph.mark = ascii_lower(revealed);
    else if (glyph.style == LOOK_HIT && mark != 'x') /* the rules tell its ship */
        glyph.mark = mark;
    if (game->view.rules.turn != TURN_SALVO && aim_has(&game->hint, cell))
        glyph = (struct glyph){LOOK_PREVIEW, '?', "  "};
    if (aim_has(&ui->marks, cell))
        glyph = (struct glyph){LOOK_PREVIEW, '+', "  "};
    if (client_awaits_player(&ui->client) && aim_has(&game->aimed, cell))
        glyph = (struct glyph){LOOK_PREVIEW, '*', "  "};
    if (in_turn(&game->view.last, cell))
        glyph.brackets = "()";
    if (same_cell(cell, ui->aim) && held_ship(ui) == NO_SHIP && !state_is_over(game->view.state))
        glyph = (struct glyph){glyph.style == LOOK_HIT ? LOOK_HIT : LOOK_CURSOR, glyph.mark, "[]"};
    return glyph;
}

/* Robots move, so only the latest shot is marked. */
static struct glyph field_glyph(const struct ui *ui, struct location cell)
{
    const struct game_view *view = &ui->client.game.view;
    struct glyph glyph = target_glyph(ui, cell);
    if (in_turn(&view->last, cell) && glyph.mark == '.') {
        struct glyph shot = glyph_of(view->last.hit[0] ? 'x' : 'o');
        glyph.mark = shot.mark;
        if (glyph.style != LOOK_CURSOR || shot.style == LOOK_HIT)
            glyph.style = shot.style;
    }
    return glyph;
}

static int mark_column(const struct board_layout *layout, enum panel panel, int column)
{
    return layout->left[panel] + LABEL_WIDTH + column * layout->cell_width +
           (layout->cell_height > 1 ? 2 : 1);
}

static void put_glyph(const struct board_layout *layout, int y, int x, struct glyph glyph)
{
    const char mark[] = {glyph.mark, '\0'};
    const char *pad = layout->cell_height > 1 ? " " : "";
    canvas_put(y, x - 1 - (int)strlen(pad), glyph.style, "%s%c%s%c%s", pad, glyph.brackets[0],
               glyph.mark == '.' ? canvas_dot() : mark, glyph.brackets[1], pad);
}

/* Narrow cells share their brackets' places, so the cursor's are drawn last. */
static void draw_row(const struct ui *ui, enum panel panel, int row)
{
    const struct game_view *view = &ui->client.game.view;
    int y = GRID_ROW + (row - ui->top_row) * ui->layout.cell_height;
    canvas_put(y, ui->layout.left[panel], LOOK_PLAIN, "%c", 'A' + row);
    for (const char *bracket = " (["; *bracket != '\0'; bracket++) {
        for (struct location cell = {row, 0}; cell.column < view->rules.columns; cell.column++) {
            struct glyph glyph = panel == OWN_PANEL          ? own_glyph(ui, cell)
                                 : view->kind == PLAY_ROBOTS ? field_glyph(ui, cell)
                                                             : target_glyph(ui, cell);
            if (glyph.brackets[0] == *bracket)
                put_glyph(&ui->layout, y, mark_column(&ui->layout, panel, cell.column), glyph);
        }
    }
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
    const struct board_layout *layout = &ui->layout;
    canvas_put(PANEL_ROW, layout->left[panel] + LABEL_WIDTH, LOOK_HEADING, "%s", title);
    draw_buttons(ui, panel);
    for (int number = 1; number <= ui->client.game.view.rules.columns; number++) {
        if (layout->cell_width > 2 || number < 10 || number % 2 == 1) /* else they run together */
            canvas_put(GRID_ROW - 1, mark_column(layout, panel, number - 1) - 1, LOOK_PLAIN, "%2d",
                       number);
    }
    for (int i = 0; i < layout->rows_shown; i++)
        draw_row(ui, panel, ui->top_row + i);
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

struct location panel_cell_at(const struct ui *ui, struct input click)
{
    const struct board_layout *layout = &ui->layout;
    int y = click.y - GRID_ROW, x = click.x - LABEL_WIDTH - layout->left[panel_in_play(ui)];
    struct location cell = {ui->top_row + y / layout->cell_height, x / layout->cell_width};
    bool within = y >= 0 && x >= 0 && y / layout->cell_height < layout->rows_shown &&
                  is_on_board(&ui->client.game.view.rules, cell);
    return within && is_shown(ui, panel_in_play(ui)) ? cell : NO_CELL;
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
