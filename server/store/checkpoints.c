#include "server/store/checkpoints.h"

#include "server/os/files.h"
#include "server/os/log.h"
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
    checkpoints->has_started_over |= frames <= checkpoints->frames;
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

void checkpoints_tend(struct store *store, micros now)
{
    struct checkpoints *checkpoints = &store->checkpoints;
    write_out_early(store);
    checkpoints->is_owed |= checkpoints->frames >= FRAMES_BETWEEN;
    if (!checkpoints->is_owed || now < checkpoints->retry_at)
        return;
    int64_t size = log_size(store);
    /* With no busy handler, both modes do what they can and then say SQLITE_BUSY. */
    int mode = size > LARGE_LOG ? SQLITE_CHECKPOINT_TRUNCATE : SQLITE_CHECKPOINT_RESTART;
    int status = sqlite3_wal_checkpoint_v2(store->database, NULL, mode, NULL, NULL);
    if (status != SQLITE_OK) {
        note_delay(store, status, size, now);
        return;
    }
    if (checkpoints->warned > 0)
        log_line(LEVEL_INFO, "the write-ahead log %s-wal has shrunk again", store->real.text);
    *checkpoints = (struct checkpoints){0};
    store->marks.salt = 0; /* the next write starts the log over, and should be the mark */
    marks_renew(store);
}

void checkpoints_salvage(struct store *store)
{
    if (marks_match_file(store) && raw_log_kinship(store->log, store->file) != LOG_IS_FOREIGN)
        sqlite3_wal_checkpoint(store->database, NULL);
}
