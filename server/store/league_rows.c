/* What is stored of a league apart from its matches: its state, rules, terms and entrants. Here too
 * is who is barred, and the loading of all that the leagues keep in memory. */
#include "server/store/internal.h"

#include "server/store/store.h"

/* ---- Writing ---- */

bool league_rows_set_rules(struct store *store, const struct name *league,
                           const struct rules *rules)
{
    struct rules_text title = rules_title(rules);
    sqlite3_stmt *change =
        sql_statement(store, SQL_SET_LEAGUE_RULES,
                      "INSERT INTO league_rules (name, rules) VALUES (?1, ?2) ON CONFLICT (name) "
                      "DO UPDATE SET rules = ?2 WHERE rules != ?2");
    sql_bind_text(change, 1, league->text);
    sql_bind_text(change, 2, title.text);
    return sql_run(store, change);
}

static bool write_league_state(struct store *store, const struct league *league)
{
    sqlite3_stmt *change =
        sql_statement(store, SQL_SET_LEAGUE, "REPLACE INTO leagues (name, state) VALUES (?, ?)");
    sql_bind_text(change, 1, league->name.text);
    sql_bind_text(change, 2, league_state_words[league->state]);
    return sql_run(store, change);
}

static bool write_terms(struct store *store, const struct league *league)
{
    sqlite3_stmt *change = sql_statement(
        store, SQL_SET_LEAGUE_TERMS,
        "REPLACE INTO league_terms (name, move_time, meetings, until) VALUES (?, ?, ?, ?)");
    sql_bind_text(change, 1, league->name.text);
    sqlite3_bind_int64(change, 2, league->terms.move_time / SECOND);
    sqlite3_bind_int64(change, 3, league->terms.each);
    sqlite3_bind_int64(change, 4, league->terms.until);
    return sql_run(store, change);
}

static bool write_entrant(struct store *store, const struct league *league,
                          const struct entrant *entrant)
{
    sqlite3_stmt *change = sql_statement(
        store, SQL_SET_ENTRANT,
        "REPLACE INTO entrants (league, name, disqualified, excused) VALUES (?, ?, ?, ?)");
    sql_bind_text(change, 1, league->name.text);
    sql_bind_text(change, 2, entrant->name.text);
    sqlite3_bind_int(change, 3, entrant->is_disqualified);
    sqlite3_bind_int(change, 4, entrant->is_excused);
    return sql_run(store, change);
}

static bool write_league(struct store *store, const struct league *league)
{
    bool has_own_rules = league->has_set_rules || league->entrant_count > 0;
    bool written = write_league_state(store, league) && write_terms(store, league) &&
                   (!has_own_rules || league_rows_set_rules(store, &league->name, &league->rules));
    for (int i = 0; written && i < league->entrant_count; i++)
        written = write_entrant(store, league, league->entrants[i]);
    return written;
}

bool league_rows_write_changed(struct store *store, const struct leagues *leagues)
{
    for (struct list *node = leagues->all.next; node != &leagues->all; node = node->next) {
        if (league_at(node)->is_changed && !write_league(store, league_at(node)))
            return false;
    }
    return true;
}

/* What is deleted here has at most a row for each pair of players. The matches, which may be
 * millions, are left to match_rows_sweep. */
bool league_rows_delete(struct store *store, const struct name *league, uint64_t last_match)
{
    const char *name = league->text;
    char *changes = sqlite3_mprintf(
        "DELETE FROM leagues WHERE name = %Q; DELETE FROM league_rules WHERE name = %Q;"
        "DELETE FROM league_terms WHERE name = %Q; DELETE FROM entrants WHERE league = %Q;"
        "DELETE FROM meetings WHERE league = %Q;"
        "REPLACE INTO deleted_leagues (name, last_match) VALUES (%Q, %lld)",
        name, name, name, name, name, name, (long long)last_match);
    bool is_deleted = changes ? store_end(store, store_begin(store) && sql_execute(store, changes))
                              : store_fail(store, "no memory is left");
    sqlite3_free(changes);
    return is_deleted;
}

bool league_rows_set_barred(struct store *store, const struct name *name, bool barred)
{
    sqlite3_stmt *change =
        barred ? sql_statement(store, SQL_BAR, "REPLACE INTO barred (name) VALUES (?)")
               : sql_statement(store, SQL_UNBAR, "DELETE FROM barred WHERE name = ?");
    sql_bind_text(change, 1, name->text);
    return store_end(store, store_begin(store) && sql_run(store, change));
}

/* ---- Loading. Each load_ function takes one row, and returns false if it is damaged. ---- */

struct destination {
    struct leagues *leagues;
    struct accounts *accounts;
};

static struct league *league_of_row(const struct destination *into, sqlite3_stmt *row)
{
    struct name name;
    return text_to_name(sql_column(row, 0), &name) ? leagues_find_or_add(into->leagues, &name)
                                                   : NULL;
}

static int entrant_of_row(struct league *league, sqlite3_stmt *row, int column)
{
    struct name name;
    return league && text_to_name(sql_column(row, column), &name) ? league_enter(league, &name)
                                                                  : NO_ENTRANT;
}

