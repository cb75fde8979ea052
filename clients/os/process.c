#include "clients/os/process.h"

#include <limits.h>

#if defined __linux__

#include <sys/prctl.h>
#include <unistd.h>

void process_find_program(char *path)
{
    ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - 1);
    path[length > 0 ? length : 0] = '\0';
}

void process_hide_memory(void)
{
    prctl(PR_SET_DUMPABLE, 0);
}

void process_end_with_parent(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

void process_adopt_orphans(void)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

bool process_signalled_by_kernel(const siginfo_t *info)
{
    return info->si_code == SI_KERNEL;
}

#elif defined __APPLE__

#include <mach-o/dyld.h>
#include <stdlib.h>
#include <sys/resource.h>

void process_find_program(char *path)
{
    char called[PATH_MAX];
    if (_NSGetExecutablePath(called, &(uint32_t){sizeof called}) != 0 || !realpath(called, path))
        path[0] = '\0';
}

void process_hide_memory(void)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

void process_end_with_parent(void)
{
}

void process_adopt_orphans(void)
{
}

bool process_signalled_by_kernel(const siginfo_t *info)
{
    return info->si_pid == 0;
}

#else
#error "This file has no part for this system yet."
#endif
