/* Which files are a bot: finding its folder, listing it and hashing it. */
#include "clients/common/printable.h"
#include "clients/host/internal.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { BLOCK_SIZE = 1 << 16, PAGE_SIZE_OF_COPY = 4096, OPEN_FOLDERS = 32 };

/* What tools keep in a folder for their own sake. */
static const char *const caches[] = {"__pycache__", ".*_cache", ".cache", ".git",
                                     ".hg",         ".svn",     ".idea",  ".vscode",
                                     ".DS_Store",   ".*.sw?",   "*~"};

const char *const system_folders[] = {"/usr", "/etc",   "/opt",   "/bin",    "/sbin",
                                      "/lib", "/lib32", "/lib64", "/libx32", NULL};

void host_refuse(const char *format, ...)
{
    char message[2 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    printable_warn("%s", message);
    exit(EXIT_USAGE);
}

void setup_refuse(struct bot_setup *setup, const char *format, ...)
{
    char message[2 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (!setup->fails_alone)
        host_refuse("%s", message);
    if (setup->fault[0] == '\0')
        printable_copy(setup->fault, sizeof setup->fault, text_of(message));
}

/* ---- Paths ---- */

struct file_path path_format(const char *format, ...)
{
    struct file_path path;
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(path.text, sizeof path.text, format, arguments) >= (int)sizeof path.text)
        path.text[0] = '\0';
    va_end(arguments);
    return path;
}

static const char *last_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

struct file_path path_parent(const char *path)
{
    int length = (int)(last_name(path) - path) - 1;
    return length > 0 ? path_format("%.*s", length, path) : (struct file_path){"/"};
}

/* The absolute form of `path`, as seen from the real path `base`. A leading ".." climbs from there.
 * Links and any later ".." are kept, so that the path works in the sandbox as it was typed. */
static struct file_path path_from(const char *base, const char *path)
{
    struct file_path whole = path_format("%s", path[0] == '/' ? "/" : base);
    bool is_real = true;
    for (struct text rest = text_of(path); rest.length > 0;) {
        struct text name = text_take_until(&rest, '/');
        if (name.length == 0 || text_is(name, "."))
            continue;
        is_real &= text_is(name, "..");
        whole = is_real ? path_parent(whole.text)
                        : path_format("%s/%.*s", strcmp(whole.text, "/") == 0 ? "" : whole.text,
                                      TEXT_ARGUMENTS(name));
    }
    return whole;
}

static struct file_path path_absolute(const char *path)
{
    struct file_path current = {""};
    if (path[0] != '/' && !getcwd(current.text, sizeof current.text))
        err(EXIT_USAGE, "cannot find the current folder");
    return path_from(current.text, path);
}

struct file_path path_real(const char *path)
{
    struct file_path real;
    struct file_path whole = path_absolute(path);
    if (realpath(whole.text, real.text))
        return real;
    real = path_real(path_parent(whole.text).text);
    return path_absolute(path_format("%s/%s", real.text, last_name(whole.text)).text);
}

bool path_lies_in(const char *path, const char *folder)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '\0' || path[length] == '/');
}

bool path_lies_in_any(const char *path, const struct strings *folders)
{
    for (int i = 0; i < folders->count; i++) {
        if (path_lies_in(path, folders->items[i]))
            return true;
    }
    return false;
}

bool path_is_in_system(const char *path)
{
    for (const char *const *folder = system_folders; *folder; folder++) {
        if (path_lies_in(path, *folder))
            return true;
    }
    return false;
}

/* The mode of what the path leads to, or 0. */
static mode_t mode_of(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 ? file.st_mode : 0;
}

static char *copy_of(const char *string)
{
    char *copy = strdup(string);
    if (!copy)
        err(EXIT_USAGE, "cannot hold a path");
    return copy;
}

void strings_add(struct strings *list, const char *string)
{
    char **items = realloc(list->items, ((size_t)list->count + 1) * sizeof *items);
    if (!items)
        err(EXIT_USAGE, "cannot hold a path");
    list->items = items;
    items[list->count++] = copy_of(string);
}

bool strings_have(const struct strings *list, const char *string)
{
    for (int i = 0; i < list->count; i++) {
        if (strcmp(list->items[i], string) == 0)
            return true;
    }
    return false;
}

