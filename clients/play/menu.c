/* The menu, which is the first page. */
#include "clients/play/screen.h"

/* ---- Drawing ---- */

enum { BANNER_ROW = 2, RULES_ROW = 6, FIRST_ITEM_ROW = 7, ITEM_COLUMN = 16, VALUE_COLUMN = 34 };

static const struct {
    const char *label, *about;
} items[ITEMS] = {
    {"Go on", "Take up the game that you left."},
    {"Battleship", ""},
    {"Robot World", "Five hidden robots, which jump when they are hit."},
    {"Two players", "Battleship against whoever names the same room on this server."},
    {"League", "Rated matches, against opponents that the server picks."},
    {"Standings", "How a league's players stand."},
    {"Your name", "With a name, your wins can enter the high scores."},
    {"High scores", "The fewest shots, for each game."},
    {"Quit", ""},
};

static bool is_league_item(int item)
{
    return item == ITEM_LEAGUE || item == ITEM_STANDINGS;
}

static bool is_offered(const struct ui *ui, int item)
{
    if (item == ITEM_GO_ON)
        return ui->last_game.is_offered;
    return !is_league_item(item) || ui->offers_leagues;
}

/* The first row is kept free for ITEM_GO_ON, so that the games are always in one place. */
static int row_of(const struct ui *ui, int item)
{
    int row = FIRST_ITEM_ROW;
    for (int above = 0; above < item; above++)
        row += above == ITEM_GO_ON || is_offered(ui, above);
    return row;
}

/* The game whose opponent Left and Right pick. */
static enum play_kind chosen_kind(const struct ui *ui)
{
    return ui->menu_item == ITEM_ROBOTS ? PLAY_ROBOTS : PLAY_BATTLESHIP;
}

static void draw_banner(void)
{
    static const char *const banner[] = {
        "  ___   ___   ___   ___    ___   ___   ___   ___ ",
        " / __| | _ \\ |_ _| |   \\  | __| |_ _| | _ \\ | __|",
        "| (_ | |   /  | |  | |) | | _|   | |  |   / | _| ",
        " \\___| |_|_\\ |___| |___/  |_|   |___| |_|_\\ |___|",
    };
    for (int i = 0; i < (int)COUNT_OF(banner); i++)
        canvas_put(BANNER_ROW + i, ITEM_COLUMN - 1, LOOK_NOTICE, "%s", banner[i]);
}

static void draw_field(const struct ui *ui, enum item item, const char *label, const char *value)
{
    int y = row_of(ui, (int)item);
    if (!is_offered(ui, (int)item))
        return;
    if (ui->editing && ui->menu_item == (int)item)
        canvas_put(y, canvas_put(y, VALUE_COLUMN, LOOK_PLAIN, "%s", label), LOOK_CURSOR, "%s_",
                   ui->draft.text);
    else if (value[0] != '\0')
        canvas_put(y, VALUE_COLUMN, LOOK_PLAIN, "%s%s", label, value);
}

/* Robot World has no opponent until the player asks for one. */
static bool shows_opponent(const struct ui *ui, int item)
{
    return item == ITEM_BATTLESHIP ||
           (item == ITEM_ROBOTS && !name_is(&ui->client.choices.opponents[PLAY_ROBOTS], ""));
}

static void draw_game(const struct ui *ui, enum item item, enum play_kind kind)
{
    const struct name *name = &ui->client.choices.opponents[kind];
    const struct listed_opponent *opponent = client_find_opponent(&ui->client, kind, name);
    struct rules_text rules = client_chosen_rules(&ui->client, kind);
    int y = row_of(ui, (int)item), x = VALUE_COLUMN - 1;
    if (shows_opponent(ui, (int)item))
        x = canvas_put(y, x, LOOK_PLAIN, " against < %s >", name->text);
    if (opponent && opponent->broken)
        x = canvas_put(y, x, LOOK_BAD, " broken");
    if (kind == PLAY_ROBOTS)
        canvas_put(y, x, LOOK_NOTICE, "%s", rules.text);
    else if (rules.text[0] != '\0')
        canvas_put(RULES_ROW, ITEM_COLUMN + 2, LOOK_NOTICE, "Battleship with%s", rules.text);
}

static void draw_last_game(const struct last_game *last, int y)
{
    int x = canvas_put(y, VALUE_COLUMN, LOOK_PLAIN, "%s", last->game.title.text);
    if (last->shots >= 0)
        canvas_put(y, x, LOOK_PLAIN, ", %d shot%s", last->shots, last->shots == 1 ? "" : "s");
}

