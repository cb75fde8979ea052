/* gridfire send: commands from the arguments or stdin, replies to stdout. */
#include "clients/common/config_upload.h"
#include "clients/common/connection.h"
#include "clients/common/printable.h"
#include "clients/common/reply_limit.h"
#include "clients/common/subcommands.h"
#include "clients/common/whole_file.h"
#include "protocol/base/base.h"
#include "protocol/games/game.h"
#include "protocol/wire/framer.h"
#include "protocol/wire/wire.h"

#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { UNSENT_LIMIT = 64 * 1024 };

static const char usage[] =
    "Usage: gridfire send [OPTION...] [COMMAND...]\n"
    "Sends each argument as a command, or else each line of stdin, and prints the\n"
    "OK, ROW and ERR lines. Exits 0 if all were OK, 1 on an ERR, and 2 if it could\n"
    "not talk to the server, or a reply was late.\n\n" ADDRESS_USAGE KEY_FILE_USAGE
    "  --resume ID   take up this game first\n"
    "  --config FILE send this config file first, for a NEW of its game to play\n"
    "  --timeout S   how long each reply may take ($GRIDFIRE_TIMEOUT; or else 30,\n"
    "                and no limit for a command that waits for another player)\n";

struct sender {
    struct gridfire *server;
    struct connection_watcher watcher;
    ev_io input;
    ev_prepare before_waiting;
    struct config_upload config;
    struct reply_limit limit;
    struct framer framer;
    char line[LINE_LIMIT];
    bool reading_stdin;
    int exit_code;
};

/* A word that is no KEY=VALUE may name an opponent too, in human mode. */
static bool is_new_against_anyone(struct text line, const struct game_kind *game)
{
    if (!text_is(text_take_word(&line), "NEW") || kind_find(text_take_word(&line)) != game)
        return false;
    while (line.length > 0) {
        struct text word = text_take_word(&line);
        if (!memchr(word.start, '=', word.length) || text_starts_with(word, "opponent=") ||
            text_starts_with(word, "room=") || text_starts_with(word, "league=") ||
            text_starts_with(word, "config="))
            return false;
    }
    return true;
}

/* A byte that the server would take for a key, or for a command of telnet's, goes as a '?'. */
static void queue_command(struct sender *sender, struct text line)
{
    char command[LINE_LIMIT];
    for (size_t i = 0; i < line.length; i++) {
        unsigned char byte = (unsigned char)line.start[i];
        command[i] = (byte < ' ' && byte != '\t') || byte == IAC ? '?' : line.start[i];
    }
    bool plays_config = sender->config.path && is_new_against_anyone(line, sender->config.game);
    if (gridfire_send(sender->server, "%.*s%s", (int)line.length, command,
                      plays_config ? " config=" SENT_OPPONENT : ""))
        reply_limit_add(&sender->limit, line);
}

static void queue_frame(struct sender *sender, struct frame frame)
{
    if (frame.kind == FRAME_NOT_UTF8)
        errx(EXIT_USAGE, NOT_UTF8_MESSAGE);
    if (frame.kind == FRAME_LINE)
        queue_command(sender, text_without_comment(frame.text));
    /* The framer has dropped such a line. A stand-in gets its refusal, in the right order. */
    if (frame.kind == FRAME_TOO_LONG && gridfire_send(sender->server, "%*s", LINE_LIMIT + 1, "?"))
        reply_limit_add(&sender->limit, text_of("?"));
}

static void queue_bytes(struct sender *sender, struct text bytes)
{
    while (bytes.length > 0) {
        struct frame frame = framer_next(&sender->framer, sender->line, &bytes);
        if (frame.kind == FRAME_HANG_UP) {
            warnx("the input has a Ctrl-C or Ctrl-D in it; nothing after that was sent");
            sender->exit_code = EXIT_USAGE;
            sender->reading_stdin = false;
            return;
        }
        queue_frame(sender, frame);
    }
}

