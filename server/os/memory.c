#include "server/os/memory.h"

#include "protocol/base/base.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

void memory_keep_what_is_freed(void)
{
#ifdef __GLIBC__
    mallopt(M_TRIM_THRESHOLD, -1);
#endif
}

#ifdef __linux__

uint64_t memory_resident(void)
{
    char bytes[128];
    int file = open("/proc/self/statm", O_RDONLY);
    if (file < 0)
        return 0;
    ssize_t length = read(file, bytes, sizeof bytes);
    close(file);
    struct text fields = {bytes, length > 0 ? (size_t)length : 0};
    uint64_t pages = 0;
    text_take_word(&fields); /* the size of the address space */
    text_to_number(text_take_word(&fields), &pages);
    return pages * (uint64_t)sysconf(_SC_PAGESIZE);
}

#else

uint64_t memory_resident(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return (uint64_t)usage.ru_maxrss;
#else
    return (uint64_t)usage.ru_maxrss * 1024;
#endif
}

#endif
