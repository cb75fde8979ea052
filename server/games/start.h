/* New games. A player's new game resigns the one that it had, which is then forgotten. */
#ifndef SERVER_GAMES_START_H
#define SERVER_GAMES_START_H

#include "server/games/table.h"

struct solo_request {
    const struct rule_options *rules;
    struct opponent *opponent; /* NULL for Robot World */
    const struct name *name;
    const uint64_t *seed; /* NULL to draw one */
    bool ranked;
};

struct room_request {
    struct name room;
    struct name name;
    struct name against; /* empty for anyone */
    micros patience;
    bool is_league; /* and `room` is its name */
    struct rule_options rules;
};

/* Whether the player's new game would take the place of one that counts against its address. */
static inline bool start_replaces_own(const struct player *player)
{
    return player->seat && player->seat->quota == player->quota;
}

/* Whether the player's address may have another game. */
static inline bool start_is_within_quota(const struct player *player)
{
    return quota_allows(player->quota, RESOURCE_GAMES, !start_replaces_own(player));
}

/* Whether the table can take their new seats, if finished games make way. Its last tenth is only
 * for a game with a player whose address has few. `partner` may be NULL. */
bool start_has_room(const struct table *table, const struct player *player,
                    const struct player *partner);

/* These make a game, for start_game. NULL if the system has no memory or no random numbers. */
struct game *start_prepare_solo(struct table *table, const struct solo_request *request);
struct game *start_prepare_match(struct table *table, const struct room_request *first,
                                 const struct room_request *second);

/* Seats a player on each side of the game. `cause` is the one whose command this is, or NULL. */
void start_game(struct table *table, struct game *game, struct player *const *players,
                struct player *cause);

#endif
