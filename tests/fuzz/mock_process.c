#include "tests/fuzz/mock_process.h"

#include "tests/fuzz/promises.h"
#include "tests/fuzz/scratch.h"

#include <ev.h>
#include <fcntl.h>
#include <getopt.h>
#include <poll.h>
#include <setjmp.h>
#include <sys/stat.h>
#include <unistd.h>

/* The linker's --wrap sends the product's calls to the first of each pair. */
_Noreturn void __wrap_exit(int code);
_Noreturn void __real_exit(int code);
int __wrap_stat(const char *path, struct stat *status);
int __wrap_stat64(const char *path, struct stat *status);
int __wrap_poll(struct pollfd *entries, nfds_t count, int milliseconds);
int __real_poll(struct pollfd *entries, nfds_t count, int milliseconds);
void *__wrap_malloc(size_t size);
void *__real_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__real_calloc(size_t count, size_t size);
void *__wrap_realloc(void *block, size_t size);
void *__real_realloc(void *block, size_t size);
char *__wrap_strdup(const char *string);
char *__real_strdup(const char *string);
char *__wrap_strndup(const char *string, size_t most);
char *__real_strndup(const char *string, size_t most);
void __wrap_free(void *block);
void __real_free(void *block);
_Noreturn void __wrap_err(int code, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void __wrap_errx(int code, const char *format, ...) PRINTF_LIKE(2, 3);
void __wrap_warnx(const char *format, ...) PRINTF_LIKE(1, 2);

static _Thread_local bool is_running; /* libFuzzer has a thread of its own */
static jmp_buf ending;
static int exit_code;
static void *blocks[4096];
static size_t block_count;

static void *remember(void *block)
{
    if (is_running && block) {
        HOLDS(block_count < COUNT_OF(blocks));
        blocks[block_count++] = block;
    }
    return block;
}

static void *forget(void *block)
{
    for (size_t i = is_running ? block_count : 0; i-- > 0;) {
        if (blocks[i] == block) {
            blocks[i] = blocks[--block_count];
            blocks[block_count] = NULL;
            break;
        }
    }
    return block;
}

void *__wrap_malloc(size_t size)
{
    return remember(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
    return remember(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size)
{
    return remember(__real_realloc(forget(block), size));
}

char *__wrap_strdup(const char *string)
{
    return remember(__real_strdup(string));
}

char *__wrap_strndup(const char *string, size_t most)
{
    return remember(__real_strndup(string, most));
}

void __wrap_free(void *block)
{
    __real_free(forget(block));
}

void __wrap_exit(int code)
{
    if (!is_running)
        __real_exit(code);
    exit_code = code;
    longjmp(ending, 1);
}

static void PRINTF_LIKE(1, 0) check_message(const char *format, va_list arguments)
{
    char message[1024];
    HOLDS(vsnprintf(message, sizeof message, format, arguments) > 0);
    HOLDS(is_harmless(text_of(message)));
}

void __wrap_warnx(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    check_message(format, arguments);
    va_end(arguments);
}

void __wrap_errx(int code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    check_message(format, arguments);
    va_end(arguments);
    __wrap_exit(code);
}

void __wrap_err(int code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    check_message(format, arguments);
    va_end(arguments);
    __wrap_exit(code);
}

int __wrap_stat(const char *path, struct stat *status)
{
    bool is_hidden = is_running && (!path_lies_in(path, scratch_folder()) || strstr(path, ".."));
    return fstatat(AT_FDCWD, is_hidden ? "" : path, status, 0);
}

/* glibc's name for stat, under _FILE_OFFSET_BITS=64. */
int __wrap_stat64(const char *path, struct stat *status)
{
    return __wrap_stat(path, status);
}

int __wrap_poll(struct pollfd *entries, nfds_t count, int milliseconds)
{
    return __real_poll(entries, count, is_running ? 0 : milliseconds);
}

/* A loop may outlast the process, so its memory is not remembered even where libev is linked
 * statically, and would be wrapped. */
static void *reallocate_for_libev(void *block, long size)
{
    if (size > 0)
        return __real_realloc(block, (size_t)size);
    __real_free(block);
    return NULL;
}

int process_run(void (*body)(void *argument), void *argument)
{
    ev_set_allocator(reallocate_for_libev);
    scratch_folder(); /* which must outlast the process */
    exit_code = RETURNED;
    is_running = true;
    if (setjmp(ending) == 0)
        body(argument);
    is_running = false;
    for (; block_count > 0; blocks[--block_count] = NULL) { /* so that LeakSanitizer sees leaks */
        if (exit_code != RETURNED)
            free(blocks[block_count - 1]);
    }
    return exit_code;
}

/* Returns a copy of the descriptor as it was. */
static int redirect(int descriptor, const char *name, struct text content)
{
    int before = dup(descriptor);
    int file = open(scratch_write(name, content).text, O_RDWR);
    HOLDS(before >= 0 && file >= 0 && dup2(file, descriptor) == descriptor);
    close(file);
    return before;
}

static void restore(int descriptor, int before)
{
    HOLDS(dup2(before, descriptor) == descriptor);
    close(before);
}

int process_run_with(struct text input, struct buffer *output, void (*body)(void *argument),
                     void *argument)
{
    fflush(stdout);
    int real_input = redirect(STDIN_FILENO, "stdin", input);
    int real_output = redirect(STDOUT_FILENO, "stdout", text_of(""));
    int code = process_run(body, argument);
    fflush(stdout);
    restore(STDOUT_FILENO, real_output);
    restore(STDIN_FILENO, real_input);
    if (output) {
        struct buffer printed = scratch_read("stdout");
        buffer_append(output, buffer_text(&printed).start, printed.length);
        buffer_free(&printed);
    }
    return code;
}

void arguments_split(struct arguments *arguments, struct text words, char separator)
{
    *arguments = (struct arguments){0};
    snprintf(arguments->bytes, sizeof arguments->bytes, "gridfire%c%.*s", separator,
             (int)words.length, words.start);
    for (struct text rest = text_of(arguments->bytes);
         rest.length > 0 && arguments->count < MOST_ARGUMENTS;) {
        char *word = arguments->bytes + (rest.start - arguments->bytes);
        word[text_take_until(&rest, separator).length] = '\0';
        arguments->values[arguments->count++] = word;
    }
    optind = 0;
    opterr = 0;
}
