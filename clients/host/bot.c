/* The conversation with a bot: its commands, its replies, its clock, and why it has failed. */
#include "clients/host/internal.h"
#include "server/commands/commands.h"

#include <err.h>
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The clock is read at least this often, and takes a much longer gap for a pause. */
#define TICK (50 * MILLISECOND)
#define SHORTEST_PAUSE (4 * TICK)

/* A fast bot answers in less time than it takes to wake a sleeping core. */
#define EAGER_TIME (MILLISECOND / 10)

/* A process's output closes a moment before its exit code is known. */
#define DYING_TIME SECOND

/* ---- The loop ---- */

static volatile sig_atomic_t interruption;

static void note_signal(int number)
{
    interruption = number;
    signal(number, SIG_DFL);
}

int host_interruption(void)
{
    return interruption;
}

micros host_now(void)
{
    static micros read_at;
    static micros now;
    micros passed = clock_now() - read_at;
    read_at += passed;
    if (passed < SHORTEST_PAUSE)
        now += passed;
    return now;
}

/* This runs first after each poll. So it does not count an ev_prepare watcher, which is called in
 * every turn of the loop even if nothing has happened. */
static void note_events(struct ev_loop *loop, ev_check *watcher, int events)
{
    (void)events;
    OWNER_OF(watcher, struct host, after_poll)->is_stirred |= ev_pending_count(loop) > 0;
}

static void only_wake(struct ev_loop *loop, ev_timer *watcher, int events)
{
    (void)loop, (void)watcher, (void)events;
}

/* A bot is watched only in its turn. With poll, unlike epoll, such a change costs no system call.
 */
void host_open(struct host *host)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    *host = (struct host){.loop = ev_loop_new(EVBACKEND_POLL | EVBACKEND_SELECT | EVFLAG_NOENV),
                          .wake_at = NEVER};
    if (!host->loop)
        errx(EXIT_USAGE, "cannot start an event loop");
    ev_check_init(&host->after_poll, note_events);
    ev_set_priority(&host->after_poll, EV_MAXPRI);
    ev_check_start(host->loop, &host->after_poll);
    ev_timer_init(&host->alarm, only_wake, 0, 0);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (signal(numbers[i], note_signal) == SIG_IGN)
            signal(numbers[i], SIG_IGN);
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
}

void host_close(struct host *host)
{
    ev_loop_destroy(host->loop);
}

void host_wait(struct host *host)
{
    host->waited_at = host_now();
    host->is_stirred = false;
    micros wait = earlier(host->wake_at - host->waited_at, TICK);
    host->wake_at = NEVER;
    micros until = NEVER;
    do {
        sched_yield(); /* The bot may be on this core. */
        ev_run(host->loop, EVRUN_NOWAIT);
        if (host->is_stirred || wait <= 0)
            return;
        until = until == NEVER ? clock_now() + EAGER_TIME : until;
    } while (clock_now() < until);
    ev_timer_set(&host->alarm, seconds_of(wait), 0);
    ev_timer_start(host->loop, &host->alarm);
    ev_run(host->loop, EVRUN_ONCE);
    ev_timer_stop(host->loop, &host->alarm);
}

/* A later text may give an option anew, so the earlier ones are read again without those. */
bool host_read_rules(struct rule_options *rules, const struct game_kind *kind,
                     const char *const *texts, int count, struct refusal *why)
{
    *rules = (struct rule_options){0};
    for (int i = 0; i < count; i++) {
        struct rule_options later = {0};
        if (!rule_options_take_all(&later, kind, text_of(texts[i]), why))
            return false;
        struct spelling kept = {(uint16_t)(rules->spelling.keys & ~later.spelling.keys),
                                rules->spelling.preset};
        struct rules_text before = rules_text(&rules->rules, kept);
        *rules = later;
        if (!rule_options_take_all(rules, kind, text_of(before.text), why))
            return false;
    }
    return rule_options_settle(rules, kind, why);
}

/* ---- Moving its bytes ---- */

