#include "clients/common/test_report.h"

#include "clients/common/printable.h"

#include <err.h>
#include <stdlib.h>

static bool is_fault(const struct test_result *result)
{
    return result->verdict == TEST_FAILED || result->verdict == TEST_ERRED;
}

static struct text whole_story(const struct test_result *result)
{
    return result->detail.length > 0 ? result->detail : result->message;
}

static size_t count_all(const struct test_report *report)
{
    size_t count = 0;
    for (size_t i = 0; i < TEST_VERDICT_COUNT; i++)
        count += report->counts[i];
    return count;
}

/* ---- The Test Anything Protocol ---- */

/* Unescaped, a name with "# TODO" in it would turn a failure into a pass. */
static void print_escaped(struct text text)
{
    while (text.length > 0) {
        struct text character = printable_take(&text, NULL);
        if (character.start[0] == '#' || character.start[0] == '\\')
            putchar('\\');
        fwrite(character.start, 1, character.length, stdout);
    }
}

/* prove, which sets HARNESS_ACTIVE, hides the comments on stdout and shows those on stderr. */
static void print_comments(struct text lines)
{
    FILE *stream = getenv("HARNESS_ACTIVE") ? stderr : stdout;
    while (lines.length > 0) {
        fputs("# ", stream);
        printable_put_line(stream, text_take_line(&lines));
    }
}

static void print_tap(const struct test_result *result, size_t number)
{
    printf("%s %zu - ", is_fault(result) ? "not ok" : "ok", number);
    print_escaped(text_of(result->name));
    if (result->verdict == TEST_SKIPPED) {
        fputs(" # SKIP ", stdout);
        print_escaped(result->message);
    }
    putchar('\n');
    if (is_fault(result))
        print_comments(whole_story(result));
    fflush(stdout);
}

/* ---- JUnit's XML ---- */

static void add_escaped(struct buffer *out, struct text text)
{
    while (text.length > 0) {
        struct text character = printable_take(&text, NULL);
        if (strchr("<>&\"", character.start[0]))
            buffer_printf(out, "&#%d;", character.start[0]);
        else
            buffer_append(out, character.start, character.length);
    }
}

static void add_attribute(struct buffer *out, const char *name, struct text value)
{
    buffer_printf(out, " %s=\"", name);
    add_escaped(out, value);
    buffer_add(out, "\"");
}

static void add_verdict(struct buffer *out, const struct test_result *result)
{
    static const char *const elements[] = {
        [TEST_FAILED] = "failure", [TEST_ERRED] = "error", [TEST_SKIPPED] = "skipped"};
    buffer_printf(out, "<%s", elements[result->verdict]);
    add_attribute(out, "message", result->message);
    buffer_add(out, ">");
    for (struct text lines = whole_story(result); lines.length > 0;) {
        add_escaped(out, text_take_line(&lines));
        buffer_add(out, "\n");
    }
    buffer_printf(out, "</%s>", elements[result->verdict]);
}

static void add_case(struct buffer *out, const struct test_result *result)
{
    buffer_add(out, "    <testcase");
    add_attribute(out, "classname", text_of(result->group));
    add_attribute(out, "name", text_of(result->name));
    buffer_printf(out, " time=\"%.3f\">", (double)result->duration / (double)SECOND);
    if (result->verdict != TEST_PASSED)
        add_verdict(out, result);
    buffer_add(out, "</testcase>\n");
}

/* ---- The report ---- */

struct test_report test_report_open(const char *suite, size_t count, bool tap,
                                    const char *junit_path)
{
    struct test_report report = {.suite = suite, .tap = tap, .junit_path = junit_path};
    if (junit_path) {
        report.junit = fopen(junit_path, "we");
        if (!report.junit)
            err(EXIT_USAGE, "%s", junit_path);
    }
    if (tap) {
        printf("1..%zu\n", count);
        fflush(stdout);
    }
    return report;
}

void test_report_add(struct test_report *report, const struct test_result *result)
{
    report->counts[result->verdict]++;
    if (report->tap)
        print_tap(result, count_all(report));
    if (report->junit)
        add_case(&report->cases, result);
}

bool test_report_close(struct test_report *report)
{
    if (!report->junit)
        return true;
    fprintf(report->junit,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
            "skipped=\"%zu\">\n%.*s  </testsuite>\n</testsuites>\n",
            report->suite, count_all(report), report->counts[TEST_FAILED],
            report->counts[TEST_ERRED], report->counts[TEST_SKIPPED], (int)report->cases.length,
            buffer_text(&report->cases).start);
    bool written = !report->cases.failed && !ferror(report->junit);
    written &= fclose(report->junit) == 0;
    if (!written)
        warn("%s", report->junit_path);
    buffer_free(&report->cases);
    return written;
}
