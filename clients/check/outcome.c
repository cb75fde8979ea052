/* How a transcript went, for people, as TAP and as JUnit's XML. */
#include "clients/check/internal.h"
#include "clients/common/printable.h"
#include "protocol/base/base.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

bool outcome_fail(struct outcome *outcome, int exit_code, int line, const char *format, ...)
{
    struct buffer problem = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&problem, format, arguments);
    va_end(arguments);
    if (outcome->exit_code == EXIT_SUCCESS) {
        outcome->line = line;
        printable_add(&outcome->problem, buffer_text(&problem));
    } else {
        outcome_add_detail(outcome, "also:", buffer_text(&problem));
    }
    if (exit_code > outcome->exit_code)
        outcome->exit_code = exit_code;
    buffer_free(&problem);
    return false;
}

void outcome_add_detail(struct outcome *outcome, const char *label, struct text text)
{
    buffer_printf(&outcome->details, "  %-10s", label);
    printable_add(&outcome->details, text);
    buffer_add(&outcome->details, "\n");
}

void outcome_describe(const struct outcome *outcome, struct buffer *out)
{
    struct text problem = buffer_text(&outcome->problem);
    struct text details = buffer_text(&outcome->details);
    printable_add(out, text_of(outcome->path));
    if (outcome->line > 0)
        buffer_printf(out, ":%d", outcome->line);
    buffer_printf(out, ": %.*s\n", (int)problem.length, problem.start);
    buffer_append(out, details.start, details.length);
}

void outcome_free(struct outcome *outcome)
{
    buffer_free(&outcome->problem);
    buffer_free(&outcome->details);
}

/* ---- For people ---- */

void plain_warn(const struct outcome *outcome)
{
    struct buffer lines = {0};
    outcome_describe(outcome, &lines);
    warnx("%.*s", (int)lines.length - 1, buffer_text(&lines).start);
    buffer_free(&lines);
}

void plain_print(const struct outcome *outcome)
{
    struct buffer lines = {0};
    if (outcome->exit_code == EXIT_SUCCESS) {
        printable_add(&lines, text_of(outcome->path));
        buffer_add(&lines, ": ok\n");
    } else if (outcome->line > 0) {
        outcome_describe(outcome, &lines);
    } else {
        plain_warn(outcome);
    }
    fwrite(buffer_text(&lines).start, 1, lines.length, stdout);
    buffer_free(&lines);
}

/* ---- The Test Anything Protocol ---- */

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

/* ---- JUnit's XML ---- */

struct junit junit_open(const char *path)
{
    struct junit junit = {.path = path, .file = fopen(path, "we")};
    if (!junit.file)
        err(EXIT_USAGE, "%s", path);
    return junit;
}

static void add_escaped(struct buffer *out, const struct buffer *printable)
{
    for (size_t i = 0; i < printable->length; i++) {
        const char *next = &printable->bytes[i];
        if (strchr("<>&\"", *next))
            buffer_printf(out, "&#%d;", *next);
        else
            buffer_append(out, next, 1);
    }
}

static void add_fault(struct buffer *out, const char *element, const struct outcome *outcome)
{
    struct buffer lines = {0};
    outcome_describe(outcome, &lines);
    buffer_printf(out, "<%s message=\"", element);
    add_escaped(out, &outcome->problem);
    buffer_add(out, "\">");
    add_escaped(out, &lines);
    buffer_printf(out, "</%s>", element);
    buffer_free(&lines);
}

void junit_add(struct junit *junit, const struct outcome *outcome, micros duration)
{
    struct buffer name = {0};
    printable_add(&name, text_of(outcome->path));
    buffer_add(&junit->cases, "    <testcase classname=\"gridfire.check\" name=\"");
    add_escaped(&junit->cases, &name);
    buffer_printf(&junit->cases, "\" time=\"%.3f\">", (double)duration / (double)SECOND);
    bool mismatched = outcome->exit_code == EXIT_REFUSED;
    if (outcome->exit_code != EXIT_SUCCESS)
        add_fault(&junit->cases, mismatched ? "failure" : "error", outcome);
    buffer_add(&junit->cases, "</testcase>\n");
    junit->tests++;
    junit->failures += mismatched;
    junit->errors += outcome->exit_code > EXIT_REFUSED;
    buffer_free(&name);
}

bool junit_close(struct junit *junit)
{
    fprintf(junit->file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"gridfire check\" tests=\"%d\" failures=\"%d\" errors=\"%d\">\n"
            "%.*s  </testsuite>\n</testsuites>\n",
            junit->tests, junit->failures, junit->errors, (int)junit->cases.length,
            buffer_text(&junit->cases).start);
    bool written = !junit->cases.failed && !ferror(junit->file);
    written &= fclose(junit->file) == 0;
    if (!written)
        warn("%s", junit->path);
    buffer_free(&junit->cases);
    return written;
}
