/* What the files of this folder share. Outside it, only tests include this header.
 *
 * The sections are in order of dependence: a file calls only those above it. A function that takes
 * a store and returns false has put the reason in `store->problem`, unless it says otherwise.
 * "The log" is always SQLite's write-ahead log, the -wal file. */
#ifndef SERVER_STORE_INTERNAL_H
#define SERVER_STORE_INTERNAL_H

#include "protocol/base/base.h"
#include "server/store/store.h"

#include <sqlite3.h>
#include <sys/stat.h>

/* The version of schema.sql. */
enum { FORMAT_VERSION = 8 };

/* Each statement that is prepared only once has a slot here. Its text stands where it is used. */
enum statement {
    SQL_BEGIN,
    SQL_COMMIT,
    SQL_COPY,
    SQL_ADD_GAME,
    SQL_UPDATE_GAME,
    SQL_DELETE_GAME,
    SQL_MARK_UNLOADED,
    SQL_MARK_LOADED,
    SQL_FAVOUR_OWNERS,
    SQL_FIND_UNLOADED,
    SQL_NEXT_LOADED,
    SQL_FIND_EXPIRED,
    SQL_FIND_LEAST_WORTH,
    SQL_FIND_LATEST,
    SQL_COUNT_UNLOADED,
    SQL_ARCHIVE,
    SQL_TRIM_ARCHIVE,
    SQL_FIND_ARCHIVED,
    SQL_SET_BOUND,
    SQL_FIND_BOUND,
    SQL_ADD_OWNER,
    SQL_LOAD_OWNERS,
    SQL_ADD_PLAYED,
    SQL_DELETE_PLAYED,
    SQL_LIST_PLAYED,
    SQL_RANK,
    SQL_ADD_SCORE,
    SQL_TRIM_SCORES,
    SQL_HAS_ROOM_FOR_SCORE,
    SQL_LIST_SCORES,
    SQL_ADD_RESULT,
    SQL_TRIM_RESULTS,
    SQL_LIST_RESULTS,
    SQL_LIST_ROOM_RESULTS,
    SQL_ADD_MATCH,
    SQL_TRIM_MATCHES,
    SQL_LIST_MATCHES,
    SQL_ABORT_MATCH,
    SQL_FIND_DELETED,
    SQL_SWEEP_MATCHES,
    SQL_SWEEP_REPLAYS,
    SQL_ADD_REPLAY,
    SQL_TRIM_REPLAYS,
    SQL_FIT_REPLAYS,
    SQL_FIND_REPLAY,
    SQL_ADD_MEETING,
    SQL_SET_LEAGUE,
    SQL_SET_LEAGUE_RULES,
    SQL_SET_LEAGUE_TERMS,
    SQL_SET_ENTRANT,
    SQL_BAR,
    SQL_UNBAR,
    SQL_FIND_HABITS,
    SQL_SAVE_HABITS,
    SQL_TRIM_OWN_HABITS,
    SQL_TRIM_HABITS,
    SQL_FORGET_HABITS,
    SQL_COUNT,
};

/* Whether the files that the server has open are still the ones that a restart would open. */
enum file_status { IN_PLACE, MOVED, DELETED, OVERWRITTEN, LOG_LOST, INDEX_LOST };

struct opened_files {
    struct path given; /* the path from the command line, made absolute but with its links kept */
    struct stat file;
    struct stat log;
    struct stat index; /* the -shm file */
    enum file_status last_seen;
};

/* The section on files.c explains the cookie. */
struct cookies {
    uint32_t latest_tag; /* the last one that this server wrote */
    uint32_t in_file;    /* the file's cookie when it was last read */
    bool must_clear;     /* the log still lacks the write that clears NEEDS_LOG */
};

struct checkpoints {
    int frames;      /* how many pages the log held after our last commit */
    int written_out; /* how many of those the system has been asked to write to the disk */
    bool is_owed;    /* a checkpoint is due, however short the log is */
    micros retry_at; /* when to try again after a checkpoint was held up */
    int64_t warned;  /* the log's size at the last warning, or 0 */
};

