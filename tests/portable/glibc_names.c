/* Debian's libraries call these, which only glibc has. With them, a program that is compiled for
 * musl can link those libraries, and so be tested on musl with no second system at hand. */
#undef _FILE_OFFSET_BITS

#include <fcntl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#ifndef __GLIBC__

#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

#define RETURN_WITH_ARGUMENTS(call)                                                                \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    int count = call;                                                                              \
    va_end(arguments);                                                                             \
    return count

int __printf_chk(int flag, const char *format, ...)
{
    RETURN_WITH_ARGUMENTS(vprintf(format, arguments));
}

int __fprintf_chk(FILE *file, int flag, const char *format, ...)
{
    RETURN_WITH_ARGUMENTS(vfprintf(file, format, arguments));
}

int __sprintf_chk(char *to, int flag, size_t room, const char *format, ...)
{
    RETURN_WITH_ARGUMENTS(vsprintf(to, format, arguments));
}

int __snprintf_chk(char *to, size_t size, int flag, size_t room, const char *format, ...)
{
    RETURN_WITH_ARGUMENTS(vsnprintf(to, size, format, arguments));
}

int __vfprintf_chk(FILE *file, int flag, const char *format, va_list arguments)
{
    return vfprintf(file, format, arguments);
}

int __vsnprintf_chk(char *to, size_t size, int flag, size_t room, const char *format,
                    va_list arguments)
{
    return vsnprintf(to, size, format, arguments);
}

void *__memcpy_chk(void *to, const void *from, size_t size, size_t room)
{
    return memcpy(to, from, size);
}

void *__memset_chk(void *to, int byte, size_t size, size_t room)
{
    return memset(to, byte, size);
}

char *__strcpy_chk(char *to, const char *from, size_t room)
{
    return strcpy(to, from);
}

char *__strncpy_chk(char *to, const char *from, size_t size, size_t room)
{
    return strncpy(to, from, size);
}

void __longjmp_chk(sigjmp_buf place, int value)
{
    siglongjmp(place, value);
}

long __fdelt_chk(long descriptor)
{
    return descriptor / (8 * (long)sizeof(long));
}

/* OpenSSL wants these three only for asynchronous jobs, which Gridfire never starts. */
int getcontext(void *context)
{
    return -1;
}

int setcontext(const void *context)
{
    return -1;
}

void makecontext(void *context, void (*function)(void), int count, ...)
{
}

#undef fcntl64
int fcntl64(int descriptor, int command, void *argument)
{
    return fcntl(descriptor, command, argument);
}

#endif
