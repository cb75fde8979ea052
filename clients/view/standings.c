/* A league's table: read from STANDINGS, and laid out as lines or as a report. */
#include "clients/common/reply_values.h"
#include "clients/view/view.h"
#include "protocol/rating/rating.h"

#include <limits.h>
#include <stdio.h>

/* A rating can be below zero. */
static int figure(const struct gridfire_reply *reply, size_t row, const char *key)
{
    long long number = gridfire_row_number(reply, row, key);
    return number < INT_MIN || number > INT_MAX ? 0 : (int)number;
}

void standings_read(struct standings_table *table, const struct gridfire_reply *reply)
{
    struct text line = text_of(reply->line);
    table->league = value_as_name(line, "league");
    table->state = value_as_name(line, "state");
    table->rules = reply_values_rules_to_show(line, &battleship_kind);
    table->matches = (int)(answer_number(line, "matches") & INT_MAX);
    table->count = 0;
    for (size_t i = 0; i < reply->row_count && i < MOST_STANDINGS; i++)
        table->rows[table->count++] = (struct standing){
            .name = value_as_name(text_of(reply->rows[i]), "name"),
            .rank = figure(reply, i, "rank"),
            .rating = figure(reply, i, "rating"),
            .error = figure(reply, i, "error"),
            .games = figure(reply, i, "games"),
            .wins = figure(reply, i, "wins"),
            .draws = figure(reply, i, "draws"),
            .losses = figure(reply, i, "losses"),
        };
}

struct standings_line standings_heading(int name_width)
{
    struct standings_line line;
    snprintf(line.text, sizeof line.text, " Rank %-*s Rating   +/-  Games   Wins Draws Losses ",
             name_width, "Name");
    return line;
}

struct standings_line standings_line(const struct standing *row, int name_width, bool pointed_at)
{
    struct standings_line line;
    snprintf(line.text, sizeof line.text, "%c%4d %-*s %6d %5d %6d %6d %5d %6d ",
             pointed_at ? '>' : ' ', row->rank, name_width, row->name.text, row->rating, row->error,
             row->games, row->wins, row->draws, row->losses);
    return line;
}

json_t *standings_report(const struct standings_table *table)
{
    json_t *bots = json_array();
    for (int i = 0; i < table->count; i++) {
        const struct standing *row = &table->rows[i];
        json_array_append_new(bots, json_pack("{ss si si si si si si sb}", "name", row->name.text,
                                              "rank", row->rank, "rating", row->rating, "error",
                                              row->error, "wins", row->wins, "draws", row->draws,
                                              "losses", row->losses, "provisional",
                                              row->error > WIDEST_SURE_MARGIN));
    }
    return json_pack("{ss ss ss si so}", "kind", "league", "league", table->league.text, "state",
                     table->state.text, "matches", table->matches, "bots", bots);
}
