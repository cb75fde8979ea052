/* A bot's life under its supervisor, in the open and in the sandbox. */
#include "tests/support/bots.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define HOLD_20_MB "x=$(head -c 20000000 /dev/zero | tr '\\0' x); "

static bool is_sandboxed;

static struct bot_setup *setup_of(const char *command)
{
    return prepare_bots(LIST(command), NULL, is_sandboxed);
}

/* Returns once the bot has printed a line. */
static struct bot_process start(const struct bot_setup *setup)
{
    struct bot_process process;
    REQUIRE(bot_process_start(&process, setup, 1));
    assert_string_equal(line_from_bot(&process), "ready");
    return process;
}

TEST(a_bot_gets_its_seed)
{
    struct bot_setup *setup = setup_of("echo $GRIDFIRE_BOT_SEED");
    assert_string_equal(run_bot_to_end(setup, 0), "4294967295\n");
}

TEST(exit_codes_are_a_shells)
{
    run_bot_to_end(setup_of("exit 3"), 3);
    run_bot_to_end(setup_of("./none 2>/dev/null"), BOT_NOT_FOUND);
    run_bot_to_end(setup_of("/etc/passwd 2>/dev/null"), BOT_NOT_EXECUTABLE);
    run_bot_to_end(setup_of("kill -USR2 $$"), BOT_SIGNALLED + SIGUSR2);
}

TEST(the_grace_outlasts_an_orphans_end_and_any_output)
{
    struct bot_process process = start(
        setup_of("echo ready; cat; (true &); head -c 1000000 /dev/zero && sleep 0.6 && exit 7"));
    assert_int_equal(bot_process_stop(&process, BOT_PATIENCE), 7);
}

TEST(the_grace_runs_from_the_dismissal)
{
    struct bot_process process = start(setup_of("echo ready; sleep 100"));
    bot_process_dismiss(&process, 20 * MILLISECOND);
    assert_string_equal(output_of_bot(&process), "");
    assert_int_equal(bot_process_stop(&process, BOT_PATIENCE), BOT_WAS_STOPPED);
}

TEST(a_dismissed_bot_can_be_killed_at_once)
{
    struct bot_process process = start(setup_of("echo ready; sleep 20"));
    bot_process_dismiss(&process, BOT_PATIENCE);
    assert_int_equal(bot_process_stop(&process, 0), BOT_WAS_STOPPED);
}

/* The output ends only when the last process that holds it has. */
TEST(all_ends_with_a_killed_arena)
{
    int told[2];
    REQUIRE(pipe(told) == 0);
    pid_t arena = fork();
    if (arena == 0) {
        struct bot_setup *setup = setup_of("setsid sh -c 'echo ready; sleep 100' & sleep 100");
        dup2(told[1], STDERR_FILENO);
        start(setup);
        raise(SIGKILL);
    }
    close(told[1]);
    assert_string_equal(output_of_bot(&(struct bot_process){.output = told[0]}), "");
    close(told[0]);
    int status = 0;
    REQUIRE(waitpid(arena, &status, 0) == arena && WTERMSIG(status) == SIGKILL);
}

TEST(memory_is_that_of_all_descendants_together)
{
    struct bot_setup *setup =
        setup_of("for i in 1 2 3 4 5; do ( (" HOLD_20_MB "sleep 20; :) & ); done; sleep 20");
    setup->limits.memory_mb = 80;
    run_bot_to_end(setup, BOT_OVER_MEMORY);
}

TEST(a_memfd_is_memory)
{
    struct bot_setup *setup =
        setup_of("/usr/bin/python3 -c 'import os, time; file = os.memfd_create(\"hoard\")\n"
                 "for _ in range(100): os.write(file, bytes(1 << 20))\ntime.sleep(20)'");
    setup->limits.memory_mb = 50;
    run_bot_to_end(setup, BOT_OVER_MEMORY);
}

TEST(java_and_node_are_told_their_limit)
{
    struct bot_setup *setup = setup_of("echo $JAVA_TOOL_OPTIONS $NODE_OPTIONS");
    setup->limits.memory_mb = 500;
    assert_contains(run_bot_to_end(setup, 0), "-Xmx250m");
    assert_contains(run_bot_to_end(setup, 0), "--max-old-space-size=250");
}

TEST(shared_memory_counts_once)
{
    struct bot_setup *setup =
        setup_of(HOLD_20_MB "for i in 1 2 3 4 5 6 7 8 9; do (sleep 0.2; :) & done; wait");
    setup->limits.memory_mb = 120;
    run_bot_to_end(setup, 0);
}

TEST(a_built_in_bot_has_no_limits)
{
    struct bot_setup *setup = setup_of("@random");
    REQUIRE(!setup->limits.sandbox);
    struct bot_process process;
    setenv("GRIDFIRE_GAME", "robots", 1);
    REQUIRE(bot_process_start(&process, setup, 1));
    assert_string_equal(line_from_bot(&process), "NEW robots");
    assert_int_equal(bot_process_stop(&process, BOT_PATIENCE), 0);
}

TEST(stderr_is_kept_up_to_its_limit)
{
    struct bot_setup *setup = setup_of("echo first >&2");
    setup->stderr_file = open("errors", O_RDWR | O_CREAT | O_APPEND, 0600);
    run_bot_to_end(setup, 0);
    setup->command = "head -c 3000000 /dev/zero >&2";
    run_bot_to_end(setup, 0);
    run_bot_to_end(setup, 0);
    static char kept[STDERR_FILE_LIMIT + 1];
    assert_int_equal(pread(setup->stderr_file, kept, sizeof kept, 0), STDERR_FILE_LIMIT);
    close(setup->stderr_file);
    assert_string_equal(kept, "first\n");
    assert_contains(kept + STDERR_FILE_LIMIT - 50, "the rest was left out");
}

static int enter_sandbox(void **state)
{
    is_sandboxed = true;
    return enter_new_folder(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bot_gets_its_seed),
        cmocka_unit_test(exit_codes_are_a_shells),
        cmocka_unit_test(the_grace_outlasts_an_orphans_end_and_any_output),
        cmocka_unit_test(the_grace_runs_from_the_dismissal),
        cmocka_unit_test(a_dismissed_bot_can_be_killed_at_once),
        cmocka_unit_test(all_ends_with_a_killed_arena),
        cmocka_unit_test(memory_is_that_of_all_descendants_together),
        cmocka_unit_test(a_memfd_is_memory),
        cmocka_unit_test(java_and_node_are_told_their_limit),
        cmocka_unit_test(shared_memory_counts_once),
        cmocka_unit_test(a_built_in_bot_has_no_limits),
        cmocka_unit_test(stderr_is_kept_up_to_its_limit),
    };
    prctl(PR_SET_DUMPABLE, 0); /* as the arena is */
    int failed = cmocka_run_group_tests_name("open", tests, enter_new_folder, NULL);
    failed += cmocka_run_group_tests_name("sandboxed", tests, enter_sandbox, NULL);
    prctl(PR_SET_DUMPABLE, 1); /* for LeakSanitizer */
    return failed;
}
