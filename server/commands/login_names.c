#include "server/commands/login_names.h"

const struct name *login_of(const struct session *session)
{
    static const struct name nobody;
    return session->extras ? &session->extras->login : &nobody;
}

bool login_is_admin(const struct session *session)
{
    const struct account *account = accounts_find(&session->referee->accounts, login_of(session));
    return account && account->is_admin;
}

bool login_allows(const struct session *session, const struct name *name, struct refusal *why)
{
    const struct referee *referee = session->referee;
    const struct name *login = login_of(session);
    if (referee->settings.require_login && login->text[0] == '\0')
        return REFUSE(why, ERR_DENIED, "this server is for its own players; first LOGIN NAME KEY");
    if (accounts_find(&referee->accounts, name) && !referee->settings.players_path)
        return REFUSE(
            why, ERR_DENIED,
            "the name %s has an owner, and is closed until the server has its players file again",
            name->text);
    if (accounts_find(&referee->accounts, name) && !names_match(name, login))
        return REFUSE(why, ERR_DENIED, "the name %s has an owner; first LOGIN %s KEY", name->text,
                      name->text);
    return true;
}

const struct name *login_name_in_use(const struct session *session)
{
    if (session->player.waiter)
        return &session->player.waiter->request.name;
    return session_has_running_game(session) ? &session->player.seat->name : login_of(session);
}
