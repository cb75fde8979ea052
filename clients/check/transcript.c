/* Plays one transcript against a server. */
#include "clients/check/internal.h"
#include "protocol/base/base.h"
#include "protocol/wire/wire.h"

#include <stdlib.h>
#include <sys/socket.h>

enum { LONG_LINE = 160, PARTY_LIMIT = 16, SHOWN_REMARKS = 40 };

/* A named connection, opened when it is first used. */
struct party {
    struct name name;
    struct inbox inbox;
    struct buffer sent; /* the commands that get a reply, one a line */
    size_t current;     /* where in `sent` the one is whose reply is being read, or was last */
    size_t answered;    /* where the first is that has had no OK or ERR */
    bool any_rows;      /* the ROW lines of its next reply are passed over */
};

struct run {
    struct outcome *outcome;
    struct playing playing;
    micros deadline; /* for the reply that is being read */
    bool in_reply;   /* the last step matched a '#' or ROW line, so the timeout runs on */
    int line;
    int expectations;
    int unseeded_line; /* of the first NEW that leaves its game to chance, or 0 */
    struct party parties[PARTY_LIMIT];
    int party_count;
    struct party *party;
    struct captures captures;
};

#define FAIL(run, exit_code, ...) outcome_fail((run)->outcome, exit_code, (run)->line, __VA_ARGS__)

static bool awaits_reply(const struct party *party)
{
    return party->answered < party->sent.length;
}

/* Commands may be sent ahead of their replies, so this need not be the latest. */
static struct text current_command(struct party *party)
{
    if (awaits_reply(party))
        party->current = party->answered;
    struct text rest = buffer_text(&party->sent);
    text_skip(&rest, party->current);
    return text_take_until(&rest, '\n');
}

static void count_answer(struct party *party)
{
    if (awaits_reply(party))
        party->answered += current_command(party).length + 1;
}

/* ---- Telling of a mismatch ---- */

/* For a line too long to compare by eye. */
static void point_at_difference(struct run *run, struct text pattern, struct text got)
{
    struct text expected;
    struct text word;
    do {
        expected = text_take_word(&pattern);
        word = text_take_word(&got);
    } while (word.length > 0 && pattern_match(expected, word, true, &run->captures));
    outcome_add_detail(run->outcome, "wanted:", expected);
    outcome_add_detail(run->outcome, "found:", word);
}

static void show_line(struct run *run, struct text line)
{
    outcome_add_detail(run->outcome, "got:", line);
    characters_name_odd(run->outcome, "that line", line);
}

/* Shows what has been read in vain, and returns the line that ended the search, if one did. */
static struct text show_what_came(struct run *run, bool wants_remark)
{
    struct party *party = run->party;
    int remarks = 0;
    for (struct text rest = inbox_rewind(&party->inbox); rest.length > 0;) {
        struct text line = text_take_until(&rest, '\n');
        enum answer_kind kind = answer_kind(line);
        if (kind == ANSWER_REMARK && wants_remark && remarks++ < SHOWN_REMARKS)
            show_line(run, line);
        if (kind != ANSWER_REMARK && rest.length == 0 && !(party->any_rows && kind == ANSWER_ROW)) {
            show_line(run, line);
            return line;
        }
    }
    /* A server owes no greeting, and may still be about to answer a command that waits. */
    if (!wants_remark || party->inbox.has_ended || (remarks == 0 && awaits_reply(party)))
        outcome_add_detail(run->outcome, "got:", text_of(party->inbox.why));
    else if (remarks == 0)
        outcome_add_detail(run->outcome, "got:", text_of("(no '#' line)"));
    return text_of("");
}

static bool has_early_dots(struct text pattern)
{
    while (pattern.length > 0) {
        if (text_is(text_take_word(&pattern), "...") && pattern.length > 0)
            return true;
    }
    return false;
}

