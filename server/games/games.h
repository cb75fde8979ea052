/* The games that are being played: who holds which seat, who waits in a room or a league, and whose
 * clock is running.
 *
 * This folder knows a game only through `struct game_kind`, and a computer opponent only through a
 * few functions of opponents.h. It knows no text and no storage. It is handed the time, and says
 * when its next deadline is. It announces whatever happens, and the store, the waiting players and
 * the leagues each listen. The leagues are built on all this, and leagues.h describes them. */
#ifndef SERVER_GAMES_GAMES_H
#define SERVER_GAMES_GAMES_H

#include "protocol/games/game.h"
#include "server/os/os.h"

/* ---- What each client address has in use (quota.c) ---- */

enum resource { RESOURCE_CONNECTIONS, RESOURCE_GAMES, RESOURCE_COUNT };

struct client_address {
    unsigned char bytes[16];
};

/* A quota lasts as long as its address has anything in use. A NULL quota has no limits. */
struct quota {
    struct client_address address;
    struct quotas *table;
    uint32_t used[RESOURCE_COUNT];
};

struct quotas {
    uint32_t limits[RESOURCE_COUNT]; /* A limit of 0 means none. */
    void *tree;
};

/* The last tenth of the server's connections, and of its games, is kept for addresses that would
 * then have no more than this many. */
enum { QUOTA_FEW = 20 };

/* The part of a limit that any address may use. */
static inline size_t quota_open_share(size_t limit)
{
    return limit - limit / 10;
}

/* Counts a connection from `address`, whatever the limit is. It returns NULL if memory is short. */
struct quota *quotas_connect(struct quotas *quotas, const struct client_address *address);

/* Whether the use would be within the limit after `change`. */
bool quota_allows(const struct quota *quota, enum resource resource, int change);

/* Counts one more use, and returns `quota` for the user to keep. */
struct quota *quota_take(struct quota *quota, enum resource resource);

/* Ends that use. It leaves NULL in `*kept`, so a second call is harmless. */
void quota_give_back(struct quota **kept, enum resource resource);

/* ---- A game and its seats (table.c) ---- */

/* Each character of an id has five random bits. */
enum { ID_LENGTH = 20 };

struct game_id {
    char text[ID_LENGTH + 1];
};

/* It is false unless `text` has the form of an id, in any letter case. */
bool game_id_parse(struct text text, struct game_id *id);

/* A connection, as far as the games know it. It only refers to its seat, and either can end first.
 * Each member is NULL when it does not apply. */
struct player {
    struct seat *seat;
    struct waiter *waiter; /* Its wait in a room or a league. */
    struct quota *quota;   /* The quota of its address. */
};

/* One player's part in a game. An id stands for a seat, and the limits count seats as games. */
struct seat {
    struct hash_node by_id;
    struct game_id id;
    struct name name;
    uint8_t side;
    bool forgotten : 1;    /* It can no longer be resumed. */
    unsigned counted : 3;  /* The enum game_state under which the table has counted it. */
    struct list in_queue;  /* Its place among the seats that nobody holds, or in the archive. */
    struct player *holder; /* This is NULL while nobody holds it. */
    micros expires_at;     /* This applies only while nobody holds it. */
    struct quota *quota;   /* While the game runs, it counts against the address that began it. */
};

/* What only a game between two players has. */
struct match {
    struct timed clock;
    struct game *game;
    struct name room; /* The name of its room or its league. */
    uint64_t number;  /* It is 0 in a room. The members below are for a league's running match. */
    micros started_at;
    micros move_time; /* If this is 0, the table's applies. */
    struct list in_league;
    struct hash_node by_number;
    /* They wait for its next round. Only the commands know what they are. */
    struct list spectators;
};

struct game {
    struct record record;
    struct opponent *opponent; /* The computer on the second side, or NULL. */
    struct match *match;       /* This is NULL unless two players play it. */
    uint8_t references;
    uint8_t prefix_size;
    bool ranked; /* A win would count as a high score. */
    struct spelling spellings[SIDE_COUNT];
    struct seat seats[]; /* The record's state follows them, in the same block of memory. */
};

