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

/* Two of these words make a heading, in either order. */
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

/* Returns the problem, or NULL. */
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
    /* No list has the headings of every language. */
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

    if (memchr(content.start, '\0', content.length))
        file.problem = UTF16_SENTENCE;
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
