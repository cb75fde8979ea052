#include "server/net/server.h"

#include "server/net/closing.h"
#include "server/net/hearing.h"
#include "server/net/listener.h"
#include "server/net/loop_memory.h"
#include "server/net/readiness.h"
#include "server/net/turns.h"

#include <err.h>
#include <signal.h>
#include <sys/resource.h>

#define DRAIN_TIME (2 * SECOND)
#define LOOK_INTERVAL (SECOND / 2)
#define SHUTDOWN_GRACE SECOND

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

/* This only wakes the loop; our own clock says what is due. */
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
}

static void before_sleep(struct ev_loop *loop, ev_prepare *prepare, int events)
{
    (void)prepare, (void)events;
    struct server *server = ev_userdata(loop);
    micros now = server_now(server);
    turns_serve(server);
    commands_tick(&server->referee);
    closing_expire(server);
    turns_serve_lanes(server);
    turns_settle(server);
    turns_commit(server);
    closing_free_memory(server);
    hearing_go_on(server);
    if (server->stop_by != NEVER && (server->open_sockets == 0 || now >= server->stop_by))
        ev_break(loop, EVBREAK_ALL);
    micros deadline = earlier(referee_deadline(&server->referee), closing_deadline(server));
    /* While commits fail, a hearing may be waiting for a connection that cannot go on. */
    bool is_hearing = server->hearing.began_at != NEVER && !server->referee.saver.is_failing;
    bool has_work = deadline <= now || server->lanes_in_use || is_hearing;
    (has_work ? ev_idle_start : ev_idle_stop)(loop, &server->stay_awake);
    durations_add(&server->referee.counters.turns, server_real_time(server) - server->woke_at);
}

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
    referee_begin_stopping(&server->referee);
    readiness_withdraw(server);
    listeners_close(server);
    closing_dismiss_all(server);
}

static void on_hangup(struct ev_loop *loop, ev_signal *signal, int events)
{
    (void)signal, (void)events;
    log_reopen();
    commands_read_players(&((struct server *)ev_userdata(loop))->referee);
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
    ev_set_priority(&server->after_sleep, EV_MAXPRI); /* before any connection's watcher */
    ev_check_start(server->loop, &server->after_sleep);
    ev_prepare_init(&server->before_sleep, before_sleep);
    ev_prepare_start(server->loop, &server->before_sleep);
}

/* ev_loop_destroy leaves the handlers in place. A late signal must not cut the rest short. */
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
    server->queues[QUEUE_UNREAD].allowed = LOOK_INTERVAL;
    server->queues[QUEUE_DRAINING].allowed = DRAIN_TIME;
    for (int i = 0; i < QUEUE_COUNT; i++)
        list_init(&server->queues[i].connections);
    for (int i = 0; i < LANE_COUNT; i++) {
        list_init(&server->lanes[i].connections);
        server->lanes[i].verb = i == MATCH_LANE ? VERB_FIRE : (enum verb)(i / LENGTH_CLASSES);
    }
    for (int i = 0; i < HOLDING_CLASSES; i++)
        list_init(&server->holders[i]);
    list_init(&server->held);
    list_init(&server->closing);
    list_init(&server->parked);
    list_init(&server->arrivals);
    list_init(&server->unsettled);
}

bool server_run(struct server *server, const struct net_settings *settings)
{
    server->settings = *settings;
    fit_descriptor_limit(&server->settings);
    if (loop_memory_reserve(server->settings.max_connections))
        server->loop = ev_loop_new(EVFLAG_AUTO);
    if (!server->loop) {
        warn("cannot start the event loop");
        return false;
    }
    ev_set_userdata(server->loop, server);
    commands_attach(&server->referee,
                    (struct transport){turns_wake, turns_has_left, turns_each_session,
                                       turns_add_address, server});
    server->clock_read_at = clock_now(); /* loading the games took nobody's time */
    server->woke_at = server->clock_read_at;
    server->stop_by = NEVER;
    set_up_queues(server);
    hearing_set_up(server);
    start_watchers(server);
    bool listening = listeners_open(server) && readiness_announce(server);
    if (listening)
        ev_run(server->loop, 0);
    listeners_close(server);
    closing_destroy_all(server);
    blocks_free(&server->input_blocks);
    blocks_free(&server->output_blocks);
    log_finish();
    stop_signals(server);
    ev_loop_destroy(server->loop);
    return listening;
}