/* All that it takes to make a game. */
struct game_setup {
    const struct rules *rules;
    uint64_t seeds[SIDE_COUNT];
    struct opponent *opponent; /* It may be NULL. The game takes a reference of its own. */
    const struct name *room;   /* With a room, the game is a match. */
    size_t prefix_size; /* That many zeroed bytes lie before the game, for the store to use. */
};

/* Makes a game with one reference, whose seats have no ids or names yet. It returns NULL if memory
 * is short. */
struct game *game_new(const struct game_setup *setup);

static inline void game_retain(struct game *game)
{
    game->references++;
}

void game_release(struct game *game);

/* The name of its computer opponent, or "player" for a match. It is empty if there is neither. */
const char *game_opponent_name(const struct game *game);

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

/* Only a match has another seat. */
static inline struct seat *other_seat(const struct seat *seat)
{
    return &game_of(seat)->seats[!seat->side];
}

/* Returns NULL if no seat of the game has that id. */
struct seat *game_find_seat(struct game *game, const struct game_id *id);

/* ---- Events ---- */

enum event_kind {
    EVENT_STARTED,
    EVENT_PLACED,    /* A side has changed what it sets up before its first shot. */
    EVENT_FIRED,     /* There are new moves in the record. */
    EVENT_ROUND,     /* Those moves have been played. In a match, both players have fired. */
    EVENT_EARLY_HIT, /* The round goes on, but a player has been answered and may fire again. */
    EVENT_UNRANKED,  /* The player has taken help, so a win will not be a high score. */
    EVENT_ENDED,     /* The last round has been played, or the game has been called off. */
    EVENT_LET_GO,    /* A seat has lost its holder. The game does not change. */
    EVENT_FORGOTTEN, /* A seat can no longer be resumed. */
    EVENT_RETIRED,   /* No seat of the game can be resumed. Retain it if you still need it. */
    EVENT_DISPLACED, /* `player` is about to lose its seat to another. The game does not change. */
    EVENT_NO_SHOW,   /* `player` has waited in vain, or is sent away. There is no game. */
};

#define EVENT_BIT(kind) (1U << (unsigned)(kind))

struct event {
    enum event_kind kind;
    struct game *game;
    struct player *player; /* Whose command brought it about, or NULL if the time did. */
    const struct room_request *request; /* Only EVENT_NO_SHOW has this. */
};

/* A listener must not change the games. */
struct listener {
    void (*hear)(struct listener *listener, const struct event *event);
    unsigned kinds; /* The EVENT_BIT of each kind that it wants to hear. */
    struct listener *next;
};

/* ---- The table of games (table.c) ----
 *
 * The table owns each game. A seat that nobody holds ages, and is forgotten when its time to live
 * has passed. A game whose seats are all forgotten is retired, and if it was finished it stays for
 * a while in the archive, where HISTORY can still find it. */

struct table_settings {
    micros game_ttl;
    micros move_time;
    size_t max_games;
    size_t max_weight;    /* The most bytes by game_weight, or 0 for no limit. */
    size_t archive_limit; /* How many retired games to keep in memory. */
};

/* How many seats can be resumed, in all and by their game's place in game_kinds. */
struct census {
    size_t seats;
    size_t seats_by_state[MOST_KINDS][STATE_COUNT];
};

/* A clock is quickest to queue among others that allow the same time. So there is a queue for the
 * matches in play, one for those in their longer opening, and two more like them for the matches
 * that have a move time of their own. */
enum { USUAL_CLOCK_QUEUES = 2, CLOCK_QUEUES = 4 };

/* Before the first round of a match, the players also have to set up their sides. So its clock
 * allows this many times the usual time for a move. */
enum { OPENING_ROUNDS = 5 };

