/* The stream inside TLS, at both ends: handshakes that go wrong, input that waits in OpenSSL, full
 * sockets, closes and held replies. Options and certificates are in shell/tls_test.sh. */
#include "clients/lib/gridfire.h"
#include "tests/support/daemon.h"

#include <fcntl.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <signal.h>
#include <sqlite3.h>
#include <sys/socket.h>
#include <unistd.h>

static char pair_path[256];
static int plain_port;
static SSL_CTX *trusting;

/* Writes a new certificate for 127.0.0.1, and its key, into one file. */
static void make_pair(void)
{
    EVP_PKEY *key = EVP_PKEY_Q_keygen(NULL, NULL, "ED25519");
    X509 *certificate = X509_new();
    X509_EXTENSION *host = X509V3_EXT_conf_nid(NULL, NULL, NID_subject_alt_name, "IP:127.0.0.1");
    X509_set_version(certificate, X509_VERSION_3);
    X509_gmtime_adj(X509_getm_notBefore(certificate), -3600);
    X509_gmtime_adj(X509_getm_notAfter(certificate), 3600);
    X509_set_pubkey(certificate, key);
    X509_add_ext(certificate, host, -1);
    REQUIRE(X509_sign(certificate, key, NULL) > 0);
    snprintf(pair_path, sizeof pair_path, "%s", scratch_path("pair.pem"));
    BIO *file = BIO_new_file(pair_path, "w");
    REQUIRE(PEM_write_bio_X509(file, certificate));
    REQUIRE(PEM_write_bio_PrivateKey(file, key, NULL, NULL, 0, NULL, NULL));
    BIO_free(file);
    X509_EXTENSION_free(host);
    X509_free(certificate);
    EVP_PKEY_free(key);
}

/* Afterwards the helpers of daemon.h connect to the TLS port. `option` may be NULL. */
static void start_tls_daemon(const char *option, const char *value)
{
    struct line_reader said = {0};
    make_pair();
    kill_daemon();
    REQUIRE(local_server_start_keeping_log(&gridfired, beside_this_program("../../gridfired"),
                                           (const char *const[]){"--tls-port", "0", "--tls-cert",
                                                                 pair_path, "--tls-key", pair_path,
                                                                 option, value, NULL},
                                           &said));
    plain_port = gridfired.address.port;
    for (uint64_t port = 0; port == 0;) {
        struct text line;
        if (!line_reader_next(&said, &line))
            REQUIRE(local_server_read_log(&gridfired, &said,
                                          clock_now() + PATIENCE_MILLISECONDS * MILLISECOND));
        else if (text_starts_with(text_take_until(&line, ':'), "listening for TLS") &&
                 text_to_number(line, &port))
            gridfired.address.port = (int)port;
    }
    line_reader_free(&said);
}

/* ---- A client that uses OpenSSL itself, and blocks ---- */

