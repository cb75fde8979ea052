/* The command line of gridfire arena. */
#ifndef CLIENTS_ARENA_ARENA_OPTIONS_H
#define CLIENTS_ARENA_ARENA_OPTIONS_H

#include "clients/arena/tournament.h"
#include "clients/common/address.h"

/* Each path may be NULL. */
struct arena_options {
    bool json;
    const char *roster;
    const char *log;
    const char *csv;
    const char *html;
    const char *stderr_folder;
    struct address address;
};

/* Fills in the tournament's settings and bots too. It exits on a wrong command line. */
struct arena_options arena_options_read(int argc, char **argv, struct tournament *tournament);

#endif
