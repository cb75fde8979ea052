/* libgridfire: a client's connection to a Gridfire server.
 *
 *     struct gridfire *server = gridfire_new(NULL);
 *     const struct gridfire_reply *reply = gridfire_command(server, "NEW robots");
 *     puts(reply->status == GRIDFIRE_OK ? gridfire_get(reply, "id") : reply->sentence);
 *     gridfire_free(server);
 *
 * Build with `pkg-config --cflags --libs gridfire`. The library never prints, exits or raises a
 * signal, and has no global state but OpenSSL's. One thread at a time may use a connection or a
 * reader. */
#ifndef GRIDFIRE_H
#define GRIDFIRE_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#define GRIDFIRE_PRINTF __attribute__((format(printf, 2, 3)))
#else
#define GRIDFIRE_PRINTF
#endif

/* ---- Replies ---- */

enum gridfire_status {
    GRIDFIRE_OK,  /* The server answered OK. */
    GRIDFIRE_ERR, /* The server answered ERR, and so changed nothing. */
    /* The connection is ready, for the first time or again. The reply is the server's last while it
     * was set up. So if there was a game to take up, `word` is "resumed", with the keys of STATUS,
     * or else the code of the refusal. */
    GRIDFIRE_CONNECTED,
    /* The link broke or timed out, or an attempt to make it failed, and another attempt will
     * follow. All unanswered commands are forgotten, and each may or may not have run. */
    GRIDFIRE_LOST,
    /* The same, but for good: `reconnect` is off, the player has quit or was kicked, or the
     * server's certificate cannot be trusted. */
    GRIDFIRE_CLOSED,
    GRIDFIRE_DENIED,  /* The server refused the name and key. This too is for good. */
    GRIDFIRE_INVALID, /* An option or a command will not do, and nothing was sent. */
    GRIDFIRE_LINE     /* One line has come, in GRIDFIRE_RAW mode. */
};

/* A reply belongs to its connection or reader, and lasts until that is asked for the next one. No
 * string in it is NULL. If an ERR ended the connection, `word` and `line` are those of the ERR.
 *
 * Each byte of a control character has become a '?', so a server cannot send escape sequences to
 * a UTF-8 terminal. Only `text`, and the `line` of GRIDFIRE_RAW, are exactly as they came. */
struct gridfire_reply {
    enum gridfire_status status;
    const char *word;        /* The word of an OK, or the code of an ERR. */
    const char *sentence;    /* What was wrong. It is empty for an OK. */
    const char *line;        /* The whole OK or ERR line, without its ending. */
    const char *const *rows; /* The ROW lines that came before it, likewise. */
    size_t row_count;
    const char *text; /* All of these lines as they came, with their endings. */
    size_t text_length;
};

/* The `sentence` of a GRIDFIRE_LOST or GRIDFIRE_CLOSED that a late reply has brought about. */
#define GRIDFIRE_LATE_SENTENCE "the server does not answer"

/* The value of a key in the OK line, or in one of the rows. It is "" if there is no such key. */
const char *gridfire_get(const struct gridfire_reply *reply, const char *key);
const char *gridfire_row_get(const struct gridfire_reply *reply, size_t row, const char *key);

/* The same values as whole numbers. They are 0 for what is not one. */
long long gridfire_number(const struct gridfire_reply *reply, const char *key);
long long gridfire_row_number(const struct gridfire_reply *reply, size_t row, const char *key);

/* ---- A connection ---- */

enum gridfire_mode {
    GRIDFIRE_SCRIPT,
    GRIDFIRE_HUMAN, /* The `text` of a reply also has the '#' lines, with their pictures. */
    /* The library only connects. Send with gridfire_write; each line that comes is a reply of its
     * own, with only `line` and `text`, and nothing is timed. */
    GRIDFIRE_RAW
};

enum { GRIDFIRE_FOREVER = -1 };

enum gridfire_tls {
    GRIDFIRE_TLS_DEFAULT, /* On if there is a `tls_ca`, or if $GRIDFIRE_TLS is 1. */
    GRIDFIRE_TLS_ON,
    GRIDFIRE_TLS_OFF /* Whatever the environment says. */
};

/* What is left zero comes from the environment, or else has its default. Strings are copied. */
struct gridfire_options {
    const char *host;      /* $GRIDFIRE_HOST, or 127.0.0.1 */
    int port;              /* $GRIDFIRE_PORT, or 7510 */
    const char *unix_path; /* In place of those; $GRIDFIRE_UNIX, if they and TLS are left out. */
    const char *name;      /* $GRIDFIRE_NAME */
    const char *key;       /* $GRIDFIRE_KEY. If there is none, or it is "", there is no LOGIN. */
    int timeout_ms;        /* To connect, and for each reply; $GRIDFIRE_TIMEOUT seconds, or 10. */
    enum gridfire_mode mode;
    /* Whether to make a lost link again, at once and then after pauses of up to 2 s. The library
     * repeats the latest MODE, logs in, repeats the CONFIG lines that were accepted, and RESUMEs
     * the latest game. Only gridfire_insist sends any other command again. */
    bool reconnect;
    /* Whether to ask "are you there" when a reply has been awaited for a second, and to count three
     * more seconds of silence as a lost link. Use it with GRIDFIRE_FOREVER. */
    bool probe;
    /* With TLS the server's certificate must name `host`, and be trusted. No link is ever made
     * without it, also when one is made again. A Unix socket has no TLS. */
    enum gridfire_tls tls;
    /* A PEM file of the certificates to trust, which gridfire_new reads; $GRIDFIRE_TLS_CA, or else
     * the system's are trusted. */
    const char *tls_ca;
};

