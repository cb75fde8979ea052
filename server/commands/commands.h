/* A line in, a reply out, with no socket. This header is all that it takes to referee games:
 *
 *     referee_open and commands_attach, once;
 *     session_start, for each client;
 *     commands_run for each line, and then send what is in the session's `reply.out`;
 *     referee_commit before sending replies that are `unsaved`;
 *     commands_tick by the time that referee_deadline gives;
 *     session_end, and at last referee_close.
 */
#ifndef SERVER_COMMANDS_COMMANDS_H
#define SERVER_COMMANDS_COMMANDS_H

#include "protocol/wire/framer.h"
#include "server/accounts/accounts.h"
#include "server/games/leagues.h"
#include "server/opponents/opponents.h"
#include "server/store/store.h"

/* ---- A command ---- */

/* The KEY=VALUE words that a command can have, besides a game's rules. */
enum option_flag {
    OPTION_OPPONENT = 1U << 0U,
    OPTION_SEED = 1U << 1U,
    OPTION_NAME = 1U << 2U,
    OPTION_ROOM = 1U << 3U,
    OPTION_AGAINST = 1U << 4U,
    OPTION_WAIT = 1U << 5U,
    OPTION_LIMIT = 1U << 6U,
    OPTION_CONFIG = 1U << 7U,
    OPTION_LEAGUE = 1U << 8U,
    OPTION_MATCH = 1U << 9U,
    OPTION_AFTER = 1U << 10U,
    OPTION_BEFORE = 1U << 11U,
    OPTION_STATE = 1U << 12U,
    OPTION_CLIENT = 1U << 13U,
    OPTION_SHOT = 1U << 14U,
    OPTION_REMATCH = 1U << 15U, /* No key gives this. It marks the NEW that "again" stands for. */
    OPTION_MOVE_TIME = 1U << 16U,
    OPTION_EACH = 1U << 17U,
    OPTION_UNTIL = 1U << 18U,
};

/* What until= gives: seconds from now, or else since 1970. */
struct given_time {
    int64_t seconds;
    bool is_from_now;
};

/* Options that were not given are empty, or have their defaults. */
struct command_options {
    unsigned given; /* The flag of each that was. */
    uint64_t seed;
    uint64_t wait;
    uint64_t limit;
    uint64_t match;
    uint64_t after;
    uint64_t before;
    uint64_t client;
    uint64_t shot;
    uint64_t move_time;
    uint64_t each;
    struct given_time until;
    struct name player;
    struct name opponent;
    struct name room; /* The name of a room or a league. */
    struct name against;
    struct rule_options rules; /* They are settled, if the command takes rules. */
};

/* A line whose form has been checked. A cell, a ship or an id in it may not exist: that is checked
 * later, because errors about the state of the game come first. Its texts point into the line. */
struct command {
    const struct verb *verb; /* This is NULL if the line names none. */
    struct text line;        /* The line as it came, with its comment. */
    struct text word; /* The argument of a verb that has just one, or all the cells of FIRE. */
    const struct admin_action *action;
    union {
        struct command_options options;
        struct { /* FIRE */
            struct targets targets;
            uint64_t shot; /* The number that shot= gives, or 0. */
        };
        struct text key; /* LOGIN */
        enum mode mode;  /* MODE */
        struct {         /* PLACE */
            bool at_random;
            bool afresh; /* Even the ships that are placed are to be laid out again. */
            struct placement placement;
        };
    };
};

struct session;

/* Consumes a verb's arguments from `rest`. Whatever it leaves there is refused. */
typedef bool argument_parser(struct text *rest, struct command *command, struct refusal *why);

/* Runs a command. It checks first, and then acts and replies. So it either writes an OK line, or
 * begins to wait, or changes nothing and refuses. */
typedef bool handler(struct session *session, const struct command *command, struct refusal *why);

/* Where HELP lists a verb. A newcomer is shown only the first two groups. */
enum verb_group { FOR_A_GAME, FOR_ANYONE, FOR_EXPERTS, FOR_LEAGUES };

/* What the session must have, before the verb's handler is called. */
enum need { NEEDS_NOTHING, NEEDS_GAME, NEEDS_RUNNING_GAME };

