/* Finds the opponents that a server offers by their names, and reads their files. */
#include "server/opponents/opponents.h"

#include "server/os/os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define SUFFIX ".conf"

/* The Makefile turns scripts/opponents/classic.conf into this list of bytes. */
static const unsigned char classic_text[] = {
#include "scripts/opponents/classic.conf.inc"
};

/* Reading a file */

static const char *read_open_file(struct config_file *file, int descriptor)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return strerror(errno);
    if (!S_ISREG(status.st_mode))
        return "not a regular file; a config must be a plain text file";
    ssize_t length = read(descriptor, file->bytes, sizeof file->bytes);
    if (length < 0)
        return strerror(errno);
    if (length > CONFIG_SIZE_LIMIT)
        return "too large; a config file can have 64 KiB at most";
    file->length = (size_t)length;
    return NULL;
}

const char *config_file_read(struct config_file *file, const char *path, enum link_rule links,
                             struct spare_fd *spare)
{
    /* Without O_NONBLOCK, opening a pipe would wait until someone writes to it. */
    int flags = O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    if (links == REFUSE_LINKS)
        flags |= O_NOFOLLOW;
    int descriptor = open(path, flags);
    if (descriptor < 0 && spare_fd_release_for_retry(spare))
        descriptor = open(path, flags);
    file->is_missing = descriptor < 0 && errno == ENOENT;
    if (descriptor < 0 && errno == ELOOP && links == REFUSE_LINKS)
        return "a symbolic link; put the file itself in the folder";
    if (descriptor < 0)
        return strerror(errno);
    const char *problem = read_open_file(file, descriptor);
    close(descriptor);
    return problem;
}

/* The folder */

/* Gets the opponent's name from an entry that is called NAME.conf, in any letter case. Returns
 * false for any other entry. */
static bool name_of_entry(const struct dirent *entry, struct name *name)
{
    size_t length = strlen(entry->d_name);
    if (entry->d_type == DT_DIR || length <= strlen(SUFFIX))
        return false;
    struct text stem = {entry->d_name, length - strlen(SUFFIX)};
    return text_is(text_of(entry->d_name + stem.length), SUFFIX) && text_to_name(stem, name);
}

typedef void file_visitor(void *context, const struct name *name, const char *file_name);

/* Calls `visit` for each config file among the folder's first FOLDER_LIMIT entries, in no
 * particular order. A folder that cannot be read counts as empty. */
static void search_folder(struct opponents *opponents, file_visitor *visit, void *context)
{
    DIR *folder = opendir(opponents->folder);
    if (!folder && spare_fd_release_for_retry(&opponents->spare))
        folder = opendir(opponents->folder);
    if (!folder)
        return;
    const struct dirent *entry = NULL;
    for (int seen = 0; (entry = readdir(folder)) && seen < FOLDER_LIMIT; seen++) {
        struct name name;
        if (name_of_entry(entry, &name))
            visit(context, &name, entry->d_name);
    }
    if (entry)
        log_throttled(LEVEL_WARNING,
                      "%s has over %d entries; the rest are not listed, and are found only if "
                      "their names are in lower case",
                      opponents->folder, FOLDER_LIMIT);
    closedir(folder);
}

struct match {
    const struct name *wanted;
    char file_name[NAME_LIMIT + sizeof SUFFIX]; /* empty until a file matches */
};

/* If several files differ only in letter case, the first in ASCII order wins, so that the choice
 * does not depend on the file system. */
static void keep_best_match(void *context, const struct name *name, const char *file_name)
{
    struct match *match = context;
    if (names_match(name, match->wanted) &&
        (match->file_name[0] == '\0' || strcmp(file_name, match->file_name) < 0))
        snprintf(match->file_name, sizeof match->file_name, "%s", file_name);
}

/* Reads NAME.conf as config_file_read does. The folder is searched for another letter case only if
 * there is no such file in lower case. Links are refused, so that no name reaches outside the
 * folder. */
