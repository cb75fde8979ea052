/* The players of --players: their names, their keys, and who is barred. */
#ifndef SERVER_ACCOUNTS_ACCOUNTS_H
#define SERVER_ACCOUNTS_ACCOUNTS_H

#include "protocol/wire/key.h"
#include "protocol/wire/refusal.h"

struct account {
    struct name name;
    char key[KEY_LIMIT]; /* padded with zeros; empty if only the data file knows the name */
    bool is_admin;
    int line; /* in the file */
};

/* Zeroed, it stands for a server with no players file. */
struct accounts {
    struct account *sorted; /* by name */
    size_t count;
    struct name *barred; /* they stay so while they are out of the file, too */
    size_t barred_count;
};

/* Sorts accounts as `sorted` has them. */
void accounts_sort(struct account *accounts, size_t count);

/* NULL if the name is not in the file. */
const struct account *accounts_find(const struct accounts *accounts, const struct name *name);

/* NULL for a wrong name and a wrong key alike. Its time does not depend on how near the key is. */
const struct account *accounts_check(const struct accounts *accounts, const struct name *name,
                                     struct text key);

/* Whether one who logged in to `before` could still do so with `now`, which may be NULL. */
bool account_has_same_key(const struct account *before, const struct account *now);

bool accounts_is_barred(const struct accounts *accounts, const struct name *name);

/* False if memory is short. */
bool accounts_set_barred(struct accounts *accounts, const struct name *name, bool barred);

void accounts_free(struct accounts *accounts);

#endif
