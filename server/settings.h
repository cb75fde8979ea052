/* The command line of gridfired. */
#ifndef SERVER_SETTINGS_H
#define SERVER_SETTINGS_H

#include "server/net/server.h"

enum { LARGEST_ARCHIVE = 1000000 };

struct settings {
    struct net_settings net;
    struct referee_settings referee;
    const char *log_path;     /* or NULL */
    char **files_to_check;    /* ends in NULL; is NULL itself without --check */
    const char *backup_to;    /* or NULL */
    const char *restore_from; /* or NULL */
};

/* Names the data file, or NULL, where the command line has neither --data nor --no-data. */
typedef const char *data_finder(const struct net_settings *net);

/* Exits after --help or --version, and after one line about a wrong option. */
struct settings settings_from_command_line(int argc, char **argv, data_finder *find_data);

#endif
