/* gridfire conform: a check is a script, which a trial plays against the subject, step by step. */
#ifndef CLIENTS_CONFORM_INTERNAL_H
#define CLIENTS_CONFORM_INTERNAL_H

#include "clients/common/address.h"
#include "clients/common/credentials.h"
#include "clients/common/test_report.h"
#include "clients/conform/judging.h"

#include <sys/types.h>

/* ---- subject.c: the server under test ---- */

struct subject {
    struct address address;
    struct credentials credentials;
    micros timeout;
    int hangs;
    int lone_commands;     /* that were sent by themselves, and answered */
    micros lone_time;      /* how long those took in all */
    bool dislikes_batches; /* It has been busy, or lost its way among lines that came together. */
    bool stays_busy;
    bool greets_with_a_reply;  /* That has been reported, and later checks pass over the line. */
    struct buffer known_forms; /* the faults of form that a check has reported, one a line */

    /* The rest is for a server that we start. */
    char **command; /* or NULL */
    pid_t group;    /* 0 while it is stopped */
    bool has_ended;
    int status; /* from waitpid, once it has ended */
    int output;
    struct buffer last_words;
    char folder[PATH_MAX], config_path[PATH_MAX + 16];
    bool config_is_usual;
};

/* Starts the command, and waits until it listens. If it does not, `why` says so. */
bool subject_start(struct subject *subject, struct buffer *why);
void subject_stop(struct subject *subject);

/* Stops it, and removes its files. */
void subject_close(struct subject *subject);

/* Whether our command has failed by itself. If so, `how` gets a sentence and its last lines. */
bool subject_has_died(struct subject *subject, struct buffer *how);

/* With NULL it removes the config file. */
void subject_write_config(struct subject *subject, const struct text *content);
void subject_restore_config(struct subject *subject);

/* The usual opponent is written in the plainest way, and fires at every cell. */
void subject_add_usual_config(struct buffer *file);

/* How long a reply may take. It halves with each hang, so that a run of many is still short. */
micros subject_patience(const struct subject *subject);

/* Returns a socket that does not block, or -1 with errno set. */
int subject_connect(struct subject *subject);

/* As poll for one socket, which may be -1. Returns 0 at the deadline. A signal to stop ends the
 * server and this program. */
int subject_wait(struct subject *subject, int socket, short events, micros deadline);

/* ---- trial.c: connections, and the steps that are taken on them ---- */

enum step_kind {
    STEP_ASK,    /* Send a line with all that was held, and judge the replies. */
    STEP_HOLD,   /* Keep a line back, to send it with the next. */
    STEP_PIECE,  /* Send these bytes and pause, but await no reply. */
    STEP_AWAIT,  /* Judge the replies that are due. */
    STEP_EOF,    /* Close our side. The replies must come, and then the end. */
    STEP_DROP,   /* Close the connection. */
    STEP_RESET,  /* Abort it, with replies unread. */
    STEP_CONFIG, /* Rewrite the config file. */
    STEP_NO_CONFIG,
};

struct step {
    enum step_kind kind;
    int link;
    int label;           /* of the game, if this starts one */
    struct buffer bytes; /* in which {id1} and the like are still to be filled in */
    struct text pattern; /* If it is not empty, it judges the reply in place of the referee. */
};

struct trial_link {
    bool is_open, has_sent_eof;
    int socket;
    struct buffer unsent, unjudged, unread;
    struct buffer labels; /* of each line in `unjudged` */
    struct text pattern;
};

struct trial {
    struct subject *subject;
    bool minds_form;   /* even of a kind that another check has reported */
    bool uses_batches; /* to save time, and not because the check is about them */
    struct core_referee referee;
    struct trial_link links[LINKS];
    int link; /* the one that a script is using */
    int labels;
    struct buffer steps, exchanges;
    int backlog; /* lines with no reply yet, also on connections that we have left */
    uint64_t room;

    enum test_verdict verdict;
    char message[MESSAGE_SIZE];
    bool is_about_last; /* The message is about the last exchange. */
    bool got_unasked, is_of_form, is_statistical, has_hung, was_busy, is_beyond_transcripts;
    struct buffer aftermath; /* how the server died */
};

void trial_open(struct trial *trial, struct subject *subject, bool minds_form);

/* Each does nothing once the trial has a verdict other than TEST_PASSED. */
void trial_take(struct trial *trial, const struct step *step);
void trial_end(struct trial *trial, enum test_verdict verdict, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* These take a step on the connection in use. The first frees its bytes. */
void trial_take_next(struct trial *trial, struct step *step);
void trial_say(struct trial *trial, enum step_kind kind, const char *format, ...) PRINTF_LIKE(3, 4);

/* STEP_HOLD, unless the server does better with one command at a time. */
enum step_kind trial_batch(struct trial *trial);

/* Looks for replies that are left over, resigns what still runs, and closes the connections. */
void trial_finish(struct trial *trial);
void trial_free(struct trial *trial);

static inline bool trial_goes_on(const struct trial *trial)
{
    return trial->verdict == TEST_PASSED;
}

/* ---- script.c ---- */

/* The language is described there. */
void script_play(struct trial *trial, const char *script);

/* ---- chance.c: the checks that count ---- */

void chance_of_starts(struct trial *trial);
void chance_of_jumps(struct trial *trial);
void chance_after_misses(struct trial *trial);
void chance_of_collisions(struct trial *trial);
void chance_of_drawn_seeds(struct trial *trial);
void chance_of_new_fleets(struct trial *trial);
void chance_of_fleets(struct trial *trial);

/* ---- parts.c, and the tables of checks.h ---- */

struct conform_check {
    const char *name;
    int section; /* of the core, or 0 for an extension */
    const char *sentence;
    const char *script;
};

struct conform_part {
    const char *name;
    bool is_core;
    const char *probe; /* a script that passes if the server has the extension, or NULL */
    const struct conform_check *checks; /* up to one with no name */
};

enum { PART_COUNT = 9 };
extern const struct conform_part conform_parts[PART_COUNT];

/* ---- evidence.c ---- */

/* Replaces a failed trial by the shortest that fails in the same way, of those that it finds by the
 * deadline. */
void evidence_shorten(struct trial *trial, micros deadline);

/* What was expected, what came, and the exchange, in lines that are safe to print. */
void evidence_describe(const struct trial *trial, struct buffer *out);

/* Writes the transcript NAME.txt into the folder, and NAME.conf if it needs a config file. A
 * failure that no transcript can hold is described in NAME.log. */
bool evidence_save(const struct trial *trial, const char *folder, const char *name,
                   const char *sentence);

#endif
