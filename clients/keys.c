/* gridfire keys: prints lines for a players file, each with a new key. */
#include "clients/common/name_column.h"
#include "clients/common/printable.h"
#include "clients/common/subcommands.h"
#include "protocol/base/base.h"

#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- Names ---- */

/* That many of the longest lines still fit a players file. */
enum { CLASS_LIMIT = 10000 };

/* Players' names, each of which the protocol allows and no other entry has. */
struct class_list {
    struct class_entry {
        struct name name;
        const char *unit; /* It came from the "line" or the "argument" with this number. */
        int number;
    } entries[CLASS_LIMIT];
    int count;
    bool has_faults;
};

enum { FIRST_ACCENTED = 0xC0, FIRST_COMBINING = 0x300, LAST_COMBINING = 0x36F, SUFFIX_ROOM = 6 };

/* The plain letter for each of U+00C0 to U+017F. */
static const char plain_letters[] =
    "aaaaaaaceeeeiiiidnooooo ouuuuytsaaaaaaaceeeeiiiidnooooo ouuuuyty"
    "aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiiiiiijjkkklllllll"
    "lllnnnnnnnnnoooooooorrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzzs";

static const struct class_entry *find(const struct class_list *list, const struct name *name)
{
    for (int i = 0; i < list->count; i++) {
        if (names_match(&list->entries[i].name, name))
            return &list->entries[i];
    }
    return NULL;
}

/* A blank for what can only part words. */
static char plain_letter(uint32_t code)
{
    if (code >= FIRST_ACCENTED && code - FIRST_ACCENTED < sizeof plain_letters - 1)
        return plain_letters[code - FIRST_ACCENTED];
    bool is_kept = code <= '~' && (ascii_is_letter((char)code) || ascii_is_digit((char)code));
    return is_kept ? ascii_lower((char)code) : ' ';
}

static struct name simplified(struct text written)
{
    struct name name = {{0}};
    size_t length = 0;
    bool after_gap = false;
    for (int32_t code; written.length > 0 && length < NAME_LIMIT - SUFFIX_ROOM - 1;) {
        printable_take(&written, &code);
        if (code >= FIRST_COMBINING && code <= LAST_COMBINING)
            continue;
        char letter = plain_letter((uint32_t)code);
        if (letter != ' ' && after_gap && length > 0)
            name.text[length++] = '_';
        after_gap = letter == ' ';
        if (!after_gap)
            name.text[length++] = letter;
    }
    return length > 0 ? name : (struct name){"player"};
}

/* After 2 it tries a number from the place in the list, so that a long list takes few tries. */
static struct name suggestion(const struct class_list *list, struct text written, int number)
{
    struct name plain = simplified(written);
    struct name name = plain;
    for (unsigned suffix = 2; find(list, &name);
         suffix = suffix == 2 ? (unsigned)number + 2 : suffix + 1)
        snprintf(name.text, sizeof name.text, "%.26s%u", plain.text, suffix % 1000000);
    return name;
}

static void refuse_spelling(const struct class_list *list, struct text written, const char *unit,
                            int number)
{
    char shown[2 * NAME_LIMIT + 1];
    printable_copy(shown, sizeof shown, written);
    warnx("%s %d: '%s' cannot be a name, which is 1 to %d ASCII letters, digits, '_', '.' or '-' "
          "and starts with neither of the last two; try %s",
          unit, number, shown, NAME_LIMIT, suggestion(list, written, number).text);
}

/* A name that will not do is reported on stderr, with one that would. */
static void class_list_add(struct class_list *list, struct text written, const char *unit,
                           int number)
{
    struct name name;
    if (list->count == CLASS_LIMIT)
        errx(EXIT_USAGE, "%s %d: there can be %d names at most", unit, number, CLASS_LIMIT);
    bool is_name = text_to_name(written, &name);
    const struct class_entry *twin = is_name ? find(list, &name) : NULL;
    if (!is_name)
        refuse_spelling(list, written, unit, number);
    else if (twin)
        warnx("%s %d: '%.*s' is also %s %d, as letter case makes no difference; try %s", unit,
              number, (int)written.length, written.start, twin->unit, twin->number,
              suggestion(list, written, number).text);
    else
        list->entries[list->count++] = (struct class_entry){name, unit, number};
    list->has_faults |= !is_name || twin;
}

/* ---- A class list ---- */

/* Returns the column of names, once the heading has been read. Returns -1 if the row that was read
 * is no heading but the first name of a plain list. */