static void read_from_bot(struct ev_loop *loop, ev_io *watcher, int events)
{
    (void)events;
    struct hosted_bot *bot = watcher->data;
    ssize_t count = read(watcher->fd, bot->from_bot, sizeof bot->from_bot);
    if (count < 0)
        return;
    bot->unread = (struct text){bot->from_bot, (size_t)count};
    bot->has_closed_output = count == 0;
    ev_io_stop(loop, watcher);
}

/* The buffer keeps its memory, since there is a reply to every move. */
static void write_to_bot(struct ev_loop *loop, ev_io *watcher, int events)
{
    (void)events;
    struct hosted_bot *bot = watcher->data;
    ssize_t count = write(watcher->fd, bot->to_bot.bytes, bot->to_bot.length);
    if (count == (ssize_t)bot->to_bot.length || (count < 0 && errno != EAGAIN))
        bot->to_bot.length = 0; /* If it has gone, the end of its output will say how. */
    else if (count > 0)
        buffer_consume(&bot->to_bot, (size_t)count);
    if (bot->to_bot.length > 0)
        ev_io_start(loop, watcher);
    else
        ev_io_stop(loop, watcher);
}

static void note_ending(struct ev_loop *loop, ev_io *watcher, int events)
{
    (void)events;
    ev_io_stop(loop, watcher);
}

static void note_line(struct hosted_bot *bot, const char *mark, struct text line)
{
    tail_add(&bot->exchange, text_of(mark));
    tail_add(&bot->exchange, line);
    tail_add(&bot->exchange, text_of("\n"));
}

/* ---- Its process and its clock ---- */

static bool is_short_of_game_time(const struct hosted_bot *bot)
{
    const struct bot_limits *limits = &bot->setup->limits;
    return limits->game_time > 0 && bot->is_in_game &&
           limits->game_time - bot->thinking < limits->timeout;
}

static void begin_turn(struct hosted_bot *bot)
{
    const struct bot_limits *limits = &bot->setup->limits;
    micros allowed = limits->timeout;
    if (!bot->has_spoken)
        allowed += limits->start_time;
    else if (is_short_of_game_time(bot))
        allowed = limits->game_time - bot->thinking;
    bot->turn_began = host_now();
    bot->deadline = bot->turn_began + allowed;
    bot_process_set_turn(&bot->process, true);
}

static void stop_watching(struct hosted_bot *bot)
{
    ev_io_stop(bot->host->loop, &bot->reader);
    ev_io_stop(bot->host->loop, &bot->writer);
    ev_io_stop(bot->host->loop, &bot->ending);
}

bool bot_has_left(struct hosted_bot *bot, micros grace)
{
    stop_watching(bot);
    bot_process_dismiss(&bot->process, grace);
    if (bot_process_has_ended(&bot->process))
        return true;
    ev_io_start(bot->host->loop, &bot->ending);
    return false;
}

static int stop_process(struct hosted_bot *bot, micros grace)
{
    stop_watching(bot);
    buffer_free(&bot->to_bot);
    return bot_process_stop(&bot->process, grace);
}

static void start_process(struct hosted_bot *bot)
{
    bot->seed = bot->next_seed;
    if (!bot_process_start(&bot->process, bot->setup, bot->seed))
        err(EXIT_USAGE, "cannot start a bot");
    bot->has_spoken = bot->has_played = bot->was_late = bot->has_closed_output = false;
    bot->has_quit = false;
    bot->framer = (struct framer){0};
    bot->unread = text_of("");
    ev_io_set(&bot->reader, bot->process.output, EV_READ);
    ev_io_set(&bot->writer, bot->process.input, EV_WRITE);
    ev_io_set(&bot->ending, bot->process.orders, EV_READ);
}

static enum bot_event restart(struct hosted_bot *bot)
{
    if (bot->is_done)
        return BOT_HAS_LEFT;
    start_process(bot);
    begin_turn(bot);
    return BOT_IS_NEW;
}

struct hosted_bot *bot_open(struct host *host, const struct bot_setup *setup)
{
    struct hosted_bot *bot = calloc(1, sizeof *bot);
    if (!bot)
        err(EXIT_USAGE, "cannot start a bot");
    bot->host = host;
    bot->setup = setup;
    ev_init(&bot->reader, read_from_bot);
    ev_init(&bot->writer, write_to_bot);
    ev_init(&bot->ending, note_ending);
    bot->reader.data = bot->writer.data = bot;
    return bot;
}

