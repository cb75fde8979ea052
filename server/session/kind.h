/* The table of the games that the server can referee. Another game would be a file of rules, a
 * file of handlers, and a row here. */
#ifndef SERVER_SESSION_KIND_H
#define SERVER_SESSION_KIND_H

#include "server/session/session.h"

/* Checks, then acts and replies. It either writes an OK line, or changes nothing and refuses. */
typedef bool handler(struct session *session, const struct command *command, struct refusal *why);

struct kind {
    const char *name;
    const char *title;
    const char *rules;      /* lines for HELP */
    const char *to_compete; /* what NEW needs for a score, besides a name */
    unsigned verbs;         /* bit N is set if verb N has a use in this game */

    /* Fills in the kind's part of a draft, which already has its seed. May unrank it. */
    bool (*set_up)(struct referee *referee, struct game *draft,
                   const struct command_options *options, struct refusal *why);
    enum game_state (*state)(const struct game *game);
    uint64_t (*shots)(const struct game *game);
    void (*resign)(struct referee *referee, struct game *game);
    handler *place;
    handler *fire;

    /* The keys that follow game, id and state. */
    void (*write_new)(struct reply *reply, const struct game *game);
    void (*write_status)(struct reply *reply, const struct game *game);
    /* The rows of REVEAL, with a picture for people. */
    void (*reveal)(struct session *session);

    /* For people: how a game begins; and how it stands, ending with what to type next. */
    void (*welcome)(struct reply *reply, const struct game *game);
    void (*draw)(struct session *session);
};

#define VERB_BIT(verb) (1U << (unsigned)(verb))
#define VERBS_OF_ANY_GAME                                                                          \
    (VERB_BIT(VERB_NEW) | VERB_BIT(VERB_FIRE) | VERB_BIT(VERB_STATUS) | VERB_BIT(VERB_RESIGN) |    \
     VERB_BIT(VERB_REVEAL) | VERB_BIT(VERB_SCORES))

extern const struct kind battleship_kind;
extern const struct kind robots_kind;
extern const struct kind *const kinds[KIND_COUNT];

/* KIND_COUNT if there is no game of that name. */
enum game_kind kind_find(struct text name);

static inline const struct kind *kind_of(const struct game *game)
{
    return kinds[game->kind];
}

static inline enum game_state game_state(const struct game *game)
{
    return kind_of(game)->state(game);
}

extern const struct word state_words[];
extern const char *const ending_words[]; /* "" for ENDING_NONE */

/* Writes the key `state`. */
void write_state(struct reply *reply, enum game_state state);

#endif
