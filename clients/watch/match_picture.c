#include "clients/watch/match_picture.h"

#include "clients/common/canvas.h"
#include "protocol/games/battleship/battleship.h"

#include <inttypes.h>
#include <stdio.h>

/* Around a board's cells: the name and the numbers above, the result below, the letters to the
 * left and the notes to the right. */
enum { ROWS_ABOVE = 2, ROWS_BELOW = 1, LETTERS_WIDTH = 2, NOTES_GAP = 2, NOTES_WIDTH = 14 };

/* A tall board may take EXTRA_ROWS from the standings. */
enum { EXTRA_ROWS = 5, LONGEST_DRAWN_SHIP = 9, LETTERS_ACROSS = 7 };

#define PAGE_TIME (2 * SECOND)

struct board_view {
    const struct rules *rules;
    const struct watched_board *board;
    int rounds;
    bool ended;
    int y, x; /* of the first cell */
    int cell_height, cell_width;
    int first_row, rows_shown;
    bool has_notes;
};

static int clamp(int value, int least, int most)
{
    return value < least ? least : value > most ? most : value;
}

static void draw_cell(const struct board_view *view, struct location cell, enum look style,
                      const char *mark)
{
    int row = cell.row - view->first_row;
    if (row < 0 || row >= view->rows_shown || cell.row >= view->rules->rows ||
        cell.column >= view->rules->columns)
        return;
    int y = view->y + row * view->cell_height, x = view->x + cell.column * view->cell_width;
    for (int line = 0; line < view->cell_height; line++)
        canvas_put(y + line, x, style, "%*s", view->cell_width, "");
    canvas_put(y + (view->cell_height - 1) / 2, x + view->cell_width / 2, style, "%s", mark);
}

static char ship_shown_at(const struct board_view *view, struct location cell)
{
    return view->ended ? view->board->ships[cell.row][cell.column] : '\0';
}

static void draw_water_and_ships(const struct board_view *view)
{
    for (int row = 0; row < view->rules->rows; row++) {
        for (int column = 0; column < view->rules->columns; column++) {
            struct location cell = {row, column};
            char ship[] = {ship_shown_at(view, cell), '\0'};
            draw_cell(view, cell, ship[0] ? LOOK_SHIP : LOOK_WATER, ship[0] ? ship : canvas_dot());
        }
    }
}

/* How many of the board's shots have been played back. */
static int shots_shown(const struct board_view *view)
{
    int count = 0;
    while (count < view->board->shot_count && view->board->shots[count].round <= view->rounds)
        count++;
    return count;
}

static void draw_shots(const struct board_view *view)
{
    /* One letter in a big cell cannot be seen from the back of a room. */
    enum look miss_style = view->cell_height > 1 ? LOOK_BIG_MISS : LOOK_MISS;
    for (int i = 0, count = shots_shown(view); i < count; i++) {
        struct watched_shot shot = view->board->shots[i];
        char ship[] = {ascii_lower(ship_shown_at(view, shot.cell)), '\0'};
        bool missed = shot.result == WATCHED_MISS;
        bool latest = shot.round == view->rounds && !view->ended;
        enum look style = missed ? miss_style : LOOK_HIT;
        const char *hit = ship[0] ? ship : "X";
        draw_cell(view, shot.cell, latest ? LOOK_CURSOR : style, missed ? "o" : hit);
    }
}

/* In narrow cells, the numbers would run together. */
static bool is_numbered(const struct board_view *view, int number)
{
    if (view->cell_width == 1)
        return number == 1 || number % 5 == 0;
    return view->cell_width > 2 || number <= 10 || number % 2 == 0;
}

static void draw_labels(const struct board_view *view)
{
    for (int row = 0; row < view->rows_shown && view->first_row + row < view->rules->rows; row++)
        canvas_put(view->y + row * view->cell_height + (view->cell_height - 1) / 2,
                   view->x - LETTERS_WIDTH, LOOK_PLAIN, "%c", 'A' + view->first_row + row);
    for (int column = 0; column < view->rules->columns; column++) {
        int shift = view->cell_width <= 2 && column + 1 >= 10 ? 0 : 1;
        if (is_numbered(view, column + 1))
            canvas_put(view->y - 1,
                       view->x + column * view->cell_width + view->cell_width / 2 - shift,
                       LOOK_PLAIN, "%2d", column + 1);
    }
}

static bool is_sunk(const struct board_view *view, char letter)
{
    for (int i = 0, count = shots_shown(view); i < count; i++) {
        struct watched_shot shot = view->board->shots[i];
        if (shot.result == WATCHED_SUNK && shot.ship == letter)
            return true;
    }
    return false;
}

/* Under tell=hit, nobody is told what has sunk. */
static void draw_tally(const struct board_view *view, int y, int x)
{
    const struct rules *rules = view->rules;
    int afloat = 0, hits = 0;
    for (int ship = 0; ship < rules->ship_count; ship++)
        afloat += !is_sunk(view, ship_letters(rules)[ship]);
    for (int i = 0, count = shots_shown(view); i < count; i++)
        hits += view->board->shots[i].result != WATCHED_MISS;
    if (rules->tell == TELL_HIT)
        canvas_put(y, x, LOOK_HEADING, "Hits: %d/%d", hits, rules_fleet_squares(rules));
    else
        canvas_put(y, x, LOOK_HEADING,
                   rules->ship_count < 10 ? "Afloat: %d of %d" : "Afloat: %d/%d", afloat,
                   rules->ship_count);
}

