/* All leagues of a server. They start their matches, number them, and count their results. */
#ifndef SERVER_GAMES_LEAGUES_H
#define SERVER_GAMES_LEAGUES_H

#include "server/games/league.h"
#include "server/games/rooms.h"

/* Neither holds for an admin. */
enum { LEAGUE_LIMIT = 1000, LEAGUES_A_FOUNDER = 5 };

struct leagues {
    struct rooms *rooms;
    struct listener listener;
    struct list all;            /* oldest first */
    struct list to_pair;        /* by when their next attempt is due */
    struct list by_number[256]; /* running matches */
    uint64_t last_number;
};

void leagues_open(struct leagues *leagues, struct rooms *rooms);

/* No player may wait any more. Harmless for zeroed leagues. */
void leagues_close(struct leagues *leagues);

/* Takes over the matches that the table was loaded with. False if they do not fit, or if
 * pairing could not have made them. */
bool leagues_adopt_matches(struct leagues *leagues);

static inline struct league *league_at(const struct list *node)
{
    return OWNER_OF(node, struct league, in_leagues);
}

static inline struct match *running_match_at(const struct list *node)
{
    return OWNER_OF(node, struct match, in_league);
}

/* Whether nothing would be lost with it. */
bool league_is_unused(const struct league *league);

/* NULL if there is none. */
struct league *leagues_find(const struct leagues *leagues, const struct name *name);

/* How many are in use: in all if `founder` is NULL, and else of those that it began. */
int leagues_count(const struct leagues *leagues, const struct founder *founder);

/* NULL if memory is short. It frees those that are unused, so one of that name starts afresh. */
struct league *leagues_find_or_add(struct leagues *leagues, const struct name *name);

/* The match of that number if it is running, or else NULL. */
struct game *leagues_find_match(const struct leagues *leagues, uint64_t number);

/* A seat of that name in a running match whose player has gone, or NULL. */
struct seat *leagues_find_abandoned(const struct leagues *leagues, const struct name *name);

/* The league must have room, and the name neither wait nor play in it. False if memory is short. */
bool leagues_wait(struct leagues *leagues, struct league *league, struct player *player,
                  const struct room_request *request);

void leagues_set_state(struct leagues *leagues, struct league *league, enum league_state state);

micros leagues_deadline(const struct leagues *leagues);

/* Pairs the players of a league that is due. */
void leagues_tick(struct leagues *leagues);

#endif