void strings_free(struct strings *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (struct strings){0};
}

/* ---- The words of a command ---- */

static bool comes_next(struct text rest, const char *bytes)
{
    return text_peek(rest) != '\0' && strchr(bytes, text_peek(rest));
}

/* Takes a word as the shell would, but expands nothing except "~/". */
static struct file_path take_word(struct text *rest)
{
    const char *home = text_starts_with(*rest, "~/") ? getenv("HOME") : NULL;
    struct file_path word = path_format("%s", home && text_take(rest, '~') ? home : "");
    size_t length = strlen(word.text);
    for (char quote = '\0'; rest->length > 0 && (quote || !comes_next(*rest, " \t\n;&|()<>"));) {
        char byte = text_peek(*rest);
        text_skip(rest, 1);
        if (quote ? byte == quote : byte == '\'' || byte == '"') {
            quote = quote ? '\0' : byte;
            continue;
        }
        if (byte == '\\' && quote != '\'' && (quote ? comes_next(*rest, "\"\\$`") : rest->length)) {
            byte = text_peek(*rest);
            text_skip(rest, 1);
        }
        if (length + 1 < sizeof word.text)
            word.text[length++] = byte;
    }
    word.text[length] = '\0';
    return word;
}

/* The path of a file is one word, whatever is in it. What output is sent to is left out. */
static struct strings words_of(const char *command)
{
    struct strings words = {0};
    if (S_ISREG(mode_of(command))) {
        strings_add(&words, command);
        return words;
    }
    for (struct text rest = text_of(command); rest.length > 0;) {
        bool is_output = false;
        for (; comes_next(rest, " \t\n;&|()<>"); text_skip(&rest, 1))
            is_output |= text_peek(rest) == '>';
        struct file_path word = take_word(&rest);
        if (!is_output && word.text[0] != '\0' && !comes_next(rest, "<>"))
            strings_add(&words, word.text);
    }
    return words;
}

/* ---- Finding the folder ---- */

/* A home folder, one above it, a system folder or a temporary one holds much that is no part of any
 * bot. */
static bool is_for_everything(const char *folder)
{
    struct file_path real = path_real(folder);
    struct file_path above = path_parent(real.text);
    const char *home = getenv("HOME");
    return (home && home[0] == '/' && path_lies_in(path_real(home).text, real.text)) ||
           strcmp(above.text, "/home") == 0 || strcmp(above.text, "/Users") == 0 ||
           strcmp(real.text, "/root") == 0 || strcmp(real.text, "/home") == 0 ||
           strcmp(real.text, "/") == 0 ||
           (strcmp(above.text, "/") == 0 && path_is_in_system(real.text)) ||
           (mode_of(real.text) & S_ISVTX) != 0;
}

static struct file_path find_on_path(const char *name)
{
    const char *list = getenv("PATH");
    for (struct text rest = text_of(list ? list : ""); rest.length > 0;) {
        struct text entry = text_take_until(&rest, ':');
        struct file_path path = path_format("%.*s/%s", (int)entry.length, entry.start, name);
        if (S_ISREG(mode_of(path.text)) && access(path.text, X_OK) == 0)
            return path;
    }
    return (struct file_path){""};
}

/* Notes a file that the command names, and returns whether its folder could be the bot's. A program
 * in a `bin` folder, such as an interpreter, lies among others that have nothing to do with it. */
static bool note_file(struct bot_setup *setup, const char *path)
{
    struct file_path folder = path_parent(path);
    struct file_path above = path_parent(folder.text);
    struct file_path real = path_real(path);
    bool is_tool = strcmp(last_name(folder.text), "bin") == 0;
    bool is_the_systems = path_is_in_system(real.text) && !path_lies_in(real.text, "/usr/local");
    if (is_tool && S_ISREG(mode_of(path_format("%s/pyvenv.cfg", above.text).text)) &&
        !strings_have(&setup->venvs, above.text))
        strings_add(&setup->venvs, above.text);
    if (!(is_tool && is_the_systems) && !strings_have(&setup->named, path))
        strings_add(&setup->named, path);
    return !is_tool;
}

