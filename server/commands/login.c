/* LOGIN, and the players file that it is checked against. */
#include "server/commands/internal.h"

#include <stdlib.h>

/* The refusal quotes nothing, since any word of the line may be a key. */
bool parse_login(struct text *rest, struct command *command, struct refusal *why)
{
    command->word = text_take_word(rest);
    command->key = text_take_word(rest);
    return (command->key.length > 0 && rest->length == 0) ||
           REFUSE(why, ERR_SYNTAX, "give LOGIN NAME KEY; to be asked for the key, first type PLAY");
}

static bool deny(const struct session *session, struct refusal *why)
{
    return REFUSE(why, ERR_DENIED, "%s",
                  session->referee->settings.players_path
                      ? "that is not a player's name and key; ask the organiser for yours"
                      : "this server has no players file, so nobody logs in; just add name=WHO");
}

static void answer_failure(struct session *session)
{
    struct refusal why;
    deny(session, &why);
    answers_finish(session, &why);
}

static bool fail(struct session *session, const struct name *name, struct refusal *why)
{
    struct referee *referee = session->referee;
    micros delay = login_failures_add(&referee->login_failures, name,
                                      &session->extras->failed_logins, referee->now);
    log_throttled(LEVEL_WARNING, "a LOGIN failed (client %u)", session->number);
    if (delay == 0)
        return deny(session, why);
    defer_until(session, referee->now + delay, answer_failure);
    return true;
}

bool on_login(struct session *session, const struct command *command, struct refusal *why)
{
    struct referee *referee = session->referee;
    struct name name = {{0}};
    if (!session_extras(session, why))
        return false;
    if (!text_to_name(command->word, &name))
        name = (struct name){{0}};
    if (!accounts_check(&referee->accounts, &name, command->key))
        return fail(session, &name, why);
    if (accounts_is_barred(&referee->accounts, &name))
        return REFUSE(why, ERR_DENIED, "the organiser has barred you from this server");
    if (login_of(session)->text[0] != '\0' && !names_match(login_of(session), &name)) {
        news_of_quitting(session);
        table_let_go(&referee->table, &session->player);
    }
    session->extras->login = session->extras->name = name;
    reply_say(&session->reply, "Hello, %s. Your games are now played in your name.", name.text);
    resume_after_login(session);
    reply_ok(&session->reply, "login");
    reply_text(&session->reply, "name", name.text);
    reply_end(&session->reply);
    return true;
}

void login_kick(struct session *session, const char *sentence)
{
    struct refusal why;
    refusal_set(&why, ERR_KICKED, "%s", sentence);
    session_dismiss(session, &why);
    answers_finish(session, NULL);
}

/* Closes a session whose key or name the new players file no longer allows. */
static void recheck_session(void *before, struct session *session)
{
    const struct accounts *now = &session->referee->accounts;
    const struct name *login = login_of(session);
    const struct name *in_use = login_name_in_use(session);
    if (login->text[0] != '\0' &&
        !account_has_same_key(accounts_find(before, login), accounts_find(now, login)))
        login_kick(session, "your key is no longer valid; ask the organiser");
    else if (accounts_find(now, in_use) && !names_match(in_use, login))
        login_kick(session, "your name now has an owner; connect again, and LOGIN if it is you");
}

static void tell_problem(const char *path, const struct players_file *file, bool is_serving,
                         struct refusal *why)
{
    const char *outcome = is_serving ? "; the players stay as they were" : "";
    if (file->line > 0) {
        log_line(LEVEL_ERROR, "%s:%d: %s%s", path, file->line, file->problem, outcome);
        refusal_set(why, ERR_BAD_CONFIG, "line %d of the players file: %s%s", file->line,
                    file->problem, outcome);
    } else {
        log_line(LEVEL_ERROR, "%s: %s%s", path, file->problem, outcome);
        refusal_set(why, ERR_BAD_CONFIG, "the players file: %s%s", file->problem, outcome);
    }
}

bool login_read_players(struct referee *referee, struct refusal *why)
{
    const char *path = referee->settings.players_path;
    bool is_serving = referee->transport.each_session != NULL;
    struct accounts before = referee->accounts;
    struct players_file file = players_file_read(path);
    /* A file that has become empty may be in the middle of being written. */
    if (!file.problem && file.count == 0 && before.count > 0 && is_serving)
        file = (struct players_file){.problem = "it lists no player"};
    if (file.problem) {
        tell_problem(path, &file, is_serving, why);
        free(file.sorted);
        return false;
    }
    if (file.is_exposed)
        log_line(LEVEL_WARNING, "others can read the keys in %s; run chmod 600 on it", path);
    log_line(LEVEL_INFO, "read %zu players from %s", file.count, path);
    referee->accounts.sorted = file.sorted;
    referee->accounts.count = file.count;
    referee->leagues.listed_players = 0;
    for (size_t i = 0; i < file.count; i++)
        referee->leagues.listed_players += !file.sorted[i].is_admin;
    saver_note_owners(&referee->saver);
    if (is_serving)
        referee->transport.each_session(referee->transport.context, recheck_session, &before);
    free(before.sorted);
    return true;
}
