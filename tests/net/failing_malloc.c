/* Linked into a copy of gridfired in place of malloc. SIGRTMIN with the value N makes the Nth
 * allocation from then on fail; 0 calls that off. With -1, the next socket cannot be watched. With
 * -2, the machine is so busy that a fifth of a second passes between any two looks at the clock. */
#include <errno.h>
#include <ev.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *block, size_t size);
int __real_clock_gettime(clockid_t clock, struct timespec *now);
int __wrap_clock_gettime(clockid_t clock, struct timespec *now);

static volatile sig_atomic_t countdown;

static void on_signal(int number, siginfo_t *info, void *context)
{
    (void)number, (void)context;
    countdown = info->si_value.sival_int;
}

/* libev aborts if it gets no memory. Its calls are left alone, even if it is linked statically. */
static void *allocate_for_libev(void *block, long size)
{
    if (size > 0)
        return __real_realloc(block, (size_t)size);
    free(block);
    return NULL;
}

__attribute__((constructor)) static void listen_for_orders(void)
{
    ev_set_allocator(allocate_for_libev);
    /* A real-time signal, because those queue up and none is lost. */
    sigaction(SIGRTMIN,
              &(struct sigaction){.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART},
              NULL);
}

static bool fails_now(void)
{
    if (countdown <= 0 || --countdown > 0)
        return false;
    errno = ENOMEM;
    return true;
}

void *__wrap_malloc(size_t size)
{
    return fails_now() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return fails_now() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size)
{
    return fails_now() ? NULL : __real_realloc(block, size);
}

int __wrap_clock_gettime(clockid_t clock, struct timespec *now)
{
    enum { FIFTH = 200000000, BILLION = 1000000000 };
    static long long ahead;
    int result = __real_clock_gettime(clock, now);
    if (clock != CLOCK_MONOTONIC)
        return result;
    ahead += countdown == -2 ? FIFTH : 0;
    long long nanoseconds = now->tv_nsec + ahead;
    now->tv_sec += (time_t)(nanoseconds / BILLION);
    now->tv_nsec = (long)(nanoseconds % BILLION);
    return result;
}

/* libev finds this one before the C library's. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int epoll_ctl(int set, int operation, int descriptor, struct epoll_event *event)
{
    if (countdown != -1 || operation != EPOLL_CTL_ADD)
        return (int)syscall(SYS_epoll_ctl, set, operation, descriptor, event);
    countdown = 0;
    errno = ENOSPC;
    return -1;
}
