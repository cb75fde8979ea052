/* Draws the screen of gridfire watch. */
#include "clients/watch/league.h"

#include <inttypes.h>
#include <stdio.h>

/* ---- The match ---- */

/* Around a board's cells are the name and the numbers above, the result below, the letters to the
 * left and the notes to the right. */
enum { ROWS_ABOVE = 2, ROWS_BELOW = 1, NOTES_GAP = 2, NOTES_WIDTH = 14 };

/* A tall board may take EXTRA_ROWS from the standings. */
enum { EXTRA_ROWS = 5, LONGEST_DRAWN_SHIP = 9, LETTERS_ACROSS = 7 };

#define BOARD_PAGE_TIME (2 * SECOND)

struct shown_board {
    struct known_board known; /* As far as it has been played back. */
    const struct playback *playback;
    struct picture_place place;
    bool has_notes;
};

static void draw_cells(const struct shown_board *board)
{
    const struct playback *playback = board->playback;
    struct picture picture;
    picture_start(&picture, &board->known, playback->ended);
    for (int i = 0; i < board->known.shot_count && !playback->ended; i++) {
        if (board->known.shots[i].round == playback->round)
            picture.cells[board->known.shots[i].shot.square].look = LOOK_CURSOR;
    }
    picture_draw(&picture, board->place);
}

/* Under tell=hit, nobody is told what has sunk. */
static void draw_tally(const struct known_board *known, int y, int x)
{
    const struct rules *rules = &known->rules;
    int afloat = 0, hits = 0;
    for (int ship = 0; ship < rules->ship_count; ship++)
        afloat += (known->afloat & ship_bit(ship)) != 0;
    for (int i = 0; i < known->shot_count; i++)
        hits += known->shots[i].shot.result != SHOT_MISS;
    if (rules->tell == TELL_HIT)
        canvas_put(y, x, LOOK_HEADING, "Hits: %d/%d", hits, rules_fleet_squares(rules));
    else
        canvas_put(y, x, LOOK_HEADING,
                   rules->ship_count < 10 ? "Afloat: %d of %d" : "Afloat: %d/%d", afloat,
                   rules->ship_count);
}

static int end_row(struct picture_place place)
{
    return place.y + place.rows_shown * place.cell_height;
}

/* A line for each ship, or else just a letter. Returns the row after it. */
static int draw_fleet(const struct shown_board *board, int x)
{
    const struct rules *rules = &board->known.rules;
    bool in_full = board->place.y + rules->ship_count + 3 <= end_row(board->place) &&
                   rules->lengths[0] <= LONGEST_DRAWN_SHIP;
    int across = in_full ? 1 : LETTERS_ACROSS;
    for (int ship = 0; ship < rules->ship_count; ship++) {
        char letter = ship_letters(rules)[ship];
        bool sunk = !(board->known.afloat & ship_bit(ship));
        int y = board->place.y + ship / across, at = x + ship % across * 2;
        for (int i = 0; i < (in_full ? rules->lengths[ship] : 1); i++)
            at = canvas_put(y, at, sunk ? LOOK_BAD : LOOK_GOOD, "%c",
                            sunk ? ascii_lower(letter) : letter);
        if (sunk && in_full)
            canvas_put(y, at, LOOK_BAD, " sunk");
    }
    return board->place.y + (rules->ship_count + across - 1) / across;
}

static void draw_latest_shots(const struct shown_board *board, int y, int x)
{
    int end = end_row(board->place);
    if (board->playback->round > 0 && y < end)
        canvas_put(y++, x, LOOK_HEADING, "Shots taken");
    for (int i = board->known.shot_count - 1; i >= 0 && y < end; i--) {
        struct shot shot = board->known.shots[i].shot;
        struct cell_name cell = square_name(shot.square);
        if (shot.result == SHOT_SUNK && shot.ship != NO_SHIP)
            canvas_put(y++, x, LOOK_BAD, "%-3s sank %c", cell.text,
                       ship_letters(&board->known.rules)[shot.ship]);
        else if (shot.result != SHOT_MISS)
            canvas_put(y++, x, LOOK_BAD, "%-3s hit", cell.text);
        else
            canvas_put(y++, x, LOOK_PLAIN, "%-3s miss", cell.text);
    }
}

