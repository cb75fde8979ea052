#include "clients/check/plain.h"

#include "clients/common/printable.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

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
