/* How a transcript went, and how that is told. */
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
    if (outcome->is_skipped) {
        printable_add(&lines, text_of(outcome->path));
        buffer_printf(&lines, ": skipped: %.*s\n", (int)outcome->problem.length,
                      buffer_text(&outcome->problem).start);
    } else if (outcome->exit_code == EXIT_SUCCESS) {
        printable_add(&lines, text_of(outcome->path));
        buffer_printf(&lines, ": %s\n%.*s", outcome->is_updated ? "updated" : "ok",
                      (int)outcome->details.length, buffer_text(&outcome->details).start);
    } else if (outcome->line > 0) {
        outcome_describe(outcome, &lines);
    } else {
        plain_warn(outcome);
    }
    fwrite(buffer_text(&lines).start, 1, lines.length, stdout);
    buffer_free(&lines);
}

/* ---- For other tools ---- */

static enum test_verdict verdict_of(const struct outcome *outcome)
{
    if (outcome->exit_code == EXIT_SUCCESS)
        return outcome->is_skipped ? TEST_SKIPPED : TEST_PASSED;
    return outcome->exit_code == EXIT_REFUSED ? TEST_FAILED : TEST_ERRED;
}

void outcome_report(const struct outcome *outcome, micros duration, struct test_report *report)
{
    struct buffer lines = {0};
    if (!outcome->is_skipped)
        outcome_describe(outcome, &lines);
    test_report_add(report, &(struct test_result){.group = "gridfire.check",
                                                  .name = outcome->path,
                                                  .duration = duration,
                                                  .verdict = verdict_of(outcome),
                                                  .message = buffer_text(&outcome->problem),
                                                  .detail = buffer_text(&lines)});
    buffer_free(&lines);
}