static int read_heading(struct sheet *sheet, const char *heading)
{
    if (heading)
        return name_column_seek(sheet, heading);
    if (!sheet_next_as_first(sheet))
        return 0;
    if (sheet->count > 1)
        return name_column_find(sheet, -1);
    if (name_column_is_usual(sheet->cells[0]))
        return 0;
    if (name_column_is_possible(sheet->cells[0]))
        sheet_refuse(sheet,
                     "'%s' could be a heading or a name; give it with --column if it is a heading, "
                     "or else put a line \"Name\" above it",
                     text_quote(text_of(sheet->cells[0])).text);
    return -1;
}

/* Taking only the first cell of "Lee, Ann" in a plain list would make it "lee" without a word. */
static void class_list_read_stdin(struct class_list *list, const char *heading)
{
    struct sheet sheet;
    sheet_open(&sheet, "-");
    int column = read_heading(&sheet, heading);
    int width = sheet.count;
    int first_line = sheet.line;
    int first_entry = list->count;
    bool is_plain = column < 0;
    if (is_plain) {
        column = 0;
        class_list_add(list, text_of(sheet.cells[0]), "line", sheet.line);
    }
    while (name_column_next(&sheet, column)) {
        if (width == 1 && sheet.count > 1)
            sheet_refuse(&sheet,
                         "this line has %d cells, but the first has one; if that is a "
                         "title, pick the column of names with --column 'HEADING'",
                         sheet.count);
        class_list_add(list, text_of(sheet.cells[column]), "line", sheet.line);
    }
    if (is_plain && list->has_faults)
        warnx("if line %d is a title or a heading, name the heading with --column", first_line);
    else if (is_plain)
        warnx("the list has no usual heading, so '%s' on line %d is taken for a name",
              list->entries[first_entry].name.text, first_line);
    sheet_close(&sheet);
}

/* ---- Keys ---- */

/* Of 5 bits each. The alphabet lacks the letters that are misread when a key is copied by hand. */
enum { KEY_LENGTH = 26 };
static const char alphabet[] = "0123456789abcdefghjkmnpqrstvwxyz";

static const char usage[] =
    "Usage: gridfire keys [--admin] [--column HEADING] NAME...\n"
    "Prints a line with a new random key for each name, for gridfired --players.\n"
    "'-' reads a class list from stdin, with a name on each line, or a CSV sheet.\n"
    "If stdout is a file, that is first made private to its owner.\n\n"
    "  --admin           mark them as organisers\n"
    "  --column HEADING  the sheet's column that has the names\n";

static void print_line(const struct name *name, bool is_admin)
{
    unsigned char bytes[KEY_LENGTH];
    if (getentropy(bytes, sizeof bytes) != 0)
        err(EXIT_USAGE, "cannot draw a key");
    printf("%s ", name->text);
    for (size_t i = 0; i < sizeof bytes; i++)
        putchar(alphabet[bytes[i] % (sizeof alphabet - 1)]);
    puts(is_admin ? " admin" : "");
}

/* The shell has made the file by its umask, which usually lets everyone read it. */
static void make_output_private(void)
{
    struct stat status;
    if (fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode) &&
        (status.st_mode & (S_IRWXG | S_IRWXO)) != 0 &&
        fchmod(STDOUT_FILENO, status.st_mode & S_IRWXU) != 0)
        err(EXIT_USAGE, "no key was written, as the file cannot be made private");
}

struct keys_options {
    bool is_admin;
    const char *column;
};

static struct keys_options read_options(int argc, char **argv)
{
    static const struct option options[] = {{"admin", no_argument, NULL, 'a'},
                                            {"column", required_argument, NULL, 'c'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    struct keys_options chosen = {0};
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (option == 'h')
            fputs(usage, stdout);
        if (option == 'a')
            chosen.is_admin = true;
        else if (option == 'c')
            chosen.column = optarg;
        else
            exit(option == 'h' ? EXIT_SUCCESS : EXIT_USAGE);
    }
    return chosen;
}

int keys_main(int argc, char **argv)
{
    static struct class_list list;
    list.count = 0;
    list.has_faults = false;
    struct keys_options chosen = read_options(argc, argv);
    for (int i = optind; i < argc; i++) {
        if (strcmp(argv[i], "-") == 0)
            class_list_read_stdin(&list, chosen.column);
        else if (chosen.column)
            errx(EXIT_USAGE, "--column is for a sheet on stdin, as in: keys --column NAME - <FILE");
        else
            class_list_add(&list, text_of(argv[i]), "argument", i - optind + 1);
    }
    if (list.has_faults)
        return EXIT_USAGE;
    if (list.count == 0)
        errx(EXIT_USAGE, "there are no names; give some, or '-' and a class list on stdin");
    make_output_private();
    for (int i = 0; i < list.count; i++)
        print_line(&list.entries[i].name, chosen.is_admin);
    if (fflush(stdout) != 0 || ferror(stdout))
        err(EXIT_USAGE, "cannot write the keys");
    return EXIT_SUCCESS;
}
