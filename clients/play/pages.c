/* The pages around a game, and the choice of the page that is drawn and gets the keys. */
#include "clients/play/screen.h"

#include <stdio.h>

/* ---- A league's standings, which are also where the player waits for a match ---- */

enum { HEADING_ROW = 2, SHOWN_ROWS = RULE_ROW - HEADING_ROW - 2 };

static void draw_row(const struct ui *ui, int y, const struct standing *row)
{
    bool own = names_match(&row->name, &ui->client.choices.player);
    canvas_put(y, 1, own ? LOOK_GOOD : LOOK_PLAIN, "%s",
               standings_line(&ui->client.standings, row, NAME_LIMIT, own).text);
}

static void draw_table(const struct ui *ui, const struct standings_table *table)
{
    int first = ui->rows_scrolled, shown = 0;
    canvas_put(HEADING_ROW, 1, LOOK_HEADING, "%s", standings_heading(table, NAME_LIMIT).text);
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

static void league_page_draw(const struct ui *ui)
{
    const struct client *client = &ui->client;
    const struct standings_table *table = &client->standings;
    bool known = names_match(&table->league, &client->choices.league);
    char title[CANVAS_WIDTH];
    snprintf(title, sizeof title, "Standings of league %s", client->choices.league.text);
    ui_draw_title(title, known ? table->state.text : "");
    if (known)
        canvas_put(HEADING_ROW - 1, 2, LOOK_NOTICE, "%s", standings_outlook(table).text);
    if (known && table->count > 0)
        draw_table(ui, table);
    else
        canvas_put(HEADING_ROW, 2, LOOK_PLAIN, "%s",
                   known ? "Nobody has finished a match yet." : "The server has sent no table.");
    draw_prompt(client);
}

static void league_page_take(struct ui *ui, struct input input)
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

/* ---- Every page ---- */

enum page { PAGE_MENU, PAGE_OPPONENTS, PAGE_SCORES, PAGE_LEAGUE, PAGE_WAITING, PAGE_GAME };

static enum page current_page(const struct ui *ui)
{
    const struct client *client = &ui->client;
    if (ui->on_league_page || client_awaits_league(client))
        return PAGE_LEAGUE;
    if (client->game.known)
        return PAGE_GAME;
    if (client->action == ASK_NEW || client->awaits_opponents || client->game.id[0] != '\0')
        return PAGE_WAITING;
    if (ui->on_opponents_page)
        return PAGE_OPPONENTS;
    return ui->on_scores_page ? PAGE_SCORES : PAGE_MENU;
}

static void draw_scores_page(const struct ui *ui)
{
    ui_draw_title("High scores", "");
    ui_draw_ranking(ui, PLAY_BATTLESHIP, LEFT_PANEL);
    ui_draw_ranking(ui, PLAY_ROBOTS, RIGHT_PANEL);
    canvas_put(RULE_ROW - 2, LEFT_PANEL, LOOK_PLAIN,
               "A win counts with a name, no seed, no hint and no scripted opponent.");
    ui_draw_keys("Enter|menu|q|quit");
}

static void draw_waiting_page(const struct ui *ui)
{
    const struct client *client = &ui->client;
    ui_draw_title(client_awaits_player(client) ? "Two players" : "", "");
    ui_draw_keys("Esc|leave|q|quit");
    if (!client_awaits_player(client)) {
        canvas_put(5, LEFT_PANEL, LOOK_PLAIN, "Waiting for the server...");
        return;
    }
    int left = ROOM_WAIT_SECONDS - (int)((clock_now() - client->acted_at) / SECOND);
    left = left > 0 ? left : 0;
    struct rules_text rules = client_chosen_rules(client, PLAY_BATTLESHIP);
    bool ruled = rules.text[0] != '\0';
    const char *room = client->choices.room.text;
    canvas_put(5, LEFT_PANEL, LOOK_HEADING, "Waiting for another player in room %s", room);
    canvas_put(7, LEFT_PANEL, LOOK_PLAIN, "They can join on this server with either of:");
    canvas_put(8, LEFT_PANEL + 2, LOOK_NOTICE, "gridfire play --room %s%s%s%s", room,
               ruled ? " --rules '" : "", rules.text + ruled, ruled ? "'" : "");
    canvas_put(9, LEFT_PANEL + 2, LOOK_NOTICE, "NEW battleship room=%s%s", room, rules.text);
    canvas_put(11, LEFT_PANEL, LOOK_PLAIN, "You will have %d seconds for each shot.",
               client->move_time);
    canvas_put(ui_prompt_row(), 1, LOOK_HEADING, "Giving up in %d:%02d.", left / 60, left % 60);
}

static void draw_log(const struct messages *log, int rule_row)
{
    static const enum look styles[] = {[TONE_PLAIN] = LOOK_PLAIN,
                                       [TONE_GOOD] = LOOK_GOOD,
                                       [TONE_BAD] = LOOK_BAD,
                                       [TONE_NOTICE] = LOOK_NOTICE};
    int hidden = log->count - (ui_prompt_row() - rule_row - 1);
    canvas_rule(rule_row);
    for (int i = hidden > 0 ? hidden : 0, y = rule_row + 1; i < log->count; i++)
        canvas_put(y++, 1, styles[log->shown[i].tone], "%s", log->shown[i].text);
}

/* These take the place of the page's own prompt. */
static void draw_interruption(const struct ui *ui)
{
    if (ui->question != QUESTION_NONE) {
        canvas_put(ui_prompt_row(), 1, LOOK_CURSOR, "%-78s",
                   ui->question == QUESTION_RESIGN ? "Resign this game?"
                                                   : "Quit? This game cannot be resumed.");
        ui_draw_keys("y|yes|n|no");
    } else if (ui->client.lost) {
        canvas_put(ui_prompt_row(), 1, LOOK_CURSOR, "%-78s", "Reconnecting to the server...");
    }
}

void ui_draw(struct ui *ui)
{
    static void (*const draw[])(const struct ui *) = {[PAGE_MENU] = menu_draw,
                                                      [PAGE_OPPONENTS] = opponents_page_draw,
                                                      [PAGE_SCORES] = draw_scores_page,
                                                      [PAGE_LEAGUE] = league_page_draw,
                                                      [PAGE_WAITING] = draw_waiting_page,
                                                      [PAGE_GAME] = game_page_draw};
    game_input_follow(ui);
    if (ui->menu_item == ITEM_GO_ON && !ui->last_game.is_offered)
        ui->menu_item = ITEM_BATTLESHIP;
    bool in_game = current_page(ui) == PAGE_GAME;
    if (!in_game)
        canvas_ask_for(CANVAS_WIDTH, CANVAS_HEIGHT);
    if (canvas_begin()) {
        draw[current_page(ui)](ui);
        draw_log(&ui->client.log, in_game ? ui->layout.rule_row : RULE_ROW);
        if (in_game && ui->client.game.known)
            rules_page_mention(&ui->client.game.view.rules, ui->layout.rule_row);
        draw_interruption(ui);
    }
    canvas_show();
}

static void take_answer(struct ui *ui, int key)
{
    if (ui->question == QUESTION_QUIT)
        ui->done = key == 'y' || key == 'q';
    else if (key == 'y')
        action_resign(&ui->client);
    ui->question = QUESTION_NONE;
}

static void ask_to_quit(struct ui *ui)
{
    const struct game_view *view = &ui->client.game.view;
    if (ui->forgets_games && view->shots > 0 && !state_is_over(view->state) && canvas_fits())
        ui->question = QUESTION_QUIT;
    else
        ui->done = true;
}

static int without_synonyms(int key)
{
    static const int synonyms[][2] = {{'h', INPUT_LEFT},
                                      {'j', INPUT_DOWN},
                                      {'k', INPUT_UP},
                                      {'l', INPUT_RIGHT},
                                      {' ', INPUT_ENTER}};
    for (size_t i = 0; i < COUNT_OF(synonyms); i++) {
        if (key == synonyms[i][0])
            return synonyms[i][1];
    }
    return key;
}

static void pass_to_page(struct ui *ui, struct input input)
{
    enum page page = current_page(ui);
    if (page == PAGE_GAME)
        game_input_take(ui, input);
    else if (page == PAGE_MENU)
        menu_take(ui, input);
    else if (page == PAGE_OPPONENTS)
        opponents_page_take(ui, input);
    else if (page == PAGE_LEAGUE)
        league_page_take(ui, input);
    else if (page == PAGE_SCORES)
        ui->on_scores_page = false;
    else if (input.key == INPUT_ESCAPE)
        action_leave(&ui->client);
}

static void take_command(struct ui *ui, struct input input)
{
    bool editing = (ui->editing || current_page(ui) == PAGE_OPPONENTS) && canvas_fits();
    if (!editing)
        input.key = without_synonyms(input.key);
    if (input.key == 'q' && !editing && (ui->question != QUESTION_QUIT || !canvas_fits()))
        ask_to_quit(ui);
    else if (canvas_fits() && ui->question != QUESTION_NONE)
        take_answer(ui, input.key);
    else if (canvas_fits())
        pass_to_page(ui, input);
}

static void run_waiting_letter(struct ui *ui)
{
    ui->typed.use = LETTER_HAS_RUN;
    take_command(ui, (struct input){.key = ui->typed.text[0]});
}

void ui_take_pause(struct ui *ui)
{
    game_input_follow(ui);
    if (typed_is_due(&ui->typed))
        run_waiting_letter(ui);
}

/* Returns true if the key has gone into a cell or a name, or has only ended a letter's wait. */
static bool take_as_text(struct ui *ui, int key)
{
    bool in_play = current_page(ui) == PAGE_GAME && !state_is_over(ui->client.game.view.state);
    if (current_page(ui) == PAGE_MENU && !ui->editing) {
        bool quits = ui->typed.use == LETTER_WAITS && key == INPUT_ENTER;
        ui->done |= quits;
        return quits || menu_take_name(ui, key);
    }
    if (ui->typed.use == LETTER_WAITS && !typing_continues(key) && key != INPUT_ESCAPE) {
        run_waiting_letter(ui);
        if (ui->done || key == INPUT_ENTER || key == ' ')
            return true;
    }
    return in_play && typing_take(ui, key);
}

void ui_take(struct ui *ui, struct input input)
{
    bool scrolls = input.key == INPUT_SCROLL_UP || input.key == INPUT_SCROLL_DOWN;
    bool can_scroll = current_page(ui) == PAGE_OPPONENTS ||
                      (current_page(ui) == PAGE_GAME && ui->question == QUESTION_NONE);
    if (input.key == INPUT_OTHER || (scrolls && !can_scroll))
        return;
    if (input.key < INPUT_OTHER)
        input.key = (unsigned char)ascii_lower((char)input.key);
    game_input_follow(ui);
    if (!canvas_fits() || !take_as_text(ui, input.key))
        take_command(ui, input);
}
