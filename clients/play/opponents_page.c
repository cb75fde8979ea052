/* The list of every opponent with its description, where typing a name picks one. */
#include "clients/play/screen.h"

#include <stdio.h>

enum { FIRST_ROW = 2, SHOWN_ROWS = 9, ABOUT_ROW = FIRST_ROW + SHOWN_ROWS + 1 };
enum { NAME_WIDTH = 14, ABOUT_COLUMN = 19 };

/* ---- Which are listed: those whose names begin as the player has typed ---- */

static bool is_listed(const struct listed_opponent *opponent, const char *start)
{
    return text_starts_with(text_of(opponent->name.text), start);
}

/* Battleship's come first. Returns NULL past the last. */
static const struct listed_opponent *listed_at(const struct client *client, const char *start,
                                               int place)
{
    for (int kind = 0; kind < PLAY_KINDS; kind++) {
        const struct opponent_list *list = &client->opponents[kind];
        for (int i = 0; i < list->count; i++) {
            if (is_listed(&list->rows[i], start) && place-- == 0)
                return &list->rows[i];
        }
    }
    return NULL;
}

int opponents_starting_with(const struct client *client, const char *start)
{
    int count = 0;
    for (int kind = 0; kind < PLAY_KINDS; kind++) {
        for (int i = 0; i < client->opponents[kind].count; i++)
            count += is_listed(&client->opponents[kind].rows[i], start);
    }
    return count;
}

static int first_shown(const struct ui *ui)
{
    return ui->opponent_place / SHOWN_ROWS * SHOWN_ROWS;
}

/* ---- Drawing ---- */

void opponent_draw_about(const struct listed_opponent *opponent, int y, int x, int rows)
{
    char about[sizeof "Broken: " + sizeof opponent->about];
    snprintf(about, sizeof about, "%s%s", opponent->broken ? "Broken: " : "", opponent->about);
    canvas_put_wrapped(y, x, rows, opponent->broken ? LOOK_BAD : LOOK_PLAIN, text_of(about));
}

static void draw_row(const struct listed_opponent *opponent, int y, bool chosen)
{
    const char *name = opponent->name.text;
    canvas_put(y, 1, chosen ? LOOK_BAR : LOOK_HEADING, "%c %-*.*s%c", chosen ? '>' : ' ',
               NAME_WIDTH, NAME_WIDTH, name, strlen(name) > NAME_WIDTH ? '~' : ' ');
    const char *game = opponent->kind == PLAY_ROBOTS ? "Robot World: " : "";
    opponent_draw_about(opponent, y, canvas_put(y, ABOUT_COLUMN, LOOK_NOTICE, "%s", game), 1);
}

void opponents_page_draw(const struct ui *ui)
{
    const char *start = ui->typed.text;
    int count = opponents_starting_with(&ui->client, start), first = first_shown(ui);
    int end = clamp(count, 0, first + SHOWN_ROWS);
    char detail[CANVAS_WIDTH] = "";
    if (count > SHOWN_ROWS)
        snprintf(detail, sizeof detail, "%d to %d of %d", first + 1, end, count);
    ui_draw_title("Choose an opponent", detail);
    for (int place = first; place < end; place++)
        draw_row(listed_at(&ui->client, start, place), FIRST_ROW + place - first,
                 place == ui->opponent_place);
    const struct listed_opponent *chosen = listed_at(&ui->client, start, ui->opponent_place);
    if (chosen) {
        canvas_put(ABOUT_ROW, LEFT_PANEL, LOOK_HEADING, "%s", chosen->name.text);
        opponent_draw_about(chosen, ABOUT_ROW + 1, LEFT_PANEL, RULE_ROW - ABOUT_ROW - 1);
    } else {
        canvas_put(FIRST_ROW, LEFT_PANEL, LOOK_PLAIN, "No opponent has such a name.");
    }
    canvas_put(PROMPT_ROW, canvas_put(PROMPT_ROW, 1, LOOK_HEADING, "Type a name: "), LOOK_CURSOR,
               "%s_", start);
    ui_draw_keys("Up/Down|choose|Enter|play|Esc|back");
}

/* ---- Keys and clicks ---- */

/* A whole name is chosen before a longer one that it begins. */
static void choose_typed(struct ui *ui)
{
    const struct listed_opponent *opponent;
    for (int place = 0; (opponent = listed_at(&ui->client, ui->typed.text, place)); place++) {
        if (name_is(&opponent->name, ui->typed.text)) {
            ui->opponent_place = place;
            return;
        }
    }
    ui->opponent_place = 0;
}

void opponents_page_open(struct ui *ui)
{
    ui->on_opponents_page = true;
    choose_typed(ui);
    client_ask_opponents(&ui->client); /* A file may have been added, or mended. */
}

static void close_page(struct ui *ui)
{
    ui->on_opponents_page = false;
    ui->typed = (struct typed){0};
}

/* Even a broken one is asked for, since only the server knows whether it has been mended. */
static void play_at(struct ui *ui, int place)
{
    const struct listed_opponent *opponent = listed_at(&ui->client, ui->typed.text, place);
    if (!opponent)
        return;
    ui->client.choices.opponents[opponent->kind] = opponent->name;
    ui->menu_item = opponent->kind == PLAY_ROBOTS ? ITEM_ROBOTS : ITEM_BATTLESHIP;
    close_page(ui);
    action_new_game(&ui->client, opponent->kind);
}

void opponents_page_take(struct ui *ui, struct input input)
{
    int key = input.key, last = opponents_starting_with(&ui->client, ui->typed.text) - 1;
    int step = (key == INPUT_DOWN) - (key == INPUT_UP) +
               SHOWN_ROWS * ((key == INPUT_SCROLL_DOWN) - (key == INPUT_SCROLL_UP));
    ui->opponent_place = clamp(ui->opponent_place + step, 0, last > 0 ? last : 0);
    if (key == INPUT_ENTER || key == ' ') {
        play_at(ui, ui->opponent_place);
    } else if (key == INPUT_CLICK && input.y >= FIRST_ROW && input.y < FIRST_ROW + SHOWN_ROWS) {
        play_at(ui, first_shown(ui) + input.y - FIRST_ROW);
    } else if (key == INPUT_ESCAPE) {
        close_page(ui);
    } else if (key < INPUT_OTHER || key == INPUT_ERASE) {
        typed_edit(&ui->typed, key);
        choose_typed(ui);
    }
}
