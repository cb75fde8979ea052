/* The client's side of TLS. OpenSSL reads the socket itself, but writes into memory, from where its
 * bytes are sent here. Its own writes could raise SIGPIPE, and this way it never has to wait. */
#include "clients/lib/internal.h"

#include <errno.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <stdio.h>
#include <sys/socket.h>

_Static_assert(READ_SIZE >= SSL3_RT_MAX_PLAIN_LENGTH,
               "the rest of a record would stay in OpenSSL, where no poll shows it");

static bool trust(SSL_CTX *context, const char *ca_path, char problem[SENTENCE_SIZE])
{
    if (ca_path ? SSL_CTX_load_verify_file(context, ca_path)
                : SSL_CTX_set_default_verify_paths(context))
        return true;
    unsigned long error = ERR_peek_error();
    snprintf(problem, SENTENCE_SIZE, "cannot read the certificates in %s: %s",
             ca_path ? ca_path : "the system's store",
             ERR_SYSTEM_ERROR(error) ? strerror(ERR_GET_REASON(error))
                                     : "it holds no whole certificate in PEM form");
    return false;
}

bool gridfire_tls_prepare(struct tls *tls, const char *ca_path, char problem[SENTENCE_SIZE])
{
    ERR_clear_error();
    SSL_CTX *context = tls->context = SSL_CTX_new(TLS_client_method());
    if (!context) {
        snprintf(problem, SENTENCE_SIZE, "OpenSSL cannot start");
        return false;
    }
    if (SSL_CTX_get_min_proto_version(context) < TLS1_2_VERSION)
        SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION);
    /* Otherwise a stream of records with no data in them would keep SSL_read from returning. */
    SSL_CTX_clear_mode(context, SSL_MODE_AUTO_RETRY);
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);
    /* The file may hold the server's own certificate, whoever has signed that. */
    if (ca_path)
        X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context), X509_V_FLAG_PARTIAL_CHAIN);
    bool is_ready = trust(context, ca_path, problem);
    ERR_clear_error();
    return is_ready;
}

/* ---- Sending ---- */

size_t gridfire_tls_unsent(const struct tls *tls)
{
    return tls->ssl ? BIO_ctrl_pending(SSL_get_wbio(tls->ssl)) - tls->sent : 0;
}

/* Sends what OpenSSL has written, and returns whether all is gone. As with plain text, a failure is
 * left for reading to find. */
static bool push(struct tls *tls)
{
    BIO *out = SSL_get_wbio(tls->ssl);
    char *bytes = NULL;
    size_t length = (size_t)BIO_get_mem_data(out, &bytes);
    if (length == 0)
        return true;
    ssize_t count =
        send(SSL_get_rfd(tls->ssl), bytes + tls->sent, length - tls->sent, MSG_NOSIGNAL);
    if (count < 0 && (errno == EAGAIN || errno == EINTR))
        return false;
    tls->sent = count < 0 ? length : tls->sent + (size_t)count;
    if (tls->sent < length)
        return false;
    (void)BIO_reset(out);
    tls->sent = 0;
    return true;
}

size_t gridfire_tls_send(struct tls *tls, struct text bytes)
{
    size_t taken = 0;
    ERR_clear_error();
    while (push(tls) && taken < bytes.length) {
        size_t rest = bytes.length - taken;
        int size = rest < SSL3_RT_MAX_PLAIN_LENGTH ? (int)rest : SSL3_RT_MAX_PLAIN_LENGTH;
        int count = tls->has_failed ? -1 : SSL_write(tls->ssl, bytes.start + taken, size);
        if (count <= 0) {
            /* The server has not seen this go wrong, so reading is made to find an end. */
            tls->has_failed = true;
            shutdown(SSL_get_rfd(tls->ssl), SHUT_RDWR);
            ERR_clear_error();
            return bytes.length;
        }
        taken += (size_t)count;
    }
    return taken;
}

/* ---- The handshake ---- */

/* An address must be in the certificate as an address, and only a name is told to the server. */
static bool expect_host(SSL *ssl, char *host)
{
    SSL_set_hostflags(ssl, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    return X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), host) ||
           (SSL_set1_host(ssl, host) && SSL_set_tlsext_host_name(ssl, host));
}

