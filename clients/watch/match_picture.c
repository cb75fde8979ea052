#include "clients/watch/match_picture.h"

#include "clients/common/canvas.h"

#include <inttypes.h>
#include <stdio.h>

/* Around a board's cells: the name and the numbers above, the result below, the letters to the
 * left and the notes to the right. */
enum { ROWS_ABOVE = 2, ROWS_BELOW = 1, LETTERS_WIDTH = 2, NOTES_GAP = 2, NOTES_WIDTH = 14 };

struct board_view {
    const struct watched_rules *rules;
    const struct watched_board *board;
    int rounds;
    bool ended;
    int y, x; /* of the first cell */
    int cell_height, cell_width;
};

static int clamp(int value, int least, int most)
{
    return value < least ? least : value > most ? most : value;
}

static void draw_cell(const struct board_view *view, struct cell cell, enum style style,
                      const char *mark)
{
    int y = view->y + cell.row * view->cell_height, x = view->x + cell.column * view->cell_width;
    for (int line = 0; line < view->cell_height; line++)
        canvas_put(y + line, x, style, "%*s", view->cell_width, "");
    canvas_put(y + (view->cell_height - 1) / 2, x + view->cell_width / 2, style, "%s", mark);
}

static char ship_shown_at(const struct board_view *view, struct cell cell)
{
    return view->ended ? view->board->ships[cell.row][cell.column] : '\0';
}

static void draw_water_and_ships(const struct board_view *view)
{
    for (int row = 0; row < view->rules->rows; row++) {
        for (int column = 0; column < view->rules->columns; column++) {
            struct cell cell = {row, column};
            char ship[] = {ship_shown_at(view, cell), '\0'};
            draw_cell(view, cell, ship[0] ? STYLE_SHIP : STYLE_WATER,
                      ship[0] ? ship : canvas_dot());
        }
    }
}

static void draw_shots(const struct board_view *view)
{
    /* One letter in a big cell cannot be seen from the back of a room. */
    enum style miss_style = view->cell_height > 1 ? STYLE_BIG_MISS : STYLE_MISS;
    for (int round = 0; round < view->rounds; round++) {
        struct watched_shot shot = view->board->shots[round];
        if (shot.result == WATCHED_NO_SHOT)
            continue;
        char ship[] = {ascii_lower(ship_shown_at(view, shot.cell)), '\0'};
        bool missed = shot.result == WATCHED_MISS;
        bool latest = round == view->rounds - 1 && !view->ended;
        enum style style = missed ? miss_style : STYLE_HIT;
        const char *hit = ship[0] ? ship : "X";
        draw_cell(view, shot.cell, latest ? STYLE_CURSOR : style, missed ? "o" : hit);
    }
}

static void draw_labels(const struct board_view *view)
{
    for (int row = 0; row < view->rules->rows; row++)
        canvas_put(view->y + row * view->cell_height + (view->cell_height - 1) / 2,
                   view->x - LETTERS_WIDTH, STYLE_PLAIN, "%c", 'A' + row);
    for (int column = 0; column < view->rules->columns; column++) {
        /* In narrow cells, two digits would run into the number before. */
        int shift = view->cell_width == 2 && column + 1 >= 10 ? 0 : 1;
        canvas_put(view->y - 1, view->x + column * view->cell_width + view->cell_width / 2 - shift,
                   STYLE_PLAIN, "%2d", column + 1);
    }
}

static bool is_sunk(const struct board_view *view, char letter)
{
    for (int round = 0; round < view->rounds; round++) {
        struct watched_shot shot = view->board->shots[round];
        if (shot.result == WATCHED_SUNK && shot.ship == letter)
            return true;
    }
    return false;
}

static void draw_fleet(const struct board_view *view, int x)
{
    const struct watched_rules *rules = view->rules;
    int afloat = 0;
    for (int ship = 0; ship < rules->ship_count; ship++) {
        char letter = rules->ships[ship].letter;
        bool sunk = is_sunk(view, letter);
        afloat += !sunk;
        for (int i = 0; i < rules->ships[ship].length; i++)
            canvas_put(view->y + ship, x + i, sunk ? STYLE_BAD : STYLE_GOOD, "%c",
                       sunk ? ascii_lower(letter) : letter);
        if (sunk)
            canvas_put(view->y + ship, x + rules->ships[ship].length, STYLE_BAD, " sunk");
    }
    canvas_put(view->y - 1, x, STYLE_HEADING, "Afloat: %d of %d", afloat, rules->ship_count);
}

