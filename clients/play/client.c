#include "clients/play/client.h"

#include "protocol/wire/wire.h"

#include <stdio.h>

/* So that a server that never stops talking cannot starve the keyboard. */
enum { LINES_AT_A_TIME = 1000 };

static void ask_opening_questions(struct client *client)
{
    /* A finished game can still be reviewed, which another program's quitting must not spoil. */
    bool resumes = client->game.id[0] != '\0' && (!client->game.revealed || client->shares_server);
    client->attached = !resumes && !client_has_key(client);
    if (client->config.path)
        client_send_config(client);
    client_ask(client, ASK_INFO, "INFO");
    client_ask(client, ASK_OPPONENTS, "OPPONENTS");
    if (resumes) {
        char line[sizeof "RESUME " + ID_LIMIT];
        snprintf(line, sizeof line, "RESUME %s", client->game.id);
        client_ask(client, ASK_RESUME, line);
    } else if (client_has_key(client)) {
        client_ask(client, ASK_MATCH, "STATUS");
    }
    client_ask_scores(client, PLAY_BATTLESHIP);
    client_ask_scores(client, PLAY_ROBOTS);
    client_send_action(client);
}

/* Nothing follows LOGIN until it is answered: after a denial, a NEW would start a guest's game. */
void client_begin(struct client *client)
{
    if (!client_has_key(client)) {
        ask_opening_questions(client);
        return;
    }
    char line[sizeof "LOGIN  " + NAME_LIMIT + KEY_LIMIT];
    snprintf(line, sizeof line, "LOGIN %s %s", client->credentials.name.text,
             client->credentials.key);
    client_ask(client, ASK_LOGIN, line);
}

static void lose_connection(struct client *client, const char *problem)
{
    const char *kick = strstr(problem, "ERR kicked ");
    if (kick)
        messages_add(&client->dismissal, TONE_BAD, "disconnected by the server: %s",
                     answer_sentence(text_of(kick)).start);
    if (!client->lost && !client->shares_server)
        messages_add(&client->log, TONE_NOTICE, "Connection lost: %s", problem);
    client->lost = true;
    client_reconnect_later(client);
}

static void reconnect(struct client *client)
{
    if (!client->connector.attempt.running && clock_now() >= client->reconnect_at)
        connector_start(&client->connector);
    if (!connector_collect(&client->connector, &client->link))
        return;
    if (client->link.socket < 0) {
        lose_connection(client, client->link.problem);
        return;
    }
    if (client->lost && !client->shares_server)
        messages_add(&client->log, TONE_NOTICE, "Connected again.");
    client->lost = false;
    client_begin(client);
}

static void forget_oldest_request(struct client *client)
{
    client->heard_at = clock_now();
    memmove(client->asked, client->asked + 1,
            (size_t)--client->asked_count * sizeof client->asked[0]);
}

/* Only a denial is quoted, and never the name: with a file's words swapped, that is the key. */
static void take_login(struct client *client, struct text reply)
{
    forget_oldest_request(client);
    if (answer_kind(reply) == ANSWER_OK) {
        client->choices.player = value_as_name(reply, "name");
        ask_opening_questions(client);
        return;
    }
    struct text why = text_is(answer_word(reply), "denied")
                          ? answer_sentence(reply)
                          : text_of("this server does not take LOGIN");
    if (!text_is(answer_word(reply), "busy"))
        messages_add(&client->dismissal, TONE_BAD, "cannot log in: %.*s", (int)why.length,
                     why.start);
    client_reconnect_later(client);
}

static void take_line(struct client *client, struct text line)
{
    enum request request = client->asked[0];
    if (client->asked_count == 0) {
        lose_connection(client, "the server answered a question that was not asked");
    } else if (answer_kind(line) == ANSWER_ROW) {
        client_take_row(client, request, line);
    } else if (request == ASK_LOGIN) {
        take_login(client, line);
    } else if (request == ASK_CONFIG && answer_kind(line) == ANSWER_ERR) {
        buffer_append(&client->config_refusal, line.start, line.length);
        client_reconnect_later(client);
    } else if (request == ASK_CONFIG && --client->config_unanswered > 0) {
        client->heard_at = clock_now();
    } else {
        forget_oldest_request(client);
        if (client->asked_count == 0)
            client->reconnect_delay = 0;
        client_take_reply(client, request, line);
    }
}

/* A connection can die without a word, and then only the lack of a whole reply shows it. */
static bool is_overdue(const struct client *client)
{
    micros due = client->heard_at;
    if (client_awaits_player(client) && client->asked[0] == client->action)
        due = client->action == ASK_NEW ? due + ROOM_WAIT_SECONDS * SECOND
                                        : client->game.view.clock_ends;
    return client->asked_count > 0 && clock_now() > due + reply_milliseconds() * MILLISECOND;
}

/* The server says nothing unasked, not even that the other player has resigned. */
static bool needs_poll(const struct client *client)
{
    const struct game_view *view = &client->game.view;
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
    if (needs_poll(client))
        client_ask(client, ASK_POLL, "STATUS");
}

void client_close(struct client *client)
{
    connector_abandon(&client->connector);
    link_close(&client->link);
    config_upload_free(&client->config);
    buffer_free(&client->config_refusal);
}
