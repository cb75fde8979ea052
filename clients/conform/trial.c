/* One run of a check: its connections, the bytes that go each way, and the deadlines. */
#include "clients/conform/internal.h"

#include <errno.h>
#include <inttypes.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

enum { LARGEST_REPLY = 1 << 20, BUSY_TRIES = 10, PACE_MARGIN = 4 };

/* This is long enough for a server to read one piece before the next comes. */
#define PAUSE (15 * MILLISECOND)

enum arrival { CAME, CLOSED, TIMED_OUT, FLOODED };

void trial_open(struct trial *trial, struct subject *subject, bool minds_form)
{
    *trial = (struct trial){.subject = subject, .minds_form = minds_form};
    trial->room = (uint64_t)clock_now() ^ (uint64_t)getpid() << 40U;
    subject_restore_config(subject);
}

void trial_end(struct trial *trial, enum test_verdict verdict, const char *format, ...)
{
    if (!trial_goes_on(trial))
        return;
    trial->verdict = verdict;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(trial->message, sizeof trial->message, format, arguments);
    va_end(arguments);
}

/* The pointer lasts until the next exchange is added. */
static struct exchange *add_exchange(struct trial *trial, int link, bool is_event, struct text sent)
{
    struct exchange exchange = {.link = link, .is_event = is_event};
    buffer_append(&exchange.sent, sent.start, sent.length);
    items_add(&trial->exchanges, &exchange, sizeof exchange);
    return &ITEMS(struct exchange,
                  trial->exchanges)[ITEM_COUNT(struct exchange, trial->exchanges) - 1];
}

/* ---- Bytes and lines ---- */

static void send_some(struct trial_link *link)
{
    ssize_t count =
        link->unsent.length > 0 ? write(link->socket, link->unsent.bytes, link->unsent.length) : 0;
    if (count > 0)
        buffer_consume(&link->unsent, (size_t)count);
    else if (count < 0 && errno != EAGAIN && errno != EINTR)
        buffer_free(&link->unsent); /* Reading will tell that it has closed. */
}

/* Sends while it waits, as a server may stop reading until its replies are taken. */
static enum arrival receive_some(struct trial *trial, struct trial_link *link, micros deadline)
{
    send_some(link);
#ifdef TCP_QUICKACK
    /* A server that writes a reply line by line would else wait 40 ms for our acknowledgement. */
    setsockopt(link->socket, IPPROTO_TCP, TCP_QUICKACK, &(int){1}, sizeof(int));
#endif
    short events = link->unsent.length > 0 ? POLLIN | POLLOUT : POLLIN;
    if (!subject_wait(trial->subject, link->socket, events, deadline))
        return TIMED_OUT;
    char bytes[4096];
    ssize_t count = read(link->socket, bytes, sizeof bytes);
    if (count > 0)
        buffer_append(&link->unread, bytes, (size_t)count);
    return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR)) ? CAME : CLOSED;
}

static bool starts_with_word(struct text line, const char *word)
{
    return texts_equal(text_take_word(&line), text_of(word));
}

/* What the lines of one reply were like, apart from what they said. */
struct manner {
    bool has_comment, has_cr, ends_in_cr;
    const char *fault;
};

/* Returns true for the line that ends a reply. */
static bool take_line(struct text line, struct buffer *got, struct manner *manner)
{
    manner->ends_in_cr = line.length > 0 && line.start[line.length - 1] == '\r';
    manner->has_cr |= manner->ends_in_cr;
    line.length -= manner->ends_in_cr;
    if (text_peek(line) == '#') {
        manner->has_comment = true;
        return false;
    }
    bool is_last = starts_with_word(line, "OK") || starts_with_word(line, "ERR");
    bool is_known = is_last || starts_with_word(line, "ROW");
    const char *fault =
        is_known ? form_fault(line) : "a line starts with none of OK, ERR, ROW and #";
    if (is_known || !manner->fault) {
        buffer_add(got, is_known ? "" : "?");
        buffer_append(got, line.start, line.length);
        buffer_add(got, "\n");
    }
    manner->fault = manner->fault ? manner->fault : fault;
    return is_last;
}

