/* The server's side of TLS, on non-blocking sockets. Only tls.c calls OpenSSL, which writes with
 * write(2), so the process must ignore SIGPIPE. */
#ifndef SERVER_OS_TLS_H
#define SERVER_OS_TLS_H

#include "protocol/base/base.h"

#include <openssl/types.h>
#include <sys/types.h>

/* The certificate and key that new connections are shown. */
struct tls_identity {
    const char *certificate_path;
    const char *key_path;
    SSL_CTX *context; /* NULL until the files have been read */
};

struct tls_fault {
    const char *option; /* "--tls-cert" or "--tls-key" */
    const char *path;
    const char *reason; /* NULL if there is no fault */
};

/* Reads both files. After a fault the identity is as it was. Connections that have begun are never
 * affected. */
struct tls_fault tls_identity_read(struct tls_identity *identity);

void tls_identity_free(struct tls_identity *identity);

/* One connection's TLS. */
struct tls_link {
    SSL *ssl;
    bool is_established; /* The handshake is over. */
    bool has_failed;
    /* tls_receive has something to tell that has left the socket, so no poll will show it. */
    bool has_input;
    bool receiving_needs_write; /* The last tls_receive waits until the socket can be written. */
    bool sending_needs_read;    /* The last tls_send waits until the socket can be read. */
};

/* Returns false if memory is short. The socket stays the caller's to close. */
bool tls_open(struct tls_link *link, const struct tls_identity *identity, int socket);
void tls_free(struct tls_link *link);

enum handshake {
    HANDSHAKE_DONE,
    HANDSHAKE_NEEDS_READ,
    HANDSHAKE_NEEDS_WRITE,
    HANDSHAKE_NOT_TLS, /* The client sent something else, of which nothing has been read. */
    HANDSHAKE_FAILED,
};

/* Takes the handshake as far as it can go. After a failure `reason` says why, or is NULL if the
 * client only left. */
enum handshake tls_shake_hands(struct tls_link *link, const char **reason);

/* How much has been read from the socket. OpenSSL keeps a handshake in memory until it is over. */
uint64_t tls_bytes_read(const struct tls_link *link);

/* These answer as recv and send do, errno included. What tls_send did not take must be offered
 * again, though it may have moved and grown. */
ssize_t tls_receive(struct tls_link *link, char *bytes, size_t size);
ssize_t tls_send(struct tls_link *link, struct text bytes);

/* Tells the client that nothing more will come. Returns false if that has to be tried again once
 * the socket can be written. */
bool tls_finish(struct tls_link *link);

#endif