static bool begin(struct dialer *dialer)
{
    SSL *ssl = SSL_new(dialer->tls.context);
    if (ssl)
        SSL_set_bio(ssl, BIO_new_socket(dialer->socket, BIO_NOCLOSE), BIO_new(BIO_s_mem()));
    bool is_ready = ssl && SSL_get_rbio(ssl) && SSL_get_wbio(ssl) && expect_host(ssl, dialer->host);
    if (is_ready)
        dialer->tls.ssl = ssl;
    else
        SSL_free(ssl);
    return is_ready;
}

static const char *advice_for(long verdict)
{
    switch (verdict) {
    case X509_V_ERR_HOSTNAME_MISMATCH:
    case X509_V_ERR_IP_ADDRESS_MISMATCH:
        return "; use a host that the certificate names";
    case X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT:
    case X509_V_ERR_SELF_SIGNED_CERT_IN_CHAIN:
    case X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY:
        return "; get the server's present certificate from whoever runs it, for --tls-ca FILE";
    default:
        return "";
    }
}

static void describe_failure(const SSL *ssl, char why[REASON_SIZE])
{
    long verdict = SSL_get_verify_result(ssl);
    unsigned long error = ERR_peek_error();
    const char *reason = ERR_reason_error_string(error);
    if (verdict != X509_V_OK)
        snprintf(why, REASON_SIZE, "its certificate cannot be trusted: %s%s",
                 X509_verify_cert_error_string(verdict), advice_for(verdict));
    else if (ERR_GET_REASON(error) == SSL_R_WRONG_VERSION_NUMBER)
        snprintf(why, REASON_SIZE, "that port does not speak TLS; give the server's --tls-port");
    else if (!reason || ERR_GET_REASON(error) == SSL_R_UNEXPECTED_EOF_WHILE_READING)
        snprintf(why, REASON_SIZE, "it closed the connection during the TLS handshake");
    else
        snprintf(why, REASON_SIZE, "the TLS handshake failed: %s", reason);
}

enum dial_outcome gridfire_tls_shake_hands(struct dialer *dialer, char why[REASON_SIZE])
{
    struct tls *tls = &dialer->tls;
    if (!tls->ssl && !begin(dialer)) {
        snprintf(why, REASON_SIZE, "OpenSSL cannot start a handshake");
        ERR_clear_error();
        return DIAL_FAILED;
    }
    ERR_clear_error();
    int error = SSL_get_error(tls->ssl, SSL_connect(tls->ssl));
    push(tls);
    if (error == SSL_ERROR_NONE || error == SSL_ERROR_WANT_READ)
        return error == SSL_ERROR_NONE ? DIAL_DONE : DIAL_WAITING;
    tls->has_failed = true;
    describe_failure(tls->ssl, why);
    ERR_clear_error();
    return SSL_get_verify_result(tls->ssl) == X509_V_OK ? DIAL_FAILED : DIAL_UNTRUSTED;
}

/* ---- Receiving and closing ---- */

ssize_t gridfire_tls_receive(struct tls *tls, char bytes[READ_SIZE])
{
    if (tls->has_failed)
        return 0;
    ERR_clear_error();
    int count = SSL_read(tls->ssl, bytes, READ_SIZE);
    if (count > 0)
        return count;
    int error = SSL_get_error(tls->ssl, count);
    tls->has_failed = error != SSL_ERROR_WANT_READ && error != SSL_ERROR_ZERO_RETURN;
    ERR_clear_error();
    errno = EAGAIN;
    return error == SSL_ERROR_WANT_READ ? -1 : 0;
}

void gridfire_tls_hang_up(struct tls *tls)
{
    if (!tls->ssl)
        return;
    if (!tls->has_failed && SSL_is_init_finished(tls->ssl) && SSL_shutdown(tls->ssl) >= 0)
        push(tls);
    SSL_free(tls->ssl);
    ERR_clear_error();
    *tls = (struct tls){.context = tls->context};
}

void gridfire_tls_free(struct tls *tls)
{
    SSL_CTX_free(tls->context);
}