static void draw_about(const struct ui *ui)
{
    const struct choices *choices = &ui->client.choices;
    enum play_kind kind = chosen_kind(ui);
    const struct listed_opponent *opponent =
        client_find_opponent(&ui->client, kind, &choices->opponents[kind]);
    const char *about = items[ui->menu_item].about;
    if (ui->menu_item == ITEM_ROBOTS && choices->rules[PLAY_ROBOTS].spelling.keys != 0)
        about = "Hidden robots, which jump when they are hit.";
    if (ui->editing)
        about = "Type a name: letters and digits, with _ . or - between them.";
    if (ui->typed.use == LETTER_WAITS)
        canvas_put(PROMPT_ROW, 1, LOOK_HEADING, "Type the rest of the name, or wait to quit.");
    else if (opponent && shows_opponent(ui, ui->menu_item))
        opponent_draw_about(opponent, PROMPT_ROW, 1, 1);
    else
        canvas_put(PROMPT_ROW, 1, LOOK_HEADING, "%s", about);
}

void menu_draw(const struct ui *ui)
{
    const struct choices *choices = &ui->client.choices;
    ui_draw_title("Choose a game", ui->local ? "private server"
                                   : client_has_key(&ui->client) && ui->client.attached
                                       ? "logged in"
                                       : "");
    draw_banner();
    for (int item = 0; item < ITEMS; item++) {
        bool chosen = item == ui->menu_item;
        if (is_offered(ui, item))
            canvas_put(row_of(ui, item), ITEM_COLUMN, chosen ? LOOK_BAR : LOOK_PLAIN, "%c %-13s",
                       chosen ? '>' : ' ', items[item].label);
    }
    if (ui->last_game.is_offered)
        draw_last_game(&ui->last_game, row_of(ui, ITEM_GO_ON));
    draw_game(ui, ITEM_BATTLESHIP, PLAY_BATTLESHIP);
    draw_game(ui, ITEM_ROBOTS, PLAY_ROBOTS);
    draw_field(ui, ITEM_ROOM, "in room ", choices->room.text);
    draw_field(ui, ITEM_LEAGUE, "", choices->league.text);
    draw_field(ui, ITEM_STANDINGS, "of ", choices->league.text);
    draw_field(ui, ITEM_NAME, "", choices->player.text);
    draw_about(ui);
    ui_draw_keys(ui->editing
                     ? "Enter|done|Esc|cancel"
                     : "Up/Down|choose|Left/Right|opponent|?|list them|Enter|go|r|rules|q|quit");
}

/* ---- Keys and clicks ---- */

/* The place after Robot World's last script stands for none. */
static void change_opponent(struct ui *ui, int step)
{
    enum play_kind kind = chosen_kind(ui);
    const struct opponent_list *list = &ui->client.opponents[kind];
    struct name *chosen = &ui->client.choices.opponents[kind];
    const struct listed_opponent *found = client_find_opponent(&ui->client, kind, chosen);
    int places = list->count + (kind == PLAY_ROBOTS);
    if (list->count == 0)
        return;
    int next = ((found ? (int)(found - list->rows) : list->count) + places + step) % places;
    *chosen = next < list->count ? list->rows[next].name : (struct name){0};
}

static void choose_next_preset(struct client *client)
{
    struct rule_options *chosen = &client->choices.rules[PLAY_BATTLESHIP];
    const struct preset *preset = &battleship_kind.presets[chosen->spelling.preset + 1];
    const struct rules *next = preset->name ? preset->rules : &classic_rules;
    *chosen = (struct rule_options){*next, rules_spelling(next)};
    client_fit_opponent(client);
}

static struct name *edited_name(struct ui *ui)
{
    if (is_league_item(ui->menu_item))
        return &ui->client.choices.league;
    return ui->menu_item == ITEM_ROOM ? &ui->client.choices.room : &ui->client.choices.player;
}

static void type_into(struct name *name, char key)
{
    char longer[NAME_LIMIT + 1];
    size_t length = strlen(name->text);
    struct name checked;
    memcpy(longer, name->text, length);
    longer[length] = key;
    if (text_to_name((struct text){longer, length + 1}, &checked))
        *name = checked;
}

static void go_to_named(struct ui *ui)
{
    if (ui->menu_item == ITEM_ROOM)
        action_join_room(&ui->client);
    else if (ui->menu_item == ITEM_LEAGUE)
        league_page_join(ui);
    else if (ui->menu_item == ITEM_STANDINGS)
        league_page_open(ui);
}

