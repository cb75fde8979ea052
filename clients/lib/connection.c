/* A connection's life: it rests, dials, sets the link up, and carries commands until the link is
 * lost. gridfire_step moves bytes, and gridfire_next acts on them. The calls that wait are loops
 * around those two. */
#include "clients/lib/internal.h"
#include "protocol/wire/framer.h"
#include "protocol/wire/wire.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

/* The pauses are short, because a match's clock runs meanwhile. */
enum { FIRST_PAUSE_MS = 50, LONGEST_PAUSE_MS = 2000 };
enum { PROBE_AFTER_MS = 1000, PROBE_PATIENCE_MS = 3000 };
enum { LAST_CHANCE_READS = 16, GAME_ID_LIMIT = 64 };

#define CLOSED_SENTENCE "the server closed the connection"

/* The phases from SETTING_MODE to RESUMING set a link up. Each waits for the one before it: after a
 * LOGIN that was denied, a command would run as a guest's. */
enum phase { RESTING, DIALING, SETTING_MODE, LOGGING_IN, CONFIGURING, RESUMING, READY, ENDED };

/* Commands, each with its LF. A command stays here until it is answered. */
struct queue {
    struct buffer lines;
    size_t answered, sent; /* These count bytes. */
    size_t unanswered;     /* This counts commands. */
};

struct gridfire {
    enum gridfire_mode mode;
    bool reconnects, probes;
    micros usual_patience, patience;

    enum phase phase;
    struct dialer dialer;
    struct gridfire_reader *reader;
    struct queue setup, commands;
    bool is_at_end; /* The server has closed its side. */

    /* What a new link needs again. */
    const char *mode_command; /* It is "" if the link is to stay as it starts. */
    struct buffer login, config;
    char game[GAME_ID_LIMIT + 1];

    int pause_ms;
    micros rests_until;
    micros stepped_at;
    micros waiting_since; /* For the next reply. It is NEVER until a step has seen the command. */
    micros heard_at;
    micros probed_at; /* It is NEVER unless a probe is unanswered. */

    /* The latest change of the link, and whether the caller has yet to be told of it. */
    struct gridfire_reply news;
    bool has_news;
    char sentence[SENTENCE_SIZE];
    struct gridfire_reply refusal;
};

/* ---- Queues ---- */

static void queue_clear(struct queue *queue)
{
    buffer_free(&queue->lines);
    *queue = (struct queue){0};
}

static void queue_add(struct queue *queue, struct text lines)
{
    buffer_append(&queue->lines, lines.start, lines.length);
    for (size_t i = 0; i < lines.length; i++)
        queue->unanswered += lines.start[i] == '\n';
}

/* Returns the oldest command with its LF, which lasts until the queue is next sent or added to. */
static struct text queue_take(struct queue *queue)
{
    const char *start = queue->lines.bytes + queue->answered;
    const char *end = memchr(start, '\n', queue->lines.length - queue->answered);
    struct text command = {start, (size_t)(end - start) + 1};
    queue->answered += command.length;
    queue->unanswered--;
    return command;
}

static void queue_send(struct queue *queue, struct dialer *dialer)
{
    struct text unsent = buffer_text(&queue->lines);
    text_skip(&unsent, queue->sent);
    queue->sent += gridfire_transmit(dialer, unsent);
    size_t done =
        queue->unanswered > 0 && queue->answered < queue->sent ? queue->answered : queue->sent;
    if (done == queue->lines.length)
        queue->lines.length = 0;
    else if (done > queue->lines.length / 2)
        buffer_consume(&queue->lines, done);
    else
        return;
    queue->sent -= done;
    queue->answered = queue->answered > done ? queue->answered - done : 0;
}

static bool has_link(const struct gridfire *connection)
{
    return connection->phase >= SETTING_MODE && connection->phase <= READY;
}

static const struct queue *current_queue(const struct gridfire *connection)
{
    return connection->phase == READY ? &connection->commands : &connection->setup;
}

/* ---- Losing the link ---- */