/* The usual slips in writing a transcript, which would otherwise look like the server's fault. */
static const char *likely_slip(const struct party *party, struct text pattern, struct text got)
{
    if (party->sent.length == 0 && text_peek(pattern) != '#')
        return "nothing has been sent on this connection; '>' sends, and '<' expects";
    if (has_early_dots(pattern))
        return "'...' must be the last word, and a '<' line cannot end in a comment";
    if (answer_kind(got) == ANSWER_ROW && answer_kind(pattern) == ANSWER_OK)
        return "to pass over the ROW lines, put '! rows' before this line";
    if (answer_kind(got) == ANSWER_ERR && texts_equal(answer_word(got), answer_word(pattern)))
        return "to pass over the sentence of an ERR, put '...' after its code";
    return NULL;
}

static bool mismatch(struct run *run, struct text pattern)
{
    struct buffer expected = {0};
    pattern_expand(pattern, &run->captures, &expected);
    FAIL(run, EXIT_REFUSED, "mismatch");
    outcome_add_detail(run->outcome, "expected:", buffer_text(&expected));
    characters_name_odd(run->outcome, "that line", buffer_text(&expected));
    struct text got = show_what_came(run, text_peek(pattern) == '#');
    struct text command = current_command(run->party);
    outcome_add_detail(run->outcome, "command:", command.length > 0 ? command : text_of("(none)"));
    characters_name_odd(run->outcome, "that line", command);
    if (run->party->name.text[0] != '\0')
        outcome_add_detail(run->outcome, "on:", text_of(run->party->name.text));
    if (got.length > LONG_LINE)
        point_at_difference(run, pattern, got);
    const char *slip = likely_slip(run->party, pattern, got);
    if (slip)
        outcome_add_detail(run->outcome, "hint:", text_of(slip));
    buffer_free(&expected);
    return false;
}

/* ---- The steps ---- */

static bool connect_party(struct run *run)
{
    struct inbox *inbox = &run->party->inbox;
    if (inbox->connection)
        return true;
    inbox->connection =
        connection_new(run->playing.address, NULL, (struct gridfire_options){.mode = GRIDFIRE_RAW});
    const struct gridfire_reply *reply = gridfire_connect(inbox->connection);
    return reply->status == GRIDFIRE_CONNECTED || FAIL(run, EXIT_NO_SERVER, "%s", reply->sentence);
}

static void disconnect_party(struct party *party)
{
    inbox_close(&party->inbox);
    buffer_free(&party->sent);
    party->current = party->answered = 0;
    party->any_rows = false;
}

static bool refuse_line(struct run *run, struct text line, const char *advice)
{
    FAIL(run, EXIT_USAGE, "%s", advice);
    characters_name_odd(run->outcome, "the line", line);
    return false;
}

static bool switch_party(struct run *run, struct text line)
{
    struct name name;
    if (!text_to_name(step_of(line).text, &name))
        return refuse_line(run, line, "give the connection a short name, as in '@ ann'");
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
    struct text options = command;
    if (!run->unseeded_line && text_is(text_take_word(&options), "NEW") &&
        answer_value(options, "seed").length == 0)
        run->unseeded_line = run->line;
    if (is_known) {
        if (text_without_comment(command).length > 0)
            buffer_append(&party->sent, buffer_text(&line).start, line.length);
        gridfire_write(party->inbox.connection, buffer_text(&line).start, line.length);
        gridfire_flush(party->inbox.connection);
    } else {
        FAIL(run, EXIT_USAGE, "this uses a {name} that no earlier '<' line has captured");
        outcome_add_detail(run->outcome, "command:", command);
        characters_name_odd(run->outcome, "that line", command);
    }
    buffer_free(&line);
    return is_known;
}

static void start_waiting(struct run *run)
{
    run->deadline = clock_now() + run->playing.milliseconds * MILLISECOND;
}

/* '#' lines are passed over, unless one is what we look for. */
static bool read_match(struct run *run, struct text pattern, struct text *line)
{
    if (!run->in_reply)
        start_waiting(run);
    while (inbox_next(&run->party->inbox, &run->deadline, line)) {
        enum answer_kind kind = answer_kind(*line);
        if (run->party->any_rows && kind == ANSWER_ROW)
            continue;
        if ((kind == ANSWER_REMARK) == (text_peek(pattern) == '#') &&
            pattern_match(pattern, *line, run->playing.exact, &run->captures))
            return true;
        if (kind != ANSWER_REMARK)
            break;
    }
    return false;
}

