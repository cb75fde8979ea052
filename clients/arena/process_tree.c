#include "clients/arena/process_tree.h"

#include "clients/common/line_reader.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Adds the file to what `reader` holds. */
static void read_proc(struct line_reader *reader, pid_t process, const char *name)
{
    char path[512];
    snprintf(path, sizeof path, "/proc/%d/%s", process, name);
    int file = open(path, O_RDONLY);
    if (file < 0)
        return;
    while (line_reader_fill(reader, file))
        continue;
    close(file);
}

/* Each thread has its own list of children. */
static struct line_reader children_of(pid_t process)
{
    struct line_reader children = {0};
    char path[sizeof "task//children" + NAME_MAX];
    snprintf(path, sizeof path, "/proc/%d/task", process);
    DIR *threads = opendir(path);
    if (!threads)
        return children;
    for (const struct dirent *thread; (thread = readdir(threads));) {
        snprintf(path, sizeof path, "task/%s/children", thread->d_name);
        if (ascii_is_digit(thread->d_name[0]))
            read_proc(&children, process, path);
    }
    closedir(threads);
    return children;
}

/* The number after `key` in one of a process's files, or 0. */
static uint64_t figure(pid_t process, const char *name, const char *key)
{
    struct line_reader reader = {0};
    uint64_t number = 0;
    read_proc(&reader, process, name);
    for (struct text line; number == 0 && line_reader_next(&reader, &line);)
        if (text_is(text_take_word(&line), key))
            text_to_number(text_take_word(&line), &number);
    line_reader_free(&reader);
    return number;
}

static uint64_t resident_kilobytes(pid_t process)
{
    return figure(process, "status", "VmRSS:");
}

/* A process can forbid the reading of its share, and then pays in full. */
static uint64_t proportional_kilobytes(pid_t process)
{
    uint64_t share = figure(process, "smaps_rollup", "Pss:");
    return share > 0 ? share : resident_kilobytes(process);
}

static uint64_t sum_below(pid_t process, uint64_t (*measure)(pid_t))
{
    struct line_reader children = children_of(process);
    struct text rest = line_reader_rest(&children);
    uint64_t sum = 0;
    for (uint64_t child; text_to_number(text_take_word(&rest), &child);)
        sum += measure((pid_t)child) + sum_below((pid_t)child, measure);
    line_reader_free(&children);
    return sum;
}

/* Shares take a walk through the page tables, so the quick upper bound comes first. */
bool process_tree_exceeds(int megabytes)
{
    uint64_t limit = (uint64_t)megabytes * 1024;
    return sum_below(getpid(), resident_kilobytes) > limit &&
           sum_below(getpid(), proportional_kilobytes) > limit;
}

static void kill_children(void)
{
    struct line_reader children = children_of(getpid());
    struct text rest = line_reader_rest(&children);
    for (uint64_t child; text_to_number(text_take_word(&rest), &child);)
        kill((pid_t)child, SIGKILL);
    line_reader_free(&children);
}

void process_tree_kill(void)
{
    do
        kill_children();
    while (wait(NULL) > 0);
}
