/* What the files of gridfire check share. protocol/TRANSCRIPTS.md gives the format of a transcript.
 */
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
    bool is_skipped, is_updated;
    struct buffer problem; /* or why it is skipped */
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

/* ---- Characters that are hard to see (characters.c) ---- */

/* Adds a detail for each of the first few characters of `text` that are not printable ASCII. `what`
 * is such as "the reply". */
void characters_name_odd(struct outcome *outcome, const char *what, struct text text);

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

/* Unless it is `exact`, further keys may follow at the end of an OK or ROW line. A line that does
 * not match captures nothing. */
bool pattern_match(struct text pattern, struct text line, bool exact, struct captures *captures);

/* The name under which `value` was captured, or NULL. */
const char *pattern_name_of(const struct captures *captures, struct text value);

/* The key of a word such as key=value. It is empty for any other word. */
struct text key_of(struct text word);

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

/* A file that is not found from the current folder is looked for beside `outcome->path`. */
bool own_server_start(struct own_server *server, struct outcome *outcome);

/* Does nothing if it does not run. Any end but an exit with 0 is a failure. */
void own_server_stop(struct own_server *server, struct outcome *outcome);

/* ---- What a connection has received (inbox.c) ---- */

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

/* Starts zeroed. */
struct inbox {
    struct gridfire *connection; /* or NULL */
    struct buffer lines;
    size_t start, next; /* where the first line is that is not forgotten, and the first unread */
    bool has_ended;
    char why[256]; /* there was no next line */
};

/* The line lasts until the next call. False, with `why` set, if none comes. */
bool inbox_next(struct inbox *inbox, micros *deadline, struct text *line);

/* Returns the lines that have been read and not forgotten, and makes them unread. */
struct text inbox_rewind(struct inbox *inbox);

void inbox_forget(struct inbox *inbox);
void inbox_close(struct inbox *inbox);

/* ---- A transcript's lines ---- */

enum { TRANSCRIPT_LIMIT = 1024 * 1024 };

struct step {
    char mark; /* '#' for a blank line too */
    struct text text;
};

static inline struct step step_of(struct text line)
{
    line = text_trim(line);
    if (line.length == 0)
        return (struct step){'#', line};
    return (struct step){line.start[0], text_trim((struct text){line.start + 1, line.length - 1})};
}

/* ---- What a written pattern leaves open (written.c) ---- */

/* Whether the reply with this word tells of the server and of other people's games. */
bool reply_is_about_server(struct text reply_word);

/* Whether the server closes the connection after this OK or ERR line, at the command's wish. */
bool reply_ends_connection(struct text line);

/* Whether another run may get another value for this key. */
bool value_may_change(struct text reply_word, struct text key);

/* Whether the lines can go into a transcript as they are. */
bool lines_are_printable(struct text lines);

#define UNPRINTABLE_REPLY "the reply has a control character, or is not UTF-8"

/* ---- Rewriting what a transcript expects (update.c) ---- */

/* The old transcript on its way into the new. Starts zeroed. */
struct update {
    struct text rest; /* of the old one */
    int line;         /* how many lines came before that */
    const char *ending;
    struct buffer text;    /* the new one so far */
    struct buffer changes; /* printable lines */
    bool is_unprintable;   /* A new word cannot go into a transcript. */
    bool exact;
    struct captures *captures; /* those of the run, which an update leaves as they are */
    struct text word;          /* of the reply that is being written */
};

void update_start(struct update *update, struct text transcript);

/* The next line of the old transcript. */
struct step update_next_step(const struct update *update);

/* Takes over the next line as it is, and returns it. */
struct text update_copy_line(struct update *update);

/* Writes the lines that expect `reply`, which may lack its end. If it `is_expected`, they take the
 * place of the '<' lines that come next. False, with nothing written, if it is no proper reply. */
bool update_reply(struct update *update, struct text reply, bool is_expected, bool with_rows);

/* Whether no later line expects the reply to the command that has just been copied. */
bool update_lacks_reply(const struct update *update, const struct name *connection);

void update_free(struct update *update);

/* ---- Playing a transcript (transcript.c) ---- */

struct playing {
    const struct address *address;
    int milliseconds;
    bool exact;
    struct update *update; /* or NULL; with it, a mismatch is mended if it can be */
};

/* The first "needs --local ..." line without its mark, or an empty text. */
struct text transcript_need(struct text transcript);

/* Stops at the first fault, which goes into `outcome`. */
void transcript_run(struct text transcript, struct playing playing, struct outcome *outcome);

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
    struct buffer unprinted; /* The first comments wait for the first command. */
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
