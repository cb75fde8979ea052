/* Runs a client against mock_peers.h. In an input, a line that starts with '>' is from the client's
 * user or bot, and any other is the server's. */
#ifndef TESTS_FUZZ_DIALOGUE_H
#define TESTS_FUZZ_DIALOGUE_H

#include "protocol/base/base.h"

/* Starts zeroed but for the first two. */
struct dialogue {
    struct text heading;
    struct text whole;
    struct buffer from_server;
    struct buffer from_user;
    struct buffer printed;
};

/* Returns as process_run does. Free `printed` afterwards. */
int run_client(void (*client)(void *dialogue), struct dialogue *dialogue);

/* Likewise for one whose stdout must be harmless to a terminal. */
void run_for_terminal(void (*client)(void *dialogue), struct text heading, struct text body);

#endif
