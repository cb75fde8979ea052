#include "server/store/store.h"

#include "server/os/os.h"
#include "server/store/checkpoints.h"
#include "server/store/checks.h"
#include "server/store/commits.h"
#include "server/store/draft.h"
#include "server/store/format.h"
#include "server/store/identity.h"
#include "server/store/marks.h"
#include "server/store/raw.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

enum { START_PATIENCE_MILLISECONDS = 2000, SMALL_FILE = 64 * 1024 * 1024 };

static bool open_file(struct store *store, int flags)
{
    struct stat status;
    store->file = open(store->path, flags | O_NONBLOCK | O_CLOEXEC, OWNER_ONLY);
    if (store->file < 0 || fstat(store->file, &status) != 0 ||
        !path_resolve(store->path, &store->real))
        return store_fail(store, "%s", strerror(errno));
    return S_ISREG(status.st_mode) || store_fail(store, "it is not a regular file");
}

/* A server of release 1.1.0 holds a flock, and its file must not change under it. */
bool store_claim(int file)
{
    return flock(file, LOCK_SH | LOCK_NB) == 0 && flock(file, LOCK_UN) == 0 && file_claim(file);
}

static bool check_claim(struct store *store, bool is_claimed)
{
    return is_claimed ||
           store_fail(store, "%s",
                      errno == EWOULDBLOCK ? "it is in use by another server; stop that, or give "
                                             "this one another --port or --data"
                                           : strerror(errno));
}

static bool recognise_file(struct store *store, enum missing_log missing_log)
{
    if (!raw_header(store->file).is_ours)
        return store_fail(store, "it is not a Gridfire data file; give another path");
    return marks_check_log(store) &&
           (missing_log == ACCEPT_MISSING_LOG || marks_check_log_is_there(store));
}

static bool keep_private(struct store *store, const char *suffix)
{
    return chmod(path_with(store->real.text, suffix).text, OWNER_ONLY) == 0 || errno == ENOENT ||
           store_fail(store, "it holds game ids, and cannot be made private: %s", strerror(errno));
}

/* A reader of a read-only file leaves them read-only. SQLite could then never commit. */
static bool take_over_companions(struct store *store)
{
    return keep_private(store, "-wal") && keep_private(store, "-shm");
}

static bool claim_file(struct store *store)
{
    return open_file(store, O_RDWR | O_CREAT) && check_claim(store, store_claim(store->file)) &&
           (raw_header(store->file).is_empty ? marks_set_orphan_aside(store)
                                             : recognise_file(store, REFUSE_MISSING_LOG)) &&
           take_over_companions(store);
}

static void keep_log_at_close(struct store *store, bool keep)
{
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, (int)keep, NULL);
}

static bool has_log(const struct store *store)
{
    return store->path && path_has_log(store->real.text);
}

static bool open_database(struct store *store, const char *name)
{
    /* Both spare each call a lock. They take effect only before SQLite's first use. */
    sqlite3_config(SQLITE_CONFIG_SINGLETHREAD);
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    if (sqlite3_open_v2(name, &store->database,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI,
                        NULL) != SQLITE_OK)
        return sql_fail(store);
    /* Closing would fold a crashed server's log into a file that we may yet refuse. */
    keep_log_at_close(store, has_log(store));
    sqlite3_busy_timeout(store->database, START_PATIENCE_MILLISECONDS);
    /* Some builds would write zeros over each freed page. On macOS a plain fsync leaves the data in
     * the disk's cache. */
    return sql_execute(
        store, "PRAGMA temp_store = MEMORY; PRAGMA secure_delete = FAST; PRAGMA fullfsync = ON");
}

/* Reading every page of a large file takes seconds, which only a crash is worth. Damage in another
 * shows when a game on that page is asked for. */
static bool is_worth_checking(const struct store *store)
{
    struct stat status;
    return has_log(store) || !raw_header(store->file).uses_log ||
           fstat(store->file, &status) != 0 || status.st_size < SMALL_FILE;
}

static bool open_to_serve(struct store *store)
{
    int pages = 0;
    if (store->path && !claim_file(store))
        return false;
    bool thoroughly = is_worth_checking(store);
    return open_database(store, store->path ? store->real.text : ":memory:") &&
           sql_ask_number(store, "PRAGMA page_count", &pages) &&
           (pages == 0 ? format_create(store)
                       : checks_pass(store, thoroughly) && format_convert(store));
}

/* Unless it is told that a file cannot change, SQLite makes files beside it, which it removes
 * only if it can write to the file. */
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
           open_database(store, name_to_read(store).text) && checks_pass(store, true);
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

/* The transaction opens the log now, while there are descriptors for it. */
static bool open_log(struct store *store)
{
    return sql_execute(store, "PRAGMA journal_mode = WAL") &&
           sql_execute(store,
                       store->sync ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL") &&
           sql_execute(store, "BEGIN; SELECT 1 FROM sqlite_schema LIMIT 1; COMMIT");
}

bool store_accept(struct store *store)
{
    if (!store->path)
        return true;
    if ((store->is_checked && !checks_mend_indexes(store)) || !format_commit(store) ||
        !keep_private(store, "") || !take_over_companions(store) || !open_log(store) ||
        !check_claim(store, file_claim(store->file)) || !identity_record(store))
        return false;
    draft_mention_rescues(store);
    store->is_served = true;
    sqlite3_busy_timeout(store->database, 0); /* from here on, the loop must never wait */
    /* The first checkpoint gives the file a mark that no copy from before this start has. */
    checkpoints_start(store);
    return store_confirm(store, 0);
}

/* SQLite's own closing writes to the open file, and deletes whatever log is at the path. */
static void stop_serving(struct store *store)
{
    bool in_place = identity_check(store);
    if (in_place)
        marks_clear(store);
    keep_log_at_close(store, !in_place || store->marks.is_left_set);
    if (!in_place)
        checkpoints_salvage(store);
    if (store->identity.last_seen == DELETED)
        draft_rescue(store);
}

void store_close(struct store *store)
{
    if (!store)
        return;
    if (store->is_served)
        stop_serving(store);
    sql_close(store);
    if (store->log >= 0)
        close(store->log);
    if (store->file >= 0)
        close(store->file); /* last: closing any descriptor of a file drops SQLite's locks on it */
    free(store);
}
