/* gridfire send: commands from the arguments or stdin, replies to stdout. */
#include "clients/common/config_upload.h"
#include "clients/common/credentials.h"
#include "clients/common/link.h"
#include "clients/common/outbox.h"
#include "clients/common/subcommands.h"
#include "protocol/base/base.h"
#include "protocol/wire/wire.h"

#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { UNSENT_LIMIT = 64 * 1024, WAIT_FOR_EVER = -1 };

static const char usage[] =
    "Usage: gridfire send [OPTION...] [COMMAND...]\n"
    "Sends each argument as a command, or else each line of stdin, and prints the\n"
    "OK, ROW and ERR lines. Exits 0 if all were OK, 1 on an ERR, and 2 if it could\n"
    "not talk to the server.\n\n" ADDRESS_USAGE KEY_FILE_USAGE
    "  --resume ID   take up this game first\n"
    "  --config FILE send this config file first, for NEW battleship to play\n";

struct sender {
    struct link link;
    struct credentials credentials;
    struct config_upload config;
    struct framer framer;
    char line[LINE_LIMIT];
    uint64_t unanswered;
    bool reading_stdin;
    int exit_code;
};

/* A word that is no KEY=VALUE may name an opponent too, in human mode. */
static bool is_battleship_against_anyone(struct text line)
{
    if (!text_is(text_take_word(&line), "NEW") || !text_is(text_take_word(&line), "battleship"))
        return false;
    while (line.length > 0) {
        struct text word = text_take_word(&line);
        if (!memchr(word.start, '=', word.length) || text_starts_with(word, "opponent=") ||
            text_starts_with(word, "room=") || text_starts_with(word, "config="))
            return false;
    }
    return true;
}

static void queue_frame(struct sender *sender, struct frame frame)
{
    if (frame.kind == FRAME_NOT_UTF8)
        errx(EXIT_USAGE, NOT_UTF8_SENTENCE);
    static const char option[] = " config=" SENT_OPPONENT;
    char longer[LINE_LIMIT + sizeof option];
    struct text line = text_without_comment(frame.text);
    if (sender->config.path && frame.kind == FRAME_LINE && is_battleship_against_anyone(line)) {
        snprintf(longer, sizeof longer, "%.*s%s", (int)line.length, line.start, option);
        frame.text = text_of(longer);
    }
    sender->unanswered += outbox_add(&sender->link.out, frame);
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

static void read_stdin(struct sender *sender)
{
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

static bool is_done(const struct sender *sender)
{
    return !sender->reading_stdin && sender->unanswered == 0;
}

static void print_answer(struct sender *sender, struct text line)
{
    printf("%.*s\n", (int)line.length, line.start);
    enum answer_kind kind = answer_kind(line);
    if (kind != ANSWER_ROW)
        sender->unanswered--;
    if (kind == ANSWER_ERR && sender->exit_code == EXIT_SUCCESS)
        sender->exit_code = EXIT_REFUSED;
    if (kind == ANSWER_OK && text_is(answer_word(line), "bye")) {
        sender->unanswered = 0;
        sender->reading_stdin = false;
    }
}

/* It never closes its own side early: that would cancel a command that waits. */
static bool exchange(struct sender *sender)
{
    enum link_status status = LINK_TIMEOUT;
    while (!is_done(sender) && status != LINK_CLOSED) {
        bool wants_more = sender->reading_stdin && sender->link.out.length < UNSENT_LIMIT;
        struct pollfd entries[] = {link_poll_entry(&sender->link),
                                   {wants_more ? STDIN_FILENO : -1, POLLIN, 0}};
        if (poll(entries, COUNT_OF(entries), WAIT_FOR_EVER) > 0 && entries[1].revents != 0)
            read_stdin(sender);
        struct text line;
        while (!is_done(sender) &&
               (status = link_read_answer(&sender->link, &line, 0)) == LINK_LINE)
            print_answer(sender, line);
        if (fflush(stdout) != 0 || ferror(stdout))
            err(EXIT_USAGE, "cannot write the replies");
    }
    return is_done(sender);
}

/* Waits for the answer, so that no command is run without its game. */
static bool resume(struct sender *sender, const char *id)
{
    link_send(&sender->link, "RESUME %s", id);
    struct text line;
    if (link_read_answer(&sender->link, &line, reply_milliseconds()) != LINK_LINE)
        return false;
    if (answer_kind(line) != ANSWER_OK) {
        printf("%.*s\n", (int)line.length, line.start);
        sender->exit_code = EXIT_REFUSED;
    }
    return true;
}

/* Waits for every answer, so that no game is played against a part of the file. */
static bool send_config(struct sender *sender)
{
    const struct config_upload *config = &sender->config;
    buffer_append(&sender->link.out, config->commands.bytes, config->commands.length);
    for (int unanswered = config->command_count; unanswered > 0; unanswered--) {
        struct text line;
        if (link_read_answer(&sender->link, &line, reply_milliseconds()) != LINK_LINE)
            return false;
        if (answer_kind(line) != ANSWER_OK) {
            config_upload_report_refusal(config, unanswered, line);
            sender->exit_code = EXIT_REFUSED;
            break;
        }
    }
    return true;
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

static bool log_in(struct sender *sender)
{
    enum login_outcome outcome = credentials_log_in(&sender->credentials, &sender->link);
    if (outcome == LOGIN_DENIED) {
        warnx("%s", sender->link.problem);
        sender->exit_code = EXIT_REFUSED;
    }
    return outcome != LOGIN_BROKEN;
}

static bool talk(struct sender *sender, const char *id, char **commands)
{
    if (!log_in(sender))
        return false;
    if (sender->config.path && sender->exit_code == EXIT_SUCCESS && !send_config(sender))
        return false;
    if (id && sender->exit_code == EXIT_SUCCESS && !resume(sender, id))
        return false;
    if (sender->exit_code != EXIT_SUCCESS)
        return true;
    sender->reading_stdin = !*commands;
    for (; *commands; commands++) {
        queue_bytes(sender, text_of(*commands));
        queue_frame(sender, framer_finish(&sender->framer, sender->line));
    }
    return exchange(sender);
}

int send_main(int argc, char **argv)
{
    static const struct option options[] = {COMMON_OPTIONS,
                                            KEY_FILE_OPTION,
                                            {"resume", required_argument, NULL, 'r'},
                                            {"config", required_argument, NULL, 'c'},
                                            {0}};
    struct address address = {0};
    const char *id = NULL, *path = NULL, *key_file = NULL;
    for (int option; (option = next_option(argc, argv, options, usage, &address)) != -1;) {
        if (option == 'c')
            path = optarg;
        else if (option == 'K')
            key_file = optarg;
        else
            insist_on_one_line(id = optarg);
    }
    for (int i = optind; i < argc; i++)
        insist_on_one_line(argv[i]);
    address_complete(&address);
    struct sender sender = {.credentials = credentials_find(key_file)};
    if (path)
        sender.config = config_upload_read(path);
    if (!link_open_script(&sender.link, &address) || !talk(&sender, id, argv + optind)) {
        warnx("%s", sender.link.problem);
        sender.exit_code = EXIT_NO_SERVER;
    }
    link_close(&sender.link);
    config_upload_free(&sender.config);
    return sender.exit_code;
}
