/* The store keeps games, scores, results and leagues in SQLite: in the --data file, or without one
 * in a database in memory, which holds everything but the games. README.md is the operator's
 * manual. This header is for the rest of the server, and internal.h is for this folder.
 *
 * A stored game is loaded while the table of games has it in memory. Once nobody is playing it, it
 * is unloaded: only the file has it, until it is resumed or expires. */
#ifndef SERVER_STORE_STORE_H
#define SERVER_STORE_STORE_H

#include "server/accounts/accounts.h"
#include "server/games/leagues.h"
#include "server/opponents/opponents.h"
#include "server/os/os.h"

#include <limits.h>

/* ---- The open database (open.c) ---- */

struct store;

/* How many commits have gone to the data file, and how long they took. */
const struct durations *store_commit_times(const struct store *store);

/* Whether this start converted the data file from a format that did not list the owners of names.
 */
bool store_lacked_owners(const struct store *store);

/* ---- The saver (saver.c) ----
 *
 * The saver listens to the table of games and keeps the store in step with it. It queues each game
 * that changes, and saver_commit writes all of them in one transaction. Without a data file there
 * is no queue: what a finished game leaves behind, such as its score, is stored at once. */

/* Stands for a limit that the command line did not give. The file's own limit then applies. */
#define NOT_GIVEN SIZE_MAX

struct saver_settings {
    const char *path;      /* the data file, or NULL for none */
    bool sync;             /* whether a commit waits for the disk */
    bool takes_scores;     /* whether wins enter the high scores */
    size_t archive_limit;  /* --archive, or NOT_GIVEN */
    size_t unloaded_limit; /* --keep-games, or NOT_GIVEN */
    micros linger;         /* how long a new game stays loaded after its player has left */
};

/* What the saver needs to count the unloaded games and to drop the old ones. */
struct unloaded_games {
    struct store *store;
    const struct table *table; /* supplies the clock and --game-ttl */
    const struct accounts *accounts;
    size_t limit;
    size_t archive_limit;
    micros started_at;     /* when the server started, in the table's play time */
    int64_t left_at_start; /* the file's latest `left_at` then, from which its clock goes on */
    struct census counts;
};

/* The saver's notes on one loaded game. They are allocated just before the game, as its prefix. */
struct saved_game {
    /* A queued game holds a reference, so it is not freed before the commit. */
    struct list in_changed;
    struct timed leaving; /* its place among the games that wait to be unloaded */
    int64_t number;       /* its row in the table `games` */
    bool has_row : 1;
    bool was_unloaded : 1;      /* it has been unloaded before, so it does not linger again */
    bool holds_replies : 1;     /* replies about it must wait for the commit */
    bool needs_row : 1;         /* its row is out of date */
    bool needs_loaded_mark : 1; /* its row still says that it is unloaded */
    bool needs_score : 1;       /* it has ended, and its score, result or habits are not written */
    bool is_retired : 1;        /* it can no longer be resumed */
};

struct saver {
    struct listener listener;
    struct saver_settings settings;
    struct store *store;
    struct table *table;
    struct leagues *leagues; /* It writes those that have changed, along with the games. */

    struct list changed; /* the games that have changed since the last confirmed commit */
    struct list leaving; /* the games that wait to be unloaded, the earliest first */
    struct unloaded_games unloaded;
    int64_t last_number;
    struct listener played_listener;
    struct buffer played; /* what account_rows.c has noted since the last commit */

    bool has_new_scores; /* a score, a result or habits wait for the commit */
    bool has_new_owners; /* the players file has been read since the last commit */
    bool has_written_owners;
    bool is_unconfirmed; /* see saver_note_transaction */
    bool is_failing;     /* the last commit failed */
    micros check_at;     /* when saver_commit is next due, even if nothing changes */
};

/* Opens the store and starts to listen. If there is a data file, it fills the leagues, their table
 * of games and the accounts from it, so these must be empty. Returns false, after a message on
 * stderr, if the file cannot be used. Either way, call saver_close before freeing the table. */
