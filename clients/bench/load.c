/* Makes the load: the commands for each target, and the connections that send them. */
#include "clients/bench/load.h"
#include "clients/common/connection.h"
#include "clients/common/printable.h"
#include "protocol/games/battleship/battleship.h"
#include "protocol/wire/wire.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* ---- Workloads ---- */

static const struct target targets[] = {
    {"gridfire", true, "MODE script\n", NULL, "E"},
    {"echo", false, NULL, NULL, ""},
    {"redis", false, NULL, "*2\r\n$4\r\nINCR\r\n$7\r\ncounter\r\n", "-"},
    {"memcached", false, "set counter 0 0 1\r\n0\r\n", "incr counter 1\r\n", "CENS"},
};

const struct target *target_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        if (strcmp(name, targets[i].name) == 0)
            return &targets[i];
    }
    return NULL;
}

PRINTF_LIKE(2, 3) static void add(struct workload *workload, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(workload->commands[workload->length++], sizeof workload->commands[0], format,
              arguments);
    va_end(arguments);
}

void workload_init(struct workload *workload, const struct target *target, const char *options)
{
    *workload = (struct workload){.target = target};
    if (target->command) {
        add(workload, "%s", target->command);
        return;
    }
    add(workload, "NEW battleship%s\n", options);
    add(workload, "PLACE random\n");
    for (int shot = 0; shot < SHOTS_IN_A_GAME; shot++)
        add(workload, "FIRE %s\n",
            square_name(
                rules_square_numbered(&classic_rules, shot * 37 % rules_squares(&classic_rules)))
                .text);
}

bool workload_init_from(struct workload *workload, struct text commands)
{
    *workload = (struct workload){.target = target_find("gridfire")};
    while (commands.length > 0) {
        for (struct text line = text_take_line(&commands); line.length > 0;) {
            struct text command = text_without_comment(text_take_until(&line, ';'));
            if (command.length == 0)
                continue; /* it would get no reply */
            if (workload->length == CYCLE_LIMIT || command.length > COMMAND_LIMIT)
                return false;
            add(workload, "%.*s\n", (int)command.length, command.start);
        }
    }
    return workload->length > 0;
}

/* ---- The load in rooms ---- */

/* Seats 2N and 2N + 1 play each other. What a seat fires at depends on its number, so a reply that
 * is lost, or meant for another, shows. A game has CYCLE_LIMIT steps. */
enum { STEP_NEW, STEP_PLACE, FIRST_SHOT };

/* Forty shots on one colour of a checkerboard, which cannot sink a ship or end the game. */
static struct cell_name target_of(int seat, int step)
{
    static const int strides[] = {1, 3, 7, 9, 11, 13, 17, 19, 21, 23};
    int index = (seat + step * strides[seat / 50 % 10]) % 50;
    int row = index / 5;
    return square_name(square_at((struct location){row, 2 * (index % 5) + (row + seat / 500) % 2}));
}

static void duel_add_command(struct buffer *out, int seat, int step)
{
    if (step == STEP_NEW) {
        buffer_printf(out, "NEW battleship room=bench-%d-%d\n", (int)getpid(), seat / 2);
    } else if (step == STEP_PLACE) {
        buffer_add(out, "PLACE random\n");
    } else {
        buffer_add(out, "FIRE ");
        buffer_add(out, target_of(seat, step).text);
        buffer_add(out, "\n");
    }
}

static void duel_check_reply(struct text reply, int seat, int step, struct tally *tally)
{
    if (step < FIRST_SHOT) {
        tally->errors += !text_starts_with(reply, step == STEP_NEW ? "OK new " : "OK placed ");
        return;
    }
    int rival = seat % 2 == 0 ? seat + 1 : seat - 1;
    tally->shots++;
    tally->errors += !text_is(answer_value(reply, "cell"), target_of(seat, step).text) ||
                     !text_is(answer_value(reply, "enemy_cell"), target_of(rival, step).text) ||
                     (int)answer_number(reply, "shots") != step - FIRST_SHOT + 1;
}

/* ---- Driving connections ---- */

/* A flooder keeps this many commands in flight, so that the server never finds it empty. */
enum { FLOOD_WINDOW = 8192 };

#define TICK_SECONDS 0.1

enum role { MEASURED, FLOODS, BESIDE };

struct run {
    const struct load *load;
    struct tally *tally;
    struct buffer batch;
    micros answered_at, until;
    micros ticked_at;
};

struct driver {
    ev_io readable;
    struct run *run;
    struct gridfire *connection;
    const struct workload *workload;
    enum role role;
    int seat; /* in rooms, its number; else -1 */
    int next_reply;
    int next_command;
    int in_flight;
    micros sent_at;
};

