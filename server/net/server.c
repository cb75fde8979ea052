/* The event loop: what happens in each of its turns, timeouts, signals and the shutdown. */
#include "server/net/loop.h"

#include <err.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

#define DRAIN_TIME (2 * SECOND)
#define PEER_CHECK_INTERVAL (SECOND / 2)
#define SHUTDOWN_GRACE SECOND

/* No more timeouts than this are handled in one turn of the loop, so that a crowd that times out
 * together does not hold up the games. */
enum { EXPIRIES_AT_A_TIME = 32 };

/* The memory that all connections together may hold. It comes to 200 MB for the usual 10,000. */
enum { BASE_BYTES = 20 * 1000 * 1000, BYTES_PER_CONNECTION = 18 * 1000 };

/* ---- Timeouts ---- */

static struct connection *first_in(const struct server *server, enum queue which)
{
    struct list *first = list_first(&server->queues[which].connections);
    return first ? OWNER_OF(first, struct connection, in_queue) : NULL;
}

static struct connection *next_to_expire(const struct server *server)
{
    struct connection *next = NULL;
    for (enum queue queue = 0; queue < QUEUE_COUNT; queue++) {
        struct connection *first = first_in(server, queue);
        if (first && (!next || first->deadline < next->deadline))
            next = first;
    }
    return next;
}

static micros next_timeout(const struct server *server)
{
    const struct connection *next = next_to_expire(server);
    return next ? next->deadline : NEVER;
}

/* Whether a client that seems stalled is only slow. A socket turns writable only when much of its
 * buffer is free, which can take a slow reader longer than the timeout, so we ask the kernel when
 * it last sent anything. What went out in the first half second of the stall does not count. */
static bool still_reads(const struct server *server, const struct connection *connection)
{
    return socket_milliseconds_since_sending(connection->watcher.fd) * MILLISECOND <
           server->settings.stall_timeout - SECOND / 2;
}

static void say_goodbye(struct server *server, struct connection *connection, enum error_code code)
{
    if (code == ERR_IDLE)
        session_count_refusal(&connection->session, LIMIT_IDLE_TIME);
    session_say_goodbye(&connection->session, code);
    connection_flush(server, connection);
}

/* A connection that is not being read would not show that its client has left, so we ask the
 * kernel. */
static void check_peer(struct server *server, struct connection *connection)
{
    enum peer_state peer = socket_peer_state(connection->watcher.fd);
    if (peer == PEER_GONE) {
        connection_destroy(server, connection);
        return;
    }
    connection->peer_closing = peer == PEER_CLOSING;
    connection_enqueue(server, connection, QUEUE_UNREAD);
    if (connection->peer_closing && connection->session.player.waiter)
        turns_take(server, connection, NULL);
}

/* Handles the timeout of a stalled or draining connection. One that still reads gets more time.
 * That holds for a draining one too, since any input after our close would reset the connection and
 * lose the replies that are still on their way. */
static void drop_unless_reading(struct server *server, struct connection *connection)
{
    bool done = connection->queue == QUEUE_DRAINING && socket_has_delivered(connection->watcher.fd);
    if (!done && still_reads(server, connection)) {
        connection_enqueue(server, connection, connection->queue);
        return;
    }
    if (!done) {
        session_count_refusal(&connection->session, LIMIT_STALL_TIME);
        log_throttled(LEVEL_WARNING, "dropped a client that does not read its replies");
    }
    connection_destroy(server, connection);
}

static void expire(struct server *server, struct connection *connection)
{
    if (connection_is_in_handshake(connection))
        handshake_time_out(server, connection);
    else if (connection->queue == QUEUE_IDLE)
        say_goodbye(server, connection, ERR_IDLE);
    else if (connection->queue == QUEUE_UNREAD)
        check_peer(server, connection);
    else
        drop_unless_reading(server, connection);
}

/* Deals with the connections whose time is up. */
static void handle_timeouts(struct server *server)
{
    for (int i = 0; i < EXPIRIES_AT_A_TIME && next_timeout(server) <= server->referee->now; i++)
        expire(server, next_to_expire(server));
}

/* ---- The limit on memory ---- */

/* Returns a connection that holds at least half as much as the largest. Some connection must hold
 * memory. */
static struct connection *largest_holder(const struct server *server)
{
    const struct list *by_size = &server->by_size[SIZE_CLASSES - 1];
    while (list_is_empty(by_size))
        by_size--;
    return OWNER_OF(by_size->next, struct connection, in_by_size);
}

/* While the connections together hold more memory than they may, drops those that hold the most. */
static void enforce_memory_limit(struct server *server)
{
    uint64_t limit = BASE_BYTES + (uint64_t)server->settings.max_connections * BYTES_PER_CONNECTION;
    while (server->bytes_held > limit) {
        struct connection *connection = largest_holder(server);
        log_throttled(LEVEL_WARNING,
                      "dropped a client that held %u KiB: connections hold all the memory that "
                      "they may (from %s)",
                      connection->bytes_held / 1024,
                      socket_remote_end(connection->watcher.fd).host);
        if (connection->session.reply.out.length == 0 && !connection->session.ended) {
            server->referee->counters.errors[ERR_FULL]++;
            connection_say_last_words(connection,
                                      text_of("ERR full the server is short of memory, and this "
                                              "connection held much of it; connect again\n"));
        }
        connection_destroy(server, connection);
    }
}