/* `cause` is the ERR that brought this about, or NULL. */
static void end_link(struct gridfire *connection, enum gridfire_status status, const char *why,
                     const struct gridfire_reply *cause)
{
    if (status == GRIDFIRE_LOST && !connection->reconnects)
        status = GRIDFIRE_CLOSED;
    char sentence[SENTENCE_SIZE];
    snprintf(sentence, sizeof sentence, "%s%s%s", why, cause ? ": " : "", cause ? cause->line : "");
    if (cause)
        gridfire_make_printable(sentence);
    memcpy(connection->sentence, sentence, sizeof sentence);
    connection->news = cause ? *cause : gridfire_bare_reply(status, "");
    connection->news.status = status;
    connection->news.sentence = connection->sentence;
    connection->has_news = true;

    gridfire_hang_up(&connection->dialer);
    if (connection->reader)
        gridfire_reader_reset(connection->reader);
    queue_clear(&connection->setup);
    queue_clear(&connection->commands);
    connection->is_at_end = false;
    connection->phase = status == GRIDFIRE_LOST ? RESTING : ENDED;
    connection->rests_until = clock_now() + connection->pause_ms * MILLISECOND;
    connection->pause_ms =
        (int)earlier(2 * (micros)connection->pause_ms + FIRST_PAUSE_MS, LONGEST_PAUSE_MS);
}

void gridfire_drop(struct gridfire *connection, const char *why)
{
    if (connection->phase != ENDED)
        end_link(connection, GRIDFIRE_LOST, why, NULL);
}

static bool is_error(const struct gridfire_reply *reply, const char *code)
{
    return reply->status == GRIDFIRE_ERR && strcmp(reply->word, code) == 0;
}

bool gridfire_refusal_may_pass(const struct gridfire_reply *reply)
{
    return is_error(reply, "busy") || is_error(reply, "storage");
}

static bool is_farewell(const struct gridfire_reply *reply)
{
    return is_error(reply, "full") || is_error(reply, "idle") || is_error(reply, "kicked") ||
           is_error(reply, "shutdown");
}

/* ---- Setting a link up ---- */

static void queue_setup(struct gridfire *connection)
{
    struct queue *setup = &connection->setup;
    if (connection->phase == SETTING_MODE) {
        queue_add(setup, text_of(connection->mode_command));
    } else if (connection->phase == LOGGING_IN) {
        queue_add(setup, buffer_text(&connection->login));
    } else if (connection->phase == CONFIGURING) {
        queue_add(setup, buffer_text(&connection->config));
    } else if (connection->phase == RESUMING && connection->game[0] != '\0') {
        buffer_printf(&setup->lines, "RESUME %s\n", connection->game);
        setup->unanswered++;
    }
}

/* Goes on to the next phase that has something to send. `last` is the latest reply, or NULL. */
static void advance(struct gridfire *connection, const struct gridfire_reply *last)
{
    while (connection->setup.unanswered == 0 && connection->phase != READY) {
        connection->phase = connection->mode == GRIDFIRE_RAW ? READY : connection->phase + 1;
        queue_setup(connection);
    }
    connection->waiting_since = connection->probed_at = NEVER;
    if (connection->setup.lines.failed) {
        end_link(connection, GRIDFIRE_CLOSED, "out of memory", NULL);
    } else if (connection->phase == READY) {
        connection->news = last ? *last : gridfire_bare_reply(GRIDFIRE_CONNECTED, "");
        connection->news.status = GRIDFIRE_CONNECTED;
        connection->has_news = true;
    }
}

static void take_setup_reply(struct gridfire *connection, const struct gridfire_reply *reply)
{
    queue_take(&connection->setup);
    bool is_refused = reply->status == GRIDFIRE_ERR;
    bool may_pass = gridfire_refusal_may_pass(reply);
    if (is_refused && connection->phase == SETTING_MODE) {
        end_link(connection, GRIDFIRE_LOST,
                 is_error(reply, "denied") ? CLOSED_SENTENCE
                                           : "the server will not go into script mode",
                 reply);
    } else if (is_refused && connection->phase == LOGGING_IN) {
        end_link(connection, may_pass ? GRIDFIRE_LOST : GRIDFIRE_DENIED, "cannot log in", reply);
    } else if (may_pass && connection->reconnects) {
        end_link(connection, GRIDFIRE_LOST, "the server is not ready", reply);
    } else {
        if (is_refused && connection->phase == RESUMING)
            connection->game[0] = '\0';
        advance(connection, reply);
    }
}