struct store {
    sqlite3 *database;
    sqlite3_stmt *statements[SQL_COUNT];
    const char *path; /* NULL for a database in memory */
    /* `path` with its links resolved, because SQLite keeps the log beside the file itself. Being
     * absolute, it also cannot be mistaken for ":memory:" or a URI. */
    struct path real;
    int file; /* our own descriptors of the file and the log, or -1 */
    int log;
    bool sync;
    bool is_checked;    /* every page was checked when it was opened */
    bool is_converted;  /* it had an earlier format; store_accept commits the conversion */
    bool lacked_owners; /* that format did not list the names that have owners */
    bool is_served;     /* store_accept has started to guard it */
    micros thorough_check_at;
    micros began_at; /* when the open transaction began */
    struct durations commits;
    struct opened_files opened;
    struct cookies cookies;
    struct checkpoints checkpoints;
    char problem[2 * PATH_MAX + 256];
};

/* ---- The data file and its log as plain files (files.c). A failure sets errno. ---- */

enum { OWNER_ONLY = 0600 };

/* Puts the working directory before a relative path, and follows no link. */
bool path_make_absolute(const char *name, struct path *absolute);

/* Whether a log that is not empty stands beside this file. */
bool path_has_log(const char *name);

/* Removes the files that SQLite keeps beside this one. */
bool path_remove_companions(const char *name);

/* Waits until the folder that this absolute path lies in is on the disk. */
bool path_sync_folder(const char *name);

/* A new file with a unique name, which only its owner can read. */
struct temp_file {
    struct path path;
    int file; /* -1 if it was not created */
};

/* Creates an empty one named `name` + `suffix`. The suffix must end in XXXXXX. */
bool temp_file_create(struct temp_file *temp, const char *name, const char *suffix);

/* Closes it, and removes whatever still has its temporary name. */
void temp_file_discard(struct temp_file *temp);

/* SQLite applies whatever log it finds beside a file, and does not notice when the log is missing.
 * To catch both mistakes, we put a random tag and the flag NEEDS_LOG into the schema cookie, a
 * number in the file's first page. Before each checkpoint the server writes a new tag with the flag
 * set, and the checkpoint carries that into the file. Afterwards it writes the same tag with the
 * flag clear, and that stays in the log.
 *
 * - A file that is being served therefore says that it needs its log, until SQLite folds the log in
 *   and so clears the flag. Only a crash during a checkpoint leaves a log that does not clear it.
 * - A file's tag always appears in its own log, and the tag of an older copy does not. A fresh copy
 *   is recognised too: sqlite3's `.backup` gives it a cookie of its own, and VACUUM INTO writes a
 *   file that is not in WAL mode.
 *
 * A cookie is a tag, with or without NEEDS_LOG added. SQLite's own cookies lie below LEAST_TAG, and
 * those that format 4 wrote lie below NEEDS_LOG. */
enum { LEAST_TAG = 1 << 20, TAG_RANGE = 0x30000000, NEEDS_LOG = 0x48000000 };

static inline bool cookie_needs_log(uint32_t cookie)
{
    return cookie >= NEEDS_LOG;
}

/* Whether `cookie` has the tag of `earlier`, allowing for an operator's changes to the schema. */
bool cookie_follows(uint32_t cookie, uint32_t earlier);

struct file_header {
    bool is_empty;
    bool is_ours;  /* it is an SQLite file with Gridfire's application id */
    bool uses_log; /* it is in WAL mode */
    uint32_t cookie;
};

/* These go straight to the file's bytes. SQLite might write to a file merely to open it. */
struct file_header header_read(int file);
bool header_write_cookie(int file, uint32_t cookie);

enum log_match {
    LOG_IS_EMPTY,
    LOG_HAS_NO_COOKIE, /* it does not hold the first page, so there is no telling whose it is */
    LOG_IS_OWN,
    LOG_IS_FOREIGN, /* it was written for another file, or for another state of this one */
};

/* Tells by their cookies whether the log belongs to the file. */
enum log_match log_match_file(int log, int file);

/* ---- SQL helpers (sql.c) ---- */

#define SQL_NOW "strftime('%Y-%m-%dT%H:%M:%SZ', 'now')"

/* Each of these notes why a call failed, and returns false. sql_fail takes SQLite's last error. */
bool store_fail(struct store *store, const char *format, ...) PRINTF_LIKE(2, 3);
bool store_fail_damaged(struct store *store, const char *detail);
bool sql_fail(struct store *store);

/* Runs one or more statements that have no parameters. */
bool sql_execute(struct store *store, const char *sql);

/* Runs a query whose answer is one number. */
bool sql_ask_number(struct store *store, const char *sql, int *number);

/* Runs queries only to see that their tables and columns exist. If not, the file is damaged. */
bool sql_probe(struct store *store, const char *sql);

/* Runs schema.sql, which creates the tables that are missing and sets the format version. */
bool sql_create_tables(struct store *store);

