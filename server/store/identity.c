#include "server/store/identity.h"

#include "protocol/base/base.h"
#include "server/os/os.h"
#include "server/store/checkpoints.h"
#include "server/store/marks.h"
#include "server/store/raw.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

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

bool identity_record(struct store *store)
{
    struct identity *identity = &store->identity;
    store->log = open(path_with(store->real.text, "-wal").text, O_RDONLY | O_CLOEXEC);
    store->marks.in_file = raw_header(store->file).mark;
    return (store->log >= 0 && path_make_absolute(store->path, &identity->given) &&
            fstat(store->file, &identity->file) == 0 && fstat(store->log, &identity->log) == 0 &&
            stat(path_with(store->real.text, "-shm").text, &identity->index) == 0) ||
           store_fail(store, "cannot open its log: %s", strerror(errno));
}

static bool stands_at(const char *name, const char *suffix, const struct stat *ours)
{
    struct stat found;
    return lstat(path_with(name, suffix).text, &found) == 0 && file_is_same(&found, ours);
}

bool identity_looks_unchanged(const struct store *store)
{
    const struct identity *identity = &store->identity;
    return identity->last_seen == IN_PLACE &&
           stands_at(identity->given.text, "", &identity->file) &&
           stands_at(identity->given.text, "-wal", &identity->log);
}

static bool is_deleted(int file)
{
    struct stat status;
    return fstat(file, &status) == 0 && status.st_nlink == 0;
}

static enum whereabouts look(struct store *store)
{
    const struct identity *identity = &store->identity;
    const char *name = identity->given.text;
    char real[PATH_MAX];
    if (!marks_match_file(store))
        return OVERWRITTEN;
    if (!stands_at(name, "", &identity->file)) {
        /* If it is a link, the log belongs beside its target. */
        if (!realpath(name, real) || !stands_at(real, "", &identity->file))
            return is_deleted(store->file) ? DELETED : MOVED;
        name = real;
    }
    if (!stands_at(name, "-wal", &identity->log))
        return LOG_LOST;
    return stands_at(name, "-shm", &identity->index) ? IN_PLACE : INDEX_LOST;
}

static void note_change(struct store *store, enum whereabouts now)
{
    if (store->identity.last_seen == OVERWRITTEN)
        sqlite3_db_release_memory(store->database); /* it may have cached the other file's pages */
    store->identity.last_seen = now;
    if (now == IN_PLACE)
        return;
    checkpoints_salvage(store);
    log_line(LEVEL_ERROR, "%s: %s, so no change is accepted; %s", store->path, troubles[now].event,
             troubles[now].cure);
}

bool identity_check(struct store *store)
{
    enum whereabouts now = look(store);
    if (now != store->identity.last_seen)
        note_change(store, now);
    return now == IN_PLACE || store_fail(store, "%s", troubles[now].event);
}
