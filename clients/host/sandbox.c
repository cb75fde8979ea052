/* A bot under bubblewrap: no network, no other processes, a read-only system, and a private copy of
 * its folder at the folder's own path. Bubblewrap makes that an empty file system in memory. The
 * supervisor then fills it from outside, through /proc, before the bot's command runs. */
#include "clients/common/printable.h"
#include "clients/host/internal.h"
#include "clients/os/descriptors.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): POSIX has it in no header */

/* What a bot can write to each of its file systems. */
enum { ROOM = 64 << 20 };

/* A JVM starts several threads for each core. */
enum { MOST_THREADS = 1024 };

/* Even an empty file takes about this much of the kernel's memory. */
enum { BYTES_OF_AN_INODE = 1024 };

/* Without user namespaces of its own, a bot cannot mount a larger /tmp. */
static const char isolation[] =
    "--unshare-user --disable-userns --unshare-net --unshare-pid --unshare-ipc --unshare-uts "
    "--unshare-cgroup-try --new-session --die-with-parent --cap-drop ALL";

/* A bot must play for its grader as it did for its author, so these depend on neither's shell. An
 * editor or a container often has Python unbuffered, which hides a missing flush from the author.
 */
static const char fixed_variables[] = "--setenv HOME /tmp --setenv TMPDIR /tmp "
                                      "--setenv LANG C.UTF-8 --setenv PYTHONUNBUFFERED 1";

static const char *const kept_variables[] = {"PATH=",
                                             "TZ=",
                                             "USER=",
                                             "LOGNAME=",
                                             "JAVA_HOME=",
                                             "GRIDFIRE_GAME=",
                                             "NODE_OPTIONS=",
                                             "PYTHONHASHSEED=",
                                             "JAVA_TOOL_OPTIONS=",
                                             "GRIDFIRE_BOT_SEED="};

/* It runs first in the sandbox, with the folder to work in as $0, and speaks at SANDBOX_GATE. */
static const char gatekeeper[] = "echo >&3 && read -r _ <&3 && cd \"$0\" && exec \"$@\" 3>&-";

static const char advice[] =
    "The sandbox needs Linux, bubblewrap 0.8 or later, and user namespaces without privileges.\n"
    "Ubuntu 24.04 and later forbid those through AppArmor. To allow them until the next boot:\n"
    "    sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0\n"
    "A container must allow them too. If you trust the bots with your files, give --no-sandbox.\n";

/* ---- What it shows ---- */

static void add(struct bot_setup *setup, const char *option, const char *first, const char *second)
{
    const char *words[] = {option, first, second};
    for (size_t i = 0; i < COUNT_OF(words) && words[i]; i++)
        buffer_append(&setup->sandbox, words[i], strlen(words[i]) + 1);
}

static void add_words(struct bot_setup *setup, const char *words)
{
    for (struct text rest = text_of(words); rest.length > 0;) {
        struct text word = text_take_word(&rest);
        buffer_append(&setup->sandbox, word.start, word.length);
        buffer_append(&setup->sandbox, "", 1);
    }
}

static void add_disk(struct bot_setup *setup, const char *path, uint64_t bytes)
{
    add(setup, "--size", path_format("%llu", (unsigned long long)bytes).text, NULL);
    add(setup, "--tmpfs", path, NULL);
}

static void show_system(struct bot_setup *setup)
{
    add_disk(setup, "/", ROOM);
    add_words(setup, "--proc /proc --dev /dev --dir /tmp --dir /var/tmp");
    add_disk(setup, "/dev/shm", ROOM);
    for (const char *const *folder = system_folders; *folder; folder++) {
        struct file_path target = {""};
        if (readlink(*folder, target.text, sizeof target.text - 1) > 0)
            add(setup, "--symlink", target.text, *folder);
        else
            add(setup, "--ro-bind-try", *folder, *folder);
    }
}

/* What lies under /opt or /usr would be in sight, so an empty folder goes over it. A file may yet
 * be made or replaced, and so the whole folder that holds it is covered. */
