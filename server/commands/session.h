/* One client's conversation with the referee. It knows no socket. */
#ifndef SERVER_COMMANDS_SESSION_H
#define SERVER_COMMANDS_SESSION_H

#include "protocol/wire/command.h"
#include "server/commands/referee.h"
#include "server/opponents/adaptive.h"
#include "server/views/view.h"

/* What play mode has asked, so what a line may be the answer to. */
enum question { QUESTION_NONE, QUESTION_MENU, QUESTION_ROOM, QUESTION_DISCARD };

typedef void deferred_answer(struct session *session);

/* See deferred.h. */
struct deferred {
    struct timed timed;
    struct session *session;
    deferred_answer *answer;
};

struct watching {
    uint64_t match; /* 0 unless the latest command that waited was WATCH */
    uint64_t after;
};

/* What few sessions need. One in play mode always has it. */
struct extras {
    struct buffer config; /* the lines of CONFIG */
    unsigned config_lines;
    bool config_overflowed;

    struct name login; /* empty until LOGIN */
    unsigned failed_logins;
    struct deferred deferred;
    struct watching watching;
    struct name league; /* of a STANDINGS that waits */

    struct review *review; /* while REVIEW is worked out; else NULL */

    struct habits *habits;     /* from this connection's games against `adaptive`; or NULL */
    struct game_id remembered; /* the latest of those */
    struct habits_owner guest; /* the guest's memory that it has begun or shown an id of */

    enum question question;
    struct buffer asked_about; /* the line that would discard a running game */
    bool is_confirmed;         /* and is being run again */
    struct name name;          /* for games that are given none */
    struct game_id counted;    /* the latest game in the tally */
    unsigned won;
    unsigned lost;
};

struct session {
    struct referee *referee;
    struct player player;  /* the caller sets its quota, and session_end gives that back */
    struct reply reply;    /* the caller sends `reply.out`, and frees it in the end */
    struct extras *extras; /* or NULL */
    uint32_t number;       /* stands for this client in the log */
    bool was_slow : 1;     /* a command may have taken long; the caller clears this */
    bool is_deferred : 1;  /* a command waits for `extras->deferred` */
    bool awaits_round;     /* FIRE waits for the other player's shot */
    bool unsaved;          /* `reply.out` must wait for referee_commit; the caller clears this */
    bool ended;            /* takes no more lines; the connection is to close */
};

/* Checks, then acts and replies. It either writes an OK line, or begins to wait, or changes nothing
 * and refuses. */
typedef bool handler(struct session *session, const struct command *command, struct refusal *why);

/* Greets the client. */
void session_start(struct session *session, struct referee *referee);

/* A command is waiting for its reply. No line may be run until the transport's `wake`, but in
 * play mode. */
static inline bool session_is_waiting(const struct session *session)
{
    return session->player.waiter || session->awaits_round || session->is_deferred;
}

static inline bool session_is_watching(const struct session *session)
{
    return session->is_deferred && session->extras->watching.match != 0;
}

static inline struct session *session_of(struct player *player)
{
    return OWNER_OF(player, struct session, player);
}

/* Of the session's own game. */
static inline struct view session_view(struct session *session)
{
    return (struct view){&session->reply, &session->referee->table, session->player.seat};
}

static inline bool session_check_game(const struct session *session, struct refusal *why)
{
    return session->player.seat ||
           REFUSE(why, ERR_NO_GAME,
                  "this connection has no game; type NEW battleship, NEW robots or RESUME ID");
}

/* The last check before any change: ERR_STORAGE while commits fail. */
static inline bool session_check_storage(const struct session *session, struct refusal *why)
{
    return !session->referee->saver.is_failing ||
           REFUSE(why, ERR_STORAGE,
                  "the server cannot save games just now, so nothing can change; try again soon");
}

/* After a transaction of the handler's own: ERR_STORAGE unless it was `written`. If it was, the
 * change has been made, and the reply waits until a restart is sure to find it. */
static inline bool session_check_written(struct session *session, bool written, struct refusal *why)
{
    session->unsaved |= written && saver_note_transaction(&session->referee->saver);
    return written ||
           REFUSE(why, ERR_STORAGE, "the server cannot save that just now; try again soon");
}

/* Holds the session's replies back if `seat`, which may be NULL, is of a game with changes that are
 * not stored. */
static inline void session_hold_replies(struct session *session, const struct seat *seat)
{
    session->unsaved |= seat && saver_has_changes_to(&session->referee->saver, game_of(seat));
}

/* Makes them, if it has none yet. NULL is a refusal. */
struct extras *session_extras(struct session *session, struct refusal *why);

/* The memory that it has beyond its own struct and its game. */
size_t session_bytes_held(const struct session *session);

static inline bool session_has_running_game(const struct session *session)
{
    return session->player.seat && !record_is_over(record_of(session->player.seat));
}

/* Ends the wait of a deferred command, with no reply. Harmless if there is none. */
void session_stop_deferring(struct session *session);

/* The client has closed its side, which ends a wait in a room. */
void session_note_eof(struct session *session);

/* Lets go of the game, which stays resumable. Harmless if the session has ended already. */
void session_end(struct session *session);

/* Writes an ERR, and counts it. */
void session_refuse(struct session *session, const struct refusal *why);

static inline void session_count_refusal(const struct session *session, enum limit limit)
{
    session->referee->counters.refusals[limit]++;
}

/* As REFUSE, where a limit is the cause. */
#define REFUSE_AT_LIMIT(session, limit, ...)                                                       \
    (session_count_refusal(session, limit), REFUSE(__VA_ARGS__))

/* Ends the session with a last, unasked ERR. */
void session_dismiss(struct session *session, const struct refusal *why);

/* Likewise with ERR_IDLE or ERR_SHUTDOWN, saying how its game can go on. */
void session_say_goodbye(struct session *session, enum error_code code);

#endif