/* Notes what a new link would need in order to stand where this one does. */
static void remember(struct gridfire *connection, struct text command,
                     const struct gridfire_reply *reply)
{
    const char *word = reply->word;
    if (strcmp(word, "new") == 0 || strcmp(word, "resumed") == 0 || strcmp(word, "status") == 0) {
        /* ADMIN resume also answers "resumed", but of a league, and so with no id. */
        const char *id = gridfire_get(reply, "id");
        if (id[0] != '\0')
            gridfire_set_game(connection, id);
    } else if (strcmp(word, "mode") == 0) {
        bool is_script = strcmp(gridfire_get(reply, "mode"), "script") == 0;
        connection->mode_command = is_script ? "MODE script\n" : "MODE human\n";
    } else if (strcmp(word, "login") == 0) {
        connection->login.length = 0;
        buffer_append(&connection->login, command.start, command.length);
    } else if (strcmp(word, "config") == 0 && gridfire_number(reply, "lines") == 0) {
        buffer_free(&connection->config);
    } else if (strcmp(word, "config") == 0) {
        buffer_append(&connection->config, command.start, command.length);
    }
    /* After QUIT, or with a part of this missing, there is nothing to go back to. */
    if (strcmp(word, "bye") == 0 || connection->login.failed || connection->config.failed)
        connection->reconnects = false;
}

/* ---- Making and freeing ---- */

static micros patience_of(int milliseconds)
{
    /* A century is long enough, and can still be added to a time. */
    return milliseconds < 0 ? SECOND * 86400 * 365 * 100 : milliseconds * MILLISECOND;
}

struct gridfire *gridfire_new(const struct gridfire_options *options)
{
    struct gridfire_options complete = options ? *options : (struct gridfire_options){0};
    const char *fault = gridfire_options_complete(&complete);
    struct gridfire *connection = malloc(sizeof *connection);
    if (!connection)
        return NULL;
    *connection = (struct gridfire){.mode = complete.mode,
                                    .reconnects = complete.reconnect,
                                    .probes = complete.probe,
                                    .usual_patience = patience_of(complete.timeout_ms),
                                    .patience = patience_of(complete.timeout_ms),
                                    .dialer = {.port = complete.port, .socket = -1}};
    connection->mode_command = complete.mode == GRIDFIRE_SCRIPT ? "MODE script\n" : "";
    char problem[SENTENCE_SIZE];
    if (!fault && complete.tls == GRIDFIRE_TLS_ON &&
        !gridfire_tls_prepare(&connection->dialer.tls, complete.tls_ca, problem))
        fault = problem;
    if (fault) {
        end_link(connection, GRIDFIRE_INVALID, fault, NULL);
        return connection;
    }
    connection->dialer.host = strdup(complete.unix_path ? complete.unix_path : complete.host);
    connection->reader = gridfire_reader_new(complete.mode);
    /* A key is never the first thing to be sent, as this may be a port that wants TLS. */
    if (complete.key[0] != '\0' && complete.mode == GRIDFIRE_HUMAN)
        connection->mode_command = "MODE human\n";
    if (complete.key[0] != '\0')
        buffer_printf(&connection->login, "LOGIN %s %s\n", complete.name, complete.key);
    if (connection->dialer.host && connection->reader && !connection->login.failed)
        return connection;
    gridfire_free(connection);
    return NULL;
}

void gridfire_free(struct gridfire *connection)
{
    if (!connection)
        return;
    gridfire_dialer_free(&connection->dialer);
    gridfire_reader_free(connection->reader);
    queue_clear(&connection->setup);
    queue_clear(&connection->commands);
    buffer_free(&connection->login);
    buffer_free(&connection->config);
    free(connection);
}

