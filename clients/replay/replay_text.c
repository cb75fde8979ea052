#include "clients/replay/replay_text.h"

#include "clients/common/utf8.h"
#include "protocol/games/game.h"

enum { SIDE_WIDTH = 40, LABEL_WIDTH = 2, SQUARE_WIDTH = 3 };

static const char *string_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static int number_at(const json_t *object, const char *key)
{
    return (int)json_integer_value(json_object_get(object, key));
}

static const json_t *item_at(const json_t *object, const char *key, int index)
{
    return index < 0 ? NULL : json_array_get(json_object_get(object, key), (size_t)index);
}

int replay_text_rounds(const json_t *game)
{
    return number_at(game, "rounds");
}

static bool is_duel(const json_t *game)
{
    return item_at(game, "sides", 1) != NULL;
}

/* Two boards that do not fit side by side go one above the other. */
static bool is_wide(const json_t *game)
{
    return LABEL_WIDTH + SQUARE_WIDTH * number_at(game, "columns") >= SIDE_WIDTH;
}

static void add_line(struct buffer *out, const char *prefix, const char *text)
{
    buffer_add(out, prefix);
    utf8_add_printable(out, text);
    buffer_add(out, "\n");
}

void replay_text_heading(struct buffer *out, const json_t *game)
{
    const json_t *second = item_at(game, "sides", 1);
    bool robots = strcmp(string_at(game, "game"), "robots") == 0;
    buffer_printf(out, "%s, game %d, seed %s\n", robots ? "Robot World" : "Battleship",
                  number_at(game, "number"), string_at(game, "seed"));
    if (string_at(game, "rules"))
        add_line(out, "Rules: ", string_at(game, "rules"));
    const char *first = is_wide(game) ? "Above, the shots of: " : "Left, the shots of:  ";
    add_line(out, second ? first : "Bot: ", string_at(item_at(game, "sides", 0), "bot"));
    if (second)
        add_line(out, is_wide(game) ? "Below, the shots of: " : "Right, the shots of: ",
                 string_at(second, "bot"));
    const json_t *entry;
    for (int i = 0; (entry = item_at(game, "legend", i)); i++)
        buffer_printf(out, "%s %s, ", string_at(entry, "marks"), string_at(entry, "meaning"));
    buffer_add(out, "[ ] last shot\n");
}

static void draw_marks(struct buffer *marks, const json_t *side, int round)
{
    buffer_add(marks, string_at(side, "board"));
    if (marks->failed)
        return;
    const json_t *shot;
    for (int i = 0; (shot = item_at(side, "shots", i)) && number_at(shot, "round") <= round; i++) {
        const json_t *change;
        for (int j = 0; (change = item_at(shot, "changes", j)); j++)
            marks->bytes[json_integer_value(json_array_get(change, 0))] =
                *json_string_value(json_array_get(change, 1));
    }
}

static void add_grid(struct buffer *out, const json_t *game, struct text marks, const bool *latest)
{
    int columns = number_at(game, "columns");
    buffer_add(out, " ");
    for (int column = 1; column <= columns; column++)
        buffer_printf(out, "%*d", SQUARE_WIDTH, column);
    for (int square = 0; (size_t)square < marks.length; square++) {
        if (square % columns == 0)
            buffer_printf(out, "\n%c ", 'A' + square / columns);
        buffer_printf(out, latest[square] ? "[%c]" : " %c ", marks.start[square]);
    }
}

/* On as many lines as it takes. */
static void add_shot(struct buffer *out, const json_t *shot, size_t width)
{
    const char *cell = string_at(shot, "cell");
    const char *result = string_at(shot, "result");
    size_t used = 0;
    while (used < out->length && out->bytes[out->length - 1 - used] != '\n')
        used++;
    if (used > 0)
        buffer_add(out,
                   used + strlen(", : ,") + strlen(cell) + strlen(result) < width ? ", " : ",\n");
    buffer_printf(out, "%s: %s", cell, result);
}

/* One side's part of a round. */
struct panel {
    struct buffer shots;
    struct buffer grid;
};

static struct panel draw_panel(const json_t *game, const json_t *side, int round)
{
    struct panel panel = {0};
    bool latest[MOST_SQUARES] = {0};
    const json_t *shot;
    for (int i = 0; (shot = item_at(side, "shots", i)) && number_at(shot, "round") <= round; i++) {
        if (number_at(shot, "round") < round)
            continue;
        add_shot(&panel.shots, shot, is_duel(game) && !is_wide(game) ? SIDE_WIDTH : 2 * SIDE_WIDTH);
        latest[number_at(shot, "square")] = true;
    }
    if (round > 0 && panel.shots.length == 0)
        buffer_add(&panel.shots, "no shot");
    struct buffer marks = {0};
    draw_marks(&marks, side, round);
    add_grid(&panel.grid, game, buffer_text(&marks), latest);
    panel.grid.failed |= marks.failed;
    buffer_free(&marks);
    return panel;
}

/* Frees both. */
static void add_side_by_side(struct buffer *out, struct buffer *left, struct buffer *right)
{
    struct text rest[] = {buffer_text(left), buffer_text(right)};
    while (rest[0].length > 0 || rest[1].length > 0) {
        struct text first = text_take_line(&rest[0]);
        struct text second = text_take_line(&rest[1]);
        buffer_printf(out, "%-*.*s%.*s", SIDE_WIDTH, (int)first.length, first.start,
                      (int)second.length, second.start);
        while (out->length > 0 && out->bytes[out->length - 1] == ' ')
            out->length--;
        buffer_add(out, "\n");
    }
    out->failed |= left->failed || right->failed;
    buffer_free(left);
    buffer_free(right);
}

static void add_panels(struct buffer *out, struct panel left, struct panel right)
{
    add_side_by_side(out, &left.shots, &right.shots);
    add_side_by_side(out, &left.grid, &right.grid);
}

void replay_text_round(struct buffer *out, const json_t *game, int round)
{
    if (round == 0)
        buffer_add(out, "\nStart\n");
    else
        buffer_printf(out, "\nRound %d of %d\n", round, replay_text_rounds(game));
    struct panel none = {0};
    struct panel first = draw_panel(game, item_at(game, "sides", 0), round);
    struct panel second = is_duel(game) ? draw_panel(game, item_at(game, "sides", 1), round) : none;
    if (!is_duel(game) || !is_wide(game)) {
        add_panels(out, first, second);
        return;
    }
    add_panels(out, first, none);
    buffer_add(out, "\n");
    add_panels(out, second, none);
}

void replay_text_ending(struct buffer *out, const json_t *game)
{
    add_line(out, "\n", string_at(game, "ending"));
}
