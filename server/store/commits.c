#include "server/store/commits.h"

#include "server/store/checkpoints.h"
#include "server/store/identity.h"
#include "server/store/marks.h"

#define THOROUGH_INTERVAL (10 * MILLISECOND)

/* An overwritten file would feed its pages into our log; the other troubles can wait until after
 * the commit. */
static bool may_write(struct store *store)
{
    return !store->path || (store->identity.last_seen == IN_PLACE && marks_match_file(store)) ||
           identity_check(store);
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
    /* After some errors SQLite has rolled back by itself. */
    if (!sqlite3_get_autocommit(store->database))
        sqlite3_exec(store->database, "ROLLBACK", NULL, NULL, NULL);
    /* If the log has filled the disk, this lets the next try start it over. */
    if (store->path && store->identity.last_seen == IN_PLACE) {
        checkpoints_salvage(store);
        if (marks_match_file(store))
            marks_keep_set(store);
    }
    return false;
}

static bool check_thoroughly(struct store *store, micros now)
{
    if (!identity_check(store))
        return false;
    store->thorough_check_at = now + THOROUGH_INTERVAL;
    return true;
}

bool store_confirm(struct store *store, micros now)
{
    if (!store->path)
        return true;
    bool is_thorough = now >= store->thorough_check_at || !identity_looks_unchanged(store);
    if (is_thorough && !check_thoroughly(store, now))
        return false;
    checkpoints_tend(store, now);
    return true;
}