static SSL *shake_hands(struct link link)
{
    struct timeval patience = {PATIENCE_MILLISECONDS / 1000, 0};
    fcntl(link.socket, F_SETFL, 0);
    setsockopt(link.socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    SSL *ssl = SSL_new(trusting);
    SSL_set_fd(ssl, link.socket);
    assert_int_equal(SSL_connect(ssl), 1);
    return ssl;
}

static void say(SSL *ssl, const char *text)
{
    assert_int_equal(SSL_write(ssl, text, (int)strlen(text)), strlen(text));
}

static void say_often(SSL *ssl, const char *command, int times)
{
    struct buffer all = {0};
    for (int i = 0; i < times; i++)
        buffer_add(&all, command);
    assert_int_equal(SSL_write(ssl, all.bytes, (int)all.length), all.length);
    buffer_free(&all);
}

/* The next line that starts with OK or ERR, until the next call. */
static const char *hear(SSL *ssl)
{
    static char line[2048];
    do {
        size_t length = 0;
        do
            assert_int_equal(SSL_read(ssl, &line[length], 1), 1);
        while (line[length++] != '\n' && length < sizeof line);
        line[length - 1] = '\0';
    } while (line[0] != 'O' && line[0] != 'E');
    return line;
}

static void hang_up(SSL *ssl)
{
    close(SSL_get_fd(ssl));
    SSL_free(ssl);
}

static void expect_close_notify(SSL *ssl)
{
    char byte;
    assert_int_equal(SSL_get_error(ssl, SSL_read(ssl, &byte, 1)), SSL_ERROR_ZERO_RETURN);
    hang_up(ssl);
}

static struct gridfire *by_library(struct gridfire_options options)
{
    options.host = "127.0.0.1";
    options.port = gridfired.address.port;
    options.tls_ca = pair_path;
    options.timeout_ms = options.timeout_ms ? options.timeout_ms : PATIENCE_MILLISECONDS;
    return gridfire_new(&options);
}

/* ---- The server ---- */

TEST(a_record_that_is_larger_than_one_read_is_answered_with_no_more_input)
{
    start_tls_daemon(NULL, NULL);
    SSL *ssl = shake_hands(connect_raw());
    say_often(ssl, "PING\n", 3000);
    for (int i = 0; i < 3000; i++)
        assert_string_equal(hear(ssl), "OK pong");
    kill(gridfired.pid, SIGTERM);
    assert_starts(hear(ssl), "ERR shutdown");
    expect_close_notify(ssl);
    assert_int_equal(local_server_stop(&gridfired, 0), 0);
}

/* The server is stopped meanwhile, so that it finds the close right behind the commands. */
TEST(replies_still_come_after_either_kind_of_half_close)
{
    start_tls_daemon(NULL, NULL);
    for (int is_polite = 0; is_polite < 2; is_polite++) {
        SSL *ssl = shake_hands(connect_raw());
        kill(gridfired.pid, SIGSTOP);
        say(ssl, "PING\nNEW robots");
        assert_int_equal(is_polite ? SSL_shutdown(ssl) : shutdown(SSL_get_fd(ssl), SHUT_WR), 0);
        kill(gridfired.pid, SIGCONT);
        assert_string_equal(hear(ssl), "OK pong");
        assert_starts(hear(ssl), "OK new");
        expect_close_notify(ssl);
    }
    stop_daemon();
}

/* The replies are several times what the sockets hold, and are read a byte at a time. */
TEST(a_slow_reader_gets_every_reply_across_a_change_of_keys)
{
    start_tls_daemon(NULL, NULL);
    SSL *ssl = shake_hands(connect_raw());
    say_often(ssl, "HELP\n", 1000);
    REQUIRE(SSL_key_update(ssl, SSL_KEY_UPDATE_REQUESTED));
    say(ssl, "QUIT\n");
    for (int i = 0; i < 1000; i++)
        assert_starts(hear(ssl), "OK help");
    assert_starts(hear(ssl), "OK bye");
    expect_close_notify(ssl);
    stop_daemon();
}

TEST(an_unfinished_handshake_holds_up_nobody_and_counts_against_the_limit)
{
    start_tls_daemon("--max-connections", "3");
    struct link silent = connect_raw(), halting = connect_raw();
    send_literal(&halting, "\x16\x03\x01\x02");
    SSL *third = shake_hands(connect_raw());
    say(third, "PING\n");
    assert_string_equal(hear(third), "OK pong");
    SSL *fourth = shake_hands(connect_raw());
    assert_starts(hear(fourth), "ERR full");
    expect_close_notify(fourth);
    hang_up(third);
    link_close(&halting);
    stop_daemon();
    link_close(&silent);
}

/* Sends the first message of a handshake, and closes our side. */
static void say_only_hello(struct link link)
{
    SSL *ssl = SSL_new(trusting);
    SSL_set_bio(ssl, BIO_new(BIO_s_mem()), BIO_new_socket(link.socket, BIO_NOCLOSE));
    assert_int_equal(SSL_get_error(ssl, SSL_connect(ssl)), SSL_ERROR_WANT_READ);
    SSL_free(ssl);
    shutdown(link.socket, SHUT_WR);
}

/* The log tells in which order the server was done with them. */
TEST(the_handshakes_of_one_address_do_not_hold_up_that_of_another)
{
    enum { CROWD = 200 };
    start_tls_daemon("--verbose", NULL);
    struct link links[CROWD + 1];
    for (int i = 0; i <= CROWD; i++) {
        links[i] = connect_from(i < CROWD ? "127.0.0.1" : "127.0.0.2");
        await_log("connected from");
    }
    kill(gridfired.pid, SIGSTOP);
    for (int i = 0; i <= CROWD; i++)
        say_only_hello(links[i]);
    kill(gridfired.pid, SIGCONT);
    await_log("client 201: closed");
    for (int i = 0; i < CROWD * 3 / 4; i++)
        await_log(": closed");
    for (int i = 0; i <= CROWD; i++)
        link_close(&links[i]);
    stop_daemon();
}

/* Each sends seven eighths of a first message of 128 KiB, in records of 16 KiB. */
TEST(a_handshake_counts_against_the_limit_on_memory)
{
    enum { CROWD = 230 };
    static const char record[5 + 16 * 1024] = "\x16\x03\x01\x40\x00\x01\x02\x00\x00";
    start_tls_daemon("--max-connections", "260");
    struct link links[CROWD];
    for (int i = 0; i < CROWD; i++) {
        links[i] = connect_raw();
        for (int sent = 0; sent < 7; sent++)
            REQUIRE(send_bytes(&links[i], record, sizeof record));
    }
    await_log("connections hold all the memory that they may");
    SSL *newcomer = shake_hands(connect_raw());
    say(newcomer, "PING\n");
    assert_string_equal(hear(newcomer), "OK pong");
    hang_up(newcomer);
    for (int i = 0; i < CROWD; i++)
        link_close(&links[i]);
    stop_daemon();
}

TEST(a_handshake_times_out_and_plain_text_is_told_why)
{
    start_tls_daemon("--stall-timeout", "1");
    struct link silent = connect_raw(), halting = connect_raw(), plain = connect_raw();
    send_literal(&halting, "\x16\x03\x01\x02");
    send_literal(&plain, "PING\n");
    const char *told = read_to_end(&plain);
    assert_starts(told, "ERR denied this port speaks only TLS");
    assert_lacks(told, "pong");
    assert_starts(read_to_end(&silent), "ERR denied this port speaks only TLS");
    assert_string_equal(read_to_end(&halting), "");
    stop_daemon();
}

TEST(a_broken_stream_costs_only_its_own_connection)
{
    start_tls_daemon(NULL, NULL);
    SSL *bystander = shake_hands(connect_raw()), *broken = shake_hands(connect_raw());
    struct link garbled = connect_raw();
    send_literal(&garbled, "\x16\x03\x01\x00\x04\x07\x00\x00\x00");
    await_log("a TLS handshake failed: unexpected message");
    assert_int_equal(write(SSL_get_fd(broken), "PING\n", 5), 5);
    for (char bytes[256]; SSL_read(broken, bytes, sizeof bytes) > 0;)
        assert_int_equal(bytes[0], '#');
    say(bystander, "INFO\n");
    assert_string_equal(value_in(hear(bystander), "connections"), "1");
    hang_up(broken);
    hang_up(bystander);
    link_close(&garbled);
    stop_daemon();
}

TEST(a_held_reply_waits_for_its_commit)
{
    char path[256];
    snprintf(path, sizeof path, "%s", scratch_path("tls.db"));
    start_tls_daemon("--data", path);
    struct gridfire *server = by_library((struct gridfire_options){0});
    assert_string_equal(gridfire_command(server, "NEW robots")->word, "new");
    sqlite3 *database = NULL;
    sqlite3_open(path, &database);
    sqlite3_busy_timeout(database, PATIENCE_MILLISECONDS);
    assert_int_equal(sqlite3_exec(database, "BEGIN IMMEDIATE", NULL, NULL, NULL), SQLITE_OK);
    gridfire_send(server, "FIRE A1");
    gridfire_flush(server);
    await_log("cannot write");
    assert_null(gridfire_next_within(server, 0));
    sqlite3_close(database);
    assert_string_equal(gridfire_get(gridfire_wait(server), "cell"), "A1");
    gridfire_free(server);
    stop_daemon();
}

/* ---- The library ---- */

TEST(a_queue_that_overfills_the_socket_is_all_answered)
{
    start_tls_daemon(NULL, NULL);
    struct gridfire *server = by_library((struct gridfire_options){0});
    assert_int_equal(gridfire_connect(server)->status, GRIDFIRE_CONNECTED);
    setsockopt(gridfire_descriptor(server), SOL_SOCKET, SO_SNDBUF, &(int){4096}, sizeof(int));
    for (int i = 0; i < 1000; i++)
        gridfire_send(server, "PING #%500d", i);
    kill(gridfired.pid, SIGSTOP);
    gridfire_flush(server);
    REQUIRE(gridfire_unsent(server) > 0 && gridfire_wants_write(server));
    kill(gridfired.pid, SIGCONT);
    for (int i = 0; i < 1000; i++)
        assert_string_equal(gridfire_wait(server)->word, "pong");
    REQUIRE(gridfire_unsent(server) == 0 && !gridfire_wants_write(server));
    gridfire_free(server);
    stop_daemon();
}

TEST(a_lost_link_raises_no_signal_and_is_made_again_only_with_a_trusted_server)
{
    start_tls_daemon(NULL, NULL);
    struct gridfire *server = by_library((struct gridfire_options){.reconnect = true});
    assert_string_equal(gridfire_command(server, "NEW robots")->word, "new");
    signal(SIGPIPE, SIG_DFL);
    shutdown(gridfire_descriptor(server), SHUT_RDWR);
    assert_int_equal(gridfire_command(server, "PING")->status, GRIDFIRE_LOST);
    assert_string_equal(gridfire_connect(server)->word, "resumed");
    make_pair();
    kill(gridfired.pid, SIGHUP);
    await_log("read the certificate");
    assert_string_equal(gridfire_command(server, "PING")->word, "pong");
    gridfire_drop(server, "a test");
    assert_int_equal(gridfire_next(server)->status, GRIDFIRE_LOST);
    const struct gridfire_reply *reply = gridfire_connect(server);
    assert_int_equal(reply->status, GRIDFIRE_CLOSED);
    assert_contains(reply->sentence, "its certificate cannot be trusted");
    gridfire_free(server);
    signal(SIGPIPE, SIG_IGN);
    stop_daemon();
}

TEST(the_library_does_not_spin_on_a_silent_handshake_and_gives_it_up)
{
    start_tls_daemon(NULL, NULL);
    kill(gridfired.pid, SIGSTOP);
    struct gridfire *server = by_library((struct gridfire_options){.timeout_ms = 200});
    const struct gridfire_reply *reply = NULL;
    while (!reply && (gridfire_descriptor(server) < 0 || gridfire_wants_write(server)))
        reply = gridfire_next_within(server, 0);
    assert_null(reply);
    assert_contains(gridfire_connect(server)->sentence, "the TLS handshake timed out");
    gridfire_free(server);
    kill(gridfired.pid, SIGCONT);
    stop_daemon();
}

TEST(the_environment_turns_tls_on_unless_the_options_turn_it_off)
{
    start_tls_daemon(NULL, NULL);
    setenv("GRIDFIRE_TLS_CA", pair_path, 1);
    struct gridfire *secure =
        gridfire_new(&(struct gridfire_options){.port = gridfired.address.port});
    struct gridfire *plain =
        gridfire_new(&(struct gridfire_options){.port = plain_port, .tls = GRIDFIRE_TLS_OFF});
    unsetenv("GRIDFIRE_TLS_CA");
    assert_string_equal(gridfire_command(secure, "PING")->word, "pong");
    assert_string_equal(gridfire_command(plain, "PING")->word, "pong");
    gridfire_free(secure);
    gridfire_free(plain);
    stop_daemon();
}

int main(void)
{
    signal(SIGPIPE, SIG_IGN);
    trusting = SSL_CTX_new(TLS_client_method());
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_record_that_is_larger_than_one_read_is_answered_with_no_more_input),
        cmocka_unit_test(replies_still_come_after_either_kind_of_half_close),
        cmocka_unit_test(a_slow_reader_gets_every_reply_across_a_change_of_keys),
        cmocka_unit_test(an_unfinished_handshake_holds_up_nobody_and_counts_against_the_limit),
        cmocka_unit_test(the_handshakes_of_one_address_do_not_hold_up_that_of_another),
        cmocka_unit_test(a_handshake_counts_against_the_limit_on_memory),
        cmocka_unit_test(a_handshake_times_out_and_plain_text_is_told_why),
        cmocka_unit_test(a_broken_stream_costs_only_its_own_connection),
        cmocka_unit_test(a_held_reply_waits_for_its_commit),
        cmocka_unit_test(a_queue_that_overfills_the_socket_is_all_answered),
        cmocka_unit_test(a_lost_link_raises_no_signal_and_is_made_again_only_with_a_trusted_server),
        cmocka_unit_test(the_library_does_not_spin_on_a_silent_handshake_and_gives_it_up),
        cmocka_unit_test(the_environment_turns_tls_on_unless_the_options_turn_it_off),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    kill_daemon();
    SSL_CTX_free(trusting);
    return failures;
}