/* Reads up to an OK or an ERR. A line of no known kind is put into `got` after a '?'. */
static enum arrival read_reply(struct trial *trial, struct trial_link *link, micros deadline,
                               struct buffer *got, struct manner *manner)
{
    size_t size = 0;
    for (bool is_late = false;;) {
        struct text rest = buffer_text(&link->unread);
        bool is_whole = false;
        while (!is_whole && memchr(rest.start, '\n', rest.length))
            is_whole = take_line(text_take_until(&rest, '\n'), got, manner);
        size += link->unread.length - rest.length;
        buffer_consume(&link->unread, link->unread.length - rest.length);
        if (is_whole)
            return CAME;
        if (size + link->unread.length > LARGEST_REPLY)
            return FLOODED;
        if (is_late)
            return TIMED_OUT;
        is_late = clock_now() >= deadline;
        enum arrival arrival = receive_some(trial, link, deadline);
        if (arrival != CAME)
            return arrival;
    }
}

/* A server may play every line that it has before it writes a reply. So each waiting line adds a
 * few times what a command by itself has taken on average. */
static micros next_deadline(const struct trial *trial)
{
    const struct subject *subject = trial->subject;
    micros pace = subject->lone_commands > 0 ? subject->lone_time / subject->lone_commands : 0;
    int others = trial->backlog > 1 ? trial->backlog - 1 : 0;
    return clock_now() + subject_patience(subject) + pace * PACE_MARGIN * others;
}

/* For a command that is no part of the check. Returns whether the reply starts with `start`. */
static bool ask_aside(struct trial *trial, struct trial_link *link, const char *start)
{
    struct buffer got = {0};
    enum arrival arrival = read_reply(trial, link, next_deadline(trial), &got, &(struct manner){0});
    trial->has_hung |= arrival == TIMED_OUT || arrival == FLOODED;
    bool starts_so = arrival == CAME && text_starts_with(last_line(buffer_text(&got)), start);
    buffer_free(&got);
    return starts_so;
}

static bool open_link(struct trial *trial, struct trial_link *link)
{
    if (link->is_open)
        return true;
    link->socket = subject_connect(trial->subject);
    link->is_open = link->socket >= 0;
    const struct credentials *credentials = &trial->subject->credentials;
    if (!link->is_open) {
        trial->has_hung = errno == ETIMEDOUT;
        trial_end(trial, TEST_FAILED, "cannot connect: %s", strerror(errno));
        return false;
    }
    if (trial->subject->greets_with_a_reply)
        ask_aside(trial, link, "");
    if (credentials->key[0] != '\0') {
        buffer_printf(&link->unsent, "LOGIN %s %s\n", credentials->name.text, credentials->key);
        if (ask_aside(trial, link, "ERR denied"))
            trial_end(trial, TEST_ERRED, "the server refuses the name and key");
    }
    return trial_goes_on(trial);
}

static void close_link(struct trial *trial, int number)
{
    struct trial_link *link = &trial->links[number];
    if (link->is_open)
        close(link->socket);
    buffer_free(&link->unsent);
    buffer_free(&link->unjudged);
    buffer_free(&link->unread);
    buffer_free(&link->labels);
    *link = (struct trial_link){0};
    trial->referee.held[number] = 0;
    trial->referee.in_script_mode[number] = false;
}

/* ---- Judging what comes ---- */

static void fail_on_last(struct trial *trial, const char *message)
{
    trial->is_about_last |= trial_goes_on(trial);
    trial_end(trial, TEST_FAILED, "%s", message);
}

