#include "clients/check/outcome.h"

#include "clients/common/printable.h"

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
    for (size_t i = 0; i < text.length; i++)
        buffer_append(&outcome->details, ascii_is_printable(text.start[i]) ? &text.start[i] : "?",
                      1);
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
