#include "clients/replay/replay_text.h"

#include "clients/common/utf8.h"

enum { SIDE_WIDTH = 40, SQUARE_WIDTH = 3 };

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
    add_line(out, second ? "Left, the shots of:  " : "Bot: ",
             string_at(item_at(game, "sides", 0), "bot"));
    if (second)
        add_line(out, "Right, the shots of: ", string_at(second, "bot"));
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
    for (int i = 0; i < round; i++) {
        const json_t *change;
        for (int j = 0; (change = item_at(item_at(side, "shots", i), "changes", j)); j++)
            marks->bytes[json_integer_value(json_array_get(change, 0))] =
                *json_string_value(json_array_get(change, 1));
    }
}

static void add_grid(struct buffer *out, const json_t *game, struct text marks, int latest)
{
    int columns = number_at(game, "columns");
    buffer_add(out, " ");
    for (int column = 1; column <= columns; column++)
        buffer_printf(out, "%*d", SQUARE_WIDTH, column);
    for (int square = 0; (size_t)square < marks.length; square++) {
        if (square % columns == 0)
            buffer_printf(out, "\n%c ", 'A' + square / columns);
        buffer_printf(out, square == latest ? "[%c]" : " %c ", marks.start[square]);
    }
}

static void add_side(struct buffer *out, const json_t *game, const json_t *side, int round)
{
    const json_t *shot = item_at(side, "shots", round - 1);
    if (shot)
        buffer_printf(out, "%s: %s\n", string_at(shot, "cell"), string_at(shot, "result"));
    else if (round > 0)
        buffer_add(out, "no shot\n");
    struct buffer marks = {0};
    draw_marks(&marks, side, round);
    add_grid(out, game, buffer_text(&marks), shot ? number_at(shot, "square") : -1);
    out->failed |= marks.failed;
    buffer_free(&marks);
}

static void add_side_by_side(struct buffer *out, struct text left, struct text right)
{
    while (left.length > 0) {
        struct text first = text_take_line(&left);
        struct text second = text_take_line(&right);
        buffer_printf(out, "%-*.*s%.*s", SIDE_WIDTH, (int)first.length, first.start,
                      (int)second.length, second.start);
        while (out->length > 0 && out->bytes[out->length - 1] == ' ')
            out->length--;
        buffer_add(out, "\n");
    }
}

void replay_text_round(struct buffer *out, const json_t *game, int round)
{
    if (round == 0)
        buffer_add(out, "\nStart\n");
    else
        buffer_printf(out, "\nRound %d of %d\n", round, replay_text_rounds(game));
    struct buffer sides[2] = {{0}};
    for (int i = 0; i < 2 && item_at(game, "sides", i); i++)
        add_side(&sides[i], game, item_at(game, "sides", i), round);
    add_side_by_side(out, buffer_text(&sides[0]), buffer_text(&sides[1]));
    out->failed |= sides[0].failed || sides[1].failed;
    buffer_free(&sides[0]);
    buffer_free(&sides[1]);
}

void replay_text_ending(struct buffer *out, const json_t *game)
{
    add_line(out, "\n", string_at(game, "ending"));
}