static const char *read_from_folder(struct opponents *opponents, const struct name *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s" SUFFIX, opponents->folder, name->text);
    const char *problem = config_file_read(&opponents->file, path, REFUSE_LINKS, &opponents->spare);
    if (!opponents->file.is_missing)
        return problem;
    struct match match = {.wanted = name};
    search_folder(opponents, keep_best_match, &match);
    if (match.file_name[0] == '\0')
        return problem;
    snprintf(path, sizeof path, "%s/%s", opponents->folder, match.file_name);
    return config_file_read(&opponents->file, path, REFUSE_LINKS, &opponents->spare);
}

/* Names */

/* Returns the opponent of that name that needs no script, or NULL. */
static struct opponent *find_built_in(const struct name *name)
{
    return strcmp(name->text, ADAPTIVE_NAME) == 0 ? adaptive_without_memory()
                                                  : opponent_find_built_in(name);
}

/* A file in the folder is ignored if the protocol gives its name a meaning. */
static bool is_reserved(const struct name *name)
{
    return find_built_in(name) || strcmp(name->text, "classic") == 0 ||
           strcmp(name->text, "config") == 0 || strcmp(name->text, "player") == 0;
}

void opponents_open(struct opponents *opponents, const char *config_path, const char *folder)
{
    opponents->config_path = config_path;
    opponents->folder = folder;
    opponents->last.is_fresh = false;
    opponents->last.opponent = NULL;
    opponents->spare = (struct spare_fd){0};
    spare_fd_hold(&opponents->spare);
}

void opponents_close(struct opponents *opponents)
{
    opponent_release(opponents->last.opponent);
    spare_fd_release(&opponents->spare);
}

/* Loading an opponent */

static bool refuse_unknown(const struct name *name, struct refusal *why)
{
    for (const struct preset *preset = battleship_kind.presets; preset->name; preset++) {
        if (text_is(text_of(name->text), preset->name))
            return REFUSE(why, ERR_UNKNOWN_OPPONENT,
                          "'%s' is not an opponent; for those rules, add rules=%s", name->text,
                          preset->name);
    }
    const char *ending = strrchr(name->text, '.');
    if (ending && strcmp(ending, ".conf") == 0)
        return REFUSE(why, ERR_UNKNOWN_OPPONENT, "leave the .conf off the opponent's name");
    return REFUSE(why, ERR_UNKNOWN_OPPONENT, "'%s' is not an opponent; OPPONENTS lists them",
                  name->text);
}

/* Gets the text of a scripted opponent, from wherever its name leads. */
static bool read_script(struct opponents *opponents, const struct name *name, struct text *text,
                        struct refusal *why)
{
    if (strcmp(name->text, "classic") == 0) {
        *text = (struct text){(const char *)classic_text, sizeof classic_text};
        return true;
    }
    bool is_config = opponents->config_path && strcmp(name->text, "config") == 0;
    if (!is_config && (!opponents->folder || is_reserved(name)))
        return refuse_unknown(name, why);
    const char *problem = is_config ? config_file_read(&opponents->file, opponents->config_path,
                                                       FOLLOW_LINKS, &opponents->spare)
                                    : read_from_folder(opponents, name);
    spare_fd_hold(&opponents->spare);
    if (!is_config && opponents->file.is_missing)
        return refuse_unknown(name, why);
    if (problem)
        return REFUSE(why, ERR_BAD_CONFIG, "%s: its file cannot be used: %s", name->text, problem);
    *text = config_file_text(&opponents->file);
    return true;
}

static bool is_last_loaded(const struct opponents *opponents, const struct name *name)
{
    return opponents->last.opponent && names_match(&opponents->last.opponent->name, name);
}

/* Reads a script and makes it the last one loaded. It is parsed only if it has changed. */
static bool load_script(struct opponents *opponents, const struct name *name, struct refusal *why)
{
    struct text text = {"", 0};
    if (!read_script(opponents, name, &text, why))
        return false;
    if (is_last_loaded(opponents, name) && text.length == opponents->last.length &&
        memcmp(text.start, opponents->last.bytes, text.length) == 0)
        return true;
    struct opponent *opponent = opponent_parse(name, text, why);
    if (!opponent)
        return false;
    opponent->book->is_from_file = true;
    opponent_release(opponents->last.opponent);
    opponents->last.opponent = opponent;
    opponents->last.length = text.length;
    memcpy(opponents->last.bytes, text.start, text.length);
    return true;
}

