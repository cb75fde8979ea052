#include "clients/check/recorder.h"

#include "clients/common/printable.h"
#include "clients/check/sources.h"
#include "protocol/base/base.h"
#include "protocol/wire/wire.h"

#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

/* A command on its way into the transcript. */
struct step {
    struct buffer command; /* as the transcript has it */
    struct buffer sent;
    struct buffer rows;
    struct text last;
    struct buffer lines;
};

static bool fail(struct recorder *recorder, const char *reason)
{
    return outcome_fail(recorder->outcome, EXIT_USAGE, recorder->line, "cannot record this: %s",
                        reason);
}

/* For a line that has not been sent, and so has changed nothing. */
static bool refuse(struct recorder *recorder, const char *reason)
{
    if (!recorder->typed)
        return fail(recorder, reason);
    warnx("that line is left out: %s", reason);
    return true;
}

static bool print(struct recorder *recorder, struct text lines)
{
    recorder->printed += lines.length + 1;
    if (recorder->printed > TRANSCRIPT_LIMIT)
        return fail(recorder, "a transcript can have 1 MiB at most");
    fwrite(lines.start, 1, lines.length, stdout);
    putchar('\n');
    return (fflush(stdout) == 0 && !ferror(stdout)) || fail(recorder, strerror(errno));
}

static void show(struct text line)
{
    struct buffer shown = {0};
    printable_add(&shown, line);
    fprintf(stderr, "%.*s\n", (int)shown.length, buffer_text(&shown).start);
    buffer_free(&shown);
}

/* The private server starts only now, when the "# server:" lines have been read. */
static bool open_link(struct recorder *recorder)
{
    struct own_server *server = &recorder->server;
    if (recorder->connected)
        return true;
    if (!recorder->address && server->local.pid == 0 &&
        !own_server_start(server, recorder->outcome))
        return false;
    recorder->connected =
        link_open(&recorder->link, recorder->address ? recorder->address : &server->local.address);
    return recorder->connected || fail(recorder, recorder->link.problem);
}

static void close_link(struct recorder *recorder)
{
    if (recorder->connected)
        link_close(&recorder->link);
    recorder->connected = false;
    rewrite_disconnect(&recorder->rewriter);
}

static bool read_reply(struct recorder *recorder, struct step *step)
{
    struct timeout timeout = timeout_start(recorder->milliseconds);
    while (link_read_within(&recorder->link, &step->last, &timeout) == LINK_LINE) {
        enum answer_kind kind = answer_kind(step->last);
        if (recorder->typed)
            show(step->last);
        if (kind == ANSWER_FOREIGN || answer_is_farewell(step->last)) {
            fail(recorder, "the server sent a line that is no reply to it");
            outcome_add_detail(recorder->outcome, "got:", step->last);
            return false;
        }
        if (kind == ANSWER_OK || kind == ANSWER_ERR)
            return true;
        if (kind == ANSWER_ROW && step->rows.length <= TRANSCRIPT_LIMIT)
            buffer_printf(&step->rows, "%.*s\n", (int)step->last.length, step->last.start);
    }
    return fail(recorder, recorder->link.problem);
}

static bool print_step(struct recorder *recorder, struct step *step)
{
    struct text command = buffer_text(&step->command);
    buffer_printf(&step->lines, "> %.*s\n", (int)command.length, command.start);
    const char *reason = rewrite_reply(&recorder->rewriter, command, buffer_text(&step->rows),
                                       step->last, &step->lines);
    if (reason)
        return fail(recorder, reason);
    struct text word = answer_word(step->last);
    if (text_is(word, "bye") || text_is(word, "http")) {
        buffer_add(&step->lines, "! closed\n");
        close_link(recorder);
    }
    recorder->commands++;
    struct text lines = buffer_text(&step->lines);
    if (step->lines.failed)
        return fail(recorder, strerror(ENOMEM));
    return print(recorder, (struct text){lines.start, lines.length - 1});
}

static bool run_step(struct recorder *recorder, struct step *step)
{
    if (!pattern_expand(buffer_text(&step->command), &recorder->rewriter.ids, &step->sent))
        return refuse(recorder,
                      "it has a {name} that is no game's; they are {id}, {id2} and so on");
    if (!open_link(recorder))
        return false;
    link_send(&recorder->link, "%.*s", (int)step->sent.length, buffer_text(&step->sent).start);
    return read_reply(recorder, step) && print_step(recorder, step) &&
           (recorder->connected || !recorder->typed);
}

static bool take_command(struct recorder *recorder, struct text command)
{
    const char *reason = rewrite_refusal(command);
    if (reason)
        return refuse(recorder, reason);
    struct step step = {0};
    rewrite_command(&recorder->rewriter, command, &step.command);
    bool goes_on = run_step(recorder, &step);
    buffer_free(&step.command);
    buffer_free(&step.sent);
    buffer_free(&step.rows);
    buffer_free(&step.lines);
    return goes_on;
}

static bool take_comment(struct recorder *recorder, struct text line)
{
    if (recorder->commands > 0 && server_options_are_on(line))
        return refuse(recorder, "'# server:' must come before the first command");
    return server_options_add(&recorder->server.options, line, recorder->line, recorder->outcome) &&
           print(recorder, line);
}

bool recorder_take(struct recorder *recorder, struct text line)
{
    if (++recorder->line == 1)
        line = text_without_bom(line);
    line = text_trim(line);
    bool is_command = line.length > 0 && text_peek(line) != '#';
    bool goes_on = is_command ? take_command(recorder, line) : take_comment(recorder, line);
    if (is_command && !rewrite_holds_key(line) && recorder->outcome->exit_code != EXIT_SUCCESS)
        outcome_add_detail(recorder->outcome, "command:", line);
    return goes_on;
}

void recorder_finish(struct recorder *recorder)
{
    close_link(recorder);
    own_server_stop(&recorder->server, recorder->outcome);
    rewriter_free(&recorder->rewriter);
    if (recorder->commands == 0 && recorder->outcome->exit_code == EXIT_SUCCESS)
        outcome_fail(recorder->outcome, EXIT_USAGE, 0, "there is no command to record");
}
