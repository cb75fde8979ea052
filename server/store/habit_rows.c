/* What `adaptive` remembers: a row of `habits` for each named player and set of rules. */
#include "server/store/internal.h"

#include "server/opponents/opponents.h"

#include <inttypes.h>
#include <stdio.h>

#define OF_OWNER "name = ?1 AND account = ?2"

/* Binds the parameters of OF_OWNER. Guests can share a name, so a guest's number is added to it. */
static sqlite3_stmt *with_owner(sqlite3_stmt *statement, struct habits_owner owner)
{
    char label[sizeof owner.name + sizeof "/0123456789abcdef"];
    if (owner.tag.kind == OWNER_GUEST)
        snprintf(label, sizeof label, "%s/%016" PRIx64, owner.name.text, owner.tag.number);
    else
        snprintf(label, sizeof label, "%s", owner.name.text);
    sqlite3_bind_text(statement, 1, label, -1, SQLITE_TRANSIENT);
    sqlite3_bind_int(statement, 2, (int)owner.tag.kind);
    return statement;
}

bool habit_rows_find(struct store *store, struct habits_owner owner, const struct rules *rules,
                     struct habits *habits)
{
    struct rules_text title = rules_title(rules);
    sqlite3_stmt *query =
        with_owner(sql_statement(store, SQL_FIND_HABITS,
                                 "SELECT packed FROM habits WHERE " OF_OWNER " AND rules = ?3"),
                   owner);
    sql_bind_text(query, 3, title.text);
    int status = sqlite3_step(query);
    struct text packed = status == SQLITE_ROW ? sql_column(query, 0) : text_of("");
    *habits = *habits_unpacked(rules, packed);
    return sql_finish(store, query, status);
}

static bool save(struct store *store, struct habits_owner owner, const struct habits *habits)
{
    struct rules_text title = rules_title(&habits->rules);
    unsigned char packed[HABITS_PACKED_LIMIT];
    sqlite3_stmt *change = with_owner(
        sql_statement(
            store, SQL_SAVE_HABITS,
            "REPLACE INTO habits (name, account, rules, packed, age) VALUES (?1, ?2, ?3, ?4, "
            "(SELECT coalesce(max(age), 0) + 1 FROM habits WHERE account = ?2))"),
        owner);
    sql_bind_text(change, 3, title.text);
    sqlite3_bind_blob(change, 4, packed, (int)habits_pack(habits, packed), SQLITE_STATIC);
    return sql_run(store, change);
}

/* Keeps the player's habits only for the sets of rules that they played last. */
static bool trim_own(struct store *store, struct habits_owner owner)
{
    sqlite3_stmt *trim = with_owner(
        sql_statement(store, SQL_TRIM_OWN_HABITS,
                      "DELETE FROM habits WHERE rowid IN (SELECT rowid FROM habits WHERE " OF_OWNER
                      " ORDER BY +age DESC LIMIT -1 OFFSET ?3)"),
        owner);
    sqlite3_bind_int(trim, 3, RULES_A_PLAYER);
    return sql_run(store, trim);
}

/* Keeps the latest rows of this kind of owner. It counts rows instead of subtracting from the
 * latest age, because every game raises the age, and one busy player would push all others out. */
static bool trim_all(struct store *store, struct habits_owner owner)
{
    sqlite3_stmt *trim = with_owner(
        sql_statement(
            store, SQL_TRIM_HABITS,
            "DELETE FROM habits WHERE account = ?2 AND age <= "
            "(SELECT age FROM habits WHERE account = ?2 ORDER BY age DESC LIMIT 1 OFFSET ?3)"),
        owner);
    sqlite3_bind_int(trim, 3,
                     owner.tag.kind == OWNER_ACCOUNT ? HABITS_OF_ACCOUNTS : HABITS_OF_GUESTS);
    return sql_run(store, trim);
}

bool habit_rows_add_game(struct store *store, const struct game *game)
{
    struct habits_owner owner = habits_owner_of(game);
    struct habits habits;
    if (!habit_rows_find(store, owner, &game->record.rules, &habits))
        return false;
    bool is_new = habits_games(&habits) == 0;
    return !habits_learn_game(&habits, &game->record) ||
           (save(store, owner, &habits) &&
            (!is_new || (trim_own(store, owner) && trim_all(store, owner))));
}

bool habit_rows_forget(struct store *store, struct habits_owner owner)
{
    sqlite3_stmt *change = with_owner(
        sql_statement(store, SQL_FORGET_HABITS, "DELETE FROM habits WHERE " OF_OWNER), owner);
    return store_end(store, store_begin(store) && sql_run(store, change));
}
