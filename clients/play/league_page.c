#include "clients/play/league_page.h"

#include "clients/play/actions.h"
#include "clients/play/requests.h"
#include "clients/play/widgets.h"

#include <stdio.h>

enum { HEADING_ROW = 2, SHOWN_ROWS = RULE_ROW - HEADING_ROW - 2 };

void league_page_open(struct ui *ui)
{
    ui->on_league_page = true;
    ui->rows_scrolled = 0;
    client_ask_standings(&ui->client);
}

void league_page_join(struct ui *ui)
{
    ui->on_league_page = true;
    ui->rows_scrolled = 0;
    action_leave(&ui->client);
    action_join_league(&ui->client);
}

static void draw_row(const struct ui *ui, int y, const struct league_row *row)
{
    bool own = names_match(&row->name, &ui->client.choices.player);
    canvas_put(y, 1, own ? LOOK_GOOD : LOOK_PLAIN, "%c%4d %-32s %6d %5d %6d %6d %5d %6d",
               own ? '>' : ' ', row->rank, row->name.text, row->rating, row->error, row->games,
               row->wins, row->draws, row->losses);
}

static void draw_table(const struct ui *ui, const struct league_table *table)
{
    int first = ui->rows_scrolled, shown = 0;
    canvas_put(HEADING_ROW, 1, LOOK_HEADING, " Rank %-32s Rating   +/-  Games   Wins Draws Losses",
               "Name");
    for (; shown < SHOWN_ROWS && first + shown < table->count; shown++)
        draw_row(ui, HEADING_ROW + 1 + shown, &table->rows[first + shown]);
    if (table->count > SHOWN_ROWS)
        canvas_put(RULE_ROW - 1, 2, LOOK_NOTICE, "%d to %d of %d players; Up and Down scroll.",
                   first + 1, first + shown, table->count);
}

static void draw_prompt(const struct client *client)
{
    if (client_awaits_league(client)) {
        canvas_put(PROMPT_ROW, 1, LOOK_HEADING, "Waiting for an opponent in league %s",
                   client->choices.league.text);
        ui_draw_keys("Esc|leave|q|quit");
    } else {
        ui_draw_keys("Enter|play a match|r|refresh|Esc|back|q|quit");
    }
}

void league_page_draw(const struct ui *ui)
{
    const struct client *client = &ui->client;
    const struct league_table *table = &client->standings;
    bool known = names_match(&table->league, &client->choices.league);
    char title[CANVAS_WIDTH];
    snprintf(title, sizeof title, "Standings of league %s", client->choices.league.text);
    ui_draw_title(title, known ? table->state.text : "");
    if (known && table->count > 0)
        draw_table(ui, table);
    else
        canvas_put(HEADING_ROW, 2, LOOK_PLAIN, "%s",
                   known ? "Nobody has finished a match yet." : "The server has sent no table.");
    draw_prompt(client);
}

void league_page_take(struct ui *ui, struct input input)
{
    bool waiting = client_awaits_league(&ui->client);
    if (input.key == INPUT_UP && ui->rows_scrolled > 0)
        ui->rows_scrolled--;
    else if (input.key == INPUT_DOWN && ui->rows_scrolled + SHOWN_ROWS < ui->client.standings.count)
        ui->rows_scrolled++;
    else if (input.key == INPUT_ENTER && !waiting)
        league_page_join(ui);
    else if (input.key == 'r' && !waiting)
        client_ask_standings(&ui->client);
    else if (input.key == INPUT_ESCAPE && waiting)
        action_leave(&ui->client);
    if (input.key == INPUT_ESCAPE)
        ui->on_league_page = false;
}