static bool is_within_reply(struct text line)
{
    return answer_kind(line) == ANSWER_REMARK || answer_kind(line) == ANSWER_ROW;
}

static bool expect_line(struct run *run, struct text pattern)
{
    struct text line;
    run->expectations++;
    if (!read_match(run, pattern, &line))
        return mismatch(run, pattern);
    run->in_reply = is_within_reply(line);
    inbox_forget(&run->party->inbox);
    if (!run->in_reply) {
        count_answer(run->party);
        run->party->any_rows = false;
    }
    return true;
}

static bool expect_close(struct run *run)
{
    struct inbox *inbox = &run->party->inbox;
    struct text line;
    bool has_line;
    start_waiting(run);
    while ((has_line = inbox_next(inbox, &run->deadline, &line)) &&
           answer_kind(line) == ANSWER_REMARK)
        inbox_forget(inbox);
    if (has_line || !inbox->has_ended) {
        run->party->any_rows = false;
        return mismatch(run, text_of("no more replies, and a close"));
    }
    disconnect_party(run->party);
    return true;
}

static bool close_our_side(struct run *run)
{
    shutdown(gridfire_descriptor(run->party->inbox.connection), SHUT_WR);
    return true;
}

static bool is_need(struct step step)
{
    return step.mark == '!' && text_is(text_take_word(&step.text), "needs") &&
           text_is(text_take_word(&step.text), "--local");
}

struct text transcript_need(struct text transcript)
{
    for (struct text rest = text_without_bom(transcript); rest.length > 0;) {
        struct step step = step_of(text_take_line(&rest));
        if (is_need(step))
            return step.text;
    }
    return text_of("");
}

static bool act(struct run *run, struct text line)
{
    struct step step = step_of(line);
    if (is_need(step))
        return true;
    if (text_is(step.text, "eof"))
        return connect_party(run) && close_our_side(run);
    if (text_is(step.text, "closed"))
        return connect_party(run) && expect_close(run);
    if (!text_is(step.text, "rows"))
        return refuse_line(run, line,
                           "the actions are '! eof', '! closed', '! rows' and '! needs --local'");
    run->party->any_rows = true;
    return connect_party(run);
}

static bool run_line(struct run *run, struct text line)
{
    struct step step = step_of(line);
    if (step.mark == '#')
        return true;
    run->in_reply &= step.mark == '<';
    switch (step.mark) {
    case '>':
        return connect_party(run) && send_command(run, step.text);
    case '<':
        return connect_party(run) && expect_line(run, step.text);
    case '!':
        return act(run, line);
    case '@':
        return switch_party(run, line);
    default:
        return refuse_line(run, line,
                           "start each line with '>' (send), '<' (expect), '@', '!' or '#' "
                           "(comment), and save the file as UTF-8; for a config file, use "
                           "gridfired --check");
    }
}

/* ---- Updating ----
 * An update looks at what comes, rewrites the lines that expect it if need be, and then runs those
 * like any others. So all that is written has passed once. */

static bool will_match(struct run *run, struct text pattern)
{
    struct text line;
    int count = run->captures.count;
    bool matches = read_match(run, pattern, &line);
    run->captures.count = count;
    inbox_rewind(&run->party->inbox);
    return matches;
}

/* Reads up to the end of the reply, and returns its last line. It is empty if that does not come.
 */
static struct text read_reply(struct run *run)
{
    struct text line;
    while (inbox_next(&run->party->inbox, &run->deadline, &line) && is_within_reply(line))
        continue;
    return line;
}

