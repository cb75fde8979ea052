#include "tests/fuzz/scratch.h"

#include "clients/common/whole_file.h"
#include "tests/fuzz/promises.h"

#include <dirent.h>
#include <unistd.h>

static struct file_path folder;

static void remove_folder(void)
{
    scratch_clear();
    rmdir(folder.text);
}

const char *scratch_folder(void)
{
    if (folder.text[0] == '\0') {
        const char *parent = getenv("TMPDIR");
        folder = path_format("%s/gridfire-fuzz-XXXXXX", path_real(parent ? parent : "/tmp").text);
        HOLDS(mkdtemp(folder.text) && atexit(remove_folder) == 0);
    }
    return folder.text;
}

struct file_path scratch_file(const char *name)
{
    return path_format("%s/%s", scratch_folder(), name);
}

struct file_path scratch_write(const char *name, struct text content)
{
    struct file_path path = scratch_file(name);
    unlink(path.text); /* some file systems flush a file that is emptied and written again */
    FILE *file = fopen(path.text, "wb");
    HOLDS(file && fwrite(content.start, 1, content.length, file) == content.length);
    HOLDS(fclose(file) == 0);
    return path;
}

struct buffer scratch_read(const char *name)
{
    struct buffer content = {0};
    HOLDS(whole_file_read(scratch_file(name).text, INT32_MAX, &content));
    return content;
}

void scratch_clear(void)
{
    DIR *listing = opendir(scratch_folder());
    HOLDS(listing);
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (entry->d_name[0] != '.')
            unlink(scratch_file(entry->d_name).text);
    }
    closedir(listing);
}