/* One slip of form, such as a space at the end of each line, should not fail every check. */
static void judge_form(struct trial *trial, const char *fault)
{
    struct text known = buffer_text(&trial->subject->known_forms);
    if (!fault || !trial_goes_on(trial) ||
        (!trial->minds_form && memmem(known.start, known.length, fault, strlen(fault))))
        return;
    trial->is_of_form = trial->is_beyond_transcripts = true;
    fail_on_last(trial, fault);
}

static void drop_unknown_lines(struct buffer *got)
{
    struct buffer kept = {0};
    for (struct text rest = buffer_text(got); rest.length > 0;) {
        struct text line = text_take_until(&rest, '\n');
        if (text_peek(line) != '?')
            buffer_append(&kept, line.start, line.length + 1);
    }
    buffer_free(got);
    *got = kept;
}

static void judge_absence(struct trial *trial, const struct trial_link *link, enum arrival arrival)
{
    trial->has_hung |= arrival != CLOSED;
    if (arrival == CLOSED && trial->was_busy)
        trial_end(trial, TEST_ERRED, "the server is too busy to keep a connection");
    else if (arrival == CLOSED)
        fail_on_last(trial, "the connection was closed before the reply");
    else if (arrival == FLOODED)
        fail_on_last(trial, "over 1 MiB came, and no OK or ERR line in it");
    else
        fail_on_last(trial, link->unread.length > 0 ? "a line came, but no LF to end it in time"
                                                    : "no OK or ERR line came in time");
}

/* ERR full is what Gridfire says before it closes a connection that it has no room for. */
static bool says_busy(const struct buffer *got)
{
    struct text reply = last_line(buffer_text(got)), code = answer_word(reply);
    return starts_with_word(reply, "ERR") &&
           (text_is(code, "busy") || text_is(code, "storage") || text_is(code, "full"));
}

/* A busy server is asked again. If it is too late for that, the command counts as never sent, or
 * else the check is to be tried again without batches. */
static enum arrival read_patiently(struct trial *trial, struct exchange *exchange,
                                   struct manner *manner)
{
    struct trial_link *link = &trial->links[exchange->link];
    for (int tries = 1;; tries++) {
        enum arrival arrival =
            read_reply(trial, link, next_deadline(trial), &exchange->got, manner);
        if (arrival != CAME || !says_busy(&exchange->got))
            return arrival;
        trial->was_busy = trial->subject->dislikes_batches = true;
        bool is_too_late = link->unjudged.length > 0 || link->has_sent_eof;
        if (is_too_late && !trial->uses_batches)
            return arrival;
        if (is_too_late || tries == (trial->subject->stays_busy ? BUSY_TRIES / 2 : BUSY_TRIES)) {
            trial_end(trial, TEST_ERRED, "the server keeps answering ERR %s",
                      text_quote(answer_word(last_line(buffer_text(&exchange->got)))).text);
            return arrival;
        }
        subject_wait(trial->subject, -1, 0, clock_now() + (MILLISECOND << (unsigned)tries));
        buffer_free(&exchange->got);
        buffer_append(&link->unsent, exchange->sent.bytes, exchange->sent.length);
        buffer_add(&link->unsent, "\n");
    }
}

/* Gridfire can be set up to depart from the core, and that is no finding. */
static void excuse_set_up(struct trial *trial, const struct exchange *exchange)
{
    struct trial_link *link = &trial->links[exchange->link];
    struct text reply = last_line(buffer_text(&exchange->got));
    if (text_starts_with(reply, "ERR denied"))
        trial_end(trial, TEST_ERRED, "the server wants a LOGIN; give --key-file");
    if (!text_starts_with(buffer_text(&exchange->wanted), "ERR hidden") ||
        !text_starts_with(reply, "OK") || link->unjudged.length > 0)
        return;
    struct buffer info = {0};
    buffer_add(&link->unsent, "INFO\n");
    read_reply(trial, link, next_deadline(trial), &info, &(struct manner){0});
    if (text_is(line_value(last_line(buffer_text(&info)), "debug"), "yes"))
        trial_end(trial, TEST_SKIPPED, "the server runs with --debug, so REVEAL hides nothing");
    buffer_free(&info);
}

