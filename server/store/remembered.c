#include "server/store/remembered.h"

#include "protocol/base/base.h"

bool remembered_set_bound(struct store *store, const char *option, size_t bound)
{
    sqlite3_stmt *change =
        sql_statement(store, SQL_SET_BOUND, "REPLACE INTO bounds (value, option) VALUES (?, ?)");
    sql_bind_text(change, 2, option);
    return sql_begin_repairs(store) && sql_run_with(store, change, (int64_t)bound);
}

bool remembered_bound(struct store *store, const char *option, size_t usual, size_t *bound)
{
    if (*bound != NOT_GIVEN)
        return remembered_set_bound(store, option, *bound);
    sqlite3_stmt *query = sql_statement(
        store, SQL_FIND_BOUND,
        "SELECT value FROM bounds WHERE option = ? AND value BETWEEN 0 AND 2147483647");
    sql_bind_text(query, 1, option);
    int status = sqlite3_step(query);
    *bound = status == SQLITE_ROW ? (size_t)sqlite3_column_int(query, 0) : usual;
    return sql_finish(store, query, status);
}

bool remembered_set_owners(struct store *store, const struct accounts *accounts)
{
    bool written = sql_execute(store, "DELETE FROM owners");
    for (size_t i = 0; written && i < accounts->count; i++) {
        sqlite3_stmt *add =
            sql_statement(store, SQL_ADD_OWNER, "INSERT INTO owners (name) VALUES (?)");
        sql_bind_text(add, 1, accounts->sorted[i].name.text);
        written = sql_run(store, add);
    }
    return written;
}

bool remembered_load_owners(struct store *store, struct accounts *accounts)
{
    sqlite3_stmt *query = sql_statement(store, SQL_LOAD_OWNERS, "SELECT name FROM owners");
    struct buffer found = {0};
    int status = 0;
    while ((status = sqlite3_step(query)) == SQLITE_ROW) {
        struct account account = {0};
        if (text_to_name(sql_column(query, 0), &account.name))
            buffer_append(&found, (const char *)&account, sizeof account);
    }
    accounts->sorted = (struct account *)(void *)found.bytes;
    accounts->count = found.length / sizeof *accounts->sorted;
    accounts_sort(accounts->sorted, accounts->count);
    return sql_finish(store, query, status) &&
           (!found.failed || store_fail(store, "no memory is left"));
}
