/* Plays one transcript against a server. */
#include "clients/check/internal.h"
#include "protocol/base/base.h"
#include "protocol/wire/wire.h"

#include <stdlib.h>
#include <sys/socket.h>

enum { LONG_LINE = 160, PARTY_LIMIT = 16 };

/* A named connection, opened when it is first used. */
struct party {
    struct name name;
    struct gridfire *connection; /* or NULL */
    struct buffer sent;          /* the commands that get a reply, one a line */
    size_t current;  /* where in `sent` the one is whose reply is being read, or was last */
    size_t answered; /* where the first is that has had no OK or ERR */
};

struct run {
    struct outcome *outcome;
    const struct address *address;
    int milliseconds;
    micros deadline; /* for the reply that is being read */
    bool in_reply;   /* the last step matched a '#' or ROW line, so the timeout runs on */
    bool any_rows;   /* the ROW lines of the next reply are passed over */
    int line;
    int expectations;
    struct party parties[PARTY_LIMIT];
    int party_count;
    struct party *party;
    struct captures captures;
};

#define FAIL(run, exit_code, ...) outcome_fail((run)->outcome, exit_code, (run)->line, __VA_ARGS__)

/* Commands may be sent ahead of their replies, so this need not be the latest. */
static struct text current_command(struct party *party)
{
    if (party->answered < party->sent.length)
        party->current = party->answered;
    struct text rest = buffer_text(&party->sent);
    text_skip(&rest, party->current);
    return text_take_until(&rest, '\n');
}

static void count_answer(struct party *party)
{
    if (party->answered < party->sent.length)
        party->answered += current_command(party).length + 1;
}

/* For a line too long to compare by eye. */
static void point_at_difference(struct run *run, struct text pattern, struct text got)
{
    struct text expected;
    struct text word;
    do {
        expected = text_take_word(&pattern);
        word = text_take_word(&got);
    } while (word.length > 0 && pattern_match(expected, word, &run->captures));
    outcome_add_detail(run->outcome, "wanted:", expected);
    outcome_add_detail(run->outcome, "found:", word);
}

static bool mismatch(struct run *run, struct text pattern, const struct gridfire_reply *got)
{
    struct buffer expected = {0};
    pattern_expand(pattern, &run->captures, &expected);
    FAIL(run, EXIT_REFUSED, "mismatch");
    outcome_add_detail(run->outcome, "expected:", buffer_text(&expected));
    outcome_add_detail(run->outcome,
                       "got:", is_line(got) ? line_of(got) : text_of(why_no_line(got)));
    struct text command = current_command(run->party);
    outcome_add_detail(run->outcome, "command:", command.length > 0 ? command : text_of("(none)"));
    if (line_of(got).length > LONG_LINE)
        point_at_difference(run, pattern, line_of(got));
    buffer_free(&expected);
    return false;
}

static bool connect_party(struct run *run)
{
    struct party *party = run->party;
    if (party->connection)
        return true;
    party->connection =
        connection_new(run->address, NULL, (struct gridfire_options){.mode = GRIDFIRE_RAW});
    const struct gridfire_reply *reply = gridfire_connect(party->connection);
    return reply->status == GRIDFIRE_CONNECTED || FAIL(run, EXIT_NO_SERVER, "%s", reply->sentence);
}

static void disconnect_party(struct party *party)
{
    gridfire_free(party->connection);
    party->connection = NULL;
    buffer_free(&party->sent);
    party->current = party->answered = 0;
}

static bool switch_party(struct run *run, struct text word)
{
    struct name name;
    if (!text_to_name(word, &name))
        return FAIL(run, EXIT_USAGE, "give the connection a short name, as in '@ ann'");
    struct party *end = run->parties + run->party_count;
    for (run->party = run->parties; run->party < end; run->party++) {
        if (strcmp(run->party->name.text, name.text) == 0)
            return true;
    }
    if (run->party_count == PARTY_LIMIT)
        return FAIL(run, EXIT_USAGE, "a transcript can name %d connections at most",
                    PARTY_LIMIT - 1);
    run->parties[run->party_count++].name = name;
    return true;
}

