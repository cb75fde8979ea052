#include "clients/play/dialer.h"

#include <signal.h>

static void *dial(void *context)
{
    struct dialer *dialer = context;
    link_open_script(&dialer->link, &dialer->address);
    return NULL;
}

void dialer_start(struct dialer *dialer)
{
    /* The thread inherits the mask, so signals stay with the one that owns the terminal. */
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    dialer->dialing = pthread_create(&dialer->thread, NULL, dial, dialer) == 0;
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
}

bool dialer_collect(struct dialer *dialer, struct link *link)
{
    if (!dialer->dialing || pthread_tryjoin_np(dialer->thread, NULL) != 0)
        return false;
    dialer->dialing = false;
    *link = dialer->link;
    return true;
}

void dialer_abandon(struct dialer *dialer)
{
    if (dialer->dialing)
        pthread_detach(dialer->thread);
    dialer->dialing = false;
}
