#include "clients/common/credentials.h"

#include "clients/common/whole_file.h"
#include "protocol/base/base.h"
#include "protocol/wire/wire.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum { FILE_LIMIT = 1024 * 1024 };

static struct text variable(const char *name)
{
    const char *value = getenv(name);
    return text_trim(text_take_line(&(struct text){value ? value : "", value ? strlen(value) : 0}));
}

static struct credentials checked(struct text name, struct text key, const char *source)
{
    struct credentials credentials = {{{0}}, ""};
    if (name.length == 0 && key.length > 0)
        errx(EXIT_USAGE, "%s has a key but no name; set $GRIDFIRE_NAME too", source);
    if (name.length > 0 && !text_to_name(name, &credentials.name))
        errx(EXIT_USAGE, "the name in %s must be 1 to %d letters, digits, '_', '.' or '-'", source,
             NAME_LIMIT);
    if (key.length > 0 && !key_is_well_formed(key))
        errx(EXIT_USAGE, "the key in %s must be " KEY_FORM, source);
    memcpy(credentials.key, key.start, key.length);
    return credentials;
}

/* A line is NAME KEY, or the key alone. Of several, as in a players file, `wanted` picks one. */
static struct credentials read_lines(struct text rest, struct text wanted, const char *path)
{
    struct text name = wanted;
    struct text key = text_of("");
    int count = 0;
    bool is_picked = false;
    while (rest.length > 0 && !is_picked) {
        rest = text_without_bom(rest); /* files that were joined end to end have several */
        struct text line = text_without_comment(text_take_line(&rest));
        if (line.length == 0)
            continue;
        count++;
        struct text first = text_take_word(&line);
        name = line.length > 0 ? first : wanted;
        key = line.length > 0 ? text_take_word(&line) : first;
        is_picked =
            name.length == wanted.length && strncasecmp(name.start, wanted.start, name.length) == 0;
    }
    if (count == 0 || (count > 1 && !is_picked))
        errx(EXIT_USAGE, "%s must have one line, NAME KEY, or a line for $GRIDFIRE_NAME", path);
    return checked(name, key, path);
}

static struct credentials read_key_file(const char *path, struct text wanted)
{
    struct buffer content = {0};
    if (!whole_file_read(path, FILE_LIMIT, &content))
        err(EXIT_USAGE, "cannot read the file of --key-file"); /* its "path" may be the key */
    if (memchr(buffer_text(&content).start, '\0', content.length))
        errx(EXIT_USAGE, "%s: " NOT_UTF8_MESSAGE, path);
    struct credentials credentials = read_lines(buffer_text(&content), wanted, path);
    buffer_free(&content);
    return credentials;
}

struct credentials credentials_find(const char *key_file)
{
    struct text name = variable("GRIDFIRE_NAME");
    struct credentials credentials =
        key_file ? read_key_file(key_file, name)
                 : checked(name, variable("GRIDFIRE_KEY"), "the environment");
    char *inherited = getenv("GRIDFIRE_KEY");
    if (inherited)
        memset(inherited, 0, strlen(inherited)); /* /proc goes on showing what is merely unset */
    unsetenv("GRIDFIRE_KEY");
    return credentials;
}
