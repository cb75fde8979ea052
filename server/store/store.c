/* Opening and closing, and telling a file that is ours and sound from one that is not. */
#include "server/store/sql.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1, HEADER_SIZE = 100, APPLICATION_ID_AT = 68, OWNER_ONLY = 0600 };
enum { START_PATIENCE_MILLISECONDS = 2000 };

/* The Makefile turns schema.sql into this list of bytes. */
static const char schema[] = {
#include "server/store/schema.sql.inc"
    0};

struct path {
    char text[PATH_MAX + 16];
};

static struct path path_with(const struct store *store, const char *suffix)
{
    struct path path;
    snprintf(path.text, sizeof path.text, "%s%s", store->real_path, suffix);
    return path;
}

/* Read directly, since SQLite may write to a file merely to open it. */
static bool check_header(struct store *store)
{
    char header[HEADER_SIZE] = "";
    struct stat status;
    if (fstat(store->lock, &status) != 0 || !S_ISREG(status.st_mode))
        return store_fail(store, "it is not a regular file");
    ssize_t length = pread(store->lock, header, sizeof header, 0);
    if (length == 0 || (memcmp(header, "SQLite format 3", 16) == 0 &&
                        memcmp(header + APPLICATION_ID_AT, "GRDF", 4) == 0))
        return true;
    return store_fail(store, "it is not a Gridfire data file; give another path");
}

/* This is flock, which SQLite's own locks ignore, so that operators can still read the file. */
static bool lock_file(struct store *store)
{
    store->lock = open(store->path, O_RDWR | O_CREAT | O_NONBLOCK | O_CLOEXEC, OWNER_ONLY);
    if (store->lock >= 0 && flock(store->lock, LOCK_EX | LOCK_NB) == 0 &&
        realpath(store->path, store->real_path))
        return check_header(store);
    return store_fail(store, "%s",
                      errno == EWOULDBLOCK ? "it is in use by another server" : strerror(errno));
}

static bool execute(struct store *store, const char *sql)
{
    return sqlite3_exec(store->database, sql, NULL, NULL, NULL) == SQLITE_OK || sql_fail(store);
}

static bool ask_number(struct store *store, const char *sql, int *number)
{
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL);
    bool answered = (statement && sqlite3_step(statement) == SQLITE_ROW) || sql_fail(store);
    if (answered)
        *number = sqlite3_column_int(statement, 0);
    sqlite3_finalize(statement);
    return answered;
}

static bool check_contents(struct store *store)
{
    int version = 0;
    int pages = 0;
    int sound = 0;
    if (!ask_number(store, "PRAGMA user_version", &version) ||
        !ask_number(store, "PRAGMA page_count", &pages))
        return false;
    if (pages == 0)
        return execute(store, schema);
    if (version > FORMAT_VERSION)
        return store_fail(
            store, "it has format version %d, from a newer Gridfire; this one reads version %d",
            version, FORMAT_VERSION);
    if (!ask_number(store, "SELECT quick_check = 'ok' FROM pragma_quick_check(1)", &sound))
        return false;
    if (!sound || version < 1)
        return store_fail(store, "it is damaged; restore a backup");
    return execute(
        store,
        "SELECT number, game, name, shots, time FROM scores LIMIT 0;"
        "SELECT number, room, first, second, winner, shots, reason, time FROM results LIMIT 0");
}

static bool open_database(struct store *store)
{
    struct stat log;
    bool has_log = store->path && stat(path_with(store, "-wal").text, &log) == 0 && log.st_size > 0;
    if (sqlite3_open_v2(store->path ? path_with(store, "").text : ":memory:", &store->database,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
        return sql_fail(store);
    /* Closing would fold a crashed server's log into a file that we may yet refuse. */
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, (int)has_log, NULL);
    sqlite3_busy_timeout(store->database, START_PATIENCE_MILLISECONDS);
    return execute(store, "PRAGMA temp_store = MEMORY") && check_contents(store);
}

struct store *store_open(const char *path, bool sync)
{
    struct store *store = malloc(sizeof *store);
    if (!store) {
        warn("cannot open the database");
        return NULL;
    }
    *store = (struct store){.path = path, .lock = -1, .sync = sync};
    if ((!path || lock_file(store)) && open_database(store))
        return store;
    warnx("cannot use %s: %s", path ? path : "a database in memory", store->problem);
    store_close(store);
    return NULL;
}

static bool keep_private(struct store *store, const char *suffix)
{
    return chmod(path_with(store, suffix).text, OWNER_ONLY) == 0 || errno == ENOENT ||
           store_fail(store, "it holds game ids, and cannot be made private: %s", strerror(errno));
}

bool store_accept(struct store *store)
{
    if (!store->path)
        return true;
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    /* The transaction opens the log now, while there are descriptors for it. */
    bool ready =
        keep_private(store, "") && keep_private(store, "-wal") && keep_private(store, "-shm") &&
        execute(store, "PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 8388608") &&
        execute(store, store->sync ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL") &&
        execute(store, "BEGIN; SELECT 1 FROM games LIMIT 1; COMMIT");
    sqlite3_busy_timeout(store->database, 0); /* from here on, the loop must never wait */
    return ready;
}

void store_close(struct store *store)
{
    if (!store)
        return;
    for (int i = 0; i < SQL_COUNT; i++)
        sqlite3_finalize(store->statements[i]);
    sqlite3_close(store->database);
    if (store->lock >= 0)
        close(store->lock); /* last: closing any descriptor of a file drops SQLite's locks on it */
    free(store);
}