bool saver_open(struct saver *saver, const struct saver_settings *settings, struct leagues *leagues,
                struct accounts *accounts);
void saver_close(struct saver *saver);

static inline struct saved_game *saved_game_of(const struct game *game)
{
    return (struct saved_game *)(void *)game - 1;
}

/* Whether a reply about this game has to wait for the next commit. */
static inline bool saver_has_changes_to(const struct saver *saver, const struct game *game)
{
    return saver->settings.path && saved_game_of(game)->holds_replies;
}

/* Whether a reply that tells of a change to a league has to. */
static inline bool saver_has_league_changes(const struct saver *saver)
{
    return saver->settings.path && saver->leagues->has_changes;
}

/* Commits the queued changes, and returns true once a restart would find all of them. After a
 * failure it does not try again before `check_at`. */
bool saver_commit(struct saver *saver, micros now);

/* Call this after a change that was committed outside the saver, such as league_rows_set_barred.
 * Returns true if its reply has to wait for saver_commit to confirm that the file is in place. */
bool saver_note_transaction(struct saver *saver);

/* Call this when the accounts have been read from the players file, to store their names. */
void saver_note_owners(struct saver *saver);

/* Whether saver_commit should be called although no reply waits for it. It then checks the file,
 * unloads idle games and drops old ones. */
bool saver_is_due_a_check(const struct saver *saver, micros now);

/* The place in the high scores that the game is about to take, or 0. Ask before EVENT_ENDED. */
int saver_rank_of(struct saver *saver, const struct game *game);

/* If an unloaded game has that id and has not expired, puts it back into the table. Returns false
 * if there is such a game but it cannot be read, or commits are failing. */
bool saver_load_game(struct saver *saver, const struct game_id *id);

/* Looks for an id among the unloaded and the archived games, and returns false if reading fails.
 * `*seat` is NULL if no game has the id; otherwise the caller must release its game. `*is_unsaved`
 * tells whether the answer depends on a change that has yet to be committed. */
bool saver_find(struct saver *saver, const struct game_id *id, struct seat **seat,
                bool *is_unsaved);

/* ---- The running games of each account (account_rows.c) ---- */

/* From now on, notes each game that an account starts or moves in. */
void saver_follow_accounts(struct saver *saver);

/* Makes the seat its account's latest, if it has one. A seat that nobody holds, or whose game is
 * over, is struck out instead. */
void saver_note_played(struct saver *saver, const struct seat *seat);

/* Finds the running game that the account played last, whether or not it is loaded. `latest` is
 * empty if there is none. Returns false if reading fails. */
bool saver_find_latest(struct saver *saver, const struct name *account, struct game_id *latest);

/* ---- High scores, and the results of matches in rooms (scores.c) ---- */

/* Each game and set of rules has its own table of scores, such as "robots size=8". */
struct score_table {
    char name[NAME_LIMIT + sizeof(struct rules_text)];
};

struct score_table score_table_of(const struct rules *rules);

struct score {
    const char *game; /* The name of its table. */
    const char *name;
    uint64_t shots;
    const char *date; /* The store fills this in. */
};

/* An empty string stands for no name, or for no winner. */
struct room_result {
    const char *room;
    const char *first;
    const char *second;
    const char *winner;
    uint64_t shots;
    const char *reason;
    const char *time; /* The store fills this in. */
};

/* Scores are listed best first, and results newest first. An empty `room` stands for all rooms.
 * Each string is safe to put in a reply, whatever an operator has written into the tables. */
bool store_list_scores(struct store *store, const char *game, int limit,
                       void (*visit)(void *context, const struct score *score), void *context);
bool store_list_results(struct store *store, const char *room, int limit,
                        void (*visit)(void *context, const struct room_result *result),
                        void *context);

/* ---- The finished matches of leagues (match_rows.c) ---- */

