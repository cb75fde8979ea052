#include "server/commands/records.h"

#include "server/views/battleship_replies.h"
#include "server/views/lists.h"
#include "server/views/replies.h"

static bool refuse_unreadable(const char *what, struct refusal *why)
{
    return REFUSE(why, ERR_STORAGE, "the server cannot read its %s just now; try again soon", what);
}

bool records_find_seat(struct session *session, struct text word, struct seat **seat,
                       struct refusal *why)
{
    struct referee *referee = session->referee;
    struct game_id id;
    bool is_unsaved = false;
    bool is_id = game_id_parse(word, &id);
    *seat = is_id ? index_find(&referee->table.index, &id) : NULL;
    if (*seat) {
        game_retain(game_of(*seat));
        session_hold_replies(session, *seat);
    } else if (is_id && !saver_find(&referee->saver, &id, seat, &is_unsaved)) {
        return refuse_unreadable("games", why);
    }
    session->unsaved |= is_unsaved;
    return *seat || REFUSE(why, ERR_UNKNOWN_ID,
                           "no game has that id, or it has left the archive; give the id from the "
                           "reply to NEW");
}

bool on_history(struct session *session, const struct command *command, struct refusal *why)
{
    struct view view = session_view(session);
    struct seat *other = NULL;
    session->was_slow = true;
    if (command->word.length > 0 ? !records_find_seat(session, command->word, &other, why)
                                 : !session_check_game(session, why))
        return false;
    view.seat = other ? other : view.seat;
    reply_history(&view);
    if (other)
        game_release(game_of(other));
    return true;
}

static bool check_export(const struct seat *seat, struct refusal *why)
{
    const struct record *record = record_of(seat);
    if (record->kind != KIND_BATTLESHIP)
        return REFUSE(why, ERR_WRONG_GAME, "that game is Robot World; only Battleship has a fleet");
    if (!record_is_over(record))
        return REFUSE(why, ERR_HIDDEN, "that game is still running; export it once it is over");
    if (fleet_unplaced(record_rules(record), &record->battleship.boards[seat->side].fleet) != 0)
        return REFUSE(why, ERR_NOT_READY, "%s, so there is no fleet to export",
                      record->battleship.practice ? "that game was practice"
                                                  : "that game ended before all ships were placed");
    return true;
}

bool on_export(struct session *session, const struct command *command, struct refusal *why)
{
    struct seat *seat = NULL;
    session->was_slow = true;
    if (!records_find_seat(session, command->word, &seat, why))
        return false;
    bool allowed = check_export(seat, why);
    if (allowed)
        battleship_reply_export(&(struct view){&session->reply, &session->referee->table, seat});
    game_release(game_of(seat));
    return allowed;
}

/* Commits early if there are scores or results that the reader would miss. */
static struct store *store_to_list(struct session *session)
{
    session->was_slow = true;
    if (session->referee->saver.has_new_scores)
        referee_commit(session->referee);
    return session->referee->saver.store;
}

bool on_scores(struct session *session, const struct command *command, struct refusal *why)
{
    enum game_kind kind = kind_find(command->word);
    if (kind == KIND_COUNT)
        return REFUSE(why, ERR_UNKNOWN_GAME,
                      "'%s' is not a game; type SCORES battleship or SCORES robots",
                      text_quote(command->word).text);
    return reply_scores(&session->reply, store_to_list(session), &command->options.rules.rules,
                        (int)command->options.limit) ||
           refuse_unreadable("scores", why);
}

bool on_results(struct session *session, const struct command *command, struct refusal *why)
{
    return reply_results(&session->reply, store_to_list(session), command->options.room.text,
                         (int)command->options.limit) ||
           refuse_unreadable("results", why);
}