static bool is_of_the_kernel(const char *path)
{
    return path_lies_in(path, "/proc") || path_lies_in(path, "/sys") ||
           (path_lies_in(path, "/dev") && !path_lies_in(path, "/dev/shm"));
}

/* Notes the files that the words from `first` on name, as seen from the bot's folder. Those inside
 * it are part of the bot already, unless it is a folder that no bot may have. */
static void note_files_from(struct bot_setup *setup, const char *folder,
                            const struct strings *words, int first)
{
    struct file_path base = path_real(folder);
    bool is_covered = !is_for_everything(folder);
    for (int i = first; i < words->count; i++) {
        struct file_path path = path_from(base.text, words->items[i]);
        if (!(is_covered && path_lies_in(path.text, base.text)) && !is_of_the_kernel(path.text) &&
            S_ISREG(mode_of(path.text)))
            note_file(setup, path.text);
    }
}

/* A program that is the whole command is no interpreter. For ann/bin/bot this gives ann, where the
 * current folder would take in the other submissions too. */
static struct file_path folder_of_program_in_bin(const char *program)
{
    struct file_path current = path_absolute(".");
    struct file_path above = path_parent(path_parent(path_absolute(program).text).text);
    return path_lies_in(above.text, current.text) && !is_for_everything(current.text) ? above
                                                                                      : current;
}

static struct file_path folder_of_command(struct bot_setup *setup, const struct strings *words)
{
    struct file_path folder = {""};
    for (int i = 0; i < words->count; i++) {
        struct file_path path = path_absolute(words->items[i]);
        mode_t mode = is_of_the_kernel(path.text) ? 0 : mode_of(path.text);
        if (S_ISDIR(mode) && folder.text[0] == '\0') {
            note_files_from(setup, path.text, words, i + 1); /* They may follow a `cd`. */
            return path;
        }
        if (S_ISREG(mode) && note_file(setup, path.text) && folder.text[0] == '\0')
            folder = path_parent(path.text);
    }
    if (folder.text[0] != '\0')
        return folder;
    const char *only = words->count == 1 ? words->items[0] : "";
    if (strchr(only, '/') && S_ISREG(mode_of(only)))
        return folder_of_program_in_bin(only);
    /* A mistyped path is to fail as that, and not for the size of the current folder. */
    if (strchr(only, '/') && !strpbrk(only, "$`~*?[") && mode_of(only) == 0)
        return folder;
    struct file_path program = words->count > 0 ? find_on_path(words->items[0]) : folder;
    if (program.text[0] != '\0')
        note_file(setup, path_absolute(program.text).text);
    return path_absolute(".");
}

void folder_find(struct bot_setup *setup)
{
    struct strings words = words_of(setup->command);
    struct file_path folder =
        setup->given_folder ? path_absolute(setup->given_folder) : folder_of_command(setup, &words);
    if (setup->given_folder)
        note_files_from(setup, folder.text, &words, 0);
    strings_free(&words);
    setup->is_astray = folder.text[0] != '\0' && is_for_everything(folder.text);
    if (folder.text[0] != '\0' && !setup->is_astray)
        setup->folder = copy_of(folder.text);
}

static bool has_crlf(const char *path, bool was_not_found)
{
    char line[256] = "";
    FILE *file = S_ISREG(mode_of(path)) ? fopen(path, "r") : NULL;
    if (!file)
        return false;
    bool has = fgets(line, sizeof line, file) && strstr(line, "\r\n");
    fclose(file);
    return has && (fnmatch("*.sh", path, 0) == 0 || (was_not_found && line[0] == '#'));
}

struct file_path folder_find_crlf_script(const struct bot_setup *setup, bool was_not_found)
{
    struct strings words = words_of(setup->command);
    struct file_path script = {""};
    for (int i = 0; i < words.count && script.text[0] == '\0'; i++) {
        const char *word = words.items[i];
        if (has_crlf(word, was_not_found) ||
            (setup->folder &&
             has_crlf(path_format("%s/%s", setup->folder, word).text, was_not_found)))
            script = path_format("%s", word);
    }
    strings_free(&words);
    return script;
}

/* ---- Listing it ---- */

/* nftw hands its function no context, and POSIX gives it no way to pass over a folder. So each walk
 * does go through what is left out, but that counts towards a much higher bound. */