struct table {
    struct table_settings settings;
    const micros *now;
    const micros *heard_until; /* Every shot that was sent before this time has been fired. */
    micros paused_at;          /* This is NEVER while players can move. */
    micros paused_for;         /* The length of all earlier pauses. */
    struct listener *listeners;
    unsigned wanted_events; /* The EVENT_BIT of each kind that any listener wants. */
    size_t prefix_size;     /* This is given to game_new. */

    struct hash_table by_id; /* It has every seat, and a reference to its game for each. */
    struct census census;
    size_t weight;          /* The sum for the games that are not retired. */
    struct list unfinished; /* These two have the seats that nobody holds, in order of expiry. */
    struct list finished;
    struct list clocks[CLOCK_QUEUES]; /* They have all the running matches. */
    struct list archive;              /* The first seat of each retired game, oldest first. */
    size_t archive_count;
    struct entropy entropy;
};

/* It is false if memory is short. Close the table either way, once no player holds a seat. */
bool table_open(struct table *table, const struct table_settings *settings, const micros *now);
void table_close(struct table *table);

/* Listeners hear an event in the order in which they were added. */
void table_listen(struct table *table, struct listener *listener);

static inline void table_announce(struct table *table, const struct event *event)
{
    if (!(table->wanted_events & EVENT_BIT(event->kind)))
        return;
    for (struct listener *listener = table->listeners; listener; listener = listener->next) {
        if (listener->kinds & EVENT_BIT(event->kind))
            listener->hear(listener, event);
    }
}

/* While the table is paused, no match's clock runs and no game ages. */
void table_set_paused(struct table *table, bool paused);

/* The time by which clocks run and games age. It stands still during a pause. */
static inline micros table_play_time(const struct table *table)
{
    return earlier(*table->now, table->paused_at) - table->paused_for;
}

/* Takes over the caller's reference to a game whose seats have their ids. They start to age, and a
 * match's clock starts to run. */
void table_add(struct table *table, struct game *game);

/* Takes out a game that nobody holds and whose clock does not run. There is no event. */
void table_remove(struct table *table, struct game *game);

/* A `max_weight` of 0 means no limit. */
static inline bool table_is_heavier_than(const struct table *table, size_t max_weight)
{
    return max_weight > 0 && table->weight > max_weight;
}

/* Finds a seat that can be resumed, or returns NULL. The second also finds those that cannot. */
struct seat *table_find(const struct table *table, const struct game_id *id);
struct seat *table_find_any(const struct table *table, const struct game_id *id);

/* Takes `seat` from whoever has it, and lets go of the one that the player had. */
void table_hold(struct table *table, struct player *player, struct seat *seat);

/* The player's seat, if it has one, starts to age. */
void table_let_go(struct table *table, struct player *player);

/* Call this after a command has changed what the seat's side has set up. */
void table_note_placing(struct table *table, struct seat *seat);

/* Starts the clock for the next round of a match. */
void table_start_clock(struct table *table, struct game *game);

/* The whole seconds left on the clock of a running match, rounded up. */
int table_time_left(const struct table *table, const struct game *game);

/* Stops a match's clock and the aging of its seats, which nobody may then resume. */
void table_freeze(struct table *table, struct game *game);

static inline bool game_is_frozen(const struct game *game)
{
    return game->match && game->match->clock.deadline == NEVER;
}

/* Call this when a game's record has come to its end. `cause` is as in an event. */
void table_end_game(struct table *table, struct game *game, struct player *cause);

/* Ends a running match, which then counts for nobody. */
void table_abort(struct table *table, struct game *game);

/* The seat's player loses, in the way that `ending` says. */
void table_concede(struct table *table, struct seat *seat, enum ending ending);

/* Forgets a seat. If its game still runs, its player first loses by `ending`. But a game against
 * the computer that merely expires is not lost: it is dropped unfinished. */
void table_forget(struct table *table, struct seat *seat, enum ending ending);

/* Forgets the oldest finished games that nobody holds while the table is over its limits, and a few
 * more while it is over the share of those limits that the players of a new game may use. */
