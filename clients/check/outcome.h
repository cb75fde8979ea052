/* How one transcript went, and the words that every form of output has for a failure. */
#ifndef CLIENTS_CHECK_OUTCOME_H
#define CLIENTS_CHECK_OUTCOME_H

#include "protocol/base/base.h"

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

/* Adds a detail, such as "got:", with '?' for all but printable ASCII. */
void outcome_add_detail(struct outcome *outcome, const char *label, struct text text);

/* Appends "PATH:LINE: PROBLEM" and the details, as whole lines of printable UTF-8. */
void outcome_describe(const struct outcome *outcome, struct buffer *out);

void outcome_free(struct outcome *outcome);

#endif
