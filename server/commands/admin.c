#include "server/commands/admin.h"

#include "server/commands/admin_lists.h"
#include "server/commands/join_league.h"
#include "server/commands/login.h"
#include "server/os/os.h"
#include "server/store/store.h"

static void confirm(struct session *session, const char *word, const char *key, const char *value)
{
    log_line(LEVEL_INFO, "admin %s: %s %s", login_of(session)->text, word,
             value[0] != '\0' ? value : "a client");
    if (session->reply.play)
        reply_say(&session->reply, "Done: %s %s.", word, value);
    reply_ok(&session->reply, word);
    reply_text(&session->reply, key, value);
}

struct kick {
    const struct session *admin;
    const struct command_options *whom; /* a name, or a client's number */
    const char *sentence;
    uint64_t count;
};

static void kick_if_meant(void *context, struct session *session)
{
    struct kick *kick = context;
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
    struct kick kick = {session, whom, sentence, 0};
    transport->each_session(transport->context, kick_if_meant, &kick);
    confirm(session, word, "name", whom->player.text);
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
    if (stored && barred) {
        kick_and_confirm(session, whom, "barred", "the organiser has barred you from this server");
    } else if (stored) {
        confirm(session, "unbarred", "name", name->text);
        reply_end(&session->reply);
    }
    return stored;
}

/* They can be changed until someone has been paired. */
static bool may_set_rules(const struct session *session, const struct command_options *options,
                          struct refusal *why)
{
    const struct league *league = leagues_find(&session->referee->leagues, &options->room);
    return rules_check_layout(&options->rules.rules, why) &&
           (!league || league->entrant_count == 0 || league_check_rules(session, options, why));
}

/* Rules that a player has chosen merely by waiting give way to the admin's. */
static const struct rules *rules_to_fix(const struct league *league,
                                        const struct command_options *options)
{
    if (options->rules.spelling.keys != 0)
        return &options->rules.rules;
    return league->has_set_rules || league->entrant_count > 0 ? &league->rules : &classic_rules;
}

/* Only a pause makes a league, so that its players can gather; otherwise it is a slip. */
static bool set_state(struct session *session, const struct command_options *options,
                      enum league_state state, struct refusal *why)
{
    static const char *const words[LEAGUE_STATE_COUNT] = {"resumed", "paused", "closed"};
    struct referee *referee = session->referee;
    const struct name *name = &options->room;
    if (options->rules.spelling.keys != 0 && !may_set_rules(session, options, why))
        return false;
    struct league *league = state == LEAGUE_PAUSED ? leagues_find_or_add(&referee->leagues, name)
                                                   : leagues_find(&referee->leagues, name);
    if (!league && state == LEAGUE_PAUSED)
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    if (!league)
        return REFUSE(why, ERR_UNKNOWN_ID, "there is no such league; LEAGUES lists them");
    const struct rules *rules =
        state == LEAGUE_PAUSED || league->has_set_rules ? rules_to_fix(league, options) : NULL;
    if (!session_check_storage(session, why) ||
        !session_check_written(
            session, league_rows_set_state(referee->saver.store, name, state, rules), why))
        return false;
    if (rules)
        league_fix_rules(league, rules);
    leagues_set_state(&referee->leagues, league, state);
    if (state == LEAGUE_CLOSED)
        league_send_home(league);
    confirm(session, words[state], "league", name->text);
    reply_end(&session->reply);
    return true;
}

bool on_admin(struct session *session, const struct command *command, struct refusal *why)
{
    const struct command_options *options = &command->options;
    if (!login_is_admin(session))
        return REFUSE(why, ERR_DENIED, "that is for the organiser; first LOGIN as an admin");
    session->was_slow = true;
    switch (command->action) {
    case ADMIN_CONNECTIONS:
        return admin_list_connections(session, options, why);
    case ADMIN_GAMES:
        return admin_list_games(session, options, why);
    case ADMIN_KICK:
        kick_and_confirm(session, options, "kicked", "the organiser has closed this connection");
        return true;
    case ADMIN_BAR:
    case ADMIN_UNBAR:
        return set_barred(session, options, command->action == ADMIN_BAR, why);
    case ADMIN_PAUSE:
        return set_state(session, options, LEAGUE_PAUSED, why);
    case ADMIN_RESUME:
        return set_state(session, options, LEAGUE_OPEN, why);
    case ADMIN_CLOSE:
        break;
    }
    return set_state(session, options, LEAGUE_CLOSED, why);
}
