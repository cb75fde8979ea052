#include "clients/with/server_log.h"

#include <err.h>
#include <stdio.h>

static struct text log_message(struct text line)
{
    text_take_word(&line); /* the time */
    return line;
}

static bool is_routine(struct text line)
{
    return text_starts_with(line, "listening on ") ||
           text_starts_with(line, "to play, in another terminal: ") ||
           text_is(log_message(line), "info shutting down");
}

static void copy_lines(void *context)
{
    struct server_log *log = context;
    do {
        for (struct text line; line_reader_next(&log->reader, &line);) {
            if (!is_routine(line))
                fprintf(stderr, "%.*s\n", (int)line.length, line.start);
        }
    } while (line_reader_fill(&log->reader, log->descriptor));
}

void server_log_start(struct server_log *log, const struct local_server *server)
{
    log->descriptor = server->log;
    background_start(&log->copying, copy_lines, log); /* where SIGTTOU cannot stop it */
    if (!log->copying.running)
        warnx("cannot pass on the server's log");
}

void server_log_finish(struct server_log *log)
{
    background_finish(&log->copying);
    line_reader_free(&log->reader);
}
