/* What the client sends: its own requests, and the player's commands. */
#include "clients/play/player.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

/* ---- What the client knows ---- */

bool client_is_busy(const struct client *client)
{
    for (int i = 0; i < client->asked_count; i++) {
        if (client->asked[i] == ASK_STATUS)
            return true;
    }
    return client->action != ASK_NOTHING || client->game.outdated;
}

bool client_awaits_player(const struct client *client)
{
    return client->action != ASK_NOTHING && client->action_is_for_room;
}

bool client_has_key(const struct client *client)
{
    return client->credentials.key[0] != '\0';
}

bool client_awaits_league(const struct client *client)
{
    return client->action == ASK_NEW && client->action_is_for_league;
}

bool client_is_own_config(const struct client *client, const struct name *opponent)
{
    return client->config.path && name_is(opponent, SENT_OPPONENT);
}

const struct listed_opponent *client_find_opponent(const struct client *client, enum play_kind kind,
                                                   const struct name *name)
{
    const struct opponent_list *list = &client->opponents[kind];
    for (int i = 0; i < list->count; i++) {
        if (names_match(&list->rows[i].name, name))
            return &list->rows[i];
    }
    return NULL;
}

struct rules_text client_chosen_rules(const struct client *client, enum play_kind kind)
{
    const struct rule_options *chosen = &client->choices.rules[kind];
    return rules_text(&chosen->rules, chosen->spelling);
}

void client_fit_opponent(struct client *client)
{
    const struct rule_options *chosen = &client->choices.rules[PLAY_BATTLESHIP];
    struct name *opponent = &client->choices.opponents[PLAY_BATTLESHIP];
    if (chosen->spelling.keys != 0 && name_is(opponent, "classic") &&
        !rules_place_alike(&chosen->rules, &classic_rules))
        *opponent = (struct name){"hunter"};
}

bool is_game_id(struct text id)
{
    if (id.length == 0 || id.length > ID_LIMIT)
        return false;
    for (size_t i = 0; i < id.length; i++) {
        if (!ascii_is_letter(id.start[i]) && !ascii_is_digit(id.start[i]))
            return false;
    }
    return true;
}

bool client_set_id(struct client *client, struct text id)
{
    if (!is_game_id(id))
        return false;
    client->game = (struct current_game){0};
    memcpy(client->game.id, id.start, id.length);
    return true;
}

/* ---- Requests ---- */

/* Sets how long the oldest request may take, which is longer if it waits for another player. */
static void set_patience(struct client *client)
{
    micros wait = 0;
    if (client_awaits_player(client) && client->asked[0] == client->action)
        wait = client->action == ASK_NEW ? ROOM_WAIT_SECONDS * SECOND
                                         : client->game.view.clock_ends - clock_now();
    micros milliseconds = (wait > 0 ? wait / MILLISECOND : 0) + reply_milliseconds();
    gridfire_set_timeout(client->server, (int)earlier(milliseconds, INT_MAX));
}

static void note_request(struct client *client, enum request request)
{
    client->asked[client->asked_count++] = request;
    if (client->asked_count == 1)
        set_patience(client);
    gridfire_flush(client->server);
}

void client_ask(struct client *client, enum request request, const char *line)
{
    if (client->connected && client->asked_count < ASKED_LIMIT &&
        gridfire_send(client->server, "%s", line))
        note_request(client, request);
}

enum request client_take_request(struct client *client)
{
    enum request request = client->asked[0];
    client->heard_at = clock_now();
    memmove(client->asked, client->asked + 1,
            (size_t)--client->asked_count * sizeof client->asked[0]);
    if (client->asked_count > 0)
        set_patience(client);
    return request;
}

void client_send_config(struct client *client)
{
    client->config_unanswered = 0;
    for (struct text rest = buffer_text(&client->config.commands); rest.length > 0;) {
        struct text command = text_take_line(&rest);
        client->config_unanswered +=
            gridfire_send(client->server, "%.*s", (int)command.length, command.start);
    }
    note_request(client, ASK_CONFIG);
}

void client_ask_scores(struct client *client, enum play_kind kind)
{
    const struct game_view *view = &client->game.view;
    struct rules_text *rules = &client->ranked_rules[kind];
    *rules = client->game.known && view->kind == kind
                 ? rules_text(&view->rules, rules_spelling(&view->rules))
                 : client_chosen_rules(client, kind);
    char line[sizeof "SCORES battleship" + sizeof *rules];
    snprintf(line, sizeof line, "SCORES %s%s", kind == PLAY_ROBOTS ? "robots" : "battleship",
             rules->text);
    client_ask(client, kind == PLAY_ROBOTS ? ASK_ROBOT_SCORES : ASK_BATTLESHIP_SCORES, line);
}

void client_ask_opponents(struct client *client)
{
    client_ask(client, ASK_OPPONENTS, "OPPONENTS");
    client_ask(client, ASK_ROBOT_OPPONENTS, "OPPONENTS robots");
}

void client_ask_standings(struct client *client)
{
    char line[sizeof "STANDINGS league=" + NAME_LIMIT];
    snprintf(line, sizeof line, "STANDINGS league=%s", client->choices.league.text);
    if (!name_is(&client->choices.league, ""))
        client_ask(client, ASK_STANDINGS, line);
}

void client_send_action(struct client *client)
{
    client->acted_at = clock_now();
    if (!client->attached || client->action == ASK_NOTHING)
        return;
    if (client_awaits_league(client)) /* nothing is answered behind the wait */
        client_ask_standings(client);
    client_ask(client, client->action, client->action_line);
    if (client->action != ASK_NEW && client->action != ASK_HINT)
        client_ask(client, ASK_STATUS, "STATUS");
}