static struct opponent *find_script(struct opponents *opponents, const struct name *name,
                                    struct refusal *why)
{
    if (opponents->last.is_fresh && is_last_loaded(opponents, name))
        return opponents->last.opponent;
    opponents->last.is_fresh = load_script(opponents, name, why);
    if (opponents->last.is_fresh)
        return opponents->last.opponent;
    if (why->code == ERR_BAD_CONFIG)
        log_throttled(LEVEL_WARNING, "refused the config file of %s", why->sentence);
    return NULL;
}

struct opponent *opponents_load(struct opponents *opponents, const struct name *name,
                                struct refusal *why)
{
    if (name->text[0] != '\0') {
        struct opponent *built_in = find_built_in(name);
        return built_in ? built_in : find_script(opponents, name, why);
    }
    if (opponents->config_path) {
        struct opponent *opponent = find_script(opponents, &(struct name){"config"}, why);
        if (!opponent || opponent_game(opponent) == &battleship_kind)
            return opponent;
    }
    return find_script(opponents, &(struct name){"classic"}, why);
}

/* Listing the opponents */

struct listing {
    struct opponents *opponents;
    const struct game_kind *game;
    opponents_visitor *visit;
    void *context;
    int files_read;
    size_t bytes_read;
};

static void list_entry(const struct listing *listing, const struct opponent_entry *entry)
{
    if (!entry->game || entry->game == listing->game)
        listing->visit(listing->context, entry);
}

static void list_built_in(const struct listing *listing, const struct opponent *opponent)
{
    list_entry(listing, &(struct opponent_entry){opponent->name.text, "strategy", &battleship_kind,
                                                 .about = opponent->about});
}

/* The file is read as a game would read it, so the list is right after any edit. */
static void list_script(struct listing *listing, const struct name *name)
{
    struct opponent_entry entry = {name->text, "script", .about = ""};
    if (listing->files_read >= LISTING_FILES || listing->bytes_read >= LISTING_BYTES) {
        list_entry(listing, &entry);
        return;
    }
    struct text text = {"", 0};
    struct refusal why;
    struct config config = {.rules.rules.kind = &battleship_kind};
    entry.is_broken = !read_script(listing->opponents, name, &text, &why) ||
                      !opponent_read_config(name, text, &config, &why);
    entry.game = config.rules.rules.kind;
    entry.about = entry.is_broken ? why.sentence : config.about;
    listing->files_read++;
    listing->bytes_read += text.length;
    list_entry(listing, &entry);
}

struct name_list {
    struct name *names; /* has room for FOLDER_LIMIT */
    size_t count;
};

static void collect_name(void *context, const struct name *name, const char *file_name)
{
    (void)file_name;
    struct name_list *list = context;
    if (!is_reserved(name))
        list->names[list->count++] = *name;
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(((const struct name *)one)->text, ((const struct name *)other)->text);
}

static void list_folder(struct listing *listing)
{
    struct name_list list = {malloc(FOLDER_LIMIT * sizeof *list.names), 0};
    if (!list.names)
        return;
    search_folder(listing->opponents, collect_name, &list);
    spare_fd_hold(&listing->opponents->spare);
    qsort(list.names, list.count, sizeof *list.names, compare_names);
    for (size_t i = 0; i < list.count; i++) {
        /* Files that differ only in letter case are one opponent. */
        if (i == 0 || !names_match(&list.names[i - 1], &list.names[i]))
            list_script(listing, &list.names[i]);
    }
    free(list.names);
}

void opponents_list(struct opponents *opponents, const struct game_kind *game,
                    opponents_visitor *visit, void *context)
{
    struct listing listing = {opponents, game, visit, context, 0, 0};
    if (opponents->config_path)
        list_script(&listing, &(struct name){"config"});
    list_script(&listing, &(struct name){"classic"});
    for (int i = 0; opponent_built_in(i); i++)
        list_built_in(&listing, opponent_built_in(i));
    if (opponents->folder)
        list_folder(&listing);
    list_built_in(&listing, adaptive_without_memory());
}
