/* A job in a thread of its own. The thread takes no signals: they stay with the one that owns the
 * terminal. */
#ifndef CLIENTS_COMMON_BACKGROUND_H
#define CLIENTS_COMMON_BACKGROUND_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Starts zeroed. It must last as long as the job, and so as long as the program if abandoned. */
struct background {
    bool running; /* started, and not yet collected */
    atomic_bool ended;
    pthread_t thread;
    void (*work)(void *context);
    void *context;
};

/* `running` stays false if the system refuses. */
void background_start(struct background *job, void (*work)(void *context), void *context);

/* True, once, if the job has ended. It does not wait. */
bool background_collect(struct background *job);

/* Waits for the end of the job, if one is running. */
void background_finish(struct background *job);

/* For the end of the program: nobody will collect the job. */
void background_abandon(struct background *job);

#endif
