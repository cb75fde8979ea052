/* Guards the data file while it is served, so that no change is answered that a restart would not
 * find. It keeps the cookie that ties the file to its log, makes the checkpoints, notices when the
 * files are moved, deleted or overwritten, and lets transactions through only when they are not. */
#include "server/store/internal.h"

#include "protocol/base/base.h"
#include "server/os/os.h"

#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* ---- The cookie, which internal.h explains ---- */

/* This goes through SQLite, so the cookie lands in the log. */
static bool write_cookie(struct store *store, uint32_t cookie)
{
    char sql[64];
    snprintf(sql, sizeof sql, "PRAGMA schema_version = %u", (unsigned)cookie);
    return sqlite3_exec(store->database, sql, NULL, NULL, NULL) == SQLITE_OK;
}

/* Call this before a checkpoint, which then carries the new tag and NEEDS_LOG into the file. */
static bool write_new_tag(struct store *store)
{
    struct cookies *cookies = &store->cookies;
    uint32_t random = 0;
    sqlite3_randomness(sizeof random, &random);
    uint32_t tag = LEAST_TAG + random % TAG_RANGE;
    if (!write_cookie(store, tag + NEEDS_LOG))
        return false;
    cookies->latest_tag = tag;
    cookies->must_clear = true;
    return true;
}

/* Call this after a checkpoint. If the write fails, the next call tries again. */
static void clear_flag_in_log(struct store *store)
{
    struct cookies *cookies = &store->cookies;
    cookies->must_clear = cookies->must_clear && !write_cookie(store, cookies->latest_tag);
}

/* Sets NEEDS_LOG again in a file that has lost it to a checkpoint with no write_new_tag before it.
 * A reader could hold up a new checkpoint for as long as it likes, so the flag is written straight
 * into the file. The log is synced first, because it must be there to clear the flag again. */
static void keep_flag_in_file(struct store *store)
{
    struct cookies *cookies = &store->cookies;
    bool is_clear = !cookie_needs_log(cookies->in_file);
    if (is_clear) {
        cookies->latest_tag = cookies->in_file;
        cookies->must_clear = true;
    }
    clear_flag_in_log(store);
    if (is_clear && path_has_log(store->real.text) && file_sync(store->log) &&
        header_write_cookie(store->file, cookies->in_file + NEEDS_LOG) && file_sync(store->file))
        cookies->in_file += NEEDS_LOG;
}

/* Returns false if another file has been copied over the open one. Otherwise it notes the file's
 * cookie, which someone else's checkpoint may have changed. */
static bool contents_are_ours(struct store *store)
{
    struct cookies *cookies = &store->cookies;
    struct file_header header = header_read(store->file);
    bool match = header.is_ours && header.uses_log &&
                 (cookie_follows(header.cookie, cookies->in_file) ||
                  cookie_follows(header.cookie, cookies->latest_tag) ||
                  log_match_file(store->log, store->file) == LOG_IS_OWN);
    if (match)
        cookies->in_file = header.cookie;
    return match;
}

/* ---- Checkpoints ----
 *
 * A checkpoint folds the log into the file. We make them in SQLite's place, because it would try at
 * every commit while a reader is in the way, and would write to a file that is no longer ours. */

/* A checkpoint waits three times for the disk however little it writes, so we make few of them. */
enum {
    FRAMES_BETWEEN = 4000,
    FRAMES_TO_WRITE_OUT = 250,
    MEBIBYTE = 1 << 20,
    LARGE_LOG = 24 * MEBIBYTE
};

/* SQLite calls this after each commit. Having such a hook turns its own checkpoints off. */
static int note_commit(void *context, sqlite3 *database, const char *name, int frames)
{
    (void)database, (void)name;
    struct checkpoints *checkpoints = context;
    checkpoints->frames = frames;
    return SQLITE_OK;
}

static int64_t log_size(const struct store *store)
{
    struct stat status;
    return fstat(store->log, &status) == 0 ? status.st_size : 0;
}

