/* gridfire check: runs transcript files, and counts how they went. */
#include "clients/check/transcript.h"
#include "clients/common/subcommands.h"
#include "protocol/base/flags.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

enum { TRANSCRIPT_LIMIT = 1024 * 1024 };

static const char usage[] =
    "Usage: gridfire check [--host H] [--port N] [--timeout S] FILE...\n"
    "Runs transcripts against a server, and shows the first mismatch in each.\n"
    "Exits 0 if all pass, 1 on a mismatch, and 2 if a file or the server is unusable.\n"
    "\n" ADDRESS_USAGE "  --timeout S   how long to wait for a whole reply (10)\n"
    "\n"
    "A transcript:\n"
    "  # a comment\n"
    "  > NEW robots\n"
    "  < OK new game=robots id={id} state=* ...\n"
    "  > RESUME {id}\n"
    "  < OK resumed ...\n";

static int check_file(const char *path, const struct address *address, int milliseconds)
{
    static char bytes[TRANSCRIPT_LIMIT + 1];
    FILE *file = fopen(path, "rb");
    size_t length = file ? fread(bytes, 1, sizeof bytes, file) : 0;
    int exit_code = EXIT_USAGE;
    if (!file || ferror(file))
        warn("%s", path);
    else if (length > TRANSCRIPT_LIMIT)
        warnx("%s: too large; a transcript can have 1 MiB at most", path);
    else
        exit_code = transcript_run(path, (struct text){bytes, length}, address, milliseconds);
    if (file)
        fclose(file);
    return exit_code;
}

int check_main(int argc, char **argv)
{
    static const struct option options[] = {
        COMMON_OPTIONS, {"timeout", required_argument, NULL, 't'}, {0}};
    struct address address = {0};
    int seconds = 10;
    while (next_option(argc, argv, options, usage, &address) == 't')
        seconds = (int)flag_number("--timeout", optarg, 1, 86400);
    if (optind == argc)
        errx(EXIT_USAGE, "check needs at least one transcript; --help shows what one looks like");
    address_complete(&address);
    int worst = EXIT_SUCCESS;
    int failed = 0;
    for (int i = optind; i < argc; i++) {
        int exit_code = check_file(argv[i], &address, seconds * 1000);
        if (exit_code == EXIT_SUCCESS)
            printf("%s: ok\n", argv[i]);
        failed += exit_code != EXIT_SUCCESS;
        worst = exit_code > worst ? exit_code : worst;
    }
    printf("%d passed, %d failed\n", argc - optind - failed, failed);
    return worst;
}