static struct strings find_covers(const struct strings *hidden)
{
    struct strings folders = {0};
    struct strings outermost = {0};
    for (int i = 0; i < hidden->count; i++) {
        struct stat file;
        const char *path = hidden->items[i];
        if (!path_is_in_system(path))
            continue;
        bool is_folder = stat(path, &file) == 0 && S_ISDIR(file.st_mode);
        struct file_path folder = is_folder ? path_format("%s", path) : path_parent(path);
        if (path_is_in_system(folder.text) && !strings_have(&folders, folder.text))
            strings_add(&folders, folder.text);
    }
    for (int i = 0; i < folders.count; i++) {
        bool is_covered = false;
        for (int other = 0; other < folders.count; other++)
            is_covered |= other != i && path_lies_in(folders.items[i], folders.items[other]);
        if (!is_covered)
            strings_add(&outermost, folders.items[i]);
    }
    strings_free(&folders);
    return outermost;
}

/* Where the bot's command runs. */
static struct file_path working_folder(const struct bot_setup *setup)
{
    if (setup->given_folder && setup->folder)
        return path_format("%s", setup->folder);
    return path_real(setup->given_folder ? setup->given_folder : ".");
}

/* It shows what the command names outside the folder. A link stays a link, as in the copy. */
static void show_named(struct bot_setup *setup, const char *path)
{
    struct file_path target = {""};
    if ((setup->folder && path_lies_in(path, setup->folder)) ||
        strings_have(&setup->hidden, path_real(path).text))
        return;
    if (readlink(path, target.text, sizeof target.text - 1) < 0)
        add(setup, "--ro-bind", path, path);
    else if (!path_is_in_system(path))
        add(setup, "--symlink", target.text, path);
}

static void plan(struct bot_setup *setup)
{
    struct strings covers = find_covers(&setup->hidden);
    add_words(setup, isolation);
    add_words(setup, fixed_variables);
    show_system(setup);
    for (int i = 0; i < covers.count; i++)
        add(setup, "--tmpfs", covers.items[i], NULL);
    for (int i = 0; i < setup->venvs.count; i++)
        show_named(setup, setup->venvs.items[i]);
    for (int i = 0; i < setup->named.count; i++) {
        if (!path_lies_in_any(setup->named.items[i], &setup->venvs))
            show_named(setup, setup->named.items[i]);
    }
    add(setup, "--dir", working_folder(setup).text, NULL);
    if (setup->folder)
        add(setup, "--dir", setup->folder, NULL);
    for (int i = 0; i < covers.count; i++)
        add(setup, "--remount-ro", covers.items[i], NULL);
    if (setup->folder)
        add_disk(setup, setup->folder, setup->bytes + ROOM);
    /* That disk may have covered the working folder, and a trial copies nothing into it. */
    add(setup, "--dir", working_folder(setup).text, NULL);
    add(setup, "--chdir", setup->folder ? setup->folder : "/", NULL);
    /* Root needs no capability to write to some of /proc/sys. */
    add_words(setup, "--remount-ro /proc --remount-ro /dev");
    strings_free(&covers);
    if (setup->sandbox.failed)
        errx(EXIT_USAGE, "cannot hold the plan of a sandbox");
}

/* ---- Entering it ---- */

static char *find_variable(const char *prefix)
{
    for (char **entry = environ; *entry; entry++) {
        if (strncmp(*entry, prefix, strlen(prefix)) == 0)
            return *entry;
    }
    return NULL;
}

/* Bubblewrap is the sandbox's process 1, so its own environment and command line are in sight. */
void sandbox_exec(const struct bot_setup *setup, const char *const *arguments)
{
    static char *environment[COUNT_OF(kept_variables) + 1];
    for (size_t i = 0, kept = 0; i < COUNT_OF(kept_variables); i++) {
        if ((environment[kept] = find_variable(kept_variables[i])))
            kept++;
    }
    struct text options = buffer_text(&setup->sandbox);
    int file = descriptor_of_unnamed_file();
    if (file < 0 || fcntl(file, F_SETFD, 0) != 0 ||
        pwrite(file, options.start, options.length, 0) != (ssize_t)options.length)
        return;
    struct file_path number = path_format("%d", file);
    struct file_path start = working_folder(setup);
    const char *call[16] = {"bwrap", "--args",   number.text, "/bin/sh",
                            "-c",    gatekeeper, start.text,  "/bin/sh"};
    for (size_t i = 8; *arguments && i + 1 < COUNT_OF(call); i++)
        call[i] = *arguments++;
    environ = environment;
    execvp(call[0], (char *const *)call);
}

