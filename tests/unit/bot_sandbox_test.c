/* What a sandboxed bot can see and do. */
#include "tests/support/bots.h"

#include <arpa/inet.h>
#include <sys/wait.h>
#include <unistd.h>

#define LISTS_FILES "#!/bin/sh\nfind \"${1:-.}\" -type f | LC_ALL=C sort\n"

/* The output of the first command. */
static const char *run(const char *const *commands, const char *const *secrets, int code)
{
    return run_bot_to_end(prepare_bots(commands, secrets, true), code);
}

/* What is said when the first command's sandbox is refused. */
static const char *refusal(const char *const *commands, const char *const *secrets,
                           const char *path)
{
    int errors[2];
    REQUIRE(pipe(errors) == 0 && fflush(NULL) == 0);
    pid_t child = fork();
    if (child == 0) {
        dup2(errors[1], STDERR_FILENO);
        setenv("PATH", path, 1);
        prepare_bots(commands, secrets, true);
        _exit(0);
    }
    close(errors[1]);
    const char *words = output_of_bot(&(struct bot_process){.output = errors[0]});
    close(errors[0]);
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child && WEXITSTATUS(status) == EXIT_USAGE);
    return words;
}

TEST(a_bot_sees_its_own_folder_however_it_is_named)
{
    write_program("subs/Ann Lee/bot", LISTS_FILES);
    write_program("subs/Ann Lee/data/book", "");
    write_program("subs/bob/bot", "");
    write_file("notes", "");
    const char *const *commands =
        LIST("subs/Ann Lee/bot", "sh 'subs/Ann Lee/bot'", "exec env A=1 ./subs/Ann\\ Lee/bot",
             "2>/dev/null /bin/sh -e \"subs/Ann Lee/bot\"");
    for (; *commands; commands++)
        assert_string_equal(run(LIST(*commands, "subs/bob/bot", *commands), NULL, 0),
                            "./subs/Ann Lee/bot\n./subs/Ann Lee/data/book\n");
}

TEST(a_bot_may_change_to_its_folder)
{
    write_program("subs/ann/bin/run", LISTS_FILES);
    write_program("subs/ann/book", "");
    write_program("subs/bob/run", "");
    assert_string_equal(run(LIST("cd subs/ann && bin/run ..", "cd subs/bob && ./run"), NULL, 0),
                        "../ann/bin/run\n../ann/book\n");
}

TEST(a_shared_folder_shows_no_rival_and_no_secret)
{
    write_program("ann", LISTS_FILES);
    const char *const *files = LIST("bob.py", "carl/Main.class", "carl/book", "data/book",
                                    "data/log", "errors/1", "roster.csv");
    for (; *files; files++)
        write_program(*files, "");
    assert_string_equal(run(LIST("./ann", "python3 bob.py", "java -cp carl Main", "@expert"),
                            LIST("data/log", "errors/", "./roster.csv", "no/such/file"), 0),
                        "./ann\n./data/book\n");
}

TEST(a_secret_that_is_written_later_stays_hidden)
{
    write_program("ann", "echo ready; read -r line; ls");
    struct bot_process process;
    REQUIRE(bot_process_start(&process, prepare_bots(LIST("./ann"), LIST("log"), true), 1));
    line_from_bot(&process);
    write_file("log", "seeds");
    REQUIRE(write(process.input, "\n", 1) == 1);
    assert_string_equal(output_of_bot(&process), "ann\n");
    bot_process_stop(&process, 0);
}

TEST(links_work_but_lead_to_no_rival)
{
    write_program("real/bob/bot", "echo bob");
    write_program("real/ann/book", "");
    REQUIRE(symlink("real", "subs") == 0 && symlink("../bob/bot", "real/ann/bot") == 0);
    REQUIRE(symlink("bob", "real/carl") == 0);
    assert_string_equal(run(LIST("subs/bob/bot", "subs/ann/bot"), NULL, 0), "bob\n");
    assert_string_equal(run(LIST("subs/bob/bot", "real/bob/bot"), NULL, 0), "bob\n");
    write_program("tools/show", "cat $1 2>/dev/null");
    run(LIST("tools/show subs/ann/bot"), NULL, 1);
    run(LIST("subs/ann/bot 2>/dev/null", "subs/bob/bot"), NULL, BOT_NOT_FOUND);
    assert_contains(refusal(LIST("subs/carl/bot", "subs/bob/bot"), NULL, "/usr/bin"),
                    "subs/carl, which leads to another bot's folder");
}

