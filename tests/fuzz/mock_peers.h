/* The server and the screen that a client deals with. None is real: a link reads from one
 * of a pair of sockets, and what it sends is dropped. */
#ifndef TESTS_FUZZ_MOCK_PEERS_H
#define TESTS_FUZZ_MOCK_PEERS_H

#include "clients/common/connection.h"

/* `replies` is what the server says, with a line "--" between connections. A client that asks for
 * one more exits, so call it within process_run. */
void peers_start(struct text replies);

/* Closes what the client has left open. */
void peers_stop(void);

#endif
