#include "server/store/backup.h"

#include "server/store/draft.h"
#include "server/store/raw.h"
#include "server/store/store.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct transfer {
    struct store *source;
    struct path target;
    int old; /* the file at `target`, locked; or -1 */
    struct draft draft;
    struct path kept; /* the new name of what a restore replaces; or empty */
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
    return (transfer->old >= 0 && store_claim(transfer->old)) ||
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

static bool begin(struct transfer *transfer, const char *source, const char *target,
                  enum missing_log missing_log)
{
    *transfer = (struct transfer){.old = -1, .draft.file = -1};
    if (!choose_target(transfer, source, target))
        return false;
    transfer->source = store_open_to_read(source, missing_log);
    return transfer->source &&
           (draft_create(&transfer->draft, transfer->target.text, ".partial-XXXXXX") ||
            refuse(target, strerror(errno))) &&
           draft_fill(&transfer->draft, transfer->source);
}

static bool install(struct transfer *transfer, bool (*make_way)(struct transfer *))
{
    return lock_target(transfer) && make_way(transfer) &&
           draft_install(&transfer->draft, transfer->target.text);
}

static void end(struct transfer *transfer)
{
    draft_discard(&transfer->draft);
    store_close(transfer->source);
    if (transfer->old >= 0)
        close(transfer->old);
}

static void print_copied(const char *verb, const char *source, const char *target,
                         const struct contents *contents)
{
    printf("%s %s to %s (games: %d, scores: %d, results: %d)", verb, source, target,
           contents->games, contents->scores, contents->results);
}

/* A backup is not in WAL mode, and a file that has been served is. */
static bool replaces_only_a_backup(struct transfer *transfer)
{
    const char *target = transfer->target.text;
    struct file_header header = raw_header(transfer->old);
    if (transfer->old >= 0 && !header.is_empty && !header.is_ours)
        return refuse(target, "it is not a Gridfire data file; give another name");
    if (header.uses_log || path_has_log(target))
        return refuse(target, "it is no backup: a server has used it, or left a log beside it. "
                              "Are the two names swapped? If not, give another name");
    return true;
}

bool store_back_up(const char *data, const char *copy)
{
    struct transfer transfer;
    bool done = begin(&transfer, data, copy, REFUSE_MISSING_LOG) &&
                install(&transfer, replaces_only_a_backup);
    if (done) {
        print_copied("backed up", data, copy, &transfer.draft.contents);
        putchar('\n');
    }
    end(&transfer);
    return done;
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

/* Root may restore for a server that runs as another user: the old file's, or else the folder's. */
static bool keep_owner(const struct transfer *transfer)
{
    struct stat model;
    return geteuid() != 0 ||
           ((fstat(transfer->old, &model) == 0 ||
             stat(path_folder(transfer->target.text).text, &model) == 0) &&
            fchown(transfer->draft.file, model.st_uid, model.st_gid) == 0) ||
           refuse(transfer->target.text, strerror(errno));
}

static bool choose_unused(struct path *name)
{
    int placeholder = mkstemp(name->text);
    return placeholder >= 0 && close(placeholder) == 0 && unlink(name->text) == 0;
}

/* By links, so that the target stays whole until it is replaced. */
static bool keep_replaced(struct transfer *transfer)
{
    const char *target = transfer->target.text;
    if (transfer->old < 0 && !path_has_log(target))
        return true;
    struct path kept = path_with(target, ".replaced-XXXXXX");
    if (!choose_unused(&kept))
        return refuse(kept.text, strerror(errno));
    transfer->kept = kept;
    return path_link_with_logs(target, kept.text) || refuse(kept.text, strerror(errno));
}

static void print_kept(const struct transfer *transfer)
{
    const char *kept = transfer->kept.text;
    if (kept[0] == '\0')
        return;
    if (transfer->old < 0)
        printf("; the log that had lost its data file is kept as %s-wal", kept);
    else
        printf("; what it replaced is kept%s as %s", path_has_log(kept) ? ", with its -wal," : "",
               kept);
}

/* A second name for a file that is still in use would pass for a copy of it. */
static void report_failure(const struct transfer *transfer, const char *data, const char *copy)
{
    const char *kept = transfer->kept.text;
    if (transfer->draft.is_installed) {
        warnx("%s is in place, but may not be on the disk, or may have a stale log%s%s", data,
              kept[0] != '\0' ? "; what it replaced is kept as " : "", kept);
        return;
    }
    if (kept[0] != '\0') {
        unlink(kept);
        path_remove_companions(kept);
    }
    warnx("%s was not restored, and %s is as it was", copy, data);
}

bool store_restore(const char *data, const char *copy, bool (*can_serve)(const char *path))
{
    struct transfer transfer;
    bool done = begin(&transfer, copy, data, ACCEPT_MISSING_LOG) &&
                can_serve(transfer.draft.path.text) && leave_wal_mode(&transfer) &&
                keep_owner(&transfer) && install(&transfer, keep_replaced);
    if (done) {
        print_copied("restored", copy, data, &transfer.draft.contents);
        print_kept(&transfer);
        putchar('\n');
    } else {
        report_failure(&transfer, data, copy);
    }
    end(&transfer);
    return done;
}
