#include "clients/with/server_log.h"

#include <err.h>
#include <signal.h>
#include <stdio.h>

static bool is_routine(struct text line)
{
    return text_starts_with(line, "listening on ") ||
           text_starts_with(line, "to play, in another terminal: ") ||
           text_is(line, "shutting down");
}

static void *copy_lines(void *context)
{
    struct server_log *log = context;
    do {
        for (struct text line; line_reader_next(&log->reader, &line);) {
            if (!is_routine(line))
                fprintf(stderr, "%.*s\n", (int)line.length, line.start);
        }
    } while (line_reader_fill(&log->reader, log->descriptor));
    return NULL;
}

void server_log_start(struct server_log *log, const struct local_server *server)
{
    /* The thread inherits the mask, so it takes no signal, and SIGTTOU cannot stop it. */
    sigset_t all, usual;
    sigfillset(&all);
    log->descriptor = server->log;
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    log->running = pthread_create(&log->thread, NULL, copy_lines, log) == 0;
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    if (!log->running)
        warnx("cannot pass on the server's log");
}

void server_log_finish(struct server_log *log)
{
    if (log->running)
        pthread_join(log->thread, NULL);
    line_reader_free(&log->reader);
}