/* A row of the one table of commands, which is in verbs.c. */
struct verb {
    const char *name;
    handler *run;
    argument_parser *parse; /* This is NULL if it takes no arguments. */
    enum verb_group group;
    enum need need;
    const struct game_kind *game; /* This is NULL unless it is for just one kind of game. */

    const char *usage;   /* If this is NULL, it is the verb and the name of each game. */
    const char *summary; /* HELP lists these two. */
    /* If this is set, the verb needs arguments, and it is shown when there are none. */
    const char *example;
    const char *details; /* Lines that HELP adds when it is asked about this verb, or NULL. */
    void (*explain)(struct session *session); /* It then says more, if it is not NULL. */
};

enum { MOST_VERBS = 40 };

/* Whether a command has the verb of that name, which is in capitals. */
static inline bool command_is(const struct command *command, const char *name)
{
    return command->verb && strcmp(command->verb->name, name) == 0;
}

/* ---- The referee (referee.c) ----
 *
 * It has what all sessions share: the games, the store and the opponents on offer. It reads no
 * clock. It is handed the time, and says when it next has work to do. */

/* The limits for which a client can be refused or dropped. */
enum limit {
    LIMIT_CONNECTIONS,
    LIMIT_CONNECTIONS_PER_ADDRESS,
    LIMIT_GAMES,
    LIMIT_GAMES_PER_ADDRESS,
    LIMIT_IDLE_TIME,
    LIMIT_STALL_TIME,
    LIMIT_LINE_LENGTH,
    LIMIT_OPEN_FILES,
    LIMIT_LEAGUES,
    LIMIT_LEAGUE_PLAYERS,
    LIMIT_COUNT,
};

/* What STATS has counted since the server started. */
struct counters {
    uint64_t commands[MOST_VERBS]; /* They are in the order of the table of commands. */
    uint64_t unknown_commands;
    uint64_t errors[ERR_COUNT];
    uint64_t refusals[LIMIT_COUNT];
    uint64_t bytes_in;
    uint64_t bytes_out;
    struct durations turns; /* How long the turns of the event loop have taken. */
};

/* Each path may be NULL. */
struct referee_settings {
    const char *config_path;
    const char *opponents_folder;
    const char *data_path;
    const char *players_path;
    bool is_data_usual; /* Nobody named the data file, so the server says where it is. */
    bool require_login;
    bool sync;
    bool debug;
    bool verbose;
    micros game_ttl;
    micros move_time;
    size_t max_games;
    size_t max_weight; /* The most bytes for the games in memory, or 0 for no limit. */
    /* With a data file, a game that is left counts against the limits for so long. */
    micros linger;
    size_t archive_limit; /* With a data file, these two may be NOT_GIVEN. */
    size_t unloaded_limit;
    uint32_t per_address[RESOURCE_COUNT]; /* A limit of 0 means none. */
};

/* What the referee needs from whoever carries the sessions' bytes. */
struct transport {
    /* A session has been given a reply, or a person some news, outside its own turn. */
    void (*wake)(void *context, struct session *session);
    /* Whether a waiting session's client has gone without that being read yet. */
    bool (*has_left)(struct session *session);
    /* Calls `visit` for each session that has not ended. The visit may end it, and wake it. */
    void (*each_session)(void *context, void (*visit)(void *argument, struct session *session),
                         void *argument);
    /* Writes where a session's client is, as a value for a reply. */
    void (*add_address)(struct session *session, struct buffer *out);
    /* Does what SIGHUP does, which includes commands_reread_players. It refuses if a file is wrong.
     */
    bool (*reload)(void *context, struct refusal *why);
    void *context;
};

struct referee {
    struct referee_settings settings;
    const struct verb *verbs; /* The table of commands, whose last row has no name. */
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
    struct quotas quotas;
    struct saver saver;

    /* These have the commands that are to be answered later. */
    struct list deferred;   /* They wait for a moment, and are in order of that. */
    struct list sliced;     /* They are worked out a slice at a time. */
    struct list spectators; /* They have waited for a round, which has now been played. */

