#include "server/os/tls.h"

#include "server/os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <unistd.h>

/* One call of tls_receive decrypts no more records than this, however small they are. */
enum { RECORDS_AT_A_TIME = 64 };

/* The first of OpenSSL's errors is the cause, and the others are its callers'. */
static const char *take_reason(void)
{
    const char *reason = ERR_reason_error_string(ERR_peek_error());
    ERR_clear_error();
    return reason;
}

/* ---- The certificate and its key ---- */

static SSL_CTX *new_context(void)
{
    SSL_CTX *context = SSL_CTX_new(TLS_server_method());
    if (!context)
        return NULL;
    if (SSL_CTX_get_min_proto_version(context) < TLS1_2_VERSION)
        SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    /* ncat ends its input by closing its side of the socket, and still wants its replies. */
    SSL_CTX_set_options(context, SSL_OP_IGNORE_UNEXPECTED_EOF | SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_mode(context, SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER |
                                  SSL_MODE_RELEASE_BUFFERS);
    /* Otherwise a stream of records with no data in them would keep SSL_read from returning. */
    SSL_CTX_clear_mode(context, SSL_MODE_AUTO_RETRY);
    /* Connections last long, so resuming their sessions would save little. */
    SSL_CTX_set_options(context, SSL_OP_NO_TICKET);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_num_tickets(context, 0);
    /* With no passphrase at all, OpenSSL would stop the server to ask for one at the terminal. */
    SSL_CTX_set_default_passwd_cb_userdata(context, (void *)"");
    return context;
}

/* This and the next two return what is wrong, or NULL. A FIFO would hold up the server. */
static const char *check_file(const char *path, struct stat *status)
{
    int file = open(path, O_RDONLY | O_NONBLOCK);
    if (file < 0)
        return strerror(errno);
    bool is_regular = fstat(file, status) == 0 && S_ISREG(status->st_mode);
    close(file);
    return is_regular ? NULL : "it is not a regular file";
}

static const char *read_certificate(SSL_CTX *context, const char *path)
{
    const char *problem = check_file(path, &(struct stat){0});
    if (problem)
        return problem;
    if (SSL_CTX_use_certificate_chain_file(context, path) != 1)
        return ERR_GET_LIB(ERR_peek_error()) == ERR_LIB_SSL
                   ? take_reason() /* such as a key that is too short */
                   : "it holds no whole certificate in PEM form";
    if (X509_cmp_current_time(X509_get0_notAfter(SSL_CTX_get0_certificate(context))) < 0)
        return "the certificate has expired";
    return NULL;
}

static const char *read_key(SSL_CTX *context, const char *path)
{
    struct stat status = {0};
    const char *problem = check_file(path, &status);
    if (problem)
        return problem;
    if (SSL_CTX_use_PrivateKey_file(context, path, SSL_FILETYPE_PEM) != 1 &&
        ERR_GET_LIB(ERR_peek_last_error()) != ERR_LIB_X509)
        return "it holds no private key in PEM form, or one that needs a passphrase";
    if (SSL_CTX_check_private_key(context) != 1)
        return "it is not the key of the certificate";
    if (status.st_mode & S_IROTH)
        log_line(LEVEL_WARNING, "others can read the key in %s; run chmod 600 on it", path);
    return NULL;
}

struct tls_fault tls_identity_read(struct tls_identity *identity)
{
    SSL_CTX *context = new_context();
    struct tls_fault fault = {"--tls-cert", identity->certificate_path, "OpenSSL cannot start"};
    if (context)
        fault.reason = read_certificate(context, fault.path);
    if (!fault.reason)
        fault = (struct tls_fault){"--tls-key", identity->key_path,
                                   read_key(context, identity->key_path)};
    ERR_clear_error();
    SSL_CTX_free(fault.reason ? context : identity->context);
    if (!fault.reason)
        identity->context = context;
    return fault;
}

void tls_identity_free(struct tls_identity *identity)
{
    SSL_CTX_free(identity->context);
    identity->context = NULL;
}

/* ---- A connection ---- */

bool tls_open(struct tls_link *link, const struct tls_identity *identity, int socket)
{
    *link = (struct tls_link){.ssl = SSL_new(identity->context)};
    if (link->ssl && SSL_set_fd(link->ssl, socket) == 1)
        return true;
    tls_free(link);
    ERR_clear_error();
    return false;
}

void tls_free(struct tls_link *link)
{
    SSL_free(link->ssl);
    link->ssl = NULL;
}

uint64_t tls_bytes_read(const struct tls_link *link)
{
    return BIO_number_read(SSL_get_rbio(link->ssl));
}

static bool starts_with_something_else(const struct tls_link *link)
{
    unsigned char first;
    return tls_bytes_read(link) == 0 && recv(SSL_get_fd(link->ssl), &first, 1, MSG_PEEK) == 1 &&
           first != SSL3_RT_HANDSHAKE;
}

enum handshake tls_shake_hands(struct tls_link *link, const char **reason)
{
    if (starts_with_something_else(link))
        return HANDSHAKE_NOT_TLS;
    switch (SSL_get_error(link->ssl, SSL_accept(link->ssl))) {
    case SSL_ERROR_NONE:
        link->is_established = true;
        return HANDSHAKE_DONE;
    case SSL_ERROR_WANT_READ:
        return HANDSHAKE_NEEDS_READ;
    case SSL_ERROR_WANT_WRITE:
        return HANDSHAKE_NEEDS_WRITE;
    default:
        *reason = take_reason();
        return HANDSHAKE_FAILED;
    }
}

/* Returns why a call did not succeed. It leaves OpenSSL's queue of errors empty, or they would be
 * taken for those of the next connection. */
static int note_error(struct tls_link *link, int result)
{
    int error = SSL_get_error(link->ssl, result);
    link->has_failed |= error == SSL_ERROR_SSL || error == SSL_ERROR_SYSCALL;
    ERR_clear_error();
    return error;
}

static ssize_t nothing_moved(const struct tls_link *link)
{
    errno = link->has_failed ? ECONNRESET : EAGAIN;
    return -1;
}

ssize_t tls_receive(struct tls_link *link, char *bytes, size_t size)
{
    size_t total = 0;
    int error = SSL_ERROR_NONE;
    for (int i = 0; i < RECORDS_AT_A_TIME && total < size && !error && !link->has_failed; i++) {
        int count = SSL_read(link->ssl, bytes + total, (int)(size - total));
        if (count > 0)
            total += (size_t)count;
        else
            error = note_error(link, count);
    }
    bool is_closed = error == SSL_ERROR_ZERO_RETURN;
    link->receiving_needs_write = error == SSL_ERROR_WANT_WRITE;
    /* An end that comes behind data is told by the next call. */
    link->has_input = is_closed || link->has_failed || SSL_pending(link->ssl) > 0;
    return total > 0 || is_closed ? (ssize_t)total : nothing_moved(link);
}

ssize_t tls_send(struct tls_link *link, struct text bytes)
{
    size_t total = 0;
    int error = SSL_ERROR_NONE;
    while (total < bytes.length && !error && !link->has_failed) {
        int count = SSL_write(link->ssl, bytes.start + total, (int)(bytes.length - total));
        if (count > 0)
            total += (size_t)count;
        else
            error = note_error(link, count);
    }
    /* Once the client has closed its side, OpenSSL gives this name to a broken socket. */
    link->has_failed |= error == SSL_ERROR_ZERO_RETURN;
    link->sending_needs_read = error == SSL_ERROR_WANT_READ;
    return total > 0 ? (ssize_t)total : nothing_moved(link);
}

bool tls_finish(struct tls_link *link)
{
    int result = link->has_failed ? 0 : SSL_shutdown(link->ssl);
    return result >= 0 || note_error(link, result) != SSL_ERROR_WANT_WRITE;
}