/* The pattern "again" stands for what the latest shot was to be told. */
static void judge_by_pattern(const struct trial *trial, struct exchange *exchange,
                             struct text pattern)
{
    bool is_again = text_is(pattern, "again");
    for (const struct exchange *each = ITEMS(struct exchange, trial->exchanges);
         is_again && each < exchange; each++) {
        if (!text_starts_with(buffer_text(&each->sent), "FIRE"))
            continue;
        pattern = last_line(buffer_text(&each->wanted));
        exchange->luck = each->luck;
    }
    exchange_want(exchange, "%.*s\n", (int)pattern.length, pattern.start);
    exchange_compare(exchange);
}

static void judge_reply(struct trial *trial, int number, struct text line, int label)
{
    struct trial_link *link = &trial->links[number];
    struct exchange *exchange = add_exchange(trial, number, false, line);
    struct manner manner = {0};
    enum arrival arrival = read_patiently(trial, exchange, &manner);
    if (arrival == CAME && says_busy(&exchange->got)) {
        exchange_want(exchange, "ERR * ...\n");
        return;
    }
    if (arrival != CAME)
        judge_absence(trial, link, arrival);
    else
        judge_form(trial, manner.fault);
    if (trial_goes_on(trial) && manner.fault)
        drop_unknown_lines(&exchange->got);
    if (link->pattern.length > 0 && link->unjudged.length == 0) {
        judge_by_pattern(trial, exchange, link->pattern);
        link->pattern.length = 0;
    } else
        core_referee_judge(&trial->referee, exchange, label);
    if (trial_goes_on(trial) && exchange->fault[0] != '\0') {
        excuse_set_up(trial, exchange);
        fail_on_last(trial, exchange->fault);
    }
    judge_form(trial, exchange->slip);
    if (trial->referee.in_script_mode[number]) {
        /* The greeting, and whatever followed it, may have been sent before MODE was read. */
        bool has_just_begun = text_starts_with(buffer_text(&exchange->wanted), "OK mode");
        if (manner.has_comment && !has_just_begun)
            judge_form(trial, "a # line came in script mode");
        if (has_just_begun ? manner.ends_in_cr : manner.has_cr)
            judge_form(trial, "a line ends in CR LF in script mode");
    }
}

/* Nothing but # lines may come until the deadline, or until the end if that is `due`. */
static void expect_silence(struct trial *trial, int number, micros deadline, bool end_is_due)
{
    struct buffer got = {0};
    struct manner manner = {0};
    enum arrival arrival = read_reply(trial, &trial->links[number], deadline, &got, &manner);
    if (says_busy(&got)) {
        trial->was_busy = true;
        trial_end(trial, TEST_ERRED, "the server is too busy to keep a connection");
    }
    bool is_unasked = arrival == CAME || (got.length > 0 && !manner.fault);
    if (end_is_due || is_unasked || manner.fault) {
        struct exchange *event = add_exchange(
            trial, number, true, text_of(end_is_due ? "! closed" : "# nothing is due"));
        buffer_append(&event->got, buffer_text(&got).start, got.length);
    }
    buffer_free(&got);
    trial->has_hung |= arrival == FLOODED || (end_is_due && arrival == TIMED_OUT);
    trial->got_unasked |= is_unasked;
    if (is_unasked)
        fail_on_last(trial, "a reply came that no command asked for");
    else if (arrival == FLOODED)
        fail_on_last(trial, "over 1 MiB came that no command asked for");
    else if (end_is_due && arrival == TIMED_OUT)
        fail_on_last(trial, "the server did not close the connection");
    judge_form(trial, manner.fault);
    if (manner.has_comment && trial->referee.in_script_mode[number])
        judge_form(trial, "a # line came in script mode");
    if (end_is_due)
        close_link(trial, number);
}

