#include "server/store/checkpoints.h"

#include "server/os/os.h"
#include "server/store/marks.h"
#include "server/store/raw.h"

/* A checkpoint waits three times for the disk, however little it has to write. */
enum {
    FRAMES_BETWEEN = 4000,
    FRAMES_TO_WRITE_OUT = 250,
    MEBIBYTE = 1 << 20,
    LARGE_LOG = 24 * MEBIBYTE
};

static int note_commit(void *context, sqlite3 *database, const char *name, int frames)
{
    (void)database, (void)name;
    struct checkpoints *checkpoints = context;
    checkpoints->frames = frames;
    return SQLITE_OK;
}

void checkpoints_start(struct store *store)
{
    sqlite3_wal_hook(store->database, note_commit, &store->checkpoints);
    store->checkpoints.is_owed = true;
}

static int64_t log_size(const struct store *store)
{
    struct stat status;
    return fstat(store->log, &status) == 0 ? status.st_size : 0;
}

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

/* So that the next checkpoint finds little left to wait for. */
static void write_out_early(struct store *store)
{
    struct checkpoints *checkpoints = &store->checkpoints;
    if (checkpoints->frames < checkpoints->written_out + FRAMES_TO_WRITE_OUT)
        return;
    checkpoints->written_out = checkpoints->frames;
    file_start_writing_out(store->log);
}

/* The commit that starts the log over cuts it to this size. Up to LARGE_LOG it is left as it is,
 * since writing over a file's blocks is quicker than adding to them. TRUNCATE would leave an empty
 * log for a moment, which a start after a crash could not tell from a missing one. */
static void shrink_log_at_next_start(struct store *store, bool shrink)
{
    sql_execute(store, shrink ? "PRAGMA journal_size_limit = 0" : "PRAGMA journal_size_limit = -1");
}

static int make_checkpoint(struct store *store, int64_t size)
{
    if (!marks_set(store))
        return sqlite3_errcode(store->database);
    /* With no busy handler, this does what it can and then says SQLITE_BUSY. */
    int status =
        sqlite3_wal_checkpoint_v2(store->database, NULL, SQLITE_CHECKPOINT_RESTART, NULL, NULL);
    shrink_log_at_next_start(store, size > LARGE_LOG);
    marks_clear(store);
    store->marks.in_file = raw_header(store->file).mark;
    return status;
}

void checkpoints_tend(struct store *store, micros now)
{
    struct checkpoints *checkpoints = &store->checkpoints;
    write_out_early(store);
    /* After someone else's checkpoint the file needs a new tag, which no earlier copy has. */
    checkpoints->is_owed |=
        checkpoints->frames >= FRAMES_BETWEEN || !raw_mark_needs_log(store->marks.in_file);
    marks_keep_set(store);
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

void checkpoints_salvage(struct store *store)
{
    if (marks_match_file(store) && raw_log_kinship(store->log, store->file) != LOG_IS_FOREIGN)
        sqlite3_wal_checkpoint(store->database, NULL);
}