void bot_close(struct hosted_bot *bot, micros grace)
{
    if (bot)
        stop_process(bot, grace);
    free(bot);
}

void bot_expect_game(struct hosted_bot *bot, uint32_t seed)
{
    bot->next_seed = seed;
    bot->is_in_game = false;
    bot->commands = 0;
    bot->thinking = 0;
    bot->last_error[0] = '\0';
    bot->exchange.start = bot->exchange.total;
    if (bot->process.supervisor == 0)
        start_process(bot);
    begin_turn(bot);
}

void bot_expect_no_game(struct hosted_bot *bot)
{
    bot->is_done = true;
}

void bot_begin_game(struct hosted_bot *bot)
{
    bot->is_in_game = true;
}

void bot_end_game(struct hosted_bot *bot)
{
    bot->is_in_game = false;
    bot->has_played = true;
    if (bot->setup->keeps_errors)
        bot_process_forget_errors(&bot->process);
}

void bot_rest(struct hosted_bot *bot)
{
    stop_watching(bot);
    bot_process_set_turn(&bot->process, false);
}

/* ---- Its replies ---- */

void bot_reply(struct hosted_bot *bot, struct text line, const char *alias)
{
    enum answer_kind kind = answer_kind(line);
    const char *id = alias ? memmem(line.start, line.length, " id=", strlen(" id=")) : NULL;
    uint32_t before = bot->to_bot.length;
    if (kind == ANSWER_ERR)
        snprintf(bot->last_error, sizeof bot->last_error, "%.*s", (int)line.length, line.start);
    if (id) {
        buffer_append(&bot->to_bot, line.start, (size_t)(id - line.start));
        text_skip(&line, (size_t)(id - line.start));
        text_take_word(&line);
        buffer_printf(&bot->to_bot, " id=%s%s", alias, line.length > 0 ? " " : "");
    }
    buffer_append(&bot->to_bot, line.start, line.length);
    struct text sent = buffer_text(&bot->to_bot);
    text_skip(&sent, before);
    note_line(bot, "< ", sent);
    buffer_add(&bot->to_bot, "\n");
    if (kind == ANSWER_ROW)
        return;
    begin_turn(bot);
    write_to_bot(bot->host->loop, &bot->writer, EV_WRITE);
}

void bot_refuse(struct hosted_bot *bot, enum error_code code, const char *sentence)
{
    char line[FAILURE_LIMIT];
    snprintf(line, sizeof line, "ERR %s %s", error_name(code), sentence);
    bot_reply(bot, text_of(line), NULL);
}

/* ---- Its failures ---- */

#define HAS_CRLF "has Windows line ends (CR LF); save it with LF"

void bot_fail(struct hosted_bot *bot, enum failure_kind kind, const char *format, ...)
{
    bot->failure_kind = kind;
    if (bot->framer.length > 0)
        note_line(bot, "> ", (struct text){bot->line, bot->framer.length});
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(bot->failure, sizeof bot->failure, format, arguments);
    va_end(arguments);
    struct file_path script = {""};
    if (!bot->has_played && !bot->setup->config && !strstr(bot->failure, HAS_CRLF))
        script = folder_find_crlf_script(bot->setup, false);
    size_t length = strlen(bot->failure);
    if (script.text[0] != '\0')
        snprintf(bot->failure + length, sizeof bot->failure - length, "; %.200s " HAS_CRLF,
                 script.text);
    else if (bot->last_error[0] != '\0')
        snprintf(bot->failure + length, sizeof bot->failure - length, " (its last refusal: %s)",
                 bot->last_error);
    stop_process(bot, 0);
}

static bool lacks_its_at_sign(const char *command)
{
    char name[NAME_LIMIT];
    return snprintf(name, sizeof name, "@%s", command) < (int)sizeof name && built_in_find(name);
}

#define FAILED(bot, ...) (bot_fail(bot, __VA_ARGS__), BOT_HAS_FAILED)

