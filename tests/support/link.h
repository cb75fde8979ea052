/* A test's connection, which shows each line as it came and leaves the socket within reach.
 * libgridfire hides both. Sending never blocks, so a long input cannot deadlock with its replies.
 */
#ifndef TESTS_SUPPORT_LINK_H
#define TESTS_SUPPORT_LINK_H

#include "clients/common/connection.h"
#include "clients/common/line_reader.h"

#include <poll.h>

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

/* Waits for a line, which lasts until the next call. */
enum link_status link_read(struct link *link, struct text *line, int milliseconds);

/* As link_read, but skips '#' lines; the server's last, unasked ERR counts as LINK_CLOSED. */
enum link_status link_read_answer(struct link *link, struct text *line, int milliseconds);

/* For callers with a poll of their own. */
struct pollfd link_poll_entry(const struct link *link);

void link_close(struct link *link);

#endif