static int64_t bytes_used(int disk)
{
    struct statvfs use;
    if (fstatvfs(disk, &use) != 0)
        return 0;
    return (int64_t)((use.f_blocks - use.f_bfree) * use.f_frsize +
                     (use.f_files - use.f_ffree) * BYTES_OF_AN_INODE);
}

bool sandbox_furnish(const struct bot_setup *setup, struct sandbox_disks *disks)
{
    static const char *const places[] = {"root", "root/dev/shm", "cwd"};
    struct process_tree tree;
    process_tree_find(&tree);
    if (tree.count == 0)
        return false;
    pid_t shell = tree.members[tree.count - 1];
    disks->count = setup->folder ? 3 : 2;
    for (int i = 0; i < disks->count; i++) {
        disks->descriptors[i] = open(path_format("/proc/%d/%s", shell, places[i]).text, O_RDONLY);
        if (disks->descriptors[i] < 0)
            return false;
    }
    if (setup->folder)
        folder_copy(setup, disks->descriptors[2]);
    for (int i = 0; i < disks->count; i++)
        disks->used_at_start[i] = bytes_used(disks->descriptors[i]);
#ifdef __linux__
    /* Set here, it counts only what runs in the sandbox. It stops what forks between two counts. */
    prlimit(shell, RLIMIT_NPROC, &(struct rlimit){MOST_THREADS, MOST_THREADS}, NULL);
#endif
    return true;
}

int64_t sandbox_bytes_written(const struct sandbox_disks *disks)
{
    int64_t sum = 0;
    for (int i = 0; i < disks->count; i++) {
        int64_t added = bytes_used(disks->descriptors[i]) - disks->used_at_start[i];
        sum += added > 0 ? added : 0;
    }
    return sum;
}

/* ---- Trying it ---- */

static _Noreturn void run_trial(const struct bot_setup *setup, int errors)
{
    int gate[2];
    dup2(errors, STDERR_FILENO);
    descriptors_close_from(SANDBOX_GATE);
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, gate) == 0 && write(gate[1], "\n", 1) == 1)
        sandbox_exec(setup, (const char *const[]){"-c", ":", NULL});
    if (errno == ENOENT)
        dprintf(STDERR_FILENO, "there is no bwrap; install the package bubblewrap");
    else
        dprintf(STDERR_FILENO, "bwrap: %s", strerror(errno));
    _exit(EXIT_FAILURE);
}

static void try_or_exit(const struct bot_setup *setup)
{
    int errors[2] = {-1, -1};
    pid_t trial = pipe(errors) == 0 ? fork() : -1;
    if (trial < 0)
        err(EXIT_USAGE, "cannot set up the sandbox");
    if (trial == 0)
        run_trial(setup, errors[1]);
    close(errors[1]);
    char words[FAILURE_LIMIT] = "";
    size_t length = 0;
    for (ssize_t count; (count = read(errors[0], words + length, sizeof words - 1 - length)) > 0;)
        length += (size_t)count;
    close(errors[0]);
    int status = -1;
    while (waitpid(trial, &status, 0) < 0 && errno == EINTR)
        continue;
    if (status == 0)
        return;
    words[strcspn(words, "\n")] = '\0';
    printable_warn("cannot set up the sandbox: %s", words);
    fputs(advice, stderr);
    exit(EXIT_USAGE);
}

/* ---- Keeping the bots of a run apart ---- */

/* Where the file itself is, even if it is a link. Otherwise a bot could hide what another needs, by
 * pointing at it. */
static struct file_path place_of(const char *path)
{
    struct file_path folder = path_real(path_parent(path).text);
    return path_format("%s%s", strcmp(folder.text, "/") == 0 ? "" : folder.text,
                       strrchr(path, '/'));
}

/* Where a bot's files really are. Every other bot asks, so it is worked out once. */
struct whereabouts {
    struct file_path folder; /* It is empty if the bot has none. */
    struct strings named;
};

static struct whereabouts whereabouts_of(const struct bot_setup *setup)
{
    struct whereabouts where = {0};
    if (setup->folder)
        where.folder = path_real(setup->folder);
    for (int i = 0; i < setup->named.count; i++)
        strings_add(&where.named, place_of(setup->named.items[i]).text);
    return where;
}