void gridfire_set_timeout(struct gridfire *connection, int milliseconds)
{
    connection->patience =
        milliseconds == 0 ? connection->usual_patience : patience_of(milliseconds);
}

const char *gridfire_game(const struct gridfire *connection)
{
    return connection->game;
}

bool gridfire_set_game(struct gridfire *connection, const char *id)
{
    struct text text = text_of(id ? id : "");
    bool fits = text.length == 0 || (text.length <= GAME_ID_LIMIT && key_is_well_formed(text));
    if (fits)
        memmove(connection->game, text.start, text.length + 1);
    return fits;
}

/* ---- Sending ---- */

static bool gets_one_reply(struct text command)
{
    if (has_control_byte(command))
        return false;
    text_skip_blanks(&command);
    while ((unsigned char)text_peek(command) > ASCII_DELETE && odd_space_length(command) > 0) {
        text_skip(&command, odd_space_length(command));
        text_skip_blanks(&command);
    }
    return command.length > 0 && command.start[0] != '#';
}

/* Until the caller has been told of a loss, what it sends is meant for the link that was lost. */
static bool discards_commands(const struct gridfire *connection)
{
    return connection->phase == ENDED || (connection->has_news && connection->phase == RESTING);
}

PRINTF_LIKE(2, 0)
static bool send_formatted(struct gridfire *connection, const char *format, va_list arguments)
{
    if (connection->mode == GRIDFIRE_RAW)
        return false;
    struct buffer *lines = &connection->commands.lines;
    uint32_t start = lines->length;
    buffer_vprintf(lines, format, arguments);
    buffer_add(lines, "\n");
    if (lines->failed ||
        !gets_one_reply((struct text){lines->bytes + start, lines->length - start - 1})) {
        lines->length = start;
        lines->failed = false;
        return false;
    }
    if (connection->commands.unanswered++ == 0 && connection->phase == READY)
        connection->waiting_since = connection->probed_at = NEVER;
    if (discards_commands(connection))
        queue_clear(&connection->commands);
    return true;
}

bool gridfire_send(struct gridfire *connection, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    bool is_queued = send_formatted(connection, format, arguments);
    va_end(arguments);
    return is_queued;
}

bool gridfire_write(struct gridfire *connection, const char *bytes, size_t count)
{
    if (connection->mode != GRIDFIRE_RAW)
        return false;
    if (!discards_commands(connection))
        buffer_append(&connection->commands.lines, bytes, count);
    return !connection->commands.lines.failed;
}

size_t gridfire_unanswered(const struct gridfire *connection)
{
    return connection->commands.unanswered;
}

size_t gridfire_unsent(const struct gridfire *connection)
{
    return connection->commands.lines.length - connection->commands.sent +
           gridfire_tls_unsent(&connection->dialer.tls);
}

/* ---- Steps ---- */

bool gridfire_is_connected(const struct gridfire *connection)
{
    return connection->phase == READY;
}

int gridfire_descriptor(const struct gridfire *connection)
{
    return connection->dialer.socket;
}

bool gridfire_wants_write(const struct gridfire *connection)
{
    const struct queue *queue = current_queue(connection);
    const struct tls *tls = &connection->dialer.tls;
    bool is_connecting = connection->phase == DIALING && !tls->ssl;
    return is_connecting || queue->sent < queue->lines.length || gridfire_tls_unsent(tls) > 0;
}

/* When the link counts as lost, unless a reply comes. */
static micros reply_deadline(const struct gridfire *connection)
{
    if (current_queue(connection)->unanswered == 0 || connection->waiting_since == NEVER)
        return NEVER;
    micros patience =
        connection->phase == READY ? connection->patience : connection->usual_patience;
    micros deadline = connection->waiting_since + patience;
    if (connection->probed_at == NEVER)
        return deadline;
    return earlier(deadline, connection->probed_at + PROBE_PATIENCE_MS * MILLISECOND);
}

