#include "clients/play/actions.h"

#include "clients/play/requests.h"

#include <inttypes.h>
#include <stdio.h>

static PRINTF_LIKE(3, 4) void start_action(struct client *client, enum request action,
                                           const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(client->action_line, sizeof client->action_line, format, arguments);
    va_end(arguments);
    client->action = action;
    client->action_is_for_room = action == ASK_FIRE && client->game.view.in_room;
    client->action_is_for_league = false;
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
    const char *key = client_is_own_config(client, &choices->opponent) ? "config" : "opponent";
    struct name seed = {0};
    if (choices->seeded)
        snprintf(seed.text, sizeof seed.text, "%" PRIu64, choices->seed);
    start_action(client, ASK_NEW, "NEW %s%s%s%s%s", kind == PLAY_ROBOTS ? "robots" : "battleship",
                 kind == PLAY_ROBOTS ? "" : option_for(key, &choices->opponent).text,
                 option_for("seed", &seed).text, option_for("name", &choices->player).text,
                 client_chosen_rules(client, kind).text);
}

void action_join_room(struct client *client)
{
    start_action(client, ASK_NEW, "NEW battleship room=%s wait=%d%s%s", client->choices.room.text,
                 ROOM_WAIT_SECONDS, option_for("name", &client->choices.player).text,
                 client_chosen_rules(client, PLAY_BATTLESHIP).text);
    client->action_is_for_room = true;
}

void action_join_league(struct client *client)
{
    snprintf(client->action_line, sizeof client->action_line,
             "NEW battleship league=%s wait=%d%s%s", client->choices.league.text, ROOM_WAIT_SECONDS,
             option_for("name", &client->choices.player).text,
             client_chosen_rules(client, PLAY_BATTLESHIP).text);
    client->action = ASK_NEW;
    client->action_is_for_room = client->action_is_for_league = true;
    client_send_action(client);
}

void action_place_ship(struct client *client, int ship, struct location bow, bool down)
{
    const struct rules *rules = &client->game.view.rules;
    const char *heading = down ? " down" : " across";
    start_action(client, ASK_PLACE, "PLACE %c %s%s", ship_letters(rules)[ship], cell_name(bow).text,
                 rules->lengths[ship] > 1 ? heading : "");
}

void action_place_random(struct client *client)
{
    start_action(client, ASK_PLACE, "PLACE random");
}

void action_fire_all(struct client *client, const struct aim *aim)
{
    char cells[LARGEST_SALVO * sizeof(struct cell_name) + 1] = "";
    for (int i = 0, length = 0; i < aim->count; i++)
        length += snprintf(cells + length, sizeof cells - (size_t)length, " %s",
                           cell_name(aim->cells[i]).text);
    client->game.aimed = *aim;
    start_action(client, ASK_FIRE, "FIRE%s", cells);
}

void action_fire(struct client *client, struct location cell)
{
    action_fire_all(client, &(struct aim){1, {cell}});
}

void action_hint(struct client *client)
{
    start_action(client, ASK_HINT, "HINT");
}

void action_review(struct client *client)
{
    start_action(client, ASK_REVIEW, "REVIEW");
}

/* Nothing overtakes a command that waits, so the only way past one is a new connection. */
static void withdraw_action(struct client *client)
{
    if (client->action != ASK_NOTHING && client->attached)
        client_reconnect_later(client);
    client->action = ASK_NOTHING;
}

void action_resign(struct client *client)
{
    withdraw_action(client);
    start_action(client, ASK_RESIGN, "RESIGN");
}

void action_leave(struct client *client)
{
    withdraw_action(client);
    client->game = (struct current_game){0};
    client->log = (struct messages){0};
}