static void read_stdin(struct ev_loop *loop, ev_io *input, int events)
{
    (void)loop, (void)events;
    struct sender *sender = OWNER_OF(input, struct sender, input);
    char bytes[16 * 1024];
    ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
    if (count > 0) {
        queue_bytes(sender, (struct text){bytes, (size_t)count});
    } else if (count == 0) {
        queue_frame(sender, framer_finish(&sender->framer, sender->line));
        sender->reading_stdin = false;
    } else if (errno != EINTR && errno != EAGAIN) {
        err(EXIT_USAGE, "cannot read stdin");
    }
}

static void stop(struct sender *sender)
{
    connection_watcher_stop(&sender->watcher);
    ev_io_stop(sender->watcher.loop, &sender->input);
    ev_prepare_stop(sender->watcher.loop, &sender->before_waiting);
}

static bool is_done(const struct sender *sender)
{
    return !sender->reading_stdin && gridfire_unanswered(sender->server) == 0;
}

/* Says why there is no connection, and returns the exit code. */
static int report_failure(const struct sender *sender, const struct gridfire_reply *failure)
{
    if (strcmp(failure->sentence, GRIDFIRE_LATE_SENTENCE) != 0)
        return connection_report(failure);
    warnx("timed out: %s within %d s; --timeout sets the limit", failure->sentence,
          reply_limit_milliseconds(&sender->limit) / 1000);
    return EXIT_NO_SERVER;
}

static void print_reply(void *context, const struct gridfire_reply *reply)
{
    struct sender *sender = context;
    if (reply->status != GRIDFIRE_OK && reply->status != GRIDFIRE_ERR) {
        fflush(stdout);
        sender->exit_code = report_failure(sender, reply);
        stop(sender);
        return;
    }
    reply_limit_answer(&sender->limit, reply);
    for (size_t i = 0; i < reply->row_count; i++)
        printable_put_line(stdout, text_of(reply->rows[i]));
    printable_put_line(stdout, text_of(reply->line));
    if (reply->status == GRIDFIRE_ERR && sender->exit_code == EXIT_SUCCESS)
        sender->exit_code = EXIT_REFUSED;
    if (is_done(sender) || (reply->status == GRIDFIRE_OK && strcmp(reply->word, "bye") == 0))
        stop(sender);
}

static void flush_replies(void)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        err(EXIT_USAGE, "cannot write the replies");
}

static void before_waiting(struct ev_loop *loop, ev_prepare *prepare, int events)
{
    (void)events;
    struct sender *sender = OWNER_OF(prepare, struct sender, before_waiting);
    flush_replies();
    gridfire_set_timeout(sender->server, reply_limit_milliseconds(&sender->limit));
    if (is_done(sender))
        stop(sender);
    else if (sender->reading_stdin && gridfire_unsent(sender->server) < UNSENT_LIMIT)
        ev_io_start(loop, &sender->input);
    else
        ev_io_stop(loop, &sender->input);
}

/* It never closes its own side early, as that would cancel a command that waits. */
static void exchange(struct sender *sender, char **commands)
{
    struct ev_loop *loop = ev_loop_new(0);
    if (!loop)
        errx(EXIT_NO_SERVER, "cannot make an event loop");
    sender->reading_stdin = !*commands;
    for (; *commands; commands++) {
        queue_bytes(sender, text_of(*commands));
        queue_frame(sender, framer_finish(&sender->framer, sender->line));
    }
    connection_watcher_start(&sender->watcher, loop, sender->server, print_reply, sender);
    ev_io_init(&sender->input, read_stdin, STDIN_FILENO, EV_READ);
    ev_prepare_init(&sender->before_waiting, before_waiting);
    ev_prepare_start(loop, &sender->before_waiting);
    ev_run(loop, 0);
    ev_loop_destroy(loop);
    flush_replies();
}

/* This and the next two return the exit code so far. Each waits for all its replies, so that no
 * command is run as a guest's, against a part of the file, or without its game. */