/* Writes the whole database, as it is at one moment, into an empty file. */
bool sql_copy_into(struct store *store, const char *name);

/* Begins the one transaction for all that a start has to write, unless it has begun. store_accept
 * commits it, so a file that is refused before then stays as it was. */
bool sql_begin_startup(struct store *store);

/* Undoes the open transaction, if there is one. */
void sql_roll_back(struct store *store);

/* Chooses whether sql_close leaves the log alone, or folds it into the file and deletes it. */
void sql_keep_log_at_close(struct store *store, bool keep);

/* Closes the database, which undoes an open transaction. */
void sql_close(struct store *store);

/* Returns the statement in that slot, and prepares it from `text` on first use. A failure gives
 * NULL, which the functions below accept, so a caller need only check the result of the run. */
sqlite3_stmt *sql_statement(struct store *store, enum statement which, const char *text);

/* Binds a string, or NULL if it is empty. The string must last until the statement is finished. */
void sql_bind_text(sqlite3_stmt *statement, int parameter, const char *text);

/* Resets the statement for its next use, and says whether the run that gave `status` went well. */
bool sql_finish(struct store *store, sqlite3_stmt *statement, int status);

/* These run and finish a statement that gives no rows. `number` is its first parameter. */
bool sql_run(struct store *store, sqlite3_stmt *statement);
bool sql_run_with(struct store *store, sqlite3_stmt *statement, int64_t number);

/* A column of text or a blob. It is empty for NULL. */
struct text sql_column(sqlite3_stmt *statement, int column);

/* A column as a word that is safe to put in a reply, whatever an operator has written there. */
struct name sql_column_word(sqlite3_stmt *statement, int column);

/* The columns that the tables `games`, `archive` and `replays` share, and their indexes. */
#define GAME_COLUMNS                                                                               \
    "number, game, rules, opponent, script, room, ranked, called_off, at_fault, forgotten, "       \
    "moves, rounds_lost, snapshot, first_id, first_name, first_seed, first_draws, first_fleet, "   \
    "second_id, second_name, second_seed, second_draws, second_fleet"
#define GAME_VALUES "(" GAME_COLUMNS ") VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)"

// clang-format off
enum {
    NUMBER, GAME, RULES, OPPONENT, SCRIPT, ROOM, RANKED, CALLED_OFF, AT_FAULT, FORGOTTEN, MOVES,
    ROUNDS_LOST, SNAPSHOT, FIRST_SEAT
};
enum { ID, NAME, SEED, DRAWS, FLEET, SEAT_COLUMNS };
// clang-format on

enum { COLUMN_COUNT = FIRST_SEAT + 2 * SEAT_COLUMNS };

static inline int of_seat(int side, int column)
{
    return FIRST_SEAT + side * SEAT_COLUMNS + column;
}

/* Do not renumber these: the journals of formats 2 to 4 hold them. */
enum value_type { VALUE_NULL, VALUE_NUMBER, VALUE_TEXT, VALUE_BLOB };

/* The values of those columns. A row does not own its bytes, and a zeroed one is all NULL. */
struct row {
    struct value {
        enum value_type type;
        union {
            int64_t number;
            struct text bytes;
        };
    } values[COLUMN_COUNT];
};

/* Runs a statement whose parameters are numbered as GAME_COLUMNS, as those of GAME_VALUES are. */
bool row_write(struct store *store, sqlite3_stmt *change, const struct row *row);

/* ---- A game as a row (game_rows.c) ---- */

/* The bytes of a move, and of a shot of a script. */
enum { MOVE_SIZE = 2 };

/* These two write and read a number of `size` bytes, the lowest byte first. */
static inline void put_number(char *bytes, uint64_t number, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (char)(number >> 8 * i);
}

static inline uint64_t get_number(const char *bytes, size_t size)
{
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number |= (uint64_t)(unsigned char)bytes[i] << 8 * i;
    return number;
}

static inline struct move get_move(const char *bytes)
{
    return (struct move){(uint16_t)get_number(bytes, MOVE_SIZE)};
}

/* A replay is found by its number and never resumed, so it is stored without ids and seeds. */
enum row_secrets { WITH_SECRETS, WITHOUT_SECRETS };

/* Runs a statement with the values of a game, as row_write does. With a `number` of 0, SQLite
 * chooses the row's number. */
bool game_row_write(struct store *store, sqlite3_stmt *change, int64_t number,
                    const struct game *game, enum row_secrets secrets);

/* Reads a game from a query for GAME_COLUMNS, with a prefix as game_new gives it. It returns NULL
 * if the row is damaged or memory is short. */