/* Bots may share a folder, and then, where each names a program, the other's is hidden. */
static void hide_other(struct bot_setup *setup, const struct whereabouts *own,
                       const struct whereabouts *other)
{
    if (other->folder.text[0] != '\0')
        strings_add(&setup->hidden, other->folder.text);
    if (other->named.count == 0 || own->named.count == 0)
        return;
    const char *program = other->named.items[0];
    if (!path_is_in_system(program) && !strings_have(&own->named, program))
        strings_add(&setup->hidden, program);
}

static bool has_linked_folder(const struct bot_setup *setup)
{
    struct stat link;
    return setup->limits.sandbox && setup->folder && lstat(setup->folder, &link) == 0 &&
           S_ISLNK(link.st_mode);
}

/* What the link leads to is then no longer the bot's, or it would be hidden from its real owner. */
static void refuse_link(struct bot_setup *setup, const char *why)
{
    setup_refuse(setup, "the folder of '%s' is the link %s, which %s", setup->command,
                 setup->folder, why);
    free(setup->folder);
    setup->folder = NULL;
    strings_free(&setup->named);
}

/* A submission that is itself a link could otherwise be handed a copy of any folder of yours. */
static void refuse_outward_link(struct bot_setup *setup)
{
    struct file_path real = path_real(setup->folder);
    if (path_lies_in(path_parent(real.text).text, path_real(path_parent(setup->folder).text).text))
        return;
    struct file_path why =
        path_format("would show it all of %s; if that is meant, give that path instead", real.text);
    refuse_link(setup, why.text);
}

/* The message does not name the other, since a student may be shown it. */
static void refuse_link_to_other(struct bot_setup *setup, const struct bot_setup *setups, int count)
{
    struct file_path real = path_real(setup->folder);
    for (const struct bot_setup *other = setups; other < setups + count; other++) {
        if (other->folder && !path_lies_in(setup->folder, other->folder) &&
            path_lies_in(real.text, path_real(other->folder).text)) {
            refuse_link(setup, "leads to another bot's folder");
            return;
        }
    }
}

static void find_folders(struct bot_setup *setups, int count)
{
    for (struct bot_setup *setup = setups; setup < setups + count; setup++) {
        if (setup->config) /* It has a fleet in it, which the other bots are not to see. */
            strings_add(&setup->named, path_real(setup->config->path).text);
        if (bot_is_built_in(setup)) {
            setup->limits.sandbox = false;
            setup->limits.memory_mb = 0;
        } else {
            folder_find(setup);
        }
        if (has_linked_folder(setup))
            refuse_outward_link(setup);
    }
    for (struct bot_setup *setup = setups; setup < setups + count; setup++) {
        if (has_linked_folder(setup))
            refuse_link_to_other(setup, setups, count);
    }
}

static void hide_output(struct bot_setup *setups, const struct whereabouts *where, int count,
                        const char *output)
{
    struct file_path real = path_real(output);
    for (int i = 0; i < count; i++) {
        if (setups[i].limits.sandbox && strcmp(real.text, where[i].folder.text) == 0)
            host_refuse("the sandbox must hide %s, but the bot '%s' runs from it: use another path",
                        output, setups[i].command);
        strings_add(&setups[i].hidden, real.text);
    }
}

static void keep_apart(struct bot_setup *setups, int count, const char *const *outputs)
{
    struct whereabouts *where = calloc((size_t)count + 1, sizeof *where);
    if (!where)
        err(EXIT_USAGE, "cannot hold the bots");
    for (int i = 0; i < count; i++)
        where[i] = whereabouts_of(&setups[i]);
    for (; *outputs; outputs++)
        hide_output(setups, where, count, *outputs);
    for (int i = 0; i < count; i++) {
        for (int other = 0; setups[i].limits.sandbox && other < count; other++) {
            if (other != i)
                hide_other(&setups[i], &where[i], &where[other]);
        }
    }
    for (int i = 0; i < count; i++)
        strings_free(&where[i].named);
    free(where);
}

/* One trial does for all the bots that fail alone, as a class may have hundreds. */
void bot_setups_prepare(struct bot_setup *setups, int count, const char *const *outputs)
{
    find_folders(setups, count);
    keep_apart(setups, count, outputs);
    bool has_tried = false;
    for (struct bot_setup *setup = setups; setup < setups + count; setup++) {
        if (!setup->limits.sandbox)
            continue;
        folder_list(setup);
        if (setup->fault[0] != '\0')
            continue;
        plan(setup);
        if (!has_tried || !setup->fails_alone)
            try_or_exit(setup);
        has_tried = true;
    }
}
