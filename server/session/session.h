/* One client's conversation with the referee: lines in, replies out. It knows no socket. */
#ifndef SERVER_SESSION_SESSION_H
#define SERVER_SESSION_SESSION_H

#include "protocol/wire/command.h"
#include "protocol/wire/reply.h"
#include "server/session/referee.h"

struct session {
    struct referee *referee;
    struct game *game;     /* or NULL; the table of games owns it */
    struct waiter *waiter; /* while NEW waits in a room; else NULL */
    struct quota
        *quota; /* of its address, or NULL; the caller sets it, and session_end gives it back */
    struct reply reply; /* the caller sends `reply.out`, and frees it in the end */
    uint32_t number;    /* stands for this client in the log */
    bool was_slow;      /* a command may have taken long; the caller clears this */
    bool awaits_round;  /* FIRE waits for the other player's shot */
    bool unsaved;       /* `reply.out` must wait for referee_commit; the caller clears this */
    bool ended;         /* takes no more lines; the connection is to close */
};

/* Greets the client. */
void session_start(struct session *session, struct referee *referee);

/* A command is waiting for its reply. No line may be run until the referee's `wake`. */
static inline bool session_is_waiting(const struct session *session)
{
    return session->waiter || session->awaits_round;
}

/* Tells the caller that the session's waiting command has been answered. */
void session_wake(struct session *session);

/* The client has closed its side, which ends a wait in a room. */
void session_note_eof(struct session *session);

/* Answers a line from the framer, unless it is blank or has to wait. */
void session_run(struct session *session, struct text line);

void session_refuse_long_line(struct session *session);
void session_refuse_subnegotiation(struct session *session);

/* Lets go of the game, which stays resumable. Harmless if the session has ended already. */
void session_end(struct session *session);

/* Ends the session with a last, unasked ERR. */
void session_dismiss(struct session *session, const struct refusal *why);

/* Likewise with ERR_IDLE or ERR_SHUTDOWN, saying how its game can go on. */
void session_say_goodbye(struct session *session, enum error_code code);

#endif
