/* The players of --players: the file that lists their names and keys, who is barred, and how long a
 * failed LOGIN waits for its answer. */
#ifndef SERVER_ACCOUNTS_ACCOUNTS_H
#define SERVER_ACCOUNTS_ACCOUNTS_H

#include "protocol/base/base.h"
#include "protocol/wire/wire.h"

struct account {
    struct name name;
    char key[KEY_LIMIT]; /* padded with zeros; empty if only the data file knows the name */
    bool is_admin;
    int line; /* in the file */
};

/* A zeroed struct stands for a server with no players file. */
struct accounts {
    struct account *sorted; /* by name */
    size_t count;
    struct name *barred; /* A name stays barred even while it is out of the file. */
    size_t barred_count;
};

/* Sorts accounts by name, as `sorted` needs them. */
void accounts_sort(struct account *accounts, size_t count);

/* Returns the account of that name, or NULL if there is none. */
const struct account *accounts_find(const struct accounts *accounts, const struct name *name);

/* Returns the account if the key is right, and NULL for a wrong name and a wrong key alike. The
 * time that it takes does not tell how much of the key was right. */
const struct account *accounts_check(const struct accounts *accounts, const struct name *name,
                                     struct text key);

/* Whether the key of `before` also opens `now`, which may be NULL. It tells who may stay logged in
 * when the file has been read again. */
bool account_has_same_key(const struct account *before, const struct account *now);

bool accounts_is_barred(const struct accounts *accounts, const struct name *name);

/* Bars a name, or lets it in again. Returns false if memory is short. */
bool accounts_set_barred(struct accounts *accounts, const struct name *name, bool barred);

void accounts_free(struct accounts *accounts);

/* ---- The players file, which has a line for each player: NAME KEY [admin] ---- */

struct players_file {
    struct account *sorted; /* The caller frees this, even if there is a problem. */
    size_t count;
    bool is_exposed;     /* Users other than its owner can read the file. */
    int line;            /* of the problem; 0 if that is with the whole file */
    const char *problem; /* NULL if there is none. It quotes nothing, as any word may be a key. */
};

/* Parses the text of a players file, and stops at the first problem. */
struct players_file players_file_parse(struct text content);

/* Reads and parses the file. It never waits, even if `path` is a FIFO. */
struct players_file players_file_read(const char *path);

/* ---- Failed logins ---- */

/* Recent failures, by the name that was tried. Names share these slots by their hash, so that
 * made-up names cost no memory. It starts zeroed. */
struct login_failures {
    struct {
        unsigned count;
        micros latest;
    } by_name[256];
};

/* Counts a failed LOGIN, and returns how long its answer should wait. It counts against the
 * connection, in `*on_connection`, and against the name, so that connecting again does not help. A
 * right key never waits, or anyone could lock a player out. */
micros login_failures_add(struct login_failures *failures, const struct name *name,
                          unsigned *on_connection, micros now);

#endif