    /* These have the people for whom there is news. */
    struct list news;
    struct list held_news; /* They have had much of it lately, and are in order of their next. */
    struct list untold;    /* They have typed behind a command that waits, and are to be told so. */

    struct transport transport;
    struct listener answerer; /* It answers NEW and FIRE when the games announce how they went. */
    struct opponents opponents;
};

/* If its data file cannot be used, it says so on stderr and is false. Close it either way, once
 * every session has ended. */
bool referee_open(struct referee *referee, const struct referee_settings *settings, micros now);
void referee_close(struct referee *referee);

/* Stops the clocks. Call it before the clients are dismissed. */
void referee_begin_stopping(struct referee *referee);

/* When commands_tick next has work to do, or NEVER. */
micros referee_deadline(const struct referee *referee);

/* Stores what has changed. Once it is true, the replies of `unsaved` sessions may be sent. */
bool referee_commit(struct referee *referee);

/* How many ids can be resumed. */
static inline size_t referee_game_count(const struct referee *referee)
{
    return referee->table.census.seats + referee->saver.unloaded.counts.seats;
}

/* ---- One client's conversation with the referee (session.c) ---- */

/* What play mode has asked, and so what the next line may be the answer to. */
enum question {
    QUESTION_NONE,
    QUESTION_MENU,
    QUESTION_ROOM,
    QUESTION_DISCARD,
    QUESTION_KEY,
    QUESTION_DIRECTION
};

typedef void deferred_answer(struct session *session);

/* A command that is to be answered later. */
struct deferred {
    struct timed timed;
    struct session *session;
    deferred_answer *answer;
};

struct watching {
    uint64_t match; /* This is 0 unless the latest command that waited was WATCH. */
    uint64_t after;
};

/* How input has come since a person's command began to wait. */
struct typing {
    struct timed untold; /* It is in a list while a line has yet to be told what it waits behind. */
    struct session *session;
    micros waits_since;
    micros heard_at;
    bool follows_pause; /* The line that is coming began after a pause. */
};

/* Where the other player of a match is. */
enum whereabouts {
    PARTNER_HERE,
    PARTNER_AWAY,
    PARTNER_MOVED_ON,
    PARTNER_WAITS_ELSEWHERE,
    PARTNER_WANTS_REMATCH,
};

/* What a person has yet to be told about the other player. */
struct news {
    struct timed timed;
    struct session *session;
    micros paid_until;   /* Each telling moves this on, and it may be only so far ahead. */
    struct game_id game; /* The person's game, which the rest is about. */
    unsigned topics;
    enum whereabouts told;
    bool has_quit;
};

/* What few sessions need is kept apart, so that the others stay small. A session in play mode
 * always has its extras. */
struct extras {
    struct buffer config; /* The lines that CONFIG has sent. */
    unsigned config_lines;
    bool config_overflowed;

    struct name login; /* It is empty until LOGIN. */
    unsigned failed_logins;

    struct typing typing;
    struct news news;

    struct deferred deferred;
    struct watching watching;
    struct name league; /* These two are what a STANDINGS that waits has asked for. */
    struct name league_player;
    struct review *review; /* This is NULL unless REVIEW is being worked out. */

    struct habits *habits;     /* What this connection's games have taught `adaptive`, or NULL. */
    struct game_id remembered; /* The latest of those games. */
    struct habits_owner guest; /* The guest's memory that it has begun, or has shown an id of. */

    /* The rest is for play mode. */
    enum question question;
    const struct game_kind *room_game; /* The game for which it has asked for a room. */
    struct buffer asked_about;         /* The line that the answer confirms or completes. */
    bool is_confirmed;                 /* The player has said yes, so that line is run again. */
    struct name name;                  /* The name for games that are given none. */
    struct name sought;                /* The menu lists the opponents whose names begin so. */
    unsigned listed;                   /* How many of them it has shown. */
    struct game_id counted;            /* The latest game that `won` and `lost` include. */
    unsigned won;
    unsigned lost;
};

