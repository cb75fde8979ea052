/* What all sessions share: the settings, the opponents on offer, and the time. It is handed the
 * time and says when it next needs it; it reads no clock. */
#ifndef SERVER_SESSION_REFEREE_H
#define SERVER_SESSION_REFEREE_H

#include "server/opponents/opponents.h"
#include "server/os/entropy.h"
#include "server/os/log.h"
#include "server/session/game_index.h"
#include "server/store/store.h"

struct referee_settings {
    const char *config_path;      /* or NULL */
    const char *opponents_folder; /* or NULL */
    const char *data_path;        /* or NULL */
    bool sync;
    bool debug;
    bool verbose;
    micros game_ttl;
    micros move_time;
    size_t max_games;
    uint32_t per_address[RESOURCE_COUNT]; /* 0 for no limit */
};

/* The table owns every game. Those that no connection holds queue up to expire. */
struct game_table {
    struct game_index index;
    struct list unfinished;
    struct list finished;
};

struct lobby {
    struct list by_deadline;
    struct list by_room[1024];
};

struct ledger {
    struct list unsaved; /* games that have changed since the last commit */
    bool has_records;
    int64_t last_number;
    micros retry_at; /* NEVER unless commits are failing */
    micros check_at; /* when the store is next due a call, changes or none */
};

struct referee {
    struct referee_settings settings;
    micros started_at;
    micros now;
    micros paused_at;  /* NEVER while players can move */
    micros paused_for; /* the earlier pauses, in all */
    bool stopping;
    uint64_t commands;
    uint32_t sessions;
    uint32_t sessions_ever;
    struct game_table games;
    struct quotas quotas;
    struct store *store;
    struct ledger ledger;
    struct lobby lobby;
    struct list clocks[2]; /* of matches: in play, and in their longer opening */
    /* The caller sets these. `wake`: a session has been given a reply outside its own turn.
     * `has_left`: whether a waiting session's client has gone without that being read yet. */
    void (*wake)(void *context, struct session *session);
    bool (*has_left)(struct session *session);
    void *wake_context;
    struct entropy entropy;
    struct opponents opponents;
};

/* False, after a message on stderr, if its --data cannot be used. Close it either way. */
bool referee_open(struct referee *referee, const struct referee_settings *settings, micros now);

/* Every session must have been ended. */
void referee_close(struct referee *referee);

/* The time by which matches' clocks run and games expire. It stands still while nobody can move:
 * while commits fail, and once the server is stopping. */
static inline micros referee_play_time(const struct referee *referee)
{
    return earlier(referee->now, referee->paused_at) - referee->paused_for;
}

/* Call it before the clients are dismissed. */
void referee_begin_stopping(struct referee *referee);

/* When referee_tick next has work to do, or NEVER. */
micros referee_deadline(const struct referee *referee);

/* Stores what has changed. Once it is true, the replies of `unsaved` sessions may be sent. */
bool referee_commit(struct referee *referee);

/* Does a bounded share of what is due at `referee->now`. */
void referee_tick(struct referee *referee);

#endif
