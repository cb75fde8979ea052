/* Which folder is a bot's, and what its fingerprint follows. */
#include "tests/support/bots.h"

#include <unistd.h>

static uint64_t fingerprint_of(const char *command)
{
    return bot_fingerprint(prepare_bots(LIST(command), LIST("a/games", "a/errors"), false));
}

static void append_line(const char *path)
{
    FILE *file = fopen(path, "a");
    REQUIRE(file && fputs("\n# more\n", file) >= 0 && fclose(file) == 0);
}

/* Each file in turn is created or grows. */
static void check(const char *command, const char *const *files, bool counts)
{
    for (; *files; files++) {
        uint64_t before = fingerprint_of(command);
        append_line(*files);
        if ((fingerprint_of(command) != before) != counts)
            FAIL("%s %s for: %s", *files, counts ? "does not count" : "counts", command);
    }
}

TEST(the_folder_is_that_of_the_first_path)
{
    write_program("Ann Lee/bot.py", "");
    write_program("log", "");
    const char *const *commands =
        LIST("Ann Lee/bot.py", "/usr/bin/python3 -u 'Ann Lee/bot.py' 3", "cd \"Ann Lee\" && node .",
             "cd Ann\\ Lee; python3 -m bot", "A=1 timeout 5 sh -c 'Ann Lee/bot.py'",
             "2>log uv run 'Ann Lee/bot.py'", "make -C 'Ann Lee' run", "java -cp 'Ann Lee' Main");
    for (; *commands; commands++) {
        check(*commands, LIST("Ann Lee/bot.py", "Ann Lee/book.json"), true);
        check(*commands, LIST("log", "notes"), false);
    }
}

TEST(without_a_path_it_is_the_current_folder)
{
    write_program("src/bot.c", "");
    check("make -s run", LIST("Makefile", "src/bot.c"), true);
}

TEST(other_files_that_the_command_names_count)
{
    write_program("out/bot", "");
    write_program("src/bot.c", "");
    check("cc -o out/bot src/bot.c && out/bot", LIST("src/bot.c"), true);
}

TEST(a_program_on_the_path_counts)
{
    write_program("bin/mybot", "");
    write_program("work/notes", "");
    REQUIRE(chdir("work") == 0);
    setenv("PATH", "../bin:/usr/bin:/bin", 1);
    check("mybot --fast", LIST("../bin/mybot"), true);
}

TEST(outputs_and_caches_do_not_count)
{
    const char *const *files = LIST("a/games", "a/errors/1", "a/__pycache__/util.pyc",
                                    "a/.git/index", "a/.bot.swp", "a/bot~");
    write_program("a/bot", "");
    uint64_t alone = fingerprint_of("a/bot");
    for (; *files; files++)
        write_program(*files, "");
    REQUIRE(fingerprint_of("a/bot") == alone);
}

TEST(a_link_counts_by_the_file_that_it_leads_to)
{
    write_program("a/bot", "");
    write_program("shared/util.py", "");
    REQUIRE(symlink("../shared/util.py", "a/util.py") == 0 && symlink(".", "a/loop") == 0);
    check("a/bot", LIST("shared/util.py"), true);
}

TEST(in_a_home_folder_only_the_named_files_count)
{
    char home[PATH_MAX];
    REQUIRE(getcwd(home, sizeof home) && setenv("HOME", home, 1) == 0);
    write_program("bot.py", "");
    check("./bot.py", LIST("bot.py"), true);
    check("./bot.py", LIST(".bash_history", "letter"), false);
}

TEST(the_place_does_not_count_but_the_text_does)
{
    write_program("bot", "echo");
    uint64_t first = fingerprint_of("./bot");
    REQUIRE(enter_new_folder(NULL) == 0);
    write_program("bot", "echo");
    REQUIRE(fingerprint_of("./bot") == first && fingerprint_of("./bot 1") != first);
    REQUIRE(fingerprint_of("@hunter") != fingerprint_of("@expert"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_folder_is_that_of_the_first_path, enter_new_folder),
        cmocka_unit_test_setup(without_a_path_it_is_the_current_folder, enter_new_folder),
        cmocka_unit_test_setup(other_files_that_the_command_names_count, enter_new_folder),
        cmocka_unit_test_setup(a_program_on_the_path_counts, enter_new_folder),
        cmocka_unit_test_setup(outputs_and_caches_do_not_count, enter_new_folder),
        cmocka_unit_test_setup(a_link_counts_by_the_file_that_it_leads_to, enter_new_folder),
        cmocka_unit_test_setup(in_a_home_folder_only_the_named_files_count, enter_new_folder),
        cmocka_unit_test_setup(the_place_does_not_count_but_the_text_does, enter_new_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
