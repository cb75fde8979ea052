#include "server/views/hint_picture.h"

#include "protocol/strategy/odds.h"
#include "protocol/wire/placing.h"
#include "server/views/grid.h"

#include <stdio.h>

static int percent_at(const struct odds *odds, int square)
{
    return ((odds->wounded[square] + odds->unfound[square]) * 100 + CERTAIN / 2) / CERTAIN;
}

static void draw_row(struct reply *reply, const struct odds *odds, const struct grid *grid, int row,
                     int choice)
{
    static const char shades[] = " .:+*#@";
    int hottest = 1;
    for (int square = 0; square < BOARD_SQUARES; square++)
        hottest = percent_at(odds, square) > hottest ? percent_at(odds, square) : hottest;
    char numbers[5 * BOARD_SIDE + 1];
    char shading[2 * BOARD_SIDE + 1] = "";
    for (size_t column = 0; column < BOARD_SIDE; column++) {
        int square = row * BOARD_SIDE + (int)column;
        int percent = percent_at(odds, square);
        if (grid->marks[square] != '.')
            snprintf(&numbers[5 * column], 6, "   %c ", grid->marks[square]);
        else
            snprintf(&numbers[5 * column], 6, square == choice ? "[%3d]" : " %3d ",
                     percent < 0     ? 0
                     : percent > 100 ? 100
                                     : percent);
        memset(&shading[2 * column], shades[(percent * 6 + hottest - 1) / hottest], 2);
    }
    reply_say(reply, "  %c%s |%s|", 'A' + row, numbers, shading);
}

void hint_draw(struct reply *reply, const struct board *target, const struct strategy *strategy,
               int choice)
{
    struct knowledge knowledge = knowledge_of(target);
    struct odds odds;
    odds_work_out(&knowledge, &odds);
    struct grid grid = grid_of(target, SHIPS_HIDDEN);
    reply_say(reply, "The chance of a ship in each cell, in percent, and as a heat map:");
    reply_say(reply, "      1    2    3    4    5    6    7    8    9   10");
    for (int row = 0; row < BOARD_SIDE; row++)
        draw_row(reply, &odds, &grid, row, choice);
    reply_say(reply, "  o miss   x hit   [ ] the hint                 cold  . : + * # @  hot");
    reply_say(reply, odds.chasing
                         ? "A ship that you hit may be afloat: look along the line of the hits."
                         : "Ships are likeliest where they have the most ways to fit.");
    reply_say(reply, "To take %s's advice, type FIRE %s.", strategy->name,
              square_name(choice).text);
}