static void draw_latest_shots(const struct board_view *view, int x)
{
    int y = view->y + view->rules->ship_count + 1;
    int end = view->y + view->rules->rows * view->cell_height;
    if (view->rounds > 0 && y < end)
        canvas_put(y++, x, STYLE_HEADING, "Shots taken");
    for (int round = view->rounds - 1; round >= 0 && y < end; round--) {
        struct watched_shot shot = view->board->shots[round];
        if (shot.result == WATCHED_SUNK)
            canvas_put(y++, x, STYLE_BAD, "%-3s sank %c", cell_name(shot.cell).text, shot.ship);
        else if (shot.result == WATCHED_HIT)
            canvas_put(y++, x, STYLE_BAD, "%-3s hit", cell_name(shot.cell).text);
        else if (shot.result == WATCHED_MISS)
            canvas_put(y++, x, STYLE_PLAIN, "%-3s miss", cell_name(shot.cell).text);
    }
}

static void draw_board(const struct board_view *view, const struct name *owner, bool won)
{
    int notes = view->x + view->rules->columns * view->cell_width + NOTES_GAP;
    canvas_put(view->y - ROWS_ABOVE, view->x, won ? STYLE_PREVIEW : STYLE_CURSOR, " %s ",
               owner->text);
    draw_labels(view);
    draw_water_and_ships(view);
    draw_shots(view);
    draw_fleet(view, notes);
    draw_latest_shots(view, notes);
}

static void describe_result(const struct match_listing *match, char *line, size_t size)
{
    const char *plural = match->rounds == 1 ? "" : "s";
    struct text reason = text_of(match->reason.text);
    const char *how = text_is(reason, "timeout")    ? " on time"
                      : text_is(reason, "resigned") ? " by resignation"
                                                    : "";
    if (match->winner == NO_WINNER)
        snprintf(line, size, "a draw after %d round%s", match->rounds, plural);
    else
        snprintf(line, size, "%s wins%s after %d round%s", match->players[match->winner].text, how,
                 match->rounds, plural);
}

static void draw_progress(const struct match_listing *match, const struct playback *playback, int y)
{
    char news[100] = "waiting for the first shots", line[160];
    if (playback->ended)
        describe_result(match, news, sizeof news);
    else if (playback->round > 0)
        snprintf(news, sizeof news, "round %d", playback->round);
    int length = snprintf(line, sizeof line, "Match %" PRIu64 ": %s", match->number, news);
    canvas_put(y, clamp((canvas_width() - length) / 2, 0, canvas_width()),
               playback->ended ? STYLE_GOOD : STYLE_HEADING, "%s", line);
}

int match_picture_draw(const struct watched_match *match, const struct playback *playback, int top,
                       int most_rows)
{
    const struct watched_rules *rules = &match->rules;
    int half = canvas_width() / WATCHED_PLAYERS, frame = LETTERS_WIDTH + NOTES_GAP + NOTES_WIDTH;
    int widest = clamp((half - frame - 2) / rules->columns, 2, half);
    struct board_view view = {rules, NULL, playback->round, playback->ended, .y = top + ROWS_ABOVE};
    /* A character is about twice as tall as it is wide. */
    view.cell_height = clamp((most_rows - ROWS_ABOVE - ROWS_BELOW) / rules->rows, 1, widest / 2);
    view.cell_width = clamp(widest, 2, 2 * view.cell_height + 1);
    int margin = clamp((half - frame - rules->columns * view.cell_width) / 2, 0, half);
    for (int player = 0; player < WATCHED_PLAYERS; player++) {
        view.board = &match->boards[player];
        view.x = player * half + margin + LETTERS_WIDTH;
        draw_board(&view, &match->listing.players[player],
                   playback->ended && match->listing.winner == player);
    }
    int below = view.y + rules->rows * view.cell_height;
    draw_progress(&match->listing, playback, below);
    return below + ROWS_BELOW;
}
