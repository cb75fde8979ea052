/* gridfire check --record: sends commands one at a time, and prints each with its reply as a
 * transcript that holds in a later run too. */
#include "clients/check/internal.h"
#include "clients/common/printable.h"
#include "protocol/base/base.h"
#include "protocol/games/battleship/battleship.h"
#include "protocol/wire/framer.h"
#include "protocol/wire/wire.h"

#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* ---- The lines that expect a reply, with all that may change left open ---- */

/* Its index, or the count of `ids` if it is not there. */
static int expectation_find_id(const struct captures *ids, struct text id)
{
    int i = 0;
    while (i < ids->count && !text_is(id, ids->items[i].value))
        i++;
    return i;
}

/* NULL if it cannot be captured. */
static const char *name_for(struct captures *ids, struct text id)
{
    int index = expectation_find_id(ids, id);
    if (index == CAPTURE_LIMIT || id.length > VALUE_LIMIT || memchr(id.start, '\0', id.length))
        return NULL;
    struct capture *capture = &ids->items[index];
    if (index == ids->count) {
        *capture = (struct capture){.name = {"id"}};
        if (++ids->count > 1)
            snprintf(capture->name.text, sizeof capture->name.text, "id%d", ids->count);
        memcpy(capture->value, id.start, id.length);
    }
    return capture->name.text;
}

static void add_word(struct captures *ids, struct text reply_word, struct text word,
                     struct buffer *out)
{
    struct text value = word;
    struct text key = text_take_until(&value, '=');
    const char *name = value.length > 0 && text_is(key, "id") ? name_for(ids, value) : NULL;
    if (name)
        buffer_printf(out, " id={%s}", name);
    else if (value.length > 0 && value_may_change(reply_word, key))
        buffer_printf(out, " %.*s=*", (int)key.length, key.start);
    else
        buffer_printf(out, " %.*s", (int)word.length, word.start);
}

static void add_line(struct captures *ids, struct text reply_word, struct text line,
                     struct buffer *out)
{
    buffer_add(out, "<");
    while (line.length > 0)
        add_word(ids, reply_word, text_take_word(&line), out);
    buffer_add(out, "\n");
}

/* `rows` are the reply's ROW lines, and `last` its OK or ERR. A new id is captured in `ids`, as
 * {id}, {id2} and so on, while there is room. */
static void expectation_add(struct captures *ids, struct text rows, struct text last,
                            struct buffer *out)
{
    struct text word = answer_word(last);
    bool any_rows = reply_is_about_server(word) && !text_is(word, "info");
    if (any_rows)
        buffer_add(out, "! rows\n");
    while (!any_rows && rows.length > 0)
        add_line(ids, word, text_take_line(&rows), out);
    if (answer_kind(last) == ANSWER_ERR)
        buffer_printf(out, "< ERR %.*s ...\n", (int)word.length, word.start);
    else
        add_line(ids, word, last, out);
}

/* ---- Making commands repeatable ---- */

static bool has_verb(struct text command, const char *verb)
{
    return text_is(text_take_word(&command), verb);
}

static struct text argument_of(struct text command)
{
    text_take_word(&command);
    return text_take_word(&command);
}

/* Human mode also takes a game's name without NEW, unless it is the ship and a cell. */
static bool starts_game(struct text command)
{
    if (has_verb(command, "NEW"))
        return argument_of(command).length > 0;
    if (has_verb(command, "play"))
        text_take_word(&command);
    struct location cell;
    return kind_find(text_take_word(&command)) != NULL && !cell_take(&command, &cell);
}

static bool has_option(struct text command, const char *key)
{
    return starts_game(command) && answer_value(command, key).length > 0;
}

/* Whether it is a LOGIN, which must be shown nowhere. */
static bool rewrite_holds_key(struct text command)
{
    struct step step = step_of(command);
    return text_starts_with(step.mark == '>' ? step.text : command, "LOGIN");
}

/* NULL, or why this command must not be sent. */
static const char *rewrite_refusal(struct text command)
{
    char mark = text_peek(command);
    if (mark == '>' || mark == '<' || mark == '@' || mark == '!')
        return "it is a line of a transcript, not a command; to renew a transcript, use --update";
    if (rewrite_holds_key(command))
        return "a LOGIN would put its key into the transcript; write that by hand, with a test key";
    if (has_control_byte(command))
        return "it has a control character; use no arrow keys, and save a file as UTF-8";
    command = text_without_comment(command);
    if (text_is(command, "PLAY") || text_is(command, "menu") ||
        (has_verb(command, "MODE") && text_is(argument_of(command), "play")))
        return "play mode has no OK lines to expect; stay in human or script mode";
    if (has_option(command, "room"))
        return "a room waits for a second player; write that by hand, with '@' lines";
    return NULL;
}

/* Another server's id may be as short as "1", so it counts only as a whole word, and not where a
 * cell may stand. */
