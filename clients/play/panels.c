/* The two halves of a game: the player's side on the left, what is fired at on the right. */
#include "clients/play/ui.h"

#include "protocol/rules/robots.h"
#include "protocol/wire/placement.h"

enum { GRID_ROW = PANEL_ROW + 2, LABEL_WIDTH = 2, CELL_WIDTH = 3, FLEET_ROW = 13 };
enum { FIELD_CELL_WIDTH = 6, FIELD_CELL_HEIGHT = 2 };

/* How one cell looks: a mark between two brackets. */
struct face {
    enum style style;
    char mark;
    const char *brackets;
};

static struct face face_of(char mark)
{
    if (mark == '.' || mark == 'o')
        return (struct face){mark == 'o' ? STYLE_MISS : STYLE_WATER, mark, "  "};
    if (mark == ascii_lower(mark))
        return (struct face){STYLE_HIT, 'X', "  "};
    return (struct face){STYLE_SHIP, mark, "  "};
}

static void put_face(int y, int x, struct face face)
{
    const char mark[] = {face.mark, '\0'};
    canvas_put(y, x, face.style, "%c%s%c", face.brackets[0], face.mark == '.' ? canvas_dot() : mark,
               face.brackets[1]);
}

static struct face own_face(const struct ui *ui, struct cell cell)
{
    const struct view *view = &ui->client.game.view;
    char mark = view->own.at[cell.row][cell.column];
    int ship = held_ship(ui);
    if (ship == NO_SHIP) {
        struct face face = face_of(mark);
        face.brackets = same_cell(cell, view->last_enemy_cell) ? "()" : "  ";
        return face;
    }
    int down = cell.row - ui->bow.row, across = cell.column - ui->bow.column;
    int along = ui->down ? down : across, aside = ui->down ? across : down;
    if (aside != 0 || along < 0 || along >= ship_length(ship))
        return face_of(mark);
    if (mark != '.' && mark != SHIP_LETTERS[ship])
        return (struct face){STYLE_HIT, '!', "[]"};
    return (struct face){STYLE_PREVIEW, SHIP_LETTERS[ship], "[]"};
}

static struct face target_face(const struct ui *ui, struct cell cell)
{
    const struct current_game *game = &ui->client.game;
    char mark = game->view.target.at[cell.row][cell.column];
    char secret = game->secrets.at[cell.row][cell.column];
    struct face face = face_of(secret && mark == '.' ? secret : mark);
    if (secret && mark == 'x')
        face.mark = ascii_lower(secret);
    if (same_cell(cell, game->hint))
        face = (struct face){STYLE_PREVIEW, '?', "  "};
    if (client_awaits_player(&ui->client) && same_cell(cell, game->aimed))
        face = (struct face){STYLE_PREVIEW, '*', "  "};
    if (same_cell(cell, game->view.last_cell))
        face.brackets = "()";
    if (same_cell(cell, ui->aim) && held_ship(ui) == NO_SHIP && !state_is_over(game->view.state))
        face = (struct face){face.style == STYLE_HIT ? STYLE_HIT : STYLE_CURSOR, face.mark, "[]"};
    return face;
}

static void draw_board(const struct ui *ui, int x, const char *title,
                       struct face (*face_at)(const struct ui *, struct cell))
{
    canvas_put(PANEL_ROW, x + LABEL_WIDTH, STYLE_HEADING, "%s", title);
    for (int i = 0; i < BOARD_SIDE; i++) {
        canvas_put(GRID_ROW - 1, x + LABEL_WIDTH + i * CELL_WIDTH, STYLE_PLAIN, "%2d", i + 1);
        canvas_put(GRID_ROW + i, x, STYLE_PLAIN, "%c", 'A' + i);
        for (int column = 0; column < BOARD_SIDE; column++)
            put_face(GRID_ROW + i, x + LABEL_WIDTH + column * CELL_WIDTH,
                     face_at(ui, (struct cell){i, column}));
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
        draw_board(ui, LEFT_PANEL, "Your fleet", own_face);
        draw_fleet(LEFT_PANEL, &view->own, view->afloat, view->unplaced);
    }
}

void panel_draw_target(const struct ui *ui)
{
    const struct view *view = &ui->client.game.view;
    draw_board(ui, RIGHT_PANEL, "Enemy waters", target_face);
    draw_fleet(RIGHT_PANEL, &view->target, view->enemy_afloat, 0);
}

/* Robots move, so only the latest shot is marked. */
static struct face field_face(const struct ui *ui, struct cell cell)
{
    const struct view *view = &ui->client.game.view;
    struct face face = target_face(ui, cell);
    if (same_cell(cell, view->last_cell) && face.mark == '.') {
        struct face shot = face_of(name_is(&view->last, "miss") ? 'o' : 'x');
        face.mark = shot.mark;
        if (face.style != STYLE_CURSOR || shot.style == STYLE_HIT)
            face.style = shot.style;
    }
    return face;
}

void panel_draw_field(const struct ui *ui)
{
    canvas_put(PANEL_ROW, RIGHT_PANEL + LABEL_WIDTH, STYLE_HEADING, "The field");
    for (int square = 0; square < FIELD_SQUARES; square++) {
        struct cell cell = {square / FIELD_SIDE, square % FIELD_SIDE};
        int y = GRID_ROW + cell.row * FIELD_CELL_HEIGHT;
        int x = RIGHT_PANEL + LABEL_WIDTH + cell.column * FIELD_CELL_WIDTH;
        struct face face = field_face(ui, cell);
        canvas_put(GRID_ROW - 1, x + 2, STYLE_PLAIN, "%d", cell.column + 1);
        canvas_put(y, RIGHT_PANEL, STYLE_PLAIN, "%c", 'A' + cell.row);
        canvas_put(y, x, face.style, "%*s", FIELD_CELL_WIDTH - 1, "");
        put_face(y, x + 1, face);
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
