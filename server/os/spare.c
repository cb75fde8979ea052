#include "server/os/spare.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

void spare_hold(struct spare *spare)
{
    if (spare->held)
        return;
    spare->descriptor = open("/dev/null", O_RDONLY | O_CLOEXEC);
    spare->held = spare->descriptor >= 0;
}

void spare_release(struct spare *spare)
{
    if (spare->held)
        close(spare->descriptor);
    spare->held = false;
}

bool spare_rescues(struct spare *spare)
{
    if (!spare->held || (errno != EMFILE && errno != ENFILE))
        return false;
    spare_release(spare);
    return true;
}
