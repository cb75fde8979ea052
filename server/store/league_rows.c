/* What is stored of leagues: their finished matches, the sums from which the standings come, their
 * states and rules, and who is barred. A running match is a row of `games`, like any other game. */
#include "server/store/internal.h"

#include "server/store/store.h"

/* The standings count all matches, but only this many can be listed and watched. */
enum { MATCHES_IN_FILE = 2000000, MATCHES_IN_MEMORY = 100000 };

/* Without a data file, replays are also dropped when the database grows to this size. */
enum { BYTES_IN_MEMORY = 128 * 1024 * 1024, MATCHES_BETWEEN_LOOKS = 256 };

/* ---- Finished matches ---- */

static struct name as_name(const char *word)
{
    struct name name = {{0}};
    text_to_name(text_of(word), &name);
    return name;
}

struct match_summary match_summary_of(const struct game *game)
{
    enum game_state state = record_state(&game->record, FIRST_SIDE);
    return (struct match_summary){.number = game->match->number,
                                  .first = game->seats[FIRST_SIDE].name,
                                  .second = game->seats[SECOND_SIDE].name,
                                  .winner = as_name(state == STATE_WON    ? "first"
                                                    : state == STATE_LOST ? "second"
                                                                          : ""),
                                  .reason = as_name(ending_words[game->record.ending]),
                                  .shots = game->record.rounds};
}

static bool add_summary(struct store *store, const struct game *game)
{
    struct match_summary match = match_summary_of(game);
    sqlite3_stmt *add =
        sql_statement(store, SQL_ADD_MATCH,
                      "REPLACE INTO matches (league, first, second, winner, reason, shots, number, "
                      "time) VALUES (?, ?, ?, ?, ?, ?, ?, " SQL_NOW ")");
    const struct name *const words[] = {&game->match->room, &match.first, &match.second,
                                        &match.winner, &match.reason};
    for (int i = 0; i < (int)COUNT_OF(words); i++)
        sql_bind_text(add, i + 1, words[i]->text);
    sqlite3_bind_int64(add, COUNT_OF(words) + 1, (int64_t)match.shots);
    sqlite3_bind_int64(add, COUNT_OF(words) + 2, (int64_t)match.number);
    return sql_run(store, add);
}

static bool add_replay(struct store *store, const struct game *game)
{
    return game_row_write(store,
                          sql_statement(store, SQL_ADD_REPLAY, "REPLACE INTO replays " GAME_VALUES),
                          (int64_t)game->match->number, game, WITHOUT_SECRETS);
}

/* Each pair of players has one row, in which `first` is the name that sorts first. */
static bool add_to_sums(struct store *store, const struct game *game)
{
    struct score_line result = score_line_of(game);
    int first = strcmp(game->seats[FIRST_SIDE].name.text, game->seats[SECOND_SIDE].name.text) > 0;
    sqlite3_stmt *add =
        sql_statement(store, SQL_ADD_MEETING,
                      "INSERT INTO meetings (league, first, second, wins, draws, losses) "
                      "VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (league, first, second) "
                      "DO UPDATE SET wins = wins + ?4, draws = draws + ?5, losses = losses + ?6");
    sql_bind_text(add, 1, game->match->room.text);
    sql_bind_text(add, 2, game->seats[first].name.text);
    sql_bind_text(add, 3, game->seats[!first].name.text);
    sqlite3_bind_int64(add, 4, first == FIRST_SIDE ? result.wins : result.losses);
    sqlite3_bind_int64(add, 5, result.draws);
    sqlite3_bind_int64(add, 6, first == FIRST_SIDE ? result.losses : result.wins);
    return sql_run(store, add);
}

static bool set_rules(struct store *store, const struct name *league, const struct rules *rules)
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

/* Limiting the number of replays does not limit their memory well enough, because a long match on
 * a large board is thirty times the size of a usual one. */
static bool fit_replays_in_memory(struct store *store)
{
    int bytes = 0;
    return sql_ask_number(store,
                          "SELECT (page_count - freelist_count) * page_size "
                          "FROM pragma_page_count, pragma_freelist_count, pragma_page_size",
                          &bytes) &&
           (bytes < BYTES_IN_MEMORY ||
            sql_run_with(store,
                         sql_statement(store, SQL_FIT_REPLAYS,
                                       "DELETE FROM replays WHERE number IN "
                                       "(SELECT number FROM replays ORDER BY number LIMIT ?)"),
                         2 * (int64_t)MATCHES_BETWEEN_LOOKS));
}

