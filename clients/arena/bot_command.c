#include "clients/arena/bot_command.h"

#include "clients/arena/shell_words.h"
#include "protocol/base/base.h"

#include <err.h>
#include <fcntl.h>
#include <regex.h>
#include <stdlib.h>
#include <unistd.h>

#define SHELLS "sh|ash|bash|dash|ksh|ksh93|mksh|yash|zsh"
#define PYTHONS "(python|pypy)[0-9.]*"
#define INTERPRETERS                                                                               \
    SHELLS "|" PYTHONS "|[.]|source|java|node|nodejs|deno|bun|ruby|perl|php|lua[0-9.]*|"           \
           "luajit|awk|[gm]awk|Rscript|julia|tclsh|dotnet|mono|racket|guile|runghc"
/* Words that stand before a command: runners, keywords, and their options and numbers. */
#define PREFIXES                                                                                   \
    "exec|env|command|nice|nohup|setsid|stdbuf|taskset|time|timeout|busybox|if|then|else|"         \
    "while|until|do|[{]|-.*|[0-9.,]+[smh]?"

/* Whether the extended regular expression matches the whole word. */
static bool matches(const char *word, const char *pattern)
{
    regex_t rule;
    if (regcomp(&rule, path_printf("^(%s)$", pattern).text, REG_EXTENDED | REG_NOSUB) != 0)
        errx(EXIT_USAGE, "out of memory");
    bool matched = regexec(&rule, word, 0, NULL, 0) == 0;
    regfree(&rule);
    return matched;
}

bool bot_command_is_code(const char *path)
{
    static const char *const endings[] = {"py",  "pyz", "sh",  "bash", "js",  "mjs",   "cjs",
                                          "ts",  "rb",  "pl",  "pm",   "php", "lua",   "awk",
                                          "R",   "jl",  "tcl", "java", "jar", "class", "dll",
                                          "exe", "so",  "go",  "rkt",  "scm", "hs"};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < COUNT_OF(endings); i++)
        if (strcmp(dot + 1, endings[i]) == 0)
            return true;
    return false;
}

/* A script, Linux's ELF or macOS's Mach-O. */
static bool starts_a_program(const char start[4])
{
    return memcmp(start, "#!", 2) == 0 || memcmp(start, "\177ELF", 4) == 0 ||
           memcmp(start, "\xCF\xFA\xED\xFE", 4) == 0;
}

/* By its first bytes too, as some file systems call every file executable. */
bool bot_command_is_executable(const char *path)
{
    char start[4] = "";
    int file = path_is_file(path) && access(path, X_OK) == 0 ? open(path, O_RDONLY) : -1;
    if (file < 0)
        return false;
    bool known = read(file, start, sizeof start) == sizeof start && starts_a_program(start);
    close(file);
    return known;
}

bool bot_command_is_system(const char *path)
{
    struct file_path real = path_in_resolved_folder(path);
    return matches(real.text, "/(usr|bin|sbin)/.*") && !path_is_within(real.text, "/usr/local");
}

static bool add_program(struct bot_command *command, const char *folder, const char *name)
{
    struct file_path path = path_from(folder, name);
    if (!path_is_file(path.text) || bot_command_is_system(path.text))
        return false;
    path_list_add(&command->programs, path.text);
    return true;
}

/* A list such as "classes:lib/a.jar". */
static void add_search_path(struct bot_command *command, const char *list)
{
    for (struct text rest = text_of(list); rest.length > 0;) {
        struct text entry = text_take_until(&rest, ':');
        struct file_path path = path_printf("%.*s", (int)entry.length, entry.start);
        path = path_from(command->directory.text, path.text);
        if (strcmp(path_last_name(path.text), "*") == 0)
            path = path_parent(path.text);
        if (path_is_folder(path.text))
            path_list_add(&command->folders, path.text);
        else
            add_program(command, "/", path.text);
    }
}

/* A Java class or a Python module, such as "pkg.main". */
static bool add_module(struct bot_command *command, struct file_path name, const char *ending)
{
    for (char *dot = name.text; (dot = strchr(dot, '.'));)
        *dot = '/';
    name = path_printf("%s%s", name.text, ending);
    for (int i = 0; i < command->folders.count; i++)
        if (add_program(command, command->folders.paths[i], name.text))
            return true;
    if (!add_program(command, command->directory.text, name.text))
        return false;
    path_list_add(&command->folders, command->directory.text);
    return true;
}

static void read_line(struct bot_command *command, const char *line);