/* A batch of commands has had its last reply, `latency` after it was sent. */
static void tally_batch(struct tally *tally, micros latency)
{
    tally->batches++;
    tally->latencies[earlier(latency, LATENCY_BUCKETS - 1)]++;
    if (latency > tally->worst)
        tally->worst = latency;
}

static const struct gridfire_reply *need_line(const struct gridfire_reply *reply)
{
    if (!reply)
        errx(EXIT_NO_SERVER, "the server does not answer");
    if (reply->status != GRIDFIRE_LINE && reply->status != GRIDFIRE_CONNECTED)
        exit(connection_report(reply));
    return reply;
}

static bool ends_reply(const struct target *target, const char *line)
{
    if (!target->is_gridfire)
        return line[0] != '\0' && line[0] != '#';
    return strncmp(line, "OK ", strlen("OK ")) == 0 || strncmp(line, "ERR ", strlen("ERR ")) == 0;
}

/* Every target is read as raw lines, so that each costs the generator the same. */
static struct gridfire *open_connection(const struct target *target, const struct address *address)
{
    struct gridfire *connection =
        connection_new(address, NULL, (struct gridfire_options){.mode = GRIDFIRE_RAW});
    need_line(gridfire_connect(connection));
    if (!target->setup)
        return connection;
    gridfire_write(connection, target->setup, strlen(target->setup));
    micros deadline = clock_now() + reply_milliseconds() * MILLISECOND;
    const char *line;
    do
        line = need_line(connection_next_by(connection, &deadline))->line;
    while (line[0] == '#');
    if (target->is_gridfire && !text_starts_with(text_of(line), "OK ")) {
        printable_warn("the server will not go into script mode: %s", line);
        exit(EXIT_NO_SERVER);
    }
    return connection;
}

static void top_up(struct driver *driver, int depth, micros now)
{
    struct buffer *batch = &driver->run->batch;
    batch->length = 0;
    for (; driver->in_flight < depth; driver->in_flight++) {
        if (driver->seat >= 0)
            duel_add_command(batch, driver->seat, driver->next_command);
        else
            buffer_add(batch, driver->workload->commands[driver->next_command]);
        driver->next_command = (driver->next_command + 1) % driver->workload->length;
    }
    gridfire_write(driver->connection, buffer_text(batch).start, batch->length);
    driver->sent_at = now;
}

static void count_reply(struct driver *driver, const char *line, struct tally *tally)
{
    driver->in_flight--;
    tally->flooded += driver->role == FLOODS;
    if (driver->role != MEASURED)
        return;
    tally->commands++;
    if (driver->seat >= 0) {
        duel_check_reply(text_of(line), driver->seat, driver->next_reply, tally);
        driver->next_reply = (driver->next_reply + 1) % driver->workload->length;
        return;
    }
    tally->errors += strchr(driver->workload->target->errors, line[0]) != NULL;
}

/* False if what came ends no reply. */
static bool take_replies(struct driver *driver, struct tally *tally)
{
    int before = driver->in_flight;
    gridfire_step(driver->connection);
    for (const struct gridfire_reply *reply; (reply = gridfire_next(driver->connection));) {
        if (ends_reply(driver->workload->target, need_line(reply)->line))
            count_reply(driver, reply->line, tally);
    }
    return driver->in_flight < before;
}

/* What does not fit the socket now goes when the next replies come. */
static void send_more(const struct load *load, struct driver *driver, micros now)
{
    if (driver->role == FLOODS)
        top_up(driver, FLOOD_WINDOW, now);
    else if (driver->in_flight == 0)
        top_up(driver, driver->role == MEASURED ? load->pipeline : 1, now);
    gridfire_flush(driver->connection);
}

/* The run ends on a reply, so that a server that has stopped answering gets no figures. */
static void on_readable(struct ev_loop *loop, ev_io *readable, int events)
{
    (void)events;
    struct driver *driver = OWNER_OF(readable, struct driver, readable);
    struct run *run = driver->run;
    if (!take_replies(driver, run->tally))
        return;
    run->answered_at = clock_now();
    if (driver->role == MEASURED && driver->in_flight == 0)
        tally_batch(run->tally, run->answered_at - driver->sent_at);
    send_more(run->load, driver, run->answered_at);
    if (run->answered_at >= run->until)
        ev_break(loop, EVBREAK_ALL);
}

