#include "server/accounts/players_file.h"

#include "protocol/base/buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* It is read on the loop, which a longer one would hold up. */
enum { FILE_LIMIT = 1024 * 1024 };

#define FORM "; write NAME KEY, or NAME KEY admin"
#define ALLOW_ANY_KEY "# allow any key"

enum { SHORTEST_PLAIN_KEY = 16, MADE_KEY_LENGTH = 26 };

/* A '#' starts a comment only where it starts a word: it must not cut a key short unnoticed. */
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

static bool is_usual_heading(struct text first, struct text rest)
{
    return is_one_of(first, "name names player players user username login") &&
           is_one_of(take_field(&rest), "key keys password passwords");
}

static size_t count_among(struct text text, const char *characters)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += strchr(characters, text.start[i]) != NULL;
    return count;
}

/* No list has every heading in every language, so the key has to show that it is not one. A few of
 * the keys that `gridfire keys` makes have no digit. */
static bool is_plainly_a_key(struct text key)
{
    return (key.length >= SHORTEST_PLAIN_KEY && count_among(key, "0123456789") > 0) ||
           (key.length == MADE_KEY_LENGTH &&
            count_among(key, "abcdefghjkmnpqrstvwxyz") == MADE_KEY_LENGTH);
}

/* Returns the problem, or NULL. */
static const char *read_account(struct text name, struct text rest, bool allows_any_key,
                                struct account *account)
{
    struct text key = take_field(&rest);
    struct text role = take_field(&rest);
    if (count_among(name, ",;\"") > 0)
        return "only blanks or tabs may part the words, with no commas, semicolons or quotes" FORM;
    if (key.length == 0 || text_is(key, "admin"))
        return "the key is missing, or this is a heading to delete" FORM;
    if ((role.length > 0 && !text_is(role, "admin")) || take_field(&rest).length > 0)
        return "there is a word too many, or this is a heading to delete" FORM;
    if (!allows_any_key && !is_plainly_a_key(key))
        return "this may be a heading or a title, as its second word is not a key of 16 or more "
               "characters with a digit; if so, delete it, and keep the columns in the order NAME "
               "KEY [admin]; if it is a player, put the line '" ALLOW_ANY_KEY "' above it";
    if (!text_to_name(name, &account->name))
        return "the name must be 1 to 32 letters, digits, '_', '.' or '-', and start with neither "
               "'.' nor '-'";
    if (!key_is_well_formed(key))
        return "the key must be " KEY_FORM;
    memcpy(account->key, key.start, key.length);
    account->is_admin = role.length > 0;
    return NULL;
}

static void find_twins(struct players_file *file)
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
    bool allows_any_key = false;
    if (memchr(content.start, '\0', content.length))
        file.problem = UTF16_SENTENCE;
    while (content.length > 0 && !file.problem) {
        text_skip_byte_order_mark(&content);
        struct text line = text_take_line(&content);
        allows_any_key |= text_is(text_trim(line), ALLOW_ANY_KEY);
        struct text name = take_field(&line);
        struct account account = {.line = ++file.line};
        if (name.length > 0 && !is_usual_heading(name, line) &&
            !(file.problem = read_account(name, line, allows_any_key, &account)))
            buffer_append(&accounts, (const char *)&account, sizeof account);
    }
    if (accounts.failed)
        file.problem = SHORT_OF_MEMORY;
    file.sorted = (struct account *)(void *)accounts.bytes;
    file.count = accounts.length / sizeof *file.sorted;
    accounts_sort(file.sorted, file.count);
    find_twins(&file);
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
