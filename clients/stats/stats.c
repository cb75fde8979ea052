/* gridfire stats: asks for STATS once, and prints it. */
#include "clients/common/link.h"
#include "clients/common/subcommands.h"
#include "clients/stats/metrics.h"
#include "protocol/base/base.h"
#include "protocol/wire/wire.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS_LIMIT = 256 * 1024 };

static const char usage[] =
    "Usage: gridfire stats [OPTION...]\n"
    "Shows a server's counters since its start. Exits 0 if it did, 1 if the server\n"
    "refused, and 2 if it could not talk to the server.\n\n" ADDRESS_USAGE
    "  --prometheus  print them as Prometheus metrics\n";

static int print(struct text rows, struct text totals, bool for_prometheus)
{
    struct buffer out = {0};
    (for_prometheus ? metrics_for_prometheus : metrics_for_people)(&out, rows, totals);
    bool printed = !out.failed && fwrite(out.bytes, 1, out.length, stdout) == out.length &&
                   fflush(stdout) == 0;
    if (!printed)
        warn("cannot write the counters");
    buffer_free(&out);
    return printed ? EXIT_SUCCESS : EXIT_USAGE;
}

static int report_refusal(struct text line)
{
    if (text_is(answer_word(line), "unknown-command"))
        warnx("this server is too old to give its counters: it has no STATS command");
    else
        warnx("the server refused: %s", text_quote(line).text);
    return EXIT_REFUSED;
}

/* Returns the exit code, and has said why if that is not 0. */
static int ask(struct link *link, struct buffer *rows, bool for_prometheus)
{
    link_send(link, "STATS");
    struct timeout timeout = timeout_start(reply_milliseconds());
    for (struct text line; link_read_answer_within(link, &line, &timeout) == LINK_LINE;) {
        if (answer_kind(line) == ANSWER_ERR)
            return report_refusal(line);
        if (answer_kind(line) == ANSWER_OK)
            return print(buffer_text(rows), line, for_prometheus);
        buffer_printf(rows, "%.*s\n", (int)line.length, line.start);
        if (rows->failed || rows->length > ROWS_LIMIT) {
            warnx("the server's reply is too long to be its counters");
            return EXIT_NO_SERVER;
        }
    }
    warnx("%s", link->problem);
    return EXIT_NO_SERVER;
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
    struct link link;
    if (!link_open_script(&link, &address)) {
        warnx("%s", link.problem);
        return EXIT_NO_SERVER;
    }
    struct buffer rows = {0};
    int exit_code = ask(&link, &rows, for_prometheus);
    buffer_free(&rows);
    link_close(&link);
    return exit_code;
}
