/* Going on with a game that was left: RESUME, and what LOGIN finds waiting. */
#include "server/commands/internal.h"

void resume_seat(struct session *session, struct seat *seat)
{
    news_of_quitting(session);
    table_hold(&session->referee->table, &session->player, seat);
    saver_note_played(&session->referee->saver, seat);
    news_for_partner(seat, NEWS_OF_PARTNER);
    news_afresh(session);
}

/* A league's match that another connection still holds stays there, since its owner may only have
 * come to look. */
void resume_after_login(struct session *session)
{
    struct referee *referee = session->referee;
    if (session_has_running_game(session))
        return;
    struct seat *seat = leagues_find_abandoned(&referee->leagues, login_of(session));
    struct game_id id;
    if (seat) {
        resume_seat(session, seat);
        reply_say(&session->reply, "Your match against %s is still on. STATUS shows it.",
                  other_seat(seat)->name.text);
    } else if (session->reply.human && saver_find_latest(&referee->saver, login_of(session), &id) &&
               id.text[0] != '\0') {
        reply_say(&session->reply, "A game of yours is still on. To go on with it, type RESUME.");
    }
}

static bool find_latest(struct session *session, struct game_id *id, struct refusal *why)
{
    const struct name *login = login_of(session);
    if (login->text[0] == '\0')
        return REFUSE(why, ERR_SYNTAX, "RESUME needs the id that was shown as the game began%s",
                      session->referee->settings.players_path ? ", or a LOGIN" : "");
    if (!saver_find_latest(&session->referee->saver, login, id))
        return refuse_unreadable("games", why);
    return id->text[0] != '\0' ||
           REFUSE(why, ERR_UNKNOWN_ID, "no game of %s's is on; start a NEW one, or give an id",
                  login->text);
}

bool on_resume(struct session *session, const struct command *command, struct refusal *why)
{
    struct game_id id;
    session->was_slow = true;
    if (command->word.length == 0 && !find_latest(session, &id, why))
        return false;
    /* People paste the whole word from the reply to NEW. */
    struct text word = command->word;
    if (text_starts_with(word, "id="))
        text_skip(&word, strlen("id="));
    bool is_id = command->word.length == 0 || game_id_parse(word, &id);
    if (is_id && !saver_load_game(&session->referee->saver, &id))
        return REFUSE(why, ERR_STORAGE,
                      "the server cannot read that game just now; try again soon");
    struct seat *seat = is_id ? table_find(&session->referee->table, &id) : NULL;
    if (!login_allows(session, seat ? &seat->name : login_of(session), why))
        return false;
    if (!seat)
        return REFUSE(why, ERR_UNKNOWN_ID,
                      "no game has that id, or it was replaced or has expired");
    if (game_is_frozen(game_of(seat)))
        return REFUSE(why, ERR_DENIED,
                      "the other player cannot log in, so this match waits until the server has "
                      "its players file again");
    resume_seat(session, seat);
    memory_take_up(session, seat);
    reply_status(session, "resumed");
    return true;
}
