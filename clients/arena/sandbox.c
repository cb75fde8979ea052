#include "clients/arena/sandbox.h"

#include "clients/arena/bot_command.h"
#include "clients/arena/sandbox_view.h"
#include "clients/common/line_reader.h"
#include "clients/os/descriptors.h"
#include "protocol/base/base.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): POSIX has it in no header */

#define TEMPORARY_BYTES "67108864"

/* Without user namespaces of its own, a bot cannot mount a larger /tmp. */
static const char BEFORE_FILES[] =
    "--unshare-user --disable-userns --unshare-net --unshare-pid --unshare-ipc --unshare-uts "
    "--unshare-cgroup-try --new-session --die-with-parent --cap-drop ALL --proc /proc --dev /dev "
    "--size " TEMPORARY_BYTES " --tmpfs /dev/shm --size " TEMPORARY_BYTES " --tmpfs /tmp "
    "--setenv HOME /tmp --setenv TMPDIR /tmp";

/* /proc too, since root needs no capability to write to some of /proc/sys. */
static const char AFTER_FILES[] = "--remount-ro /proc --remount-ro /dev --remount-ro /";

static const char *const KEPT_VARIABLES[] = {
    "PATH=", "LANG=", "LC_ALL=", "TZ=", "JAVA_HOME=", "GRIDFIRE_GAME=", "GRIDFIRE_BOT_SEED="};

struct sandbox {
    struct buffer arguments; /* each ends with a NUL */
};

static void add_words(struct buffer *arguments, const char *words)
{
    for (struct text rest = text_of(words); rest.length > 0;) {
        struct text word = text_take_word(&rest);
        buffer_append(arguments, word.start, word.length);
        buffer_append(arguments, "", 1);
    }
}

struct sandbox *sandbox_plan(const char *const *commands, int count, int own,
                             const char *const *secrets)
{
    struct buffer arguments = {0};
    add_words(&arguments, BEFORE_FILES);
    sandbox_view_add(&arguments, commands, count, own, secrets);
    add_words(&arguments, AFTER_FILES);
    struct sandbox *sandbox = malloc(sizeof *sandbox);
    if (!sandbox || arguments.failed)
        errx(EXIT_USAGE, "out of memory");
    sandbox->arguments = arguments;
    return sandbox;
}

static char *find_variable(const char *prefix)
{
    for (char **entry = environ; *entry; entry++)
        if (strncmp(*entry, prefix, strlen(prefix)) == 0)
            return *entry;
    return NULL;
}

/* bwrap itself is the sandbox's process 1, so its own environment and command line are in sight. */
void sandbox_exec(const struct sandbox *sandbox, const char *command)
{
    char *environment[COUNT_OF(KEPT_VARIABLES) + 1] = {0};
    for (size_t i = 0, kept = 0; i < COUNT_OF(KEPT_VARIABLES); i++)
        if ((environment[kept] = find_variable(KEPT_VARIABLES[i])))
            kept++;
    struct text arguments = buffer_text(&sandbox->arguments);
    int file = descriptor_of_unnamed_file();
    if (file < 0 || fcntl(file, F_SETFD, 0) != 0 ||
        pwrite(file, arguments.start, arguments.length, 0) != (ssize_t)arguments.length)
        return;
    char number[16];
    snprintf(number, sizeof number, "%d", file);
    const char *call[3 + BOT_SHELL_WORDS] = {"bwrap", "--args", number};
    bot_command_shell_call(command, call + 3);
    call[3] = "/bin/sh";
    char **whole_environment = environ;
    environ = environment;
    execvp(call[0], (char *const *)call);
    environ = whole_environment;
}

static _Noreturn void try_sandbox(const struct sandbox *sandbox, int errors)
{
    dup2(errors, STDERR_FILENO);
    descriptors_close_from(STDERR_FILENO + 1);
    sandbox_exec(sandbox, "exec true");
    if (errno == ENOENT)
        dprintf(STDERR_FILENO, "there is no bwrap; install the package bubblewrap");
    else
        dprintf(STDERR_FILENO, "bwrap: %s", strerror(errno));
    _exit(EXIT_FAILURE);
}

/* Waits for the trial, and passes its words on if it failed. */
static bool trial_passed(pid_t trial, int errors)
{
    struct line_reader reader = {0};
    while (line_reader_fill(&reader, errors))
        continue;
    int status = -1;
    while (waitpid(trial, &status, 0) < 0 && errno == EINTR)
        continue;
    struct text words = line_reader_rest(&reader);
    if (words.length > 0 && words.start[words.length - 1] == '\n')
        words.length--;
    if (status != 0)
        warnx("cannot set up the sandbox: %.*s", (int)words.length, words.start);
    line_reader_free(&reader);
    return status == 0;
}

bool sandbox_check(const struct sandbox *sandbox)
{
    int errors[2] = {-1, -1};
    pid_t trial = pipe(errors) == 0 ? fork() : -1;
    if (trial == 0)
        try_sandbox(sandbox, errors[1]);
    if (trial < 0)
        warn("cannot set up the sandbox");
    close(errors[1]);
    bool passed = trial > 0 && trial_passed(trial, errors[0]);
    close(errors[0]);
    return passed;
}

void sandbox_free(struct sandbox *sandbox)
{
    if (sandbox)
        buffer_free(&sandbox->arguments);
    free(sandbox);
}