struct gridfire;

/* Makes a connection that is opened when it is first used. `options` may be NULL. Returns NULL only
 * if memory is short. */
struct gridfire *gridfire_new(const struct gridfire_options *options);

/* Closes it, without waiting for any reply. NULL is harmless. */
void gridfire_free(struct gridfire *connection);

/* Sets how long each reply may take from now on, counted from the reply before it. Use
 * GRIDFIRE_FOREVER for commands that wait for another player, and 0 for the options' timeout. A
 * reply that is late costs the link, as it would be taken for the reply to the next command. */
void gridfire_set_timeout(struct gridfire *connection, int milliseconds);

/* The id of the game that a new link takes up, or "". The library follows NEW, RESUME and STATUS.
 * Set it before connecting to start with that game, or set NULL to take up none. Setting returns
 * false for what cannot be an id. */
const char *gridfire_game(const struct gridfire *connection);
bool gridfire_set_game(struct gridfire *connection, const char *id);

/* Gives up the link, and with it a command that waits. The next reply is LOST or CLOSED, with `why`
 * as its sentence. */
void gridfire_drop(struct gridfire *connection, const char *why);

/* ---- Calls that wait. Only the last can return NULL. ---- */

/* Waits for the outcome of one attempt to connect, which is GRIDFIRE_CONNECTED if all is well. The
 * calls below connect by themselves, so this is for telling the two kinds of failure apart, and for
 * learning after GRIDFIRE_LOST how the game stands. */
const struct gridfire_reply *gridfire_connect(struct gridfire *connection);

/* Sends a command, formatted as by printf and with no line ending, and waits for the next reply. */
const struct gridfire_reply *gridfire_command(struct gridfire *connection, const char *format,
                                              ...) GRIDFIRE_PRINTF;

/* As gridfire_command, but it sends the command again after ERR busy or ERR storage, with a pause,
 * and after GRIDFIRE_LOST, which takes `reconnect`. It returns the tenth try's reply in any case.
 *
 * After a lost link the command may run twice, and a NEW then starts another game. So give a FIRE
 * its number, as in "FIRE B3 shot=7": one with none is not sent again then, and the reply is
 * GRIDFIRE_LOST. The reply is GRIDFIRE_INVALID if earlier commands are unanswered. */
const struct gridfire_reply *gridfire_insist(struct gridfire *connection, const char *format,
                                             ...) GRIDFIRE_PRINTF;

/* Waits for the reply to the oldest command that gridfire_send has queued. */
const struct gridfire_reply *gridfire_wait(struct gridfire *connection);

/* Waits for whatever gridfire_next would return. If nothing has come in time, it returns NULL, and
 * the link and its commands stay as they are. */
const struct gridfire_reply *gridfire_next_within(struct gridfire *connection, int milliseconds);

/* ---- Pipelines and event loops. These calls do not wait, except that the first step looks up the
 * host's name. The addresses that it finds serve for all later attempts. ---- */

/* Queues a command, which is sent once the connection is ready. So that each command gets exactly
 * one reply, it returns false for one that is blank or only a comment, or that has a control
 * character other than a tab, or the byte 255. */
bool gridfire_send(struct gridfire *connection, const char *format, ...) GRIDFIRE_PRINTF;

/* Queues any bytes, in GRIDFIRE_RAW mode only. */
bool gridfire_write(struct gridfire *connection, const char *bytes, size_t count);

/* Sends what it can of the queue now, which the next step would do anyway. */
void gridfire_flush(struct gridfire *connection);

/* How many commands have no reply yet, and how many bytes of them are still to be sent. */
size_t gridfire_unanswered(const struct gridfire *connection);
size_t gridfire_unsent(const struct gridfire *connection);

/* Whether the link is up and set up. */
bool gridfire_is_connected(const struct gridfire *connection);

/* What to wait for before the next step: that the descriptor can be read, or written if that is
 * wanted, or that so many milliseconds pass. Ask all three before each wait. The descriptor is -1
 * while there is none, and a new one may have the number of the last. The time may be
 * GRIDFIRE_FOREVER, as poll takes it. */
int gridfire_descriptor(const struct gridfire *connection);
bool gridfire_wants_write(const struct gridfire *connection);
int gridfire_step_due_ms(const struct gridfire *connection);

/* Connects, writes and reads as far as it can. Then call gridfire_next until that returns NULL. */
void gridfire_step(struct gridfire *connection);

/* The next whole reply or change of the link, or NULL if there is none yet. */
const struct gridfire_reply *gridfire_next(struct gridfire *connection);

/* ---- Reading replies from bytes, with no socket ---- */

enum { GRIDFIRE_LINE_LIMIT = 1024 * 1024, GRIDFIRE_REPLY_LIMIT = 16 * 1024 * 1024 };

struct gridfire_reader;

/* Returns NULL if memory is short. */
struct gridfire_reader *gridfire_reader_new(enum gridfire_mode mode);
void gridfire_reader_free(struct gridfire_reader *reader);

/* Adds bytes, which may be cut anywhere. */
void gridfire_reader_feed(struct gridfire_reader *reader, const char *bytes, size_t count);

/* The next whole reply, or NULL if there is none yet. After a line that no Gridfire server sends,
 * or beyond the limits above, it is GRIDFIRE_CLOSED from then on. */
const struct gridfire_reply *gridfire_reader_next(struct gridfire_reader *reader);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
