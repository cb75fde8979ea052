/* Runs each fuzz target on its kept inputs. */
#include "clients/common/whole_file.h"
#include "tests/fuzz/mock_process.h"
#include "tests/fuzz/targets.h"
#include "tests/support/testing.h"

#include <glob.h>
#include <sys/stat.h>

static void replay(const char *pattern, void (*target)(struct text input))
{
    glob_t paths;
    REQUIRE(glob(pattern, 0, NULL, &paths) == 0);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        struct buffer input = {0};
        REQUIRE(whole_file_read(paths.gl_pathv[i], INT32_MAX, &input));
        print_message("# %s\n", paths.gl_pathv[i]);
        target(buffer_text(&input));
        buffer_free(&input);
    }
    globfree(&paths);
}

TEST(no_kept_input_breaks_a_promise)
{
    replay("tests/fuzz/inputs/framing/*", fuzz_framing);
    replay("tests/fuzz/inputs/commands/*", fuzz_commands);
    replay("tests/fuzz/inputs/config/*", fuzz_config);
    replay("tests/fuzz/inputs/files/*", fuzz_files);
    replay("tests/fuzz/inputs/logs/*", fuzz_logs);
    replay("tests/fuzz/inputs/replies/*", fuzz_replies);
    replay("tests/fuzz/inputs/store/*", fuzz_store);
}

static void look_for_the_root(void *is_found)
{
    struct stat status;
    *(bool *)is_found = stat("/", &status) == 0;
}

TEST(fuzzed_code_finds_no_file_outside_the_scratch_folder)
{
    bool is_found = false;
    look_for_the_root(&is_found);
    assert_true(is_found);
    assert_int_equal(process_run(look_for_the_root, &is_found), RETURNED);
    assert_false(is_found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_kept_input_breaks_a_promise),
        cmocka_unit_test(fuzzed_code_finds_no_file_outside_the_scratch_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
