#include "server/accounts/accounts.h"

#include <errno.h>
#include <fcntl.h>
#include <search.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Compares two names. It also compares accounts, since an account starts with its name. */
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

/* This looks at every byte, so that its time does not tell where the keys differ. `volatile` keeps
 * the compiler from stopping early. */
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

/* ---- The players file ---- */

/* The file is read on the event loop, so a longer one would hold up every game. */
enum { FILE_LIMIT = 1024 * 1024 };

#define FORM "; write NAME KEY, or NAME KEY admin"

/* Consumes a word, which is empty at a comment. A '#' starts a comment only at the start of a word,
 * since one inside a key must not cut the key short unnoticed. */
static struct text take_field(struct text *rest)
{
    struct text word = text_take_word(rest);
    if (text_peek(word) != '#')
        return word;
    text_skip(rest, rest->length);
    return *rest;
}

static bool is_one_of(struct text word, const char *words)
{
    for (struct text rest = text_of(words); rest.length > 0;) {
        if (text_is(word, text_quote(text_take_word(&rest)).text))
            return true;
    }
    return false;
}

/* Whether the line is a heading such as "Name Password", which a spreadsheet would leave there. */
static bool is_usual_heading(struct text first, struct text rest)
{
    static const char names[] = "name names player players user username login";
    static const char keys[] = "key keys password passwords";
    struct text second = take_field(&rest);
    return (is_one_of(first, names) && is_one_of(second, keys)) ||
           (is_one_of(first, keys) && is_one_of(second, names));
}

static bool is_capitalised_word(struct text word)
{
    char initial = text_peek(word);
    text_take_letters(&word);
    return word.length == 0 && initial != ascii_lower(initial);
}

/* Fills in the account from one line. Returns NULL, or what is wrong with the line. */
static const char *read_account(struct text name, struct text rest, struct account *account)
{
    struct text key = take_field(&rest);
    struct text role = take_field(&rest);
    if (memchr(name.start, ',', name.length) || memchr(name.start, ';', name.length) ||
        text_peek(name) == '"')
        return "only blanks or tabs may part the words, with no commas, semicolons or quotes" FORM;
    if (key.length == 0 || text_is(key, "admin"))
        return "the key is missing, or this is a heading to delete" FORM;
    if ((role.length > 0 && !text_is(role, "admin")) || take_field(&rest).length > 0)
        return "there is a word too many, or this is a heading to delete" FORM;
    /* This catches headings in languages that is_usual_heading does not know. */
    if (is_capitalised_word(name) && is_capitalised_word(key))
        return "two words with capitals may be a heading; if so, delete it, and if this is a "
               "player, write the name in lower case";
    if (!text_to_name(name, &account->name))
        return "the name must be 1 to 32 letters, digits, '_', '.' or '-', and start with neither "
               "'.' nor '-'";
    if (!key_is_well_formed(key))
        return "the key must be " KEY_FORM;
    memcpy(account->key, key.start, key.length);
    account->is_admin = role.length > 0;
    return NULL;
}

static void refuse_repeated_name(struct players_file *file)
{
    for (size_t i = 1; i < file->count && !file->problem; i++) {
        const struct account *pair = &file->sorted[i - 1];
        if (strcmp(pair[0].name.text, pair[1].name.text) != 0)
            continue;
        file->line = pair[0].line > pair[1].line ? pair[0].line : pair[1].line;
        file->problem = "this name is on an earlier line too; letter case does not count";
    }
}

struct players_file players_file_parse(struct text content)
{
    struct players_file file = {0};
    struct buffer accounts = {0};

    if (memchr(content.start, '\0', content.length))
        file.problem = NOT_UTF8_SENTENCE;
    while (content.length > 0 && !file.problem) {
        content = text_without_bom(content);
        struct text line = text_take_line(&content);

        struct text name = take_field(&line);
        struct account account = {.line = ++file.line};
        if (name.length > 0 && !is_usual_heading(name, line) &&
            !(file.problem = read_account(name, line, &account)))
            buffer_append(&accounts, (const char *)&account, sizeof account);
    }
    if (accounts.failed)
        file.problem = SHORT_OF_MEMORY;
    file.sorted = (struct account *)(void *)accounts.bytes;
    file.count = accounts.length / sizeof *file.sorted;
    accounts_sort(file.sorted, file.count);
    refuse_repeated_name(&file);
    return file;
}

static struct players_file read_open_file(int descriptor, const struct stat *status)
{
    if (!S_ISREG(status->st_mode))
        return (struct players_file){.problem = "it is not a regular file"};
    if (status->st_size > FILE_LIMIT)
        return (struct players_file){.problem = "it is over 1 MiB"};
    char *content = malloc((size_t)status->st_size + 1);
    ssize_t count = content ? read(descriptor, content, (size_t)status->st_size) : -1;
    struct players_file file = count < 0
                                   ? (struct players_file){.problem = strerror(errno)}
                                   : players_file_parse((struct text){content, (size_t)count});
    file.is_exposed = (status->st_mode & (S_IRGRP | S_IROTH)) != 0;
    free(content);
    return file;
}

struct players_file players_file_read(const char *path)
{
    struct stat status;
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct players_file file = descriptor >= 0 && fstat(descriptor, &status) == 0
                                   ? read_open_file(descriptor, &status)
                                   : (struct players_file){.problem = strerror(errno)};
    if (descriptor >= 0)
        close(descriptor);
    return file;
}

/* ---- Failed logins ---- */

/* The first two failures, which may be typing mistakes, are answered at once. After them the delay
 * doubles each time, up to 4 seconds. */
enum { FREE_FAILURES = 2, MOST_DOUBLINGS = 4 };

#define FIRST_DELAY (SECOND / 4)
#define FORGIVEN_AFTER (60 * SECOND)

micros login_failures_add(struct login_failures *failures, const struct name *name,
                          unsigned *on_connection, micros now)
{
    size_t place = name_hash(name) % COUNT_OF(failures->by_name);
    if (now - failures->by_name[place].latest > FORGIVEN_AFTER)
        failures->by_name[place].count = 0;
    failures->by_name[place].latest = now;
    unsigned count = ++failures->by_name[place].count;
    if (++*on_connection > count)
        count = *on_connection;
    if (count <= FREE_FAILURES)
        return 0;
    unsigned doublings = count - FREE_FAILURES - 1;
    return FIRST_DELAY * (1U << (doublings < MOST_DOUBLINGS ? doublings : MOST_DOUBLINGS));
}
