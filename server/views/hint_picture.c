#include "server/views/hint_picture.h"

#include "protocol/wire/placing.h"
#include "server/views/grid.h"
#include "server/views/paragraph.h"

enum { WIDEST_IN_PERCENT = 14 };

struct map {
    struct grid grid;
    int percents[SQUARE_LIMIT];
    int highest;
    struct squares choices;
};

static void fill_in(struct map *map, const struct rules *rules, const struct odds *odds)
{
    for (int i = 0; i < rules_squares(rules); i++) {
        int square = rules_square_numbered(rules, i);
        int percent = (odds->of_ship[square] * 100 + CERTAIN / 2) / CERTAIN;
        map->percents[square] = percent < 0 ? 0 : percent > 100 ? 100 : percent;
        if (map->percents[square] > map->highest)
            map->highest = map->percents[square];
    }
}

static enum style style_of_tenths(int tenths)
{
    return tenths >= 9 ? STYLE_LIKELY : tenths >= 6 ? STYLE_POSSIBLE : STYLE_WATER;
}

static void draw_row(struct reply *reply, const struct map *map, int row)
{
    struct buffer line = {0};
    for (int square = row * ROW_STRIDE; square < row * ROW_STRIDE + map->grid.columns; square++) {
        char mark = map->grid.marks[square];
        int percent = map->percents[square];
        buffer_add(&line,
                   reply_style(reply, mark != '.' ? grid_style(mark)
                                                  : style_of_tenths(10 * percent / map->highest)));
        if (mark != '.')
            buffer_printf(&line, "   %c ", mark);
        else
            buffer_printf(&line, squares_has(&map->choices, square) ? "[%3d]" : " %3d ", percent);
    }
    reply_say(reply, "  %c%.*s%s", 'A' + row, (int)line.length, buffer_text(&line).start,
              reply_style(reply, STYLE_PLAIN));
    buffer_free(&line);
}

static void draw_percents(struct reply *reply, const struct map *map)
{
    struct buffer numbers = {0};
    for (int column = 1; column <= map->grid.columns; column++)
        buffer_printf(&numbers, "%5d", column);
    reply_say(reply, "The chance of a ship in each cell, in percent:");
    reply_say(reply, "  %.*s", (int)numbers.length, buffer_text(&numbers).start);
    buffer_free(&numbers);
    for (int row = 0; row < map->grid.rows; row++)
        draw_row(reply, map, row);
    reply_say(reply, "  o miss   x hit   [ ] the hint");
}

static enum style style_of_digit(char mark)
{
    return ascii_is_digit(mark) ? style_of_tenths(mark - '0') : grid_style(mark);
}

static void draw_digits(struct reply *reply, struct map *map, const struct rules *rules, int choice)
{
    int highest = map->highest > 0 ? map->highest : 1;
    for (int i = 0; i < rules_squares(rules); i++) {
        int square = rules_square_numbered(rules, i);
        if (map->grid.marks[square] == '.')
            map->grid.marks[square] = (char)('0' + 9 * map->percents[square] / highest);
    }
    map->grid.marked = choice;
    reply_say(reply,
              "The chance of a ship in each cell, from 0 to 9, which is %d percent:", map->highest);
    grid_draw(reply, &map->grid, style_of_digit);
}

void hint_draw(struct reply *reply, const struct board *target, const struct knowledge *knowledge,
               const struct strategy *strategy, const int *choices, int count)
{
    const struct rules *rules = &knowledge->rules;
    struct odds odds;
    struct map map = {.highest = 1};
    odds_work_out(knowledge, &odds);
    grid_of(&map.grid, rules, target, SHIPS_HIDDEN);
    fill_in(&map, rules, &odds);
    for (int i = 0; i < count; i++)
        squares_add(&map.choices, choices[i]);
    if (rules->columns <= WIDEST_IN_PERCENT)
        draw_percents(reply, &map);
    else
        draw_digits(reply, &map, rules, choices[0]);
    reply_say(reply, odds.chasing
                         ? "A ship that you hit may be afloat: look along the line of the hits."
                         : "Ships are likeliest where they have the most ways to fit.");
    struct paragraph advice = {.reply = reply};
    paragraph_add(&advice, "To take %s's advice, type%s", strategy->name,
                  reply->play ? "" : " FIRE");
    for (int i = 0; i < count; i++)
        paragraph_add(&advice, "%s%s", square_name(choices[i]).text, i + 1 == count ? "." : "");
    paragraph_end(&advice);
}
