/* What POSIX has no call for, about the calling process. */
#ifndef CLIENTS_OS_PROCESS_H
#define CLIENTS_OS_PROCESS_H

#include <signal.h>
#include <stdbool.h>

/* Writes the path of the running program, or "", into PATH_MAX bytes. */
void process_find_program(char *path);

/* It will dump no core. On Linux, the user's other processes cannot read its memory either. */
void process_hide_memory(void);

/* It will be killed when its parent ends. Only Linux can do that. */
void process_end_with_parent(void);

/* It becomes the parent of each descendant that loses its own. Only Linux can do that. */
void process_adopt_orphans(void);

/* Whether the signal came from the kernel, as one typed at a terminal does. */
bool process_signalled_by_kernel(const siginfo_t *info);

#endif
