#include "clients/play/connector.h"

#include <signal.h>

static void *open_link(void *context)
{
    struct connector *connector = context;
    link_open_script(&connector->link, &connector->address);
    return NULL;
}

void connector_start(struct connector *connector)
{
    /* The thread inherits the mask, so signals stay with the one that owns the terminal. */
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    connector->connecting = pthread_create(&connector->thread, NULL, open_link, connector) == 0;
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
}

bool connector_collect(struct connector *connector, struct link *link)
{
    if (!connector->connecting || pthread_tryjoin_np(connector->thread, NULL) != 0)
        return false;
    connector->connecting = false;
    *link = connector->link;
    return true;
}

void connector_abandon(struct connector *connector)
{
    if (connector->connecting)
        pthread_detach(connector->thread);
    connector->connecting = false;
}
