#include "clients/arena/sandbox_view.h"

#include "clients/arena/bot_command.h"
#include "protocol/base/base.h"

#include <dirent.h>
#include <err.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOUNT_LIMIT = 1000 };

static const char *const SYSTEM[] = {"/usr", "/etc",   "/opt",   "/bin",   "/sbin",
                                     "/lib", "/lib32", "/lib64", "/libx32"};

struct game_view {
    struct buffer *arguments;
    const char *command;
    struct path_list own;     /* the bot's programs and folders, resolved */
    struct path_list named;   /* its folders, as its command spells them */
    struct path_list hidden;  /* resolved */
    struct path_list links;   /* made so far */
    struct path_list rebuilt; /* folders, to be made read-only once they are filled */
    int mounts;
};

static void add(struct game_view *view, const char *option, const char *first, const char *second)
{
    buffer_append(view->arguments, option, strlen(option) + 1);
    buffer_append(view->arguments, first, strlen(first) + 1);
    if (second)
        buffer_append(view->arguments, second, strlen(second) + 1);
}

/* Such a folder is no bot's own: only the program in it is. */
static bool is_common(const char *folder)
{
    static const char *const common[] = {
        "/",    "/tmp", "/var/tmp", "/dev",       "/dev/shm",       "/proc",         "/sys",
        "/etc", "/opt", "/usr",     "/usr/local", "/usr/local/bin", "/usr/local/lib"};
    for (size_t i = 0; i < COUNT_OF(common); i++)
        if (strcmp(folder, common[i]) == 0)
            return true;
    return bot_command_is_system(folder);
}

static void claim_folder(struct path_list *claims, struct path_list *named, const char *folder)
{
    struct file_path real = path_resolved(folder);
    path_list_add(named, folder);
    if (!is_common(real.text))
        path_list_add(claims, real.text);
}

static void claim(struct path_list *claims, struct path_list *named, const struct bot_command *bot)
{
    for (int i = 0; i < bot->programs.count; i++) {
        claim_folder(claims, named, path_parent(bot->programs.paths[i]).text);
        path_list_add(claims, path_in_resolved_folder(bot->programs.paths[i]).text);
    }
    for (int i = 0; i < bot->folders.count; i++)
        claim_folder(claims, named, bot->folders.paths[i]);
    for (int i = 0; i < bot->on_path.count; i++) {
        path_list_add(named, path_parent(bot->on_path.paths[i]).text);
        path_list_add(claims, path_in_resolved_folder(bot->on_path.paths[i]).text);
    }
}

static void claim_own(struct game_view *view)
{
    struct bot_command bot = bot_command_read(view->command);
    claim(&view->own, &view->named, &bot);
    for (int i = 0; i < bot.interpreters.count; i++) {
        struct file_path home = path_parent(path_parent(bot.interpreters.paths[i]).text);
        if (path_is_file(path_from(home.text, "pyvenv.cfg").text))
            claim_folder(&view->own, &view->named, home.text);
    }
    bot_command_free(&bot);
}

/* The last link on the way to `folder`, or "/". */
static struct file_path last_link(const char *folder)
{
    struct file_path step = path_printf("%s", folder);
    for (; strcmp(step.text, "/") != 0; step = path_parent(step.text))
        if (path_is_link(step.text))
            return path_in_resolved_folder(step.text);
    return step;
}

/* Bots may share a folder, but a submission must not get into a rival's by a link of its own. */
static void refuse_link_to(const struct game_view *view, const char *folder, const char *rival)
{
    struct file_path real = path_resolved(folder);
    for (int i = 0; i < view->named.count && path_list_has(&view->own, real.text); i++) {
        struct file_path link = last_link(view->named.paths[i]);
        if (strcmp(path_resolved(view->named.paths[i]).text, real.text) == 0 &&
            strcmp(link.text, "/") != 0 && strcmp(link.text, last_link(folder).text) != 0)
            errx(EXIT_USAGE,
                 "the sandbox cannot keep '%s' from '%s': the link %s leads to its folder",
                 view->command, rival, link.text);
    }
}

static void hide_rival(struct game_view *view, const char *command)
{
    struct bot_command bot = bot_command_read(command);
    struct path_list claims = {0};
    struct path_list named = {0};
    claim(&claims, &named, &bot);
    for (int i = 0; i < named.count && strcmp(command, view->command) != 0; i++)
        refuse_link_to(view, named.paths[i], command);
    for (int i = 0; i < claims.count; i++)
        if (!path_list_has(&view->own, claims.paths[i]))
            path_list_add(&view->hidden, claims.paths[i]);
    path_list_free(&claims);
    path_list_free(&named);
    bot_command_free(&bot);
}

