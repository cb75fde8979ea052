#include "clients/watch/league_picture.h"

#include "clients/common/canvas.h"
#include "clients/watch/match_picture.h"

#include <inttypes.h>
#include <stdio.h>

#define PAGE_TIME (5 * SECOND)

/* A table's width is that of its names, and FIGURES_WIDTH for all the rest. */
enum { LEAST_TABLE_ROWS = 9, FIGURES_WIDTH = 44, LEAST_NAME_WIDTH = 12, TABLE_GAP = 3 };

static int divide_up(int count, int each)
{
    return (count + each - 1) / each;
}

static void draw_title(const struct league_news *news)
{
    const struct feed_standings *standings = &news->standings;
    canvas_put(0, 0, LOOK_BAR, "%-*s", canvas_width(), " GRIDFIRE");
    if (news->league.text[0] == '\0')
        return;
    char facts[80];
    int length = snprintf(facts, sizeof facts, " %s, %ld match%s ", standings->state.text,
                          standings->matches, standings->matches == 1 ? "" : "es");
    canvas_put(0, 0, LOOK_BAR, " GRIDFIRE  League %s", news->league.text);
    canvas_put(0, canvas_width() - length, LOOK_BAR, "%s", facts);
}

static void draw_centred(int y, const char *text)
{
    canvas_put(y, (canvas_width() - (int)strlen(text)) / 2, LOOK_NOTICE, "%s", text);
}

static void say_why_no_match(const struct league_news *news, int y)
{
    char line[CANVAS_WIDTH] = "Waiting for a match.";
    if (news->requested != 0)
        snprintf(line, sizeof line, "Waiting for the first round of match %" PRIu64 ".",
                 news->requested);
    else if (news->league.text[0] == '\0')
        snprintf(line, sizeof line, "There is no league on this server yet.");
    draw_centred(y, line);
}

static int widest_name(const struct feed_standings *standings)
{
    size_t widest = LEAST_NAME_WIDTH;
    for (int i = 0; i < standings->count; i++) {
        size_t length = strlen(standings->rows[i].name.text);
        widest = length > widest ? length : widest;
    }
    return (int)widest;
}

static void draw_standing(const struct feed_standing *row, const struct match_listing *match, int y,
                          int x, int name_width)
{
    bool on_show = match->number != 0 && (names_match(&row->name, &match->players[0]) ||
                                          names_match(&row->name, &match->players[1]));
    canvas_put(y, x, on_show ? LOOK_CURSOR : LOOK_PLAIN, "%c%4ld  %-*s %7ld %5ld %6ld %6ld %7ld ",
               on_show ? '>' : ' ', row->rank, name_width, row->name.text, row->rating, row->error,
               row->wins, row->draws, row->losses);
}

/* As many tables side by side as are needed and fit, and then page by page. */
static void draw_standings(const struct league_news *news, int top, micros age)
{
    const struct feed_standings *standings = &news->standings;
    int name_width = widest_name(standings), step = name_width + FIGURES_WIDTH + TABLE_GAP;
    int keys_row = canvas_height() - 1, rows = keys_row - top - 1;
    if (rows < 1)
        return;
    int tables = (canvas_width() + TABLE_GAP) / step, needed = divide_up(standings->count, rows);
    tables = needed < tables ? needed : tables;
    int pages = divide_up(needed, tables), page = (int)(age / PAGE_TIME % pages);
    int left = (canvas_width() + TABLE_GAP - tables * step) / 2, first = page * tables * rows;
    for (int i = 0; i < tables * rows && first + i < standings->count; i++) {
        int x = left + i / rows * step;
        if (i % rows == 0)
            canvas_put(top, x, LOOK_BAR, " Rank  %-*s  Rating   +/-   Wins  Draws  Losses ",
                       name_width, "Name");
        draw_standing(&standings->rows[first + i], &news->match.listing, top + 1 + i % rows, x,
                      name_width);
    }
    if (pages > 1)
        canvas_put(keys_row, canvas_width() - (int)sizeof "Page 10 of 10", LOOK_PLAIN,
                   "Page %d of %d", page + 1, pages);
}

static void draw_keys(const struct league_news *news)
{
    int y = canvas_height() - 1, x = canvas_put(y, 1, LOOK_NOTICE, "q");
    x = canvas_put(y, x, LOOK_PLAIN, " quit  ");
    if (news->status == FEED_FINE)
        canvas_put(y, canvas_put(y, x, LOOK_NOTICE, "n"), LOOK_PLAIN, " next match");
    else
        canvas_put(y, x, LOOK_BAD, "%s: %-*s",
                   news->status == FEED_LOST ? "Reconnecting" : "Refused", canvas_width(),
                   news->problem);
}

static void draw_page(const struct league_news *news, const struct playback *playback, micros age)
{
    int top = 1, below = top + 3;
    draw_title(news);
    if (news->match.listing.number != 0)
        below = match_picture_draw(&news->match, playback, top,
                                   canvas_height() - top - LEAST_TABLE_ROWS - 1);
    else
        say_why_no_match(news, top + 1);
    int rows_for_players = canvas_height() - below - 2;
    below +=
        rows_for_players > news->standings.count; /* a blank line, if it costs no player a row */
    if (news->standings.count > 0)
        draw_standings(news, below, age);
    else if (news->league.text[0] != '\0')
        draw_centred(below + 1, "Nobody has finished a match yet.");
    draw_keys(news);
}

void league_picture_draw(const struct league_news *news, const struct playback *playback,
                         micros age)
{
    if (canvas_begin())
        draw_page(news, playback, age);
    canvas_show();
}