static void add_naming_ids(const struct captures *ids, struct text command, struct buffer *out)
{
    bool has_cells = has_verb(command, "FIRE") || has_verb(command, "PLACE");
    while (command.length > 0) {
        size_t length = 0;
        while (length < command.length && !strchr(" \t#", command.start[length]))
            length++;
        struct text word = {command.start, length > 0 ? length : 1};
        const char *name = has_cells ? NULL : pattern_name_of(ids, word);
        if (name)
            buffer_printf(out, "{%s}", name);
        else
            buffer_append(out, word.start, word.length);
        text_skip(&command, word.length);
    }
}

/* A rematch takes no seed, so it is spelled out as the NEW that it stands for. */
static bool is_rematch(const struct rewriter *rewriter, struct text command)
{
    return rewriter->current && !rewriter->script_mode &&
           (text_is(command, "again") || text_is(command, "rematch") ||
            (has_verb(command, "play") && text_is(argument_of(command), "again")));
}

/* Appends the command with a {name} for each id, and with a seed if it starts a game. */
static void rewrite_command(struct rewriter *rewriter, struct text command, struct buffer *out)
{
    struct text bare = text_without_comment(command);
    if (is_rematch(rewriter, bare))
        bare = buffer_text(rewriter->current);
    bool needs_seed = starts_game(bare) && !has_option(bare, "seed");
    add_naming_ids(&rewriter->ids, needs_seed ? bare : command, out);
    if (needs_seed)
        buffer_printf(out, " seed=%u", ++rewriter->seeds);
}

static void keep_without_seed(struct buffer *start, struct text command)
{
    buffer_free(start);
    if (has_verb(command, "play"))
        text_take_word(&command);
    if (!has_verb(command, "NEW")) /* which a rematch in mid-game needs */
        buffer_add(start, "NEW");
    while (command.length > 0) {
        struct text word = text_take_word(&command);
        if (!text_starts_with(word, "seed="))
            buffer_printf(start, "%s%.*s", start->length > 0 ? " " : "", (int)word.length,
                          word.start);
    }
}

static void follow(struct rewriter *rewriter, struct text command, struct text ok)
{
    struct text word = answer_word(ok);
    if (text_is(word, "mode"))
        rewriter->script_mode = text_is(answer_value(ok, "mode"), "script");
    if (!text_is(word, "new") && !text_is(word, "resumed"))
        return;
    int index = expectation_find_id(&rewriter->ids, answer_value(ok, "id"));
    struct buffer *start = &rewriter->starts[index];
    if (text_is(word, "new"))
        keep_without_seed(start, command);
    rewriter->current = start;
}

static const char *why_unrepeatable(struct text command, struct text ok)
{
    struct text word = answer_word(ok);
    struct text argument = argument_of(command);
    if (text_is(word, "new") && !has_option(command, "seed"))
        return "it started a game with no seed; use NEW and the game's name";
    bool takes_id = text_is(word, "resumed") || text_is(word, "history") || text_is(word, "export");
    if (takes_id && argument.length > 0 && text_peek(argument) != '{')
        return "its game is not one of the first 64 that this recording started";
    return NULL;
}

/* Appends the lines that expect a reply: its ROW lines, and `last`, its OK or ERR. `command` is
 * from rewrite_command. Returns NULL, or why another run would not get this reply. */
static const char *rewrite_reply(struct rewriter *rewriter, struct text command, struct text rows,
                                 struct text last, struct buffer *out)
{
    expectation_add(&rewriter->ids, rows, last, out);
    if (answer_kind(last) != ANSWER_OK)
        return NULL;
    command = text_without_comment(command);
    follow(rewriter, command, last);
    return why_unrepeatable(command, last);
}

/* A later command is on a new connection. */
static void rewrite_disconnect(struct rewriter *rewriter)
{
    rewriter->current = NULL;
    rewriter->script_mode = false;
}

static void rewriter_free(struct rewriter *rewriter)
{
    for (size_t i = 0; i < COUNT_OF(rewriter->starts); i++)
        buffer_free(&rewriter->starts[i]);
}

/* ---- Sending them ---- */

/* A command on its way into the transcript. */
struct exchange {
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
    struct buffer *unprinted = &recorder->unprinted;
    buffer_append(unprinted, lines.start, lines.length);
    buffer_add(unprinted, "\n");
    if (unprinted->failed)
        return fail(recorder, strerror(ENOMEM));
    if (recorder->commands == 0)
        return true;
    fwrite(unprinted->bytes, 1, unprinted->length, stdout);
    buffer_free(unprinted);
    return (fflush(stdout) == 0 && !ferror(stdout)) || fail(recorder, strerror(errno));
}

/* The private server starts only now, when the "# server:" lines have been read. */
static bool open_link(struct recorder *recorder)
{
    struct own_server *server = &recorder->server;
    if (recorder->connection)
        return true;
    if (!recorder->address && server->local.pid == 0 &&
        !own_server_start(server, recorder->outcome))
        return false;
    recorder->connection =
        connection_new(recorder->address ? recorder->address : &server->local.address, NULL,
                       (struct gridfire_options){.mode = GRIDFIRE_RAW});
    const struct gridfire_reply *reply = gridfire_connect(recorder->connection);
    return reply->status == GRIDFIRE_CONNECTED || fail(recorder, reply->sentence);
}

