/* What the files of gridfire check share. clients/SCRIPTING.md gives the format of a transcript. */
#ifndef CLIENTS_CHECK_INTERNAL_H
#define CLIENTS_CHECK_INTERNAL_H

#include "clients/common/connection.h"
#include "clients/common/local_server.h"
#include "clients/common/test_report.h"
#include "protocol/base/base.h"

#include <stdio.h>

/* ---- How a transcript went (outcome.c) ---- */

/* Starts zeroed but for `path`, which counts as a pass. */
struct outcome {
    const char *path;
    int exit_code;
    int line; /* 0 if the fault is with the file as a whole */
    struct buffer problem;
    struct buffer details; /* printable lines */
};

/* Returns false. The first failure is the problem, and a later one only a detail. */
bool outcome_fail(struct outcome *outcome, int exit_code, int line, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* Adds a detail, such as "got:", made printable. */
void outcome_add_detail(struct outcome *outcome, const char *label, struct text text);

/* Appends "PATH:LINE: PROBLEM" and the details, as whole lines of printable UTF-8. */
void outcome_describe(const struct outcome *outcome, struct buffer *out);

void outcome_free(struct outcome *outcome);

/* To stdout; but a fault with the file as a whole goes to stderr. */
void plain_print(const struct outcome *outcome);

/* A failure, to stderr. */
void plain_warn(const struct outcome *outcome);

/* A mismatch is a failure, and any other fault an error. */
void outcome_report(const struct outcome *outcome, micros duration, struct test_report *report);

/* ---- Expected lines, and the values that they capture (pattern.c) ---- */

/* Lines are compared word by word. In a word, * stands for any characters, and {name} for a value
 * that is captured where it first appears and must be the same after that. A last word of ...
 * stands for the rest of the line. */

enum { CAPTURE_LIMIT = 64, VALUE_LIMIT = 255 };

/* Starts zeroed. */
struct captures {
    int count;
    struct capture {
        struct name name;
        char value[VALUE_LIMIT + 1];
    } items[CAPTURE_LIMIT];
};

/* A line that does not match captures nothing. */
bool pattern_match(struct text pattern, struct text line, struct captures *captures);

/* Appends `text` with each {name} filled in. False if one of them has not been captured. */
bool pattern_expand(struct text text, const struct captures *captures, struct buffer *out);

/* ---- A transcript's private server (own_server.c) ---- */

enum { SERVER_WORD_LIMIT = 24, SERVER_BYTE_LIMIT = 8192 };

/* The options on the "# server:" lines. Blanks separate words, except between single or double
 * quotes, and nothing is expanded. It starts zeroed, and points into itself, so it cannot be
 * copied. */
struct server_options {
    const char *words[SERVER_WORD_LIMIT + 1]; /* ends in NULL */
    size_t count;
    char bytes[SERVER_BYTE_LIMIT];
    size_t length;
    int line; /* of the last "# server:", or 0 */
};

bool server_options_are_on(struct text line);

/* Adds the options of `line`, if it has any. `number` is the line's, for a failure. */
bool server_options_add(struct server_options *options, struct text line, int number,
                        struct outcome *outcome);

/* Starts zeroed. */
struct own_server {
    struct server_options options;
    struct local_server local;
};

bool own_server_start(struct own_server *server, struct outcome *outcome);

/* Does nothing if it does not run. Any end but an exit with 0 is a failure. */
void own_server_stop(struct own_server *server, struct outcome *outcome);

/* ---- Playing a transcript (transcript.c) ---- */

enum { TRANSCRIPT_LIMIT = 1024 * 1024 };

/* These three take what a raw connection has given, which is NULL if nothing came in time. */
static inline bool is_line(const struct gridfire_reply *got)
{
    return got && got->status == GRIDFIRE_LINE;
}

/* It is empty if there is none. Unlike the reply's `line`, it goes on after a NUL. */
static inline struct text line_of(const struct gridfire_reply *got)
{
    if (!is_line(got))
        return text_of("");
    struct text line = {got->text, got->text_length - 1};
    if (line.length > 0 && line.start[line.length - 1] == '\r')
        line.length--;
    return line;
}

static inline const char *why_no_line(const struct gridfire_reply *got)
{
    return got ? got->sentence : "the server does not answer";
}

/* Stops at the first fault, which goes into `outcome`. */
void transcript_run(struct text transcript, const struct address *address, int milliseconds,
                    struct outcome *outcome);

/* ---- Recording one (record.c) ---- */

/* What a recording has seen so far. Starts zeroed. */
struct rewriter {
    struct captures ids;
    struct buffer
        starts[CAPTURE_LIMIT + 1]; /* each id's NEW, without a seed; then one for the rest */
    const struct buffer *current;  /* that of the connection's game, or NULL */
    bool script_mode;
    unsigned seeds; /* how many it has given */
};

/* Starts zeroed but for the first four. */
struct recorder {
    struct outcome *outcome;
    const struct address *address; /* NULL for a private server */
    int milliseconds;
    bool typed; /* a person types: show the replies, and go on after a line that is refused */
    int line;
    int commands;
    size_t printed;
    struct own_server server;
    struct gridfire *connection; /* or NULL */
    struct rewriter rewriter;
};

/* Takes the next line of the input. False when the recording is over. What has been printed is
 * whole steps, also after a failure. */
bool recorder_take(struct recorder *recorder, struct text line);

void recorder_finish(struct recorder *recorder);

/* `path` may be - for standard input, and `address` NULL for a private server. The transcript goes
 * to stdout, and all else to stderr. Returns the exit code. */
int record_file(const char *path, const struct address *address, int milliseconds);

#endif
