/* Turns the command line of gridfired into settings, with every default filled in. */
#ifndef SERVER_SETTINGS_H
#define SERVER_SETTINGS_H

#include "server/net/net.h"

enum { LARGEST_ARCHIVE = 1000000 };

struct settings {
    struct net_settings net;
    struct referee_settings referee;
    const char *log_path;     /* or NULL */
    char **files_to_check;    /* a list that ends in NULL, or NULL without --check */
    bool draws;               /* --draw */
    const char *backup_to;    /* or NULL */
    const char *restore_from; /* or NULL */
};

/* Returns the data file for a command line that has neither --data nor --no-data, or NULL for none.
 * Tests pass one that touches no folder. */
typedef const char *data_finder(const struct net_settings *net);

/* The usual data_finder. Each address that a server can listen on has a file of its own in the
 * user's state folder. With --port 0, which is for throwaway servers, there is none. It exits,
 * after a message, if the folder cannot be made. */
const char *usual_data_path(const struct net_settings *net);

/* This does not return after --help or --version. After a wrong option it prints one line, and
 * exits with EXIT_USAGE. */
struct settings settings_from_command_line(int argc, char **argv, data_finder *find_data);

#endif
