/* A league's table: read from STANDINGS, and laid out as lines, as a report or as a sheet. */
#include "clients/common/printable.h"
#include "clients/common/reply_values.h"
#include "clients/common/sheet.h"
#include "clients/view/view.h"

#include <limits.h>
#include <stdio.h>

/* ---- Reading ---- */

/* A rating can be below zero. */
static int figure(const struct gridfire_reply *reply, size_t row, const char *key)
{
    long long number = gridfire_row_number(reply, row, key);
    return number < INT_MIN || number > INT_MAX ? 0 : (int)number;
}

static bool is_listed(struct text list, const struct name *name)
{
    while (list.length > 0) {
        if (text_is(text_take_until(&list, ','), name->text))
            return true;
    }
    return false;
}

static struct standing standing_of(const struct gridfire_reply *reply, size_t index)
{
    struct standing row = {
        .name = value_as_name(text_of(reply->rows[index]), "name"),
        .mark = value_as_name(text_of(reply->rows[index]), "mark"),
        .rank = figure(reply, index, "rank"),
        .rating = figure(reply, index, "rating"),
        .error = figure(reply, index, "error"),
        .games = figure(reply, index, "games"),
        .wins = figure(reply, index, "wins"),
        .draws = figure(reply, index, "draws"),
        .losses = figure(reply, index, "losses"),
    };
    row.has_won = is_listed(answer_value(text_of(reply->line), "winner"), &row.name);
    return row;
}

static bool is_disqualified(const struct standing *row)
{
    return strcmp(row->mark.text, "disqualified") == 0;
}

/* In a round robin, everyone who is not disqualified meets each of the others so many times. */
static void count_matches_left(struct standings_table *table, uint64_t each)
{
    long long others = -1;
    for (int i = 0; i < table->count; i++)
        others += !is_disqualified(&table->rows[i]);
    for (int i = 0; i < table->count; i++) {
        struct standing *row = &table->rows[i];
        long long left = (long long)(each & INT_MAX) * others - row->games;
        row->left = left < 0 || left > INT_MAX || is_disqualified(row) ? 0 : (int)left;
    }
}

void standings_read(struct standings_table *table, const struct gridfire_reply *reply)
{
    struct text line = text_of(reply->line);
    table->league = value_as_name(line, "league");
    table->state = value_as_name(line, "state");
    table->rules = reply_values_rules_to_show(line, &battleship_kind);
    table->matches = (int)(answer_number(line, "matches") & INT_MAX);
    table->left = (int)(answer_number(line, "left") & INT_MAX);
    table->by_points = text_is(answer_value(line, "ranked_by"), "points");
    table->has_records = answer_value(line, "ranked_by").length > 0;
    printable_copy(table->until, sizeof table->until, answer_value(line, "until"));
    table->count = 0;
    for (size_t i = 0; i < reply->row_count && i < MOST_STANDINGS; i++)
        table->rows[table->count++] = standing_of(reply, i);
    count_matches_left(table, answer_number(line, "each"));
}

static double points_of(const struct standing *row)
{
    return row->wins + row->draws / 2.0;
}

/* ---- Lines ---- */

int standings_name_width(const struct standings_table *table)
{
    size_t widest = LEAST_NAME_WIDTH;
    for (int i = 0; i < table->count; i++) {
        size_t length = strlen(table->rows[i].name.text);
        widest = length > widest ? length : widest;
    }
    return (int)widest;
}

struct standings_line standings_heading(const struct standings_table *table, int name_width)
{
    struct standings_line line;
    snprintf(line.text, sizeof line.text, " Rank %-*s %s  Games   Wins Draws Losses ", name_width,
             "Name", table->by_points ? "Points  Left" : "Rating   +/-");
    return line;
}

/* A mark takes the place of the figures that would mislead. */
struct standings_line standings_line(const struct standings_table *table,
                                     const struct standing *row, int name_width, bool pointed_at)
{
    char rank[16] = "-", score[NAME_LIMIT + 1];
    if (row->mark.text[0] == '\0')
        snprintf(rank, sizeof rank, "%d", row->rank);
    if (row->mark.text[0] != '\0')
        snprintf(score, sizeof score, "%s", row->mark.text);
    else if (table->by_points)
        snprintf(score, sizeof score, "%6.1f %5d", points_of(row), row->left);
    else
        snprintf(score, sizeof score, "%6d %5d", row->rating, row->error);
    struct standings_line line;
    snprintf(line.text, sizeof line.text, "%c%4s %-*s %12s %6d %6d %5d %6d ",
             pointed_at ? '>' : ' ', rank, name_width, row->name.text, score, row->games, row->wins,
             row->draws, row->losses);
    return line;
}

