/* Whoever plays the other side at Battleship. */
#ifndef SERVER_OPPONENTS_OPPONENT_H
#define SERVER_OPPONENTS_OPPONENT_H

#include "protocol/strategy/strategy.h"
#include "protocol/wire/config.h"
#include "protocol/wire/refusal.h"

#define SENT_NAME "sent"

enum opponent_kind {
    OPPONENT_SCRIPT,
    OPPONENT_STRATEGY,
    OPPONENT_ADAPTIVE,
    OPPONENT_PRACTICE,
    OPPONENT_PLAYER
};

/* The data file has these numbers. OWNER_NAME is for a game with no name, and for a guest whose
 * memory comes from a file of version 4, which has one for each name. */
enum owner_kind { OWNER_NAME, OWNER_ACCOUNT, OWNER_GUEST };

/* With a game's name, it says which of adaptive's memories the game reads and teaches. */
struct owner_tag {
    enum owner_kind kind;
    uint64_t number; /* of a guest: drawn at random, since any number of them can take one name */
};

/* It never changes, so games share it, and an edit of its file cannot touch a running one. */
struct opponent {
    uint32_t users;
    enum opponent_kind kind;
    struct name name;
    bool is_from_file; /* which tells a file named as SENT_NAME from a script that a client sent */

    struct rule_options rules; /* these four are empty unless it is scripted */
    struct fleet fleet;
    uint16_t shot_count;
    uint16_t *shots; /* in the same block of memory */

    const struct strategy *strategy; /* NULL unless it is one */
    struct text beliefs;    /* of `adaptive`: packed habits, in the same block of memory; or none */
    struct owner_tag owner; /* of `adaptive` */
};

/* A scripted one, with one user. NULL if memory is short. */
struct opponent *opponent_new(const struct name *name, const struct config *config);

/* Likewise from the text of a config file. NULL is a refusal, with the first fault. */
struct opponent *opponent_parse(const struct name *name, struct text text, struct refusal *why);

/* The opponents that need no file, by number from 0; NULL after the last. They are never freed. */
struct opponent *opponent_built_in(int number);

/* NULL if there is none of that name. */
struct opponent *opponent_find_built_in(const struct name *name);

/* Stands for whoever sits across the table in a room. */
struct opponent *opponent_player(void);

struct opponent *opponent_share(struct opponent *opponent);

/* Takes NULL too. */
void opponent_release(struct opponent *opponent);

static inline bool opponent_thinks(const struct opponent *opponent)
{
    return opponent->kind == OPPONENT_STRATEGY || opponent->kind == OPPONENT_ADAPTIVE;
}

static inline bool opponent_is_sent(const struct opponent *opponent)
{
    return !opponent->is_from_file && strcmp(opponent->name.text, SENT_NAME) == 0;
}

/* ERR_BAD_CONFIG if it is a script that cannot be played under those rules. */
bool opponent_check_fit(const struct opponent *opponent, const struct rules *rules,
                        struct refusal *why);

/* Its fleet for a new game, under rules that have a layout and that it fits. */
struct fleet opponent_deploy(const struct opponent *opponent, const struct rules *rules,
                             uint64_t seed);

/* Takes the second side's whole turn, for which the record has room. A script stops when it runs
 * out. */
void opponent_take_turn(const struct opponent *opponent, struct record *record);

#endif