static enum bot_event explain_exit(struct hosted_bot *bot, int code)
{
    const struct bot_limits *limits = &bot->setup->limits;
    const char *when = bot->is_in_game ? "during the game" : "before it sent NEW";
    const char *fault = bot->setup->config ? bot->setup->config->fault : "";
    fault = bot->setup->fault[0] != '\0' ? bot->setup->fault : fault;
    if (fault[0] != '\0')
        return FAILED(bot, FAILURE_EXIT, "cannot play: %s", fault);
    if (code == BOT_OVER_MEMORY)
        return FAILED(bot, FAILURE_MEMORY, "used over %d MB of memory %s; see --memory",
                      limits->memory_mb, when);
    if (code == BOT_OVER_PROCESSES)
        return FAILED(bot, FAILURE_PROCESSES, "ran over %d processes %s", MOST_BOT_PROCESSES, when);
    if (code == BOT_WAS_STOPPED)
        return FAILED(bot, FAILURE_EXIT, "closed its stdout %s", when);
    if (code == BOT_NOT_FOUND && folder_find_crlf_script(bot->setup, true).text[0] != '\0')
        return FAILED(bot, FAILURE_EXIT, "exited with 127, as %s " HAS_CRLF,
                      folder_find_crlf_script(bot->setup, true).text);
    if (code == BOT_NOT_FOUND && lacks_its_at_sign(bot->setup->command))
        return FAILED(bot, FAILURE_EXIT,
                      "exited with 127, command not found; for the built-in bot, write @%s",
                      bot->setup->command);
    if (code == BOT_NOT_FOUND)
        return FAILED(bot, FAILURE_EXIT,
                      "exited with 127, command not found; check its path and its #! line%s",
                      limits->sandbox ? ", and that its interpreter is under /usr or /opt, where "
                                        "the sandbox shows it"
                                      : "");
    if (code == BOT_NOT_EXECUTABLE)
        return FAILED(bot, FAILURE_EXIT,
                      "exited with 126, cannot be run; try chmod +x, or name its interpreter; "
                      "a config file's name must end in .conf");
    if (code > BOT_SIGNALLED && code - BOT_SIGNALLED < SIGSYS)
        return FAILED(bot, FAILURE_CRASH, "crashed %s: %s", when, strsignal(code - BOT_SIGNALLED));
    return FAILED(bot, FAILURE_EXIT, "exited with %d %s", code, when);
}

/* Only between games may it be saving its work. At any other time it has failed already. */
static enum bot_event judge_exit(struct hosted_bot *bot)
{
    bool may_exit = bot->has_played && !bot->is_in_game;
    if (!bot_has_left(bot, may_exit ? EXIT_GRACE : DYING_TIME))
        return BOT_IS_SILENT;
    int code = stop_process(bot, EXIT_GRACE);
    return bot->has_quit || (code == 0 && may_exit) ? restart(bot) : explain_exit(bot, code);
}

static const char *cause_of_silence(const struct hosted_bot *bot)
{
    bool is_patient = bot->setup->limits.is_patient;
    if (bot->to_bot.length > 0)
        return "it does not read its replies";
    if (bot->framer.length > 0)
        return "its last line has no newline, or is not flushed";
    if (!bot->has_spoken && is_patient)
        return "it must speak first, with NEW, and flush stdout after each line";
    if (!bot->has_spoken)
        return "it must speak first, with NEW, and flush stdout after each line, or it needs a "
               "longer --start-time";
    if (bot->commands == 0)
        return "it must ask for each game with NEW, and flush stdout after each line";
    if (is_patient)
        return "it hangs, thinks for long, or does not flush stdout after each line";
    return "it hangs, needs a longer --timeout, or does not flush stdout after each line";
}

static enum bot_event judge_lateness(struct hosted_bot *bot)
{
    double allowed = seconds_of(bot->deadline - bot->turn_began);
    if (bot->setup->limits.is_patient) {
        if (!bot->was_late)
            warnx("still waiting for the bot, with no command in %g s: %s", allowed,
                  cause_of_silence(bot));
        bot->was_late = true;
        bot->deadline = NEVER;
        return BOT_IS_SILENT;
    }
    if (is_short_of_game_time(bot))
        return FAILED(bot, FAILURE_TIMEOUT,
                      "timed out, having thought for all %g s of its --game-time",
                      seconds_of(bot->setup->limits.game_time));
    return FAILED(bot, FAILURE_TIMEOUT, "timed out, with no command in %g s: %s", allowed,
                  cause_of_silence(bot));
}

