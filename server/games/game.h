/* A game as the server keeps it: one record, and a seat for each player. */
#ifndef SERVER_GAMES_GAME_H
#define SERVER_GAMES_GAME_H

#include "protocol/base/base.h"
#include "protocol/rules/record.h"
#include "server/games/quota.h"
#include "server/opponents/opponent.h"

/* Five bits to a character. */
enum { ID_LENGTH = 20 };

struct game_id {
    char text[ID_LENGTH + 1];
};

/* A connection, as far as the games know it. It only refers to its seat: either can end first. */
struct player {
    struct seat *seat;     /* or NULL */
    struct waiter *waiter; /* while it waits in a room; else NULL */
    struct quota *quota;   /* of its address, or NULL */
};

/* One player's part in a game: what an id stands for, and what the protocol counts as a game. */
struct seat {
    struct seat *next_in_bucket;
    struct game_id id; /* empty for a player of whom a version 1 file kept none */
    struct name name;
    uint8_t side;          /* an enum side */
    bool forgotten : 1;    /* it cannot be resumed */
    unsigned counted : 3;  /* the enum game_state under which the table counts it */
    struct list in_queue;  /* of seats that no player holds; or of the archive */
    struct player *holder; /* or NULL */
    micros expires_at;     /* while there is no holder */
    struct quota *quota;   /* of the address that took it, while the game runs; or NULL */
};

/* What only a game between two players has. */
struct match {
    struct timed clock;
    struct game *game;
    struct name room; /* or league */

    uint64_t number; /* 0 in a room; the rest is for a league's match, while it runs */
    micros started_at;
    struct list in_league;
    struct list in_bucket;
    struct list spectators; /* who wait for its next round; the games do not know what they are */
};

struct game {
    struct record record;
    struct opponent *opponent; /* NULL among robots */
    struct match *match;       /* or NULL */
    uint8_t users;
    uint8_t prefix_size;
    bool ranked;                           /* a win would count as a score */
    struct spelling spellings[SIDE_COUNT]; /* how each player named the rules */
    struct seat seats[];                   /* and after them, the record's memory */
};

/* Its record is started, and it is otherwise zeroed but for its seats' sides, and with one user.
 * With a `room` it is a match. The `prefix_size` zeroed bytes before it are a listener's to use.
 * NULL if memory is short. */
struct game *game_new(const struct rules *rules, const struct name *room, size_t prefix_size);

static inline void game_retain(struct game *game)
{
    game->users++;
}

void game_release(struct game *game);

/* The most memory that the game can come to take, in bytes. It never changes. */
size_t game_weight(const struct game *game);

static inline int game_seat_count(const struct game *game)
{
    return game->match ? SIDE_COUNT : 1;
}

static inline bool game_is_in_league(const struct game *game)
{
    return game->match && game->match->number != 0;
}

static inline struct game *game_of(const struct seat *seat)
{
    return OWNER_OF(seat - seat->side, struct game, seats);
}

static inline struct record *record_of(const struct seat *seat)
{
    return &game_of(seat)->record;
}

static inline enum game_state seat_state(const struct seat *seat)
{
    return record_state(record_of(seat), seat->side);
}

/* In a match. */
static inline struct seat *other_seat(const struct seat *seat)
{
    return &game_of(seat)->seats[!seat->side];
}

/* NULL if no seat of the game has that id. */
struct seat *game_find_seat(struct game *game, const struct game_id *id);

/* False unless `text` has an id's form, in any letter case. */
bool game_id_parse(struct text text, struct game_id *id);

#endif