static void await_replies(struct trial *trial, int number)
{
    struct trial_link *link = &trial->links[number];
    bool is_lone = trial->backlog == 1 && link->labels.length > 0;
    micros start = clock_now();
    while (trial_goes_on(trial) && link->labels.length > 0) {
        struct text rest = buffer_text(&link->unjudged), whole = text_take_until(&rest, '\n');
        struct buffer line = {0};
        bool has_cr = whole.length > 0 && whole.start[whole.length - 1] == '\r';
        buffer_append(&line, whole.start, whole.length - has_cr);
        int label = ITEMS(int, link->labels)[0];
        buffer_consume(&link->labels, sizeof label);
        buffer_consume(&link->unjudged, whole.length + 1);
        struct text words = text_without_comment(buffer_text(&line));
        if (words.length > 0 || line.length > LONGEST_COMMAND)
            judge_reply(trial, number, buffer_text(&line), label);
        else
            add_exchange(trial, number, false, buffer_text(&line));
        if (trial_goes_on(trial) && text_is(words, "QUIT") && line.length <= LONGEST_COMMAND)
            expect_silence(trial, number, next_deadline(trial), true);
        buffer_free(&line);
        trial->backlog--;
    }
    if (is_lone && trial_goes_on(trial)) {
        trial->subject->lone_commands++;
        trial->subject->lone_time += clock_now() - start;
    }
}

/* ---- Steps ---- */

/* Fills in {idN}, {IDN} in capitals, {cutN} without its last character, {seedN} and {room}. */
static void fill_in(struct trial *trial, struct text name, struct buffer *out)
{
    struct text kind = text_take_letters(&name);
    uint64_t label = 0;
    text_to_number(name, &label);
    const struct refereed_game *game = core_referee_labelled(&trial->referee, (int)label);
    trial->is_beyond_transcripts |= !texts_equal(kind, text_of("id")) && !text_is(kind, "room");
    if (text_is(kind, "room"))
        buffer_printf(out, "conform-%" PRIx64, trial->room);
    else if (!game)
        trial_end(trial, TEST_ERRED, "the check names a game that it has not started");
    else if (text_is(kind, "seed"))
        buffer_add_number(out, game->seed);
    else if (text_is(kind, "cut"))
        /* The start of a short id may well be the id of someone else's game. */
        buffer_printf(out, "%.*s%s", (int)game->id.length - 1, game->id.start,
                      game->id.length < 12 ? "nosuchgame" : "");
    else
        for (size_t i = 0; i < game->id.length; i++)
            buffer_printf(out, "%c",
                          kind.start[0] == 'I' ? ascii_upper(game->id.start[i])
                                               : game->id.start[i]);
}

static void queue(struct trial *trial, const struct step *step, struct text bytes)
{
    struct trial_link *link = &trial->links[step->link];
    struct buffer filled = {0};
    while (bytes.length > 0) {
        struct text plain = text_take_until(&bytes, '{');
        buffer_append(&filled, plain.start, plain.length);
        if (bytes.length > 0)
            fill_in(trial, text_take_until(&bytes, '}'), &filled);
    }
    if (!trial->subject->command && trial->referee.config_number > 0 &&
        text_starts_with(buffer_text(&filled), "NEW battleship")) {
        filled.length--;
        buffer_add(&filled, " config=sent\n");
    }
    for (size_t i = 0; i < filled.length; i++)
        if (filled.bytes[i] == '\n') {
            items_add(&link->labels, &step->label, sizeof step->label);
            trial->backlog++;
        }
    buffer_append(&link->unsent, buffer_text(&filled).start, filled.length);
    buffer_append(&link->unjudged, buffer_text(&filled).start, filled.length);
    link->pattern = step->pattern;
    buffer_free(&filled);
}

