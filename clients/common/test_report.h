/* The results of tests as other tools read them: TAP on stdout, and JUnit's XML in a file. Every
 * text may hold any bytes, as it is made printable and escaped here. */
#ifndef CLIENTS_COMMON_TEST_REPORT_H
#define CLIENTS_COMMON_TEST_REPORT_H

#include "protocol/base/base.h"

#include <stdio.h>

/* A test fails if what it tests is wrong, and errs if it could not be carried out. */
enum test_verdict { TEST_PASSED, TEST_FAILED, TEST_ERRED, TEST_SKIPPED, TEST_VERDICT_COUNT };

/* A text that is left zeroed counts as empty. */
struct test_result {
    const char *group; /* JUnit's classname. TAP shows only the name. */
    const char *name;
    micros duration;
    enum test_verdict verdict;
    struct text message; /* one line: what went wrong, or why the test was skipped */
    struct text detail;  /* all about a fault, in lines; if it is empty, the message is shown */
};

struct test_report {
    size_t counts[TEST_VERDICT_COUNT]; /* of the results so far */
    const char *suite;
    bool tap;
    const char *junit_path;
    FILE *junit; /* or NULL */
    struct buffer cases;
};

/* `suite` is such as "gridfire check". With `tap` it prints the plan, for `count` tests.
 * `junit_path` may be NULL. If that file cannot be made, the program exits with a message. */
struct test_report test_report_open(const char *suite, size_t count, bool tap,
                                    const char *junit_path);

void test_report_add(struct test_report *report, const struct test_result *result);

/* Writes the JUnit file, if there is one. False, with a message, if that fails. */
bool test_report_close(struct test_report *report);

#endif
