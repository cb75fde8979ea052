#include "clients/play/game_page.h"

#include "clients/play/panels.h"
#include "clients/play/rules_page.h"
#include "clients/play/widgets.h"

#include <inttypes.h>
#include <stdio.h>

static void draw_title(const struct game_view *view)
{
    char title[2 * CANVAS_WIDTH] = "Robot World", detail[CANVAS_WIDTH];
    if (is_match(view))
        snprintf(title, sizeof title, "Match %" PRIu64 " against %s in league %s", view->match,
                 view->enemy.text, view->league.text);
    else if (view->kind == PLAY_BATTLESHIP)
        snprintf(title, sizeof title, "Battleship against %s", view->enemy.text);
    int left = (int)((view->clock_ends - clock_now() + SECOND - 1) / SECOND);
    left = left > 0 ? left : 0;
    if (view->in_room && !state_is_over(view->state))
        snprintf(detail, sizeof detail, "Clock %d:%02d  Shots %d", left / 60, left % 60,
                 view->shots);
    else
        snprintf(detail, sizeof detail, "Shots %d", view->shots);
    ui_draw_title(title, detail);
}

static void draw_verdict(const struct game_view *view)
{
    bool won = view->state == STATE_WON, lost = view->state == STATE_LOST;
    int x = canvas_put(ui_prompt_row(), 1, lost ? LOOK_HIT : LOOK_PREVIEW, " %s ",
                       won    ? "VICTORY"
                       : lost ? "DEFEAT"
                              : "DRAW");
    if (view->kind == PLAY_BATTLESHIP)
        canvas_put(ui_prompt_row(), x + 1, LOOK_PLAIN,
                   "The enemy's fleet is shown, in small letters where you hit it.");
    else if (!won)
        canvas_put(ui_prompt_row(), x + 1, LOOK_PLAIN,
                   "The robots are shown: P is protected, R not.");
}

static void draw_placing(const struct ui *ui, int ship)
{
    const struct rules *rules = &ui->client.game.view.rules;
    int length = rules->lengths[ship], other = NO_SHIP;
    const char *heading = ui->down ? " down" : " across";
    int x = canvas_put(ui_prompt_row(), 1, LOOK_HEADING, "Place your %s (%d cell%s): %s%s",
                       ship_name(rules, ship), length, length > 1 ? "s" : "",
                       cell_name(ui->bow).text, length > 1 ? heading : "");
    for (int i = 0; i < length && other == NO_SHIP; i++)
        other = ship_in_the_way(ui, held_cell(ui, i));
    if (other != NO_SHIP && rules->touch != TOUCH_YES)
        canvas_put(ui_prompt_row(), x + 2, LOOK_BAD, "Too near the %s.",
                   ship_keyword(rules, other));
}

static void draw_aiming(const struct ui *ui)
{
    const struct game_view *view = &ui->client.game.view;
    int y = ui_prompt_row();
    bool again = view->rules.turn == TURN_AGAIN && view->last.count > 0 &&
                 view->last.hit[view->last.count - 1];
    if (view->rules.turn != TURN_SALVO)
        canvas_put(y, 1, LOOK_HEADING, "%s: %s", again ? "Fire again" : "Your shot",
                   cell_name(ui->aim).text);
    else if (ui->marks.count < view->due)
        canvas_put(y, 1, LOOK_HEADING, "Your salvo: %d of %d marked. Aim: %s", ui->marks.count,
                   view->due, cell_name(ui->aim).text);
    else
        canvas_put(y, 1, LOOK_PREVIEW, " Your salvo of %d is ready: press f, or click here. ",
                   view->due);
}

static void draw_prompt(const struct ui *ui)
{
    const struct client *client = &ui->client;
    int ship = held_ship(ui);
    if (state_is_over(client->game.view.state))
        draw_verdict(&client->game.view);
    else if (client_awaits_player(client) && client->game.aimed.count > 1)
        canvas_put(ui_prompt_row(), 1, LOOK_NOTICE, "Your salvo is in. Waiting for %s to fire.",
                   client->game.view.enemy.text);
    else if (client_awaits_player(client))
        canvas_put(ui_prompt_row(), 1, LOOK_NOTICE,
                   "Your shot at %s is in. Waiting for %s to fire.",
                   cell_name(client->game.aimed.cells[0]).text, client->game.view.enemy.text);
    else if (client_is_busy(client) && clock_now() - client->acted_at > SECOND / 4)
        canvas_put(ui_prompt_row(), 1, LOOK_NOTICE, "Waiting for the server...");
    else if (ui->other_board)
        canvas_put(ui_prompt_row(), 1, LOOK_HEADING, "Press v to go on playing.");
    else if (ship != NO_SHIP)
        draw_placing(ui, ship);
    else
        draw_aiming(ui);
}

static const char *keys_in_play(const struct ui *ui)
{
    const struct game_view *view = &ui->client.game.view;
    if (client_awaits_player(&ui->client))
        return "Arrows|aim|x|resign|q|quit";
    if (held_ship(ui) != NO_SHIP)
        return "Arrows|move|r|rotate|Enter|place|a|random|Tab|next|x|resign|q|quit";
    if (view->rules.turn == TURN_SALVO && fleet_can_move(ui))
        return "Enter|mark|f|fire|a|new fleet|Tab|move a ship|x|resign|q|quit";
    if (view->rules.turn == TURN_SALVO)
        return view->in_room ? "Arrows|aim|Enter|(un)mark|f|fire|Esc|clear|x|resign|q|quit"
                             : "Arrows|aim|Enter|(un)mark|f|fire|Esc|clear|?|hint|x|resign|q|quit";
    if (fleet_can_move(ui))
        return "Arrows|aim|Enter|fire|a|new fleet|Tab|move a ship|x|resign|q|quit";
    if (view->kind == PLAY_ROBOTS || view->in_room)
        return "Arrows|aim|Enter/click|fire|x|resign|q|quit";
    return "Arrows|aim|Enter/click|fire|?|hint|x|resign|q|quit";
}

static const char *keys_after_play(const struct current_game *game)
{
    if (is_match(&game->view))
        return "m|next match|s|standings|w|worst shots|n|menu|q|quit";
    if (game->view.kind == PLAY_BATTLESHIP)
        return game->rank_checked ? "n|menu|t|hide or show the scores|w|worst shots|q|quit"
                                  : "n|menu|w|worst shots|q|quit";
    return game->rank_checked ? "n|menu|t|hide or show the scores|q|quit" : "n|menu|q|quit";
}

void game_page_draw(const struct ui *ui)
{
    const struct current_game *game = &ui->client.game;
    draw_title(&game->view);
    if (ui->rules_shown) {
        rules_page_draw(&game->view.rules);
        ui_draw_keys("Esc|back|q|quit");
        return;
    }
    bool has_table = game->rank_checked && !ui->table_hidden;
    if (has_table)
        ui_draw_ranking(ui, game->view.kind, LEFT_PANEL);
    else
        panel_draw_own(ui);
    if (!has_table || !ui->layout.one_board)
        panel_draw_target(ui);
    draw_prompt(ui);
    ui_draw_keys(state_is_over(game->view.state) ? keys_after_play(game) : keys_in_play(ui));
}
