#include "clients/play/menu.h"

#include "clients/play/actions.h"
#include "clients/play/league_page.h"
#include "clients/play/requests.h"
#include "clients/play/widgets.h"

enum item {
    ITEM_BATTLESHIP,
    ITEM_ROBOTS,
    ITEM_ROOM,
    ITEM_LEAGUE,
    ITEM_STANDINGS,
    ITEM_NAME,
    ITEM_SCORES,
    ITEM_QUIT,
    ITEMS
};
enum { BANNER_ROW = 2, FIRST_ITEM_ROW = 8, ITEM_COLUMN = 16, VALUE_COLUMN = 34 };

static const struct {
    const char *label, *about;
} items[ITEMS] = {
    {"Battleship", NULL},
    {"Robot World", "Five hidden robots, which jump when they are hit."},
    {"Two players", "Battleship against whoever names the same room on this server."},
    {"League", "Rated matches, against opponents that the server picks."},
    {"Standings", "The ratings of a league's players."},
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
    return !is_league_item(item) || ui->offers_leagues;
}

static int row_of(const struct ui *ui, int item)
{
    int row = FIRST_ITEM_ROW;
    for (int above = 0; above < item; above++)
        row += is_offered(ui, above);
    return row;
}

static const char *about_opponent(const struct client *client)
{
    const struct name *opponent = &client->choices.opponent;
    if (client_is_own_config(client, opponent))
        return "Your own config file: its fleet, and its list of shots.";
    return name_is(opponent, "random")   ? "Easy: it fires anywhere."
           : name_is(opponent, "hunter") ? "Medium: it searches, and finishes off what it hits."
           : name_is(opponent, "expert") ? "Hard: it plays the odds, and hides its fleet well."
           : name_is(opponent, "adaptive")
               ? "Cunning: it learns where you hide, and where you look."
           : name_is(opponent, "practice") ? "Target practice: it never fires back."
                                           : "A script: a fixed fleet and a fixed list of shots.";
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

static void draw_rules(const struct client *client)
{
    struct rules_text battleship = client_chosen_rules(client, PLAY_BATTLESHIP);
    if (battleship.text[0] != '\0')
        canvas_put(FIRST_ITEM_ROW - 1, ITEM_COLUMN + 2, LOOK_NOTICE, "Battleship with%s",
                   battleship.text);
    canvas_put(FIRST_ITEM_ROW + ITEM_ROBOTS, VALUE_COLUMN - 1, LOOK_NOTICE, "%s",
               client_chosen_rules(client, PLAY_ROBOTS).text);
}

void menu_draw(const struct ui *ui)
{
    const struct choices *choices = &ui->client.choices;
    ui_draw_title("Choose a game", ui->local ? "private server"
                                   : client_has_key(&ui->client) && ui->client.attached
                                       ? "logged in"
                                       : "");
    draw_banner();
    draw_rules(&ui->client);
    for (int item = 0; item < ITEMS; item++) {
        bool chosen = item == ui->menu_item;
        if (is_offered(ui, item))
            canvas_put(row_of(ui, item), ITEM_COLUMN, chosen ? LOOK_BAR : LOOK_PLAIN, "%c %-13s",
                       chosen ? '>' : ' ', items[item].label);
    }
    canvas_put(FIRST_ITEM_ROW, VALUE_COLUMN, LOOK_PLAIN, "against < %s >", choices->opponent.text);
    draw_field(ui, ITEM_ROOM, "in room ", choices->room.text);
    draw_field(ui, ITEM_LEAGUE, "", choices->league.text);
    draw_field(ui, ITEM_STANDINGS, "of ", choices->league.text);
    draw_field(ui, ITEM_NAME, "", choices->player.text);
    const char *about = items[ui->menu_item].about;
    if (ui->menu_item == ITEM_ROBOTS && choices->rules[PLAY_ROBOTS].spelling.keys != 0)
        about = "Hidden robots, which jump when they are hit.";
    canvas_put(PROMPT_ROW, 1, LOOK_HEADING, "%s",
               ui->editing ? "Type a name: letters and digits, with _ . or - between them."
               : about     ? about
                           : about_opponent(&ui->client));
    ui_draw_keys(ui->editing ? "Enter|done|Esc|cancel"
                             : "Up/Down|choose|Left/Right|opponent|Enter|go|r|rules|q|quit");
}

static void change_opponent(struct client *client, int step)
{
    int count = client->opponent_count, at = 0;
    while (at < count && !name_is(&client->opponents[at].name, client->choices.opponent.text))
        at++;
    if (count > 0)
        client->choices.opponent = client->opponents[(at + count + step) % count].name;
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
    if (ui->menu_item == ITEM_BATTLESHIP || ui->menu_item == ITEM_ROBOTS) {
        action_new_game(client, ui->menu_item == ITEM_ROBOTS ? PLAY_ROBOTS : PLAY_BATTLESHIP);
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
    if (item == ITEM_BATTLESHIP && input.x >= VALUE_COLUMN)
        change_opponent(&ui->client, input.x <= VALUE_COLUMN + (int)strlen("against <") ? -1 : 1);
    else
        choose(ui);
}

static void move(struct ui *ui, int step)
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
        move(ui, -1);
    else if (input.key == INPUT_DOWN || input.key == INPUT_TAB)
        move(ui, 1);
    else if (input.key == INPUT_LEFT || input.key == INPUT_RIGHT)
        change_opponent(&ui->client, input.key == INPUT_LEFT ? -1 : 1);
    else if (input.key == INPUT_ENTER)
        choose(ui);
    else if (input.key == 'r')
        choose_next_preset(&ui->client);
    else if (input.key == INPUT_CLICK)
        click(ui, input);
}