static struct walk {
    struct bot_setup *setup;
    size_t root_length;
    struct file_path skipped; /* The latest folder that is left out. */
    struct stat streams[2];
    int visited;
} walk;

enum { MOST_VISITED = 25 * MOST_FOLDER_ENTRIES };

static bool is_left_out(const char *path, const struct stat *file)
{
    for (size_t i = 0; i < COUNT_OF(caches); i++) {
        if (fnmatch(caches[i], last_name(path), 0) == 0)
            return true;
    }
    return strings_have(&walk.setup->hidden, path) || file_is_same(file, &walk.streams[0]) ||
           file_is_same(file, &walk.streams[1]);
}

static int visit(const char *path, const struct stat *file, int kind, struct FTW *place)
{
    struct bot_setup *setup = walk.setup;
    if (++walk.visited > MOST_VISITED)
        return 1;
    if (place->level == 0 || kind == FTW_NS ||
        (walk.skipped.text[0] != '\0' && path_lies_in(path, walk.skipped.text)))
        return 0;
    if (is_left_out(path, file)) {
        walk.skipped = path_format("%s", path);
        return 0;
    }
    if (S_ISREG(file->st_mode) || S_ISDIR(file->st_mode) || S_ISLNK(file->st_mode)) {
        strings_add(&setup->contents, path + walk.root_length + 1);
        struct stat target; /* A link's file is hashed too, and so it counts. */
        if (S_ISLNK(file->st_mode) && stat(path, &target) == 0)
            file = &target;
        setup->bytes += (uint64_t)file->st_size + PAGE_SIZE_OF_COPY;
    }
    uint64_t overhead = (uint64_t)setup->contents.count * PAGE_SIZE_OF_COPY;
    return setup->contents.count > MOST_FOLDER_ENTRIES ||
           setup->bytes - overhead > (uint64_t)MOST_FOLDER_MEGABYTES << 20U;
}

static int compare_strings(const void *one, const void *other)
{
    return strcmp(*(char *const *)one, *(char *const *)other);
}

int folder_list_below(struct bot_setup *setup, const char *root)
{
    walk = (struct walk){.setup = setup, .root_length = strlen(root)};
    fstat(STDOUT_FILENO, &walk.streams[0]);
    fstat(STDERR_FILENO, &walk.streams[1]);
    return nftw(root, visit, OPEN_FOLDERS, FTW_PHYS);
}

void folder_list(struct bot_setup *setup)
{
    strings_free(&setup->contents);
    setup->bytes = 0;
    if (setup->is_astray)
        printable_warn("'%s' lies directly in a home or shared folder, so only the files that it "
                       "names count as the bot; give it a folder of its own",
                       setup->command);
    setup->is_astray = false;
    if (!setup->folder || !S_ISDIR(mode_of(setup->folder)))
        return;
    int result = folder_list_below(setup, path_real(setup->folder).text);
    if (result < 0)
        setup_refuse(setup, "cannot list %s: %s", setup->folder, strerror(errno));
    if (result > 0)
        setup_refuse(
            setup,
            "the folder of the bot '%s' is %s, which holds over %d files or %d MiB; give the bot "
            "a smaller folder of its own",
            setup->command, setup->folder, MOST_FOLDER_ENTRIES, MOST_FOLDER_MEGABYTES);
    if (result != 0)
        strings_free(&setup->contents);
    if (setup->contents.count > 0)
        qsort(setup->contents.items, (size_t)setup->contents.count, sizeof(char *),
              compare_strings);
}

/* ---- Hashing it ---- */

static void hash_string(EVP_MD_CTX *hash, const char *string)
{
    EVP_DigestUpdate(hash, string, strlen(string) + 1);
}

/* A link counts by where it points, and by the file that is there if the bot can reach that. */
static void hash_file(EVP_MD_CTX *hash, const char *path, bool is_in_reach)
{
    struct file_path target = {""};
    if (readlink(path, target.text, sizeof target.text - 1) > 0)
        hash_string(hash, target.text);
    mode_t mode = is_in_reach ? mode_of(path) : 0;
    int file = S_ISREG(mode) ? open(path, O_RDONLY | O_NONBLOCK) : -1;
    char block[BLOCK_SIZE];
    long long total = 0;
    for (ssize_t count; file >= 0 && total >> 20 < MOST_FOLDER_MEGABYTES &&
                        (count = read(file, block, sizeof block)) > 0;
         total += count)
        EVP_DigestUpdate(hash, block, (size_t)count);
    hash_string(hash, path_format("%lld %d", total, (mode & S_IXUSR) != 0).text);
    if (file >= 0)
        close(file);
}