static int log_in(struct sender *sender, const struct credentials *credentials)
{
    const struct gridfire_reply *reply = gridfire_connect(sender->server);
    reply_limit_answer(&sender->limit, reply);
    if (reply->status != GRIDFIRE_DENIED)
        return reply->status == GRIDFIRE_CONNECTED ? EXIT_SUCCESS : report_failure(sender, reply);
    printable_warn("cannot log in as %s: %s", credentials->name.text, reply->line);
    return EXIT_REFUSED;
}

static int send_config(struct sender *sender)
{
    struct gridfire *server = sender->server;
    const struct config_upload *config = &sender->config;
    for (struct text rest = buffer_text(&config->commands); rest.length > 0;) {
        struct text command = text_take_line(&rest);
        gridfire_send(server, "%.*s", (int)command.length, command.start);
    }
    for (int unanswered = config->command_count; unanswered > 0; unanswered--) {
        const struct gridfire_reply *reply = gridfire_wait(server);
        if (reply->status == GRIDFIRE_ERR) {
            config_upload_report_refusal(config, unanswered, text_of(reply->line));
            return EXIT_REFUSED;
        }
        if (reply->status != GRIDFIRE_OK)
            return report_failure(sender, reply);
    }
    return EXIT_SUCCESS;
}

static int resume(struct sender *sender, const char *id)
{
    const struct gridfire_reply *reply = gridfire_command(sender->server, "RESUME %s", id);
    reply_limit_answer(&sender->limit, reply);
    if (reply->status != GRIDFIRE_ERR)
        return reply->status == GRIDFIRE_OK ? EXIT_SUCCESS : report_failure(sender, reply);
    printable_put_line(stdout, text_of(reply->line));
    return EXIT_REFUSED;
}

static void insist_on_one_line(const char *argument)
{
    for (const char *c = argument; *c != '\0'; c++) {
        if ((unsigned char)*c < ' ' && *c != '\t')
            errx(EXIT_USAGE,
                 "'%s' has a line break or control character; give one command an argument",
                 text_quote(text_of(argument)).text);
    }
}

int send_main(int argc, char **argv)
{
    static const struct option options[] = {COMMON_OPTIONS,
                                            KEY_FILE_OPTION,
                                            {"resume", required_argument, NULL, 'r'},
                                            {"config", required_argument, NULL, 'c'},
                                            {"timeout", required_argument, NULL, 't'},
                                            {0}};
    struct address address = {0};
    struct sender sender = {.limit.chosen_seconds = chosen_timeout_seconds()};
    const char *id = NULL, *path = NULL, *key_file = NULL;
    for (int option; (option = next_option(argc, argv, options, usage, &address)) != -1;) {
        if (option == 'c')
            path = optarg;
        else if (option == 't')
            sender.limit.chosen_seconds =
                (int)flag_number("--timeout", optarg, 1, LONGEST_TIMEOUT_SECONDS);
        else if (option == 'K')
            key_file = optarg;
        else
            insist_on_one_line(id = optarg);
    }
    for (int i = optind; i < argc; i++)
        insist_on_one_line(argv[i]);
    address_complete(&address);
    struct credentials credentials = credentials_find(key_file);
    if (path)
        sender.config = config_upload_read(path);
    sender.server = connection_new(
        &address, &credentials,
        (struct gridfire_options){.timeout_ms = reply_limit_milliseconds(&sender.limit)});
    sender.exit_code = log_in(&sender, &credentials);
    if (sender.exit_code == EXIT_SUCCESS && path)
        sender.exit_code = send_config(&sender);
    if (sender.exit_code == EXIT_SUCCESS && id)
        sender.exit_code = resume(&sender, id);
    if (sender.exit_code == EXIT_SUCCESS)
        exchange(&sender, argv + optind);
    gridfire_free(sender.server);
    config_upload_free(&sender.config);
    reply_limit_free(&sender.limit);
    return sender.exit_code;
}