/* True once the script is known; what follows is the script's own arguments. */
static bool read_script(struct bot_command *command, const char *name, const char *word,
                        struct text *rest)
{
    struct file_path value = path_printf("%s", word);
    if (matches(word, "-(cp|classpath|-class-path)") && shell_next_word(rest, &value)) {
        add_search_path(command, value.text);
        return false;
    }
    if (matches(name, SHELLS) && matches(word, "-[a-z]*c") && shell_next_word(rest, &value)) {
        read_line(command, value.text);
        return true;
    }
    if (matches(name, PYTHONS) && matches(word, "-[a-zA-Z]*m") && shell_next_word(rest, &value))
        return add_module(command, value, ".py") || add_module(command, value, "/__main__.py");
    if (word[0] == '-')
        return matches(name, PYTHONS) && matches(word, "-[a-zA-Z]*c");
    return (strcmp(name, "java") == 0 && add_module(command, value, ".class")) ||
           add_program(command, command->directory.text, word) ||
           add_program(command, command->directory.text, path_from(word, "__main__.py").text);
}

static struct file_path find_on_path(const char *directory, const char *name)
{
    const char *list = getenv("PATH");
    for (struct text rest = text_of(list ? list : ""); rest.length > 0;) {
        struct text entry = text_take_until(&rest, ':');
        struct file_path path = path_printf("%.*s/%s", (int)entry.length, entry.start, name);
        path = path_from(directory, entry.length > 0 ? path.text : name);
        if (path_is_file(path.text) && access(path.text, X_OK) == 0)
            return path;
    }
    return (struct file_path){""};
}

/* False if it is the system's, or no file. */
static bool add_first_word(struct bot_command *command, const char *word)
{
    const char *directory = command->directory.text;
    bool is_path = strchr(word, '/');
    struct file_path path = is_path ? path_from(directory, word) : find_on_path(directory, word);
    if (!path_is_file(path.text) || bot_command_is_system(path.text))
        return false;
    if (matches(path_last_name(word), INTERPRETERS))
        path_list_add(&command->interpreters, path.text);
    else
        path_list_add(is_path ? &command->programs : &command->on_path, path.text);
    return true;
}

static void read_arguments(struct bot_command *command, const char *first, struct text *rest)
{
    const char *name = path_last_name(first);
    bool is_own = add_first_word(command, first);
    struct file_path word;
    if (matches(name, INTERPRETERS)) {
        while (shell_next_word(rest, &word) && !read_script(command, name, word.text, rest))
            continue;
        return;
    }
    /* An unknown runner may be given the real bot, as in `go run bot.go` or `./trace ./bot`. */
    while (shell_next_word(rest, &word)) {
        struct file_path path = path_from(command->directory.text, word.text);
        if (bot_command_is_executable(path.text) || (!is_own && bot_command_is_code(word.text)))
            add_program(command, "/", path.text);
        else if (matches(word.text, INTERPRETERS))
            read_arguments(command, word.text, rest);
    }
}

static void change_directory(struct bot_command *command, struct text *rest)
{
    for (struct file_path word; shell_next_word(rest, &word);) {
        struct file_path path = path_from(command->directory.text, word.text);
        if (path_is_folder(path.text)) {
            command->directory = path;
            path_list_add(&command->folders, path.text);
        }
    }
}

static void read_simple_command(struct bot_command *command, struct text *rest)
{
    for (struct file_path word; shell_next_word(rest, &word);) {
        if (matches(word.text, "(PYTHONPATH|CLASSPATH)=.*"))
            add_search_path(command, strchr(word.text, '=') + 1);
        else if (strcmp(word.text, "cd") == 0)
            change_directory(command, rest);
        else if (!matches(word.text, PREFIXES "|/usr/bin/env|[A-Za-z0-9_]+=.*")) {
            read_arguments(command, word.text, rest);
            return;
        }
    }
}

static void read_line(struct bot_command *command, const char *line)
{
    struct text rest = text_of(line);
    do
        read_simple_command(command, &rest);
    while (shell_next_command(&rest));
}

struct bot_command bot_command_read(const char *command)
{
    struct bot_command found = {.directory = path_resolved(".")};
    if (!add_program(&found, found.directory.text, command))
        read_line(&found, command);
    return found;
}

void bot_command_free(struct bot_command *command)
{
    path_list_free(&command->programs);
    path_list_free(&command->folders);
    path_list_free(&command->on_path);
    path_list_free(&command->interpreters);
}

void bot_command_shell_call(const char *command, const char *arguments[BOT_SHELL_WORDS])
{
    const char *run_file = strchr(command, '/') ? "exec \"$0\"" : "exec \"./$0\"";
    bool is_file = path_is_file(command);
    arguments[0] = "sh";
    arguments[1] = "-c";
    arguments[2] = is_file ? run_file : command;
    arguments[3] = is_file ? command : NULL;
    arguments[4] = NULL;
}
