/* One client's session: its beginning and its end, the checks that many handlers share, the names
 * that it may use, and its commands that wait. */
#include "server/commands/internal.h"

#include <stdlib.h>

void session_start(struct session *session, struct referee *referee)
{
    *session = (struct session){.referee = referee, .reply.human = true};
    session->number = (uint32_t)++referee->sessions_ever;
    referee->sessions++;
    /* Nothing is known of the client yet, and CR LF looks right in all of them. */
    session->reply.wants_crlf = true;
    reply_say_wrapped(&session->reply, "Welcome to Gridfire. Type PLAY; or %s or HELP.",
                      games_listed("NEW ", ", ", ", ").text);
    session->reply.wants_crlf = false;
}

struct extras *session_extras(struct session *session, struct refusal *why)
{
    if (session->extras)
        return session->extras;
    session->extras = calloc(1, sizeof *session->extras);
    if (!session->extras) {
        refusal_set(why, ERR_BUSY, SHORT_OF_MEMORY);
        return NULL;
    }
    list_init(&session->extras->deferred.timed.node);
    list_init(&session->extras->news.timed.node);
    list_init(&session->extras->typing.untold.node);
    return session->extras;
}

void session_stop_deferring(struct session *session)
{
    if (session->is_deferred)
        list_remove(&session->extras->deferred.timed.node);
    session->is_deferred = false;
}

static void free_extras(struct session *session)
{
    if (!session->extras)
        return;
    list_remove(&session->extras->news.timed.node);
    list_remove(&session->extras->typing.untold.node);
    buffer_free(&session->extras->config);
    buffer_free(&session->extras->asked_about);
    free(session->extras->review);
    free(session->extras->habits);
    free(session->extras);
    session->extras = NULL;
}

size_t session_bytes_held(const struct session *session)
{
    const struct extras *extras = session->extras;
    size_t bytes = session->reply.out.capacity;
    if (!extras)
        return bytes;
    return bytes + sizeof *extras + extras->config.capacity + extras->asked_about.capacity +
           (extras->review ? sizeof *extras->review : 0) +
           (extras->habits ? sizeof *extras->habits : 0);
}

void session_note_eof(struct session *session)
{
    rooms_give_up(&session->referee->rooms, &session->player);
}

void session_end(struct session *session)
{
    if (session->ended)
        return;
    reply_hide_typing(&session->reply, false);
    rooms_leave(&session->player);
    session->awaits_round = false;
    session_stop_deferring(session);
    table_let_go(&session->referee->table, &session->player);
    quota_give_back(&session->player.quota, RESOURCE_CONNECTIONS);
    free_extras(session);
    session->referee->sessions--;
    session->ended = true;
}

void session_refuse(struct session *session, const struct refusal *why)
{
    session->referee->counters.errors[why->code]++;
    reply_error(&session->reply, why);
}

void session_dismiss(struct session *session, const struct refusal *why)
{
    if (!session->ended)
        session_refuse(session, why);
    session_end(session);
}

/* The sentence with an id is kept within 80 columns, so that the id can be copied in one piece. */
void session_say_goodbye(struct session *session, enum error_code code)
{
    const char *cause = code == ERR_IDLE ? "nothing came for too long" : "the server is stopping";
    struct refusal why;
    if (!session_has_running_game(session))
        refusal_set(&why, code, "%s; connect again %s", cause,
                    code == ERR_IDLE ? "to play" : "later");
    else if (code == ERR_SHUTDOWN && !session->referee->settings.data_path)
        refusal_set(&why, code, "%s, and keeps no games; connect again later for a new one", cause);
    else
        refusal_set(&why, code, "%s; within %s, RESUME %s",
                    code == ERR_IDLE ? "silent too long" : "server stopping",
                    time_to_resume(session).text, session->player.seat->id.text);
    session_dismiss(session, &why);
}

/* ---- Its game ---- */

struct view view_of(struct session *session, const struct seat *seat)
{
    const struct game *game = game_of(seat);
    struct view view = {&session->reply, &game->record, seat->side, game->spellings[seat->side],
                        .opponent = game_opponent_name(game)};
    if (!game->match)
        return view;
    view.enemy_name = other_seat(seat)->name.text;
    view.league = game_is_in_league(game) ? game->match->room.text : NULL;
    view.match_number = game->match->number;
    view.seconds_left = table_time_left(&session->referee->table, game);
    return view;
}

