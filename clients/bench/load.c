#include "clients/bench/load.h"

#include "clients/bench/duel.h"
#include "protocol/wire/wire.h"

#include <err.h>
#include <stdlib.h>

/* A flooder keeps this many commands in flight, so that the server never finds it empty. */
enum { FLOOD_WINDOW = 8192, TICK_MILLISECONDS = 100 };

enum role { MEASURED, FLOODS, BESIDE };

struct driver {
    struct link link;
    const struct workload *workload;
    enum role role;
    int seat; /* in rooms, its number; else -1 */
    int next_reply;
    int next_command;
    int in_flight;
    micros sent_at;
};

static void top_up(struct driver *driver, int depth, micros now)
{
    for (; driver->in_flight < depth; driver->in_flight++) {
        if (driver->seat >= 0)
            duel_add_command(&driver->link.out, driver->seat, driver->next_command);
        else
            buffer_add(&driver->link.out, driver->workload->commands[driver->next_command]);
        driver->next_command = (driver->next_command + 1) % driver->workload->length;
    }
    driver->sent_at = now;
}

static bool ends_reply(const struct target *target, struct text line)
{
    enum answer_kind kind = answer_kind(line);
    if (kind == ANSWER_FOREIGN)
        return !target->is_gridfire && line.length > 0;
    return kind == ANSWER_OK || kind == ANSWER_ERR;
}

static void count_reply(struct driver *driver, struct text line, struct tally *tally)
{
    driver->in_flight--;
    tally->flooded += driver->role == FLOODS;
    if (driver->role != MEASURED)
        return;
    tally->commands++;
    if (driver->seat >= 0) {
        duel_check_reply(line, driver->seat, driver->next_reply, tally);
        driver->next_reply = (driver->next_reply + 1) % driver->workload->length;
        return;
    }
    tally->errors += strchr(driver->workload->target->errors, text_peek(line)) != NULL;
}

/* False if what came ends no reply. */
static bool take_replies(struct driver *driver, struct tally *tally)
{
    if (!line_reader_fill(&driver->link.in, driver->link.socket))
        errx(EXIT_NO_SERVER, "the server closed a connection");
    int before = driver->in_flight;
    for (struct text line; line_reader_next(&driver->link.in, &line);) {
        if (ends_reply(driver->workload->target, line))
            count_reply(driver, line, tally);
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
    link_flush(&driver->link);
}

static int driver_count(const struct load *load)
{
    return load->connections + load->flooders + load->beside_count;
}

/* False if no reply came. */
static bool serve_events(const struct load *load, struct driver *drivers, struct pollfd *entries,
                         struct tally *tally)
{
    int count = driver_count(load);
    if (poll(entries, (nfds_t)count, TICK_MILLISECONDS) <= 0)
        return false;
    bool answered = false;
    for (int i = 0; i < count; i++) {
        struct driver *driver = &drivers[i];
        if (entries[i].revents == 0)
            continue;
        answered |= take_replies(driver, tally);
        micros now = clock_now();
        if (driver->role == MEASURED && driver->in_flight == 0)
            tally_batch(tally, now - driver->sent_at);
        send_more(load, driver, now);
    }
    return answered;
}

/* It ends on a reply, so that a server that has stopped answering gets no figures. */
static void drive(const struct load *load, struct driver *drivers, struct pollfd *entries,
                  micros until, struct tally *tally)
{
    for (micros answered_at = clock_now(); answered_at < until;) {
        micros polled_at = clock_now();
        if (serve_events(load, drivers, entries, tally))
            answered_at = clock_now();
        else if (polled_at - answered_at > reply_milliseconds() * MILLISECOND)
            errx(EXIT_NO_SERVER, NO_ANSWER);
    }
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
    int count = driver_count(load);
    struct driver *drivers = calloc((size_t)count, sizeof *drivers);
    struct pollfd *entries = calloc((size_t)count, sizeof *entries);
    if (!drivers || !entries)
        err(EXIT_NO_SERVER, "cannot set up the load");
    for (int i = 0; i < count; i++) {
        struct driver *driver = &drivers[i];
        *driver = driver_numbered(load, i);
        workload_connect(driver->workload->target, &driver->link, &load->address);
        entries[i] = (struct pollfd){driver->link.socket, POLLIN, 0};
    }
    micros start = clock_now();
    for (int i = 0; i < count; i++)
        send_more(load, &drivers[i], clock_now());
    drive(load, drivers, entries, start + load->duration, tally);
    tally->elapsed = clock_now() - start;
    for (int i = 0; i < count; i++)
        link_close(&drivers[i].link);
    free(entries);
    free(drivers);
}
