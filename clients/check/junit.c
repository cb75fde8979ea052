#include "clients/check/junit.h"

#include "clients/common/printable.h"
#include "clients/check/sources.h"
#include "clients/common/link.h"
#include "protocol/base/base.h"

#include <err.h>
#include <stdlib.h>

struct junit junit_open(const char *path)
{
    /* Or "--junit *.txt" would write over the first of them. */
    if (source_is_named_as_transcript(path))
        errx(EXIT_USAGE, "--junit needs a file to write, such as report.xml, and not a *.txt");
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