static void edit(struct ui *ui, int key)
{
    if (key < INPUT_OTHER)
        type_into(&ui->draft, (char)key);
    else if (key == INPUT_ERASE && !name_is(&ui->draft, ""))
        ui->draft.text[strlen(ui->draft.text) - 1] = '\0';
    else if (key == INPUT_ENTER)
        *edited_name(ui) = ui->draft;
    ui->editing = key != INPUT_ENTER && key != INPUT_ESCAPE;
    if (key == INPUT_ENTER && !name_is(&ui->draft, ""))
        go_to_named(ui);
}

static void choose(struct ui *ui)
{
    struct client *client = &ui->client;
    if (ui->menu_item == ITEM_GO_ON) {
        action_resume(client, ui->last_game.game.id);
        ui->last_game.is_offered = false;
    } else if (ui->menu_item == ITEM_BATTLESHIP || ui->menu_item == ITEM_ROBOTS) {
        action_new_game(client, chosen_kind(ui));
    } else if (ui->menu_item == ITEM_ROOM && ui->local) {
        messages_add(&client->log, TONE_NOTICE,
                     "Two players need a shared server: start gridfired, and leave out --local.");
    } else if (ui->menu_item == ITEM_NAME && client_has_key(client)) {
        messages_add(&client->log, TONE_NOTICE, "You play under the name that you logged in with.");
    } else if (ui->menu_item == ITEM_ROOM || ui->menu_item == ITEM_NAME ||
               is_league_item(ui->menu_item)) {
        ui->editing = true;
        ui->draft = *edited_name(ui);
    } else if (ui->menu_item == ITEM_SCORES) {
        ui->on_scores_page = true;
        client_ask_scores(client, PLAY_BATTLESHIP);
        client_ask_scores(client, PLAY_ROBOTS);
    } else {
        ui->done = true;
    }
}

static void click(struct ui *ui, struct input input)
{
    int item = 0;
    while (item < ITEMS && !(is_offered(ui, item) && row_of(ui, item) == input.y))
        item++;
    if (item == ITEMS)
        return;
    ui->menu_item = item;
    if (shows_opponent(ui, item) && input.x >= VALUE_COLUMN)
        change_opponent(ui, input.x <= VALUE_COLUMN + (int)strlen("against <") ? -1 : 1);
    else
        choose(ui);
}

static void move_choice(struct ui *ui, int step)
{
    do
        ui->menu_item = (ui->menu_item + ITEMS + step) % ITEMS;
    while (!is_offered(ui, ui->menu_item));
}

void menu_take(struct ui *ui, struct input input)
{
    if (ui->editing)
        edit(ui, input.key);
    else if (input.key == INPUT_UP)
        move_choice(ui, -1);
    else if (input.key == INPUT_DOWN || input.key == INPUT_TAB)
        move_choice(ui, 1);
    else if (input.key == INPUT_LEFT || input.key == INPUT_RIGHT)
        change_opponent(ui, input.key == INPUT_LEFT ? -1 : 1);
    else if (input.key == INPUT_ENTER)
        choose(ui);
    else if (input.key == '?' || (input.key == INPUT_CLICK && input.y == PROMPT_ROW))
        opponents_page_open(ui);
    else if (input.key == 'r')
        choose_next_preset(&ui->client);
    else if (input.key == INPUT_CLICK)
        click(ui, input);
}

/* ---- Typing an opponent's name ---- */

/* As with a cell, a letter that is a key of the menu runs at once, and is taken back if the next
 * makes it the start of a name. Quitting cannot be taken back, so it waits if a name starts so. */
bool menu_take_name(struct ui *ui, int key)
{
    struct typed *typed = &ui->typed;
    const char letter[] = {(char)key, '\0'}, pair[] = {typed->text[0], (char)key, '\0'};
    bool is_character = key < INPUT_OTHER && key != ' ' && key != '?';
    if (is_character && pair[0] != '\0' && opponents_starting_with(&ui->client, pair) > 0) {
        ui->client.choices = ui->choices_before;
        ui->menu_item = ui->item_before;
    } else if (is_character && strchr("hjklrq", key)) {
        bool waits = key == 'q' && opponents_starting_with(&ui->client, letter) > 0;
        typed_start(typed, key, waits ? LETTER_WAITS : LETTER_HAS_RUN);
        ui->choices_before = ui->client.choices;
        ui->item_before = ui->menu_item;
        return waits;
    } else if (typed->use != LETTER_WAITS || !is_character) {
        *typed = (struct typed){0};
    }
    if (is_character) {
        typed_edit(typed, key);
        opponents_page_open(ui);
    }
    return is_character;
}
