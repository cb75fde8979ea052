/* What systemd tells a service through its environment, and what it wants to hear back. These are
 * its documented, stable interfaces; libsystemd would tie the server to Linux. */
#ifndef SERVER_OS_SYSTEMD_H
#define SERVER_OS_SYSTEMD_H

#include <stdbool.h>

enum { FIRST_PASSED_SOCKET = 3 };

/* How many sockets were passed to this very process (LISTEN_FDS). */
int systemd_socket_count(void);

/* Sends a state such as "READY=1" to NOTIFY_SOCKET, if that is set. False, with errno set, if it
 * could not be sent. */
bool systemd_notify(const char *state);

/* Whether journald has the other end of this descriptor (JOURNAL_STREAM). */
bool systemd_journal_reads(int descriptor);

#endif
