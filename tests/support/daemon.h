/* The real gridfired, on a free loopback port, and plain sockets to talk to it. */
#ifndef TESTS_SUPPORT_DAEMON_H
#define TESTS_SUPPORT_DAEMON_H

#include "clients/common/local_server.h"
#include "tests/support/link.h"
#include "tests/support/testing.h"

enum { PATIENCE_MILLISECONDS = 30000 };

extern struct local_server gridfired;

/* Returns once it listens. One that is still running is killed first. */
#define start_daemon(...) start_program("gridfired", (const char *const[]){__VA_ARGS__, NULL})
void start_program(const char *program, const char *const *options);

/* Checks that it exits with 0, which a sanitizer's report would prevent, and returns its log. */
const char *stop_daemon(void);
void kill_daemon(void);

/* Reads its log until `words` come. What has been read is not in stop_daemon's result. */
void await_log(const char *words);

/* Connects, and reads nothing. */
struct link connect_raw(void);
struct link connect_script(void);

/* As connect_raw, from another loopback address, and with as small a window as can be had. */
struct link connect_from(const char *host);

/* Blocks until all is sent. False if the connection breaks first. */
bool send_bytes(struct link *link, const char *bytes, size_t length);
#define send_literal(link, literal) REQUIRE(send_bytes(link, literal, sizeof(literal) - 1))

/* The next line that is not a '#' line, as from format(). */
const char *next_answer(struct link *link);
const char *request(struct link *link, const char *command);

/* Every byte until an orderly close, until the next call. Closes the link. */
const char *read_to_end(struct link *link);

/* Closes with a TCP reset. */
void reset(struct link *link);

/* Sends `commands` in human mode, and returns when one of them has begun to wait. */
struct link first_comer(const char *commands);

/* Asks INFO until `key` has that value. */
void await_info(struct link *link, const char *key, uint64_t value);

#endif
