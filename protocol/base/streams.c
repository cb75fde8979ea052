#include "protocol/base/streams.h"

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

void streams_fill_closed(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDWR) != stream)
            err(EXIT_FAILURE, "/dev/null");
    }
}