static void send_all(struct trial *trial, struct trial_link *link)
{
    micros deadline = next_deadline(trial);
    for (send_some(link); link->unsent.length > 0 && clock_now() < deadline; send_some(link))
        subject_wait(trial->subject, link->socket, POLLOUT, deadline);
}

/* A server that we did not start gets the file by Gridfire's CONFIG command. */
static void upload_config(struct trial *trial, const struct step *step)
{
    struct step command = {.link = step->link, .pattern = text_of("OK config ...")};
    struct text rest = buffer_text(&step->bytes), line = text_of("clear");
    for (bool more = open_link(trial, &trial->links[step->link]); more && trial_goes_on(trial);) {
        command.bytes.length = 0;
        buffer_printf(&command.bytes, "CONFIG %.*s\n", (int)line.length, line.start);
        queue(trial, &command, buffer_text(&command.bytes));
        await_replies(trial, step->link);
        more = rest.length > 0;
        line = text_take_line(&rest);
    }
    buffer_free(&command.bytes);
}

static void change_config(struct trial *trial, const struct step *step)
{
    struct text file = buffer_text(&step->bytes);
    trial->referee.config = enemy_plan_read(file);
    trial->referee.config_number++;
    if (trial->subject->command) {
        subject_write_config(trial->subject, step->kind == STEP_CONFIG ? &file : NULL);
        struct exchange *event = add_exchange(
            trial, step->link, true,
            text_of(step->kind == STEP_CONFIG ? "# the config file is now:" : "# no config file"));
        buffer_append(&event->wanted, file.start, file.length);
    } else if (step->kind == STEP_CONFIG)
        upload_config(trial, step);
    else
        trial_end(trial, TEST_SKIPPED, "it needs the server's own file, so give -- COMMAND");
}

static void send_piece(struct trial *trial, const struct step *step)
{
    struct trial_link *link = &trial->links[step->link];
    queue(trial, step, buffer_text(&step->bytes));
    send_all(trial, link);
    /* A server may take a CR alone for the end of a line, and answer at once. */
    if (link->labels.length > 0 ||
        memchr(buffer_text(&step->bytes).start, '\r', step->bytes.length))
        subject_wait(trial->subject, -1, 0, clock_now() + PAUSE);
    else {
        const char *words = step->bytes.length > 0 ? "# sent, with no LF: " : "# we wait a moment";
        struct exchange *event = add_exchange(trial, step->link, true, text_of(words));
        buffer_append(&event->sent, buffer_text(&step->bytes).start, step->bytes.length);
        expect_silence(trial, step->link, clock_now() + PAUSE, false);
    }
}

static void hang_up(struct trial *trial, const struct step *step)
{
    struct trial_link *link = &trial->links[step->link];
    send_all(trial, link);
    if (step->kind == STEP_EOF) {
        shutdown(link->socket, SHUT_WR);
        link->has_sent_eof = true;
        await_replies(trial, step->link);
        if (!trial_goes_on(trial) || !link->is_open)
            return;
        add_exchange(trial, step->link, true, text_of("! eof"));
        expect_silence(trial, step->link, next_deadline(trial), true);
        return;
    }
    if (step->kind == STEP_RESET)
        setsockopt(link->socket, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0},
                   sizeof(struct linger));
    add_exchange(trial, step->link, true,
                 text_of(step->kind == STEP_RESET ? "# we abort the connection, with replies unread"
                                                  : "! eof\n! closed"));
    close_link(trial, step->link);
    /* The server should learn of it before the next step. */
    subject_wait(trial->subject, -1, 0, clock_now() + PAUSE);
}