/* Plans the next try after a checkpoint was held up, and warns each time a large log doubles. */
static void note_delay(struct store *store, int status, int64_t size, micros now)
{
    struct checkpoints *checkpoints = &store->checkpoints;
    checkpoints->retry_at = now + SECOND;
    if (size <= LARGE_LOG || size < 2 * checkpoints->warned)
        return;
    checkpoints->warned = size;
    log_line(LEVEL_WARNING, "the write-ahead log %s-wal has grown to %d MiB: %s", store->real.text,
             (int)(size / MEBIBYTE),
             status == SQLITE_BUSY ? "an outside reader or writer keeps a transaction open; end it"
                                   : sqlite3_errstr(status));
}

/* Starts to write the log to the disk, so that the next checkpoint has little left to wait for. */
static void write_out_early(struct store *store)
{
    struct checkpoints *checkpoints = &store->checkpoints;
    if (checkpoints->frames < checkpoints->written_out + FRAMES_TO_WRITE_OUT)
        return;
    checkpoints->written_out = checkpoints->frames;
    file_start_writing_out(store->log);
}

/* Tells SQLite whether the commit that restarts the log should also cut it short. A log up to
 * LARGE_LOG keeps its size, since overwriting a file's blocks is quicker than adding new ones.
 * SQLITE_CHECKPOINT_TRUNCATE is no substitute: it leaves the log empty for a moment, and a start
 * after a crash could not tell that from a missing log. */
static void shrink_log_at_next_start(struct store *store, bool shrink)
{
    sql_execute(store, shrink ? "PRAGMA journal_size_limit = 0" : "PRAGMA journal_size_limit = -1");
}

static int make_checkpoint(struct store *store, int64_t size)
{
    if (!write_new_tag(store))
        return sqlite3_errcode(store->database);
    /* There is no busy handler, so this folds in what it can and returns SQLITE_BUSY if a reader is
     * in the way. */
    int status =
        sqlite3_wal_checkpoint_v2(store->database, NULL, SQLITE_CHECKPOINT_RESTART, NULL, NULL);
    shrink_log_at_next_start(store, size > LARGE_LOG);
    clear_flag_in_log(store);
    store->cookies.in_file = header_read(store->file).cookie;
    return status;
}

/* Call this only while the file is in place. */
static void checkpoint_if_due(struct store *store, micros now)
{
    struct checkpoints *checkpoints = &store->checkpoints;
    write_out_early(store);
    /* A clear flag means that someone else has made a checkpoint. The file then needs a new tag, so
     * that it differs from the copies made before. */
    checkpoints->is_owed |=
        checkpoints->frames >= FRAMES_BETWEEN || !cookie_needs_log(store->cookies.in_file);
    keep_flag_in_file(store);
    if (!checkpoints->is_owed || now < checkpoints->retry_at)
        return;
    int64_t size = log_size(store);
    int status = make_checkpoint(store, size);
    if (status != SQLITE_OK) {
        note_delay(store, status, size, now);
        return;
    }
    if (checkpoints->warned > 0)
        log_line(LEVEL_INFO, "the write-ahead log %s-wal has shrunk again", store->real.text);
    *checkpoints = (struct checkpoints){0};
}

/* Folds in as much of the log as is safe, so that the open file is whole without its log, wherever
 * the file is now. */
static void salvage_log(struct store *store)
{
    if (contents_are_ours(store) && log_match_file(store->log, store->file) != LOG_IS_FOREIGN)
        sqlite3_wal_checkpoint(store->database, NULL);
}

/* ---- Whether the files are still in place ----
 *
 * SQLite's own SQLITE_FCNTL_HAS_MOVED is not enough. It does not notice a link that is re-pointed,
 * a log that is moved, or a file that is overwritten in place. */

