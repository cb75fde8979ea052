/* High scores, and the results of matches in rooms. Both tables are bounded. */
#include "server/store/internal.h"

#include <stdio.h>

#define NO_BETTER_BY_THAT_NAME                                                                     \
    "WHERE NOT EXISTS (SELECT 1 FROM scores WHERE game = ?1 AND name = ?2 AND shots <= ?3)"
#define SELECT_RESULTS "SELECT room, first, second, winner, reason, time, shots FROM results "

static sqlite3_stmt *with_score(sqlite3_stmt *statement, const struct score *score)
{
    sql_bind_text(statement, 1, score->game);
    sql_bind_text(statement, 2, score->name);
    sqlite3_bind_int64(statement, 3, (int64_t)score->shots);
    return statement;
}

/* A guest's score never takes the place of an account's. */
#define MAY_BE_DISPLACED "(?2 IN owners OR name NOT IN owners)"

static bool is_of_a_preset(const char *table)
{
    for (int i = 0; game_kinds[i]; i++) {
        for (const struct preset *preset = game_kinds[i]->presets; preset->name; preset++) {
            if (strcmp(score_table_of(preset->rules).name, table) == 0)
                return true;
        }
    }
    return false;
}

/* There is no end of rules to choose from, so at some point their tables must stop growing. */
static bool has_room(struct store *store, const struct score *score)
{
    if (is_of_a_preset(score->game))
        return true;
    sqlite3_stmt *query =
        sql_statement(store, SQL_HAS_ROOM_FOR_SCORE,
                      "SELECT (SELECT count(*) FROM scores) < ?4 * (1 + (?2 IN owners)) OR "
                      "(SELECT count(*) = ?5 OR max(name = ?2) FROM scores WHERE game = ?1)");
    sqlite3_bind_int(query, 4, SCORES_IN_ALL);
    sqlite3_bind_int(query, 5, SCORES_KEPT);
    int status = sqlite3_step(with_score(query, score));
    /* If the query fails, the score is kept. */
    bool fits = status != SQLITE_ROW || sqlite3_column_int(query, 0);
    sql_finish(store, query, status);
    return fits;
}

int store_rank(struct store *store, const struct score *score)
{
    sqlite3_stmt *query = sql_statement(
        store, SQL_RANK,
        "SELECT ahead + 1 FROM (SELECT total(shots <= ?3) AS ahead, count(*) < ?4 OR "
        "max(shots > ?3 AND " MAY_BE_DISPLACED
        ") AS is_kept FROM scores WHERE game = ?1) " NO_BETTER_BY_THAT_NAME " AND is_kept");
    sqlite3_bind_int(query, 4, SCORES_KEPT);
    int status = sqlite3_step(with_score(query, score));
    int rank = status == SQLITE_ROW ? sqlite3_column_int(query, 0) : 0;
    sql_finish(store, query, status);
    return rank > 0 && has_room(store, score) ? rank : 0;
}

bool store_add_score(struct store *store, const struct score *score)
{
    if (!has_room(store, score))
        return true;
    sqlite3_stmt *add =
        sql_statement(store, SQL_ADD_SCORE,
                      "REPLACE INTO scores (game, name, shots, time) SELECT ?1, ?2, ?3, " SQL_NOW
                      " " NO_BETTER_BY_THAT_NAME);
    if (!sql_run(store, with_score(add, score)))
        return false;
    if (sqlite3_changes(store->database) == 0)
        return true;

    /* A full table drops its worst score, which may be the new one. */
    sqlite3_stmt *trim = sql_statement(
        store, SQL_TRIM_SCORES,
        "DELETE FROM scores WHERE (SELECT count(*) FROM scores WHERE game = ?1) > ?3 AND number = "
        "(SELECT number FROM scores WHERE game = ?1 AND " MAY_BE_DISPLACED
        " ORDER BY shots DESC, number DESC LIMIT 1)");
    sql_bind_text(trim, 1, score->game);
    sql_bind_text(trim, 2, score->name);
    sqlite3_bind_int(trim, 3, SCORES_KEPT);
    return sql_run(store, trim);
}

