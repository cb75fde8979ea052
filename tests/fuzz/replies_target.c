/* What the clients read from a server, which may say anything. dialogue.h gives the inputs' form.
 */
#include "clients/arena/playing.h"
#include "clients/check/internal.h"
#include "clients/common/subcommands.h"
#include "clients/connect/remote.h"
#include "protocol/wire/wire.h"
#include "server/commands/commands.h"
#include "tests/fuzz/dialogue.h"
#include "tests/fuzz/mock_process.h"
#include "tests/fuzz/promises.h"
#include "tests/fuzz/screen_readers.h"
#include "tests/fuzz/targets.h"

#include <fcntl.h>
#include <unistd.h>

static const struct address nowhere;

static struct host host;

static void run_with_loop(void (*client)(void *dialogue), struct text heading, struct text body)
{
    host = (struct host){.loop = ev_loop_new(EVBACKEND_POLL)};
    run_for_terminal(client, heading, body);
    ev_loop_destroy(host.loop);
}

/* Whatever the server has said, a bot gets one whole reply. As the program does, it leaves its
 * memory to the exit. */
static void connect_bot(void *argument)
{
    const struct dialogue *dialogue = argument;
    struct remote remote = {
        .host = &host,
        .server = gridfire_new(&(struct gridfire_options){
            .name = "ann",
            .key = has_word(dialogue->heading, "login") ? "0123456789abcdef" : "",
            .reconnect = true})};
    remote_open(&remote);
    for (struct text rest = buffer_text(&dialogue->from_user); rest.length > 0;) {
        struct text line = text_take_until(&rest, '\n');
        bool has_game = remote.state != REMOTE_NONE;
        if (text_starts_with(line, "NEW"))
            remote_new(&remote, line);
        else if (has_game && text_starts_with(line, "PLACE"))
            remote_place(&remote, line);
        else if (has_game && text_starts_with(line, "FIRE"))
            remote_fire(&remote, line);
        else if (has_game && text_starts_with(line, "RESIGN"))
            remote_resign(&remote);
        else
            remote_ask(&remote, line);
        struct text last = buffer_text(&remote.last);
        HOLDS(answer_kind(last) == ANSWER_OK || answer_kind(last) == ANSWER_ERR);
        for (struct text rows = buffer_text(&remote.rows); rows.length > 0;)
            HOLDS(answer_kind(text_take_until(&rows, '\n')) == ANSWER_ROW);
    }
    exit(EXIT_SUCCESS);
}

static void read_for_connect(struct text heading, struct text body)
{
    run_with_loop(connect_bot, heading, body);
}

static void export_player(void *argument)
{
    (void)argument;
    struct arguments arguments;
    arguments_split(&arguments, text_of("id"), ' ');
    exit(export_main(arguments.count, arguments.values));
}

/* It prints a sound config, or nothing. */
static void read_for_export(struct text heading, struct text body)
{
    struct dialogue dialogue = {.heading = heading, .whole = body};
    struct config config;
    if (run_client(export_player, &dialogue) == EXIT_SUCCESS)
        HOLDS(is_config(buffer_text(&dialogue.printed), &config));
    else
        HOLDS(dialogue.printed.length == 0);
    buffer_free(&dialogue.printed);
}

static void show_stats(void *argument)
{
    const struct dialogue *dialogue = argument;
    struct arguments arguments;
    arguments_split(
        &arguments,
        text_of(has_word(dialogue->heading, "prometheus") ? "--prometheus" : "--port=1"), ' ');
    exit(stats_main(arguments.count, arguments.values));
}

static void read_for_stats(struct text heading, struct text body)
{
    run_for_terminal(show_stats, heading, body);
}

static void print_outcome(struct outcome *outcome)
{
    struct buffer description = {0};
    if (outcome->exit_code != EXIT_SUCCESS)
        outcome_describe(outcome, &description);
    fwrite(buffer_text(&description).start, 1, description.length, stdout);
    buffer_free(&description);
    outcome_free(outcome);
}

static void check(void *argument)
{
    const struct dialogue *dialogue = argument;
    struct outcome outcome = {.path = "transcript"};
    transcript_run(buffer_text(&dialogue->from_user),
                   (struct playing){.address = &nowhere, .milliseconds = 1}, &outcome);
    print_outcome(&outcome);
}

