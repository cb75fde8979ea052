/* Aiming by typing a cell, although most letters are also commands.
 *
 * The rule is that a letter with a digit after it is a cell. A command that only changes the screen
 * runs at once, and the digit takes it back. One that cannot be taken back waits for a pause, or
 * for a key that is no digit. */
#include "clients/play/screen.h"

/* ---- What has been typed, in a game or in the menu ---- */

#define PAUSE (1500 * MILLISECOND)

void typed_start(struct typed *typed, int letter, enum letter_use use)
{
    *typed = (struct typed){.text = {(char)letter}, .use = use, .typed_at = clock_now()};
}

void typed_edit(struct typed *typed, int key)
{
    size_t length = strlen(typed->text);
    typed->use = LETTER_IS_TEXT;
    if (key == INPUT_ERASE && length > 0)
        typed->text[length - 1] = '\0';
    else if (key < INPUT_OTHER && length < NAME_LIMIT)
        typed->text[length] = (char)key;
}

bool typed_is_shown(const struct typed *typed)
{
    return typed->text[0] != '\0' && typed->use != LETTER_HAS_RUN;
}

bool typed_is_due(const struct typed *typed)
{
    return typed->use == LETTER_WAITS && clock_now() - typed->typed_at >= PAUSE;
}

/* ---- A cell ---- */

static bool ship_fits(const struct ui *ui, struct location bow, bool down)
{
    const struct rules *rules = &ui->client.game.view.rules;
    int ship = held_ship(ui);
    *(down ? &bow.row : &bow.column) += ship == NO_SHIP ? 0 : rules->lengths[ship] - 1;
    return rules_have(rules, bow);
}

/* Says why the text cannot be aimed at, or gives its cell and returns NULL. */
static const char *find_cell(const struct ui *ui, struct location *cell)
{
    if (!cell_parse_alone(text_of(ui->typed.text), cell))
        return "A cell is a letter and a number, such as B3.";
    if (!rules_have(&ui->client.game.view.rules, *cell))
        return "That is off the board.";
    if (!ship_fits(ui, *cell, true) && !ship_fits(ui, *cell, false))
        return "The ship does not fit there.";
    return NULL;
}

/* Puts the cursor on the typed cell. If there is none, it goes back to where it was, and the
 * reason is returned. */
static const char *aim(struct ui *ui)
{
    struct location cell;
    const char *fault = find_cell(ui, &cell);
    ui->question = QUESTION_NONE;
    ui->rules_shown = ui->other_board = false;
    ui->cursors = ui->cursors_before;
    if (fault)
        return fault;
    *(held_ship(ui) != NO_SHIP ? &ui->cursors.bow : &ui->cursors.crosshair) = cell;
    if (!ship_fits(ui, cell, ui->cursors.down))
        ui->cursors.down = !ui->cursors.down;
    return NULL;
}

static enum letter_use use_of(const struct ui *ui, int letter)
{
    const struct game_view *view = &ui->client.game.view;
    bool placing = held_ship(ui) != NO_SHIP;
    if (letter == 'q')
        return view->rules.rows > 'q' - 'a' ? LETTER_WAITS : LETTER_HAS_RUN;
    if (ui->question != QUESTION_NONE || ui->rules_shown) /* Any key closes these. */
        return LETTER_HAS_RUN;
    if ((letter == 'a' && fleet_can_move(ui)) ||
        (letter == 'f' && view->rules.turn == TURN_SALVO && !placing))
        return LETTER_WAITS;
    /* After a slip such as "5h", a move would let Enter fire at a cell that nobody typed. */
    if (strchr("hjkl", letter))
        return typed_is_shown(&ui->typed) && find_cell(ui, &(struct location){0}) ? LETTER_IS_TEXT
                                                                                  : LETTER_HAS_RUN;
    if (strchr("ix", letter) || (letter == 'r' && placing) ||
        (letter == 'v' && ui->layout.one_board))
        return LETTER_HAS_RUN;
    return LETTER_IS_TEXT;
}

bool typing_continues(int key)
{
    return key == INPUT_ERASE ||
           (key < INPUT_OTHER && !ascii_is_letter((char)key) && key != ' ' && key != '?');
}

/* What is no cell stays on show, so that a second Enter does not fire either. */
static bool refuses_enter(struct ui *ui)
{
    const char *fault = aim(ui);
    if (fault)
        messages_add(&ui->client.log, TONE_BAD, "You typed '%s'. %s", ui->typed.text, fault);
    return fault != NULL;
}

bool typing_take(struct ui *ui, int key)
{
    struct typed *typed = &ui->typed;
    bool is_shown = typed_is_shown(typed);
    if (key < INPUT_OTHER && ascii_is_letter((char)key)) {
        typed_start(typed, key, use_of(ui, key));
        ui->cursors_before = ui->cursors;
        return typed->use != LETTER_HAS_RUN;
    }
    if (typing_continues(key) && (is_shown || key != INPUT_ERASE)) {
        if (typed->text[0] == '\0')
            ui->cursors_before = ui->cursors;
        typed_edit(typed, key);
        aim(ui);
        return true;
    }
    if (is_shown && (key == INPUT_ENTER || key == ' ') && refuses_enter(ui))
        return true;
    *typed = (struct typed){0};
    if (is_shown && key == INPUT_ESCAPE)
        ui->cursors = ui->cursors_before;
    return is_shown && key == INPUT_ESCAPE;
}

#define CORRECTING_KEYS "Backspace|erase|Esc|cancel"

static const char *keys_for_cell(const struct ui *ui)
{
    if (held_ship(ui) != NO_SHIP)
        return "Enter|place|r|rotate|" CORRECTING_KEYS;
    return ui->client.game.view.rules.turn == TURN_SALVO ? "Enter|(un)mark|" CORRECTING_KEYS
                                                         : "Enter|fire|" CORRECTING_KEYS;
}

void typing_draw(const struct ui *ui)
{
    const struct typed *typed = &ui->typed;
    struct name capitals = {0};
    struct location cell;
    const char *note = find_cell(ui, &cell);
    if (typed->use == LETTER_WAITS)
        note = typed->text[0] == 'a'   ? "Type the number, or wait for ships at random."
               : typed->text[0] == 'f' ? "Type the number, or wait to fire the salvo."
                                       : "Type the number, or wait to quit.";
    for (int i = 0; typed->text[i] != '\0'; i++)
        capitals.text[i] = ascii_upper(typed->text[i]);
    int y = ui_prompt_row();
    if (note) /* The page's prompt names the cursor's cell, which Enter would not take. */
        canvas_put(y, 1, LOOK_NOTICE, "%-*s", canvas_width(), note);
    canvas_put(y + 1, 1, LOOK_HEADING, "%-*s", canvas_width(), "Typed:");
    int x = canvas_put(y + 1, (int)sizeof " Typed:", LOOK_CURSOR, "%s_", capitals.text);
    ui_draw_keys_from(x + 2, note ? CORRECTING_KEYS : keys_for_cell(ui));
}