/* Outside the sandbox, a link to a folder makes that folder part of the bot. */
static void note_linked_folder(const struct bot_setup *setup, const char *link,
                               struct strings *folders)
{
    struct file_path real = path_real(link);
    if (!setup->limits.sandbox && S_ISDIR(mode_of(real.text)) && !is_for_everything(real.text) &&
        !is_of_the_kernel(real.text) && !path_lies_in_any(real.text, &setup->hidden) &&
        !path_lies_in_any(real.text, folders))
        strings_add(folders, real.text);
}

/* A file that changes out of a bot's sight must not have it play again, for another score. */
static bool can_follow(const struct bot_setup *setup, const char *link)
{
    struct file_path real = path_real(link);
    return !setup->limits.sandbox || path_lies_in(real.text, path_real(setup->folder).text) ||
           path_lies_in_any(real.text, &setup->venvs) ||
           (path_is_in_system(real.text) && !path_lies_in_any(real.text, &setup->hidden));
}

/* Adds to `folders` the real path of each further folder that is to be hashed. */
static void hash_folder(EVP_MD_CTX *hash, struct bot_setup *setup, struct strings *folders)
{
    folder_list(setup);
    for (int i = 0; i < setup->contents.count; i++) {
        struct file_path path = path_format("%s/%s", setup->folder, setup->contents.items[i]);
        struct stat file;
        if (lstat(path.text, &file) != 0 || S_ISDIR(file.st_mode))
            continue;
        hash_string(hash, setup->contents.items[i]);
        hash_file(hash, path.text, !S_ISLNK(file.st_mode) || can_follow(setup, path.text));
        if (S_ISLNK(file.st_mode))
            note_linked_folder(setup, path.text, folders);
    }
}

static void hash_files(EVP_MD_CTX *hash, struct bot_setup *setup)
{
    struct strings folders = {0};
    if (setup->folder)
        strings_add(&folders, path_real(setup->folder).text);
    hash_folder(hash, setup, &folders);
    for (int i = 1; i < folders.count; i++) {
        struct bot_setup linked = {.command = setup->command,
                                   .folder = folders.items[i],
                                   .hidden = setup->hidden,
                                   .fails_alone = true};
        hash_folder(hash, &linked, &folders);
        if (linked.fault[0] != '\0')
            setup_refuse(setup, "%s", linked.fault);
        strings_free(&linked.contents);
    }
    strings_free(&folders);
    for (int i = 0; i < setup->named.count; i++) {
        if (!strings_have(&setup->hidden, path_real(setup->named.items[i]).text))
            hash_file(hash, setup->named.items[i], true);
    }
}

uint64_t bot_fingerprint(struct bot_setup *setup)
{
    unsigned char digest[EVP_MAX_MD_SIZE];
    EVP_MD_CTX *hash = EVP_MD_CTX_new();
    if (!hash || !EVP_DigestInit_ex(hash, EVP_sha256(), NULL))
        errx(EXIT_USAGE, "OpenSSL has no SHA-256");
    hash_string(hash, setup->command);
    if (setup->config)
        EVP_DigestUpdate(hash, setup->config->text.bytes, setup->config->text.length);
    if (bot_is_built_in(setup))
        hash_string(hash, GRIDFIRE_VERSION);
    else
        hash_files(hash, setup);
    EVP_DigestFinal_ex(hash, digest, NULL);
    EVP_MD_CTX_free(hash);
    uint64_t fingerprint = 0;
    for (size_t i = 0; i < sizeof fingerprint; i++)
        fingerprint = fingerprint << 8U | digest[i];
    return fingerprint;
}

void bot_setup_free(struct bot_setup *setup)
{
    free(setup->folder);
    strings_free(&setup->named);
    strings_free(&setup->venvs);
    strings_free(&setup->hidden);
    strings_free(&setup->contents);
    buffer_free(&setup->sandbox);
}
