#include "server/opponent/folder.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define SUFFIX ".conf"

struct listing {
    struct dirent **entries;
    int count; /* negative if the folder could not be read */
};

/* Empty if the entry is not a NAME.conf. */
static struct name name_of(const struct dirent *entry)
{
    struct name name = {{0}};
    size_t length = strlen(entry->d_name);
    size_t stem = length - strlen(SUFFIX);
    if (length > strlen(SUFFIX) && text_is(text_of(entry->d_name + stem), SUFFIX))
        text_to_name((struct text){entry->d_name, stem}, &name);
    return name;
}

static int is_opponent(const struct dirent *entry)
{
    return entry->d_type != DT_DIR && name_of(entry).text[0] != '\0';
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    int order = strcmp(name_of(*a).text, name_of(*b).text);
    return order != 0 ? order : strcmp((*a)->d_name, (*b)->d_name);
}

static struct listing listing_read(const char *folder, struct spare *spare)
{
    struct listing listing = {0};
    listing.count = scandir(folder, &listing.entries, is_opponent, by_name);
    if (listing.count < 0 && spare_rescues(spare))
        listing.count = scandir(folder, &listing.entries, is_opponent, by_name);
    return listing;
}

static void listing_free(struct listing *listing)
{
    for (int i = 0; i < listing->count; i++)
        free(listing->entries[i]);
    free(listing->entries);
}

void folder_list(const char *folder, struct spare *spare,
                 void (*visit)(void *context, const struct name *name), void *context)
{
    struct listing listing = listing_read(folder, spare);
    struct name previous = {{0}};
    for (int i = 0; i < listing.count; i++) {
        struct name name = name_of(listing.entries[i]);
        if (strcmp(name.text, previous.text) != 0)
            visit(context, &name);
        previous = name;
    }
    listing_free(&listing);
}

static bool find_in_any_case(const char *folder, const struct name *name, struct spare *spare,
                             char path[PATH_MAX])
{
    struct listing listing = listing_read(folder, spare);
    bool found = false;
    for (int i = 0; i < listing.count && !found; i++) {
        found = strcmp(name_of(listing.entries[i]).text, name->text) == 0;
        if (found)
            snprintf(path, PATH_MAX, "%s/%s", folder, listing.entries[i]->d_name);
    }
    listing_free(&listing);
    return found;
}

const char *folder_read(const char *folder, const struct name *name, struct config_file *file,
                        struct spare *spare)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s" SUFFIX, folder, name->text);
    const char *problem = config_file_read(file, path, REFUSE_LINKS, spare);
    if (!problem || errno != ENOENT)
        return problem;
    if (find_in_any_case(folder, name, spare, path))
        return config_file_read(file, path, REFUSE_LINKS, spare);
    errno = ENOENT;
    return problem;
}