static bool send_command(struct run *run, struct text command)
{
    struct party *party = run->party;
    struct buffer line = {0};
    bool is_known = pattern_expand(command, &run->captures, &line);
    buffer_add(&line, "\n");
    if (is_known) {
        if (text_without_comment(command).length > 0)
            buffer_append(&party->sent, buffer_text(&line).start, line.length);
        gridfire_write(party->connection, buffer_text(&line).start, line.length);
        gridfire_flush(party->connection);
    } else {
        FAIL(run, EXIT_USAGE, "this uses a {name} that no earlier '<' line has captured");
        outcome_add_detail(run->outcome, "command:", command);
    }
    buffer_free(&line);
    return is_known;
}

static bool matched(struct run *run)
{
    if (!run->in_reply) {
        count_answer(run->party);
        run->any_rows = false;
    }
    return true;
}

/* '#' lines are passed over, unless one is what we look for. */
static bool expect_line(struct run *run, struct text pattern)
{
    run->expectations++;
    if (!run->in_reply)
        run->deadline = clock_now() + run->milliseconds * MILLISECOND;
    for (;;) {
        const struct gridfire_reply *got =
            connection_next_by(run->party->connection, &run->deadline);
        enum answer_kind kind = answer_kind(line_of(got));
        bool passed_over = kind == ANSWER_REMARK;
        run->in_reply = passed_over || kind == ANSWER_ROW;
        if (run->any_rows && kind == ANSWER_ROW)
            continue;
        if (is_line(got) && passed_over == (text_peek(pattern) == '#') &&
            pattern_match(pattern, line_of(got), &run->captures))
            return matched(run);
        if (!passed_over)
            return mismatch(run, pattern, got);
    }
}

static bool expect_close(struct run *run)
{
    micros deadline = clock_now() + run->milliseconds * MILLISECOND;
    const struct gridfire_reply *got;
    do
        got = connection_next_by(run->party->connection, &deadline);
    while (answer_kind(line_of(got)) == ANSWER_REMARK);
    if (!got || is_line(got))
        return mismatch(run, text_of("no more replies, and a close"), got);
    disconnect_party(run->party);
    return true;
}

static bool close_our_side(struct run *run)
{
    shutdown(gridfire_descriptor(run->party->connection), SHUT_WR);
    return true;
}

static bool act(struct run *run, struct text action)
{
    if (text_is(action, "eof"))
        return close_our_side(run);
    if (text_is(action, "closed"))
        return expect_close(run);
    if (!text_is(action, "rows"))
        return FAIL(run, EXIT_USAGE, "the actions are '! eof', '! closed' and '! rows'");
    run->any_rows = true;
    return true;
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
        return FAIL(run, EXIT_USAGE,
                    "start each line with '>' (send), '<' (expect), '@', '!' or '#' (comment), "
                    "and save the file as UTF-8");
    }
}

/* A reply that nobody expected is a mismatch too. */
static void finish(struct run *run)
{
    for (run->party = run->parties; run->party < run->parties + run->party_count; run->party++) {
        if (run->party->connection && run->outcome->exit_code == EXIT_SUCCESS &&
            close_our_side(run))
            expect_close(run);
        disconnect_party(run->party);
    }
    if (run->outcome->exit_code == EXIT_SUCCESS && run->expectations == 0)
        FAIL(run, EXIT_USAGE, "the transcript expects nothing; add a '<' line");
}

void transcript_run(struct text transcript, const struct address *address, int milliseconds,
                    struct outcome *outcome)
{
    struct run run = {
        .outcome = outcome, .address = address, .milliseconds = milliseconds, .party_count = 1};
    run.party = run.parties;
    do
        run.line++;
    while (run_line(&run, text_take_line(&transcript)) && transcript.length > 0);
    finish(&run);
}
