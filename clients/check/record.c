#include "clients/check/record.h"

#include "clients/check/plain.h"
#include "clients/check/recorder.h"
#include "clients/check/sources.h"
#include "protocol/base/base.h"

#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Ends at LF, CR LF or CR, and never reads ahead, as the next line may not have been typed yet. */
static bool read_line(FILE *file, struct buffer *line, int *last)
{
    int next = getc(file);
    if (*last == '\r' && next == '\n')
        next = getc(file);
    line->length = 0;
    for (; next != EOF && next != '\n' && next != '\r'; next = getc(file)) {
        buffer_append(line, &(char){(char)next}, 1);
        if (line->length > TRANSCRIPT_LIMIT || line->failed)
            break;
    }
    *last = next;
    return next != EOF || line->length > 0;
}

static void feed(struct recorder *recorder, FILE *file)
{
    struct buffer line = {0};
    int last = 0;
    while (last != EOF && read_line(file, &line, &last) &&
           recorder_take(recorder, buffer_text(&line)))
        continue;
    if (ferror(file))
        outcome_fail(recorder->outcome, EXIT_USAGE, 0, "%s", strerror(errno));
    buffer_free(&line);
}

int record_file(const char *path, const struct address *address, int milliseconds)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    if (!file)
        err(EXIT_USAGE, "%s", path);
    struct outcome outcome = {.path = path};
    struct recorder recorder = {.outcome = &outcome,
                                .address = address,
                                .milliseconds = milliseconds,
                                .typed = isatty(fileno(file))};
    if (recorder.typed)
        fputs("Recording. Type commands, such as NEW robots; QUIT or Ctrl-D ends it.\n", stderr);
    feed(&recorder, file);
    recorder_finish(&recorder);
    if (outcome.exit_code != EXIT_SUCCESS)
        plain_warn(&outcome);
    outcome_free(&outcome);
    if (file != stdin)
        fclose(file);
    return outcome.exit_code;
}