static bool read_count(sqlite3_stmt *row, int column, uint32_t *count)
{
    if (sqlite3_column_type(row, column) != SQLITE_INTEGER)
        return false;
    int64_t value = sqlite3_column_int64(row, column);
    *count = (uint32_t)value;
    return value >= 0 && value <= INT32_MAX;
}

static bool load_meeting(const struct destination *into, sqlite3_stmt *row)
{
    struct league *league = league_of_row(into, row);
    int first = entrant_of_row(league, row, 1);
    int second = entrant_of_row(league, row, 2);
    struct score_line results;
    if (first == NO_ENTRANT || second == NO_ENTRANT || first == second ||
        !read_count(row, 3, &results.wins) || !read_count(row, 4, &results.draws) ||
        !read_count(row, 5, &results.losses))
        return false;
    league_add_results(league, first, second, results);
    return true;
}

static bool load_state(const struct destination *into, sqlite3_stmt *row)
{
    struct league *league = league_of_row(into, row);
    for (enum league_state state = 0; league && state < LEAGUE_STATE_COUNT; state++) {
        if (text_is(sql_column(row, 1), league_state_words[state])) {
            league->state = state;
            /* A paused league has the classic rules, unless load_rules finds others. */
            league->has_set_rules = state == LEAGUE_PAUSED;
            return true;
        }
    }
    return false;
}

static bool load_rules(const struct destination *into, sqlite3_stmt *row)
{
    struct league *league = league_of_row(into, row);
    struct rule_options options;
    if (!league || !rule_options_parse(&options, usual_league_rules()->kind, sql_column(row, 1),
                                       &(struct refusal){0}))
        return false;
    league->rules = options.rules;
    league->has_set_rules = true;
    return true;
}

static bool load_terms(const struct destination *into, sqlite3_stmt *row)
{
    struct league *league = league_of_row(into, row);
    uint32_t move_time = 0;
    if (!league || !read_count(row, 1, &move_time) || !read_count(row, 2, &league->terms.each))
        return false;
    league->terms.move_time = move_time * SECOND;
    league->terms.until = sqlite3_column_int64(row, 3);
    return move_time <= LONGEST_MOVE_SECONDS && league->terms.each <= MOST_MEETINGS &&
           league->terms.until >= 0 && league->terms.until <= LATEST_UNTIL;
}

static bool load_entrant(const struct destination *into, sqlite3_stmt *row)
{
    struct league *league = league_of_row(into, row);
    int entrant = entrant_of_row(league, row, 1);
    if (entrant == NO_ENTRANT)
        return false;
    league->entrants[entrant]->is_disqualified = sqlite3_column_int(row, 2) != 0;
    league->entrants[entrant]->is_excused = sqlite3_column_int(row, 3) != 0;
    return true;
}

static bool load_bar(const struct destination *into, sqlite3_stmt *row)
{
    struct name name;
    return text_to_name(sql_column(row, 0), &name) &&
           accounts_set_barred(into->accounts, &name, true);
}

static bool load_last_number(const struct destination *into, sqlite3_stmt *row)
{
    int64_t number = sqlite3_column_int64(row, 0);
    if (number > (int64_t)into->leagues->last_number)
        into->leagues->last_number = (uint64_t)number;
    return number >= 0;
}

static const struct {
    const char *table;
    const char *query;
    bool (*load)(const struct destination *into, sqlite3_stmt *row);
} tables[] = {
    {"meetings", "SELECT league, first, second, wins, draws, losses FROM meetings", load_meeting},
    {"leagues", "SELECT name, state FROM leagues WHERE state != 'open'", load_state},
    {"league_rules", "SELECT name, rules FROM league_rules", load_rules},
    {"league_terms", "SELECT name, move_time, meetings, until FROM league_terms", load_terms},
    {"entrants", "SELECT league, name, disqualified, excused FROM entrants", load_entrant},
    {"deleted_leagues", "SELECT max(last_match) FROM deleted_leagues", load_last_number},
    {"barred", "SELECT name FROM barred", load_bar},
    {"matches", "SELECT max(number) FROM matches", load_last_number},
};

bool league_rows_load(struct store *store, struct leagues *leagues, struct accounts *accounts)
{
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        sqlite3_stmt *query = NULL;
        int status = sqlite3_prepare_v2(store->database, tables[i].query, -1, &query, NULL);
        while (query && (status = sqlite3_step(query)) == SQLITE_ROW &&
               tables[i].load(&(struct destination){leagues, accounts}, query))
            continue;
        if (status == SQLITE_ROW)
            store_fail(store, "a row of its table %s is damaged; restore a backup",
                       tables[i].table);
        else if (status != SQLITE_DONE)
            sql_fail(store);
        sqlite3_finalize(query);
        if (status != SQLITE_DONE)
            return false;
    }
    return leagues_adopt_matches(leagues) ||
           store_fail(store, "a running match of a league in it is damaged; restore a backup");
}