/* ---- Shutting down ---- */

/* Tells every client of the shutdown, and begins to close its connection. */
static void dismiss_all(struct server *server)
{
    struct list everyone;
    list_init(&everyone);
    for (enum queue queue = 0; queue < QUEUE_DRAINING; queue++) {
        while (first_in(server, queue))
            list_append(&everyone, &first_in(server, queue)->in_queue);
    }
    while (!list_is_empty(&everyone)) {
        struct connection *connection = OWNER_OF(everyone.next, struct connection, in_queue);
        connection_enqueue(server, connection, QUEUE_IDLE);
        say_goodbye(server, connection, ERR_SHUTDOWN);
    }
}

/* Returns the ERR shutdown at the end of the connection's unsent replies, or a general one. */
static struct text goodbye_of(const struct connection *connection)
{
    struct text out = buffer_text(&connection->session.reply.out);
    const char *start = memmem(out.start, out.length, "\nERR shutdown ", strlen("\nERR shutdown "));
    if (!start)
        return text_of("ERR shutdown the server is stopping; connect again later\n");
    text_skip(&out, (size_t)(start + 1 - out.start));
    return out;
}

static void destroy_all(struct server *server)
{
    /* These get only their goodbye, as their other replies tell of changes that were not stored. */
    for (struct list *node = server->awaiting_retry.next; node != &server->awaiting_retry;
         node = node->next) {
        struct connection *connection = OWNER_OF(node, struct connection, in_work);
        connection_say_last_words(connection, goodbye_of(connection));
    }
    for (enum queue queue = 0; queue < QUEUE_COUNT; queue++) {
        while (first_in(server, queue))
            connection_destroy(server, first_in(server, queue));
    }
}

/* ---- The loop ---- */

/* Raises the limit on open files to fit --max-connections. If it cannot, it lowers that instead. */
static void fit_descriptor_limit(struct net_settings *settings)
{
    const rlim_t margin = CLOSING_ALLOWANCE + OTHER_DESCRIPTORS;
    rlim_t wanted = settings->max_connections + margin;
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= wanted)
        return;
    struct rlimit raised = {wanted < limit.rlim_max ? wanted : limit.rlim_max, limit.rlim_max};
    rlim_t available = setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
    rlim_t fitting = available > 2 * margin ? available - margin : available / 2;
    if (fitting >= settings->max_connections)
        return;
    settings->max_connections = (uint32_t)fitting;
    log_line(LEVEL_WARNING,
             "lowered --max-connections to %u, to fit the limit of %u open files (ulimit -n)",
             settings->max_connections, (unsigned)available);
}

/* The tick is there to wake the loop. What is due is decided by our own clock, in before_sleep. */
static void on_tick(struct ev_loop *loop, ev_timer *tick, int events)
{
    (void)loop, (void)tick, (void)events;
    log_catch_up();
}

static void on_nothing_to_do(struct ev_loop *loop, ev_idle *idle, int events)
{
    (void)loop, (void)idle, (void)events;
}

static void after_sleep(struct ev_loop *loop, ev_check *check, int events)
{
    (void)check, (void)events;
    struct server *server = ev_userdata(loop);
    server->woke_at = server_real_time(server);
    /* The poll cannot see input that waits inside OpenSSL. */
    for (struct list *first; (first = list_first(&server->decrypted));) {
        list_remove(first);
        ev_feed_event(loop, &OWNER_OF(first, struct encryption, in_line)->connection->watcher,
                      EV_READ);
    }
}

/* Does the work of one turn of the loop, after libev has called the watchers of all ready
 * sockets. */
static void before_sleep(struct ev_loop *loop, ev_prepare *prepare, int events)
{
    (void)prepare, (void)events;
    struct server *server = ev_userdata(loop);
    micros now = server_now(server);
    turns_serve(server);
    commands_tick(server->referee);
    handle_timeouts(server);
    turns_serve_lanes(server);
    turns_flush(server);
    turns_commit(server);
    if (handshakes_are_lined_up(server))
        handshakes_serve(server);
    enforce_memory_limit(server);
    deadline_check_advance(server);
    if (server->stop_by != NEVER && (server->open_sockets == 0 || now >= server->stop_by))
        ev_break(loop, EVBREAK_ALL);
    micros deadline = earlier(referee_deadline(server->referee), next_timeout(server));
    /* A deadline check needs the loop to keep turning. But while commits fail, it may be waiting
     * for a connection that cannot go on, and the loop would spin. */
    bool is_checking =
        server->deadline_check.began_at != NEVER && !server->referee->saver.is_failing;
    bool has_work = deadline <= now || server->lanes_in_use || is_checking ||
                    handshakes_are_lined_up(server) || !list_is_empty(&server->decrypted);
    (has_work ? ev_idle_start : ev_idle_stop)(loop, &server->stay_awake);
    durations_add(&server->referee->counters.turns, server_real_time(server) - server->woke_at);
}

