/* Keeps the store in step with the games. Changes gather, and are committed together; a reply that
 * tells of one is marked, so that it is not sent before that. Without --data, only scores and
 * results reach the store, and at once. */
#ifndef SERVER_SESSION_LEDGER_H
#define SERVER_SESSION_LEDGER_H

#include "server/session/session.h"

void ledger_open(struct referee *referee);

/* Frees the games that were forgotten and could not be deleted. */
void ledger_close(struct referee *referee);

static inline bool ledger_is_durable(const struct referee *referee)
{
    return referee->settings.data_path != NULL;
}

/* The last check before any change: ERR_STORAGE while commits fail. */
bool ledger_check(const struct referee *referee, struct refusal *why);

void ledger_note_change(struct referee *referee, struct game *game);

/* Both of the above, for the session's game. */
static inline bool ledger_admit_change(struct session *session, struct refusal *why)
{
    if (!ledger_is_durable(session->referee))
        return true;
    if (!ledger_check(session->referee, why))
        return false;
    ledger_note_change(session->referee, session->game);
    return true;
}

/* The game has just ended in a score; or in a result, for which it is the first player's. */
void ledger_note_record(struct referee *referee, struct game *game);

/* Frees a game that has left the table, once the store has forgotten it too. */
void ledger_bury(struct referee *referee, struct game *game);

/* Marks the session's replies as ones to hold back, if its game has changes that are not stored. */
static inline void ledger_mark_replies(struct session *session)
{
    if (session->game && ledger_is_durable(session->referee))
        session->unsaved |= !list_is_empty(&session->game->filing->in_unsaved);
}

/* True once all changes are stored. After a failure it tries again only when `retry_at` is due. */
bool ledger_commit(struct referee *referee);

/* Whether to commit though no reply waits for it, so that the store looks after its file. */
bool ledger_is_due_a_check(const struct referee *referee);

/* Commits early if there are scores or results that a reader is about to look for. */
void ledger_commit_records(struct referee *referee);

#endif
