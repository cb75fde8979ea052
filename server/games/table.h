/* The table of games: it owns each game, knows who holds which seat, and keeps the time by which
 * they run. It is handed the time, and reads no clock. */
#ifndef SERVER_GAMES_TABLE_H
#define SERVER_GAMES_TABLE_H

#include "server/games/events.h"
#include "server/games/index.h"
#include "server/os/os.h"

struct table_settings {
    micros game_ttl;
    micros move_time;
    size_t max_games;
    size_t max_weight;    /* in bytes, by game_weight; 0 for no limit */
    size_t archive_limit; /* finished games to keep in memory once they are retired */
};

struct table {
    struct table_settings settings;
    const micros *now;
    const micros *heard_until; /* every shot that came before this has been fired; `now` at first */
    micros paused_at;          /* NEVER while players can move */
    micros paused_for;         /* the earlier pauses, in all */
    struct listeners listeners;
    size_t prefix_size; /* for game_new */

    struct seat_index index; /* every seat, until its game leaves the archive */
    size_t seat_count;       /* of those that are not forgotten */
    size_t seats_by_state[KIND_COUNT][STATE_COUNT]; /* likewise */
    size_t weight;                                  /* of the games that are not retired */
    struct list unfinished; /* seats that no player holds, in order of expiry */
    struct list finished;
    struct list clocks[2]; /* of matches: in play, and in their longer opening */
    struct list archive;   /* the first seats of retired games, oldest first */
    size_t archive_count;
    struct entropy entropy;
};

/* False if memory is short. Close it either way. */
bool table_open(struct table *table, const struct table_settings *settings, const micros *now);

/* No player may hold a seat any more. */
void table_close(struct table *table);

static inline void table_announce(struct table *table, enum event_kind kind, struct game *game,
                                  struct player *player)
{
    if (table->listeners.kinds & EVENT_BIT(kind))
        listeners_tell(&table->listeners, &(struct event){kind, game, player, NULL});
}

/* The time by which matches' clocks run and games expire. It stands still during a pause. */
static inline micros table_play_time(const struct table *table)
{
    return earlier(*table->now, table->paused_at) - table->paused_for;
}

void table_set_paused(struct table *table, bool paused);

/* Takes over a game whose seats have their ids. They start to age, and a match's clock to run. */
void table_add(struct table *table, struct game *game);

/* Takes out a game that nobody holds, and whose clock does not run, with no event. */
void table_remove(struct table *table, struct game *game);

/* A `max_weight` of 0 is no limit. */
static inline bool table_is_heavier_than(const struct table *table, size_t max_weight)
{
    return max_weight > 0 && table->weight > max_weight;
}

/* Call it when the state of a seat of this game may have changed. */
void table_recount(struct table *table, struct game *game);

/* Whether a seat that is not forgotten is also not due to expire. */
bool table_is_alive(const struct table *table, const struct seat *seat);

/* NULL unless `id` can be resumed. */
struct seat *table_find(const struct table *table, const struct game_id *id);

/* Takes `seat` from whoever has it, and lets go of the one that the player had. */
void table_hold(struct table *table, struct player *player, struct seat *seat);

/* The player's seat, if any, starts to age. */
void table_let_go(struct table *table, struct player *player);

/* Starts the time to live of a seat that no player holds. */
void table_begin_aging(struct table *table, struct seat *seat);

/* Takes the seat from its holder, or out of its queue. */
void table_detach(struct seat *seat);

/* Starts the clock for the next round of a match. */
void table_start_clock(struct table *table, struct game *game);

/* Stops a match's clock, and the aging of its seats, which nobody may then resume. */
void table_freeze(struct table *table, struct game *game);

static inline bool game_is_frozen(const struct game *game)
{
    return game->match && game->match->clock.deadline == NEVER;
}

/* Whole seconds, rounded up. The match must still be on. */
int table_time_left(const struct table *table, const struct game *game);

#endif