static const struct {
    const char *event;
    const char *cure;
} troubles[] = {
    [MOVED] = {"the file or its folder was moved, or a link to it changed",
               "put it back, or restart the server with its new path"},
    [DELETED] = {"the file was deleted or replaced",
                 "stop the server with SIGTERM, and it will write a rescue copy"},
    [OVERWRITTEN] = {"the file was overwritten", "stop the server, and --restore a backup"},
    [LOG_LOST] = {"its -wal file was moved, deleted or replaced",
                  "put that back, or restart the server"},
    [INDEX_LOST] = {"its -shm file was moved, deleted or replaced",
                    "put that back, or restart the server"},
};

static bool record_opened_files(struct store *store)
{
    struct opened_files *opened = &store->opened;
    store->log = open(path_with(store->real.text, "-wal").text, O_RDONLY | O_CLOEXEC);
    store->cookies.in_file = header_read(store->file).cookie;
    return (store->log >= 0 && path_make_absolute(store->path, &opened->given) &&
            fstat(store->file, &opened->file) == 0 && fstat(store->log, &opened->log) == 0 &&
            stat(path_with(store->real.text, "-shm").text, &opened->index) == 0) ||
           store_fail(store, "cannot open its log: %s", strerror(errno));
}

static bool stands_at(const char *name, const char *suffix, const struct stat *ours)
{
    struct stat found;
    return lstat(path_with(name, suffix).text, &found) == 0 && file_is_same(&found, ours);
}

/* A quick test, made after every commit, that the file and its log still have their names. */
static bool files_look_in_place(const struct store *store)
{
    const struct opened_files *opened = &store->opened;
    return opened->last_seen == IN_PLACE && stands_at(opened->given.text, "", &opened->file) &&
           stands_at(opened->given.text, "-wal", &opened->log);
}

static bool is_deleted(int file)
{
    struct stat status;
    return fstat(file, &status) == 0 && status.st_nlink == 0;
}

static enum file_status find_status(struct store *store)
{
    const struct opened_files *opened = &store->opened;
    const char *name = opened->given.text;
    char real[PATH_MAX];
    if (!contents_are_ours(store))
        return OVERWRITTEN;
    if (!stands_at(name, "", &opened->file)) {
        /* The name may be a link to the file. The log then lies beside the file itself. */
        if (!realpath(name, real) || !stands_at(real, "", &opened->file))
            return is_deleted(store->file) ? DELETED : MOVED;
        name = real;
    }
    if (!stands_at(name, "-wal", &opened->log))
        return LOG_LOST;
    return stands_at(name, "-shm", &opened->index) ? IN_PLACE : INDEX_LOST;
}

static void note_change(struct store *store, enum file_status status)
{
    if (store->opened.last_seen == OVERWRITTEN)
        sqlite3_db_release_memory(store->database); /* It may have cached the other file's pages. */
    store->opened.last_seen = status;
    if (status == IN_PLACE)
        return;
    salvage_log(store);
    log_line(LEVEL_ERROR, "%s: %s, so no change is accepted; %s", store->path,
             troubles[status].event, troubles[status].cure);
}

/* The thorough test. It returns true if all is in place, and logs each new trouble. */
static bool check_files_in_place(struct store *store)
{
    enum file_status status = find_status(store);
    if (status != store->opened.last_seen)
        note_change(store, status);
    return status == IN_PLACE || store_fail(store, "%s", troubles[status].event);
}

/* ---- Transactions ---- */

/* While the quick test passes, the thorough one is made at most this often. */
#define THOROUGH_INTERVAL (10 * MILLISECOND)

/* Pages of an overwritten file would be copied into our log, so that must be caught before a
 * transaction. The other troubles do no harm until a reply goes out, so they are left to
 * store_confirm. */
static bool may_write(struct store *store)
{
    return !store->path || (store->opened.last_seen == IN_PLACE && contents_are_ours(store)) ||
           check_files_in_place(store);
}

bool store_begin(struct store *store)
{
    store->began_at = clock_now();
    return may_write(store) && sql_run(store, sql_statement(store, SQL_BEGIN, "BEGIN IMMEDIATE"));
}