/* A line for each ship, or else just a letter. Returns the row after it. */
static int draw_fleet(const struct board_view *view, int x)
{
    const struct rules *rules = view->rules;
    bool in_full = rules->ship_count + 3 <= view->rows_shown * view->cell_height &&
                   rules->lengths[0] <= LONGEST_DRAWN_SHIP;
    int across = in_full ? 1 : LETTERS_ACROSS;
    for (int ship = 0; ship < rules->ship_count; ship++) {
        char letter = ship_letters(rules)[ship];
        bool sunk = is_sunk(view, letter);
        int y = view->y + ship / across, at = x + ship % across * 2;
        for (int i = 0; i < (in_full ? rules->lengths[ship] : 1); i++)
            at = canvas_put(y, at, sunk ? LOOK_BAD : LOOK_GOOD, "%c",
                            sunk ? ascii_lower(letter) : letter);
        if (sunk && in_full)
            canvas_put(y, at, LOOK_BAD, " sunk");
    }
    return view->y + (rules->ship_count + across - 1) / across;
}

static void draw_latest_shots(const struct board_view *view, int y, int x)
{
    int end = view->y + view->rows_shown * view->cell_height;
    if (view->rounds > 0 && y < end)
        canvas_put(y++, x, LOOK_HEADING, "Shots taken");
    for (int i = shots_shown(view) - 1; i >= 0 && y < end; i--) {
        struct watched_shot shot = view->board->shots[i];
        if (shot.result == WATCHED_SUNK)
            canvas_put(y++, x, LOOK_BAD, "%-3s sank %c", cell_name(shot.cell).text, shot.ship);
        else if (shot.result == WATCHED_HIT)
            canvas_put(y++, x, LOOK_BAD, "%-3s hit", cell_name(shot.cell).text);
        else
            canvas_put(y++, x, LOOK_PLAIN, "%-3s miss", cell_name(shot.cell).text);
    }
}

static void draw_board(const struct board_view *view, const struct name *owner, bool won)
{
    int notes = view->x + view->rules->columns * view->cell_width + NOTES_GAP;
    int after_name = canvas_put(view->y - ROWS_ABOVE, view->x, won ? LOOK_PREVIEW : LOOK_CURSOR,
                                " %s ", owner->text);
    draw_labels(view);
    draw_water_and_ships(view);
    draw_shots(view);
    if (view->has_notes) {
        draw_tally(view, view->y - 1, notes);
        draw_latest_shots(view, draw_fleet(view, notes) + 1, notes);
    } else {
        draw_tally(view, view->y - ROWS_ABOVE, after_name + 1);
    }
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

static void draw_progress(const struct watched_match *watched, const struct playback *playback,
                          int y)
{
    const struct match_listing *match = &watched->listing;
    struct rules_text rules = rules_text(&watched->rules, rules_spelling(&watched->rules));
    char news[100] = "waiting for the first shots", line[160 + sizeof rules];
    if (playback->ended)
        describe_result(match, news, sizeof news);
    else if (playback->round > 0)
        snprintf(news, sizeof news, "round %d", playback->round);
    int length = snprintf(line, sizeof line, "Match %" PRIu64 ": %s%s%s", match->number, news,
                          rules.text[0] != '\0' ? ", with" : "", rules.text);
    canvas_put(y, clamp((canvas_width() - length) / 2, 0, canvas_width()),
               playback->ended ? LOOK_GOOD : LOOK_HEADING, "%s", line);
}

/* Returns the width of a board with all that stands beside it. */
static int choose_cells(struct board_view *view, int half, int most_rows)
{
    const struct rules *rules = view->rules;
    view->has_notes = LETTERS_WIDTH + 2 * rules->columns + NOTES_GAP + NOTES_WIDTH <= half;
    int frame = LETTERS_WIDTH + (view->has_notes ? NOTES_GAP + NOTES_WIDTH : 0);
    int widest = clamp((half - frame - 2) / rules->columns, view->has_notes ? 2 : 1, half);
    /* A character is about twice as tall as it is wide. */
    view->cell_height = clamp(most_rows / rules->rows, 1, widest > 1 ? widest / 2 : 1);
    view->cell_width = clamp(widest, 1, 2 * view->cell_height + 1);
    return frame + rules->columns * view->cell_width;
}

static void choose_page(struct board_view *view, int most_rows)
{
    int pages = (view->rules->rows + most_rows - 1) / most_rows;
    view->rows_shown = (view->rules->rows + pages - 1) / pages;
    view->first_row = (int)(clock_now() / PAGE_TIME % pages) * view->rows_shown;
}

int match_picture_draw(const struct watched_match *match, const struct playback *playback, int top,
                       int most_rows)
{
    int half = canvas_width() / WATCHED_PLAYERS, room = most_rows - ROWS_ABOVE - ROWS_BELOW;
    struct board_view view = {&match->rules, NULL, playback->round, playback->ended,
                              .y = top + ROWS_ABOVE};
    int margin = clamp((half - choose_cells(&view, half, room)) / 2, 0, half);
    choose_page(&view, room + EXTRA_ROWS);
    for (int player = 0; player < WATCHED_PLAYERS; player++) {
        view.board = &match->boards[player];
        view.x = player * half + margin + LETTERS_WIDTH;
        draw_board(&view, &match->listing.players[player],
                   playback->ended && match->listing.winner == player);
    }
    int below = view.y + view.rows_shown * view.cell_height;
    draw_progress(match, playback, below);
    return below + ROWS_BELOW;
}