void table_make_way(struct table *table, size_t share_of_games, size_t share_of_weight);

/* When table_tick next has work to do, or NEVER. */
micros table_deadline(const struct table *table);

/* Ends the matches whose clocks have run out, and forgets the seats that have expired. It does few
 * enough at a time that nobody notices the pause. */
void table_tick(struct table *table);

/* ---- Starting and playing a game (playing.c) ----
 *
 * A player's new game resigns the one that they had, which is then forgotten. */

struct solo_request {
    const struct rule_options *rules;
    struct opponent *opponent; /* This is NULL for a game with one side, unless it has a script. */
    const struct name *name;
    const uint64_t *seed; /* If this is NULL, a seed is drawn. */
    bool ranked;
};

struct room_request {
    struct name room; /* The name of the room or the league. */
    struct name name;
    struct name against; /* If this is empty, anyone will do. */
    micros patience;
    bool is_league;
    struct rule_options rules;
    bool stays; /* In a round robin, its patience never runs out. */
};

/* Whether the player's new game would take the place of one that counts against their address. */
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

/* These make a game for start_game. They return NULL if the system has no memory or no random
 * numbers to give. */
struct game *start_prepare_solo(struct table *table, const struct solo_request *request);
struct game *start_prepare_match(struct table *table, const struct room_request *first,
                                 const struct room_request *second);

/* Seats a player on each side of the game. `cause` is the one whose command this is, or NULL. */
void start_game(struct table *table, struct game *game, struct player *const *players,
                struct player *cause);

/* Takes the shots of one FIRE, which the rules allow, when the record has room for a whole round.
 * The computer takes its turn as soon as the player's is complete. */
void table_fire(struct table *table, struct seat *seat, const int *squares, int count);

/* The player has taken help, so a win will not count. */
void table_unrank(struct table *table, struct seat *seat);

/* ---- Rooms, where players wait for each other (rooms.c) ----
 *
 * A room is only a name. It holds whoever waits under that name. */

struct waiter {
    struct rooms *rooms;
    struct player *player;
    struct room_request request;
    struct quota *quota; /* The game to come has its place in this quota, which may be NULL. */
    struct timed patience;
    micros since;
    uint64_t arrival;         /* This rises with each waiter, even within one microsecond. */
    struct hash_node by_room; /* A waiter in a room has this. */
    struct list in_league;    /* A waiter in a league has these two. */
    int entrant;
};

static inline struct waiter *waiter_at(const struct list *node)
{
    return OWNER_OF(node, struct waiter, in_league);
}

struct rooms {
    struct table *table;
    /* The owner sets this. It says whether a player's client has gone without that being read yet.
     */
    bool (*has_left)(struct player *player);
    struct list by_deadline;
    struct hash_table by_name;
    uint64_t arrivals;
};

/* It is false if memory is short. Close the rooms either way, once nobody waits. */
bool rooms_open(struct rooms *rooms, struct table *table);
void rooms_close(struct rooms *rooms);

/* Finds whoever has waited longest for this request, under whatever rules, or returns NULL. */
struct player *rooms_find_partner(struct rooms *rooms, const struct room_request *request);

/* Finds someone else who waits in the same room as the player, or returns NULL. */
struct player *rooms_find_other(const struct rooms *rooms, const struct player *player);

/* The first makes the player wait, and the second starts their match with one who waits. Each is
 * false, and changes nothing, if the system has no memory or no random numbers to give. */
bool rooms_wait(struct rooms *rooms, struct player *player, const struct room_request *request);
bool rooms_pair(struct rooms *rooms, struct player *partner, struct player *player,
                const struct room_request *request);

/* These end a wait, if the player has one. Only the second announces EVENT_NO_SHOW. */
void rooms_leave(struct player *player);
void rooms_give_up(struct rooms *rooms, struct player *player);

micros rooms_deadline(const struct rooms *rooms);

/* Gives up for those whose patience has run out. */
void rooms_tick(struct rooms *rooms);

#endif
