/* A private gridfired on a free loopback port, which keeps nothing unless it is given --data. On
 * Linux it ends with this process, however that ends. */
#ifndef CLIENTS_COMMON_LOCAL_SERVER_H
#define CLIENTS_COMMON_LOCAL_SERVER_H

#include "clients/common/address.h"
#include "clients/common/line_reader.h"

#include <sys/types.h>

struct local_server {
    pid_t pid; /* 0 once it is stopped */
    int log;   /* the reading end of its stdout and stderr */
    struct address address;
};

/* The path of `relative`, from the folder that this program is in. It lasts until the next call. */
const char *beside_this_program(const char *relative);

/* Where `make install` puts the sample opponents. It too lasts until the next call of either. */
const char *installed_opponents(void);

/* Returns once the server listens. `options` ends in NULL. If it does not start in time, what it
 * said goes to stderr. The usual `program` is beside_this_program("gridfired"). */
bool local_server_start(struct local_server *server, const char *program,
                        const char *const *options);

/* The same, but on the Unix socket at `path` and on no port. */
bool local_server_start_on_socket(struct local_server *server, const char *program,
                                  const char *path, const char *const *options);

/* As local_server_start, but it prints nothing. Whether or not the server starts, `said` holds all
 * that has been read of its log, and is the caller's to free. */
bool local_server_start_keeping_log(struct local_server *server, const char *program,
                                    const char *const *options, struct line_reader *said);

/* Waits for more of the log, and reads it. False at its end, or when the time is up. */
bool local_server_read_log(const struct local_server *server, struct line_reader *reader,
                           micros deadline);

/* Sends `signal_number`, waits for the end, and returns the status from waitpid. */
int local_server_stop(struct local_server *server, int signal_number);

#endif