static void add_winners(struct buffer *out, const struct standings_table *table)
{
    int winners = 0;
    while (winners < table->count && table->rows[winners].has_won)
        winners++;
    if (winners == 1)
        buffer_printf(out, " The winner is %s.", table->rows[0].name.text);
    else if (winners == 2)
        buffer_printf(out, " The winners are %s and %s.", table->rows[0].name.text,
                      table->rows[1].name.text);
    else if (winners > 2)
        buffer_printf(out, " The %d players of rank 1 share the win.", winners);
}

struct standings_line standings_outlook(const struct standings_table *table)
{
    bool is_closed = strcmp(table->state.text, "closed") == 0;
    struct buffer words = {0};
    if (table->league.text[0] != '\0' && table->state.text[0] == '\0')
        buffer_add(&words, "There is no such league: it has been deleted, or has not begun.");
    add_winners(&words, table);
    if (table->left > 0)
        buffer_printf(&words, " %d %s %s.", table->left,
                      table->left == 1 ? "match is" : "matches are",
                      is_closed ? "unplayed" : "left");
    if (strlen(table->until) == sizeof table->until - 1 && !is_closed)
        buffer_printf(&words, " It closes on %.10s at %.8s UTC.", table->until,
                      table->until + strlen("2030-05-17T"));
    struct standings_line line;
    printable_copy(line.text, sizeof line.text, text_trim(buffer_text(&words)));
    buffer_free(&words);
    return line;
}

/* ---- A report and a sheet ---- */

static json_t *report_of_row(const struct standing *row)
{
    bool is_rated = row->games > 0;
    return json_pack("{ss si so? so? si si si sf si ss sb}", "name", row->name.text, "rank",
                     row->rank, "rating", is_rated ? json_integer(row->rating) : NULL, "error",
                     is_rated ? json_integer(row->error) : NULL, "wins", row->wins, "draws",
                     row->draws, "losses", row->losses, "points", points_of(row), "left", row->left,
                     "mark", row->mark.text, "winner", row->has_won);
}

json_t *standings_report(const struct standings_table *table)
{
    json_t *bots = json_array();
    for (int i = 0; i < table->count; i++)
        json_array_append_new(bots, report_of_row(&table->rows[i]));
    struct rules_text rules = {""};
    if (table->rules.kind)
        rules = rules_text(&table->rules, rules_spelling(&table->rules));
    return json_pack("{ss ss ss si sb so so so}", "kind", "league", "league", table->league.text,
                     "state", table->state.text, "matches", table->matches, "by_points",
                     table->by_points, "rules", json_of_text(text_trim(text_of(rules.text))),
                     "outlook", json_string(standings_outlook(table).text), "bots", bots);
}

/* No name can begin a formula. What the league is ranked by comes first. Points have two decimals,
 * as the arena's figures do. */
void standings_add_sheet(struct buffer *out, const struct standings_table *table)
{
    buffer_printf(out, "name,rank,%s,games,wins,draws,losses,left,remark\r\n",
                  table->by_points ? "points,rating,error" : "rating,error,points");
    for (const struct standing *row = table->rows; row < table->rows + table->count; row++) {
        sheet_add_cell(out, text_of(row->name.text));
        char rating[32] = ",";
        if (row->games > 0)
            snprintf(rating, sizeof rating, "%d,%d", row->rating, row->error);
        if (table->by_points)
            buffer_printf(out, ",%d,%.2f,%s", row->rank, points_of(row), rating);
        else
            buffer_printf(out, ",%d,%s,%.2f", row->rank, rating, points_of(row));
        buffer_printf(out, ",%d,%d,%d,%d,", row->games, row->wins, row->draws, row->losses);
        if (table->by_points)
            buffer_printf(out, "%d", row->left);
        buffer_printf(out, ",%s\r\n", row->has_won ? "winner" : row->mark.text);
    }
}
