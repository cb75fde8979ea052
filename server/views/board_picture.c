#include "server/views/board_picture.h"

#include "protocol/wire/placing.h"
#include "protocol/wire/words.h"
#include "server/views/paragraph.h"

#include <stdio.h>

enum { HALF_WIDTH = 38, WIDEST_SIDE_BY_SIDE = 11, SHIPS_IN_HALF = 6, LENGTHS_IN_LINE = 11 };

struct footer_line {
    char text[80];
};

/* Line `number` of the list of a board's ships afloat; empty after the last. */
static struct footer_line footer_line(const struct rules *rules, const struct drawn_board *drawn,
                                      int number, int ships_in_line)
{
    struct footer_line line = {""};
    unsigned afloat = drawn->ships == SHIPS_SHOWN ? drawn->board->afloat
                                                  : board_afloat_as_told(drawn->board, rules);
    if (drawn->footer || afloat == 0) {
        snprintf(line.text, sizeof line.text, "%s",
                 number > 0      ? ""
                 : drawn->footer ? drawn->footer
                                 : "Afloat: none");
        return line;
    }
    bool is_sure = drawn->ships == SHIPS_SHOWN || rules->tell != TELL_HIT;
    int length = 0;
    for (int ship = 0, place = 0; ship < rules->ship_count; ship++) {
        if (!(afloat & ship_bit(ship)) || place++ / ships_in_line != number)
            continue;
        const char *start = length > 0   ? ""
                            : number > 0 ? "       "
                            : is_sure    ? "Afloat:"
                                         : "Fleet: ";
        length += snprintf(line.text + length, sizeof line.text - (size_t)length, "%s %c(%d)",
                           start, ship_letters(rules)[ship], rules->lengths[ship]);
    }
    return line;
}

static void say_halves(struct reply *reply, const char *left, int left_width, const char *right)
{
    size_t length = strlen(right);
    while (length > 0 && right[length - 1] == ' ')
        length--;
    reply_say(reply, "  %s%*s%.*s", left,
              length > 0 && left_width < HALF_WIDTH ? HALF_WIDTH - left_width : 0, "", (int)length,
              right);
}

static void draw_side_by_side(struct reply *reply, const struct rules *rules,
                              const struct drawn_board *boards, const struct grid *grids)
{
    struct grid_line numbers = grid_numbers(&grids[0], false);
    reply_say(reply, "     %-*s%s", HALF_WIDTH, boards[0].title, boards[1].title);
    say_halves(reply, numbers.text, numbers.width, numbers.text);
    for (int row = 0; row < rules->rows; row++) {
        struct grid_line left = grid_row(reply, &grids[0], row, grid_style);
        say_halves(reply, left.text, left.width, grid_row(reply, &grids[1], row, grid_style).text);
    }
    int in_line = rules->lengths[0] < 10 ? SHIPS_IN_HALF : SHIPS_IN_HALF - 1;
    for (int number = 0; number * in_line < rules->ship_count; number++) {
        struct footer_line left = footer_line(rules, &boards[0], number, in_line);
        struct footer_line right = footer_line(rules, &boards[1], number, in_line);
        if (left.text[0] != '\0' || right.text[0] != '\0')
            say_halves(reply, left.text, (int)strlen(left.text), right.text);
    }
}

static void draw_alone(struct reply *reply, const struct rules *rules,
                       const struct drawn_board *drawn, const struct grid *grid)
{
    if (drawn->footer) /* it has nothing to show, and would push the other off the screen */
        return;
    reply_say(reply, "     %s", drawn->title);
    grid_draw(reply, grid, grid_style);
    for (int number = 0; number * LENGTHS_IN_LINE < rules->ship_count; number++) {
        struct footer_line line = footer_line(rules, drawn, number, LENGTHS_IN_LINE);
        if (line.text[0] != '\0')
            reply_say(reply, "  %s", line.text);
    }
}

void draw_two_boards(struct reply *reply, const struct rules *rules,
                     const struct drawn_board boards[2])
{
    struct grid grids[2];
    for (int i = 0; i < 2; i++)
        grid_of(&grids[i], rules, boards[i].board, boards[i].ships);
    if (rules->columns <= WIDEST_SIDE_BY_SIDE)
        draw_side_by_side(reply, rules, boards, grids);
    for (int i = 0; i < 2 && rules->columns > WIDEST_SIDE_BY_SIDE; i++)
        draw_alone(reply, rules, &boards[i], &grids[i]);
    bool is_classic = rules_have_same_fleet(rules, &classic_rules);
    reply_say(reply, "  . water   o miss   x hit   %s ship   %s ship hit   %s last shot",
              is_classic ? "ABFSM" : "ABC", is_classic ? "abfsm" : "abc",
              grid_numbers(&grids[0], true).width > 1 ? ">" : "[ ]");
}

struct shot_words shot_words(const struct rules *rules, struct shot shot)
{
    struct shot_words words;
    shot = shot_as_told(rules, shot);
    if (shot.ship == NO_SHIP)
        snprintf(words.text, sizeof words.text, "%s", result_words[shot.result].text);
    else
        snprintf(words.text, sizeof words.text, "%s the %s",
                 shot.result == SHOT_SUNK ? "sank" : "hit", ship_name(rules, shot.ship));
    return words;
}

void tell_turn(struct reply *reply, const struct rules *rules, const char *subject,
               const struct round *round, int side)
{
    struct paragraph paragraph = {.reply = reply};
    int count = round->counts[side];
    if (count > 0)
        paragraph_add(&paragraph, "%s fired:", subject);
    for (int i = 0; i < count; i++)
        paragraph_add(&paragraph, "%s %s%c", square_name(round->shots[side][i].square).text,
                      shot_words(rules, round->shots[side][i]).text, i + 1 < count ? ',' : '.');
    paragraph_end(&paragraph);
}