/* It goes by the tick before, as this process may be the one that stood still. */
static void on_tick(struct ev_loop *loop, ev_timer *tick, int events)
{
    (void)loop, (void)events;
    struct run *run = tick->data;
    if (run->ticked_at - run->answered_at > reply_milliseconds() * MILLISECOND)
        errx(EXIT_NO_SERVER, "the server does not answer");
    run->ticked_at = clock_now();
}

static struct driver driver_numbered(const struct load *load, int number)
{
    if (number < load->connections)
        return (struct driver){.workload = &load->workload, .seat = load->in_rooms ? number : -1};
    number -= load->connections;
    if (number < load->flooders)
        return (struct driver){.workload = &load->flood_workload, .role = FLOODS, .seat = -1};
    number -= load->flooders;
    return (struct driver){.workload = &load->beside[number], .role = BESIDE, .seat = -1};
}

void load_run(const struct load *load, struct tally *tally)
{
    int count = load->connections + load->flooders + load->beside_count;
    struct driver *drivers = calloc((size_t)count, sizeof *drivers);
    struct ev_loop *loop = ev_loop_new(0);
    if (!drivers || !loop)
        err(EXIT_NO_SERVER, "cannot set up the load");
    struct run run = {.load = load, .tally = tally};
    for (int i = 0; i < count; i++) {
        struct driver *driver = &drivers[i];
        *driver = driver_numbered(load, i);
        driver->run = &run;
        driver->connection = open_connection(driver->workload->target, &load->address);
        ev_io_init(&driver->readable, on_readable, gridfire_descriptor(driver->connection),
                   EV_READ);
        ev_io_start(loop, &driver->readable);
    }
    ev_timer tick = {.data = &run};
    ev_timer_init(&tick, on_tick, TICK_SECONDS, TICK_SECONDS);
    ev_timer_start(loop, &tick);
    micros start = run.answered_at = clock_now();
    run.until = start + load->duration;
    for (int i = 0; i < count; i++)
        send_more(load, &drivers[i], clock_now());
    ev_run(loop, 0);
    tally->elapsed = clock_now() - start;
    ev_loop_destroy(loop);
    for (int i = 0; i < count; i++)
        gridfire_free(drivers[i].connection);
    buffer_free(&run.batch);
    free(drivers);
}

/* ---- Leaving games on the server ---- */

/* NEW forgets a connection's game, and only a close or a RESUME lets go of one. So several
 * connections start games, and one more takes each from them and drops it for the next. Each game
 * is played for a while, so that it is as large as a real one. */
enum { MAKERS = 16, COMMANDS_IN_A_GAME = 22 };

static const struct gridfire_reply *await_reply(struct gridfire *connection, struct tally *tally)
{
    const struct gridfire_reply *reply = gridfire_wait(connection);
    if (reply->status == GRIDFIRE_ERR) {
        printable_warn("%s", reply->line);
        exit(EXIT_REFUSED);
    }
    if (reply->status != GRIDFIRE_OK)
        exit(connection_report(reply));
    tally->commands++;
    return reply;
}

static void leave_some(const struct load *load, struct gridfire **makers, int count,
                       struct gridfire *taker, struct tally *tally)
{
    micros start = clock_now();
    for (int i = 0; i < count; i++) {
        for (int step = 0; step < COMMANDS_IN_A_GAME; step++) {
            const char *command = load->workload.commands[step];
            gridfire_send(makers[i], "%.*s", (int)strcspn(command, "\n"), command);
        }
        gridfire_flush(makers[i]);
    }
    for (int i = 0; i < count; i++) {
        gridfire_send(taker, "RESUME %s", gridfire_get(await_reply(makers[i], tally), "id"));
        for (int step = 1; step < COMMANDS_IN_A_GAME; step++)
            await_reply(makers[i], tally);
    }
    for (int i = 0; i < count; i++)
        await_reply(taker, tally);
    tally_batch(tally, clock_now() - start);
}

void load_leave_games(const struct load *load, uint64_t games, struct tally *tally)
{
    struct gridfire *connections[MAKERS + 1];
    for (size_t i = 0; i < COUNT_OF(connections); i++) {
        connections[i] = connection_new(&load->address, NULL, (struct gridfire_options){0});
        need_line(gridfire_connect(connections[i]));
    }
    micros start = clock_now();
    for (uint64_t done = 0; done < games; done += MAKERS)
        leave_some(load, connections, games - done < MAKERS ? (int)(games - done) : MAKERS,
                   connections[MAKERS], tally);
    tally->elapsed = clock_now() - start;
    for (size_t i = 0; i < COUNT_OF(connections); i++)
        gridfire_free(connections[i]);
}