/* ---- Its commands. These functions return BOT_IS_SILENT for a line that is dealt with. ---- */

static enum bot_event judge_quit(struct hosted_bot *bot)
{
    if (bot->is_in_game || !bot->has_played)
        return FAILED(bot, FAILURE_UNFINISHED, "sent QUIT before its game was over");
    bot_reply(bot, text_of("OK bye"), NULL);
    bot->has_quit = true;
    return BOT_IS_SILENT;
}

static enum bot_event judge_line(struct hosted_bot *bot, struct text line, struct bot_command *out)
{
    struct text rest = line;
    struct command command;
    struct refusal why;
    if (text_is(text_take_word(&rest), "NEW")) {
        *out = (struct bot_command){"NEW", line, text_take_word(&rest), true};
    } else if (!command_parse(line, &command, &why)) {
        if (why.code != ERR_SYNTAX)
            return FAILED(bot, FAILURE_JUNK,
                          "printed '%s', which is no command; print all else to stderr",
                          text_quote(line).text);
        bot_refuse(bot, why.code, why.sentence);
        return BOT_IS_SILENT;
    } else if (command_is(&command, "MODE")) {
        bot_reply(bot, text_of("OK mode mode=script"), NULL);
        return BOT_IS_SILENT;
    } else if (command_is(&command, "QUIT")) {
        return judge_quit(bot);
    } else {
        *out = (struct bot_command){command.verb->name, line, text_of(""),
                                    command.verb->group < FOR_EXPERTS};
    }
    bot_process_set_turn(&bot->process, false);
    return BOT_HAS_COMMAND;
}

static enum bot_event judge_frame(struct hosted_bot *bot, struct frame frame,
                                  struct bot_command *command)
{
    int most = bot->setup->limits.commands;
    if (frame.kind == FRAME_LINE)
        note_line(bot, "> ", frame.text);
    if (frame.kind == FRAME_TOO_LONG)
        return FAILED(bot, FAILURE_JUNK,
                      "printed a line of over %d bytes; print all but commands to stderr",
                      LINE_LIMIT);
    if (frame.kind != FRAME_LINE && frame.kind != FRAME_NONE)
        return FAILED(bot, FAILURE_JUNK, "printed binary data; print all but commands to stderr");
    struct text line = frame.kind == FRAME_LINE ? text_without_comment(frame.text) : text_of("");
    if (line.length == 0)
        return BOT_IS_SILENT;
    if (bot->is_in_game)
        bot->thinking += host_now() - bot->turn_began;
    bot->has_spoken = true;
    if (bot->deadline < bot->turn_began)
        return judge_lateness(bot); /* Its earlier moves were each in time, but not their sum. */
    if (most > 0 && bot->commands == most)
        return FAILED(bot, FAILURE_UNFINISHED, "sent %d commands and never %s", most,
                      bot->is_in_game ? "ended the game" : "began a game with NEW");
    bot->commands += bot->commands < INT_MAX;
    return judge_line(bot, line, command);
}

enum bot_event bot_next(struct hosted_bot *bot, struct bot_command *command)
{
    struct host *host = bot->host;
    while (!bot->has_quit && bot->to_bot.length == 0 && bot->unread.length > 0) {
        enum bot_event event =
            judge_frame(bot, framer_next(&bot->framer, bot->line, &bot->unread), command);
        if (event != BOT_IS_SILENT)
            return event;
    }
    if (bot->has_closed_output || bot->has_quit)
        return judge_exit(bot);
    /* Only a wait that began after the deadline proves that the bot, not the host, was late. */
    if (bot->deadline <= host->waited_at && judge_lateness(bot) == BOT_HAS_FAILED)
        return BOT_HAS_FAILED;
    ev_io_start(host->loop, bot->to_bot.length > 0 ? &bot->writer : &bot->reader);
    host->wake_at = earlier(host->wake_at, bot->deadline);
    return BOT_IS_SILENT;
}