static void draw_board(const struct shown_board *board, const struct name *owner, bool won)
{
    struct picture_place place = board->place;
    int notes = place.x + board->known.rules.columns * place.cell_width + NOTES_GAP;
    int after_name = canvas_put(place.y - ROWS_ABOVE, place.x, won ? LOOK_PREVIEW : LOOK_CURSOR,
                                " %s ", owner->text);
    draw_cells(board);
    if (board->has_notes) {
        draw_tally(&board->known, place.y - 1, notes);
        draw_latest_shots(board, draw_fleet(board, notes) + 1, notes);
    } else {
        draw_tally(&board->known, place.y - ROWS_ABOVE, after_name + 1);
    }
}

static void draw_progress(const struct watched_match *watched, const struct playback *playback,
                          int y)
{
    const struct match_listing *match = &watched->listing;
    const struct rules *played = &watched->boards[FIRST_SIDE].rules;
    struct rules_text rules = rules_text(played, rules_spelling(played));
    char news[sizeof(struct match_result)] = "waiting for the first shots";
    char line[160 + sizeof rules];
    if (playback->ended)
        snprintf(news, sizeof news, "%s", match_result(match).text);
    else if (playback->round > 0)
        snprintf(news, sizeof news, "round %d", playback->round);
    int length = snprintf(line, sizeof line, "Match %" PRIu64 ": %s%s%s", match->number, news,
                          rules.text[0] != '\0' ? ", with" : "", rules.text);
    canvas_put(y, clamp((canvas_width() - length) / 2, 0, canvas_width()),
               playback->ended ? LOOK_GOOD : LOOK_HEADING, "%s", line);
}

/* Returns the width of a board with all that stands beside it. */
static int choose_cells(struct shown_board *board, const struct rules *rules, int half,
                        int most_rows)
{
    struct picture_place *place = &board->place;
    board->has_notes = LETTERS_WIDTH + 2 * rules->columns + NOTES_GAP + NOTES_WIDTH <= half;
    int frame = LETTERS_WIDTH + (board->has_notes ? NOTES_GAP + NOTES_WIDTH : 0);
    int widest = clamp((half - frame - 2) / rules->columns, board->has_notes ? 2 : 1, half);
    /* A character is about twice as tall as it is wide. */
    place->cell_height = clamp(most_rows / rules->rows, 1, widest > 1 ? widest / 2 : 1);
    place->cell_width = clamp(widest, 1, 2 * place->cell_height + 1);
    return frame + rules->columns * place->cell_width;
}

static void choose_page(struct picture_place *place, int rows, int most_rows)
{
    int pages = (rows + most_rows - 1) / most_rows;
    place->rows_shown = (rows + pages - 1) / pages;
    place->first_row = (int)(clock_now() / BOARD_PAGE_TIME % pages) * place->rows_shown;
}

/* Draws the boards side by side from row `top`, as large as fits in `most_rows`. A tall board takes
 * some more, and then turns its pages. Returns the row after them. */
static int draw_match(const struct watched_match *match, const struct playback *playback, int top,
                      int most_rows)
{
    const struct rules *rules = &match->boards[FIRST_SIDE].rules;
    int half = canvas_width() / SIDE_COUNT, room = most_rows - ROWS_ABOVE - ROWS_BELOW;
    struct shown_board board = {.playback = playback, .place.y = top + ROWS_ABOVE};
    int margin = clamp((half - choose_cells(&board, rules, half, room)) / 2, 0, half);
    choose_page(&board.place, rules->rows, room + EXTRA_ROWS);
    for (int side = 0; side < SIDE_COUNT; side++) {
        known_board_rewind(&match->boards[side], playback->round, &board.known);
        if (playback->ended)
            board.known.revealed = match->boards[side].revealed;
        board.place.x = side * half + margin + LETTERS_WIDTH;
        draw_board(&board, &match->listing.players[side],
                   playback->ended && match->listing.winner == side);
    }
    draw_progress(match, playback, end_row(board.place));
    return end_row(board.place) + ROWS_BELOW;
}

/* ---- The league around it ---- */

#define TABLE_PAGE_TIME (5 * SECOND)

enum { LEAST_TABLE_ROWS = 9, TABLE_GAP = 2 };

static int divide_up(int count, int each)
{
    return (count + each - 1) / each;
}

static void draw_title(const struct feed *feed)
{
    const struct standings_table *standings = &feed->standings;
    canvas_put(0, 0, LOOK_BAR, "%-*s", canvas_width(), " GRIDFIRE");
    if (feed->league.text[0] == '\0')
        return;
    char facts[80];
    int length = snprintf(facts, sizeof facts, " %s, %d match%s ", standings->state.text,
                          standings->matches, standings->matches == 1 ? "" : "es");
    bool is_replay = feed->match.listing.number != 0 && feed->match.listing.over &&
                     strcmp(standings->state.text, "closed") == 0;
    canvas_put(0, 0, LOOK_BAR, " GRIDFIRE  League %s%s", feed->league.text,
               is_replay ? "  REPLAY" : "");
    if (standings->state.text[0] != '\0')
        canvas_put(0, canvas_width() - length, LOOK_BAR, "%s", facts);
}

