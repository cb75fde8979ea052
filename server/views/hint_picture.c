#include "server/views/hint_picture.h"

#include "protocol/strategy/odds.h"
#include "protocol/wire/placing.h"
#include "server/views/grid.h"

struct map {
    struct grid grid;
    int percents[BOARD_SQUARES];
    int highest;
    int choice;
};

static struct map map_of(const struct board *target, const struct odds *odds, int choice)
{
    struct map map = {.grid = grid_of(target, SHIPS_HIDDEN), .highest = 1, .choice = choice};
    for (int square = 0; square < BOARD_SQUARES; square++) {
        int percent =
            ((odds->wounded[square] + odds->unfound[square]) * 100 + CERTAIN / 2) / CERTAIN;
        map.percents[square] = percent < 0 ? 0 : percent > 100 ? 100 : percent;
        if (map.percents[square] > map.highest)
            map.highest = map.percents[square];
    }
    return map;
}

static enum style style_at(const struct map *map, int square)
{
    if (map->grid.marks[square] != '.')
        return grid_style(map->grid.marks[square]);
    int tenths = 10 * map->percents[square] / map->highest;
    return tenths >= 9 ? STYLE_LIKELY : tenths >= 6 ? STYLE_POSSIBLE : STYLE_WATER;
}

static void draw_row(struct reply *reply, const struct map *map, int row)
{
    struct buffer line = {0};
    for (int square = row * BOARD_SIDE; square < (row + 1) * BOARD_SIDE; square++) {
        buffer_add(&line, reply_style(reply, style_at(map, square)));
        if (map->grid.marks[square] != '.')
            buffer_printf(&line, "   %c ", map->grid.marks[square]);
        else
            buffer_printf(&line, square == map->choice ? "[%3d]" : " %3d ", map->percents[square]);
    }
    reply_say(reply, "  %c%.*s%s", 'A' + row, (int)line.length, buffer_text(&line).start,
              reply_style(reply, STYLE_PLAIN));
    buffer_free(&line);
}

void hint_draw(struct reply *reply, const struct board *target, const struct strategy *strategy,
               int choice)
{
    struct knowledge knowledge = knowledge_of(target);
    struct odds odds;
    odds_work_out(&knowledge, &odds);
    struct map map = map_of(target, &odds, choice);
    reply_say(reply, "The chance of a ship in each cell, in percent:");
    reply_say(reply, "      1    2    3    4    5    6    7    8    9   10");
    for (int row = 0; row < BOARD_SIDE; row++)
        draw_row(reply, &map, row);
    reply_say(reply, "  o miss   x hit   [ ] the hint");
    reply_say(reply, odds.chasing
                         ? "A ship that you hit may be afloat: look along the line of the hits."
                         : "Ships are likeliest where they have the most ways to fit.");
    reply_say(reply, "To take %s's advice, type %s%s.", strategy->name, reply->play ? "" : "FIRE ",
              square_name(choice).text);
}
