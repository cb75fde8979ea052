/* Sends commands to a server one at a time, and prints each with its reply as a transcript. */
#ifndef CLIENTS_CHECK_RECORDER_H
#define CLIENTS_CHECK_RECORDER_H

#include "clients/check/own_server.h"
#include "clients/check/rewrite.h"
#include "clients/common/link.h"

/* Starts zeroed but for the first four. */
struct recorder {
    struct outcome *outcome;
    const struct address *address; /* NULL for a private server */
    int milliseconds;
    bool typed; /* a person types: show the replies, and go on after a line that is refused */
    int line;
    int commands;
    size_t printed;
    struct own_server server;
    struct link link;
    bool connected;
    struct rewriter rewriter;
};

/* Takes the next line of the input. False when the recording is over. What has been printed is
 * whole steps, also after a failure. */
bool recorder_take(struct recorder *recorder, struct text line);

void recorder_finish(struct recorder *recorder);

#endif
