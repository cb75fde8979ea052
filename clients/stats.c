/* gridfire stats: asks for STATS once, and lays the reply out for people or for Prometheus. What is
 * not a number or a plain name is left out, as is what this release does not know. */
#include "clients/common/connection.h"
#include "clients/common/printable.h"
#include "clients/common/subcommands.h"
#include "protocol/base/base.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- The counters ---- */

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

/* False if that row of the reply is not a well-formed one of the group. */
static bool read_row(const struct gridfire_reply *reply, size_t index, const struct group *group,
                     struct row *row)
{
    *row = (struct row){text_of(gridfire_row_get(reply, index, group->key)),
                        text_of(gridfire_row_get(reply, index, "state")), 0};
    return row->name.length > 0 && is_plain(row->name) && is_plain(row->state) &&
           text_to_number(text_of(gridfire_row_get(reply, index, "count")), &row->count);
}

static struct text version_in(const struct gridfire_reply *reply)
{
    struct text version = text_of(gridfire_get(reply, "version"));
    return is_plain(version) ? version : text_of("");
}

/* ---- For people ---- */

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

static void add_group_for_people(struct buffer *out, const struct group *group,
                                 const struct gridfire_reply *reply)
{
    buffer_printf(out, "\n%-30s", group->title);
    add_amount(out, UNIT_COUNT, (uint64_t)gridfire_number(reply, group->total));
    for (size_t i = 0; i < reply->row_count; i++) {
        struct row row;
        if (!read_row(reply, i, group, &row) || row.count == 0)
            continue;
        int room = row.name.length < 27 ? 27 - (int)row.name.length : 0;
        buffer_printf(out, "  %.*s %-*.*s", (int)row.name.length, row.name.start, room,
                      (int)row.state.length, row.state.start);
        add_amount(out, UNIT_COUNT, row.count);
    }
}

static void metrics_for_people(struct buffer *out, const struct gridfire_reply *reply)
{
    struct text version = version_in(reply);
    buffer_printf(out, "%-30s%14.*s\n", "Version", (int)version.length, version.start);
    for (const struct total *total = known_totals; total < known_totals + COUNT_OF(known_totals);
         total++) {
        uint64_t value = 0;
        if (!text_to_number(text_of(gridfire_get(reply, total->key)), &value))
            continue;
        buffer_printf(out, "%-30s", total->title);
        add_amount(out, total->unit, value);
    }
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        add_group_for_people(out, &groups[i], reply);
}

/* ---- For Prometheus ---- */

/* By Prometheus's convention, counters and only counters end in _total. */
static void begin_metric(struct buffer *out, const char *name, const char *title)
{
    buffer_printf(out, "# HELP gridfire_%s %s.\n# TYPE gridfire_%s %s\n", name, title, name,
                  strstr(name, "_total") ? "counter" : "gauge");
}

static void add_total(struct buffer *out, const struct total *total,
                      const struct gridfire_reply *reply)
{
    uint64_t value = 0;
    if (!text_to_number(text_of(gridfire_get(reply, total->key)), &value))
        return;
    begin_metric(out, total->name, total->title);
    if (total->unit == UNIT_MICROSECONDS)
        buffer_printf(out, "gridfire_%s %" PRIu64 ".%06" PRIu64 "\n", total->name, value / 1000000,
                      value % 1000000);
    else
        buffer_printf(out, "gridfire_%s %" PRIu64 "\n", total->name, value);
}

static void add_group(struct buffer *out, const struct group *group,
                      const struct gridfire_reply *reply)
{
    begin_metric(out, group->name, group->title);
    for (size_t i = 0; i < reply->row_count; i++) {
        struct row row;
        if (!read_row(reply, i, group, &row))
            continue;
        buffer_printf(out, "gridfire_%s{%s=\"%.*s\"", group->name, group->key, (int)row.name.length,
                      row.name.start);
        if (row.state.length > 0)
            buffer_printf(out, ",state=\"%.*s\"", (int)row.state.length, row.state.start);
        buffer_printf(out, "} %" PRIu64 "\n", row.count);
    }
}

static void metrics_for_prometheus(struct buffer *out, const struct gridfire_reply *reply)
{
    struct text version = version_in(reply);
    begin_metric(out, "build_info", "The server's version");
    buffer_printf(out, "gridfire_build_info{version=\"%.*s\"} 1\n", (int)version.length,
                  version.start);
    for (size_t i = 0; i < COUNT_OF(known_totals); i++)
        add_total(out, &known_totals[i], reply);
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        add_group(out, &groups[i], reply);
}

/* ---- The command ---- */

static const char usage[] =
    "Usage: gridfire stats [OPTION...]\n"
    "Shows a server's counters since its start. Exits 0 if it did, 1 if the server\n"
    "refused, and 2 if it could not talk to the server.\n\n" ADDRESS_USAGE
    "  --prometheus  print them as Prometheus metrics\n";

static int print(const struct gridfire_reply *reply, bool for_prometheus)
{
    struct buffer out = {0};
    (for_prometheus ? metrics_for_prometheus : metrics_for_people)(&out, reply);
    bool printed = !out.failed && fwrite(out.bytes, 1, out.length, stdout) == out.length &&
                   fflush(stdout) == 0;
    if (!printed)
        warn("cannot write the counters");
    buffer_free(&out);
    return printed ? EXIT_SUCCESS : EXIT_USAGE;
}

/* Returns the exit code, and has said why if that is not 0. */
static int ask(struct gridfire *server, bool for_prometheus)
{
    const struct gridfire_reply *reply = gridfire_command(server, "STATS");
    if (reply->status == GRIDFIRE_OK)
        return print(reply, for_prometheus);
    if (reply->status != GRIDFIRE_ERR)
        return connection_report(reply);
    printable_warn("the server refused: %s", reply->line);
    return EXIT_REFUSED;
}

int stats_main(int argc, char **argv)
{
    static const struct option options[] = {
        COMMON_OPTIONS, {"prometheus", no_argument, NULL, 'm'}, {0}};
    struct address address = {0};
    bool for_prometheus = false;
    while (next_option(argc, argv, options, usage, &address) != -1)
        for_prometheus = true;
    if (optind < argc)
        errx(EXIT_USAGE, "unexpected argument '%s'; --help lists the options",
             text_quote(text_of(argv[optind])).text);
    address_complete(&address);
    struct gridfire *server = connection_new(&address, NULL, (struct gridfire_options){0});
    int exit_code = ask(server, for_prometheus);
    gridfire_free(server);
    return exit_code;
}
