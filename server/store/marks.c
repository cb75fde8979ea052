#include "server/store/marks.h"

#include "server/os/os.h"
#include "server/store/raw.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { LOOKS = 3 };

/* A log that cannot be opened counts as empty here; SQLite will say what is wrong with it. */
static enum kinship kinship_at_path(const struct store *store)
{
    int log = open(path_with(store->real.text, "-wal").text, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (log < 0)
        return LOG_IS_EMPTY;
    enum kinship kinship = raw_log_kinship(log, store->file);
    close(log);
    return kinship;
}

bool marks_check_log(struct store *store)
{
    /* Under a backup, the server may start its log over while we read it. */
    for (int look = 0; look < LOOKS; look++) {
        if (kinship_at_path(store) != LOG_IS_FOREIGN)
            return true;
    }
    return store_fail(store,
                      "the log %s-wal is stale: it was written for a file that this one has "
                      "replaced. To use this file as it is, delete that log; to keep the log's "
                      "games, put its own file back",
                      store->real.text);
}

bool marks_check_log_is_there(struct store *store)
{
    /* In this order, since a server that is stopping clears the flag and then removes its log. */
    if (path_has_log(store->real.text))
        return true;
    struct file_header header = raw_header(store->file);
    return !header.uses_log || !raw_mark_needs_log(header.mark) ||
           store_fail(
               store,
               "its log %s-wal, which has the latest games, is missing: the file was moved or "
               "copied without it. Put the log there: it has the file's old name, and then -wal or "
               ".orphan-*. Or to do without those games, run: gridfired --data NEW-NAME --restore "
               "%s",
               store->real.text, store->path);
}

bool marks_set_orphan_aside(struct store *store)
{
    if (kinship_at_path(store) == LOG_IS_EMPTY)
        return true;
    struct path log = path_with(store->real.text, "-wal");
    struct path aside = path_with(store->real.text, ".orphan-XXXXXX");
    int placeholder = mkstemp(aside.text);
    if (placeholder < 0 || close(placeholder) != 0 || rename(log.text, aside.text) != 0)
        return store_fail(store, "cannot set the stale log %s aside: %s", log.text,
                          strerror(errno));
    warnx("starting with no games: the log %s had lost its data file, and is kept as %s. To get "
          "the games back, stop this server, put the file back, and rename the kept log to %s",
          log.text, aside.text, log.text);
    /* A server may still have it open. */
    unlink(path_with(store->real.text, "-shm").text);
    return true;
}

static bool write_mark(struct store *store, uint32_t mark)
{
    char sql[64];
    snprintf(sql, sizeof sql, "PRAGMA schema_version = %u", (unsigned)mark);
    return sqlite3_exec(store->database, sql, NULL, NULL, NULL) == SQLITE_OK;
}

bool marks_set(struct store *store)
{
    struct marks *marks = &store->marks;
    uint32_t random = 0;
    sqlite3_randomness(sizeof random, &random);
    uint32_t tag = LEAST_TAG + random % TAG_RANGE;
    if (!write_mark(store, tag + NEEDS_LOG))
        return false;
    marks->latest = tag;
    marks->is_left_set = true;
    return true;
}

void marks_clear(struct store *store)
{
    struct marks *marks = &store->marks;
    marks->is_left_set = marks->is_left_set && !write_mark(store, marks->latest);
}

/* A reader can hold up a checkpoint for as long as it likes, so the flag is written past SQLite.
 * The log comes first, as it must be there to clear the flag again. */
void marks_keep_set(struct store *store)
{
    struct marks *marks = &store->marks;
    bool is_clear = !raw_mark_needs_log(marks->in_file);
    if (is_clear) {
        marks->latest = marks->in_file;
        marks->is_left_set = true;
    }
    marks_clear(store);
    if (is_clear && path_has_log(store->real.text) && file_sync(store->log) &&
        raw_write_mark(store->file, marks->in_file + NEEDS_LOG) && file_sync(store->file))
        marks->in_file += NEEDS_LOG;
}

bool marks_match_file(struct store *store)
{
    struct marks *marks = &store->marks;
    struct file_header header = raw_header(store->file);
    bool match = header.is_ours && header.uses_log &&
                 (raw_mark_follows(header.mark, marks->in_file) ||
                  raw_mark_follows(header.mark, marks->latest) ||
                  raw_log_kinship(store->log, store->file) == LOG_IS_OWN);
    if (match)
        marks->in_file = header.mark;
    return match;
}
