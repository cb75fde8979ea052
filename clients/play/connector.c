#include "clients/play/connector.h"

static void open_link(void *context)
{
    struct connector *connector = context;
    link_open_script(&connector->link, &connector->address);
}

void connector_start(struct connector *connector)
{
    background_start(&connector->attempt, open_link, connector);
}

bool connector_collect(struct connector *connector, struct link *link)
{
    if (!background_collect(&connector->attempt))
        return false;
    *link = connector->link;
    return true;
}

void connector_abandon(struct connector *connector)
{
    background_abandon(&connector->attempt);
}