struct game *game_row_read(sqlite3_stmt *row, size_t prefix_size);

/* ---- Transactions, and guarding the file while it is served (guard.c) ---- */

/* Starts to guard a file whose log SQLite has opened. From here on no call waits for a lock. */
bool guard_start(struct store *store);

/* Call this before sql_close. If the file has been deleted, it writes a rescue copy. */
void guard_stop(struct store *store);

/* The changes between these two are stored all together or not at all. store_end commits them if
 * `keep` is true and undoes them otherwise. It returns whether they were committed. */
bool store_begin(struct store *store);
bool store_end(struct store *store, bool keep);

/* Whether a restart would find all that has been committed. Ask before telling anyone of a commit.
 * Also call it once a second, because it makes the checkpoints that keep the log short. */
bool store_confirm(struct store *store, micros now);

/* ---- The tables `games`, `archive`, `bounds` and `owners` (stored_games.c) ----
 *
 * Unless it says otherwise, a function that writes must be called inside a transaction. */

/* The column `worth` of an unloaded game. When the file is full, the lowest is dropped first. A
 * finished game goes before an unfinished one, because the archive still keeps it. The game of a
 * player with an account has WORTH_OF_AN_ACCOUNT added. */
enum {
    WORTH_NO_SHOT = 1,
    WORTH_FINISHED,
    WORTH_UNFINISHED,
    WORTH_OF_AN_ACCOUNT = WORTH_UNFINISHED
};

/* The result of looking for a game. A search that finds none still returns true. */
struct stored_game {
    int64_t number;    /* 0 if there is no such row */
    struct game *game; /* the caller releases it; NULL if the row is damaged or memory is short */
    int64_t left_at;
};

bool stored_games_insert(struct store *store, int64_t number, const struct game *game);
bool stored_games_update(struct store *store, int64_t number, const struct game *game);
bool stored_games_delete(struct store *store, int64_t number);
bool stored_games_forget_played(struct store *store, const struct game_id *id);
bool stored_games_mark_loaded(struct store *store, int64_t number);

/* These read one game, and allocate it with a prefix as game_new does. The second finds the first
 * row after number `after` that is marked as loaded. */
bool stored_games_find_unloaded(struct store *store, const struct game_id *id, size_t prefix_size,
                                struct stored_game *found);
bool stored_games_next_loaded(struct store *store, int64_t after, size_t prefix_size,
                              struct stored_game *found);

/* Finds the highest `number` and `left_at` so far, or 0. */
bool stored_games_find_latest(struct store *store, int64_t *number, int64_t *left_at);

/* Counts the ids that can be resumed, in loaded and unloaded games alike. */
bool stored_games_count_ids(struct store *store, int *count);

bool archive_add(struct store *store, const struct game *game);
bool archive_find(struct store *store, const struct game_id *id, struct stored_game *found);

/* Deletes all but the latest `limit` games of the archive. */
bool archive_trim(struct store *store, size_t limit);

/* Adds a game's seats to the counts, or with a `change` of -1 takes them off. */
void census_add(struct census *counts, const struct game *game, int change);

/* Sets `unloaded->counts` from the file. */
bool unloaded_recount(struct unloaded_games *unloaded);

/* Marks the game's row as unloaded. `left_at` is the play time at which its players left. The
 * caller adds the game to the counts once this has been committed. */
bool unloaded_add(struct unloaded_games *unloaded, int64_t number, const struct game *game,
                  micros left_at);

bool unloaded_has_expired(const struct unloaded_games *unloaded, const struct stored_game *found);

/* Drops a batch of the games that have expired or exceed --keep-games, in a transaction of its own.
 * The row of every game that has been loaded again must already say so, or it could be dropped. */
bool unloaded_drop_old(struct unloaded_games *unloaded, bool *has_more);

/* The file keeps the limits and the names of accounts that it was last served with. A start that
 * leaves an option out therefore drops no games, and lets no stranger play under an owned name. */

/* At the start, stores each of the two limits that was given, and replaces each that is NOT_GIVEN
 * with the stored one or the default. Trims the archive to a limit that was given. */
bool limits_load(struct unloaded_games *unloaded);

/* At the start, stores higher limits if the file holds more than the defaults allow. */
bool limits_fit_contents(struct store *store);

/* Replaces the stored names with those of the accounts. */
bool owners_save(struct store *store, const struct accounts *accounts);

/* Fills empty `accounts` with one account for each stored name. No key opens these. */
bool owners_load(struct store *store, struct accounts *accounts);

