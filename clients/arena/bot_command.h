/* The files that a bot's command names as its program. The command is read, never run: quotes,
 * `cd`, `~/` and `sh -c` are understood, but variables and wildcards are not expanded. */
#ifndef CLIENTS_ARENA_BOT_COMMAND_H
#define CLIENTS_ARENA_BOT_COMMAND_H

#include "clients/arena/path_list.h"

/* All paths are absolute, with their links as the command has them. The system's own programs,
 * redirections and data files are left out. */
struct bot_command {
    struct path_list programs;     /* executables, scripts, jars and main classes */
    struct path_list folders;      /* those of `cd`, of a class path and of PYTHONPATH */
    struct path_list on_path;      /* programs that are found through $PATH */
    struct path_list interpreters; /* such as venv/bin/python */
    struct file_path directory;    /* where it runs, after any `cd` */
};

struct bot_command bot_command_read(const char *command);
void bot_command_free(struct bot_command *command);

/* Whether the name ends as a source file's or a library's does. */
bool bot_command_is_code(const char *path);

/* Whether it is a binary or a #! script that may be run. */
bool bot_command_is_executable(const char *path);

/* Whether it lies in /usr (but for /usr/local), /bin or /sbin. */
bool bot_command_is_system(const char *path);

/* Fills `arguments` with the shell's call that runs the command, and a NULL. */
enum { BOT_SHELL_WORDS = 5 };
void bot_command_shell_call(const char *command, const char *arguments[BOT_SHELL_WORDS]);

#endif
