#include "clients/play/ui.h"

#include "clients/play/actions.h"
#include "clients/play/game_input.h"
#include "clients/play/game_page.h"
#include "clients/play/league_page.h"
#include "clients/play/menu.h"
#include "clients/play/rules_page.h"
#include "clients/play/widgets.h"

enum page { PAGE_MENU, PAGE_SCORES, PAGE_LEAGUE, PAGE_WAITING, PAGE_GAME };

static enum page current_page(const struct ui *ui)
{
    const struct client *client = &ui->client;
    if (ui->on_league_page || client_awaits_league(client))
        return PAGE_LEAGUE;
    if (client->game.known)
        return PAGE_GAME;
    if (client->action == ASK_NEW || client->game.id[0] != '\0')
        return PAGE_WAITING;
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
                                                      [PAGE_SCORES] = draw_scores_page,
                                                      [PAGE_LEAGUE] = league_page_draw,
                                                      [PAGE_WAITING] = draw_waiting_page,
                                                      [PAGE_GAME] = game_page_draw};
    game_input_follow(ui);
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
    if (key < INPUT_OTHER)
        key = (unsigned char)ascii_lower((char)key);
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
    else if (page == PAGE_LEAGUE)
        league_page_take(ui, input);
    else if (page == PAGE_SCORES)
        ui->on_scores_page = false;
    else if (input.key == INPUT_ESCAPE)
        action_leave(&ui->client);
}

void ui_take(struct ui *ui, struct input input)
{
    bool typing = ui->editing && canvas_fits();
    bool scrolls = input.key == INPUT_SCROLL_UP || input.key == INPUT_SCROLL_DOWN;
    if (input.key == INPUT_OTHER ||
        (scrolls && (current_page(ui) != PAGE_GAME || ui->question != QUESTION_NONE)))
        return;
    if (!typing)
        input.key = without_synonyms(input.key);
    game_input_follow(ui);
    if (input.key == 'q' && !typing && (ui->question != QUESTION_QUIT || !canvas_fits()))
        ask_to_quit(ui);
    else if (canvas_fits() && ui->question != QUESTION_NONE)
        take_answer(ui, input.key);
    else if (canvas_fits())
        pass_to_page(ui, input);
}
