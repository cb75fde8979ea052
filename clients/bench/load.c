#include "clients/bench/load.h"

#include "clients/bench/duel.h"
#include "protocol/wire/answer.h"

#include <err.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

/* A flooder keeps this many commands in flight, so that the server never finds it empty. */
enum { FLOOD_WINDOW = 8192, EVENTS_AT_A_TIME = 256, TICK_MILLISECONDS = 100 };

struct driver {
    struct link link;
    const struct workload *workload;
    bool floods;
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
    if (driver->floods) {
        tally->flooded++;
        return;
    }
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
    if (driver->floods || driver->in_flight == 0)
        top_up(driver, driver->floods ? FLOOD_WINDOW : load->pipeline, now);
    link_flush(&driver->link);
}

/* False if no reply came. */
static bool serve_events(const struct load *load, int epoll, struct tally *tally)
{
    struct epoll_event events[EVENTS_AT_A_TIME];
    int count = epoll_wait(epoll, events, EVENTS_AT_A_TIME, TICK_MILLISECONDS);
    bool answered = false;
    for (int i = 0; i < count; i++) {
        struct driver *driver = events[i].data.ptr;
        answered |= take_replies(driver, tally);
        micros now = clock_now();
        if (!driver->floods && driver->in_flight == 0)
            tally_batch(tally, now - driver->sent_at);
        send_more(load, driver, now);
    }
    return answered;
}

/* It ends on a reply, so that a server that has stopped answering gets no figures. */
static void drive(const struct load *load, int epoll, micros until, struct tally *tally)
{
    for (micros answered_at = clock_now(); answered_at < until;) {
        micros polled_at = clock_now();
        if (serve_events(load, epoll, tally))
            answered_at = clock_now();
        else if (polled_at - answered_at > HANDSHAKE_MILLISECONDS * MILLISECOND)
            errx(EXIT_NO_SERVER, NO_ANSWER);
    }
}

void load_run(const struct load *load, struct tally *tally)
{
    int count = load->connections + load->flooders;
    struct driver *drivers = calloc((size_t)count, sizeof *drivers);
    int epoll = epoll_create1(EPOLL_CLOEXEC);
    if (!drivers || epoll < 0)
        err(EXIT_NO_SERVER, "cannot set up the load");
    for (int i = 0; i < count; i++) {
        struct driver *driver = &drivers[i];
        driver->floods = i >= load->connections;
        driver->seat = load->in_rooms && !driver->floods ? i : -1;
        driver->workload = driver->floods ? &load->flood_workload : &load->workload;
        workload_connect(driver->workload->target, &driver->link, &load->address);
        epoll_ctl(epoll, EPOLL_CTL_ADD, driver->link.socket,
                  &(struct epoll_event){EPOLLIN, {.ptr = driver}});
    }
    micros start = clock_now();
    for (int i = 0; i < count; i++)
        send_more(load, &drivers[i], clock_now());
    drive(load, epoll, start + load->duration, tally);
    tally->elapsed = clock_now() - start;
    for (int i = 0; i < count; i++)
        link_close(&drivers[i].link);
    close(epoll);
    free(drivers);
}
