/* The descendants of a supervisor, and the memory that they hold. */
#include "clients/host/internal.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_MEMFDS = 256 };

static void add_children_of_thread(struct process_tree *tree, pid_t process, const char *thread)
{
    char path[sizeof "/proc/2147483647/task//children" + NAME_MAX];
    snprintf(path, sizeof path, "/proc/%d/task/%s/children", process, thread);
    FILE *file = fopen(path, "r");
    if (!file)
        return;
    for (char word[16]; tree->count < TREE_LIMIT && fscanf(file, "%15s", word) == 1;)
        tree->members[tree->count++] = (pid_t)strtol(word, NULL, 10);
    fclose(file);
}

static DIR *open_folder_of(pid_t process, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", process, name);
    return opendir(path);
}

/* Each thread has its own list of children. */
static void add_children(struct process_tree *tree, pid_t process)
{
    DIR *threads = open_folder_of(process, "task");
    if (!threads)
        return;
    for (const struct dirent *thread; (thread = readdir(threads));) {
        if (ascii_is_digit(thread->d_name[0]))
            add_children_of_thread(tree, process, thread->d_name);
    }
    closedir(threads);
}

void process_tree_find(struct process_tree *tree)
{
    tree->count = 0;
    add_children(tree, getpid());
    for (int i = 0; i < tree->count; i++)
        add_children(tree, tree->members[i]);
}

void process_tree_signal(const struct process_tree *tree, int number)
{
    for (int i = 0; i < tree->count; i++)
        kill(tree->members[i], number);
}

void process_tree_kill(void)
{
    struct process_tree children;
    do {
        children.count = 0;
        add_children(&children, getpid());
        process_tree_signal(&children, SIGKILL);
    } while (wait(NULL) > 0);
}

static int64_t resident_bytes(pid_t process)
{
    char line[128];
    snprintf(line, sizeof line, "/proc/%d/statm", process);
    FILE *file = fopen(line, "r");
    if (!file)
        return 0;
    const char *resident = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    fclose(file);
    return resident ? strtoll(resident, NULL, 10) * sysconf(_SC_PAGESIZE) : 0;
}

/* A process can forbid the reading of its share, and then pays in full. */
static int64_t proportional_bytes(pid_t process)
{
    char line[256];
    snprintf(line, sizeof line, "/proc/%d/smaps_rollup", process);
    FILE *file = fopen(line, "r");
    int64_t share = 0;
    while (file && share == 0 && fgets(line, sizeof line, file)) {
        if (strncmp(line, "Pss:", strlen("Pss:")) == 0)
            share = strtoll(line + strlen("Pss:"), NULL, 10) * 1024;
    }
    if (file)
        fclose(file);
    return share > 0 ? share : resident_bytes(process);
}

static int64_t sum_over(const struct process_tree *tree, int64_t (*measure)(pid_t))
{
    int64_t sum = 0;
    for (int i = 0; i < tree->count; i++)
        sum += measure(tree->members[i]);
    return sum;
}

/* What is written to a memfd is in no process's resident memory. */
struct memfds {
    int64_t bytes;
    int count;
    ino_t seen[MOST_MEMFDS]; /* A child inherits its parent's, and those count once. */
};

static void add_memfd(struct memfds *memfds, const struct stat *file)
{
    for (int i = 0; i < memfds->count; i++) {
        if (memfds->seen[i] == file->st_ino)
            return;
    }
    if (memfds->count < MOST_MEMFDS)
        memfds->seen[memfds->count++] = file->st_ino;
    memfds->bytes += (int64_t)file->st_blocks * 512;
}

static void add_memfds_of(struct memfds *memfds, pid_t process)
{
    DIR *files = open_folder_of(process, "fd");
    if (!files)
        return;
    for (const struct dirent *entry; (entry = readdir(files));) {
        char target[sizeof "/memfd:"] = "";
        struct stat file;
        if (ascii_is_digit(entry->d_name[0]) &&
            readlinkat(dirfd(files), entry->d_name, target, sizeof target - 1) > 0 &&
            strcmp(target, "/memfd:") == 0 && fstatat(dirfd(files), entry->d_name, &file, 0) == 0)
            add_memfd(memfds, &file);
    }
    closedir(files);
}

/* Shares take a walk through the page tables, so the quick upper bound comes first. */
bool process_tree_exceeds(const struct process_tree *tree, int64_t bytes)
{
    struct memfds memfds = {0};
    for (int i = 0; i < tree->count; i++)
        add_memfds_of(&memfds, tree->members[i]);
    bytes -= memfds.bytes;
    return sum_over(tree, resident_bytes) > bytes && sum_over(tree, proportional_bytes) > bytes;
}
