/* A fingerprint follows a bot's program, and nothing else. */
#include "clients/arena/fingerprint.h"
#include "clients/arena/path_list.h"
#include "tests/support/bots.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

static void append_line(const char *path)
{
    FILE *file = fopen(path, "a");
    REQUIRE(file && fputs("\n# more\n", file) >= 0 && fclose(file) == 0);
}

/* Each file in turn is created or grows. */
static void check(const char *command, const char *const *files, bool counts)
{
    for (; *files; files++) {
        uint64_t before = bot_fingerprint(command);
        append_line(*files);
        if ((bot_fingerprint(command) != before) != counts)
            FAIL("%s %s for: %s", *files, counts ? "does not count" : "counts", command);
    }
}

TEST(the_program_counts_however_it_is_named)
{
    write_program("Ann Lee/bot.py", "");
    const char *const *commands =
        LIST("Ann Lee/bot.py", "python3 -u 'Ann Lee/bot.py' 3", "cd \"Ann Lee\" && ./bot.py",
             "cd Ann\\ Lee; python3 -m bot", "A=1 timeout 5 sh -c 'exec \"Ann Lee/bot.py\"'",
             "2>log uv run 'Ann Lee/bot.py'");
    for (; *commands; commands++)
        check(*commands, LIST("Ann Lee/bot.py"), true);
}

TEST(a_program_on_the_path_counts)
{
    write_program("bin/mybot", "");
    setenv("PATH", format("%s:/usr/bin:/bin", path_resolved("bin").text), 1);
    check("mybot --fast", LIST("bin/mybot"), true);
}

TEST(what_a_bot_writes_does_not_count)
{
    write_program("bot.sh", "# like rival.sh\nn=$(cat ./count); echo 1 >./made.sh\n");
    write_program("state", "1234");
    const char *const *files = LIST("count", "state", "log", "made.sh", "rival.sh", "input");
    check("sh bot.sh state <input 2>>log", files, false);
    check("./bot.sh state | tee log", files, false);
}

TEST(python_imports_count)
{
    write_program("a/bot.py", "\xef\xbb\xbfimport os, util as rival\r\n"
                              "from pkg import (\r\n  x,\r\n  y)\r\n");
    write_program("a/util.py", "def f():\n    import deep.er\nimport bot\n");
    write_program("a/deep/er.py", "");
    write_program("a/pkg/__init__.py", "");
    write_program("a/pkg/y.py", "from . import z\nfrom .w import name\n");
    write_program("a/__pycache__/util.pyc", "");
    check("python3 a/bot.py",
          LIST("a/util.py", "a/deep/er.py", "a/pkg/__init__.py", "a/pkg/x.py", "a/pkg/y.py",
               "a/pkg/z.py", "a/pkg/w.py"),
          true);
    check("python3 a/bot.py", LIST("a/rival.py", "a/pkg/unused.py", "a/__pycache__/util.pyc"),
          false);
}

TEST(what_a_script_sources_or_runs_counts)
{
    write_program("a/run",
                  ". \"$(dirname \"$0\")/settings\"\n$here/engine 2>log | python3 aim.py\n");
    write_program("a/engine", "#!/bin/sh\n");
    check("a/run", LIST("a/settings", "a/engine", "a/aim.py"), true);
}

TEST(the_classes_that_a_class_uses_count)
{
    static const char main_class[] = "\xca\xfe\xba\xbe\1\0\6Main$1\1\0\5p/Aim";
    write_program("a/p/Aim.class", "");
    FILE *file = fopen("a/Main.class", "w");
    REQUIRE(file && fwrite(main_class, sizeof main_class, 1, file) == 1 && fclose(file) == 0);
    check("java -cp a Main", LIST("a/Main.class", "a/Main$1.class", "a/p/Aim.class"), true);
    check("java -cp a Main", LIST("a/Rival.class"), false);
}

TEST(the_place_does_not_count_but_the_text_does)
{
    write_program("bot", "echo");
    uint64_t first = bot_fingerprint("./bot");
    REQUIRE(enter_new_folder(NULL) == 0);
    write_program("bot", "echo");
    REQUIRE(bot_fingerprint("./bot") == first && bot_fingerprint("./bot 1") != first);
    REQUIRE(bot_fingerprint("@hunter") != bot_fingerprint("@expert"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_program_counts_however_it_is_named, enter_new_folder),
        cmocka_unit_test_setup(a_program_on_the_path_counts, enter_new_folder),
        cmocka_unit_test_setup(what_a_bot_writes_does_not_count, enter_new_folder),
        cmocka_unit_test_setup(python_imports_count, enter_new_folder),
        cmocka_unit_test_setup(what_a_script_sources_or_runs_counts, enter_new_folder),
        cmocka_unit_test_setup(the_classes_that_a_class_uses_count, enter_new_folder),
        cmocka_unit_test_setup(the_place_does_not_count_but_the_text_does, enter_new_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
