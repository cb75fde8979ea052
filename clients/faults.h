/* The faults of `gridfire with --faults`. faults.c decides what each command meets, with no socket
 * or clock, and fault_proxy.c does that between the clients and the server. */
#ifndef CLIENTS_FAULTS_H
#define CLIENTS_FAULTS_H

#include "clients/common/address.h"
#include "protocol/games/rng.h"
#include "protocol/wire/wire.h"

/* ---- faults.c ---- */

enum fault { FAULT_SPLIT, FAULT_MERGE, FAULT_DELAY, FAULT_DROP, FAULT_BUSY, FAULT_EXTRA };
enum { FAULT_COUNT = FAULT_EXTRA + 1, TRACK_LIMIT = 4096 };

/* The forms of `busy` and `drop`, after which a client must do more than read on. */
enum setback { NO_SETBACK, REFUSE_BUSY, REFUSE_STORAGE, DROP_BEFORE, DROP_AFTER, DROP_MIDWAY };

/* What one command meets. A time of 0 means that it does not meet that fault. */
struct fate {
    struct quote command; /* This is safe to show. */
    enum setback setback;
    micros delay;     /* The reply is this late. */
    micros hold;      /* It waits this long for the next reply to join it. */
    micros split;     /* Its pieces are this far apart. */
    bool is_shredded; /* It is cut near both ends as well. */
    bool has_extras;
    struct dice dice; /* These choose the places of cuts, and the extra keys. */
};

/* The faults of one verb in one game. As each has its own dice, neither other games nor the
 * moments at which a client connects make any difference to them. */
struct track {
    uint64_t key;
    struct dice dice;
    int commands, setbacks;
    int calm; /* So many commands pass before the next setback. */
};

/* What the replies have told of a connection's game. Both start zeroed. */
struct game_seen {
    uint64_t key; /* It is 0 if there is no game. */
    bool is_over;
};

struct fault_event {
    enum fault fault;
    enum setback setback;
    struct quote command;
};

struct faults {
    bool wanted[FAULT_COUNT];
    uint64_t seed;
    struct track tracks[TRACK_LIMIT]; /* Past the limit, a new one replaces the oldest. */
    size_t tracks_ever;
    uint64_t counts[FAULT_COUNT];
    struct fault_event last, last_setback;
    bool has_got_over_setback; /* A command other than a chore has been played since. */
};

/* Adds the faults of a comma-separated list, or exits with a message that names them all. */
void faults_choose(struct faults *faults, const char *list);

/* `command` has no comment or ending. It is empty for a line that the server cannot even read. */
struct fate faults_decide(struct faults *faults, const struct game_seen *game, struct text command);

void game_seen_update(struct game_seen *game, struct text reply);

/* Counts a fault that has happened. */
void faults_note(struct faults *faults, enum fault fault, const struct fate *fate);

/* Says on stderr which faults there were, and how to repeat them, if the command has failed. So it
 * does for one that seems to have given up, as a client of Node.js does with 0 when its link ends.
 */
void faults_report(const struct faults *faults, bool has_failed);

/* ---- fault_proxy.c ---- */

struct fault_proxy;

/* Listens at the host and port of `front`, and fills in the port if that is 0. If `front` has a
 * Unix socket, it listens there too. Returns NULL after a message if it cannot. */
struct fault_proxy *fault_proxy_open(struct faults *faults, struct address *front, int server_port);

/* Serves until fault_proxy_stop is called from another thread. It suits pthread_create. */
void *fault_proxy_run(void *proxy);
void fault_proxy_stop(struct fault_proxy *proxy);

/* Closes all its connections, and frees it. */
void fault_proxy_close(struct fault_proxy *proxy);

#endif
