/* What an admin does about players: kicking and barring them, and reading their file again. */
#include "server/commands/internal.h"

void admin_confirm_in(struct session *session, const struct league *league, const char *word,
                      const char *key, const char *value)
{
    log_line(LEVEL_INFO, "admin %s: %s %s%s%s", login_of(session)->text, word,
             value[0] != '\0' ? value : "a client", league ? " in league " : "",
             league ? league->name.text : "");
    if (session->reply.play)
        reply_say(&session->reply, "Done: %s %s.", word, value);
    reply_ok(&session->reply, word);
    reply_text(&session->reply, key, value);
}

void admin_confirm(struct session *session, const char *word, const char *key, const char *value)
{
    admin_confirm_in(session, NULL, word, key, value);
}

struct kicking {
    const struct session *admin;
    const struct command_options *whom; /* It has a name, or a client's number. */
    const char *sentence;
    uint64_t count;
};

static void kick_if_meant(void *context, struct session *session)
{
    struct kicking *kick = context;
    const struct name *name = &kick->whom->player;
    bool is_meant =
        kick->whom->given & OPTION_CLIENT
            ? session->number == kick->whom->client
            : names_match(login_of(session), name) || names_match(login_name_in_use(session), name);
    if (!is_meant || session == kick->admin)
        return;
    login_kick(session, kick->sentence);
    kick->count++;
}

static void kick_and_confirm(struct session *session, const struct command_options *whom,
                             const char *word, const char *sentence)
{
    const struct transport *transport = &session->referee->transport;
    struct kicking kick = {session, whom, sentence, 0};
    transport->each_session(transport->context, kick_if_meant, &kick);
    admin_confirm(session, word, "name", whom->player.text);
    reply_number(&session->reply, "count", kick.count);
    reply_end(&session->reply);
}

static bool set_barred(struct session *session, const struct command_options *whom, bool barred,
                       struct refusal *why)
{
    struct accounts *accounts = &session->referee->accounts;
    const struct name *name = &whom->player;
    bool was_barred = accounts_is_barred(accounts, name);
    if (!was_barred && !accounts_find(accounts, name))
        return REFUSE(why, ERR_UNKNOWN_ID, "no player of that name is in the players file");
    if (names_match(name, login_of(session)))
        return REFUSE(why, ERR_DENIED, "that is your own name");
    if (!session_check_storage(session, why))
        return false;
    if (!accounts_set_barred(accounts, name, true))
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    bool stored = session_check_written(
        session, league_rows_set_barred(session->referee->saver.store, name, barred), why);
    accounts_set_barred(accounts, name, stored ? barred : was_barred);
    if (!stored)
        return false;
    if (barred) {
        kick_and_confirm(session, whom, "barred", "the organiser has barred you from this server");
    } else {
        admin_confirm(session, "unbarred", "name", name->text);
        reply_end(&session->reply);
    }
    leagues_set_barred(&session->referee->leagues, name, barred);
    return true;
}

bool admin_kick(struct session *session, const struct command_options *whom, struct refusal *why)
{
    (void)why;
    kick_and_confirm(session, whom, "kicked", "the organiser has closed this connection");
    return true;
}

bool admin_bar(struct session *session, const struct command_options *whom, struct refusal *why)
{
    return set_barred(session, whom, true, why);
}

bool admin_unbar(struct session *session, const struct command_options *whom, struct refusal *why)
{
    return set_barred(session, whom, false, why);
}

/* If the admin's own key has changed, the reload has ended this session, and ERR kicked is the
 * whole answer. */
bool admin_reload(struct session *session, const struct command_options *options,
                  struct refusal *why)
{
    (void)options;
    struct referee *referee = session->referee;
    bool done = referee->transport.reload(referee->transport.context, why);
    if (session->ended)
        return true;
    if (!done)
        return false;
    session_hold_until_stored(session);
    reply_say(&session->reply, "The players file has %zu names.", referee->accounts.count);
    reply_ok(&session->reply, "reloaded");
    reply_number(&session->reply, "players", referee->accounts.count);
    reply_end(&session->reply);
    return true;
}
