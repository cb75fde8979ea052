/* What the files of the host share. */
#ifndef CLIENTS_HOST_INTERNAL_H
#define CLIENTS_HOST_INTERNAL_H

#include "clients/host/host.h"

static inline double seconds_of(micros time)
{
    return (double)time / SECOND;
}

/* Ends the program with EXIT_USAGE, after a message in which any bytes are safe to show. */
_Noreturn void host_refuse(const char *format, ...) PRINTF_LIKE(1, 2);

/* Does the same, unless the bot `fails_alone`. Then the first such message becomes its fault. */
void setup_refuse(struct bot_setup *setup, const char *format, ...) PRINTF_LIKE(2, 3);

void tail_add(struct tail *tail, struct text text);

/* ---- Paths and folders (folder.c) ---- */

/* Whether `path` lies in any of them. */
bool path_lies_in_any(const char *path, const struct strings *folders);

/* Whether the real path lies in one of these, which every sandbox shows. They end with NULL. */
extern const char *const system_folders[];
bool path_is_in_system(const char *path);

/* Fills in `folder`, `named` and `venvs`, by the rule that README.md states. */
void folder_find(struct bot_setup *setup);

/* Fills in `contents` and `bytes`, or refuses the bot if there is too much. */
void folder_list(struct bot_setup *setup);

/* Adds what lies below `root` to them. Returns 1 if there is too much, and -1 for an error. */
int folder_list_below(struct bot_setup *setup, const char *root);

/* For the supervisor, once a build has ended: copies the sandbox's open folder to `product`. */
bool folder_keep_product(const struct bot_setup *setup, int folder);

/* A script that the command names, and that CR LF line ends would break. The path is empty if there
 * is none. `was_not_found` says that the shell could not start the bot at all. */
struct file_path folder_find_crlf_script(const struct bot_setup *setup, bool was_not_found);

/* ---- The processes below the calling one (process_tree.c) ----
 *
 * They are as Linux's /proc shows them. Elsewhere there seem to be none. */

enum { TREE_LIMIT = 2048 };

/* Parents come before their children. What is beyond the limit is left out. */
struct process_tree {
    int count;
    pid_t members[TREE_LIMIT];
};

void process_tree_find(struct process_tree *tree);
void process_tree_signal(const struct process_tree *tree, int number);

/* Whether they hold more than that, resident or in memfds. A shared page counts once. */
bool process_tree_exceeds(const struct process_tree *tree, int64_t bytes);

/* Kills and reaps them all. The caller is a subreaper, so orphans come to it. */
void process_tree_kill(void);

/* ---- The sandbox (sandbox.c) ---- */

/* The sandbox says on this descriptor that it stands, and waits for a line before the bot runs. */
enum { SANDBOX_GATE = 3 };

/* The file systems in memory that a bot can write to: its folder, /dev/shm, and all the rest. */
struct sandbox_disks {
    int descriptors[3];
    int64_t used_at_start[3];
    int count;
};

/* Replaces this process with /bin/sh and those arguments, which end with NULL, in the sandbox. It
 * returns only on failure, with errno set. */
void sandbox_exec(const struct bot_setup *setup, const char *const *arguments);

/* For the supervisor, when the gate has spoken: copies the folder in, and sets the limits. */
bool sandbox_furnish(const struct bot_setup *setup, struct sandbox_disks *disks);

/* How many bytes the bot has added to them. */
int64_t sandbox_bytes_written(const struct sandbox_disks *disks);

#endif
