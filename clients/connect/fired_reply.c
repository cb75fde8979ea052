#include "clients/connect/fired_reply.h"

#include "protocol/wire/wire.h"

static void copy_key(struct buffer *out, struct text line, const char *key, const char *otherwise)
{
    struct text value = answer_value(line, key);
    if (value.length == 0)
        value = text_of(otherwise);
    buffer_printf(out, " %s=%.*s", key, TEXT_ARGUMENTS(value));
}

void fired_reply_add_enemy(struct buffer *out, struct text line)
{
    copy_key(out, line, "enemy", "none");
    copy_key(out, line, "enemy_cell", "-");
    copy_key(out, line, "enemy_ship", "-");
}

/* Returns the last row. */
static struct text begin_salvo(struct uplink *uplink, const struct rules *rules, struct text rows)
{
    struct text row = rows;
    int hits = 0;
    while (rows.length > 0) {
        row = text_take_line(&rows);
        hits += !text_is(answer_value(row, "result"), "miss");
        buffer_add(&uplink->rows, "ROW");
        copy_key(&uplink->rows, row, "cell", "-");
        copy_key(&uplink->rows, row, "result", "-");
        copy_key(&uplink->rows, row, "ship", "-");
        if (rules->tell == TELL_CELLS)
            copy_key(&uplink->rows, row, "cells", "-");
        buffer_add(&uplink->rows, "\n");
    }
    buffer_printf(&uplink->last, "OK salvo hits=%d", hits);
    return row;
}

static struct text begin_shot(struct buffer *out, struct text rows)
{
    struct text row = text_take_line(&rows);
    struct text result = row.length > 0 ? answer_value(row, "result") : text_of("forfeit");
    buffer_printf(out, "OK %.*s", TEXT_ARGUMENTS(result));
    copy_key(out, row, "cell", "-");
    copy_key(out, row, "ship", "-");
    return row;
}

void fired_reply_set(struct uplink *uplink, const struct rules *rules, struct text rows,
                     struct fired_standing standing)
{
    struct buffer *out = &uplink->last;
    uplink->rows.length = out->length = 0;
    struct text row = rules->turn == TURN_SALVO && rows.length > 0
                          ? begin_salvo(uplink, rules, rows)
                          : begin_shot(out, rows);
    fired_reply_add_enemy(out, row);
    buffer_printf(out, " state=%s shots=%llu", standing.state, (unsigned long long)standing.shots);
    if (rules->turn == TURN_SALVO)
        buffer_printf(out, " due=%d", standing.due);
    else if (rules->tell == TELL_CELLS)
        copy_key(out, row, "cells", "-");
}