TEST(a_program_in_tmp_comes_alone)
{
    char program[] = "/tmp/gridfire-bot-XXXXXX";
    close(mkstemp(program));
    write_program(program, "find /tmp -type f");
    const char *output = run(LIST(program), NULL, 0);
    unlink(program);
    assert_string_equal(output, format("%s\n", program));
}

TEST(a_program_in_a_home_folder_comes_alone)
{
    char home[PATH_MAX];
    const char *own_home = format("%s", getenv("HOME"));
    REQUIRE(getcwd(home, sizeof home) && setenv("HOME", home, 1) == 0);
    write_program("bot", LISTS_FILES);
    write_program(".ssh/key", "");
    const char *output = run(LIST("./bot"), NULL, 0);
    const char *without_a_file = run(LIST("find . -type f"), NULL, 0);
    setenv("HOME", own_home, 1);
    assert_string_equal(output, "./bot\n");
    assert_string_equal(without_a_file, "");
}

TEST(a_virtual_environment_outside_the_folder_is_shown)
{
    write_program("venv/pyvenv.cfg", "");
    write_program("venv/bin/python", "#!/bin/sh\nexec sh \"$1\"");
    write_program("ann/bot", LISTS_FILES);
    assert_string_equal(run(LIST("venv/bin/python ann/bot"), NULL, 0),
                        "./ann/bot\n./venv/bin/python\n./venv/pyvenv.cfg\n");
}

TEST(a_bot_writes_to_a_bounded_copy_and_not_to_the_system)
{
    write_program("ann/bot", "for d in /usr /etc /dev /dev/shm /tmp . ann /proc/self/comm; do\n"
                             "[ -w $d ] && echo $d; done\n"
                             "for d in /tmp ann; do\n"
                             "head -c 70000000 /dev/zero >$d/big 2>/dev/null || echo full; done");
    assert_string_equal(run(LIST("ann/bot"), LIST("ann/log"), 0),
                        "/dev/shm\n/tmp\n.\nann\nfull\nfull\n");
    REQUIRE(access("ann/big", F_OK) != 0);
}

TEST(what_a_bot_writes_is_memory)
{
    write_program("ann/bot", "for d in ann /tmp /dev/shm; do\n"
                             "head -c 20000000 /dev/zero >$d/big; done; sleep 20");
    struct bot_setup *setup = prepare_bots(LIST("ann/bot"), NULL, true);
    setup->limits.memory_mb = 50;
    run_bot_to_end(setup, BOT_OVER_MEMORY);
}

TEST(a_bot_may_have_only_so_many_processes)
{
    run(LIST("for i in $(seq 70); do sleep 20 & done; wait"), NULL, BOT_OVER_PROCESSES);
}

/* The shell hears of each SIGCONT, and so that it had been paused. */
TEST(a_bot_is_paused_until_its_turn)
{
    const char *command =
        "trap 'exit 7' CONT; echo ready; for i in $(seq 2000); do sleep 0.01; done";
    struct bot_process process;
    REQUIRE(bot_process_start(&process, prepare_bots(LIST(command), NULL, true), 1));
    line_from_bot(&process);
    bot_process_set_turn(&process, false);
    const char *wait = "timeout 20 sh -c 'until ps -o stat= --ppid $0 | grep -q T; do :; done'";
    run_bot_to_end(
        &(struct bot_setup){format("%s %d", wait, process.supervisor), .stderr_file = -1}, 0);
    bot_process_set_turn(&process, true);
    assert_string_equal(output_of_bot(&process), "");
    assert_int_equal(bot_process_stop(&process, BOT_PATIENCE), 7);
}

