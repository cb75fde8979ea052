#include "server/accounts/accounts.h"

#include <search.h>
#include <stdlib.h>

/* For names, and for accounts, which start with theirs. */
static int by_name(const void *one, const void *other)
{
    return strcmp(((const struct name *)one)->text, ((const struct name *)other)->text);
}

void accounts_sort(struct account *accounts, size_t count)
{
    if (count > 0)
        qsort(accounts, count, sizeof *accounts, by_name);
}

const struct account *accounts_find(const struct accounts *accounts, const struct name *name)
{
    if (accounts->count == 0)
        return NULL;
    return bsearch(name, accounts->sorted, accounts->count, sizeof *accounts->sorted, by_name);
}

/* It looks at every byte, and `volatile` keeps the compiler from stopping early. */
static bool is_same_key(const char *one, const char *other)
{
    volatile unsigned char difference = 0;
    for (size_t i = 0; i < KEY_LIMIT; i++)
        difference |= (unsigned char)(one[i] ^ other[i]);
    return difference == 0;
}

const struct account *accounts_check(const struct accounts *accounts, const struct name *name,
                                     struct text key)
{
    static const struct account nobody;
    char padded[KEY_LIMIT] = {0};
    memcpy(padded, key.start, key.length < KEY_LIMIT ? key.length : KEY_LIMIT);
    const struct account *account = accounts_find(accounts, name);
    bool matches = is_same_key(padded, (account ? account : &nobody)->key);
    return matches && padded[0] != '\0' && key.length <= KEY_LIMIT ? account : NULL;
}

bool account_has_same_key(const struct account *before, const struct account *now)
{
    return now && is_same_key(before->key, now->key);
}

static struct name *find_barred(const struct accounts *accounts, const struct name *name)
{
    size_t count = accounts->barred_count;
    return count > 0 ? lfind(name, accounts->barred, &count, sizeof *name, by_name) : NULL;
}

bool accounts_is_barred(const struct accounts *accounts, const struct name *name)
{
    return find_barred(accounts, name) != NULL;
}

bool accounts_set_barred(struct accounts *accounts, const struct name *name, bool barred)
{
    struct name *found = find_barred(accounts, name);
    if (found && !barred)
        *found = accounts->barred[--accounts->barred_count];
    if (found || !barred)
        return true;
    struct name *longer = realloc(accounts->barred, (accounts->barred_count + 1) * sizeof *longer);
    if (!longer)
        return false;
    accounts->barred = longer;
    accounts->barred[accounts->barred_count++] = *name;
    return true;
}

void accounts_free(struct accounts *accounts)
{
    free(accounts->sorted);
    free(accounts->barred);
}
