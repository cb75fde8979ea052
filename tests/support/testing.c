#include "tests/support/testing.h"

#include "protocol/wire/wire.h"

#include <ftw.h>
#include <unistd.h>

/* `make test CASE=word` runs only the tests that have that word in their names. */
__attribute__((constructor)) static void pick_tests(void)
{
    static char pattern[256];
    const char *word = getenv("CASE");
    snprintf(pattern, sizeof pattern, "*%s*", word ? word : "");
    cmocka_set_test_filter(pattern);
}

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line)
{
    if ((strstr(text, part) != NULL) == wanted)
        return;
    print_error("%s '%s' in:\n%s\n", wanted ? "expected" : "did not expect", part, text);
    _fail(file, line);
}

void check_starts(const char *text, const char *prefix, const char *file, int line)
{
    if (strncmp(text, prefix, strlen(prefix)) == 0)
        return;
    print_error("expected '%s' at the start of:\n%s\n", prefix, text);
    _fail(file, line);
}

const char *format(const char *pattern, ...)
{
    static char strings[16][4096];
    static size_t next;
    char *string = strings[next++ % COUNT_OF(strings)];
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(string, sizeof strings[0], pattern, arguments);
    va_end(arguments);
    return string;
}

const char *value_in(const char *reply, const char *key)
{
    struct text line = text_of(reply);
    for (struct text rest = line; rest.length > 0;)
        line = text_take_line(&rest);
    struct text value = answer_value(line, key);
    if (value.length == 0)
        FAIL("no %s= in: %s", key, reply);
    return format("%.*s", (int)value.length, value.start);
}

const char *classic_cell(int number)
{
    return format("%c%d", 'A' + number / CLASSIC_SIDE, 1 + number % CLASSIC_SIDE);
}

static char scratch[] = "/tmp/gridfire-test-XXXXXX";
static pid_t scratch_owner;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_scratch(void)
{
    if (getpid() == scratch_owner) /* and not a child that exits */
        nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
    if (scratch_owner == 0) {
        REQUIRE(mkdtemp(scratch));
        atexit(remove_scratch);
        scratch_owner = getpid();
    }
    return format("%s/%s", scratch, name);
}

void write_file(const char *path, const char *content)
{
    FILE *file = fopen(path, "w");
    REQUIRE(file);
    fputs(content, file);
    REQUIRE(fclose(file) == 0);
}