static void read_for_check(struct text heading, struct text body)
{
    run_for_terminal(check, heading, body);
}

static void record(void *argument)
{
    const struct dialogue *dialogue = argument;
    struct outcome outcome = {.path = "commands"};
    struct recorder recorder = {.outcome = &outcome, .address = &nowhere, .milliseconds = 1};
    struct text rest = buffer_text(&dialogue->from_user);
    while (rest.length > 0 && recorder_take(&recorder, text_take_line(&rest)))
        continue;
    recorder_finish(&recorder);
    outcome_free(&outcome);
}

/* Each line that it prints is one that a transcript can have, and none has a key. */
static void read_for_record(struct text heading, struct text body)
{
    struct dialogue dialogue = {.heading = heading, .whole = body};
    run_client(record, &dialogue);
    for (struct text rest = buffer_text(&dialogue.printed); rest.length > 0;) {
        struct text line = text_take_until(&rest, '\n');
        HOLDS(strchr("><!#", text_peek(line)) && !text_starts_with(line, "> LOGIN"));
    }
    buffer_free(&dialogue.printed);
}

static void play_built_in(void *argument)
{
    static const char *const names[] = {"@random", "@hunter", "@expert", "@adaptive"};
    static char variable[] = GAME_VARIABLE "=battleship";
    const struct dialogue *dialogue = argument;
    putenv(variable);
    built_in_play(built_in_find(names[(unsigned char)text_peek(dialogue->heading) % 4]), NULL);
}

/* It prints only commands. */
static void read_for_built_in(struct text heading, struct text body)
{
    struct dialogue dialogue = {.heading = heading, .whole = body};
    run_client(play_built_in, &dialogue);
    for (struct text rest = buffer_text(&dialogue.printed); rest.length > 0;) {
        struct command command;
        struct refusal why;
        HOLDS(command_parse(text_take_line(&rest), &command, &why));
    }
    buffer_free(&dialogue.printed);
}

/* The log gets only moves, and a failure has its reason. */
static void judge(void *argument)
{
    const struct dialogue *dialogue = argument;
    static struct tournament tournament;
    static char name[] = "bot";
    struct fixture fixture = {.number = 1};
    tournament = (struct tournament){.duel = has_word(dialogue->heading, "duel"),
                                     .series = has_word(dialogue->heading, "series"),
                                     .rules = classic_rules,
                                     .bots = {{.name = name, .command = name}},
                                     .fixtures = &fixture};
    static struct arena_run run = {.tournament = &tournament};
    struct bot_setup setup = {name, .limits.timeout = 3600 * SECOND};
    struct running_bot bot = {.hosted = bot_open(&host, &setup)};
    struct arena_seat seat = {&run, &fixture, fixture.sides, &bot, .phase = SEAT_BEFORE_NEW};
    /* The bot has no process: all its commands have been read, and its replies go nowhere. */
    int sink = open("/dev/null", O_RDWR);
    ev_io_set(&bot.hosted->reader, sink, EV_READ);
    ev_io_set(&bot.hosted->writer, sink, EV_WRITE);
    bot.hosted->unread = buffer_text(&dialogue->from_user);
    bot.hosted->deadline = NEVER;
    seat_advance(&seat);
    HOLDS(seat.phase != SEAT_IDLE || seat.side->result != RESULT_FAILED || seat.side->failure);
    for (struct text rest = buffer_text(&seat.side->moves); rest.length > 0;) {
        struct text move = text_take_until(&rest, '\n');
        HOLDS(text_starts_with(move, "FIRE ") || text_starts_with(move, "PLACE "));
    }
    bot_close(bot.hosted, 0);
    close(sink);
    fixture_free(&fixture);
}

static void read_for_arena(struct text heading, struct text body)
{
    run_with_loop(judge, heading, body);
}

void fuzz_replies(struct text input)
{
    static const struct reader readers[] = {
        {"play", read_for_play},         {"watch", read_for_watch}, {"connect", read_for_connect},
        {"export", read_for_export},     {"check", read_for_check}, {"record", read_for_record},
        {"built-in", read_for_built_in}, {"arena", read_for_arena}, {"stats", read_for_stats},
    };
    run_reader(readers, COUNT_OF(readers), input);
}
