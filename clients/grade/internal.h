/* gridfire grade. It finds the submissions, builds a copy of each, has the arena play those, and
 * reports. Only the first step reads the teacher's folder, and none writes to it. */
#ifndef CLIENTS_GRADE_INTERNAL_H
#define CLIENTS_GRADE_INTERNAL_H

#include "clients/arena/arena.h"

/* What the folder of --out holds. */
#define SHEET_FILE "grades.csv"
#define LOG_FILE "games.jsonl"
#define PAGES_FOLDER "feedback"
#define BUILDS_FOLDER "builds"

/* A row of the table that says how to build and run a submission. */
struct recipe {
    const char *file;  /* A submission that has this file, in any letter case, is of this kind. */
    const char *alias; /* So is one whose only source file matches this pattern, unless NULL. */
    const char *tools; /* The programs that it needs, with blanks between them. */
    const char *build; /* This is NULL if there is nothing to build. */
    const char *command;
};

enum { MAKEFILE_RECIPE, RUN_RECIPE, RECIPE_COUNT = 6 };
extern const struct recipe recipes[RECIPE_COUNT];

enum { LABEL_LIMIT = NAME_MAX + 16 };

/* A student's work, or the bot of a mark. */
struct submission {
    char name[NAME_MAX + 1]; /* As it is in the teacher's folder. */
    char label[LABEL_LIMIT]; /* It is printable, and no other has it. */
    char stem[LABEL_LIMIT];  /* Of its page and its build. No other has that either. */
    bool shares_name;        /* Another folder comes to the same label. */
    bool is_mark;

    char *sources; /* The folder that has the recipe's file. It is NULL for a built-in bot. */
    const struct recipe *recipe;
    char file[NAME_MAX + 1]; /* The recipe's file, as the student spelled it. */

    char fault[FAILURE_LIMIT]; /* Unless empty, why it cannot play. */
    bool waits_for_teacher;    /* The fault may not be the student's, so it gets no grade. */

    json_t *built; /* The record of its build, with "command", or with "fault" and "output". */
    char *folder;  /* Where the command runs. */
};

enum { PASS_MARK, TOP_MARK, MARK_COUNT };

struct mark {
    const char *given; /* A built-in bot, a folder, or a number of shots. */
    int bot;           /* Its place among the submissions, or -1 for a number. */
    double score;
    int grade;
};

struct grading {
    const char *folder;
    const char *out;
    bool is_trial;
    struct arena_settings settings;
    micros build_time;
    struct mark marks[MARK_COUNT];
    struct submission *submissions; /* There is room for BOT_LIMIT. The marks' bots come first. */
    int count;
    struct arena *arena;
};

/* ---- The command line (options.c) ---- */

struct grading grading_of_options(int argc, char **argv);

/* ---- Files (files.c). Where they cannot do their work, these end the program. ---- */

_Noreturn void grade_refuse(const char *format, ...) PRINTF_LIKE(1, 2);

char *string_copy(const char *string);

/* Adds the names in the folder, sorted. Returns false, with errno set, if it cannot be read. */
bool names_in(const char *folder, struct strings *names);

/* Of the file itself, even if it is a link; or 0. */
mode_t own_mode_of(const char *path);

/* It may exist already. */
void make_folder(const char *path);

/* Follows no link. The path need not exist. */
void remove_tree(const char *path);

/* Frees `content`. */
void save_file(const char *path, struct buffer *content);

/* ---- Who is graded (submissions.c) ---- */

/* Adds the marks' bots, and then each submission in the folder, or for a trial the folder itself.
 */
void submissions_find(struct grading *grading);

/* Notes why it cannot play. Without a mark there are no grades, so for one it ends the program. */
void submission_fail(struct submission *submission, const char *format, ...) PRINTF_LIKE(2, 3);

/* Likewise, for what the teacher has to look at. */
#define submission_defer(submission, ...)                                                          \
    ((submission)->waits_for_teacher = true, submission_fail(submission, __VA_ARGS__))

/* ---- Building (building.c) ---- */

/* Gives each that has no fault a folder and a command, or else a fault. */
void submissions_build(struct grading *grading);

/* Whether a failure's reason, or the output that came with it, says "command not found". */
bool tells_of_missing_program(const char *reason, const char *output);

#define MISSING_PROGRAM "it calls a program that the sandbox does not have"

/* ---- What each one gets (feedback.c) ---- */

enum { NO_GRADE = -1 };

/* Whether the top mark is better than the pass mark, so that a line runs through them. */
static inline bool marks_give_a_line(const struct mark *marks)
{
    return marks[TOP_MARK].score < marks[PASS_MARK].score;
}

/* To two decimals, as it is shown, so that anyone can work a grade out again. */
double score_of(const struct grading *grading, int bot);

/* The score at which the grade has fallen to 0. */
double hopeless_score(const struct grading *grading);

int grade_of(const struct grading *grading, int bot);

/* All that went wrong, on one line, which may be empty. It names nobody else. */
void add_remark(struct buffer *out, const struct grading *grading, int bot);

/* The report for one student's page, as page/feedback.js reads it. A new reference. */
json_t *feedback_of(const struct grading *grading, int bot);

/* The same for a terminal, without the replays. */
void feedback_print(const json_t *feedback);

/* ---- The folder of --out (results.c) ---- */

/* Makes it, and keeps other runs out of it for as long as this one lasts. */
void results_claim_folder(const struct grading *grading);

/* Writes the sheet and the pages, removes what is stale, and returns the exit code. */
int results_write(const struct grading *grading);

#endif