/* The first SIGINT or SIGTERM begins an orderly shutdown, and a second one ends it at once. */
static void on_signal(struct ev_loop *loop, ev_signal *signal, int events)
{
    (void)signal, (void)events;
    struct server *server = ev_userdata(loop);
    if (server->stop_by != NEVER) {
        ev_break(loop, EVBREAK_ALL);
        return;
    }
    log_line(LEVEL_INFO, "shutting down");
    server->stop_by = server_now(server) + SHUTDOWN_GRACE;
    referee_begin_stopping(server->referee);
    announce_stopping(server);
    listeners_close(server);
    dismiss_all(server);
}

static void on_hangup(struct ev_loop *loop, ev_signal *signal, int events)
{
    (void)signal, (void)events;
    server_reload(ev_userdata(loop), &(struct refusal){0});
}

static void start_watchers(struct server *server)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        ev_signal_init(&server->signals[i], numbers[i] == SIGHUP ? on_hangup : on_signal,
                       numbers[i]);
        ev_signal_start(server->loop, &server->signals[i]);
    }
    ev_timer_init(&server->tick, on_tick, 0, (double)TICK / SECOND);
    ev_timer_start(server->loop, &server->tick);
    ev_idle_init(&server->stay_awake, on_nothing_to_do);
    ev_check_init(&server->after_sleep, after_sleep);
    ev_set_priority(&server->after_sleep, EV_MAXPRI); /* It must run before any socket's watcher. */
    ev_check_start(server->loop, &server->after_sleep);
    ev_prepare_init(&server->before_sleep, before_sleep);
    ev_prepare_start(server->loop, &server->before_sleep);
}

/* ev_loop_destroy would leave the handlers in place, so they are stopped here. Each signal is
 * blocked first, so that a late one cannot kill the process while it closes the data file. */
static void stop_signals(struct server *server)
{
    sigset_t blocked;
    sigemptyset(&blocked);
    for (size_t i = 0; i < COUNT_OF(server->signals); i++) {
        sigaddset(&blocked, server->signals[i].signum);
        sigprocmask(SIG_BLOCK, &blocked, NULL);
        ev_signal_stop(server->loop, &server->signals[i]);
    }
}

static void set_up_queues(struct server *server)
{
    server->queues[QUEUE_IDLE].allowed = server->settings.idle_timeout;
    server->queues[QUEUE_STALLED].allowed = server->settings.stall_timeout;
    server->queues[QUEUE_UNREAD].allowed = PEER_CHECK_INTERVAL;
    server->queues[QUEUE_DRAINING].allowed = DRAIN_TIME;
    for (int i = 0; i < QUEUE_COUNT; i++)
        list_init(&server->queues[i].connections);
    for (int i = 0; i < LANE_COUNT; i++) {
        list_init(&server->lanes[i].connections);
        server->lanes[i].verb = i == MATCH_LANE ? verb_number(text_of("FIRE")) : i / LENGTH_CLASSES;
    }
    for (int i = 0; i < SIZE_CLASSES; i++)
        list_init(&server->by_size[i]);
    for (int i = 0; i < HANDSHAKE_LANES; i++)
        list_init(&server->handshakes[i]);
    list_init(&server->awaiting_commit);
    list_init(&server->closing);
    list_init(&server->awaiting_retry);
    list_init(&server->arrivals);
    list_init(&server->unflushed);
    list_init(&server->decrypted);
}

/* Returns an exit code. Unsafe options get that of wrong ones, which systemd does not try again. */
static int start_listening(struct server *server)
{
    if (!server_read_identity(server, &(struct refusal){0}) || !listeners_open(server))
        return EXIT_FAILURE;
    if (!listeners_keep_keys_safe(server))
        return EXIT_USAGE;
    return announce_ready(server) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int server_run(struct referee *referee, const struct net_settings *settings)
{
    /* The referee keeps pointers into the server, and is closed after we return. */
    static struct server the_server;
    struct server *server = &the_server;
    server->referee = referee;
    server->settings = *settings;
    fit_descriptor_limit(&server->settings);
    server->loop = ev_loop_new(EVFLAG_AUTO);
    if (!server->loop) {
        warn("cannot start the event loop");
        return EXIT_FAILURE;
    }
    ev_set_userdata(server->loop, server);
    commands_attach(referee, turns_transport(server));
    server->clock_read_at = clock_now(); /* The time spent loading games counts against nobody. */
    server->woke_at = server->clock_read_at;
    server->stop_by = NEVER;
    set_up_queues(server);
    deadline_check_set_up(server);
    start_watchers(server);
    int exit_code = start_listening(server);
    if (exit_code == EXIT_SUCCESS)
        ev_run(server->loop, 0);
    listeners_close(server);
    destroy_all(server);
    tls_identity_free(&server->settings.identity);
    log_finish();
    stop_signals(server);
    ev_loop_destroy(server->loop);
    return exit_code;
}
