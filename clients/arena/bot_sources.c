#include "clients/arena/bot_sources.h"

#include "clients/arena/bot_command.h"
#include "clients/common/line_reader.h"

#include <fcntl.h>
#include <unistd.h>

enum { FILE_LIMIT = 1000, LOOKUP_LIMIT = 200000 };

struct search {
    struct path_list files;
    struct path_list roots;     /* where modules and classes are looked for */
    struct file_path directory; /* where the bot runs */
    struct file_path folder;    /* of the file being read */
    int lookups;
};

static bool add_file(struct search *search, const char *path)
{
    if (++search->lookups > LOOKUP_LIMIT || !path_is_file(path))
        return false;
    if (search->files.count < FILE_LIMIT)
        path_list_add(&search->files, path_resolved(path).text);
    return true;
}

/* The file of a dotted name, such as "pkg.util". */
static bool add_dotted(struct search *search, const char *root, struct text name, const char *end)
{
    struct file_path path = path_printf("%.*s", (int)name.length, name.start);
    for (char *dot = path.text; (dot = strchr(dot, '.'));)
        *dot = '/';
    return add_file(search, path_printf("%s/%s%s", root, path.text, end).text);
}

static void add_class(struct search *search, struct text name)
{
    for (int i = 0; i < search->roots.count; i++)
        if (add_dotted(search, search->roots.paths[i], name, ".class"))
            return;
}

/* A name in a class file is the byte 1, a length of two bytes, and the text. */
static void follow_class(struct search *search, struct text rest)
{
    for (; rest.length > 3; text_skip(&rest, 1)) {
        size_t length = (unsigned char)rest.start[2];
        if (rest.start[0] == 1 && rest.start[1] == 0 && length > 0 && length <= rest.length - 3)
            add_class(search, (struct text){rest.start + 3, length});
    }
}

/* Python also runs each package on the way to a module. */
static void add_module_in(struct search *search, const char *root, struct text name)
{
    for (size_t end = 0; end <= name.length; end++) {
        struct text part = {name.start, end};
        if ((end == name.length || name.start[end] == '.') &&
            !add_dotted(search, root, part, "/__init__.py"))
            add_dotted(search, root, part, ".py");
    }
}

static void add_module(struct search *search, struct text name)
{
    if (!text_take(&name, '.')) {
        for (int i = 0; i < search->roots.count; i++)
            add_module_in(search, search->roots.paths[i], name);
        return;
    }
    struct file_path root = search->folder;
    while (text_take(&name, '.'))
        root = path_parent(root.text);
    add_module_in(search, root.text, name);
}

static bool is_in_name(char byte)
{
    return ascii_is_letter(byte) || ascii_is_digit(byte) || (byte & 0x80) ||
           (byte != '\0' && strchr("_-+./$", byte));
}

/* Consumes the next run of the bytes that paths and modules are named with. Empty at the end. */
static struct text take_name(struct text *rest)
{
    while (rest->length > 0 && !is_in_name(text_peek(*rest)))
        text_skip(rest, 1);
    struct text name = {rest->start, 0};
    for (; is_in_name(text_peek(*rest)); name.length++)
        text_skip(rest, 1);
    return name;
}

/* The names after `import`. Each may be a module in `package`, which may be empty. */
static void add_imported(struct search *search, struct text package, struct text names)
{
    const char *dot = package.length == 0 || package.start[package.length - 1] == '.' ? "" : ".";
    for (struct text name; (name = take_name(&names)).length > 0;) {
        struct file_path full = path_printf("%.*s%s%.*s", (int)package.length, package.start, dot,
                                            (int)name.length, name.start);
        if (text_is(name, "as"))
            take_name(&names);
        else
            add_module(search, text_of(full.text));
    }
}

/* An import that goes on over several lines takes them from `rest`. */
static void follow_import(struct search *search, struct text statement, struct text *rest)
{
    struct text word = take_name(&statement);
    struct text package = text_of("");
    if (text_is(word, "try") || text_is(word, "else"))
        word = take_name(&statement);
    if (text_is(word, "from")) {
        package = take_name(&statement);
        word = take_name(&statement);
    }
    if (!text_is(word, "import"))
        return;
    if (package.length > 0)
        add_module(search, package);
    add_imported(search, package, statement);
    bool open = memchr(statement.start, '(', statement.length);
    while (rest->length > 0 && (open ? !memchr(statement.start, ')', statement.length)
                                     : memchr(statement.start, '\\', statement.length) != NULL)) {
        statement = text_without_comment(text_take_line(rest));
        add_imported(search, package, statement);
    }
}