/* ---- Leagues (league_rows.c) ---- */

bool league_rows_set_rules(struct store *store, const struct name *league,
                           const struct rules *rules);

/* Writes each league that `is_changed`, inside a transaction. */
bool league_rows_write_changed(struct store *store, const struct leagues *leagues);

/* Fills empty leagues, and bars the names that were barred. The table of games must already have
 * the running matches. */
bool league_rows_load(struct store *store, struct leagues *leagues, struct accounts *accounts);

/* ---- The finished matches of leagues (match_rows.c) ---- */

/* Stores a league's match that has ended. With a data file, call it inside a transaction. */
bool match_rows_add(struct store *store, const struct game *game);

/* Drops a batch of the matches of deleted leagues, in a transaction of its own. It sets `*has_more`
 * if there were any, and otherwise leaves it alone. */
bool match_rows_sweep(struct store *store, bool *has_more);

/* ---- What `adaptive` remembers (habit_rows.c) ---- */

/* Guests and accounts have separate limits, so that a crowd of guests cannot push accounts out. */
enum { RULES_A_PLAYER = 4, HABITS_OF_GUESTS = 10000, HABITS_OF_ACCOUNTS = 40000 };

/* Whether `adaptive` learns from this game when it ends. */
static inline bool game_teaches_habits(const struct game *game)
{
    return game->opponent && game->opponent->kind == OPPONENT_ADAPTIVE &&
           game->seats[FIRST_SIDE].name.text[0] != '\0';
}

/* Learns from such a game once it has ended. With a data file, call it inside a transaction. */
bool habit_rows_add_game(struct store *store, const struct game *game);

/* ---- High scores and results (scores.c) ---- */

/* No more scores are kept than SCORES can list. */
enum { SCORES_KEPT = 1000, RESULTS_KEPT = 100000 };

/* Once there are this many scores in all, a table for other rules than a preset's takes a guest's
 * score only in place of another. For accounts the bound is twice as high. */
enum { SCORES_IN_ALL = 100000 };

/* The place that a win would take. It is 0 if the name has a better one, or the table has no room.
 */
int store_rank(struct store *store, const struct score *score);
int scores_rank_game(struct store *store, const struct game *game);

bool store_add_score(struct store *store, const struct score *score);
bool store_add_result(struct store *store, const struct room_result *result);

/* Stores what a finished game leaves behind: its score, its result if it is a match, or what it
 * teaches `adaptive`. */
bool scores_add_game(struct store *store, const struct game *game);

/* ---- Files and servers of earlier releases (old_formats.c) ---- */

/* Returns false, with EWOULDBLOCK in errno, if a server of an earlier release has the file. */
bool old_server_is_absent(int file);

/* Checks the tables that a file of that version has and the current format lacks. */
bool old_format_probe(struct store *store, int version);

/* Converts a file of an earlier version inside the start's transaction, and does nothing to a
 * current one. old_format_commit commits the conversion; closing the store instead undoes it. */
bool old_format_convert(struct store *store);
bool old_format_commit(struct store *store);

/* Gives the unloaded games of accounts their higher worth. The start that converts a file unloads
 * its games before the players file has been read, so it calls this once the owners are saved. */
bool old_format_favour_owners(struct store *store);

/* Does what stored_games_count_ids does, for a file of any version. It may leave a transaction
 * open, which closing the store undoes. */
bool any_format_count_ids(struct store *store, int *count);

/* ---- Opening and closing (open.c) ---- */

/* Opens or creates the data file, or with a NULL path a database in memory. Returns NULL, after a
 * message on stderr, if the file cannot be used, and then leaves it as it is. */
struct store *store_open(const char *path, bool sync);

/* Call this once everything in the file has been found sound. It commits what the start has
 * written, and makes the store ready to serve. */
bool store_accept(struct store *store);

/* What to do with a file that was moved or copied without its log. */
enum missing_log { REFUSE_MISSING_LOG, ACCEPT_MISSING_LOG };

/* Opens and checks an existing file, which a server may have open too. Fails as store_open does. */
struct store *store_open_to_read(const char *path, enum missing_log missing_log);

/* Accepts NULL. If the file was deleted while it was served, writes a rescue copy first. */
void store_close(struct store *store);

/* Locks an open data file against other servers. If one has it, errno is EWOULDBLOCK. */
bool store_claim(int file);

/* ---- account_rows.c ---- */

/* Writes the saver's `played`, within its transaction. */
bool account_rows_write(const struct saver *saver);

#endif
