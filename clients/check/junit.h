/* Outcomes as a JUnit XML file: a mismatch is a failure, and any other fault an error. */
#ifndef CLIENTS_CHECK_JUNIT_H
#define CLIENTS_CHECK_JUNIT_H

#include "clients/check/outcome.h"
#include "protocol/base/base.h"

#include <stdio.h>

struct junit {
    const char *path;
    FILE *file;
    struct buffer cases;
    int tests, failures, errors;
};

/* Exits with a message if the file cannot be made, or is named as a transcript is. */
struct junit junit_open(const char *path);

void junit_add(struct junit *junit, const struct outcome *outcome, micros duration);

/* Writes the file. False, with a message, if that fails. */
bool junit_close(struct junit *junit);

#endif
