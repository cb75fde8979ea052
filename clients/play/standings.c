#include "clients/play/standings.h"

#include "clients/play/view.h"
#include "protocol/wire/wire.h"

#include <limits.h>

/* A rating can be below zero. */
static int value_as_int(struct text row, const char *key)
{
    struct text value = answer_value(row, key);
    bool negative = value.length > 0 && value.start[0] == '-';
    int number = 0;
    for (size_t i = negative; i < value.length && ascii_is_digit(value.start[i]); i++)
        number = number < INT_MAX / 10 ? number * 10 + (value.start[i] - '0') : INT_MAX;
    return negative ? -number : number;
}

void league_table_add(struct league_table *table, struct text row)
{
    if (table->count < LEAGUE_TABLE_SIZE)
        table->rows[table->count++] = (struct league_row){
            value_as_name(row, "name"), value_as_int(row, "rank"),  value_as_int(row, "rating"),
            value_as_int(row, "error"), value_as_int(row, "games"), value_as_int(row, "wins"),
            value_as_int(row, "draws"), value_as_int(row, "losses")};
}

void league_table_finish(struct league_table *table, struct text reply)
{
    table->league = value_as_name(reply, "league");
    table->state = value_as_name(reply, "state");
}