/* The reply has been read. `pattern` is the first line that expects it, or NULL if none does. */
static bool rewrite(struct run *run, const struct text *pattern)
{
    struct update *update = run->playing.update;
    size_t start = update->text.length;
    struct text reply = inbox_rewind(&run->party->inbox);
    if (!update_reply(update, reply, pattern != NULL, !run->party->any_rows)) {
        read_reply(run);
        run->party->any_rows = true; /* What is wrong is the end of the reply. */
        return mismatch(run, pattern ? *pattern : text_of("a reply"));
    }
    if (update->is_unprintable) {
        FAIL(run, EXIT_USAGE, UNPRINTABLE_REPLY);
        return false;
    }
    struct text lines = buffer_text(&update->text);
    for (text_skip(&lines, start); lines.length > 0;) {
        if (!run_line(run, text_take_line(&lines)))
            return false;
    }
    return true;
}

/* For a command that has no '<' line. After a reply that ends the connection, later commands get
 * none, so the transcript may expect that one further down. */
static bool add_reply(struct run *run)
{
    struct update *update = run->playing.update;
    struct step next = update_next_step(update);
    if (next.mark == '!' && text_is(next.text, "rows") && !run_line(run, update_copy_line(update)))
        return false;
    start_waiting(run);
    struct text last = read_reply(run);
    if (last.length > 0 && !reply_ends_connection(last))
        return rewrite(run, NULL);
    inbox_rewind(&run->party->inbox);
    return true;
}

static bool add_last_replies(struct run *run)
{
    while (awaits_reply(run->party)) {
        start_waiting(run);
        if (read_reply(run).length == 0)
            break;
        if (!rewrite(run, NULL))
            return false;
    }
    inbox_rewind(&run->party->inbox);
    return true;
}

static bool update_line(struct run *run)
{
    struct update *update = run->playing.update;
    struct step step = update_next_step(update);
    run->line = update->line + 1;
    if (step.mark == '<' && !connect_party(run))
        return false;
    if (step.mark == '<' && !has_early_dots(step.text) && !will_match(run, step.text)) {
        read_reply(run);
        return rewrite(run, &step.text);
    }
    if (step.mark == '!' && text_is(step.text, "closed") && !add_last_replies(run))
        return false;
    bool was_waiting = awaits_reply(run->party);
    if (!run_line(run, update_copy_line(update)))
        return false;
    if (step.mark == '>' && !was_waiting && awaits_reply(run->party) &&
        update_lacks_reply(update, &run->party->name))
        return add_reply(run);
    return true;
}

static void update_all(struct run *run, struct text transcript)
{
    struct update *update = run->playing.update;
    update->exact = run->playing.exact;
    update->captures = &run->captures;
    update_start(update, transcript);
    while (update_line(run) && update->rest.length > 0)
        continue;
    if (run->outcome->exit_code == EXIT_SUCCESS && awaits_reply(run->party) && close_our_side(run))
        add_last_replies(run);
    if (update->changes.length > 0 && run->unseeded_line > 0)
        buffer_printf(&update->changes, "  %d: this NEW has no seed=, so the next run may differ\n",
                      run->unseeded_line);
    update->captures = NULL;
}

/* ---- The whole transcript ---- */

static void run_all(struct run *run, struct text transcript)
{
    transcript = text_without_bom(transcript);
    do
        run->line++;
    while (run_line(run, text_take_line(&transcript)) && transcript.length > 0);
}

/* A reply that nobody expected is a mismatch too. */
static void finish(struct run *run)
{
    for (run->party = run->parties; run->party < run->parties + run->party_count; run->party++) {
        if (run->party->inbox.connection && run->outcome->exit_code == EXIT_SUCCESS &&
            close_our_side(run))
            expect_close(run);
        disconnect_party(run->party);
    }
    if (run->outcome->exit_code == EXIT_SUCCESS && run->expectations == 0)
        FAIL(run, EXIT_USAGE, "the transcript expects nothing; add a '<' line");
}

void transcript_run(struct text transcript, struct playing playing, struct outcome *outcome)
{
    struct run run = {.outcome = outcome, .playing = playing, .party_count = 1};
    run.party = run.parties;
    if (playing.update)
        update_all(&run, transcript);
    else
        run_all(&run, transcript);
    finish(&run);
}
