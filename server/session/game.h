/* A live game of either kind, as the server keeps it. */
#ifndef SERVER_SESSION_GAME_H
#define SERVER_SESSION_GAME_H

#include "protocol/base/timed.h"
#include "protocol/rules/battleship.h"
#include "protocol/rules/robots.h"
#include "server/opponents/opponent.h"
#include "server/session/quota.h"

#include <stdlib.h>

/* Five bits to a character. */
enum { ID_LENGTH = 20 };

struct game_id {
    char text[ID_LENGTH + 1];
};

enum game_kind { KIND_BATTLESHIP, KIND_ROBOTS, KIND_COUNT };

/* One side's part in a two-player match. */
struct seat {
    struct game *rival; /* NULL once the match is over */
    struct timed clock;
    int pending; /* a shot that waits for the rival's, or NO_SQUARE */
    bool is_first;
    struct name room;
    struct name enemy;
};

/* A game's place in the store. */
struct filing {
    struct list in_unsaved;
    int64_t number;
    bool owes_record; /* a score or a result is to be stored with it */
    bool forgotten;   /* it has left the table, and waits only to be deleted */
};

struct game {
    struct game *next_in_bucket;
    struct list in_queue;      /* of games that no connection holds */
    struct session *holder;    /* or NULL */
    micros expires_at;         /* while there is no holder */
    struct rng rng;            /* the seed, and the stream for robots or for PLACE random */
    struct opponent *opponent; /* NULL among robots */
    struct seat *seat;         /* NULL unless the opponent is another player */
    struct quota *quota;       /* of the address that started it, while it runs; or NULL */
    struct game_id id;
    struct name player;
    uint8_t kind; /* an enum game_kind */
    bool ranked;  /* a win would count as a score */
    union {
        struct robot_world robots;
        struct battleship battleship;
    };
    struct filing filing[]; /* one with --data, and otherwise none */
};

/* With no rival yet. NULL if memory is short. */
struct seat *seat_new(const struct name *room, const struct name *enemy);

/* For a draft that did not become a game. */
void game_release_parts(struct game *game);

void game_free(struct game *game);

/* What to call the other side in a sentence. */
const char *enemy_title(const struct game *game);

#endif
