#include "clients/play/panels.h"

#include "clients/play/widgets.h"
#include "protocol/rules/robots.h"
#include "protocol/wire/placement.h"

enum { GRID_ROW = PANEL_ROW + 2, LABEL_WIDTH = 2, CELL_WIDTH = 3, FLEET_ROW = 13 };
enum { FIELD_CELL_WIDTH = 6, FIELD_CELL_HEIGHT = 2 };

/* How one cell looks: a mark between two brackets. */
struct glyph {
    enum style style;
    char mark;
    const char *brackets;
};

static struct glyph glyph_of(char mark)
{
    if (mark == '.' || mark == 'o')
        return (struct glyph){mark == 'o' ? STYLE_MISS : STYLE_WATER, mark, "  "};
    if (mark == ascii_lower(mark))
        return (struct glyph){STYLE_HIT, 'X', "  "};
    return (struct glyph){STYLE_SHIP, mark, "  "};
}

static void put_glyph(int y, int x, struct glyph glyph)
{
    const char mark[] = {glyph.mark, '\0'};
    canvas_put(y, x, glyph.style, "%c%s%c", glyph.brackets[0],
               glyph.mark == '.' ? canvas_dot() : mark, glyph.brackets[1]);
}

static struct glyph own_glyph(const struct ui *ui, struct cell cell)
{
    const struct view *view = &ui->client.game.view;
    char mark = view->own.at[cell.row][cell.column];
    int ship = held_ship(ui);
    if (ship == NO_SHIP) {
        struct glyph glyph = glyph_of(mark);
        glyph.brackets = same_cell(cell, view->last_enemy_cell) ? "()" : "  ";
        return glyph;
    }
    int down = cell.row - ui->bow.row, across = cell.column - ui->bow.column;
    int along = ui->down ? down : across, aside = ui->down ? across : down;
    if (aside != 0 || along < 0 || along >= ship_length(ship))
        return glyph_of(mark);
    if (mark != '.' && mark != SHIP_LETTERS[ship])
        return (struct glyph){STYLE_HIT, '!', "[]"};
    return (struct glyph){STYLE_PREVIEW, SHIP_LETTERS[ship], "[]"};
}

static struct glyph target_glyph(const struct ui *ui, struct cell cell)
{
    const struct current_game *game = &ui->client.game;
    char mark = game->view.target.at[cell.row][cell.column];
    char revealed = game->revealed_cells.at[cell.row][cell.column];
    struct glyph glyph = glyph_of(revealed && mark == '.' ? revealed : mark);
    if (revealed && mark == 'x')
        glyph.mark = ascii_lower(revealed);
    if (same_cell(cell, game->hint))
        glyph = (struct glyph){STYLE_PREVIEW, '?', "  "};
    if (client_awaits_player(&ui->client) && same_cell(cell, game->aimed))
        glyph = (struct glyph){STYLE_PREVIEW, '*', "  "};
    if (same_cell(cell, game->view.last_cell))
        glyph.brackets = "()";
    if (same_cell(cell, ui->aim) && held_ship(ui) == NO_SHIP && !state_is_over(game->view.state))
        glyph =
            (struct glyph){glyph.style == STYLE_HIT ? STYLE_HIT : STYLE_CURSOR, glyph.mark, "[]"};
    return glyph;
}

static void draw_board(const struct ui *ui, int x, const char *title,
                       struct glyph (*glyph_at)(const struct ui *, struct cell))
{
    canvas_put(PANEL_ROW, x + LABEL_WIDTH, STYLE_HEADING, "%s", title);
    for (int i = 0; i < BOARD_SIDE; i++) {
        canvas_put(GRID_ROW - 1, x + LABEL_WIDTH + i * CELL_WIDTH, STYLE_PLAIN, "%2d", i + 1);
        canvas_put(GRID_ROW + i, x, STYLE_PLAIN, "%c", 'A' + i);
        for (int column = 0; column < BOARD_SIDE; column++)
            put_glyph(GRID_ROW + i, x + LABEL_WIDTH + column * CELL_WIDTH,
                      glyph_at(ui, (struct cell){i, column}));
    }
}

static int hits_on(const struct chart *chart, int ship)
{
    int hits = 0;
    for (int square = 0; square < BOARD_SIDE * BOARD_SIDE; square++)
        hits +=
            chart->at[square / BOARD_SIDE][square % BOARD_SIDE] == ascii_lower(SHIP_LETTERS[ship]);
    return hits;
}

