#include "clients/stats/metrics.h"

#include "protocol/wire/wire.h"

#include <inttypes.h>

enum unit { UNIT_COUNT, UNIT_BYTES, UNIT_SECONDS, UNIT_MICROSECONDS, UNIT_YES_OR_NO };

/* The keys of the OK line, but for those that only sum up a group of rows. */
static const struct total {
    const char *key;
    enum unit unit;
    const char *name;
    const char *title;
} known_totals[] = {
    {"uptime", UNIT_SECONDS, "uptime_seconds", "Time since the start"},
    {"memory", UNIT_BYTES, "resident_memory_bytes", "Resident memory"},
    {"connections", UNIT_COUNT, "open_connections", "Open connections"},
    {"connections_total", UNIT_COUNT, "connections_total", "Connections accepted"},
    {"bytes_in", UNIT_BYTES, "received_bytes_total", "Received from clients"},
    {"bytes_out", UNIT_BYTES, "sent_bytes_total", "Sent to clients"},
    {"turns", UNIT_COUNT, "loop_turns_total", "Turns of the event loop"},
    {"turn_us", UNIT_MICROSECONDS, "loop_busy_seconds_total", "Time in turns of the loop"},
    {"longest_turn_us", UNIT_MICROSECONDS, "longest_loop_turn_seconds", "Longest turn"},
    {"commits", UNIT_COUNT, "commits_total", "Commits to the data file"},
    {"commit_us", UNIT_MICROSECONDS, "commit_seconds_total", "Time in commits"},
    {"longest_commit_us", UNIT_MICROSECONDS, "longest_commit_seconds", "Longest commit"},
    {"storage_failing", UNIT_YES_OR_NO, "storage_failing", "Commits are failing"},
};

/* The rows that have `key`, which is also their label. */
static const struct group {
    const char *key;
    const char *total;
    const char *name;
    const char *title;
} groups[] = {
    {"game", "games", "games", "Games that can be resumed"},
    {"command", "commands", "commands_total", "Commands"},
    {"error", "errors", "errors_total", "Errors"},
    {"limit", "refusals", "refusals_total", "Refusals at a limit"},
};

struct row {
    struct text name;
    struct text state; /* empty but for games */
    uint64_t count;
};

static bool is_plain(struct text name)
{
    for (size_t i = 0; i < name.length; i++) {
        char c = name.start[i];
        if (!ascii_is_letter(c) && !ascii_is_digit(c) && c != '-' && c != '.')
            return false;
    }
    return name.length <= NAME_LIMIT;
}

static bool next_row(struct text *rows, const struct group *group, struct row *row)
{
    while (rows->length > 0) {
        struct text line = text_take_until(rows, '\n');
        *row = (struct row){answer_value(line, group->key), answer_value(line, "state"), 0};
        if (row->name.length > 0 && is_plain(row->name) && is_plain(row->state) &&
            text_to_number(answer_value(line, "count"), &row->count))
            return true;
    }
    return false;
}

static struct text version_in(struct text totals)
{
    struct text version = answer_value(totals, "version");
    return is_plain(version) ? version : text_of("");
}

static void add_amount(struct buffer *out, enum unit unit, uint64_t value)
{
    if (unit == UNIT_YES_OR_NO)
        buffer_printf(out, "%14s\n", value ? "yes" : "no");
    else if (unit == UNIT_MICROSECONDS)
        buffer_printf(out, "%14.3f ms\n", (double)value / 1000);
    else
        buffer_printf(out, "%14" PRIu64 "%s\n", value,
                      unit == UNIT_BYTES     ? " bytes"
                      : unit == UNIT_SECONDS ? " s"
                                             : "");
}

static void add_group_for_people(struct buffer *out, const struct group *group, struct text rows,
                                 struct text totals)
{
    buffer_printf(out, "\n%-30s", group->title);
    add_amount(out, UNIT_COUNT, answer_number(totals, group->total));
    for (struct row row; next_row(&rows, group, &row);) {
        if (row.count == 0)
            continue;
        int room = row.name.length < 27 ? 27 - (int)row.name.length : 0;
        buffer_printf(out, "  %.*s %-*.*s", (int)row.name.length, row.name.start, room,
                      (int)row.state.length, row.state.start);
        add_amount(out, UNIT_COUNT, row.count);
    }
}

void metrics_for_people(struct buffer *out, struct text rows, struct text totals)
{
    struct text version = version_in(totals);
    buffer_printf(out, "%-30s%14.*s\n", "Version", (int)version.length, version.start);
    for (const struct total *total = known_totals; total < known_totals + COUNT_OF(known_totals);
         total++) {
        uint64_t value = 0;
        if (!text_to_number(answer_value(totals, total->key), &value))
            continue;
        buffer_printf(out, "%-30s", total->title);
        add_amount(out, total->unit, value);
    }
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        add_group_for_people(out, &groups[i], rows, totals);
}

/* By Prometheus's convention, counters and only counters end in _total. */
static void begin_metric(struct buffer *out, const char *name, const char *title)
{
    buffer_printf(out, "# HELP gridfire_%s %s.\n# TYPE gridfire_%s %s\n", name, title, name,
                  strstr(name, "_total") ? "counter" : "gauge");
}

static void add_total(struct buffer *out, const struct total *total, struct text totals)
{
    uint64_t value = 0;
    if (!text_to_number(answer_value(totals, total->key), &value))
        return;
    begin_metric(out, total->name, total->title);
    if (total->unit == UNIT_MICROSECONDS)
        buffer_printf(out, "gridfire_%s %" PRIu64 ".%06" PRIu64 "\n", total->name, value / 1000000,
                      value % 1000000);
    else
        buffer_printf(out, "gridfire_%s %" PRIu64 "\n", total->name, value);
}

static void add_group(struct buffer *out, const struct group *group, struct text rows)
{
    begin_metric(out, group->name, group->title);
    for (struct row row; next_row(&rows, group, &row);) {
        buffer_printf(out, "gridfire_%s{%s=\"%.*s\"", group->name, group->key, (int)row.name.length,
                      row.name.start);
        if (row.state.length > 0)
            buffer_printf(out, ",state=\"%.*s\"", (int)row.state.length, row.state.start);
        buffer_printf(out, "} %" PRIu64 "\n", row.count);
    }
}

void metrics_for_prometheus(struct buffer *out, struct text rows, struct text totals)
{
    struct text version = version_in(totals);
    begin_metric(out, "build_info", "The server's version");
    buffer_printf(out, "gridfire_build_info{version=\"%.*s\"} 1\n", (int)version.length,
                  version.start);
    for (size_t i = 0; i < COUNT_OF(known_totals); i++)
        add_total(out, &known_totals[i], totals);
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        add_group(out, &groups[i], rows);
}
