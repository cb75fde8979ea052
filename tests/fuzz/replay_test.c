/* Runs every fuzz target on every kept input. */
#include "tests/fuzz/targets.h"
#include "tests/support/testing.h"

#include <glob.h>

TEST(no_kept_input_breaks_a_promise)
{
    static char bytes[128 * 1024];
    glob_t paths;
    REQUIRE(glob("tests/fuzz/inputs/*", 0, NULL, &paths) == 0);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        FILE *file = fopen(paths.gl_pathv[i], "rb");
        REQUIRE(file);
        struct text input = {bytes, fread(bytes, 1, sizeof bytes, file)};
        fclose(file);
        print_message("# %s\n", paths.gl_pathv[i]);
        fuzz_framing(input);
        fuzz_commands(input);
        fuzz_config(input);
    }
    globfree(&paths);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_kept_input_breaks_a_promise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