void client_forget_link(struct client *client)
{
    client->connected = client->attached = false;
    client->asked_count = 0;
    /* A finished game can still be reviewed, which another program's quitting must not spoil. */
    client->resumes =
        client->game.id[0] != '\0' && (!client->game.revealed || client->shares_server);
    gridfire_set_game(client->server, client->resumes ? client->game.id : NULL);
}

void client_hang_up(struct client *client)
{
    client->hung_up = true;
    gridfire_drop(client->server, "the player has withdrawn a command");
    client_forget_link(client);
}

/* ---- The player's commands ---- */

/* The other player that a command may have to wait for. */
enum awaited { AWAITS_NOBODY, AWAITS_ROOM, AWAITS_LEAGUE };

static PRINTF_LIKE(4, 5) void start_action(struct client *client, enum request action,
                                           enum awaited awaited, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(client->action_line, sizeof client->action_line, format, arguments);
    va_end(arguments);
    client->action = action;
    client->action_is_for_room = awaited != AWAITS_NOBODY;
    client->action_is_for_league = awaited == AWAITS_LEAGUE;
    client_send_action(client);
}

struct new_option {
    char text[sizeof " opponent=" + NAME_LIMIT];
};

static struct new_option option_for(const char *key, const struct name *value)
{
    struct new_option option = {0};
    if (!name_is(value, ""))
        snprintf(option.text, sizeof option.text, " %s=%s", key, value->text);
    return option;
}

void action_new_game(struct client *client, enum play_kind kind)
{
    const struct choices *choices = &client->choices;
    const struct name *opponent = &choices->opponents[kind];
    const char *key = client_is_own_config(client, opponent) ? "config" : "opponent";
    struct name seed = {0};
    if (choices->seeded)
        snprintf(seed.text, sizeof seed.text, "%" PRIu64, choices->seed);
    start_action(client, ASK_NEW, AWAITS_NOBODY, "NEW %s%s%s%s%s",
                 kind == PLAY_ROBOTS ? "robots" : "battleship", option_for(key, opponent).text,
                 option_for("seed", &seed).text, option_for("name", &choices->player).text,
                 client_chosen_rules(client, kind).text);
}

/* A new link takes the game up, as it does for --resume or after a drop. */
void action_resume(struct client *client, const char *id)
{
    client_set_id(client, text_of(id));
    client->log = (struct messages){0};
    if (client->connected)
        client_hang_up(client);
    else
        client_forget_link(client);
}

void action_join_room(struct client *client)
{
    start_action(client, ASK_NEW, AWAITS_ROOM, "NEW battleship room=%s wait=%d%s%s",
                 client->choices.room.text, ROOM_WAIT_SECONDS,
                 option_for("name", &client->choices.player).text,
                 client_chosen_rules(client, PLAY_BATTLESHIP).text);
}

void action_join_league(struct client *client)
{
    start_action(client, ASK_NEW, AWAITS_LEAGUE, "NEW battleship league=%s wait=%d%s%s",
                 client->choices.league.text, ROOM_WAIT_SECONDS,
                 option_for("name", &client->choices.player).text,
                 client_chosen_rules(client, PLAY_BATTLESHIP).text);
}

void action_place_ship(struct client *client, int ship, struct location bow, bool down)
{
    const struct rules *rules = &client->game.view.rules;
    const char *heading = down ? " down" : " across";
    start_action(client, ASK_PLACE, AWAITS_NOBODY, "PLACE %c %s%s", ship_letters(rules)[ship],
                 cell_name(bow).text, rules->lengths[ship] > 1 ? heading : "");
}

void action_place_random(struct client *client)
{
    start_action(client, ASK_PLACE, AWAITS_NOBODY, "PLACE random");
}

void action_fire_all(struct client *client, const struct targets *targets)
{
    char cells[LARGEST_SALVO * sizeof(struct cell_name) + 1] = "";
    for (int i = 0, length = 0; i < targets->count; i++)
        length += snprintf(cells + length, sizeof cells - (size_t)length, " %s",
                           cell_name(targets->cells[i]).text);
    client->game.fired = *targets;
    start_action(client, ASK_FIRE, client->game.view.in_room ? AWAITS_ROOM : AWAITS_NOBODY,
                 "FIRE%s", cells);
}

void action_fire(struct client *client, struct location cell)
{
    action_fire_all(client, &(struct targets){1, {cell}});
}

void action_hint(struct client *client)
{
    start_action(client, ASK_HINT, AWAITS_NOBODY, "HINT");
}

void action_review(struct client *client)
{
    start_action(client, ASK_REVIEW, AWAITS_NOBODY, "REVIEW");
}

/* Nothing overtakes a command that waits, so the only way past one is a new connection. */
static void withdraw_action(struct client *client)
{
    if (client->action != ASK_NOTHING && client->attached)
        client_hang_up(client);
    client->action = ASK_NOTHING;
}

void action_resign(struct client *client)
{
    withdraw_action(client);
    start_action(client, ASK_RESIGN, AWAITS_NOBODY, "RESIGN");
}

void action_leave(struct client *client)
{
    withdraw_action(client);
    client->awaits_opponents = false;
    client->game = (struct current_game){0};
    client->log = (struct messages){0};
    if (!client->connected)
        client_forget_link(client); /* The next link is not to take the game up. */
}
