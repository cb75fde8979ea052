#include "clients/check/transcript.h"

#include "clients/check/pattern.h"
#include "clients/common/link.h"
#include "protocol/base/flags.h"
#include "protocol/wire/answer.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

enum { PARTY_LIMIT = 16 };

/* A named connection, opened when it is first used. */
struct party {
    struct name name;
    struct link link;
    bool connected;
};

struct run {
    const char *path;
    const struct address *address;
    int milliseconds;
    struct timeout timeout; /* for the reply that is being read */
    bool in_reply;          /* the last step matched a '#' or ROW line, so the timeout runs on */
    int line;
    int expectations;
    struct party parties[PARTY_LIMIT];
    int party_count;
    struct party *party;
    struct captures captures;
    int exit_code;
};

PRINTF_LIKE(3, 4) static bool fail(struct run *run, int exit_code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("%s:%d: ", run->path, run->line);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
    run->exit_code = exit_code;
    return false;
}

static void print_safely(const char *label, struct text text)
{
    printf("  %-10s", label);
    for (size_t i = 0; i < text.length; i++)
        putchar(ascii_is_printable(text.start[i]) ? text.start[i] : '?');
    putchar('\n');
}

static bool mismatch(struct run *run, struct text pattern, enum link_status status, struct text got)
{
    struct buffer expected = {0};
    pattern_expand(pattern, &run->captures, &expected);
    fail(run, EXIT_REFUSED, "mismatch");
    print_safely("expected:", buffer_text(&expected));
    print_safely("got:", status == LINK_LINE ? got : text_of(run->party->link.problem));
    buffer_free(&expected);
    return false;
}

static bool connect_party(struct run *run)
{
    struct party *party = run->party;
    if (!party->connected && !link_open(&party->link, run->address))
        return fail(run, EXIT_NO_SERVER, "%s", party->link.problem);
    party->connected = true;
    return true;
}

static void disconnect_party(struct party *party)
{
    if (party->connected)
        link_close(&party->link);
    party->connected = false;
}

static bool switch_party(struct run *run, struct text word)
{
    struct name name;
    if (!text_to_name(word, &name))
        return fail(run, EXIT_USAGE, "give the connection a short name, as in '@ ann'");
    struct party *end = run->parties + run->party_count;
    for (run->party = run->parties; run->party < end; run->party++) {
        if (strcmp(run->party->name.text, name.text) == 0)
            return true;
    }
    if (run->party_count == PARTY_LIMIT)
        return fail(run, EXIT_USAGE, "a transcript can name %d connections at most",
                    PARTY_LIMIT - 1);
    run->parties[run->party_count++].name = name;
    return true;
}

static bool send_command(struct run *run, struct text command)
{
    struct link *link = &run->party->link;
    if (!pattern_expand(command, &run->captures, &link->out))
        return fail(run, EXIT_USAGE, "this uses a {name} that no earlier '<' line has captured");
    buffer_add(&link->out, "\n");
    link_flush(link);
    return true;
}

/* '#' lines are passed over, unless one is what we look for. */
static bool expect_line(struct run *run, struct text pattern)
{
    run->expectations++;
    if (!run->in_reply)
        run->timeout = timeout_start(run->milliseconds);
    for (;;) {
        struct text got = {"", 0};
        enum link_status status = link_read_within(&run->party->link, &got, &run->timeout);
        bool passed_over = status == LINK_LINE && answer_kind(got) == ANSWER_REMARK;
        run->in_reply = passed_over || answer_kind(got) == ANSWER_ROW;
        if (status == LINK_LINE && passed_over == (text_peek(pattern) == '#') &&
            pattern_match(pattern, got, &run->captures))
            return true;
        if (!passed_over)
            return mismatch(run, pattern, status, got);
    }
}

static bool expect_close(struct run *run)
{
    struct text got = {"", 0};
    struct timeout timeout = timeout_start(run->milliseconds);
    enum link_status status = link_read_within(&run->party->link, &got, &timeout);
    while (status == LINK_LINE && answer_kind(got) == ANSWER_REMARK)
        status = link_read_within(&run->party->link, &got, &timeout);
    if (status != LINK_CLOSED)
        return mismatch(run, text_of("no more replies, and a close"), status, got);
    disconnect_party(run->party);
    return true;
}

static bool close_our_side(struct run *run)
{
    shutdown(run->party->link.socket, SHUT_WR);
    return true;
}

static bool act(struct run *run, struct text action)
{
    if (text_is(action, "eof"))
        return close_our_side(run);
    if (text_is(action, "closed"))
        return expect_close(run);
    return fail(run, EXIT_USAGE, "the actions are '! eof' and '! closed'");
}

static bool run_line(struct run *run, struct text line)
{
    line = text_trim(line);
    char mark = text_peek(line);
    if (line.length == 0 || mark == '#')
        return true;
    text_skip(&line, 1);
    line = text_trim(line);
    run->in_reply &= mark == '<';
    switch (mark) {
    case '>':
        return connect_party(run) && send_command(run, line);
    case '<':
        return connect_party(run) && expect_line(run, line);
    case '!':
        return connect_party(run) && act(run, line);
    case '@':
        return switch_party(run, line);
    default:
        return fail(run, EXIT_USAGE,
                    "start each line with '>' (send), '<' (expect), '@', '!' or '#' (comment), "
                    "and save the file as UTF-8");
    }
}

/* A reply that nobody expected is a mismatch too. */
static void finish(struct run *run)
{
    for (run->party = run->parties; run->party < run->parties + run->party_count; run->party++) {
        if (run->party->connected && run->exit_code == EXIT_SUCCESS && close_our_side(run))
            expect_close(run);
        disconnect_party(run->party);
    }
    if (run->exit_code == EXIT_SUCCESS && run->expectations == 0)
        fail(run, EXIT_USAGE, "the transcript expects nothing; add a '<' line");
}

int transcript_run(const char *path, struct text transcript, const struct address *address,
                   int milliseconds)
{
    struct run run = {
        .path = path, .address = address, .milliseconds = milliseconds, .party_count = 1};
    run.party = run.parties;
    text_skip_byte_order_mark(&transcript);
    do
        run.line++;
    while (run_line(&run, text_take_line(&transcript)) && transcript.length > 0);
    finish(&run);
    return run.exit_code;
}