struct session {
    struct referee *referee;
    struct player player;  /* The caller sets its quota, and session_end gives that back. */
    struct reply reply;    /* The caller sends `reply.out`, and frees it in the end. */
    struct extras *extras; /* This may be NULL. */
    uint32_t number;       /* It stands for this client in the log. */
    bool was_slow : 1;     /* A command may have taken long. The caller clears this. */
    bool is_deferred : 1;  /* A command waits for `extras->deferred`. */
    bool spares_game : 1;  /* The RESIGN that is to come was only meant to end a wait. */
    bool has_dropped : 1;  /* Its client has closed, and it lives on only for a reply that waits. */
    bool awaits_round;     /* FIRE waits for the other player's shot. */
    bool unsaved;          /* `reply.out` must wait for referee_commit. The caller clears this. */
    bool ended;            /* It takes no more lines, and its connection is to be closed. */
};

/* Starts a session, and greets the client. */
void session_start(struct session *session, struct referee *referee);

/* Whether a command is waiting for its reply. Except in play mode, no line may then be run until
 * the transport's `wake` is called. */
static inline bool session_is_waiting(const struct session *session)
{
    return session->player.waiter || session->awaits_round || session->is_deferred;
}

static inline bool session_has_running_game(const struct session *session)
{
    return session->player.seat && !record_is_over(record_of(session->player.seat));
}

static inline void session_count_refusal(const struct session *session, enum limit limit)
{
    session->referee->counters.refusals[limit]++;
}

/* This is REFUSE, for when one of the server's limits is the cause. */
#define REFUSE_AT_LIMIT(session, limit, ...)                                                       \
    (session_count_refusal(session, limit), REFUSE(__VA_ARGS__))

/* The memory that it has beyond its own struct and its game, in bytes. */
size_t session_bytes_held(const struct session *session);

/* The client has closed its side of the connection, which ends a wait in a room. */
void session_note_eof(struct session *session);

/* Ends the session, and lets go of its game, which can still be resumed. A second call is harmless.
 */
void session_end(struct session *session);

/* Ends the session with a last ERR that it has not asked for. */
void session_dismiss(struct session *session, const struct refusal *why);

/* Dismisses it with ERR_IDLE or ERR_SHUTDOWN, and says how its game can go on. */
void session_say_goodbye(struct session *session, enum error_code code);

/* ---- Input that comes while a command waits (waits.c) ----
 *
 * The transport keeps such input, to be run later, but shows it here first. */

/* Call this for each batch of bytes, before the lines that it completes. */
void waits_note_bytes(struct session *session, bool begin_a_line);

/* Shows a new line. `is_alone` means that no other came with it. If the line is a person's way out,
 * the waiting command gets its reply, and this is true. */
bool waits_hear_line(struct session *session, struct text line, bool is_alone);

/* After that, call this behind each line that is run, so that none of them begins another wait.
 * `has_arrived` is for the last, which is the way out itself. */
void waits_hurry(struct session *session, bool has_arrived);

/* The client has closed its side, and its last command is the one that waits. That is still
 * answered, but to the other player this one has gone. */
void waits_note_drop(struct session *session);

/* Ends the session at Ctrl-C or Ctrl-D. Play mode first says how to come back to a running game. */
void session_hang_up(struct session *session);

/* ---- Running commands (verbs.c) ---- */

/* Call this once for an open referee, before any line is run. */
void commands_attach(struct referee *referee, struct transport transport);

/* These read the players file, if there is one. Call the first before commands_attach, and the
 * second whenever the file may have changed. If it is wrong, they say so in the log and are false.
 */
bool commands_read_players(struct referee *referee);
bool commands_reread_players(struct referee *referee, struct refusal *why);

/* Does a bounded share of what is due at `referee->now`. */
void commands_tick(struct referee *referee);

/* Answers a line from the framer, unless it is blank or has to wait. */
void commands_run(struct session *session, struct text line);

/* Answers a frame that stands for a line which the framer has dropped. `start` is as much of that
 * line as is known. */
void commands_refuse_dropped_line(struct session *session, enum frame_kind kind, struct text start);

/* The place of a verb in the table of commands, or MOST_VERBS if the word is no verb. */
int verb_number(struct text word);

/* Checks the form of a line without running it, for a host that stands between a bot and a server.
 * The line must not be empty, and must have been through text_without_comment. */
bool command_parse(struct text line, struct command *command, struct refusal *why);

#endif
