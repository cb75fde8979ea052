/* Opens and closes the database. A data file is locked, recognised and checked before anything is
 * written to it, so a file that is refused stays as it was. */
#include "server/store/internal.h"

#include "server/os/os.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { START_PATIENCE_MILLISECONDS = 2000, SMALL_FILE = 64 * 1024 * 1024 };

/* ---- Before SQLite opens the file ---- */

static bool open_file(struct store *store, int flags)
{
    struct stat status;
    store->file = open(store->path, flags | O_NONBLOCK | O_CLOEXEC, OWNER_ONLY);
    if (store->file < 0 || fstat(store->file, &status) != 0 ||
        !path_resolve(store->path, &store->real))
        return store_fail(store, "%s", strerror(errno));
    return S_ISREG(status.st_mode) || store_fail(store, "it is not a regular file");
}

bool store_claim(int file)
{
    return old_server_is_absent(file) && file_claim(file);
}

static bool check_claim(struct store *store, bool is_claimed)
{
    return is_claimed ||
           store_fail(store, "%s",
                      errno == EWOULDBLOCK ? "it is in use by another server; stop that, or give "
                                             "this one another --port or --data"
                                           : strerror(errno));
}

/* A log that cannot be opened counts as empty here. SQLite will say what is wrong with it. */
static enum log_match match_log_at_path(const struct store *store)
{
    int log = open(path_with(store->real.text, "-wal").text, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (log < 0)
        return LOG_IS_EMPTY;
    enum log_match match = log_match_file(log, store->file);
    close(log);
    return match;
}

static bool check_log_is_own(struct store *store)
{
    /* During a backup the server may restart its log while we read it, so we look a few times. */
    enum { LOOKS = 3 };
    for (int look = 0; look < LOOKS; look++) {
        if (match_log_at_path(store) != LOG_IS_FOREIGN)
            return true;
    }
    return store_fail(store,
                      "the log %s-wal is stale: it was written for a file that this one has "
                      "replaced. To use this file as it is, delete that log; to keep the log's "
                      "games, put its own file back",
                      store->real.text);
}

static bool check_log_is_there(struct store *store)
{
    /* Look for the log before reading the flag. A server that is stopping clears the flag and then
     * removes its log, so the other order could see the flag still set and the log gone. */
    if (path_has_log(store->real.text))
        return true;
    struct file_header header = header_read(store->file);
    return !header.uses_log || !cookie_needs_log(header.cookie) ||
           store_fail(
               store,
               "its log %s-wal, which has the latest games, is missing: the file was moved or "
               "copied without it. Put the log there: it has the file's old name, and then -wal or "
               ".orphan-*. Or to do without those games, run: gridfired --data NEW-NAME --restore "
               "%s",
               store->real.text, store->path);
}

/* SQLite would delete a log that it finds beside a new file. That log may hold the latest games of
 * a file that was moved away, so we keep it under another name. */
static bool set_orphan_log_aside(struct store *store)
{
    if (match_log_at_path(store) == LOG_IS_EMPTY)
        return true;
    struct path log = path_with(store->real.text, "-wal");
    struct temp_file aside;
    if (!temp_file_create(&aside, store->real.text, ".orphan-XXXXXX") || close(aside.file) != 0 ||
        rename(log.text, aside.path.text) != 0)
        return store_fail(store, "cannot set the stale log %s aside: %s", log.text,
                          strerror(errno));
    warnx("starting with no games: the log %s had lost its data file, and is kept as %s. To get "
          "the games back, stop this server, put the file back, and rename the kept log to %s",
          log.text, aside.path.text, log.text);
    /* The server of the old file may still have this index open, so we must not share it. */
    unlink(path_with(store->real.text, "-shm").text);
    return true;
}

static bool recognise_file(struct store *store, enum missing_log missing_log)
{
    if (!header_read(store->file).is_ours)
        return store_fail(store, "it is not a Gridfire data file; give another path");
    return check_log_is_own(store) &&
           (missing_log == ACCEPT_MISSING_LOG || check_log_is_there(store));
}

static bool keep_private(struct store *store, const char *suffix)
{
    return chmod(path_with(store->real.text, suffix).text, OWNER_ONLY) == 0 || errno == ENOENT ||
           store_fail(store, "it holds game ids, and cannot be made private: %s", strerror(errno));
}

/* Also makes them writable. Someone who read the file while it was read-only has left its -wal and
 * -shm read-only too, and SQLite could then never commit. */
static bool keep_companions_private(struct store *store)
{
    return keep_private(store, "-wal") && keep_private(store, "-shm");
}

static bool claim_file(struct store *store)
{
    return open_file(store, O_RDWR | O_CREAT) && check_claim(store, store_claim(store->file)) &&
           (header_read(store->file).is_empty ? set_orphan_log_aside(store)
                                              : recognise_file(store, REFUSE_MISSING_LOG)) &&
           keep_companions_private(store);
}

/* ---- Checking the database ---- */

/* Queries that name the columns that we use, each with the format version that brought them. */
static const struct {
    int since;
    const char *sql;
} probes[] = {
    {1, "SELECT number FROM games LIMIT 0"},
    {1, "SELECT number, game, name, shots, time FROM scores LIMIT 0"},
    {1, "SELECT number, room, first, second, winner, shots, reason, time FROM results LIMIT 0"},
    {2, "SELECT " GAME_COLUMNS " FROM games LIMIT 0"},
    {2, "SELECT " GAME_COLUMNS " FROM archive LIMIT 0"},
    {3, "SELECT number, league, first, second, winner, shots, reason, time FROM matches LIMIT 0"},
    {3, "SELECT league, first, second, wins, draws, losses FROM meetings LIMIT 0"},
    {3, "SELECT name, state FROM leagues LIMIT 0"},
    {3, "SELECT name FROM barred LIMIT 0"},
    {3, "SELECT " GAME_COLUMNS " FROM replays LIMIT 0"},
    {4, "SELECT name, rules FROM league_rules LIMIT 0"},
    {5, "SELECT worth, left_at, first_state, second_state FROM games "
        "INDEXED BY games_by_worth LIMIT 0"},
    {5, "SELECT name FROM owners LIMIT 0"},
    {5, "SELECT option, value FROM bounds LIMIT 0"},
    {7, "SELECT number, account, id FROM played LIMIT 0"},
    {8, "SELECT name, move_time, meetings, until FROM league_terms LIMIT 0"},
    {8, "SELECT league, name, disqualified, excused FROM entrants LIMIT 0"},
    {8, "SELECT name, last_match FROM deleted_leagues LIMIT 0"},
};

static bool check_tables(struct store *store, int version)
{
    for (size_t i = 0; i < COUNT_OF(probes) && probes[i].since <= version; i++) {
        if (!sql_probe(store, probes[i].sql))
            return false;
    }
    return old_format_probe(store, version);
}

/* Runs one of SQLite's integrity checks, and returns false if it could not be run. If it finds
 * damage, `*sound` is false and the store's problem says so. */
static bool run_check(struct store *store, const char *pragma, bool *sound)
{
    sqlite3_stmt *check = NULL;
    sqlite3_prepare_v2(store->database, pragma, -1, &check, NULL);
    bool answered = check && sqlite3_step(check) == SQLITE_ROW;
    *sound = answered && text_is(sql_column(check, 0), "ok");
    if (!answered)
        sql_fail(store);
    else if (!*sound)
        store_fail(store, "it is damaged; restore a backup");
    bool ran = answered || sqlite3_errcode(store->database) == SQLITE_CORRUPT;
    sqlite3_finalize(check);
    return ran;
}

/* Checks the version and the tables, and writes nothing. If `thoroughly` is set, or the file is
 * about to be converted, it also checks the structure of every page. */
static bool check_database(struct store *store, bool thoroughly)
{
    int version = 0;
    bool sound = false;
    if (!sql_ask_number(store, "PRAGMA user_version", &version))
        return false;
    if (version > FORMAT_VERSION)
        return store_fail(
            store, "it has format version %d, from a newer Gridfire; this one reads version %d",
            version, FORMAT_VERSION);
    if (version < 1)
        return store_fail_damaged(store, "it has no format version");
    store->is_checked = thoroughly || version < FORMAT_VERSION;
    if (store->is_checked && !(run_check(store, "PRAGMA quick_check(1)", &sound) && sound))
        return false;
    return check_tables(store, version);
}

/* Compares a table with its indexes, and rebuilds them if they differ. */
static bool mend_indexes_of(struct store *store, const char *table)
{
    char check[64];
    char rebuild[64];
    snprintf(check, sizeof check, "PRAGMA integrity_check(%s)", table);
    snprintf(rebuild, sizeof rebuild, "SAVEPOINT mending; REINDEX %s", table);
    bool sound = false;
    if (!run_check(store, check, &sound) || sound)
        return sound;
    if (sql_execute(store, rebuild) && run_check(store, check, &sound) && sound &&
        sql_execute(store, "RELEASE mending")) {
        warnx("%s: an index of the %s was damaged, and has been rebuilt", store->path, table);
        return true;
    }
    if (sqlite3_errcode(store->database) == SQLITE_CONSTRAINT)
        sql_fail(store);
    sql_roll_back(store);
    return false;
}

/* Only these two tables are compared, because their sizes are bounded and so it is quick. */
static bool mend_indexes(struct store *store)
{
    return mend_indexes_of(store, "scores") && mend_indexes_of(store, "results");
}

/* ---- Opening and closing ---- */

static bool has_log(const struct store *store)
{
    return store->path && path_has_log(store->real.text);
}

static bool open_database(struct store *store, const char *name)
{
    /* These two settings save a mutex in each call. They take effect only before SQLite's first
     * use. */
    sqlite3_config(SQLITE_CONFIG_SINGLETHREAD);
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    if (sqlite3_open_v2(name, &store->database,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI,
                        NULL) != SQLITE_OK)
        return sql_fail(store);
    /* We may yet refuse the file, so closing it must not fold a crashed server's log into it. */
    sql_keep_log_at_close(store, has_log(store));
    sqlite3_busy_timeout(store->database, START_PATIENCE_MILLISECONDS);
    /* Without secure_delete = FAST, some builds of SQLite write zeros over each freed page. Without
     * fullfsync, macOS leaves the data in the disk's cache. */
    return sql_execute(
        store, "PRAGMA temp_store = MEMORY; PRAGMA secure_delete = FAST; PRAGMA fullfsync = ON");
}

/* Reading every page of a large file takes seconds, so we do it only after a crash, and for a file
 * that has not been served yet. Otherwise damage shows when a game on that page is asked for. */
static bool is_worth_checking(const struct store *store)
{
    struct stat status;
    return has_log(store) || !header_read(store->file).uses_log ||
           fstat(store->file, &status) != 0 || status.st_size < SMALL_FILE;
}

static bool create_tables(struct store *store)
{
    return sql_begin_startup(store) && sql_create_tables(store) && sql_execute(store, "COMMIT");
}

static bool open_to_serve(struct store *store)
{
    int pages = 0;
    if (store->path && !claim_file(store))
        return false;
    bool thoroughly = is_worth_checking(store);
    return open_database(store, store->path ? store->real.text : ":memory:") &&
           sql_ask_number(store, "PRAGMA page_count", &pages) &&
           (pages == 0 ? create_tables(store)
                       : check_database(store, thoroughly) && old_format_convert(store));
}

/* The file: URI for an absolute path. */
static struct path path_as_uri(const char *name)
{
    struct path uri = {"file://"};
    for (size_t end = strlen(uri.text); *name != '\0' && end + 4 < sizeof uri.text; name++)
        end += (size_t)snprintf(uri.text + end, 4, strchr("%?#", *name) ? "%%%02x" : "%c", *name);
    return uri;
}

/* To read a file in WAL mode, SQLite creates a -wal and a -shm beside it, and it removes them again
 * only if it can write to the file. Where we cannot write, we tell it that the file cannot change,
 * so that it creates neither. */
static struct path name_to_read(const struct store *store)
{
    if (has_log(store) || (access(path_folder(store->real.text).text, W_OK) == 0 &&
                           access(store->real.text, W_OK) == 0))
        return store->real;
    return path_with(path_as_uri(store->real.text).text, "?immutable=1");
}

static bool open_to_read(struct store *store, enum missing_log missing_log)
{
    return open_file(store, O_RDONLY) && recognise_file(store, missing_log) &&
           open_database(store, name_to_read(store).text) && check_database(store, true);
}

static struct store *new_store(const char *path, bool sync)
{
    struct store *store = malloc(sizeof *store);
    if (store)
        *store = (struct store){.path = path, .file = -1, .log = -1, .sync = sync};
    else
        warn("cannot open the database");
    return store;
}

static struct store *give_up(struct store *store)
{
    warnx("cannot use %s: %s", store->path ? store->path : "a database in memory", store->problem);
    store_close(store);
    return NULL;
}

struct store *store_open(const char *path, bool sync)
{
    struct store *store = new_store(path, sync);
    return !store || open_to_serve(store) ? store : give_up(store);
}

struct store *store_open_to_read(const char *path, enum missing_log missing_log)
{
    struct store *store = new_store(path, false);
    return !store || open_to_read(store, missing_log) ? store : give_up(store);
}

/* The empty transaction makes SQLite open the log now, before clients use up the descriptors. */
static bool open_log(struct store *store)
{
    return sql_execute(store, "PRAGMA journal_mode = WAL") &&
           sql_execute(store,
                       store->sync ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL") &&
           sql_execute(store, "BEGIN; SELECT 1 FROM sqlite_schema LIMIT 1; COMMIT");
}

static bool commit_startup(struct store *store)
{
    if (sqlite3_get_autocommit(store->database))
        return true;
    return store->is_converted ? old_format_commit(store) : sql_execute(store, "COMMIT");
}

bool store_accept(struct store *store)
{
    if (!store->path)
        return true;
    if ((store->is_checked && !mend_indexes(store)) || !commit_startup(store))
        return false;
    /* The file is claimed again because, on some systems, SQLite may have dropped our lock. */
    return keep_private(store, "") && keep_companions_private(store) && open_log(store) &&
           check_claim(store, file_claim(store->file)) && guard_start(store);
}

void store_close(struct store *store)
{
    if (!store)
        return;
    if (store->is_served)
        guard_stop(store);
    sql_close(store);
    if (store->log >= 0)
        close(store->log);
    /* This comes last, because closing any descriptor of a file drops SQLite's locks on it. */
    if (store->file >= 0)
        close(store->file);
    free(store);
}

const struct durations *store_commit_times(const struct store *store)
{
    return &store->commits;
}

bool store_lacked_owners(const struct store *store)
{
    return store->lacked_owners;
}