/* One line of a list of matches. Each word is safe to put in a reply, and is empty for "none". */
struct match_summary {
    uint64_t number;
    struct name first;
    struct name second;
    struct name winner; /* "first" or "second" */
    struct name reason; /* why it ended; empty while it runs */
    struct name time;   /* when it ended */
    uint64_t shots;
};

struct match_summary match_summary_of(const struct game *game);

/* Which matches of a league are wanted. */
struct match_filter {
    const struct name *league;
    const struct name *player; /* If this is empty, those of all players are. */
    uint64_t before;           /* Their numbers are below this. */
};

/* Fills in up to `limit` finished matches, newest first. Returns how many there are, or -1 on
 * failure. A long search is cut short: `*stopped_at` is then the last number that it looked at, and
 * otherwise 0. */
int match_rows_list(struct store *store, struct match_filter filter, int limit,
                    struct match_summary *matches, uint64_t *stopped_at);

/* Reads a finished match, and returns false if that fails. `*game` is NULL if no match has that
 * number; otherwise the caller must release it. */
bool match_rows_find(struct store *store, uint64_t number, struct game **game);

/* Takes back the result of a match that match_rows_find has read, and aborts its record. It commits
 * at once; follow it with saver_note_transaction. */
bool match_rows_abort(struct store *store, struct game *game);

/* ---- What an admin has set (league_rows.c) ----
 *
 * Each of these commits at once; follow it with saver_note_transaction. */

bool league_rows_set_barred(struct store *store, const struct name *name, bool barred);

/* Deletes a league, of which the saver must have nothing left to write. `last_match` is the highest
 * number that a match has had so far. */
bool league_rows_delete(struct store *store, const struct name *league, uint64_t last_match);

/* ---- What `adaptive` remembers of each named player (habit_rows.c) ---- */

/* Whose habits a game against `adaptive` uses and adds to. */
static inline struct habits_owner habits_owner_of(const struct game *game)
{
    return (struct habits_owner){game->seats[FIRST_SIDE].name, game->opponent->owner};
}

/* Reads the player's habits under those rules. Missing or damaged ones come back empty. */
bool habit_rows_find(struct store *store, struct habits_owner owner, const struct rules *rules,
                     struct habits *habits);

/* Deletes the player's habits under all rules. It commits at once; follow it with
 * saver_note_transaction. */
bool habit_rows_forget(struct store *store, struct habits_owner owner);

/* ---- --backup and --restore (backup.c) ----
 *
 * Both replace their target in one step or not at all, and refuse a target that is being served.
 * They say on stdout what they did, or on stderr why they failed. */

/* Copies the data file, which a server may be using, to one file that only its owner can read. It
 * overwrites nothing but an empty file or an earlier backup. */
bool store_back_up(const char *data, const char *copy);

/* Makes `copy` the data file, and keeps the old file and its log under a new name. `can_serve` is
 * given a temporary duplicate of `copy`, and says whether a server would start on it. */
bool store_restore(const char *data, const char *copy, bool (*can_serve)(const char *path));

/* ---- File names (files.c) ---- */

/* This holds more than the system accepts. A name that had to be cut short is therefore still too
 * long to open, and cannot name some other file. */
struct path {
    char text[PATH_MAX + 32];
};

struct path path_with(const char *name, const char *suffix);

/* The folder that an absolute path lies in. */
struct path path_folder(const char *name);

/* Makes a path absolute and follows every link in it. The file need not exist, but its folder
 * must. Sets errno on failure. */
bool path_resolve(const char *name, struct path *real);

/* Whether two paths are equal, or lead to the same file. */
bool path_is_same(const char *a, const char *b);

/* Whether `name` is the data file at `data`, a link to it, or one of the files that SQLite keeps
 * beside it. `data` must have been resolved, and so must `name` unless it exists. */
bool path_is_part_of(const char *name, const char *data);

#endif
