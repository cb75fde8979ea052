/* The command of gridfire with. It shares this process's streams, terminal and process group. */
#ifndef CLIENTS_WITH_CHILD_H
#define CLIENTS_WITH_CHILD_H

#include <signal.h>
#include <sys/types.h>

struct child {
    pid_t pid;
    sigset_t usual_mask;
};

/* From here on, the signals that ask a program to end are held back for child_wait. A command that
 * cannot be run says why, and exits with 126 or 127, as in a shell. */
struct child child_start(char **command);

/* Passes those signals on until the command ends, and returns the status from waitpid. */
int child_wait(const struct child *child);

/* Lets those signals end this process again. */
void child_release_signals(const struct child *child);

/* Dies of the signal that `status` tells of, if any; or else returns the exit code. */
int child_end_alike(int status);

#endif