struct time_span time_to_resume(const struct session *session)
{
    const struct table *table = &session->referee->table;
    const struct game *game = game_of(session->player.seat);
    micros time = table->settings.game_ttl;
    if (game->match && !record_is_over(&game->record))
        time = earlier(time, table_time_left(table, game) * SECOND);
    return time_span_of(time);
}

bool session_check_game(const struct session *session, struct refusal *why)
{
    return session->player.seat ||
           REFUSE(why, ERR_NO_GAME, "you have no game; type %s or RESUME ID",
                  games_listed("NEW ", ", ", ", ").text);
}

bool session_check_running(const struct session *session, struct refusal *why)
{
    return session_check_game(session, why) &&
           (session_has_running_game(session) ||
            REFUSE(why, ERR_GAME_OVER, "the game is over; NEW %s starts another",
                   record_of(session->player.seat)->rules.kind->name));
}

/* ---- The store ---- */

bool session_check_storage(const struct session *session, struct refusal *why)
{
    return !session->referee->saver.is_failing ||
           REFUSE(why, ERR_STORAGE,
                  "the server cannot save games just now, so nothing can change; try again soon");
}

bool session_check_written(struct session *session, bool written, struct refusal *why)
{
    session->unsaved |= written && saver_note_transaction(&session->referee->saver);
    return written ||
           REFUSE(why, ERR_STORAGE, "the server cannot save that just now; try again soon");
}

void session_hold_until_stored(struct session *session)
{
    session->unsaved |= session->referee->settings.data_path != NULL;
    session->was_slow = true;
}

bool session_catch_up(struct session *session, struct refusal *why)
{
    session_hold_until_stored(session);
    if (!session->referee->saver.has_new_scores || referee_commit(session->referee))
        return true;
    session->unsaved = session->reply.out.length > 0;
    return REFUSE(why, ERR_STORAGE, "the server cannot save its matches just now; try again soon");
}

bool refuse_unreadable(const char *what, struct refusal *why)
{
    return REFUSE(why, ERR_STORAGE, "the server cannot read its %s just now; try again soon", what);
}

struct seat *session_find_seat(struct session *session, struct text id, struct refusal *why)
{
    struct referee *referee = session->referee;
    struct game_id parsed;
    bool is_unsaved = false;
    bool is_id = game_id_parse(id, &parsed);
    struct seat *seat = is_id ? table_find_any(&referee->table, &parsed) : NULL;
    if (seat) {
        game_retain(game_of(seat));
        session_hold_replies(session, seat);
    } else if (is_id && !saver_find(&referee->saver, &parsed, &seat, &is_unsaved)) {
        refuse_unreadable("games", why);
        return NULL;
    }
    session->unsaved |= is_unsaved;
    if (!seat)
        refusal_set(why, ERR_UNKNOWN_ID, "no game has that id, or it has left the archive");
    return seat;
}

/* ---- The names that it may use ---- */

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

/* ---- Commands that wait ---- */

enum { SPECTATORS_AT_A_TIME = 32 };

static struct timed *defer(struct session *session, deferred_answer *answer)
{
    struct deferred *deferred = &session->extras->deferred;
    deferred->session = session;
    deferred->answer = answer;
    session->is_deferred = true;
    return &deferred->timed;
}

void defer_until(struct session *session, micros moment, deferred_answer *answer)
{
    session->extras->watching.match = 0;
    timed_schedule(&session->referee->deferred, defer(session, answer), moment);
}

/* These have a queue of their own, so that a crowd of them does not hold up the commands that wait
 * for a moment. */
void defer_next_slice(struct session *session, deferred_answer *answer)
{
    session->extras->watching.match = 0;
    list_append(&session->referee->sliced, &defer(session, answer)->node);
}

void defer_until_round(struct session *session, struct match *match, deferred_answer *answer)
{
    list_append(&match->spectators, &defer(session, answer)->node);
}

static void answer_first(struct list *queue)
{
    struct deferred *due = OWNER_OF(timed_first(queue), struct deferred, timed);
    session_stop_deferring(due->session);
    due->answer(due->session);
}

/* Only one command that has waited for a moment is answered, since it may be for the standings of a
 * large league. */
void deferred_tick(struct referee *referee)
{
    if (timed_next_deadline(&referee->deferred) <= referee->now)
        answer_first(&referee->deferred);
    if (!list_is_empty(&referee->sliced))
        answer_first(&referee->sliced);
    for (int i = 0; i < SPECTATORS_AT_A_TIME && !list_is_empty(&referee->spectators); i++)
        answer_first(&referee->spectators);
}
