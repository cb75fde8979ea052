#include "clients/check/sources.h"

#include "protocol/base/flags.h"
#include "protocol/base/same_file.h"

#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static struct source *add(struct sources *sources, const char *path)
{
    struct source source = {.path = strdup(path)};
    struct source *items = realloc(sources->items, (sources->count + 1) * sizeof source);
    if (!items || !source.path)
        err(EXIT_USAGE, "%s", path);
    sources->items = items;
    items[sources->count] = source;
    return &items[sources->count++];
}

bool source_is_named_as_transcript(const char *path)
{
    const char *ending = strrchr(path, '.');
    return ending && text_is(text_of(ending), ".txt");
}

/* A folder that is being read, and those that led to it. */
struct trail {
    struct stat folder;
    const struct trail *above;
};

static bool is_on_trail(const struct trail *trail, const struct stat *folder)
{
    for (; trail; trail = trail->above)
        if (file_is_same(&trail->folder, folder))
            return true;
    return false;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int by_name(const struct dirent **first, const struct dirent **second)
{
    return strcmp((*first)->d_name, (*second)->d_name);
}

static void visit(struct sources *sources, const char *path, const struct trail *above);

static void visit_entries(struct sources *sources, const char *folder, const struct trail *trail)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, by_name), error = errno;
    if (count < 0)
        add(sources, folder)->error = error;
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    for (int i = 0; i < count; i++) {
        char *path = NULL;
        if (asprintf(&path, "%s%s%s", folder, slash, entries[i]->d_name) < 0)
            err(EXIT_USAGE, "%s", folder);
        visit(sources, path, trail);
        free(path);
        free(entries[i]);
    }
    free(entries);
}

/* Links are followed. One that leads nowhere counts as a file, so that reading it says so. */
static void visit(struct sources *sources, const char *path, const struct trail *above)
{
    struct trail trail = {.above = above};
    struct stat *status = &trail.folder;
    int error = stat(path, status) == 0 ? 0 : errno;
    if (error != 0 && (error != ENOENT || lstat(path, status) != 0))
        add(sources, path)->error = error;
    else if (S_ISDIR(status->st_mode) && !is_on_trail(above, status))
        visit_entries(sources, path, &trail);
    else if ((S_ISREG(status->st_mode) || S_ISLNK(status->st_mode)) &&
             source_is_named_as_transcript(path))
        add(sources, path);
}

static void add_folder(struct sources *sources, const char *path)
{
    size_t before = sources->count;
    visit(sources, path, NULL);
    if (sources->count == before)
        add(sources, path)->is_empty_folder = true;
}

void sources_add(struct sources *sources, char *path)
{
    struct stat status;
    if (strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        add_folder(sources, path);
    else
        add(sources, path);
}

void sources_free(struct sources *sources)
{
    for (size_t i = 0; i < sources->count; i++)
        free(sources->items[i].path);
    free(sources->items);
}

/* Returns 0, or an errno. */
static int read_file(const char *path, struct text *text)
{
    static char bytes[TRANSCRIPT_LIMIT + 1];
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!file)
        return errno;
    *text = (struct text){bytes, fread(bytes, 1, sizeof bytes, file)};
    int error = ferror(file) ? errno : 0;
    if (file != stdin)
        fclose(file);
    return error;
}

bool source_read(const struct source *source, struct text *text, struct outcome *outcome)
{
    *text = text_of("");
    if (source->is_empty_folder)
        return outcome_fail(outcome, EXIT_USAGE, 0, "this folder has no transcript (*.txt)");
    int error = source->error != 0 ? source->error : read_file(source->path, text);
    if (error != 0)
        return outcome_fail(outcome, EXIT_USAGE, 0, "%s", strerror(error));
    if (text->length > TRANSCRIPT_LIMIT)
        return outcome_fail(outcome, EXIT_USAGE, 0,
                            "too large; a transcript can have 1 MiB at most");
    *text = text_without_bom(*text);
    return true;
}