static void hide_secret(struct game_view *view, const char *secret)
{
    struct file_path path = path_from(path_resolved(".").text, secret);
    struct file_path real = path_resolved(path.text);
    if (path_list_has(&view->own, real.text))
        errx(EXIT_USAGE,
             "the sandbox must hide %s, but the bot '%s' runs from it: use another path", secret,
             view->command);
    path_list_add(&view->hidden, real.text);
    path_list_add(&view->hidden, path_in_resolved_folder(path.text).text);
}

static bool holds_hidden(const struct game_view *view, const char *folder)
{
    for (int i = 0; i < view->hidden.count; i++)
        if (path_is_within(view->hidden.paths[i], folder))
            return true;
    return false;
}

static void show(struct game_view *view, const char *path);

static void rebuild(struct game_view *view, const char *folder)
{
    add(view, "--tmpfs", folder, NULL);
    path_list_add(&view->rebuilt, folder);
    DIR *entries = opendir(folder);
    if (!entries)
        err(EXIT_USAGE, "the sandbox cannot list %s", folder);
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            show(view, path_from(folder, entry->d_name).text);
    closedir(entries);
}

/* A link stays a link, and so leads only to what is in sight anyway. */
static void show(struct game_view *view, const char *path)
{
    struct stat file;
    struct file_path target = {""};
    if (path_list_has(&view->hidden, path) || lstat(path, &file) != 0)
        return;
    if (++view->mounts > MOUNT_LIMIT)
        errx(EXIT_USAGE,
             "the bot '%s' has over %d files beside those that the sandbox must hide: give it a "
             "folder of its own",
             view->command, MOUNT_LIMIT);
    if (readlink(path, target.text, sizeof target.text - 1) > 0)
        add(view, "--symlink", target.text, path);
    else if (S_ISDIR(file.st_mode) && holds_hidden(view, path))
        rebuild(view, path);
    else if (S_ISDIR(file.st_mode) || S_ISREG(file.st_mode))
        add(view, "--ro-bind-try", path, path);
}

static bool is_in_system(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(SYSTEM); i++)
        if (path_is_within(path, SYSTEM[i]))
            return true;
    return false;
}

/* Empty folders and links, so that a path works as the command spells it. */
static void make_way(struct game_view *view, const char *folder)
{
    if (strcmp(folder, "/") == 0)
        return;
    make_way(view, path_parent(folder).text);
    struct file_path step = path_in_resolved_folder(folder);
    struct file_path real = path_resolved(folder);
    if (!is_in_system(real.text))
        add(view, "--dir", real.text, NULL);
    if (path_is_link(step.text) && !is_in_system(step.text) &&
        path_list_add(&view->links, step.text))
        add(view, "--symlink", real.text, step.text);
}

/* Whether showing a folder above `path` has shown it too. */
static bool is_shown(const struct game_view *view, const char *path)
{
    struct file_path folder = path_parent(path);
    if (strcmp(folder.text, "/") == 0)
        return is_in_system(path);
    return !path_list_has(&view->hidden, folder.text) &&
           (path_list_has(&view->own, folder.text) || is_shown(view, folder.text));
}

static void show_all(struct game_view *view)
{
    struct file_path directory = path_resolved(".");
    for (int i = 0; i < view->named.count; i++)
        make_way(view, view->named.paths[i]);
    for (size_t i = 0; i < COUNT_OF(SYSTEM); i++)
        show(view, SYSTEM[i]);
    path_list_sort(&view->own);
    for (int i = 0; i < view->own.count; i++)
        if (!is_shown(view, view->own.paths[i]))
            show(view, view->own.paths[i]);
    add(view, "--dir", directory.text, NULL);
    add(view, "--chdir", directory.text, NULL);
    for (int i = 0; i < view->rebuilt.count; i++)
        add(view, "--remount-ro", view->rebuilt.paths[i], NULL);
}

void sandbox_view_add(struct buffer *arguments, const char *const *commands, int count, int own,
                      const char *const *secrets)
{
    struct game_view view = {.arguments = arguments, .command = commands[own]};
    claim_own(&view);
    for (int i = 0; i < count; i++)
        hide_rival(&view, commands[i]);
    for (; secrets && *secrets; secrets++)
        hide_secret(&view, *secrets);
    show_all(&view);
    path_list_free(&view.own);
    path_list_free(&view.named);
    path_list_free(&view.hidden);
    path_list_free(&view.links);
    path_list_free(&view.rebuilt);
}