static void close_link(struct recorder *recorder)
{
    gridfire_free(recorder->connection);
    recorder->connection = NULL;
    rewrite_disconnect(&recorder->rewriter);
}

static bool read_reply(struct recorder *recorder, struct exchange *exchange)
{
    micros deadline = clock_now() + recorder->milliseconds * MILLISECOND;
    const struct gridfire_reply *got;
    while (is_line(got = connection_next_by(recorder->connection, &deadline))) {
        exchange->last = line_of(got);
        enum answer_kind kind = answer_kind(exchange->last);
        if (recorder->typed)
            printable_put_line(stderr, exchange->last);
        if (kind == ANSWER_FOREIGN || answer_is_farewell(exchange->last)) {
            fail(recorder, "the server sent a line that is no reply to it");
            outcome_add_detail(recorder->outcome, "got:", exchange->last);
            return false;
        }
        if (kind == ANSWER_OK || kind == ANSWER_ERR)
            return true;
        if (kind == ANSWER_ROW && exchange->rows.length <= TRANSCRIPT_LIMIT)
            buffer_printf(&exchange->rows, "%.*s\n", (int)exchange->last.length,
                          exchange->last.start);
    }
    return fail(recorder, why_no_line(got));
}

static bool print_exchange(struct recorder *recorder, struct exchange *exchange)
{
    struct text command = buffer_text(&exchange->command);
    buffer_printf(&exchange->lines, "> %.*s\n", (int)command.length, command.start);
    size_t command_length = exchange->lines.length;
    const char *reason = rewrite_reply(&recorder->rewriter, command, buffer_text(&exchange->rows),
                                       exchange->last, &exchange->lines);
    struct text expected = buffer_text(&exchange->lines);
    text_skip(&expected, command_length);
    if (!lines_are_printable(expected))
        reason = UNPRINTABLE_REPLY;
    if (reason)
        return fail(recorder, reason);
    if (reply_ends_connection(exchange->last)) {
        buffer_add(&exchange->lines, "! closed\n");
        close_link(recorder);
    }
    recorder->commands++;
    struct text lines = buffer_text(&exchange->lines);
    if (exchange->lines.failed)
        return fail(recorder, strerror(ENOMEM));
    return print(recorder, (struct text){lines.start, lines.length - 1});
}

static bool run_exchange(struct recorder *recorder, struct exchange *exchange)
{
    if (!pattern_expand(buffer_text(&exchange->command), &recorder->rewriter.ids, &exchange->sent))
        return refuse(recorder,
                      "it has a {name} that is no game's; they are {id}, {id2} and so on");
    if (!open_link(recorder))
        return false;
    buffer_add(&exchange->sent, "\n");
    gridfire_write(recorder->connection, buffer_text(&exchange->sent).start, exchange->sent.length);
    return read_reply(recorder, exchange) && print_exchange(recorder, exchange) &&
           (recorder->connection || !recorder->typed);
}

static bool take_command(struct recorder *recorder, struct text command)
{
    const char *reason = rewrite_refusal(command);
    if (reason)
        return refuse(recorder, reason);
    struct exchange exchange = {0};
    rewrite_command(&recorder->rewriter, command, &exchange.command);
    bool goes_on = run_exchange(recorder, &exchange);
    buffer_free(&exchange.command);
    buffer_free(&exchange.sent);
    buffer_free(&exchange.rows);
    buffer_free(&exchange.lines);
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
    buffer_free(&recorder->unprinted);
    if (recorder->commands == 0 && recorder->outcome->exit_code == EXIT_SUCCESS)
        outcome_fail(recorder->outcome, EXIT_USAGE, 0, "there is no command to record");
}

/* ---- Reading them from a file or a person ---- */

/* Ends at LF, CR LF or CR, and never reads ahead, as the next line may not have been typed yet. */
static bool read_line(FILE *file, struct text *line, int *last)
{
    static char bytes[TRANSCRIPT_LIMIT + 1];
    int next = getc(file);
    if (*last == '\r' && next == '\n')
        next = getc(file);
    size_t length = 0;
    for (; next != EOF && next != '\n' && next != '\r' && length < sizeof bytes; next = getc(file))
        bytes[length++] = (char)next;
    *line = (struct text){bytes, length};
    *last = next;
    return next != EOF || length > 0;
}

static void feed(struct recorder *recorder, FILE *file)
{
    struct text line;
    int last = 0;
    while (last != EOF && read_line(file, &line, &last) && recorder_take(recorder, line))
        continue;
    if (ferror(file))
        outcome_fail(recorder->outcome, EXIT_USAGE, 0, "%s", strerror(errno));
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
