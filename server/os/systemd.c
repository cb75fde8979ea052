#include "server/os/systemd.h"

#include "protocol/base/base.h"

#include <errno.h>
#include <limits.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

/* 0 if it is unset, or no number. */
static uint64_t number_in(const char *variable)
{
    const char *value = getenv(variable);
    uint64_t number = 0;
    return value && text_to_number(text_of(value), &number) ? number : 0;
}

int systemd_socket_count(void)
{
    uint64_t count = number_in("LISTEN_PID") == (uint64_t)getpid() ? number_in("LISTEN_FDS") : 0;
    return count < INT_MAX ? (int)count : INT_MAX;
}

bool systemd_notify(const char *state)
{
    const char *name = getenv("NOTIFY_SOCKET");
    struct sockaddr_un address;
    if (!name || name[0] == '\0')
        return true;
    if (!unix_address_set(&address, name))
        return false;
    if (name[0] == '@') /* a name in Linux's abstract namespace */
        address.sun_path[0] = '\0';
    int sender = socket(AF_UNIX, SOCK_DGRAM, 0);
    if (sender < 0)
        return false;
    socklen_t length = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + strlen(name));
    bool sent = sendto(sender, state, strlen(state), MSG_DONTWAIT, (struct sockaddr *)&address,
                       length) >= 0;
    int error = errno;
    close(sender);
    errno = error;
    return sent;
}

bool systemd_journal_reads(int descriptor)
{
    const char *stream = getenv("JOURNAL_STREAM");
    struct stat status;
    if (!stream || fstat(descriptor, &status) != 0)
        return false;
    char own[48];
    snprintf(own, sizeof own, "%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    return strcmp(own, stream) == 0;
}