bool store_add_result(struct store *store, const struct room_result *result)
{
    sqlite3_stmt *add =
        sql_statement(store, SQL_ADD_RESULT,
                      "INSERT INTO results (room, first, second, winner, reason, shots, time) "
                      "VALUES (?, ?, ?, ?, ?, ?, " SQL_NOW ")");
    const char *const texts[] = {result->room, result->first, result->second, result->winner,
                                 result->reason};
    for (int i = 0; i < (int)COUNT_OF(texts); i++)
        sql_bind_text(add, i + 1, texts[i]);
    sqlite3_bind_int64(add, COUNT_OF(texts) + 1, (int64_t)result->shots);
    if (!sql_run(store, add))
        return false;
    sqlite3_stmt *trim =
        sql_statement(store, SQL_TRIM_RESULTS, "DELETE FROM results WHERE number <= ?");
    sqlite3_bind_int64(trim, 1, sqlite3_last_insert_rowid(store->database) - RESULTS_KEPT);
    return sql_run(store, trim);
}

struct score_table score_table_of(const struct rules *rules)
{
    struct score_table table;
    snprintf(table.name, sizeof table.name, "%s%s", rules->kind->name,
             rules_text(rules, rules_spelling(rules)).text);
    return table;
}

static struct score score_of(const struct game *game, struct score_table *table)
{
    *table = score_table_of(&game->record.rules);
    return (struct score){table->name, game->seats[FIRST_SIDE].name.text,
                          record_score(&game->record), NULL};
}

int scores_rank_game(struct store *store, const struct game *game)
{
    struct score_table table;
    struct score score = score_of(game, &table);
    return store_rank(store, &score);
}

bool scores_add_game(struct store *store, const struct game *game)
{
    if (game_teaches_habits(game))
        return habit_rows_add_game(store, game);
    if (!game->match) {
        struct score_table table;
        struct score score = score_of(game, &table);
        return store_add_score(store, &score);
    }
    if (game_is_in_league(game))
        return match_rows_add(store, game);
    struct match_summary match = match_summary_of(game);
    struct room_result result = {.room = game->match->room.text,
                                 .first = match.first.text,
                                 .second = match.second.text,
                                 .winner = match.winner.text,
                                 .shots = match.shots,
                                 .reason = match.reason.text};
    return store_add_result(store, &result);
}

static void read_values(sqlite3_stmt *query, struct name *values, int count)
{
    for (int column = 0; column < count; column++)
        values[column] = sql_column_word(query, column);
}

bool store_list_scores(struct store *store, const char *game, int limit,
                       void (*visit)(void *context, const struct score *score), void *context)
{
    sqlite3_stmt *query = sql_statement(store, SQL_LIST_SCORES,
                                        "SELECT name, substr(time, 1, 10), shots FROM scores WHERE "
                                        "game = ? ORDER BY shots, number LIMIT ?");
    sql_bind_text(query, 1, game);
    sqlite3_bind_int(query, 2, limit);
    int status = 0;
    while ((status = sqlite3_step(query)) == SQLITE_ROW) {
        struct name values[2];
        read_values(query, values, COUNT_OF(values));
        uint64_t shots = (uint64_t)sqlite3_column_int64(query, COUNT_OF(values));
        visit(context, &(struct score){game, values[0].text, shots, values[1].text});
    }
    return sql_finish(store, query, status);
}

bool store_list_results(struct store *store, const char *room, int limit,
                        void (*visit)(void *context, const struct room_result *result),
                        void *context)
{
    sqlite3_stmt *query =
        room[0] == '\0'
            ? sql_statement(store, SQL_LIST_RESULTS, SELECT_RESULTS "ORDER BY number DESC LIMIT ?1")
            : sql_statement(store, SQL_LIST_ROOM_RESULTS,
                            SELECT_RESULTS "WHERE room = ?2 ORDER BY number DESC LIMIT ?1");
    sqlite3_bind_int(query, 1, limit);
    sql_bind_text(query, 2, room);
    int status = 0;
    while ((status = sqlite3_step(query)) == SQLITE_ROW) {
        struct name values[6];
        read_values(query, values, COUNT_OF(values));
        uint64_t shots = (uint64_t)sqlite3_column_int64(query, COUNT_OF(values));
        visit(context,
              &(struct room_result){values[0].text, values[1].text, values[2].text, values[3].text,
                                    shots, values[4].text, values[5].text});
    }
    return sql_finish(store, query, status);
}
