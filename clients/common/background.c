#include "clients/common/background.h"

#include <signal.h>

/* What glibc usually gives. musl would give 128 KiB, and macOS 512. */
enum { STACK_BYTES = 8 << 20 };

static void *run(void *context)
{
    struct background *job = context;
    job->work(job->context);
    job->ended = true;
    return NULL;
}

void background_start(struct background *job, void (*work)(void *context), void *context)
{
    job->work = work;
    job->context = context;
    job->ended = false;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual); /* the thread inherits the mask */
    job->running = pthread_create(&job->thread, &attributes, run, job) == 0;
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    pthread_attr_destroy(&attributes);
}

bool background_collect(struct background *job)
{
    if (!job->running || !job->ended)
        return false;
    background_finish(job);
    return true;
}

void background_finish(struct background *job)
{
    if (job->running)
        pthread_join(job->thread, NULL);
    job->running = false;
}

void background_abandon(struct background *job)
{
    if (job->running)
        pthread_detach(job->thread);
    job->running = false;
}
