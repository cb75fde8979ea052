#include "clients/play/client.h"

#include "protocol/wire/answer.h"

#include <stdio.h>

#define FIRST_REDIAL (100 * MILLISECOND)
#define SLOWEST_REDIAL (2 * SECOND)
#define PATIENCE (HANDSHAKE_MILLISECONDS * MILLISECOND)

/* So that a server that never stops talking cannot starve the keyboard. */
enum { LINES_AT_A_TIME = 1000 };

void client_ask(struct client *client, enum request request, const char *line)
{
    if (client->link.socket < 0 || client->asked_count == ASKED_LIMIT)
        return;
    if (client->asked_count == 0)
        client->heard_at = clock_now();
    client->asked[client->asked_count++] = request;
    link_send(&client->link, "%s", line);
}

void client_ask_scores(struct client *client, enum play_kind kind)
{
    if (kind == PLAY_ROBOTS)
        client_ask(client, ASK_ROBOT_SCORES, "SCORES robots");
    else
        client_ask(client, ASK_BATTLESHIP_SCORES, "SCORES battleship");
}

void client_send_order(struct client *client)
{
    client->ordered_at = clock_now();
    if (!client->attached || client->order == ASK_NOTHING)
        return;
    client_ask(client, client->order, client->order_line);
    if (client->order != ASK_NEW && client->order != ASK_HINT)
        client_ask(client, ASK_STATUS, "STATUS");
}

bool client_set_id(struct client *client, struct text id)
{
    if (id.length == 0 || id.length > ID_LIMIT)
        return false;
    for (size_t i = 0; i < id.length; i++) {
        if (!ascii_is_letter(id.start[i]) && !ascii_is_digit(id.start[i]))
            return false;
    }
    client->game = (struct current_game){.aimed = NO_CELL, .hint = NO_CELL};
    memcpy(client->game.id, id.start, id.length);
    return true;
}

void client_begin(struct client *client)
{
    client->attached = client->game.id[0] == '\0' || client->game.revealed;
    client_ask(client, ASK_INFO, "INFO");
    client_ask(client, ASK_OPPONENTS, "OPPONENTS");
    if (!client->attached) {
        char line[sizeof "RESUME " + ID_LIMIT];
        snprintf(line, sizeof line, "RESUME %s", client->game.id);
        client_ask(client, ASK_RESUME, line);
    }
    client_ask_scores(client, PLAY_BATTLESHIP);
    client_ask_scores(client, PLAY_ROBOTS);
    client_send_order(client);
}

void client_redial(struct client *client)
{
    link_close(&client->link);
    client->attached = false;
    client->asked_count = 0;
    client->offer_count = 0;
    client->incoming = (struct ranking){0};
    client->redial_at = clock_now() + client->redial_delay;
    client->redial_delay = earlier(2 * client->redial_delay + FIRST_REDIAL, SLOWEST_REDIAL);
}

static void lose_connection(struct client *client, const char *problem)
{
    if (!client->lost)
        messages_add(&client->log, TONE_NOTICE, "Connection lost: %s", problem);
    client->lost = true;
    client_redial(client);
}

static void reconnect(struct client *client)
{
    if (!client->dialer.dialing && clock_now() >= client->redial_at)
        dialer_start(&client->dialer);
    if (!dialer_collect(&client->dialer, &client->link))
        return;
    if (client->link.socket < 0) {
        lose_connection(client, client->link.problem);
        return;
    }
    if (client->lost)
        messages_add(&client->log, TONE_NOTICE, "Connected again.");
    client->lost = false;
    client_begin(client);
}

static void take_line(struct client *client, struct text line)
{
    enum request request = client->asked[0];
    if (client->asked_count == 0) {
        lose_connection(client, "the server answered a question that was not asked");
    } else if (answer_kind(line) == ANSWER_ROW) {
        client_take_row(client, request, line);
    } else {
        client->heard_at = clock_now();
        memmove(client->asked, client->asked + 1,
                (size_t)--client->asked_count * sizeof client->asked[0]);
        if (client->asked_count == 0)
            client->redial_delay = 0;
        client_take_reply(client, request, line);
    }
}

bool client_awaits_player(const struct client *client)
{
    return client->order != ASK_NOTHING && client->order_is_for_room;
}

/* A connection can die without a word, and then only the lack of a whole reply shows it. */
static bool is_overdue(const struct client *client)
{
    micros due = client->heard_at;
    if (client_awaits_player(client) && client->asked[0] == client->order)
        due = client->order == ASK_NEW ? due + ROOM_WAIT_SECONDS * SECOND
                                       : client->game.view.clock_ends;
    return client->asked_count > 0 && clock_now() > due + PATIENCE;
}

/* The server says nothing unasked, not even that the other player has resigned. */
static bool needs_news(const struct client *client)
{
    const struct view *view = &client->game.view;
    return client->attached && client->asked_count == 0 && view->in_room &&
           !state_is_over(view->state) && clock_now() >= client->heard_at + SECOND;
}

void client_serve(struct client *client)
{
    if (client->link.socket < 0)
        reconnect(client);
    for (int i = 0; i < LINES_AT_A_TIME && client->link.socket >= 0; i++) {
        struct text line;
        enum link_status status = link_read_answer(&client->link, &line, 0);
        if (status == LINK_LINE)
            take_line(client, line);
        else if (status == LINK_CLOSED)
            lose_connection(client, client->link.problem);
        else
            break;
    }
    if (is_overdue(client))
        lose_connection(client, NO_ANSWER);
    if (needs_news(client))
        client_ask(client, ASK_NEWS, "STATUS");
}

bool client_is_busy(const struct client *client)
{
    for (int i = 0; i < client->asked_count; i++) {
        if (client->asked[i] == ASK_STATUS)
            return true;
    }
    return client->order != ASK_NOTHING || client->game.outdated;
}

void client_close(struct client *client)
{
    dialer_abandon(&client->dialer);
    link_close(&client->link);
}
