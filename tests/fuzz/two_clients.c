#include "tests/fuzz/two_clients.h"

#include "protocol/wire/framer.h"
#include "protocol/wire/wire.h"
#include "server/accounts/accounts.h"
#include "tests/fuzz/promises.h"

struct client {
    struct session session;
    int unanswered;
    bool has_played;
};

static void check_keys(struct text keys)
{
    while (keys.length > 0) {
        struct text value = text_take_word(&keys);
        HOLDS(text_take_until(&value, '=').length > 0 && value.length > 0);
        for (size_t i = 0; i < value.length; i++) {
            char c = value.start[i];
            HOLDS(ascii_is_letter(c) || ascii_is_digit(c) || strchr("_.,/:-", c));
        }
    }
}

static void check_replies(struct client *client)
{
    struct buffer *out = &client->session.reply.out;
    if (client->has_played) { /* which promises nothing to programs */
        buffer_free(out);
        return;
    }
    for (struct text rest = buffer_text(out); rest.length > 0;) {
        struct text line = text_take_line(&rest);
        for (size_t i = 0; i < line.length; i++)
            HOLDS(line.start[i] >= ' ' && line.start[i] <= '~');
        enum answer_kind kind = answer_kind(line);
        HOLDS(kind != ANSWER_FOREIGN);
        client->unanswered -= kind == ANSWER_OK || kind == ANSWER_ERR;
        if (kind == ANSWER_OK || kind == ANSWER_ROW)
            check_keys(answer_sentence(line));
    }
    buffer_free(out);
    HOLDS(client->unanswered == session_is_waiting(&client->session));
}

static void restart(struct client *client, struct referee *referee)
{
    session_start(&client->session, referee);
    client->unanswered = 0;
    client->has_played = false;
}

static void run(struct client *client, struct frame frame)
{
    check_replies(client);
    if (client->session.ended)
        restart(client, client->session.referee);
    /* If a line cannot be run now, the client leaves. */
    if (session_is_waiting(&client->session) && !client->session.reply.play) {
        session_end(&client->session);
        restart(client, client->session.referee);
    }
    client->unanswered += frame.kind != FRAME_LINE || text_without_comment(frame.text).length > 0;
    if (frame.kind == FRAME_LINE)
        commands_run(&client->session, frame.text);
    else
        commands_refuse_dropped_line(&client->session, frame.kind, frame.text);
    client->has_played |= client->session.reply.play;
    HOLDS(referee_commit(client->session.referee));
    check_replies(client);
    if (client->session.ended)
        restart(client, client->session.referee);
}

static struct text with_id(struct text line, const struct game_id *id)
{
    static char filled[LINE_LIMIT];
    if (!text_take(&line, '='))
        return line;
    snprintf(filled, sizeof filled, "%s %s", line.length > 0 ? text_quote(line).text : "RESUME",
             id->text);
    return text_of(filled);
}

static void run_all(struct referee *referee, struct client clients[2], struct text input)
{
    struct client *client = clients;
    struct game_id id = {"none"};
    struct framer framer = {0};
    char line[LINE_LIMIT];
    while (input.length > 0) {
        framer.wants_empty_lines = client->session.reply.play;
        struct frame frame = framer_next(&framer, line, &input);
        if (frame.kind == FRAME_NONE || frame.kind == FRAME_TELNET || frame.kind == FRAME_HANG_UP)
            continue;
        if (frame.kind == FRAME_TOO_LONG)
            frame.text = (struct text){line, LINE_LIMIT};
        if (text_take(&frame.text, '@'))
            client = &clients[client == clients];
        if (text_take(&frame.text, '+')) {
            referee->now += 50 * SECOND;
            commands_tick(referee);
        }
        while (text_take(&frame.text, '.')) /* for work that is done a share at a time */
            commands_tick(referee);
        run(client, (struct frame){frame.kind, with_id(frame.text, &id)});
        if (client->session.player.seat)
            id = client->session.player.seat->id;
    }
}

static void on_wake(void *context, struct session *session)
{
    (void)context;
    HOLDS((!session_is_waiting(session) || session->reply.human) && session->reply.out.length > 0);
}

static bool has_left(struct session *session)
{
    return session->number % 5 == 0;
}

static void each_session(void *clients, void (*visit)(void *argument, struct session *session),
                         void *argument)
{
    for (struct client *client = clients; client < (struct client *)clients + 2; client++) {
        bool was_waiting = session_is_waiting(&client->session);
        if (client->session.ended)
            continue;
        visit(argument, &client->session);
        client->unanswered += client->session.ended && !was_waiting; /* a farewell comes unasked */
    }
}

static void add_address(struct session *session, struct buffer *out)
{
    (void)session;
    buffer_add(out, "::1");
}

/* There is no file to read again. */
static bool reload(void *clients, struct refusal *why)
{
    (void)clients, (void)why;
    return true;
}

static void give_players_file(struct referee *referee)
{
    struct players_file file = players_file_parse(text_of("a a admin\nb b\nc c\n"));
    referee->settings.players_path = "players";
    referee->accounts.sorted = file.sorted;
    referee->accounts.count = file.count;
    referee->leagues.can_log_in = true;
}

static bool open_referee(struct referee *referee, const char *data_path)
{
    struct referee_settings settings = {.data_path = data_path,
                                        .opponents_folder = "tests/opponents",
                                        .game_ttl = 100 * SECOND,
                                        .move_time = 20 * SECOND,
                                        .max_games = data_path ? 12 : 3,
                                        .archive_limit = data_path ? 4 : 2};
    return referee_open(referee, &settings, 0);
}

static void serve(struct referee *referee, struct text input)
{
    if (text_take(&input, '!'))
        give_players_file(referee);
    struct client clients[2];
    commands_attach(
        referee, (struct transport){on_wake, has_left, each_session, add_address, reload, clients});
    for (size_t i = 0; i < COUNT_OF(clients); i++)
        restart(&clients[i], referee);
    run_all(referee, clients, input);
    for (size_t i = 0; i < COUNT_OF(clients); i++)
        session_end(&clients[i].session);
    HOLDS(referee_commit(referee));
    for (size_t i = 0; i < COUNT_OF(clients); i++)
        buffer_free(&clients[i].session.reply.out);
}

bool two_clients_run(const char *data_path, struct text input)
{
    static struct referee referee;
    bool is_open = open_referee(&referee, data_path);
    if (is_open)
        serve(&referee, input);
    referee_close(&referee);
    return is_open;
}
