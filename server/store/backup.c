#include "server/store/backup.h"

#include "server/store/draft.h"
#include "server/store/raw.h"
#include "server/store/store.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

struct transfer {
    struct store *source;
    struct path target;
    int old; /* the file at `target`, locked; or -1 */
    struct draft draft;
};

static bool refuse(const char *target, const char *reason)
{
    warnx("cannot write %s: %s", target, reason);
    return false;
}

/* Call it again before the target is replaced: a server may have made it meanwhile. */
static bool lock_target(struct transfer *transfer)
{
    const char *target = transfer->target.text;
    struct stat status;
    if (transfer->old >= 0)
        return true;
    if (stat(target, &status) != 0)
        return errno == ENOENT || refuse(target, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return refuse(target, "it is not a regular file");
    transfer->old = open(target, O_RDONLY | O_CLOEXEC);
    return (transfer->old >= 0 && flock(transfer->old, LOCK_EX | LOCK_NB) == 0) ||
           refuse(target, errno == EWOULDBLOCK ? "it is in use by a server; stop that first"
                                               : strerror(errno));
}

static bool choose_target(struct transfer *transfer, const char *source, const char *target)
{
    struct path real_source;
    if (!path_resolve(target, &transfer->target))
        return refuse(target, strerror(errno));
    if (path_resolve(source, &real_source) &&
        (path_is_part_of(transfer->target.text, real_source.text) ||
         path_is_part_of(real_source.text, transfer->target.text)))
        return refuse(target, "the copy would be the data file itself, or a part of it");
    return lock_target(transfer);
}

static bool begin(struct transfer *transfer, const char *source, const char *target)
{
    *transfer = (struct transfer){.old = -1, .draft.file = -1};
    if (!choose_target(transfer, source, target))
        return false;
    transfer->source = store_open_to_read(source);
    return transfer->source &&
           (draft_create(&transfer->draft, transfer->target.text, ".partial-XXXXXX") ||
            refuse(target, strerror(errno))) &&
           draft_fill(&transfer->draft, transfer->source);
}

static bool finish(struct transfer *transfer, bool ready)
{
    bool done =
        ready && lock_target(transfer) && draft_install(&transfer->draft, transfer->target.text);
    draft_discard(&transfer->draft);
    store_close(transfer->source);
    if (transfer->old >= 0)
        close(transfer->old);
    return done;
}

bool store_back_up(const char *data, const char *copy)
{
    struct transfer transfer;
    return finish(&transfer, begin(&transfer, data, copy));
}

/* Beside a file that is not in WAL mode, any log shows as stale. */
static bool leave_wal_mode(const struct transfer *transfer)
{
    sqlite3 *database = NULL;
    bool left = sqlite3_open(transfer->draft.path.text, &database) == SQLITE_OK &&
                sqlite3_exec(database, "PRAGMA journal_mode = DELETE", NULL, NULL, NULL) == 0;
    if (!left)
        refuse(transfer->target.text, sqlite3_errmsg(database));
    sqlite3_close(database);
    return left;
}

/* Root may restore for a server that runs as another user. */
static bool keep_owner(const struct transfer *transfer)
{
    struct stat old;
    return geteuid() != 0 || fstat(transfer->old, &old) != 0 ||
           fchown(transfer->draft.file, old.st_uid, old.st_gid) == 0 ||
           refuse(transfer->target.text, strerror(errno));
}

/* A data file with a ruined header cannot be told from one that was named by mistake. */
static bool keep_stranger(const struct transfer *transfer)
{
    struct file_header header = raw_header(transfer->old);
    if (transfer->old < 0 || header.is_empty || header.is_ours)
        return true;
    struct path kept = path_with(transfer->target.text, ".replaced");
    if (link(transfer->target.text, kept.text) != 0)
        return refuse(kept.text, strerror(errno));
    warnx("%s was not a Gridfire data file, and is kept as %s", transfer->target.text, kept.text);
    return true;
}

bool store_restore(const char *data, const char *copy, bool (*can_serve)(const char *path))
{
    struct transfer transfer;
    bool ready = begin(&transfer, copy, data) && can_serve(transfer.draft.path.text) &&
                 leave_wal_mode(&transfer) && keep_owner(&transfer) && keep_stranger(&transfer);
    if (!ready)
        warnx("%s was not restored, and %s is as it was", copy, data);
    return finish(&transfer, ready);
}
