/* What all sessions share: the games, the store, the opponents on offer, and the time. It is handed
 * the time and says when it next needs it; it reads no clock. */
#ifndef SERVER_COMMANDS_REFEREE_H
#define SERVER_COMMANDS_REFEREE_H

#include "server/accounts/accounts.h"
#include "server/commands/counters.h"
#include "server/opponents/opponents.h"
#include "server/store/store.h"

struct referee_settings {
    const char *config_path;      /* or NULL */
    const char *opponents_folder; /* or NULL */
    const char *data_path;        /* or NULL */
    const char *players_path;     /* or NULL */
    bool is_data_usual;           /* nobody named it, so the server says where it is */
    bool require_login;
    bool sync;
    bool debug;
    bool verbose;
    micros game_ttl;
    micros move_time;
    size_t max_games;
    size_t max_weight; /* of the games in memory, in bytes; 0 for no limit */
    micros linger;     /* how long a game that is left counts against those limits, with a file */
    size_t archive_limit; /* with a file, these two may be NOT_GIVEN */
    size_t unloaded_limit;
    uint32_t per_address[RESOURCE_COUNT]; /* 0 for no limit */
};

struct session;

/* What the referee needs of whoever carries the sessions' bytes. */
struct transport {
    /* A session has been given a reply, or in play mode some news, outside its own turn. */
    void (*wake)(void *context, struct session *session);
    /* Whether a waiting session's client has gone without that being read yet. */
    bool (*has_left)(struct session *session);
    /* Calls `visit` for each session that has not ended. That may end it, and wake it. */
    void (*each_session)(void *context, void (*visit)(void *argument, struct session *session),
                         void *argument);
    /* Where its client is, as a value for a reply. */
    void (*add_address)(struct session *session, struct buffer *out);
    void *context;
};

struct referee {
    struct referee_settings settings;
    micros started_at;
    micros now;
    bool stopping;
    struct counters counters;
    uint32_t sessions;
    uint64_t sessions_ever;
    struct table table;
    struct rooms rooms;
    struct leagues leagues;
    struct accounts accounts;
    struct login_failures login_failures;
    struct list deferred;   /* commands that wait for a moment, by that moment */
    struct list sliced;     /* those that are worked out a slice at a time */
    struct list spectators; /* those whose round has come */
    struct quotas quotas;
    struct saver saver;
    struct transport transport;
    struct listener answerer; /* of the commands that wait for something to happen */
    struct opponents opponents;
};

/* False, after a message on stderr, if its --data cannot be used. Close it either way. */
bool referee_open(struct referee *referee, const struct referee_settings *settings, micros now);

/* Every session must have been ended. */
void referee_close(struct referee *referee);

/* In whole seconds. */
static inline uint64_t referee_uptime(const struct referee *referee)
{
    return (uint64_t)((referee->now - referee->started_at) / SECOND);
}

/* How many ids can be resumed. */
static inline size_t referee_game_count(const struct referee *referee)
{
    return referee->table.seat_count + referee->saver.unloaded.counts.seats;
}

/* Stops the clocks. Call it before the clients are dismissed. */
void referee_begin_stopping(struct referee *referee);

/* When commands_tick next has work to do, or NEVER. */
micros referee_deadline(const struct referee *referee);

/* Stores what has changed. Once it is true, the replies of `unsaved` sessions may be sent. */
bool referee_commit(struct referee *referee);

/* The games' part of commands_tick. */
void referee_tick(struct referee *referee);

#endif
