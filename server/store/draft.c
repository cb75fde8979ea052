#include "server/store/draft.h"

#include "server/os/os.h"
#include "server/store/format.h"

#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define RESCUE ".rescue-"

bool draft_create(struct draft *draft, const char *beside, const char *suffix)
{
    *draft = (struct draft){.path = path_with(beside, suffix)};
    draft->file = mkostemp(draft->path.text, O_CLOEXEC);
    return draft->file >= 0;
}

static bool vacuum_into(struct store *source, const char *name)
{
    sqlite3_stmt *vacuum = sql_statement(source, SQL_COPY, "VACUUM INTO ?");
    sql_bind_text(vacuum, 1, name);
    return sql_run(source, vacuum);
}

static bool count_contents(struct store *copy, struct contents *contents)
{
    return format_count_games(copy, &contents->games) &&
           sql_ask_number(copy, "SELECT count(*) FROM scores", &contents->scores) &&
           sql_ask_number(copy, "SELECT count(*) FROM results", &contents->results);
}

/* In the copy, since a source that is served moves on. */
static bool take_count(struct draft *draft, struct store *source)
{
    struct store copy = {0};
    bool counted = (sqlite3_open_v2(draft->path.text, &copy.database, SQLITE_OPEN_READWRITE,
                                    NULL) == SQLITE_OK ||
                    sql_fail(&copy)) &&
                   count_contents(&copy, &draft->contents);
    sql_close(&copy);
    return counted || store_fail(source, "%s", copy.problem);
}

bool draft_fill(struct draft *draft, struct store *source)
{
    if (vacuum_into(source, draft->path.text) && take_count(draft, source))
        return true;
    warnx("cannot copy %s: %s", source->path, source->problem);
    return false;
}

/* The old log goes last. If we are cut short before that, a server refuses it as stale, whereas the
 * old file without its log would pass for whole. */
bool draft_install(struct draft *draft, const char *target)
{
    draft->is_installed =
        file_claim(draft->file) && file_sync(draft->file) && rename(draft->path.text, target) == 0;
    if (draft->is_installed && path_sync_folder(target) && path_remove_companions(target) &&
        path_sync_folder(target))
        return true;
    warn("cannot write %s", target);
    return false;
}

void draft_discard(struct draft *draft)
{
    if (draft->file < 0)
        return;
    unlink(draft->path.text);
    path_remove_companions(draft->path.text);
    close(draft->file);
}

/* The folder may have gone with the file. */
static bool create_near(struct draft *draft, const char *name)
{
    struct path beside = path_with(name, "");
    struct path folder = path_folder(name);
    while (!draft_create(draft, beside.text, RESCUE "XXXXXX")) {
        if (errno != ENOENT || strcmp(folder.text, "/") == 0)
            return false;
        folder = path_folder(folder.text);
        beside = path_with(folder.text, strrchr(name, '/'));
    }
    return true;
}

void draft_rescue(struct store *store)
{
    struct draft draft;
    if (create_near(&draft, store->real.text) && vacuum_into(store, draft.path.text) &&
        file_sync(draft.file) && path_sync_folder(draft.path.text)) {
        log_line(LEVEL_WARNING, "saved the games of %s, for --restore, as %s", store->path,
                 draft.path.text);
        close(draft.file);
        return;
    }
    log_line(LEVEL_ERROR, "cannot write the rescue copy %s: %s", draft.path.text, strerror(errno));
    draft_discard(&draft);
}

void draft_mention_rescues(struct store *store)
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