bool league_rows_add_match(struct store *store, const struct game *game)
{
    int64_t too_old =
        (int64_t)game->match->number - (store->path ? MATCHES_IN_FILE : MATCHES_IN_MEMORY);
    bool is_look_due = !store->path && game->match->number % MATCHES_BETWEEN_LOOKS == 0;
    return (!is_look_due || fit_replays_in_memory(store)) && add_summary(store, game) &&
           add_replay(store, game) && add_to_sums(store, game) &&
           set_rules(store, &game->match->room, &game->record.rules) &&
           sql_run_with(
               store,
               sql_statement(store, SQL_TRIM_MATCHES, "DELETE FROM matches WHERE number <= ?"),
               too_old) &&
           sql_run_with(
               store,
               sql_statement(store, SQL_TRIM_REPLAYS, "DELETE FROM replays WHERE number <= ?"),
               too_old);
}

int league_rows_list_matches(struct store *store, const struct name *league, uint64_t before,
                             int limit, struct match_summary *matches)
{
    sqlite3_stmt *query =
        sql_statement(store, SQL_LIST_MATCHES,
                      "SELECT number, first, second, winner, reason, time, shots FROM matches "
                      "WHERE league = ? AND number < ? ORDER BY number DESC LIMIT ?");
    sql_bind_text(query, 1, league->text);
    sqlite3_bind_int64(query, 2, (int64_t)before);
    sqlite3_bind_int(query, 3, limit);
    int count = 0;
    int status = 0;
    while ((status = sqlite3_step(query)) == SQLITE_ROW)
        matches[count++] = (struct match_summary){(uint64_t)sqlite3_column_int64(query, 0),
                                                  sql_column_word(query, 1),
                                                  sql_column_word(query, 2),
                                                  sql_column_word(query, 3),
                                                  sql_column_word(query, 4),
                                                  sql_column_word(query, 5),
                                                  (uint64_t)sqlite3_column_int64(query, 6)};
    return sql_finish(store, query, status) ? count : -1;
}

bool league_rows_find_match(struct store *store, uint64_t number, struct game **game)
{
    sqlite3_stmt *query = sql_statement(store, SQL_FIND_REPLAY,
                                        "SELECT " GAME_COLUMNS " FROM replays WHERE number = ?");
    sqlite3_bind_int64(query, 1, (int64_t)number);
    int status = sqlite3_step(query);
    *game = status == SQLITE_ROW ? game_row_read(query, 0) : NULL;
    if (*game && !(game_is_in_league(*game) && record_is_over(&(*game)->record))) {
        game_release(*game);
        *game = NULL;
    }
    return sql_finish(store, query, status) && (*game || status != SQLITE_ROW);
}

/* ---- What an admin sets ---- */

bool league_rows_set_state(struct store *store, const struct name *league, enum league_state state,
                           const struct rules *rules)
{
    sqlite3_stmt *change =
        sql_statement(store, SQL_SET_LEAGUE, "REPLACE INTO leagues (name, state) VALUES (?, ?)");
    sql_bind_text(change, 1, league->text);
    sql_bind_text(change, 2, league_state_words[state]);
    return store_end(store, store_begin(store) && sql_run(store, change) &&
                                (!rules || set_rules(store, league, rules)));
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

static bool load_bar(const struct destination *into, sqlite3_stmt *row)
{
    struct name name;
    return text_to_name(sql_column(row, 0), &name) &&
           accounts_set_barred(into->accounts, &name, true);
}

static bool load_last_number(const struct destination *into, sqlite3_stmt *row)
{
    into->leagues->last_number = (uint64_t)sqlite3_column_int64(row, 0);
    return sqlite3_column_int64(row, 0) >= 0;
}

static const struct {
    const char *table;
    const char *query;
    bool (*load)(const struct destination *into, sqlite3_stmt *row);
} tables[] = {
    {"meetings", "SELECT league, first, second, wins, draws, losses FROM meetings", load_meeting},
    {"leagues", "SELECT name, state FROM leagues WHERE state != 'open'", load_state},
    {"league_rules", "SELECT name, rules FROM league_rules", load_rules},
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
