/* A client's connection. Sending never blocks, so a long input cannot deadlock with its replies. */
#ifndef CLIENTS_COMMON_LINK_H
#define CLIENTS_COMMON_LINK_H

#include "clients/common/connection.h"
#include "clients/common/line_reader.h"
#include "clients/common/timeout.h"

#define NO_ANSWER "the server does not answer"

struct link {
    int socket;        /* -1 when closed */
    struct buffer out; /* not sent yet; link_read sends it */
    struct line_reader in;
    char problem[256]; /* why the last call failed, as a sentence */
};

enum link_status { LINK_LINE, LINK_TIMEOUT, LINK_CLOSED };

bool link_open(struct link *link, const struct address *address);

/* Opens, and goes into script mode. The link is closed again if that fails. */
bool link_open_script(struct link *link, const struct address *address);

/* Queues one line, and sends what it can. */
void link_send(struct link *link, const char *format, ...) PRINTF_LIKE(2, 3);
void link_flush(struct link *link);

/* Waits for a line, which lasts until the next call. With no time, it reads once at most. */
enum link_status link_read(struct link *link, struct text *line, int milliseconds);

/* As link_read, but skips '#' lines; the server's last, unasked ERR counts as LINK_CLOSED. */
enum link_status link_read_answer(struct link *link, struct text *line, int milliseconds);

/* The same two, for a caller that reads several lines under one timeout. */
enum link_status link_read_within(struct link *link, struct text *line, struct timeout *timeout);
enum link_status link_read_answer_within(struct link *link, struct text *line,
                                         struct timeout *timeout);

/* For callers with a poll of their own. */
struct pollfd link_poll_entry(const struct link *link);

void link_close(struct link *link);

enum login_outcome { LOGIN_DONE, LOGIN_DENIED, LOGIN_BROKEN };

/* On a link in script mode; without a key there is nothing to do. Unless it is done, the link's
 * `problem` says why. */
enum login_outcome credentials_log_in(const struct credentials *credentials, struct link *link);

#endif