/* A command may wait for long, but the server answers telnet's "are you there" at once. Unlike
 * TCP's keepalive, that also finds a link that has died beyond a proxy. */
static micros probe_time(const struct gridfire *connection)
{
    if (!connection->probes || connection->phase != READY || connection->probed_at != NEVER ||
        connection->commands.unanswered == 0 || gridfire_unsent(connection) > 0)
        return NEVER;
    return connection->heard_at + PROBE_AFTER_MS * MILLISECOND;
}

static micros step_time(const struct gridfire *connection)
{
    if (connection->has_news || connection->is_at_end)
        return 0;
    if (connection->phase == ENDED)
        return NEVER;
    if (connection->phase == RESTING)
        return connection->rests_until;
    if (connection->phase == DIALING)
        return gridfire_dial_due(&connection->dialer);
    if (current_queue(connection)->unanswered > 0 && connection->waiting_since == NEVER)
        return 0;
    return earlier(reply_deadline(connection), probe_time(connection));
}

static int milliseconds_until(micros time)
{
    micros left = time - clock_now();
    return left > 0 ? (int)earlier((left + MILLISECOND - 1) / MILLISECOND, INT_MAX) : 0;
}

int gridfire_step_due_ms(const struct gridfire *connection)
{
    micros time = step_time(connection);
    return time == NEVER ? GRIDFIRE_FOREVER : milliseconds_until(time);
}

static void dial(struct gridfire *connection)
{
    char problem[SENTENCE_SIZE];
    connection->phase = DIALING;
    enum dial_outcome outcome =
        gridfire_dial(&connection->dialer, connection->usual_patience, problem);
    if (outcome == DIAL_DONE)
        advance(connection, NULL);
    else if (outcome != DIAL_WAITING)
        end_link(connection, outcome == DIAL_FAILED ? GRIDFIRE_LOST : GRIDFIRE_CLOSED, problem,
                 NULL);
}

/* One read keeps a busy connection from holding up its caller's others. A reply that is overdue
 * gets a few more, as all of it may have come while the caller was away. */
static void receive(struct gridfire *connection)
{
    int reads = connection->stepped_at >= reply_deadline(connection) ? LAST_CHANCE_READS : 1;
    char bytes[READ_SIZE];
    struct dialer *dialer = &connection->dialer;
    ssize_t count = 1;
    for (int i = 0; i < reads && count > 0; i++) {
        count = dialer->tls.context ? gridfire_tls_receive(&dialer->tls, bytes)
                                    : recv(dialer->socket, bytes, sizeof bytes, 0);
        if (count > 0) {
            gridfire_reader_feed(connection->reader, bytes, (size_t)count);
            connection->heard_at = connection->stepped_at;
            connection->probed_at = NEVER;
        } else if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
            connection->is_at_end = true;
        }
    }
}

void gridfire_flush(struct gridfire *connection)
{
    if (has_link(connection))
        queue_send(connection->phase == READY ? &connection->commands : &connection->setup,
                   &connection->dialer);
}

void gridfire_step(struct gridfire *connection)
{
    connection->stepped_at = clock_now();
    bool has_rested = connection->phase == RESTING && !connection->has_news &&
                      connection->stepped_at >= connection->rests_until;
    if (has_rested || connection->phase == DIALING) {
        dial(connection);
        connection->stepped_at = clock_now(); /* A lookup can take long. */
    }
    if (!has_link(connection))
        return;
    if (connection->waiting_since == NEVER)
        connection->waiting_since = connection->heard_at = connection->stepped_at;
    gridfire_flush(connection);
    receive(connection);
    if (connection->stepped_at >= probe_time(connection)) {
        gridfire_transmit(&connection->dialer,
                          (struct text){(const char[]){(char)IAC, (char)AYT}, 2});
        connection->probed_at = connection->stepped_at;
    }
}

