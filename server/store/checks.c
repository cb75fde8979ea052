#include "server/store/checks.h"

#include "server/store/format.h"
#include "server/store/row.h"

#include <err.h>
#include <stdio.h>

/* Those with an index. Their sizes are bounded, so a thorough check is quick. */
static const char *const small_tables[] = {"scores", "results"};

static const char probes[] =
    "SELECT number FROM games LIMIT 0;"
    "SELECT number, game, name, shots, time FROM scores LIMIT 0;"
    "SELECT number, room, first, second, winner, shots, reason, time FROM results LIMIT 0";

static const char later_probes[] = "SELECT " GAME_COLUMNS " FROM games LIMIT 0;"
                                   "SELECT " GAME_COLUMNS " FROM archive LIMIT 0";

static const char league_probes[] =
    "SELECT number, league, first, second, winner, shots, reason, time FROM matches LIMIT 0;"
    "SELECT league, first, second, wins, draws, losses FROM meetings LIMIT 0;"
    "SELECT name, state FROM leagues LIMIT 0;"
    "SELECT name FROM barred LIMIT 0;"
    "SELECT " GAME_COLUMNS " FROM replays LIMIT 0";

static const char journal_probe[] = "SELECT number, moves, rows FROM journal LIMIT 0";

static const char resting_probes[] =
    "SELECT worth, left_at, first_state, second_state FROM games INDEXED BY games_by_worth LIMIT 0;"
    "SELECT name FROM owners LIMIT 0;"
    "SELECT option, value FROM bounds LIMIT 0";

/* False if the check could not be run. A finding is noted as the store's problem. */
static bool run_check(struct store *store, const char *pragma, bool *sound)
{
    sqlite3_stmt *check = NULL;
    sqlite3_prepare_v2(store->database, pragma, -1, &check, NULL);
    bool answered = check && sqlite3_step(check) == SQLITE_ROW;
    *sound = answered && text_is(sql_column(check, 0), "ok");
    if (!answered)
        sql_fail(store);
    else if (!*sound)
        store_fail(store, "it is damaged; restore a backup");
    bool ran = answered || sqlite3_errcode(store->database) == SQLITE_CORRUPT;
    sqlite3_finalize(check);
    return ran;
}

static bool has_tables(struct store *store, const char *sql)
{
    if (sql_execute(store, sql))
        return true;
    const char *message = sqlite3_errmsg(store->database);
    if (strstr(message, "no such "))
        store_fail(store, "it is damaged (%s); restore a backup", message);
    return false;
}

bool checks_pass(struct store *store, bool thoroughly)
{
    int version = 0;
    bool sound = false;
    if (!sql_ask_number(store, "PRAGMA user_version", &version))
        return false;
    if (version > FORMAT_VERSION)
        return store_fail(
            store, "it has format version %d, from a newer Gridfire; this one reads version %d",
            version, FORMAT_VERSION);
    if (version < 1)
        return store_fail(store, "it is damaged (it has no format version); restore a backup");
    store->is_checked = thoroughly || version < FORMAT_VERSION;
    return (!store->is_checked || (run_check(store, "PRAGMA quick_check(1)", &sound) && sound)) &&
           has_tables(store, probes) &&
           (version == 1 || has_tables(store, version < 5 ? journal_probe : resting_probes)) &&
           (version == 1 || has_tables(store, later_probes)) &&
           (version < 3 || has_tables(store, league_probes)) &&
           (version < 4 || has_tables(store, "SELECT name, rules FROM league_rules LIMIT 0"));
}

static bool mend_indexes_of(struct store *store, const char *table)
{
    char check[64];
    char rebuild[64];
    snprintf(check, sizeof check, "PRAGMA integrity_check(%s)", table);
    snprintf(rebuild, sizeof rebuild, "SAVEPOINT mending; REINDEX %s", table);
    bool sound = false;
    if (!run_check(store, check, &sound) || sound)
        return sound;
    if (sql_execute(store, rebuild) && run_check(store, check, &sound) && sound &&
        sql_execute(store, "RELEASE mending")) {
        warnx("%s: an index of the %s was damaged, and has been rebuilt", store->path, table);
        return true;
    }
    if (sqlite3_errcode(store->database) == SQLITE_CONSTRAINT)
        store_fail(store, "it is damaged (%s); restore a backup", sqlite3_errmsg(store->database));
    sqlite3_exec(store->database, "ROLLBACK", NULL, NULL, NULL);
    return false;
}

bool checks_mend_indexes(struct store *store)
{
    for (size_t i = 0; i < COUNT_OF(small_tables); i++) {
        if (!mend_indexes_of(store, small_tables[i]))
            return false;
    }
    return true;
}
