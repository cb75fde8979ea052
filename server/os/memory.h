/* What systems differ in about a process's memory. */
#ifndef SERVER_OS_MEMORY_H
#define SERVER_OS_MEMORY_H

#include <stdint.h>

/* Has glibc keep freed memory for reuse: handing a million games' worth back stalls for 30 ms. */
void memory_keep_what_is_freed(void);

/* How many bytes are resident; outside Linux, the most that ever were. 0 if that cannot be read. */
uint64_t memory_resident(void);

#endif