void trial_take(struct trial *trial, const struct step *step)
{
    if (!trial_goes_on(trial))
        return;
    struct step kept = *step;
    kept.bytes = (struct buffer){0};
    buffer_append(&kept.bytes, buffer_text(&step->bytes).start, step->bytes.length);
    items_add(&trial->steps, &kept, sizeof kept);
    trial->is_beyond_transcripts |= step->kind == STEP_HOLD || step->kind == STEP_RESET ||
                                    (step->kind == STEP_PIECE && step->bytes.length > 0);
    if (step->kind == STEP_CONFIG || step->kind == STEP_NO_CONFIG)
        change_config(trial, step);
    else if (!open_link(trial, &trial->links[step->link]))
        return;
    else if (step->kind == STEP_PIECE)
        send_piece(trial, step);
    else if (step->kind == STEP_ASK || step->kind == STEP_HOLD)
        queue(trial, step, buffer_text(&step->bytes));
    else if (step->kind != STEP_AWAIT)
        hang_up(trial, step);
    if (step->kind == STEP_ASK || step->kind == STEP_AWAIT)
        await_replies(trial, step->link);
    /* A line with no words has no reply to wait for, so it is still here. */
    if (step->kind == STEP_ASK && trial_goes_on(trial) &&
        trial->links[step->link].unsent.length > 0)
        expect_silence(trial, step->link, clock_now() + PAUSE, false);
}

void trial_take_next(struct trial *trial, struct step *step)
{
    step->link = trial->link;
    if (text_starts_with(buffer_text(&step->bytes), "NEW"))
        step->label = ++trial->labels;
    trial_take(trial, step);
    buffer_free(&step->bytes);
}

void trial_say(struct trial *trial, enum step_kind kind, const char *format, ...)
{
    struct step step = {.kind = kind};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&step.bytes, format, arguments);
    va_end(arguments);
    trial_take_next(trial, &step);
}

enum step_kind trial_batch(struct trial *trial)
{
    trial->uses_batches |= !trial->subject->dislikes_batches;
    return trial->subject->dislikes_batches ? STEP_ASK : STEP_HOLD;
}

/* ---- The end ---- */

/* On a server that others use, a game that runs would take up room for a long time. */
static void resign_the_rest(struct trial *trial)
{
    const struct refereed_game *games = ITEMS(struct refereed_game, trial->referee.games);
    struct trial aside = {.subject = trial->subject};
    for (int i = 0; i < ITEM_COUNT(struct refereed_game, trial->referee.games); i++) {
        if (games[i].end || games[i].is_gone || aside.has_hung || !open_link(&aside, aside.links))
            continue;
        buffer_printf(&aside.links->unsent, "RESUME %.*s\n", (int)games[i].id.length,
                      games[i].id.start);
        if (!ask_aside(&aside, aside.links, "OK"))
            continue;
        buffer_add(&aside.links->unsent, "RESIGN\n");
        ask_aside(&aside, aside.links, "OK");
    }
    trial->subject->hangs += aside.has_hung;
    close_link(&aside, 0);
}

void trial_finish(struct trial *trial)
{
    for (int number = 0; number < LINKS; number++) {
        await_replies(trial, number);
        if (trial_goes_on(trial) && trial->links[number].is_open)
            expect_silence(trial, number, 0, false);
        close_link(trial, number);
    }
    if (!trial->subject->command && !trial->has_hung)
        resign_the_rest(trial);
}

void trial_free(struct trial *trial)
{
    for (int i = 0; i < ITEM_COUNT(struct step, trial->steps); i++)
        buffer_free(&ITEMS(struct step, trial->steps)[i].bytes);
    for (int i = 0; i < ITEM_COUNT(struct exchange, trial->exchanges); i++) {
        struct exchange *exchange = &ITEMS(struct exchange, trial->exchanges)[i];
        buffer_free(&exchange->sent);
        buffer_free(&exchange->got);
        buffer_free(&exchange->wanted);
    }
    buffer_free(&trial->steps);
    buffer_free(&trial->exchanges);
    buffer_free(&trial->aftermath);
    core_referee_free(&trial->referee);
}
