/* The computer opponents that a server offers, by name. */
#ifndef SERVER_OPPONENT_ROSTER_H
#define SERVER_OPPONENT_ROSTER_H

#include "protocol/refusal.h"
#include "server/opponent/folder.h"
#include "server/opponent/opponent.h"

struct roster {
    const char *config_path; /* or NULL */
    struct folder folder;    /* its path may be NULL */
    struct spare spare;      /* lets games start when connections have taken every descriptor */
    struct config_file file;
    bool file_is_config; /* `config_path` led to it, later than any input came */
    /* A config is read for each game, but parsed only if it differs from the last sound one. */
    struct {
        struct opponent *opponent; /* or NULL */
        struct fleet fleet;
        struct config_text text;
    } last;
};

typedef void roster_visitor(void *context, const char *name, const char *kind);

void roster_open(struct roster *roster, const char *config_path, const char *folder);
void roster_close(struct roster *roster);

/* Call it between receiving commands and running them: their sender may just have replaced the
 * --config file. Commands that arrived together need only one look at where its path leads. */
static inline void roster_note_input(struct roster *roster)
{
    roster->file_is_config = false;
}

const char *roster_default(const struct roster *roster);

/* Calls `visit` for each opponent: the built-in ones, then the folder's. */
void roster_list(struct roster *roster, roster_visitor *visit, void *context);

/* Finds an opponent and its fleet for a new game, reading its file afresh. An empty name stands
 * for the default. The caller must release the opponent. */
bool roster_summon(struct roster *roster, const struct name *name, uint64_t seed,
                   struct opponent **opponent, struct fleet *fleet, struct refusal *why);

#endif