static bool add_code(struct search *search, const char *folder, const char *name, bool sourced)
{
    struct file_path path = path_from(folder, name);
    return (sourced || bot_command_is_code(name) || bot_command_is_executable(path.text)) &&
           path_is_file(path.text) && !bot_command_is_system(path.text) &&
           add_file(search, path.text);
}

/* In "$here/lib.sh" and "$(dirname "$0")/lib.sh", the first part is taken for the script's folder.
 */
static void add_named(struct search *search, struct text word, bool sourced)
{
    struct file_path path = path_printf("%.*s", (int)word.length, word.start);
    const char *slash = strchr(path.text, '/');
    if ((!slash && !sourced && !bot_command_is_code(path.text)) || ++search->lookups > LOOKUP_LIMIT)
        return;
    const char *name = slash && strchr("$/", path.text[0]) ? slash + 1 : path.text;
    if (!add_code(search, search->folder.text, name, sourced) &&
        !add_code(search, search->directory.text, path.text, sourced) && path.text[0] == '.')
        add_code(search, search->folder.text, path_printf("%s.js", name).text, false);
}

static void follow_names(struct search *search, struct text statement)
{
    struct text first = take_name(&statement);
    bool sourced = text_is(first, ".") || text_is(first, "source");
    bool java = false;
    for (struct text word = first; word.length > 0; word = take_name(&statement)) {
        add_named(search, word, sourced);
        if (java)
            add_class(search, word);
        java = java || text_is(word, "java");
    }
}

/* The word after a '>' is a file that the script writes. */
static void follow_statement(struct search *search, struct text statement)
{
    while (statement.length > 0) {
        follow_names(search, text_take_until(&statement, '>'));
        text_take(&statement, '>');
        text_take_word(&statement);
    }
}

static void follow_script(struct search *search, struct text rest)
{
    rest = text_without_bom(rest);
    while (rest.length > 0) {
        struct text line = text_trim(text_take_line(&rest));
        const char *comment = memmem(line.start, line.length, " #", 2);
        if (comment)
            line.length = (size_t)(comment - line.start);
        while (line.length > 0 && text_peek(line) != '#') {
            struct text statement = text_take_until(&line, ';');
            follow_import(search, statement, &rest);
            follow_statement(search, statement);
        }
    }
}

/* It reads about the first MiB. */
static void follow_file(struct search *search, const char *path)
{
    struct line_reader reader = {0};
    int file = open(path, O_RDONLY);
    if (file < 0)
        return;
    while (line_reader_fill(&reader, file))
        continue;
    close(file);
    struct text content = line_reader_rest(&reader);
    search->folder = path_parent(path);
    if (text_starts_with(content, "\xca\xfe\xba\xbe")) {
        follow_class(search, content);
    } else if (!memchr(content.start, '\0', content.length)) {
        if (!path_is_file(path_from(search->folder.text, "__init__.py").text))
            path_list_add(&search->roots, search->folder.text);
        follow_script(search, content);
    }
    line_reader_free(&reader);
}

static void add_files(struct search *search, const struct path_list *files)
{
    for (int i = 0; i < files->count; i++)
        add_file(search, files->paths[i]);
}

struct path_list bot_sources_find(const char *command)
{
    struct bot_command bot = bot_command_read(command);
    struct search search = {.directory = bot.directory};
    add_files(&search, &bot.programs);
    add_files(&search, &bot.on_path);
    for (int i = 0; i < search.files.count; i++)
        path_list_add(&search.roots, path_parent(search.files.paths[i]).text);
    for (int i = 0; i < bot.folders.count; i++)
        path_list_add(&search.roots, path_resolved(bot.folders.paths[i]).text);
    for (int i = 0; i < search.files.count; i++)
        follow_file(&search, search.files.paths[i]);
    add_files(&search, &bot.interpreters);
    path_list_free(&search.roots);
    bot_command_free(&bot);
    return search.files;
}
