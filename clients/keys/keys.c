/* gridfire keys: lines for a players file, each with a new key. */
#include "clients/common/subcommands.h"
#include "clients/keys/class_list.h"
#include "protocol/base/base.h"

#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

/* Of 5 bits each. The alphabet lacks the letters that are misread when a key is copied by hand. */
enum { KEY_LENGTH = 26 };
static const char alphabet[] = "0123456789abcdefghjkmnpqrstvwxyz";

static const char usage[] =
    "Usage: gridfire keys [--admin] NAME...\n"
    "Prints a line with a new random key for each name, for gridfired --players.\n"
    "'-' reads a class list from stdin, with a name on each line.\n"
    "If stdout is a file, that is first made private to its owner.\n\n"
    "  --admin       mark them as organisers\n";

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

static bool read_options(int argc, char **argv)
{
    static const struct option options[] = {
        {"admin", no_argument, NULL, 'a'}, {"help", no_argument, NULL, 'h'}, {0}};
    bool is_admin = false;
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (option == 'h')
            fputs(usage, stdout);
        if (option != 'a')
            exit(option == 'h' ? EXIT_SUCCESS : EXIT_USAGE);
        is_admin = true;
    }
    return is_admin;
}

int keys_main(int argc, char **argv)
{
    static struct class_list list;
    bool is_admin = read_options(argc, argv);
    for (int i = optind; i < argc; i++) {
        if (strcmp(argv[i], "-") == 0)
            class_list_read_stdin(&list);
        else
            class_list_add(&list, text_of(argv[i]), "argument", i - optind + 1);
    }
    if (list.has_faults)
        return EXIT_USAGE;
    if (list.count == 0)
        errx(EXIT_USAGE, "there are no names; give some, or '-' and a class list on stdin");
    make_output_private();
    for (int i = 0; i < list.count; i++)
        print_line(&list.entries[i].name, is_admin);
    if (fflush(stdout) != 0 || ferror(stdout))
        err(EXIT_USAGE, "cannot write the keys");
    return EXIT_SUCCESS;
}
