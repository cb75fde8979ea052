/* --backup and --restore. Both copy their source to a temporary file beside the target, and rename
 * that over the target only when it is whole and on the disk. */
#include "server/store/internal.h"

#include "server/os/os.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

struct contents {
    int games; /* counted as INFO does: one for each id that can be resumed */
    int scores;
    int results;
};

/* One backup or restore in progress. */
struct transfer {
    struct store *source;
    struct path target;
    int old; /* the file that is at `target` now, locked; or -1 */
    struct temp_file temp;
    struct contents contents;
    bool is_installed; /* `temp` has been renamed to `target` */
    struct path kept;  /* the new name of the file that a restore replaces; or empty */
};

/* ---- The steps that both share ---- */

static bool refuse(const char *target, const char *reason)
{
    warnx("cannot write %s: %s", target, reason);
    return false;
}

/* Locks the target against servers, if it exists. This is called again just before the target is
 * replaced, because a server may have created it meanwhile. */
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

static bool count_contents(struct store *copy, struct contents *contents)
{
    return any_format_count_ids(copy, &contents->games) &&
           sql_ask_number(copy, "SELECT count(*) FROM scores", &contents->scores) &&
           sql_ask_number(copy, "SELECT count(*) FROM results", &contents->results);
}

/* Counts in the copy, because a source that is being served keeps changing. */
static bool count_copied(struct transfer *transfer)
{
    struct store copy = {0};
    bool is_open = sqlite3_open_v2(transfer->temp.path.text, &copy.database, SQLITE_OPEN_READWRITE,
                                   NULL) == SQLITE_OK;
    bool counted = is_open ? count_contents(&copy, &transfer->contents) : sql_fail(&copy);
    sql_close(&copy);
    return counted || store_fail(transfer->source, "%s", copy.problem);
}

/* Copies the source to the temporary file. Call `end` afterwards, even if this fails. */
static bool begin(struct transfer *transfer, const char *source, const char *target,
                  enum missing_log missing_log)
{
    *transfer = (struct transfer){.old = -1, .temp.file = -1};
    if (!choose_target(transfer, source, target))
        return false;
    transfer->source = store_open_to_read(source, missing_log);
    if (!transfer->source)
        return false;
    if (!temp_file_create(&transfer->temp, transfer->target.text, ".partial-XXXXXX"))
        return refuse(target, strerror(errno));
    if (sql_copy_into(transfer->source, transfer->temp.path.text) && count_copied(transfer))
        return true;
    warnx("cannot copy %s: %s", source, transfer->source->problem);
    return false;
}

/* Renames the temporary file over the target, if `make_way` agrees.
 *
 * The old log is removed last. If we are killed before that, a server refuses the log as stale. In
 * the other order, the old file without its log could pass for whole. */
static bool install(struct transfer *transfer, bool (*make_way)(struct transfer *))
{
    const struct temp_file *temp = &transfer->temp;
    const char *target = transfer->target.text;
    if (!lock_target(transfer) || !make_way(transfer))
        return false;
    transfer->is_installed =
        file_claim(temp->file) && file_sync(temp->file) && rename(temp->path.text, target) == 0;
    return (transfer->is_installed && path_sync_folder(target) && path_remove_companions(target) &&
            path_sync_folder(target)) ||
           refuse(target, strerror(errno));
}

static void end(struct transfer *transfer)
{
    temp_file_discard(&transfer->temp);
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

/* ---- Backing up ---- */

/* A file that has been served is in WAL mode, and a backup is not. */
static bool replaces_only_a_backup(struct transfer *transfer)
{
    const char *target = transfer->target.text;
    struct file_header header = header_read(transfer->old);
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
        print_copied("backed up", data, copy, &transfer.contents);
        putchar('\n');
    }
    end(&transfer);
    return done;
}

/* ---- Restoring ---- */

/* Trying the copy out has put it in WAL mode. Once it is out of that mode again, a server sees that
 * any log left beside it is stale. */
static bool leave_wal_mode(const struct transfer *transfer)
{
    sqlite3 *database = NULL;
    bool left = sqlite3_open(transfer->temp.path.text, &database) == SQLITE_OK &&
                sqlite3_exec(database, "PRAGMA journal_mode = DELETE", NULL, NULL, NULL) == 0;
    if (!left)
        refuse(transfer->target.text, sqlite3_errmsg(database));
    sqlite3_close(database);
    return left;
}

/* Root may restore for a server that runs as another user. The new file then goes to the owner of
 * the old one, or else to the owner of the folder. */
static bool keep_owner(const struct transfer *transfer)
{
    struct stat model;
    return geteuid() != 0 ||
           ((fstat(transfer->old, &model) == 0 ||
             stat(path_folder(transfer->target.text).text, &model) == 0) &&
            fchown(transfer->temp.file, model.st_uid, model.st_gid) == 0) ||
           refuse(transfer->target.text, strerror(errno));
}

/* Gives a second name to the file, and to its log or journal, as far as these exist. */
static bool link_with_logs(const char *name, const char *second)
{
    static const char *const parts[] = {"-wal", "-journal", ""};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (link(path_with(name, parts[i]).text, path_with(second, parts[i]).text) != 0 &&
            errno != ENOENT)
            return false;
    }
    return true;
}

/* Keeps the old file under another name. It uses hard links and not rename, so that the target
 * stays whole until it is replaced. */
static bool keep_replaced(struct transfer *transfer)
{
    const char *target = transfer->target.text;
    if (transfer->old < 0 && !path_has_log(target))
        return true;
    /* The placeholder is created only to find a name that is not in use. */
    struct temp_file placeholder;
    const char *kept = placeholder.path.text;
    if (!temp_file_create(&placeholder, target, ".replaced-XXXXXX") ||
        close(placeholder.file) != 0 || unlink(kept) != 0)
        return refuse(kept, strerror(errno));
    transfer->kept = placeholder.path;
    return link_with_logs(target, kept) || refuse(kept, strerror(errno));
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

/* Says in what state a failed restore leaves the data file. If the old file is still in place, this
 * removes its second name, which would be mistaken for a separate copy. */
static void report_failure(const struct transfer *transfer, const char *data, const char *copy)
{
    const char *kept = transfer->kept.text;
    if (transfer->is_installed) {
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
                can_serve(transfer.temp.path.text) && leave_wal_mode(&transfer) &&
                keep_owner(&transfer) && install(&transfer, keep_replaced);
    if (done) {
        print_copied("restored", copy, data, &transfer.contents);
        print_kept(&transfer);
        putchar('\n');
    } else {
        report_failure(&transfer, data, copy);
    }
    end(&transfer);
    return done;
}
