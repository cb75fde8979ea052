/* What the library's files share. Its names start with gridfire_ too, as a static library cannot
 * hide them. */
#ifndef CLIENTS_LIB_INTERNAL_H
#define CLIENTS_LIB_INTERNAL_H

#include "clients/lib/gridfire.h"
#include "protocol/base/base.h"

struct addrinfo;

enum { SENTENCE_SIZE = 512 };

/* ---- connection.c ---- */

/* Whether the reply is ERR busy or ERR storage. */
bool gridfire_refusal_may_pass(const struct gridfire_reply *reply);

/* A reply of the library's own, which leaves the link as it is. */
const struct gridfire_reply *gridfire_refuse(struct gridfire *connection,
                                             enum gridfire_status status, const char *why);

/* ---- reader.c ---- */

/* Forgets all that was fed. The last reply stays valid. */
void gridfire_reader_reset(struct gridfire_reader *reader);

/* A reply that has nothing but a status and a sentence. */
struct gridfire_reply gridfire_bare_reply(enum gridfire_status status, const char *sentence);

/* Puts '?' for each byte of the string that is not printable ASCII. */
void gridfire_make_printable(char *string);

/* ---- dialer.c: from options to a connected socket ---- */

struct dialer {
    char *host; /* Or else the path of a Unix socket. */
    int port;   /* It is 0 for a Unix socket. */
    struct addrinfo *addresses;
    const struct addrinfo *current;
    int socket; /* It is -1 when there is none. */
    micros deadline;
};

enum dial_outcome { DIAL_DONE, DIAL_WAITING, DIAL_FAILED };

/* Fills in what the options leave out. Returns what is wrong with them, or NULL. */
const char *gridfire_options_complete(struct gridfire_options *options);

/* Starts to connect, or goes on with it. Each of the host's addresses has `patience`. */
enum dial_outcome gridfire_dial(struct dialer *dialer, micros patience,
                                char problem[SENTENCE_SIZE]);

/* When to call gridfire_dial again, unless the socket can be written before that. */
micros gridfire_dial_due(const struct dialer *dialer);

/* Closes the socket, so that the next gridfire_dial starts afresh. */
void gridfire_hang_up(struct dialer *dialer);

void gridfire_dialer_free(struct dialer *dialer);

#endif