TEST(nothing_of_the_arena_is_in_sight)
{
    setenv("GRADER_NOTE", "private", 1);
    const char *output = run(LIST("cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline 2>/dev/null | "
                                  "tr '\\0' ' '; grep CapEff /proc/self/status; ls /proc/self/fd"),
                             NULL, 0);
    assert_contains(output, "HOME=/tmp");
    assert_contains(output, "CapEff:\t0000000000000000\n0\n1\n2\n3\n");
    assert_lacks(output, "private");
    assert_lacks(output, "--ro-bind");
    assert_lacks(output, "bot_sandbox_test");
}

TEST(the_graders_shell_does_not_change_how_a_bot_runs)
{
    const char *command = "echo $LANG,$LC_ALL,$PYTHONUNBUFFERED,$NODE_OPTIONS,$JAVA_TOOL_OPTIONS; "
                          "touch ~/log /var/tmp/log";
    setenv("LC_ALL", "POSIX", 1);
    setenv("NODE_OPTIONS", "--require=/home/ann/debugger.js", 1);
    unsetenv("JAVA_TOOL_OPTIONS");
    unsetenv("PYTHONUNBUFFERED");
    assert_string_equal(run(LIST(command), NULL, 0), "C.UTF-8,,1,,-Duser.home=/tmp\n");
}

TEST(there_is_no_network)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    REQUIRE(bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, 2) == 0);
    REQUIRE(getsockname(listener, (struct sockaddr *)&address, &size) == 0);
    const char *command = format("nc.openbsd -z 127.0.0.1 %d", ntohs(address.sin_port));
    run_bot_to_end(prepare_bots(LIST(command), NULL, false), 0);
    run(LIST(command), NULL, 1);
    close(listener);
}

TEST(a_refusal_names_its_cause)
{
    write_program("ann/bot", "");
    write_program("mock/bwrap", "#!/bin/sh\necho 'No permissions' >&2; exit 1");
    assert_contains(refusal(LIST("ann/bot"), NULL, "/none"), "install the package bubblewrap");
    assert_contains(refusal(LIST("ann/bot"), NULL, "mock"), "sandbox: No permissions");
    assert_contains(refusal(LIST("ann/bot"), NULL, "mock"), "AppArmor");
    assert_contains(refusal(LIST("ann/bot"), LIST("ann"), "/usr/bin"), "must hide ann");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_bot_sees_its_own_folder_however_it_is_named, enter_new_folder),
        cmocka_unit_test_setup(a_bot_may_change_to_its_folder, enter_new_folder),
        cmocka_unit_test_setup(a_shared_folder_shows_no_rival_and_no_secret, enter_new_folder),
        cmocka_unit_test_setup(a_secret_that_is_written_later_stays_hidden, enter_new_folder),
        cmocka_unit_test_setup(links_work_but_lead_to_no_rival, enter_new_folder),
        cmocka_unit_test_setup(a_program_in_tmp_comes_alone, enter_new_folder),
        cmocka_unit_test_setup(a_program_in_a_home_folder_comes_alone, enter_new_folder),
        cmocka_unit_test_setup(a_virtual_environment_outside_the_folder_is_shown, enter_new_folder),
        cmocka_unit_test_setup(a_bot_writes_to_a_bounded_copy_and_not_to_the_system,
                               enter_new_folder),
        cmocka_unit_test_setup(what_a_bot_writes_is_memory, enter_new_folder),
        cmocka_unit_test_setup(a_bot_may_have_only_so_many_processes, enter_new_folder),
        cmocka_unit_test_setup(a_bot_is_paused_until_its_turn, enter_new_folder),
        cmocka_unit_test_setup(nothing_of_the_arena_is_in_sight, enter_new_folder),
        cmocka_unit_test_setup(the_graders_shell_does_not_change_how_a_bot_runs, enter_new_folder),
        cmocka_unit_test_setup(there_is_no_network, enter_new_folder),
        cmocka_unit_test_setup(a_refusal_names_its_cause, enter_new_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
