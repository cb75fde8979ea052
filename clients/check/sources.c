#include "clients/check/sources.h"

#include "protocol/base/flags.h"

#include <err.h>
#include <errno.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static struct source *add(struct sources *sources, const char *path)
{
    struct source source = {.path = strdup(path)};
    struct source *items = reallocarray(sources->items, sources->count + 1, sizeof source);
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

static int by_name(const FTSENT **first, const FTSENT **second)
{
    return strcmp((*first)->fts_name, (*second)->fts_name);
}

static void visit(struct sources *sources, FTS *walk, FTSENT *entry)
{
    int kind = entry->fts_info;
    if (entry->fts_level > FTS_ROOTLEVEL && entry->fts_name[0] == '.')
        fts_set(walk, entry, FTS_SKIP);
    else if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS)
        add(sources, entry->fts_path)->error = entry->fts_errno;
    else if ((kind == FTS_F || kind == FTS_SLNONE) &&
             source_is_named_as_transcript(entry->fts_name))
        add(sources, entry->fts_path);
}

static void add_folder(struct sources *sources, char *path)
{
    size_t before = sources->count;
    FTS *walk = fts_open((char *[]){path, NULL}, FTS_LOGICAL, by_name);
    if (!walk)
        err(EXIT_USAGE, "%s", path);
    for (FTSENT *entry = fts_read(walk); entry; entry = fts_read(walk))
        visit(sources, walk, entry);
    fts_close(walk);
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
    text_skip_byte_order_mark(text);
    return true;
}
