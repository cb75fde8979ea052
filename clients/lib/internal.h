/* What the library's files share. Its names start with gridfire_ too, as a static library cannot
 * hide them. */
#ifndef CLIENTS_LIB_INTERNAL_H
#define CLIENTS_LIB_INTERNAL_H

#include "clients/lib/gridfire.h"
#include "protocol/base/base.h"

#include <openssl/types.h>
#include <sys/types.h>

struct addrinfo;

enum { SENTENCE_SIZE = 512, REASON_SIZE = 200, READ_SIZE = 16 * 1024 };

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

struct tls {
    SSL_CTX *context; /* It is NULL for plain text. */
    SSL *ssl;         /* It is NULL until a socket has connected. */
    size_t sent;      /* How much has been sent of what OpenSSL has written. */
    bool has_failed;
};

struct dialer {
    char *host; /* Or else the path of a Unix socket. */
    int port;   /* It is 0 for a Unix socket. */
    struct addrinfo *addresses;
    const struct addrinfo *current;
    int socket; /* It is -1 when there is none. */
    micros deadline;
    struct tls tls;
};

enum dial_outcome {
    DIAL_DONE,
    DIAL_WAITING,
    DIAL_FAILED,
    DIAL_UNTRUSTED /* The certificate will not do, which another attempt would not change. */
};

/* Fills in what the options leave out. Returns what is wrong with them, or NULL. */
const char *gridfire_options_complete(struct gridfire_options *options);

/* Starts to connect, or goes on with it. Each of the host's addresses has `patience`, and so has a
 * TLS handshake. */
enum dial_outcome gridfire_dial(struct dialer *dialer, micros patience,
                                char problem[SENTENCE_SIZE]);

/* When to call gridfire_dial again, unless the socket is ready before that. */
micros gridfire_dial_due(const struct dialer *dialer);

/* Sends what it can, and returns how many of the bytes it has taken. After a failure that is all of
 * them: the failure is left for reading to find, along with the server's last words. */
size_t gridfire_transmit(struct dialer *dialer, struct text bytes);

/* Closes the socket, so that the next gridfire_dial starts afresh. */
void gridfire_hang_up(struct dialer *dialer);

void gridfire_dialer_free(struct dialer *dialer);

/* ---- tls.c ---- */

/* Reads the certificates to trust, from `ca_path` unless that is NULL. */
bool gridfire_tls_prepare(struct tls *tls, const char *ca_path, char problem[SENTENCE_SIZE]);

/* Starts the handshake on the dialer's connected socket, or goes on with it. */
enum dial_outcome gridfire_tls_shake_hands(struct dialer *dialer, char why[REASON_SIZE]);

/* As gridfire_transmit. The end of what it has taken may stay unsent until a later call. */
size_t gridfire_tls_send(struct tls *tls, struct text bytes);
size_t gridfire_tls_unsent(const struct tls *tls);

/* As recv, but a failure too is an end. */
ssize_t gridfire_tls_receive(struct tls *tls, char bytes[READ_SIZE]);

/* Call this before the socket is closed. Both are harmless without TLS. */
void gridfire_tls_hang_up(struct tls *tls);
void gridfire_tls_free(struct tls *tls);

#endif
