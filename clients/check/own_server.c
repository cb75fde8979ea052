/* A transcript's private server, whose faults and last words go into the transcript's outcome. */
#include "clients/check/internal.h"
#include "protocol/base/base.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* ---- Its options ---- */

static bool take_label(struct text *line)
{
    *line = text_trim(*line);
    if (!text_take(line, '#'))
        return false;
    text_skip_blanks(line);
    if (!text_is(text_take_letters(line), "server"))
        return false;
    text_skip_blanks(line);
    return text_take(line, ':');
}

bool server_options_are_on(struct text line)
{
    return take_label(&line);
}

/* False if a quote is left open. There is room for all of `rest`. */
static bool take_word(struct server_options *options, struct text *rest)
{
    char quote = '\0';
    options->words[options->count++] = options->bytes + options->length;
    for (; rest->length > 0 && (quote || !ascii_is_blank(*rest->start)); text_skip(rest, 1)) {
        char next = *rest->start;
        if (quote && next == quote)
            quote = '\0';
        else if (!quote && (next == '"' || next == '\''))
            quote = next;
        else
            options->bytes[options->length++] = next;
    }
    options->bytes[options->length++] = '\0';
    return !quote;
}

/* getopt takes any start of an option's name for the whole. */
static bool is_option(const char *word, const char *option)
{
    size_t length = strcspn(word, "=");
    return length > strlen("--") && strncmp(word, option, length) == 0;
}

static bool sets_address(const char *word)
{
    return is_option(word, "--bind") || is_option(word, "--port");
}

/* NULL, or what is wrong. */
static const char *add_words(struct server_options *options, struct text rest)
{
    if (options->length + rest.length >= SERVER_BYTE_LIMIT)
        return "can have 8 KiB at most";
    for (text_skip_blanks(&rest); rest.length > 0; text_skip_blanks(&rest)) {
        if (options->count == SERVER_WORD_LIMIT)
            return "can have 24 words at most";
        if (!take_word(options, &rest))
            return "has a quote that is not closed";
        if (sets_address(options->words[options->count - 1]))
            return "cannot have --bind or --port, as the server is a private one";
    }
    return NULL;
}

bool server_options_add(struct server_options *options, struct text line, int number,
                        struct outcome *outcome)
{
    if (!take_label(&line))
        return true;
    options->line = number;
    const char *problem = add_words(options, line);
    return !problem || outcome_fail(outcome, EXIT_USAGE, number, "'# server:' %s", problem);
}

static bool reads_path(const char *word)
{
    return is_option(word, "--config") || is_option(word, "--opponents") ||
           is_option(word, "--players") || is_option(word, "--data");
}

/* Where the path starts in the word at `index`, or NULL if it has none. */
static const char *path_in(const struct server_options *options, size_t index)
{
    const char *word = options->words[index], *before = index > 0 ? options->words[index - 1] : "";
    if (reads_path(before) && !strchr(before, '='))
        return word;
    return reads_path(word) && strchr(word, '=') ? strchr(word, '=') + 1 : NULL;
}

/* The word at `index` with its path led from the transcript's folder, for the caller to free. NULL
 * unless that is the only place where the file is. */
static char *beside_transcript(const struct server_options *options, size_t index,
                               const char *transcript)
{
    const char *word = options->words[index], *path = path_in(options, index);
    const char *slash = strrchr(transcript, '/');
    char *moved = NULL;
    if (!path || !slash || path[0] == '/' || path[0] == '\0' || access(path, F_OK) == 0 ||
        asprintf(&moved, "%.*s%.*s/%s", (int)(path - word), word, (int)(slash - transcript),
                 transcript, path) < 0)
        return NULL;
    if (access(moved + (path - word), F_OK) == 0)
        return moved;
    free(moved);
    return NULL;
}

/* ---- Starting and stopping it ---- */

enum { SAID_LIMIT = 16 * 1024 };

/* Reads the log to its end, or until the time is up. It keeps the last part, where a crash is
 * reported. */
static void read_last_words(const struct local_server *server, struct line_reader *said)
{
    micros deadline = clock_now() + reply_milliseconds() * MILLISECOND;
    while (local_server_read_log(server, said, deadline)) {
        if (said->buffer.length > SAID_LIMIT)
            buffer_consume(&said->buffer, said->buffer.length - SAID_LIMIT);
    }
}

static bool fail(const struct own_server *server, struct outcome *outcome, const char *problem,
                 struct text said)
{
    int line = server->options.line > 0 ? server->options.line : 1;
    outcome_fail(outcome, EXIT_NO_SERVER, line, "the server %s", problem);
    while (said.length > 0)
        outcome_add_detail(outcome, "server:", text_take_line(&said));
    return false;
}

bool own_server_start(struct own_server *server, struct outcome *outcome)
{
    char *moved[SERVER_WORD_LIMIT] = {0};
    const char *words[SERVER_WORD_LIMIT + 1] = {0};
    for (size_t i = 0; i < server->options.count; i++) {
        moved[i] = beside_transcript(&server->options, i, outcome->path);
        words[i] = moved[i] ? moved[i] : server->options.words[i];
    }
    struct line_reader said = {0};
    bool started = local_server_start_keeping_log(&server->local, beside_this_program("gridfired"),
                                                  words, &said);
    for (size_t i = 0; i < COUNT_OF(moved); i++)
        free(moved[i]);
    if (!started)
        fail(server, outcome, "did not start", line_reader_rest(&said));
    line_reader_free(&said);
    return started;
}

void own_server_stop(struct own_server *server, struct outcome *outcome)
{
    if (server->local.pid <= 0)
        return;
    kill(server->local.pid, SIGTERM);
    struct line_reader said = {0};
    read_last_words(&server->local, &said);
    /* The log ends when the server does, so this signal reaches only one that hangs. */
    int status = local_server_stop(&server->local, SIGKILL);
    char problem[64];
    if (WIFSIGNALED(status))
        snprintf(problem, sizeof problem, "was ended by signal %d", WTERMSIG(status));
    else
        snprintf(problem, sizeof problem, "exited with %d", WEXITSTATUS(status));
    if (status != 0)
        fail(server, outcome, problem, line_reader_rest(&said));
    line_reader_free(&said);
}
