/* cmocka, what it needs first, and a few more assertions. */
#ifndef TESTS_SUPPORT_TESTING_H
#define TESTS_SUPPORT_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "protocol/base/base.h"

#include <stdio.h>
#include <stdlib.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* cmocka does not tell the analyser that a failure never returns. */
#define FAIL(...) (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__), abort())
#define REQUIRE(condition) ((condition) ? (void)0 : FAIL("not so: %s", #condition))

#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)
#define assert_starts(text, prefix) check_starts(text, prefix, __FILE__, __LINE__)

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line);
void check_starts(const char *text, const char *prefix, const char *file, int line);

/* A string that lasts for the next few calls. */
const char *format(const char *pattern, ...) PRINTF_LIKE(1, 2);

/* The value of a key in the last line of `reply`, as from format(). */
const char *value_in(const char *reply, const char *key);

/* A path in a folder that is removed when the program ends, as from format(). */
const char *scratch_path(const char *name);

void write_file(const char *path, const char *content);

enum { CLASSIC_SIDE = 10, CLASSIC_CELLS = 100, CLASSIC_SHIPS = 5, CLASSIC_FLEET_CELLS = 17 };

/* The name of a cell of the classic board, counted row by row from 0; as from format(). */
const char *classic_cell(int number);

/* The fleet of the sample configs: A C2-C6, B E10-H10, F J1-J3, S D2-F2, M A9-A10. */
#define SAMPLE_FLEET                                                                               \
    "A (C,2) (C,3) (C,4) (C,5) (C,6)\nB (E,10) (F,10) (G,10) (H,10)\nF (J,1) (J,2) (J,3)\n"        \
    "S (D,2) (E,2) (F,2)\nM (A,9) (A,10)\n"

#endif
