/* The chores with files that the rest of `gridfire grade` shares. */
#include "clients/grade/internal.h"

#include "clients/common/printable.h"
#include "clients/common/whole_file.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdlib.h>

enum { OPEN_FOLDERS = 32 };

void grade_refuse(const char *format, ...)
{
    struct buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    printable_warn("%.*s", TEXT_ARGUMENTS(buffer_text(&message)));
    buffer_free(&message);
    exit(EXIT_USAGE);
}

char *string_copy(const char *string)
{
    char *copy = strdup(string);
    if (!copy)
        grade_refuse("cannot hold the submissions");
    return copy;
}

bool names_in(const char *folder, struct strings *names)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        if (strcmp(entries[i]->d_name, ".") != 0 && strcmp(entries[i]->d_name, "..") != 0)
            strings_add(names, entries[i]->d_name);
        free(entries[i]);
    }
    if (count >= 0)
        free(entries);
    return count >= 0;
}

mode_t own_mode_of(const char *path)
{
    struct stat file;
    return lstat(path, &file) == 0 ? file.st_mode : 0;
}

void make_folder(const char *path)
{
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
        grade_refuse("cannot make the folder %s: %s", path, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *place)
{
    (void)file, (void)kind, (void)place;
    return remove(path);
}

void remove_tree(const char *path)
{
    if (own_mode_of(path) != 0 && nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) != 0)
        grade_refuse("cannot remove %s: %s", path, strerror(errno));
}

void save_file(const char *path, struct buffer *content)
{
    if (content->failed || !whole_file_replace(path, buffer_text(content)))
        grade_refuse("cannot write %s: %s", path, strerror(errno));
    buffer_free(content);
}