/* `chart` shows the damage, as far as the player knows it. */
static void draw_fleet(int left, const struct chart *chart, unsigned afloat, unsigned unplaced)
{
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        int y = FLEET_ROW + ship % 3;
        int x = canvas_put(y, left + ship / 3 * 19, STYLE_PLAIN, "%-*s", ship < 3 ? 11 : 12,
                           ship_keyword(ship));
        int hits = hits_on(chart, ship), intact = ship_length(ship) - hits;
        if (unplaced & ship_bit(ship))
            canvas_put(y, x, STYLE_PLAIN, "%.*s", ship_length(ship), "-----");
        else if (!(afloat & ship_bit(ship)))
            canvas_put(y, x, STYLE_BAD, "sunk");
        else
            canvas_put(y, canvas_put(y, x, STYLE_GOOD, "%.*s", intact, "#####"), STYLE_BAD, "%.*s",
                       hits, "XXXXX");
    }
}

static void draw_robot_rules(const struct view *view)
{
    static const char *const rules[] = {
        "Every robot starts protected.",       "A hit takes its protection, and it",
        "jumps to another square. A second",   "hit terminates it. If it lands on",
        "another robot, both are terminated.", "",
        "A square that was empty may not be",  "so now. Par is 36 shots.",
    };
    int x = canvas_put(GRID_ROW, LEFT_PANEL, STYLE_HEADING, "Robots active: %d  ", view->active);
    for (int robot = 0; robot < ROBOT_COUNT; robot++)
        x = canvas_put(GRID_ROW, x, robot < view->active ? STYLE_GOOD : STYLE_BAD, "%s",
                       robot < view->active ? "R " : "x ");
    for (int i = 0; i < (int)COUNT_OF(rules); i++)
        canvas_put(GRID_ROW + 2 + i, LEFT_PANEL, STYLE_PLAIN, "%s", rules[i]);
}

void panel_draw_own(const struct ui *ui)
{
    const struct view *view = &ui->client.game.view;
    if (view->kind == PLAY_ROBOTS) {
        draw_robot_rules(view);
    } else if (!view->in_room && name_is(&view->enemy, "practice")) {
        canvas_put(GRID_ROW, LEFT_PANEL, STYLE_HEADING, "Target practice");
        canvas_put(GRID_ROW + 2, LEFT_PANEL, STYLE_PLAIN, "The enemy never fires back. Sink");
        canvas_put(GRID_ROW + 3, LEFT_PANEL, STYLE_PLAIN, "its fleet in as few shots as you can.");
    } else {
        draw_board(ui, LEFT_PANEL, "Your fleet", own_glyph);
        draw_fleet(LEFT_PANEL, &view->own, view->afloat, view->unplaced);
    }
}

void panel_draw_target(const struct ui *ui)
{
    const struct view *view = &ui->client.game.view;
    draw_board(ui, RIGHT_PANEL, "Enemy waters", target_glyph);
    draw_fleet(RIGHT_PANEL, &view->target, view->enemy_afloat, 0);
}

/* Robots move, so only the latest shot is marked. */
static struct glyph field_glyph(const struct ui *ui, struct cell cell)
{
    const struct view *view = &ui->client.game.view;
    struct glyph glyph = target_glyph(ui, cell);
    if (same_cell(cell, view->last_cell) && glyph.mark == '.') {
        struct glyph shot = glyph_of(name_is(&view->last, "miss") ? 'o' : 'x');
        glyph.mark = shot.mark;
        if (glyph.style != STYLE_CURSOR || shot.style == STYLE_HIT)
            glyph.style = shot.style;
    }
    return glyph;
}

void panel_draw_field(const struct ui *ui)
{
    canvas_put(PANEL_ROW, RIGHT_PANEL + LABEL_WIDTH, STYLE_HEADING, "The field");
    for (int square = 0; square < FIELD_SQUARES; square++) {
        struct cell cell = {square / FIELD_SIDE, square % FIELD_SIDE};
        int y = GRID_ROW + cell.row * FIELD_CELL_HEIGHT;
        int x = RIGHT_PANEL + LABEL_WIDTH + cell.column * FIELD_CELL_WIDTH;
        struct glyph glyph = field_glyph(ui, cell);
        canvas_put(GRID_ROW - 1, x + 2, STYLE_PLAIN, "%d", cell.column + 1);
        canvas_put(y, RIGHT_PANEL, STYLE_PLAIN, "%c", 'A' + cell.row);
        canvas_put(y, x, glyph.style, "%*s", FIELD_CELL_WIDTH - 1, "");
        put_glyph(y, x + 1, glyph);
    }
}

struct cell panel_cell_at(const struct ui *ui, struct input click)
{
    bool robots = ui->client.game.view.kind == PLAY_ROBOTS;
    int y = click.y - GRID_ROW;
    int x = click.x - LABEL_WIDTH - (held_ship(ui) != NO_SHIP ? LEFT_PANEL : RIGHT_PANEL);
    struct location at = {y / (robots ? FIELD_CELL_HEIGHT : 1),
                          x / (robots ? FIELD_CELL_WIDTH : CELL_WIDTH)};
    if (y < 0 || x < 0 || !location_within(at, robots ? FIELD_SIDE : BOARD_SIDE))
        return NO_CELL;
    return (struct cell){at.row, at.column};
}
