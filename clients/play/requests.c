#include "clients/play/requests.h"

#include <stdio.h>

#define FIRST_RECONNECT_DELAY (100 * MILLISECOND)
#define LONGEST_RECONNECT_DELAY (2 * SECOND)

void client_ask(struct client *client, enum request request, const char *line)
{
    if (client->link.socket < 0 || client->asked_count == ASKED_LIMIT)
        return;
    if (client->asked_count == 0)
        client->heard_at = clock_now();
    client->asked[client->asked_count++] = request;
    link_send(&client->link, "%s", line);
}

void client_send_config(struct client *client)
{
    const struct buffer *commands = &client->config.commands;
    client->heard_at = clock_now();
    client->asked[client->asked_count++] = ASK_CONFIG;
    client->config_unanswered = client->config.command_count;
    buffer_append(&client->link.out, commands->bytes, commands->length);
    client->opponents[client->opponent_count++] = (struct listed_opponent){{SENT_OPPONENT}, true};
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

void client_reconnect_later(struct client *client)
{
    link_close(&client->link);
    client->attached = false;
    client->asked_count = 0;
    client->opponent_count = 0;
    client->incoming = (struct ranking){0};
    client->incoming_standings.count = 0;
    client->reconnect_at = clock_now() + client->reconnect_delay;
    client->reconnect_delay =
        earlier(2 * client->reconnect_delay + FIRST_RECONNECT_DELAY, LONGEST_RECONNECT_DELAY);
}