bool store_end(struct store *store, bool keep)
{
    if (keep && sql_run(store, sql_statement(store, SQL_COMMIT, "COMMIT"))) {
        if (store->path)
            durations_add(&store->commits, clock_now() - store->began_at);
        return true;
    }
    sql_roll_back(store);
    /* The log may have filled the disk. Folding it in lets the next try reuse its space. */
    if (store->path && store->opened.last_seen == IN_PLACE) {
        salvage_log(store);
        if (contents_are_ours(store))
            keep_flag_in_file(store);
    }
    return false;
}

bool store_confirm(struct store *store, micros now)
{
    if (!store->path)
        return true;
    if (now >= store->thorough_check_at || !files_look_in_place(store)) {
        if (!check_files_in_place(store))
            return false;
        store->thorough_check_at = now + THOROUGH_INTERVAL;
    }
    checkpoint_if_due(store, now);
    return true;
}

/* ---- Rescue copies, for a file that is deleted while it is served ---- */

#define RESCUE ".rescue-"

/* The file's folder may have been deleted too, so this climbs to the nearest one that is left. */
static bool create_near(struct temp_file *copy, const char *name)
{
    struct path beside = path_with(name, "");
    struct path folder = path_folder(name);
    while (!temp_file_create(copy, beside.text, RESCUE "XXXXXX")) {
        if (errno != ENOENT || strcmp(folder.text, "/") == 0)
            return false;
        folder = path_folder(folder.text);
        beside = path_with(folder.text, strrchr(name, '/'));
    }
    return true;
}

static void write_rescue_copy(struct store *store)
{
    struct temp_file copy;
    if (create_near(&copy, store->real.text) && sql_copy_into(store, copy.path.text) &&
        file_sync(copy.file) && path_sync_folder(copy.path.text)) {
        log_line(LEVEL_WARNING, "saved the games of %s, for --restore, as %s", store->path,
                 copy.path.text);
        close(copy.file);
        return;
    }
    log_line(LEVEL_ERROR, "cannot write the rescue copy %s: %s", copy.path.text, strerror(errno));
    temp_file_discard(&copy);
}

/* If the store has no games, tells the operator of each rescue copy that stands beside it. */
static void mention_rescue_copies(struct store *store)
{
    int has_games = 0;
    if (!sql_ask_number(store, "SELECT EXISTS (SELECT 1 FROM games)", &has_games) || has_games)
        return;
    DIR *folder = opendir(path_folder(store->real.text).text);
    if (!folder)
        return;
    struct path prefix = path_with(strrchr(store->real.text, '/') + 1, RESCUE);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (strncmp(entry->d_name, prefix.text, strlen(prefix.text)) == 0)
            warnx("%s has no games, but the rescue copy %s stands beside it; to serve that, stop "
                  "the server and --restore it",
                  store->path, entry->d_name);
    }
    closedir(folder);
}

/* ---- Starting and stopping ---- */

bool guard_start(struct store *store)
{
    if (!record_opened_files(store))
        return false;
    mention_rescue_copies(store);
    store->is_served = true;
    sqlite3_busy_timeout(store->database, 0); /* The server's loop must never wait for a lock. */
    sqlite3_wal_hook(store->database, note_commit, &store->checkpoints);
    /* The first checkpoint gives the file a tag that no copy from before this start has. */
    store->checkpoints.is_owed = true;
    return store_confirm(store, 0);
}

/* When SQLite closes a database, it writes to the open file and deletes whatever log is at the
 * path. We allow that only if both are still ours. */
void guard_stop(struct store *store)
{
    bool in_place = check_files_in_place(store);
    if (in_place)
        clear_flag_in_log(store);
    sql_keep_log_at_close(store, !in_place || store->cookies.must_clear);
    if (!in_place)
        salvage_log(store);
    if (store->opened.last_seen == DELETED)
        write_rescue_copy(store);
}