/* Returns the reply if it is for the caller. */
static const struct gridfire_reply *take_reply(struct gridfire *connection,
                                               const struct gridfire_reply *reply)
{
    if (reply->status == GRIDFIRE_LINE)
        return reply;
    if (reply->status == GRIDFIRE_CLOSED) {
        end_link(connection, GRIDFIRE_LOST, reply->sentence, NULL);
    } else if (is_farewell(reply)) {
        end_link(connection, is_error(reply, "kicked") ? GRIDFIRE_CLOSED : GRIDFIRE_LOST,
                 CLOSED_SENTENCE, reply);
    } else if (current_queue(connection)->unanswered == 0) {
        end_link(connection, GRIDFIRE_LOST, "the server answered a question that was not asked",
                 NULL);
    } else if (connection->phase != READY) {
        take_setup_reply(connection, reply);
    } else {
        struct text command = queue_take(&connection->commands);
        if (reply->status == GRIDFIRE_OK)
            remember(connection, command, reply);
        connection->waiting_since = NEVER;
        connection->pause_ms = 0;
        return reply;
    }
    return NULL;
}

/* A reply is late only if a step after its deadline did not bring it, as the caller may be the one
 * that was late. */
const struct gridfire_reply *gridfire_next(struct gridfire *connection)
{
    while (!connection->has_news && has_link(connection)) {
        const struct gridfire_reply *reply = gridfire_reader_next(connection->reader);
        if (reply && take_reply(connection, reply))
            return reply;
        if (reply)
            continue;
        if (connection->is_at_end)
            end_link(connection, GRIDFIRE_LOST, CLOSED_SENTENCE, NULL);
        else if (connection->stepped_at >= reply_deadline(connection))
            end_link(connection, GRIDFIRE_LOST, GRIDFIRE_LATE_SENTENCE, NULL);
        else
            return NULL;
    }
    const struct gridfire_reply *news = connection->has_news ? &connection->news : NULL;
    connection->has_news = false;
    return news;
}

/* ---- Waiting ---- */

const struct gridfire_reply *gridfire_next_within(struct gridfire *connection, int milliseconds)
{
    micros deadline = clock_now() + patience_of(milliseconds);
    for (bool is_late = false;; is_late = connection->stepped_at >= deadline) {
        const struct gridfire_reply *reply = gridfire_next(connection);
        if (!reply && connection->phase == ENDED)
            return &connection->news;
        if (reply || is_late)
            return reply;
        gridfire_flush(connection);
        if (connection->waiting_since == NEVER)
            connection->waiting_since = connection->heard_at = clock_now();
        short events = gridfire_wants_write(connection) ? POLLIN | POLLOUT : POLLIN;
        poll(&(struct pollfd){connection->dialer.socket, events, 0}, 1,
             milliseconds_until(earlier(deadline, step_time(connection))));
        gridfire_step(connection);
    }
}

const struct gridfire_reply *gridfire_refuse(struct gridfire *connection,
                                             enum gridfire_status status, const char *why)
{
    connection->refusal = gridfire_bare_reply(status, why);
    return &connection->refusal;
}

const struct gridfire_reply *gridfire_connect(struct gridfire *connection)
{
    if (connection->phase == READY && !connection->has_news)
        return gridfire_refuse(connection, GRIDFIRE_CONNECTED, "");
    return gridfire_next_within(connection, GRIDFIRE_FOREVER);
}

const struct gridfire_reply *gridfire_wait(struct gridfire *connection)
{
    for (;;) {
        if (connection->commands.unanswered == 0 && connection->mode != GRIDFIRE_RAW &&
            connection->phase != ENDED && !connection->has_news)
            return gridfire_refuse(connection, GRIDFIRE_INVALID,
                                   "no command is waiting for a reply");
        const struct gridfire_reply *reply = gridfire_next_within(connection, GRIDFIRE_FOREVER);
        if (reply->status != GRIDFIRE_CONNECTED)
            return reply;
    }
}

const struct gridfire_reply *gridfire_command(struct gridfire *connection, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    bool is_queued = send_formatted(connection, format, arguments);
    va_end(arguments);
    if (!is_queued)
        return gridfire_refuse(
            connection, GRIDFIRE_INVALID,
            "a command must be one line that is not blank, with no control character");
    return gridfire_wait(connection);
}
