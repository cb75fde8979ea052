#include "clients/os/descriptors.h"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* musl and macOS have no closefrom, and glibc has it from 2.34. */
#if defined __GLIBC__ && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 34)

void descriptors_close_from(int first)
{
    closefrom(first);
}

#else

/* Trying every number would take seconds: a container may allow a billion open files. */
void descriptors_close_from(int first)
{
    close(first); /* so that there is one to spare for the folder */
    DIR *folder = opendir("/dev/fd");
    if (!folder)
        abort(); /* going on would hand this process's files to a stranger's program */
    for (const struct dirent *entry; (entry = readdir(folder));) {
        int descriptor = (int)strtol(entry->d_name, NULL, 10);
        if (descriptor >= first && descriptor != dirfd(folder))
            close(descriptor);
    }
    closedir(folder);
}

#endif

#ifdef __linux__

/* Unlike tmpfile, this works in a container with no folder to write to. */
int descriptor_of_unnamed_file(void)
{
    return memfd_create("gridfire", MFD_CLOEXEC);
}

bool descriptor_peer_has_closed(int socket)
{
    return poll(&(struct pollfd){socket, POLLRDHUP, 0}, 1, 0) > 0;
}

#else

int descriptor_of_unnamed_file(void)
{
    FILE *file = tmpfile();
    if (!file)
        return -1;
    int descriptor = fcntl(fileno(file), F_DUPFD_CLOEXEC, 0);
    fclose(file);
    return descriptor;
}

bool descriptor_peer_has_closed(int socket)
{
    struct pollfd entry = {socket, POLLIN, 0};
    return poll(&entry, 1, 0) > 0 && entry.revents != POLLIN;
}

#endif
