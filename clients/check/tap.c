#include "clients/check/tap.h"

#include "clients/common/printable.h"

#include <stdio.h>
#include <stdlib.h>

void tap_print_plan(size_t count)
{
    printf("1..%zu\n", count);
}

/* Unescaped, a name with "# TODO" in it would turn a failure into a pass. */
static void print_name(const char *path)
{
    struct buffer name = {0};
    printable_add(&name, text_of(path));
    for (size_t i = 0; i < name.length; i++) {
        if (name.bytes[i] == '#' || name.bytes[i] == '\\')
            putchar('\\');
        putchar(name.bytes[i]);
    }
    buffer_free(&name);
}

/* prove, which sets HARNESS_ACTIVE, hides the comments on stdout and shows those on stderr. */
static void print_comments(const struct outcome *outcome)
{
    FILE *stream = getenv("HARNESS_ACTIVE") ? stderr : stdout;
    struct buffer lines = {0};
    outcome_describe(outcome, &lines);
    for (struct text rest = buffer_text(&lines); rest.length > 0;) {
        struct text line = text_take_line(&rest);
        fprintf(stream, "# %.*s\n", (int)line.length, line.start);
    }
    buffer_free(&lines);
}

void tap_print(const struct outcome *outcome, size_t number)
{
    printf("%s %zu - ", outcome->exit_code == EXIT_SUCCESS ? "ok" : "not ok", number);
    print_name(outcome->path);
    putchar('\n');
    if (outcome->exit_code != EXIT_SUCCESS)
        print_comments(outcome);
}