static void draw_centred(int y, const char *text)
{
    canvas_put(y, clamp((canvas_width() - (int)strlen(text)) / 2, 0, canvas_width()), LOOK_NOTICE,
               "%s", text);
}

static void say_why_no_match(const struct feed *feed, int y)
{
    char line[CANVAS_WIDTH] = "Waiting for a match.";
    if (feed->requested != 0)
        snprintf(line, sizeof line, "Waiting for the first round of match %" PRIu64 ".",
                 feed->requested);
    else if (feed->league.text[0] == '\0')
        snprintf(line, sizeof line, "There is no league on this server yet.");
    draw_centred(y, line);
}

static void draw_standing(const struct feed *feed, int index, int y, int x, int name_width)
{
    const struct standing *row = &feed->standings.rows[index];
    const struct match_listing *match = &feed->match.listing;
    bool on_show = match->number != 0 && (names_match(&row->name, &match->players[0]) ||
                                          names_match(&row->name, &match->players[1]));
    canvas_put(y, x, on_show ? LOOK_CURSOR : LOOK_PLAIN, "%s",
               standings_line(&feed->standings, row, name_width, on_show).text);
}

/* As many tables side by side as are needed and fit, and then page by page. */
static void draw_standings(const struct feed *feed, int top, micros age)
{
    const struct standings_table *standings = &feed->standings;
    int name_width = standings_name_width(standings),
        step = name_width + STANDINGS_FIGURES_WIDTH + TABLE_GAP;
    int keys_row = canvas_height() - 1, rows = keys_row - top - 1;
    if (rows < 1)
        return;
    int tables = (canvas_width() + TABLE_GAP) / step, needed = divide_up(standings->count, rows);
    tables = needed < tables ? needed : tables;
    int pages = divide_up(needed, tables), page = (int)(age / TABLE_PAGE_TIME % pages);
    int left = (canvas_width() + TABLE_GAP - tables * step) / 2, first = page * tables * rows;
    for (int i = 0; i < tables * rows && first + i < standings->count; i++) {
        int x = left + i / rows * step;
        if (i % rows == 0)
            canvas_put(top, x, LOOK_BAR, "%s", standings_heading(standings, name_width).text);
        draw_standing(feed, first + i, top + 1 + i % rows, x, name_width);
    }
    if (pages > 1)
        canvas_put(keys_row, canvas_width() - (int)sizeof "Page 10 of 10", LOOK_PLAIN,
                   "Page %d of %d", page + 1, pages);
}

static void draw_keys(const struct feed *feed)
{
    int y = canvas_height() - 1, x = canvas_put(y, 1, LOOK_NOTICE, "q");
    x = canvas_put(y, x, LOOK_PLAIN, " quit  ");
    if (feed->status == FEED_FINE)
        canvas_put(y, canvas_put(y, x, LOOK_NOTICE, "n"), LOOK_PLAIN, " next match");
    else
        canvas_put(y, x, LOOK_BAD, "%s: %-*s",
                   feed->status == FEED_LOST ? "Reconnecting" : "Refused", canvas_width(),
                   feed->problem);
}

static void draw_page(const struct feed *feed, const struct playback *playback, micros age)
{
    int top = 1, below = top + 3;
    draw_title(feed);
    if (feed->match.listing.number != 0)
        below =
            draw_match(&feed->match, playback, top, canvas_height() - top - LEAST_TABLE_ROWS - 1);
    else
        say_why_no_match(feed, top + 1);
    struct standings_line outlook = standings_outlook(&feed->standings);
    if (outlook.text[0] != '\0')
        draw_centred(below++, outlook.text);
    int rows_for_players = canvas_height() - below - 2;
    below +=
        rows_for_players > feed->standings.count; /* a blank line, if it costs no player a row */
    if (feed->standings.count > 0)
        draw_standings(feed, below, age);
    else if (feed->standings.state.text[0] != '\0')
        draw_centred(below + 1, "Nobody has finished a match yet.");
    draw_keys(feed);
}

void watch_draw(const struct feed *feed, const struct playback *playback, micros age)
{
    if (canvas_begin())
        draw_page(feed, playback, age);
    canvas_show();
}
